//! What is left for time once the other columns have had their share.
//!
//! A price that rises with the years may follow the time, or another price that rises too. A linear
//! regression beside a level that may bend tells them apart, since a column gets credit only for moving
//! with the amount over short stretches (a partially linear model). It serves to find the trend, and no
//! more: the search describes the columns afterwards, in its own terms.

use itertools::Itertools;

use super::forecast::Forecast;
use super::series::{Series, tamed};
use super::tuning::{
    MOMENTS_PER_BEND, MOST_BENDS, MOST_COEFFICIENTS, MOST_LEVELS, RIDGE, RIVAL_ORIGINS,
};
use crate::logic::data::statistics::{finite, mean, variance};
use crate::logic::{Categories, Values};

/// The coefficients that a row has, in order, each with its number.
type Row = Vec<(usize, f64)>;

/// Rows in the order of time, ready for regression.
pub(super) struct Regression<'a> {
    times: &'a [f64],
    amounts: &'a [f64],
    rows: Vec<Row>,
    coefficients: usize,
    has_numbers: bool,
    /// The level bends no more often than this, or it would take the seasons' share.
    season: f64,
}

impl<'a> Regression<'a> {
    pub fn new(times: &'a [f64], amounts: &'a [f64], season: f64) -> Self {
        Self {
            times,
            amounts,
            rows: vec![Row::new(); times.len()],
            coefficients: 0,
            has_numbers: false,
            season,
        }
    }

    /// Adds a column while there is room. Where effects multiply, positive numbers count by their logarithms.
    pub fn add(&mut self, values: &Values, multiplies: bool) {
        match values {
            _ if self.coefficients >= MOST_COEFFICIENTS || values.missing() == self.rows.len() => {}
            Values::Numeric(numbers) if multiplies && !numbers.iter().any(|&it| it <= 0.0) => {
                self.add_numbers(&Vec::from_iter(numbers.iter().map(|number| number.ln())));
            }
            Values::Numeric(numbers) => self.add_numbers(numbers),
            Values::Categorical(texts) => self.add_categories(texts),
        }
    }

    fn add_numbers(&mut self, numbers: &[f64]) {
        let numbers = tamed(numbers);
        let known = finite(&numbers).collect_vec();
        let (centre, deviation) = (mean(&known), variance(&known).sqrt());
        if !deviation.is_normal() {
            return;
        }
        for (row, number) in self.rows.iter_mut().zip(numbers) {
            row.push(match number.is_finite() {
                true => (self.coefficients, (number - centre) / deviation),
                false => (self.coefficients + 1, 1.0),
            });
        }
        self.coefficients += 1 + usize::from(known.len() < self.rows.len());
        self.has_numbers = true;
    }

    fn add_categories(&mut self, texts: &Categories) {
        let counts = texts.codes.iter().map(|&code| code as usize).counts();
        // The order of the codes differs from one route to another, and that of the texts does not.
        let mut common =
            Vec::from_iter((0..texts.levels.len()).filter(|it| counts.get(it) > Some(&1)));
        common.sort_by_key(|&code| (usize::MAX - counts[&code], &texts.levels[code]));
        common.truncate(MOST_LEVELS);
        for (row, &code) in self.rows.iter_mut().zip(&texts.codes) {
            let place = common.iter().position(|&own| own == code as usize);
            row.extend(place.map(|place| (self.coefficients + place, 1.0)));
        }
        self.coefficients += common.len();
    }

