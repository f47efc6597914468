//! A few of the rows that have gone by: some from all over, and some of the latest.
//!
//! A row is kept or not by its number alone, so the result does not depend on how rows arrive.

use std::borrow::Cow;
use std::sync::Arc;

use super::tuning::{LATEST_ROWS, LATEST_SPACING, SAMPLED_ROWS};
use crate::logic::data::units::scramble;
use crate::logic::learn::search::Miss;
use crate::logic::model::kept::Kept;
use crate::logic::{Cell, Values};

#[derive(Clone, Debug, Default)]
pub(super) struct Sample {
    /// The share of all rows that is kept has been halved so often.
    halvings: u32,
    /// The rows that stand for all.
    pub all: Vec<Arc<Sampled>>,
    /// The rows that stand for the latest.
    pub latest: Vec<Arc<Sampled>>,
}

#[derive(Debug)]
pub(super) struct Sampled {
    /// Its number, from 1.
    pub row: u64,
    /// One for each field that the model reads.
    cells: Vec<Kept>,
    /// What the model said of it, as one number.
    pub score: f64,
    pub outcome: Option<Outcome>,
}

/// What a refit needs to know of a labelled row.
#[derive(Debug)]
pub(super) enum Outcome {
    /// A scorecard's totals, and the row's class.
    Class(Vec<f64>, usize),
    Amount(Miss),
}

impl Sample {
    /// Takes its share of `count` rows, which come after so many `earlier` ones.
    pub fn add(
        &mut self,
        earlier: u64,
        count: usize,
        columns: &[Cow<Values>],
        mut said: impl FnMut(usize) -> (f64, Option<Outcome>),
    ) {
        let key = |index: usize| scramble(earlier + index as u64 + 1);
        let mut keep = |index: usize| {
            let (score, outcome) = said(index);
            Arc::new(Sampled {
                row: earlier + index as u64 + 1,
                cells: columns.iter().map(|it| it.cell(index).into()).collect(),
                score,
                outcome,
            })
        };
        for index in 0..count {
            if key(index).leading_zeros() >= self.halvings {
                self.all.push(keep(index));
            }
            while self.all.len() > SAMPLED_ROWS {
                self.halvings += 1;
                (self.all).retain(|it| scramble(it.row).leading_zeros() >= self.halvings);
            }
        }
        let spaced = (0..count).filter(|&index| key(index).is_multiple_of(LATEST_SPACING));
        let spaced: Vec<usize> = spaced.rev().take(LATEST_ROWS).collect();
        self.latest.extend(spaced.into_iter().rev().map(keep));
        (self.latest).drain(..self.latest.len().saturating_sub(LATEST_ROWS));
    }
}

/// The cells of these `rows` in the field at this `place` among those that the model reads.
pub(super) fn cells(rows: &[Arc<Sampled>], place: usize) -> Vec<Cell<'_>> {
    rows.iter().map(|row| row.cells[place].cell()).collect()
}
