//! Learning from rows in time: a trend, seasons and the latest level.
//!
//! The search knows nothing of time, and a [`Timing`] works on either side of it. Beforehand it finds
//! how the level has moved, and takes that out of the amounts. The search then describes the seasons
//! and the other columns. Afterwards the past and its forecast become one ordinary line of the card,
//! so printing, saving, exports and reasons need nothing more.

mod card;
mod cycles;
mod drift;
mod forecast;
mod pieces;
mod regression;
mod series;
mod tuning;

use std::borrow::Cow;

use itertools::{Itertools, chain};
use mdl_select::rules::Observer;
use serde::{Deserialize, Serialize};

use self::forecast::Forecast;
use self::regression::Regression;
use self::series::{Series, calmed, run_length, tamed};
use self::tuning::{
    FEWEST_MOMENTS, FEWEST_ROUNDS, FEWEST_YEARS, MOST_PIECES, MOST_ROWS, ZERO_SHIFT,
};
use super::search::{Form, Guidance, Labels, LearnError, Learned, Settings, search_rows};
use crate::logic::data::clock::Clock;
use crate::logic::data::statistics::mean;
use crate::logic::data::units::is_within_share;
use crate::logic::model::{power_below, to_step};
use crate::logic::{Categories, Curve, Effects, Field, Reading, Table, Values};

/// Searches these `rows` of a table, with a trend if they are in time and show one.
pub(in crate::logic) fn search_with_time(
    (table, labels): (&Table, &Labels),
    rows: Option<&[u32]>,
    asked: (&Settings, &Guidance),
    observer: &mut Observer<'_>,
) -> Result<Learned, LearnError> {
    let Some(history) = History::of((table, labels), rows, asked.1) else {
        return search_rows((table, labels), rows, asked, observer);
    };
    let timing = history.timing(asked);
    let levelled = match &timing.past {
        Some(past) => Cow::Owned(past.taken_out_of((table, labels))),
        None => Cow::Borrowed(labels),
    };
    let mut learned = search_rows(
        (table, &levelled),
        rows,
        (&timing.settings, &timing.guidance),
        observer,
    )?;
    let smaller = std::mem::take(&mut learned.smaller).into_iter();
    learned.smaller = smaller
        .map(|own| history.finish(&timing, own))
        .collect::<Result<_, _>>()?;
    history.finish(&timing, learned)
}

/// How the search must treat some rows in time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::logic) struct Timing {
    pub settings: Settings,
    pub guidance: Guidance,
    /// How the level has moved, if following it helps with later rows.
    pub past: Option<Past>,
}

/// The level of the amounts over the time that was seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Past {
    clock: Clock,
    field: Field,
    scale: Scale,
    /// Times with their points, whose mean over the rows is 0. Taking them out of amounts that
    /// multiply then leaves the length of their code comparable with any other.
    corners: Vec<(f64, f64)>,
}

/// How amounts become numbers to which points add.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Scale {
    effects: Effects,
    /// What is added before a logarithm is taken, where some amounts are 0.
    shift: f64,
}

impl Scale {
    fn of(effects: Effects, amounts: &[f64]) -> Self {
        let least = amounts.iter().copied().fold(f64::MAX, f64::min);
        Self {
            effects: if least < 0.0 { Effects::Add } else { effects },
            shift: if least > 0.0 {
                0.0
            } else {
                (ZERO_SHIFT * mean(amounts)).max(f64::MIN_POSITIVE)
            },
        }
    }

    fn points(self, amount: f64) -> f64 {
        match self.effects {
            Effects::Add => amount,
            Effects::Multiply => (amount + self.shift).max(f64::MIN_POSITIVE).ln(),
        }
    }

    fn moved(self, amount: f64, points: f64) -> f64 {
        match self.effects {
            Effects::Add => amount + points,
            Effects::Multiply => amount * points.exp(),
        }
    }
}

impl Past {
    /// The `labels` as they would be if the level had never moved.
    pub fn taken_out_of(&self, (table, labels): (&Table, &Labels)) -> Labels {
        let rows = labels
            .amounts()
            .unwrap_or_default()
            .iter()
            .zip(self.points_of_rows(table));
        let levelled = rows.map(|(&amount, points)| self.scale.moved(amount, -points));
        labels.clone().with_amounts(levelled.collect())
    }

