//! Which rows are held out together.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::zip;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::tuning::{
    BACKTEST_SHIFT, COMPARED_UNITS, LONGEST_BACKTEST, MOST_BACKTESTS, NEVER_TESTED,
};
use crate::logic::Dataset;
use crate::logic::data::statistics::{distinct, finite};
use crate::logic::data::units::{Units, scramble};
use crate::logic::learn::search::Labels;

const AUTO_FOLDS: usize = 5;
/// No more folds are tested once they hold this many rows, and this many units.
const ENOUGH_ROWS: usize = 10_000;
const ENOUGH_UNITS: usize = 2_000;

/// How rows are held out in turn. A unit is never divided, and rows in time are tested only by fits
/// on earlier ones, in backtests as long as the horizon, which may overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Split {
    /// Five folds, of which only as many are tested as it takes to test 10,000 rows.
    #[default]
    Auto,
    /// This many folds, at least two and at most one for each unit.
    Folds(usize),
}

/// Rows to learn from, and rows to test on. Both are in rising order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    /// The rows to learn from.
    pub train: Vec<u32>,
    /// The rows to test on.
    pub test: Vec<u32>,
}

/// What the tested rows were to the fits that predicted them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scheme {
    /// Rows that they had not seen.
    #[default]
    UnseenRows,
    /// Rows of units that they had not seen.
    UnseenUnits,
    /// Rows that came after all that they had seen.
    LaterRows,
    /// The rows of another table.
    TestTable,
}

impl Split {
    /// The pairs in which the labelled rows of `dataset` are held out.
    pub fn pairs(self, dataset: &Dataset) -> impl Iterator<Item = Pair> + use<> {
        let deal = self.deal(dataset.labels(), dataset.units());
        (0..deal.tested).map(move |fold| deal.pair(fold))
    }

    pub(super) fn deal(self, labels: &Labels, units: &Units) -> Deal {
        let folds = match self {
            Self::Auto => AUTO_FOLDS,
            Self::Folds(folds) => folds.max(2),
        };
        if units.are_in_time() {
            return Deal::in_time(labels, units, (self != Self::Auto).then_some(folds), 0.0);
        }
        let mut deal = Deal::at_random(labels, units, folds, 0);
        if self == Self::Auto {
            let needed = |enough: usize, all: usize| enough.div_ceil((all / folds).max(1));
            let needed = needed(ENOUGH_ROWS, deal.rows.len()).max(needed(ENOUGH_UNITS, deal.units));
            deal.tested = deal.tested.min(needed);
        }
        deal
    }
}

/// The labelled rows, dealt into folds.
pub(super) struct Deal {
    /// Each row with its fold, or with its time if the folds are backtests.
    rows: Vec<(u32, f64)>,
    units: usize,
    pub folds: usize,
    /// How many of the folds are held out.
    pub tested: usize,
    pub scheme: Scheme,

    /// For each backtest, the last time that it learns from and the last that it tests.
    windows: Vec<(f64, f64)>,
    /// The latest time, the horizon, and whether the past was long enough for backtests of that length.
    pub reach: Option<(f64, f64, bool)>,
}

impl Deal {
    /// Folds of about equal size, which have the classes in about the same shares.
    pub fn at_random(labels: &Labels, units: &Units, folds: usize, seed: u32) -> Self {
        let rows = labels.trials().map(|row| (units.of(row), row));
        let rows = rows.sorted_unstable().collect_vec();
        let mut all = rows.chunk_by(|a, b| a.0 == b.0).collect_vec();
        let shuffled = |unit: u32| scramble(u64::from(seed) << 32 | u64::from(unit));
        all.sort_by_cached_key(|rows| (labels.class(rows[0].1), shuffled(rows[0].0)));
        let (folds, mut of_unit) = (folds.min(all.len()), vec![0; labels.rows()]);
        let mut sizes: BinaryHeap<_> = (0..folds as u32).map(|fold| Reverse((0, fold))).collect();
        for rows in &all {
            let Reverse((size, fold)) = &mut *sizes.peek_mut().expect("there is a fold");
            *size += rows.len();
            of_unit[rows[0].0 as usize] = *fold;
        }
        let with_fold = |row| (row as u32, of_unit[units.of(row) as usize].into());
        Self {
            rows: labels.trials().map(with_fold).collect(),
            units: all.len(),
            folds,
            tested: folds,
            scheme: if units.are_rows() {
                Scheme::UnseenRows
            } else {
                Scheme::UnseenUnits
            },
            windows: Vec::new(),
            reach: None,
        }
    }

    /// Backtests as long as the horizon, or as `least` a share of the span if that is longer.
    pub fn in_time(labels: &Labels, units: &Units, folds: Option<usize>, least: f64) -> Self {
        let timeline = units.timeline();
        // Keys are numbered in the order of their first times.
        let time = |row: usize| timeline.map_or(units.of(row).into(), |(_, times)| times[row]);
        let times: Vec<f64> = labels.trials().map(time).collect();
        let moments = distinct(finite(&times));
        let start = *moments.first().unwrap_or(&f64::MAX);
        let now = *moments.last().unwrap_or(&f64::MIN);
        let (span, first) = (now - start, start + NEVER_TESTED * (now - start));
        let adjacent = (now - first) / folds.unwrap_or(AUTO_FOLDS) as f64;
        let horizon = timeline
            .map_or(adjacent, |(clock, _)| clock.horizon(span))
            .max(least * span);
        let length = horizon.min(LONGEST_BACKTEST * span);
        let wanted = 1.0 + ((now - first - length) / (BACKTEST_SHIFT * length)).ceil();
        let most = if timeline.is_some() {
            MOST_BACKTESTS
        } else {
            AUTO_FOLDS
        };
        let count = folds.unwrap_or((wanted as usize).clamp(2, most));
        // Short backtests lie side by side at the end, and long ones overlap.
        let shift = length.min((now - first - length) / (count - 1) as f64);

        let place = |time: f64| moments.partition_point(|&own| own <= time + 1e-9 * span);
        let mut windows = Vec::from_iter((0..count.min(moments.len())).rev().filter_map(|back| {
            let end = place(now - back as f64 * shift).max(2);
            let origin = place(now - back as f64 * shift - length).clamp(1, end - 1);
            Some((moments[origin - 1], *moments.get(end - 1)?))
        }));
        windows.dedup();
        Self {
            rows: zip(labels.trial_rows(), times).collect(),
            units: units.count(labels.trials()) as usize,
            folds: windows.len(),
            tested: windows.len(),
            scheme: Scheme::LaterRows,
            reach: Some((now, horizon, length == horizon && windows.len() > 1)),
            windows,
        }
    }

    /// How many of the folds it takes to tell a smaller model from the full one.
    pub fn compared(&self) -> usize {
        let is_in_time = self.scheme == Scheme::LaterRows;
        let trials = if is_in_time {
            self.pair(0).test.len() * self.folds
        } else {
            self.units
        };
        (COMPARED_UNITS * self.folds).div_ceil(trials.max(1))
    }

    pub fn pair(&self, fold: usize) -> Pair {
        let (mut train, mut test) = (Vec::new(), Vec::new());
        for &(row, place) in &self.rows {
            match self.windows.get(fold) {
                Some(&(origin, _)) if place <= origin => train.push(row),
                Some(&(_, end)) => test.extend((place <= end).then_some(row)),
                None if place == fold as f64 => test.push(row),
                None => train.push(row),
            }
        }
        Pair { train, test }
    }
}
