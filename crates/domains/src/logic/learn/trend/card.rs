//! Carrying a learned card on beyond the latest row.

use std::iter::zip;

use super::forecast::Forecast;
use super::series::{Series, tamed, tamed_errors};
use super::tuning::{
    CORNER_BITS, DISTANCES, DRIFT_REACH, LEAST_WIDENING, NOISE_SHARE, REACH_IN_HORIZONS,
    SAME_LEVEL, SHORTEST_PIECE,
};
use super::{History, Past, Timing, curve, drift, rounded};
use crate::logic::data::statistics::{mean, sorted, variance};
use crate::logic::learn::search::{LearnError, Learned, Miss, place_of};
use crate::logic::model::{power_below, to_step};
use crate::logic::{
    Amounts, Choice, Curve, Effects, Formula, Model, Odds, Per, Scorecard, Shape, Slope, Term,
    Test, Widening,
};

impl History {
    /// What was `learned` under a `timing`, with the line of the time, and with the lines of columns
    /// that drift drawn on. Its predictions may then leave the range of the past.
    pub fn finish(&self, timing: &Timing, mut learned: Learned) -> Result<Learned, LearnError> {
        let model = &learned.model;
        let plain = model.amounts().filter(|it| it.exposure.is_none());
        let (Some(mut amounts), Some(given)) = (plain.cloned(), self.labels.amounts()) else {
            return Ok(learned);
        };
        let mut card = model.scorecard().cloned().unwrap_or(Scorecard {
            terms: Vec::new(),
            choice: Choice::Amount,
            odds: Odds::NONE,
            averages: Vec::new(),
            conditions: 0,
        });
        let drifts = drift::draw_on(&mut card, model.fields(), &self.table, amounts.effects);
        if !drifts && timing.past.is_none() {
            return Ok(learned);
        }
        let seen = sorted(tamed(given));
        let (least, most) = (seen[0], seen[seen.len() - 1]);
        let reach = f64::from(drifts) * DRIFT_REACH * (most - least);
        amounts.range = (least - reach, most + reach);

        if let Some(past) = &timing.past {
            self.add_time(past, (&mut card, &mut amounts), &mut learned)?;
        }
        let (low, high) = amounts.range;
        let step = power_below((high - low) / 10.0);
        let floor = if least < 0.0 { Amounts::ANY.0 } else { 0.0 };
        amounts.range = (
            to_step(low - step, step).max(floor),
            to_step(high + step, step).min(Amounts::ANY.1),
        );
        learned.model.body = card.into();
        learned.model = learned.model.with_amounts(amounts)?;
        Ok(learned)
    }

    /// Puts the time first on a card that was `learned` without its `past`. The card then starts from
    /// the latest level.
    fn add_time(
        &self,
        past: &Past,
        (card, amounts): (&mut Scorecard, &mut Amounts),
        learned: &mut Learned,
    ) -> Result<(), LearnError> {
        let (scale, exact) = (past.scale, curve(past.corners.clone()));
        let errors = self.errors(past, &learned.model)?;
        let levels = Vec::from_iter(zip(&errors, &self.times).map(|(own, &at)| exact.at(at) + own));
        let forecast = Forecast::of(&Series::of(&self.times, &levels), self.horizon());
        let noise = variance(&errors).max(1e-10 * variance(&levels));
        let blur = NOISE_SHARE * noise.sqrt();
        let (line, latest) = self.line(past, forecast, blur);
        for level in amounts.levels.iter_mut().chain(&mut amounts.typical_levels) {
            let moved = scale.moved(*level, latest);
            *level = to_step(moved, power_below(scale.moved(moved, blur) - moved));
        }
        // The extremes of the past may come again at the lowest and at the highest level.
        let points = sorted(line.knots().map(|time| line.at(time)));
        amounts.range.0 = scale.moved(amounts.range.0, points[0]);
        amounts.range.1 = scale.moved(amounts.range.1, points[points.len() - 1]);

        let column = place_of(&past.field, &mut learned.model.fields);
        let within_moments = (noise - variance(&Series::of(&self.times, &errors).values)).max(0.0);
        let factors = forecast
            .squares
            .map(|square| ((within_moments + square) / noise).sqrt());
        amounts.widenings.extend(self.widenings(column, factors));

        let rows = learned.class_rows.iter().sum::<u64>() as f64;
        learned.description_bits += CORNER_BITS * line.knots().count() as f64;
        learned.no_rule_bits += rows * (variance(&levels) / noise).log2().max(0.0) / 2.0;
        learned
            .left_out
            .retain(|it| !self.clock.running_columns().any(|own| *own == it.column));
        learned.nearest = None;
        let (curves, empty) = (vec![(0, line)], Vec::new());
        let shape = Shape::Curves {
            column,
            curves,
            empty,
        };
        card.terms.insert(0, Term { when: None, shape });
        card.conditions += card.terms[0].conditions();
        Ok(())
    }