    /// A row with no time is taken to be at the latest level, as the card takes it.
    fn points_of_rows(&self, table: &Table) -> Vec<f64> {
        let (curve, times) = (self.on_column(), self.clock.column_times(table));
        let points = |time: f64| curve.at(if time.is_nan() { f64::MAX } else { time });
        times.into_iter().map(points).collect()
    }

    /// The curve over the clock's own column that follows it. Where that column holds only
    /// the year, it gives the level in the middle of each, and the months' line does the rest.
    fn on_column(&self) -> Curve {
        let (exact, lag) = (curve(self.corners.clone()), self.clock.lag());
        if lag == 0.0 {
            return exact;
        }
        let years = self.corners.iter().map(|corner| corner.0.floor()).dedup();
        curve(years.map(|year| (year, exact.at(year + lag))).collect())
    }
}

/// Points to a `blur`, so that they read as a round amount or percentage.
fn rounded(effects: Effects, points: f64, blur: f64) -> f64 {
    match effects {
        Effects::Add => to_step(points, power_below(blur)),
        Effects::Multiply => {
            to_step(points.exp_m1(), power_below(blur.min(0.01) * points.exp())).ln_1p()
        }
    }
}

/// Times so vast that they cannot be subtracted give a level line.
fn curve(corners: Vec<(f64, f64)>) -> Curve {
    Curve::new(corners)
        .unwrap_or_else(|| Curve::new(vec![(0.0, 0.0)]).expect("one corner is a curve"))
}

/// The labelled rows that have a time, or a sample of them, from the oldest to the latest.
pub(in crate::logic) struct History {
    clock: Clock,
    table: Table,
    labels: Labels,
    times: Vec<f64>,
}

impl History {
    /// Of these `rows` of a table, if the `guidance` has a clock and enough of them have a time.
    pub fn of(
        (table, labels): (&Table, &Labels),
        rows: Option<&[u32]>,
        guidance: &Guidance,
    ) -> Option<Self> {
        let clock = guidance.clock.clone()?;
        let all = clock.times(table);
        let mut rows = rows.map_or_else(|| labels.trial_rows(), <[u32]>::to_vec);
        let share = MOST_ROWS as f64 / rows.len() as f64;
        rows.retain(|&row| all[row as usize].is_finite() && is_within_share(row, share));
        rows.sort_by(|&a, &b| all[a as usize].total_cmp(&all[b as usize]));
        let times: Vec<f64> = rows.iter().map(|&row| all[row as usize]).collect();
        (times.chunk_by(|a, b| a == b).count() >= FEWEST_MOMENTS).then(|| Self {
            clock,
            table: table.take(&rows),
            labels: labels.take(&rows),
            times,
        })
    }

