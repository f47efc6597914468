//! Noticing that a table is sorted, so that the order of its rows may say nothing about time.

use std::cmp::Ordering;

use evidence_math::Risk;
use learner_schema::{Audit, Dependence};

use super::tuning::FEWEST_SORTED;
use crate::logic::{Cell, Values};

/// What the order of the rows means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sorting {
    /// They are taken to be in the order of time.
    InTime,
    /// They are sorted, so a hard part of them is no fall, but their errors come in runs all the same.
    /// So it is in a year that is sorted by its months.
    WithRuns,
    /// They are sorted, and that explains any runs.
    Mere,
}

impl Sorting {
    /// Which rows err together, if they would by this `dependence` in the order of time.
    pub fn dependence(self, dependence: Dependence) -> Dependence {
        match (self, dependence) {
            (Self::Mere, Dependence::Runs) => Dependence::Independent,
            _ => dependence,
        }
    }

    /// What is left of an `audit` that took the rows to be in the order of time.
    pub fn apply(self, audit: &Audit) -> Audit {
        match self {
            Self::InTime => audit.clone(),
            Self::WithRuns => audit.as_a_whole(),
            Self::Mere => audit.unordered(),
        }
    }
}

/// What the bounds of a report rest on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Basis {
    pub sorting: Sorting,
    /// Which rows err together, if they are in the order of time.
    pub dependence: Dependence,
    pub risk: Risk,
    /// All rows so far, labelled or not.
    pub rows: u64,
}

/// Whether a column has only risen so far, or only fallen.
#[derive(Clone, Debug, Default)]
pub(super) struct Order {
    number: Option<f64>,
    text: Option<String>,
    cells: u64,
    has_risen: bool,
    has_fallen: bool,
}

impl Order {
    pub fn see(&mut self, values: &Values) {
        for row in 0..values.rows() {
            if self.has_risen && self.has_fallen {
                return;
            }
            let step = match values.cell(row) {
                Cell::Missing => continue,
                Cell::Number(new) => self.number.replace(new).and_then(|it| new.partial_cmp(&it)),
                Cell::Text(text) if self.text.as_deref() == Some(text) => None,
                Cell::Text(text) => self.text.replace(text.into()).map(|last| text.cmp(&last)),
            };
            self.cells += 1;
            self.has_risen |= step == Some(Ordering::Greater);
            self.has_fallen |= step == Some(Ordering::Less);
        }
    }

    pub fn is_sorted(&self) -> bool {
        self.cells >= FEWEST_SORTED && self.has_risen != self.has_fallen
    }
}
