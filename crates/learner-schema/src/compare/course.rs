//! How the bounds moved, for charts.

use evidence_math::Risk;
use serde::Serialize;

use super::Terms;
use crate::Estimate;

/// A predictor's mean with its bounds. With probability 1 − δ, every predictor's true mean is
/// within its bounds at every row or, if the rows are looked at [once](Terms::once), at the last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Span {
    /// The share of its predictions that were right, or its mean score, if it made any. `None`
    /// under a measure of which less is better.
    pub accuracy: Option<f64>,
    /// The mean of its values, under any measure.
    pub mean: Option<f64>,
    /// The lower bound.
    pub at_least: f64,
    /// The upper bound. It is infinite while errors without a limit are too few to show one.
    pub at_most: f64,
}

impl Span {
    pub(super) fn of(merit: &Estimate, terms: Terms, risk: Risk) -> Self {
        let (measure, (mut worst, best)) = (terms.measure, terms.bounds(merit, risk));
        if measure.range().is_none() && worst == merit.range().low() {
            worst = f64::NEG_INFINITY;
        }
        let [worst, best] = [worst, best].map(|bound| measure.merit(bound));
        let mean = merit.mean().map(|mean| measure.merit(mean));
        Self {
            accuracy: mean.filter(|_| measure.is_gain()),
            mean,
            at_least: worst.min(best),
            at_most: worst.max(best),
        }
    }
}

/// One predictor after one row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Snapshot {
    /// The row, counted from 1.
    pub row: u64,
    /// Its mean up to there.
    #[serde(flatten)]
    pub span: Span,
}