    /// What is left of every row's amount after the columns, as they are fitted on the `first` rows
    /// beside a level that `bends` or stays the same.
    pub fn rest(&self, first: usize, bends: bool) -> Vec<f64> {
        let times = &self.times[..first];
        let (moments, span) = (
            times.chunk_by(|a, b| a == b).count(),
            times[first - 1] - times[0],
        );
        let pieces = (moments / MOMENTS_PER_BEND)
            .min((span / self.season) as usize)
            .clamp(1, MOST_BENDS);
        let knot = |at: usize| times[0] + span * at as f64 / pieces as f64;
        let knots: Vec<f64> = (0..=if bends { pieces } else { 0 }).map(knot).collect();
        let with_level = |(row, &time): (&Row, &f64)| {
            let level = hat(&knots, time).map(|(knot, share)| (self.coefficients + knot, share));
            [&row[..], &level].concat()
        };
        let mut ridges = vec![RIDGE * first as f64; self.coefficients];
        ridges.resize(self.coefficients + knots.len(), 0.0);
        let (rows, centre) = (
            self.rows.iter().zip(times).map(with_level),
            mean(self.amounts),
        );
        let fitted = least_squares(rows.zip(self.amounts.iter().map(|it| it - centre)), &ridges);
        let explained = |row: &Row| {
            row.iter()
                .map(|&(at, number)| fitted[at] * number)
                .sum::<f64>()
        };
        self.rows
            .iter()
            .zip(self.amounts)
            .map(|(row, amount)| amount - explained(row))
            .collect()
    }

    /// Whether the columns alone foresee later rows better than they do with a trend, as when the amount
    /// keeps returning to what they say.
    pub fn does_better_without_time(&self, horizon: f64) -> bool {
        let (start, end) = (self.times[0], self.times[self.times.len() - 1]);
        let log_ratio = |share: f64| {
            let first = self
                .times
                .partition_point(|&time| time <= start + share * (end - start));
            let (seen, latest) = (&self.times[..first], self.times[first - 1]);
            let ahead = self
                .times
                .partition_point(|&time| time <= self.times[first] + horizon);
            let error = |rest: &[f64], level: f64, slope: f64| {
                let miss =
                    |row: usize| (rest[row] - level - slope * (self.times[row] - latest)).abs();
                (first..ahead).map(miss).sum::<f64>()
            };
            let (plain, rest) = (self.rest(first, false), self.rest(first, true));
            let forecast =
                (latest > start).then(|| Forecast::of(&Series::of(seen, &rest), horizon))?;
            Some(
                (error(&rest, forecast.level, forecast.slope)
                    / error(&plain, mean(&plain[..first]), 0.0))
                .ln(),
            )
        };
        self.has_numbers && RIVAL_ORIGINS.into_iter().filter_map(log_ratio).sum::<f64>() > 0.0
    }
}

/// The two `knots` around a `time`, each with its share in a line between them.
pub(super) fn hat(knots: &[f64], time: f64) -> [(usize, f64); 2] {
    let after = knots
        .partition_point(|&knot| knot < time)
        .min(knots.len() - 1);
    let before = after.saturating_sub(1);
    let share = ((time - knots[before]) / (knots[after] - knots[before])).min(1.0);
    [(before, 1.0 - share.max(0.0)), (after, share.max(0.0))]
}

/// The coefficients with the least squared errors on some `rows`, each of which comes with its amount.
/// Each coefficient has one of the `ridges` as its penalty, and one that no row settles is 0.
pub(super) fn least_squares(rows: impl Iterator<Item = (Row, f64)>, ridges: &[f64]) -> Vec<f64> {
    let count = ridges.len();
    let mut equations = vec![vec![0.0; count + 1]; count];
    for (row, amount) in rows {
        for (place, &(at, number)) in row.iter().enumerate() {
            let equation = &mut equations[at][..];
            equation[count] += number * amount;
            row[place..]
                .iter()
                .for_each(|&(other, own)| equation[other] += number * own);
        }
    }
    for (at, ridge) in ridges.iter().enumerate() {
        equations[at][at] += ridge + 1e-9;
        (0..at).for_each(|other| equations[at][other] = equations[other][at]);
    }
    // The normal equations are positive definite, so Gauss-Jordan elimination needs no pivoting.
    for at in 0..count {
        let pivot: Vec<f64> = equations[at]
            .iter()
            .map(|it| it / equations[at][at])
            .collect();
        for equation in &mut equations {
            let factor = equation[at];
            equation
                .iter_mut()
                .zip(&pivot)
                .skip(at)
                .for_each(|(it, own)| *it -= factor * own);
        }
        equations[at] = pivot;
    }
    equations.iter().map(|equation| equation[count]).collect()
}
