//! Carrying a learned card on beyond the latest row.

use super::forecast::Forecast;
use super::series::{Series, mean, tamed, tamed_errors, variance};
use super::tuning::{
    CORNER_BITS, DISTANCES, DRIFT_CORRELATION, DRIFT_LAG, DRIFT_REACH, LEAST_WIDENING, NOISE_SHARE,
    OUTER_SHARE, REACH_IN_HORIZONS, SHORTEST_PIECE,
};
use super::{History, Past, Scale, Timing, curve};
use crate::logic::data::clock::correlation;
use crate::logic::learn::search::{LearnError, Learned, Miss, quantile, sorted};
use crate::logic::model::{power_below, to_step};
use crate::logic::{
    Amounts, Body, Choice, Curve, Effects, Formula, Model, Odds, Scorecard, Shape, Term, Test,
    Values, Widening,
};

impl History {
    /// What was `learned` under a `timing`, with the line of the time, and with the lines of columns
    /// that drift drawn on. Its predictions may then leave the range of the past.
    pub fn finish(&self, timing: &Timing, mut learned: Learned) -> Result<Learned, LearnError> {
        let model = &learned.model;
        let (Some(mut amounts), Some(given)) = (model.amounts().cloned(), self.labels.amounts())
        else {
            return Ok(learned);
        };
        if timing.guidance.amounts.counting.is_some() {
            return Ok(learned);
        }
        let (mut fields, mut card) = (
            model.fields().to_vec(),
            model.scorecard().cloned().unwrap_or_else(empty_card),
        );
        let mut drifts = false;
        for term in card.terms.iter_mut().filter(|term| term.when.is_none()) {
            if let Shape::Curves { column, curves, .. } = &mut term.shape
                && let Ok(Values::Numeric(numbers)) = self.table.read(&fields[*column]).as_deref()
                && fields[*column].reading.is_plain()
                && !self.clock.parts().any(|part| *part == fields[*column].name)
                && let Some(longer) = drawn_on(&curves[0].1, numbers)
            {
                (curves[0].1, drifts) = (longer, true);
            }
        }
        let seen = sorted(tamed(given).into_iter());
        let (mut least, mut most) = (seen[0], seen[seen.len() - 1]);
        match (&timing.past, self.clock.field()) {
            (Some(past), Some(field)) => {
                let (line, latest) = self.line_of_time(past, model)?;
                let ends = sorted(line.corners().iter().map(|corner| corner.1));
                // The extremes of the past may come again at the lowest and the highest level.
                (least, most) = (
                    past.scale.moved(least, ends[0].min(0.0)),
                    past.scale.moved(most, ends[ends.len() - 1].max(0.0)),
                );
                for level in amounts.levels.iter_mut().chain(&mut amounts.typical_levels) {
                    let moved = past.scale.moved(*level, latest.points);
                    *level = to_step(
                        moved,
                        power_below(past.scale.moved(moved, latest.step) - moved),
                    );
                }
                let column = fields
                    .iter()
                    .position(|own| *own == field)
                    .unwrap_or_else(|| {
                        fields.push(field);
                        fields.len() - 1
                    });
                learned.description_bits += CORNER_BITS * line.corners().len() as f64;
                learned.no_rule_bits +=
                    latest.saved * learned.class_rows.iter().sum::<u64>() as f64;
                learned
                    .left_out
                    .retain(|it| it.column != fields[column].name);
                learned.nearest = None;
                amounts
                    .widenings
                    .extend(latest.widenings.iter().map(|&(from, factor)| Widening {
                        when: Formula::Is {
                            column,
                            test: Test::Above(from),
                        },
                        factor,
                    }));
                let shape = Shape::Curves {
                    column,
                    curves: vec![(0, line)],
                    empty: Vec::new(),
                };
                card.terms.insert(0, Term { when: None, shape });
                card.conditions += card.terms[0].conditions();
            }
            _ if !drifts => return Ok(learned),
            _ => {}
        }
        let reach = f64::from(drifts) * DRIFT_REACH * (most - least);
        let step = power_below((most - least + reach) / 10.0);
        let floor = if seen[0] < 0.0 { Amounts::ANY.0 } else { 0.0 };
        amounts.range = (
            to_step(least - reach - step, step).max(floor),
            to_step(most + reach + step, step).min(Amounts::ANY.1),
        );
        (learned.model.fields, learned.model.body) = (fields, Body::from(card));
        learned.model = learned.model.with_amounts(amounts)?;
        Ok(learned)
    }

