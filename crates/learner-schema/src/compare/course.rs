//! How the bounds moved, for charts.

use evidence_math::{Record, Risk};
use serde::Serialize;

use super::Comparison;
use crate::Entry;

/// A predictor's accuracy with its anytime bounds. With probability 1 − δ, every predictor's true
/// accuracy is within its bounds at every row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Span {
    /// The share of its predictions that were right, if it made any.
    pub accuracy: Option<f64>,
    /// The lower bound.
    pub at_least: f64,
    /// The upper bound.
    pub at_most: f64,
}

impl Span {
    pub(super) fn of(record: Record, risk: Risk) -> Self {
        Self {
            accuracy: record.mirror().error_rate().map(|share| share.get()),
            at_least: record.anytime_upper(risk).reliability.get(),
            at_most: record.anytime_lower(risk).reliability.get(),
        }
    }
}

/// One predictor after one row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Snapshot {
    /// The row, counted from 1.
    pub row: u64,
    /// Its accuracy up to there.
    #[serde(flatten)]
    pub span: Span,
}

/// The records at rows about 3% apart: some 600 moments in a billion rows.
#[derive(Clone, Debug, Default)]
pub(super) struct Course {
    moments: Vec<Moment>,
}

#[derive(Clone, Debug)]
struct Moment {
    row: u64,
    records: Vec<Record>,
}

impl Course {
    pub(super) fn note(&mut self, row: u64, entries: &[Entry<usize>]) {
        if (self.moments.last()).is_none_or(|last| row > last.row + last.row / 32) {
            let records = entries.iter().map(Entry::effective_record).collect();
            self.moments.push(Moment { row, records });
        }
    }
}

impl Comparison {
    /// How a predictor's accuracy and bounds have moved, at rows about 3% apart and at the last.
    /// `None` if there is no such predictor.
    pub fn course(&self, name: &str) -> Option<Vec<Snapshot>> {
        let column = self.predictors.iter().position(|one| one.name == name)?;
        let earlier = (self.course.moments.iter())
            .filter(|moment| moment.row < self.rows())
            .map(|moment| (moment.row, moment.records[column]));
        let now = (
            self.rows(),
            self.race.field().entries()[column].effective_record(),
        );
        let snapshots = earlier.chain([now]).map(|(row, record)| Snapshot {
            row,
            span: Span::of(record, self.risk_each),
        });
        Some(snapshots.collect())
    }
}
