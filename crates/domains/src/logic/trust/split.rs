//! Which rows are held out together.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use crate::logic::Dataset;
use crate::logic::data::units::{Units, scramble};
use crate::logic::learn::search::Labels;

const AUTO_FOLDS: usize = 5;
/// No more folds are tested once they hold this many rows, and this many units.
const ENOUGH_ROWS: usize = 10_000;
const ENOUGH_UNITS: usize = 2_000;
/// Of units in time, this share is only learned from.
const NEVER_TESTED: f64 = 0.4;

/// How rows are held out in turn. A unit is never divided, and rows in time are tested only by fits
/// on earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
            return Deal::in_time(labels, units, folds);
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
    /// Each row with its fold, or with none if it is only learned from.
    rows: Vec<(u32, Option<u32>)>,
    units: usize,
    pub folds: usize,
    /// How many of the folds are held out.
    pub tested: usize,
    pub scheme: Scheme,
}

/// The labelled rows of one unit.
struct Unit {
    number: u32,
    first_row: usize,
    rows: usize,
}

impl Deal {
    /// Folds of about equal size, which have the classes in about the same shares.
    pub fn at_random(labels: &Labels, units: &Units, folds: usize, seed: u32) -> Self {
        let mut all = labelled(labels, units);
        let shuffled = |unit: &Unit| scramble(u64::from(seed) << 32 | u64::from(unit.number));
        all.sort_by_cached_key(|unit| (labels.class(unit.first_row), shuffled(unit)));
        let folds = folds.min(all.len());
        let mut sizes: BinaryHeap<_> = (0..folds as u32).map(|fold| Reverse((0, fold))).collect();
        let smallest = |unit: &Unit| {
            let Reverse((rows, fold)) = &mut *sizes.peek_mut()?;
            *rows += unit.rows;
            Some(*fold)
        };
        let dealt = all.iter().map(smallest).collect();
        let scheme = if units.are_rows() {
            Scheme::UnseenRows
        } else {
            Scheme::UnseenUnits
        };
        Self::new((labels, units), &all, dealt, folds, scheme)
    }

    fn in_time(labels: &Labels, units: &Units, folds: usize) -> Self {
        let all = labelled(labels, units);
        let first = ((all.len() as f64 * NEVER_TESTED) as usize)
            .max(1)
            .min(all.len());
        let (later, folds) = (all.len() - first, folds.min(all.len() - first));
        let fold = |place: usize| Some((place.checked_sub(first)? * folds / later) as u32);
        let dealt = (0..all.len()).map(fold).collect();
        Self::new((labels, units), &all, dealt, folds, Scheme::LaterRows)
    }

    /// `dealt` has the fold of each of `all` the units.
    fn new(
        (labels, units): (&Labels, &Units),
        all: &[Unit],
        dealt: Vec<Option<u32>>,
        folds: usize,
        scheme: Scheme,
    ) -> Self {
        let mut of_unit = vec![None; labels.rows()];
        for (unit, fold) in all.iter().zip(dealt) {
            of_unit[unit.number as usize] = fold;
        }
        let with_fold = |row| (row as u32, of_unit[units.of(row) as usize]);
        Self {
            rows: labels.trials().map(with_fold).collect(),
            units: all.len(),
            folds,
            tested: folds,
            scheme,
        }
    }

    pub fn pair(&self, fold: usize) -> Pair {
        let tested = Some(fold as u32);
        let rows = |is_taken: &dyn Fn(Option<u32>) -> bool| {
            let taken = self.rows.iter().filter(|(_, fold)| is_taken(*fold));
            taken.map(|&(row, _)| row).collect()
        };
        let is_in_time = self.scheme == Scheme::LaterRows;
        Pair {
            train: rows(&|fold| fold < tested || fold > tested && !is_in_time),
            test: rows(&|fold| fold == tested),
        }
    }
}

/// The units that have a labelled row, in the order of their numbers.
fn labelled(labels: &Labels, units: &Units) -> Vec<Unit> {
    let mut rows: Vec<(u32, usize)> = labels.trials().map(|row| (units.of(row), row)).collect();
    rows.sort_unstable();
    let unit = |rows: &[(u32, usize)]| Unit {
        number: rows[0].0,
        first_row: rows[0].1,
        rows: rows.len(),
    };
    rows.chunk_by(|a, b| a.0 == b.0).map(unit).collect()
}