    /// The line of the time on a card whose other lines are those of `model`. Its points are counted
    /// from the latest level.
    fn line_of_time(&self, past: &Past, model: &Model) -> Result<(Curve, Outcome), LearnError> {
        let (scale, exact) = (past.scale, curve(past.corners.clone()));
        let misses = Miss::all(model, (&self.table, &self.labels), 0..self.times.len())?;
        let error = |(miss, points): (&Miss, f64)| {
            scale.points(miss.given) - scale.points(scale.moved(miss.typical, points))
        };
        let errors = tamed_errors(&Vec::from_iter(
            misses
                .iter()
                .zip(past.points_of_rows(&self.table))
                .map(error),
        ));
        let centre = mean(&errors);
        let levels: Vec<f64> = errors
            .iter()
            .zip(&self.times)
            .map(|(error, &time)| exact.at(time) + error - centre)
            .collect();
        let (series, horizon) = (
            Series::of(&self.times, &levels),
            self.clock.horizon(self.span()),
        );
        let Forecast {
            level,
            mut slope,
            squares,
            ..
        } = Forecast::of(&series, horizon);
        if scale.effects == Effects::Multiply && slope > 0.0 {
            // Few things compound for long. Over the horizon, growth adds what a straight line would.
            slope = (slope * horizon).ln_1p() / horizon;
        }
        // A change within this is lost in the errors of the rows.
        let blur = (NOISE_SHARE * variance(&errors).sqrt()).max(1e-6 * variance(&levels).sqrt());
        let (mut corners, now) = (past.corners.clone(), series.last_time());
        let (before, end) = (corners[corners.len() - 2].0, corners.len() - 1);
        let lately = series.times[((1.0 - SHORTEST_PIECE) * (series.len() - 2) as f64) as usize];
        if (std::mem::replace(&mut corners[end].1, level) - level).abs() > 4.0 * blur
            && lately > before
        {
            corners.insert(end, (lately, exact.at(lately)));
        }
        let reach = self
            .clock
            .on_column(now + (REACH_IN_HORIZONS * horizon).max(self.span()))
            + self.clock.lag();
        if (slope * horizon).abs() > blur {
            corners.push((reach, level + slope * (reach - now)));
        }
        let (line, step) = (past.on_column(&corners), power_below(blur));
        let latest = line.at(if self.clock.lag() > 0.0 {
            now.floor()
        } else {
            now
        });
        let rounded = line
            .corners()
            .iter()
            .map(|&(time, points)| (time, scale.rounded(points - latest, step)));
        let explained = (variance(&levels) / variance(&errors).max(blur * blur))
            .log2()
            .max(0.0)
            / 2.0;
        let own = Series::of(&self.times, &errors).values;
        let within = (variance(&errors) - variance(&own)).max(0.0);
        let factors =
            squares.map(|square| ((within + square) / variance(&errors).max(blur * blur)).sqrt());
        let outcome = Outcome {
            points: latest,
            step,
            saved: explained,
            widenings: self.widenings(factors, horizon),
        };
        Ok((curve(rounded.collect()), outcome))
    }

    /// Times, each with how much wider ranges become after it. Up to each of the `DISTANCES`, errors are
    /// these `factors` times as large as in the past. Beyond the horizon they go on growing as they did.
    fn widenings(&self, factors: [f64; DISTANCES.len()], horizon: f64) -> Vec<(f64, f64)> {
        let [.., middle, far] = factors;
        let beyond = far * (far / middle).clamp(1.0, 2.0);
        let now = self.times[self.times.len() - 1];
        let starts = [0.0]
            .into_iter()
            .chain(DISTANCES)
            .map(|share| self.clock.on_column(now + share * horizon));
        let (mut widenings, mut so_far) = (Vec::<(f64, f64)>::new(), 1.0);
        for (from, factor) in starts.zip(factors.into_iter().chain([beyond])) {
            let more = to_step(factor / so_far, 0.1);
            if more >= LEAST_WIDENING && more.is_finite() {
                so_far *= more;
                let earlier = widenings
                    .pop_if(|last| last.0 == from)
                    .map_or(1.0, |last| last.1);
                widenings.push((from, to_step(earlier * more, 0.1)));
            }
        }
        widenings
    }
}

/// What comes with the line of the time.
struct Outcome {
    /// The points of the latest level, from which the line's own are counted.
    points: f64,
    /// The step to which points are rounded.
    step: f64,
    /// The bits that the line saves on each row.
    saved: f64,
    widenings: Vec<(f64, f64)>,
}

impl Scale {
    /// `points` that read as a round amount or percentage.
    fn rounded(self, points: f64, step: f64) -> f64 {
        match self.effects {
            Effects::Add => to_step(points, step),
            Effects::Multiply => {
                to_step(points.exp_m1(), power_below(step.min(0.01) * points.exp())).ln_1p()
            }
        }
    }
}

fn empty_card() -> Scorecard {
    Scorecard {
        terms: Vec::new(),
        choice: Choice::Amount,
        odds: Odds::NONE,
        is_centred: true,
        conditions: 0,
    }
}

/// The `line` of a column, drawn on at the slope of its outer halves, if the column's `numbers` drift.
fn drawn_on(line: &Curve, numbers: &[f64]) -> Option<Curve> {
    let lag = ((DRIFT_LAG * numbers.len() as f64) as usize).max(1);
    if correlation(numbers, &numbers[lag..]) < DRIFT_CORRELATION {
        return None;
    }
    let seen = sorted(
        tamed(numbers)
            .into_iter()
            .filter(|number| number.is_finite()),
    );
    let mut corners = line.corners().to_vec();
    let (first, last) = (corners[0], corners[corners.len() - 1]);
    let (middle, width) = (first.0.midpoint(last.0), seen[seen.len() - 1] - seen[0]);
    if last.0 - first.0 < width / 2.0 {
        return None;
    }
    let far = |(from, points): (f64, f64), side: f64| {
        let to = to_step(from + side * DRIFT_REACH * width, power_below(width / 10.0));
        (
            to,
            points + (points - line.at(middle)) * (to - from) / (from - middle),
        )
    };
    if last.0 >= quantile(&seen, 1.0 - OUTER_SHARE) {
        corners.push(far(last, 1.0));
    }
    if first.0 <= quantile(&seen, OUTER_SHARE) {
        corners.insert(0, far(first, -1.0));
    }
    Curve::new(corners).filter(|longer| longer != line)
}