    /// The points by which each row differs from what `model` and its `past` say, around their mean.
    fn errors(&self, past: &Past, model: &Model) -> Result<Vec<f64>, LearnError> {
        let misses = Miss::all(
            model,
            (&self.table, &self.labels),
            &self.labels.trial_rows(),
        )?;
        let error = |(miss, points): (&Miss, f64)| {
            past.scale.points(miss.given)
                - past.scale.points(past.scale.moved(miss.typical, points))
        };
        let rows = misses.iter().zip(past.points_of_rows(&self.table));
        let errors = tamed_errors(&Vec::from_iter(rows.map(error)));
        let centre = mean(&errors);
        Ok(errors.iter().map(|error| error - centre).collect())
    }

    /// The `past` and its `forecast` as one line that is exact to a `blur`, and the points of the latest
    /// level, from which it counts.
    fn line(&self, past: &Past, forecast: Forecast, blur: f64) -> (Curve, f64) {
        let (scale, horizon, now) = (past.scale, self.horizon(), self.now());
        let rise = match forecast.slope * horizon {
            rise if rise.abs() <= blur => 0.0,
            // Few things compound for long. Over the horizon, growth adds what a straight line would.
            rise if rise > 0.0 && scale.effects == Effects::Multiply => rise.ln_1p(),
            rise => rise,
        };
        let seen = past.on_column();
        let mut corners = seen.corners().to_vec();
        let (start, (end, reached)) = (corners[0], corners[corners.len() - 1]);
        let latest = forecast.level + rise * (end + self.clock.lag() - now) / horizon;
        corners.pop();
        let is_straight = corners.len() == 1
            && (latest - rise * (end - start.0) / horizon - start.1).abs() <= SAME_LEVEL * blur;
        // Where the latest level has left the last piece, the line bends to it shortly before.
        let lately = self.clock.on_column(end - SHORTEST_PIECE * self.span());
        if (reached - latest).abs() > SAME_LEVEL * blur
            && corners.last().is_some_and(|it| it.0 < lately)
            && lately < end
        {
            corners.push((lately, seen.at(lately)));
        }
        corners.push((end, latest));
        corners
            .iter_mut()
            .for_each(|it| it.1 = rounded(scale.effects, it.1 - latest, blur));
        let per = self.clock.period(self.span());
        let slope = Slope {
            per: Per::Units(per),
            origin: end,
            low: if is_straight { start.0 } else { end },
            high: self.clock.on_column(
                now + (REACH_IN_HORIZONS * horizon)
                    .max(self.span())
                    .max(2.0 * self.clock.lag()),
            ),
            points: rounded(
                scale.effects,
                rise * per / horizon,
                blur * per / self.span().max(horizon),
            ),
        };
        let told = if is_straight {
            Vec::new()
        } else {
            corners.clone()
        };
        let sloped = Curve::sloped(told, Some(slope)).filter(|_| slope.points != 0.0);
        (sloped.unwrap_or_else(|| curve(corners)), latest)
    }

    /// How ranges widen along the time's `column`. Up to each of the `DISTANCES`, errors are these `factors`
    /// times as large as in the past. Beyond the horizon they go on growing as they did.
    fn widenings(&self, column: usize, factors: [f64; DISTANCES.len()]) -> Vec<Widening> {
        let [.., middle, far] = factors;
        let factors = factors
            .into_iter()
            .chain([far * (far / middle).clamp(1.0, 2.0)]);
        let (mut widenings, mut so_far) = (Vec::new(), 1.0);
        for (share, whole) in [0.0].into_iter().chain(DISTANCES).zip(factors) {
            let factor = to_step(whole / so_far, 0.1);
            if factor >= LEAST_WIDENING && factor.is_finite() {
                let test = Test::Above(self.clock.on_column(self.now() + share * self.horizon()));
                let when = Formula::Is { column, test };
                widenings.push(Widening::new(when, factor));
                so_far *= factor;
            }
        }
        widenings
    }
}
