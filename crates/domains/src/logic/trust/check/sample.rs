//! A few of the rows that have gone by: some from all over, and some of the latest.
//!
//! A row is kept or not by its number alone, so the result does not depend on how rows arrive.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use super::tuning::{LATEST_ROWS, LATEST_SPACING, SAMPLED_ROWS};
use crate::logic::data::units::scramble;
use crate::logic::learn::search::Miss;
use crate::logic::{Cell, Values};

#[derive(Clone, Debug)]
pub(super) struct Sample {
    /// A row is kept if its scrambled number is at most this.
    limit: u64,
    all: Vec<Arc<Kept>>,
    latest: VecDeque<Arc<Kept>>,
}

#[derive(Debug)]
pub(super) struct Kept {
    /// Its number, from 1.
    pub row: u64,
    /// One for each field that the model reads.
    cells: Vec<Owned>,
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

#[derive(Debug)]
enum Owned {
    Missing,
    Number(f64),
    Text(Box<str>),
}

impl Default for Sample {
    fn default() -> Self {
        Self {
            limit: u64::MAX,
            all: Vec::new(),
            latest: VecDeque::new(),
        }
    }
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
            let own = |values: &Cow<Values>| match values.cell(index) {
                Cell::Missing => Owned::Missing,
                Cell::Number(number) => Owned::Number(number),
                Cell::Text(text) => Owned::Text(text.into()),
            };
            let (score, outcome) = said(index);
            Arc::new(Kept {
                row: earlier + index as u64 + 1,
                cells: columns.iter().map(own).collect(),
                score,
                outcome,
            })
        };
        for index in 0..count {
            if key(index) <= self.limit {
                self.all.push(keep(index));
            }
            while self.all.len() > SAMPLED_ROWS {
                self.limit /= 2;
                self.all.retain(|kept| scramble(kept.row) <= self.limit);
            }
        }
        let spaced = (0..count)
            .rev()
            .filter(|&index| key(index).is_multiple_of(LATEST_SPACING));
        let spaced: Vec<usize> = spaced.take(LATEST_ROWS).collect();
        self.latest.extend(spaced.into_iter().rev().map(keep));
        self.latest
            .drain(..self.latest.len().saturating_sub(LATEST_ROWS));
    }

    /// The rows that stand for all.
    pub fn all(&self) -> impl Iterator<Item = &Kept> {
        self.all.iter().map(|kept| &**kept)
    }

    /// The rows that stand for the latest.
    pub fn latest(&self) -> impl Iterator<Item = &Kept> {
        self.latest.iter().map(|kept| &**kept)
    }
}

/// The cells of these `rows` in the field at this `place` among those that the model reads.
pub(super) fn cells<'a>(rows: impl Iterator<Item = &'a Kept>, place: usize) -> Vec<Cell<'a>> {
    let cell = |kept: &'a Kept| match &kept.cells[place] {
        Owned::Missing => Cell::Missing,
        Owned::Number(number) => Cell::Number(*number),
        Owned::Text(text) => Cell::Text(text),
    };
    rows.map(cell).collect()
}