    fn now(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    fn span(&self) -> f64 {
        self.now() - self.times[0]
    }

    fn horizon(&self) -> f64 {
        self.clock.horizon(self.span())
    }

    /// What the search needs, in place of what was `asked`.
    pub fn timing(&self, (settings, guidance): (&Settings, &Guidance)) -> Timing {
        let mut timing = Timing {
            settings: settings.clone(),
            guidance: guidance.clone(),
            past: None,
        };
        let Some(field) = self
            .clock
            .field()
            .filter(|it| !guidance.ignored.contains(&it.name))
        else {
            return timing;
        };
        let classes = || {
            (0..self.times.len())
                .map(|row| self.labels.class(row) as f64)
                .collect()
        };
        let amounts = self.labels.amounts().map_or_else(classes, tamed);
        let cycle = cycles::of(&self.clock, &Series::of(&self.times, &amounts));
        timing.guidance.cycle = cycle.map(|cycle| field.read_as(Reading::Cycle(cycle)));
        timing.guidance.keep.push(field.name.clone());
        // Classes, rates and formulas get no trend. They may cut the time, where a step has lasted.
        let is_steered = chain(&settings.rising, &settings.falling).contains(&field.name);
        let observed = &guidance.amounts.observation;
        let may_have_trend = matches!(settings.form, Form::Auto | Form::Scorecard)
            && !is_steered
            && observed.exposure.is_none()
            && observed.duration.is_none();
        let Some(amounts) = self.labels.amounts().filter(|_| may_have_trend) else {
            return timing;
        };
        timing.guidance.undated = self.clock.running_columns().cloned().collect();
        let most = settings
            .max_conditions
            .map_or(MOST_PIECES, |cap| MOST_PIECES.min(cap / 3));
        let scale = match guidance.amounts.counting {
            Some(_) => Scale::of(Effects::Multiply, amounts),
            None => Scale::of(guidance.amounts.effects, amounts),
        };
        if let Some((past, runs)) = self.past(amounts, scale, most, &timing.guidance) {
            // Much of what made neighbouring rows alike was the trend.
            (timing.guidance.design_effects.iter_mut()).for_each(|it| it.1 = it.1.min(runs));
            timing.guidance.amounts.effects = scale.effects;
            timing.settings.form = Form::Scorecard;
            for cap in chain(
                &mut timing.guidance.caps,
                &mut timing.settings.max_conditions,
            ) {
                *cap = cap.saturating_sub(past.corners.len() + 1);
            }
            timing.past = Some(past);
        }
        timing
    }

    /// The past of the `amounts` in at `most` so many pieces, if backtests show that following it helps.
    /// With it comes the length of the runs in what it leaves.
    fn past(
        &self,
        amounts: &[f64],
        scale: Scale,
        most: usize,
        guidance: &Guidance,
    ) -> Option<(Past, f64)> {
        if most == 0 || self.clock.lag() > 0.0 && self.span() < FEWEST_YEARS {
            return None;
        }
        let points = tamed(&Vec::from_iter(
            amounts.iter().map(|&amount| scale.points(amount)),
        ));
        let regression = self.regression(&points, scale, guidance);
        let (rest, horizon) = (regression.rest(points.len(), true), self.horizon());
        let rest = calmed(&rest);
        let series = Series::of(&self.times, &rest);
        if !Forecast::of(&series, horizon).beats_the_mean
            || regression.does_better_without_time(horizon)
        {
            return None;
        }
        let mut past = Past {
            clock: self.clock.clone(),
            field: self.clock.field()?,
            scale,
            corners: pieces::corners(&series, most),
        };
        let (line, rows) = (curve(past.corners.clone()), rest.iter().zip(&self.times));
        let runs = run_length(&Vec::from_iter(
            rows.map(|(rest, &time)| rest - line.at(time)),
        ));
        let centre = mean(past.points_of_rows(&self.table));
        past.corners
            .iter_mut()
            .for_each(|corner| corner.1 -= centre);
        Some((past, runs))
    }

    /// The regression of some `points` on the seasons and the columns that rules may use.
    fn regression<'a>(
        &'a self,
        points: &'a [f64],
        scale: Scale,
        guidance: &Guidance,
    ) -> Regression<'a> {
        let mut seasons = self.clock.seasons(guidance.cycle.as_ref());
        seasons.retain(|season| FEWEST_ROUNDS * season.1 <= self.span());
        let longest = seasons.iter().map(|season| season.1).fold(0.0, f64::max);
        let mut regression = Regression::new(&self.times, points, longest);
        for (field, _) in &seasons {
            match self.table.read(field).as_deref() {
                Ok(Values::Numeric(places)) => regression.add(
                    &Values::Categorical(Categories::from_numbers(places)),
                    false,
                ),
                Ok(names) => regression.add(names, false),
                Err(_) => {}
            }
        }
        let is_free = |name: &String| {
            let mut taken =
                (guidance.undated.iter().chain(&guidance.ignored)).chain(self.clock.parts());
            !taken.any(|it| it == name)
        };
        for column in self.table.columns().iter().filter(|it| is_free(&it.name)) {
            // A key's level tells the series of a panel apart, but its number means nothing.
            match &column.values {
                Values::Numeric(codes) if guidance.keys.contains(&column.name) => {
                    regression.add(&Values::Categorical(Categories::from_numbers(codes)), false);
                }
                values => regression.add(values, scale.effects == Effects::Multiply),
            }
        }
        regression
    }
}
