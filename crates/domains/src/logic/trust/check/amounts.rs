//! How near a model's amounts come to those of new rows.

use evidence_math::{Dispersion, Interval, Risk};
use learner_schema::{Dependence, Estimate, Finding, Group, Scale, Series};
use serde::{Deserialize, Serialize};

use super::order::Order;

/// The largest amount, and the largest error, that can be weighed.
pub(super) const LARGEST: f64 = 1e50;
/// An amount outside its margins, and off by this factor, may have a slipped decimal point.
const SLIP_FACTOR: f64 = 5.0;

/// What a model of amounts promised of its errors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ErrorPromise {
    /// The greatest mean error.
    pub at_most: f64,
    /// Whether that left out amounts that looked mistyped, as the check then does.
    pub leaves_out_slips: bool,
}

/// The errors of a model of amounts on new rows.
///
/// Errors have no limit, so the bounds suppose that none is more than twice the largest so far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ErrorRecord {
    /// The mean distance of a prediction from its amount.
    pub mean_error: f64,
    /// The upper bound on that, once the rows show one.
    pub most_mean_error: Option<f64>,
    /// The greatest mean error that was promised.
    pub promised_error: Option<f64>,
    /// Where that promise stands.
    pub error_verdict: Finding,
    /// By how much the sum of the predictions is above that of the amounts: as a share of it if no
    /// amount is negative, and else for each row.
    pub bias: f64,
    /// The lower and the upper bound on that, once the rows show them.
    pub bias_bounds: Option<(f64, f64)>,
    /// Whether the bias is a share.
    pub bias_is_share: bool,
    /// The share of amounts between their low and high ends, if the model has margins.
    pub coverage: Option<f64>,
    /// The amounts that look mistyped. They count for the coverage only.
    pub mistyped: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Misses {
    promise: Option<ErrorPromise>,
    distances: Series,
    excesses: Series,
    total: f64,
    has_negatives: bool,
    mistyped: u64,
    pub order: Order,
}

impl Misses {
    pub fn new(promise: Option<ErrorPromise>) -> Self {
        Self {
            promise,
            ..Self::default()
        }
    }

    #[inline]
    pub fn observe(&mut self, given: f64, predicted: f64, is_covered: bool, group: Option<Group>) {
        let is_near = (SLIP_FACTOR.recip()..SLIP_FACTOR).contains(&(given / predicted));
        if !is_covered && !is_near && self.promise.is_some_and(|promise| promise.leaves_out_slips) {
            self.mistyped += 1;
            return;
        }
        let excess = (predicted - given).clamp(-LARGEST, LARGEST);
        self.distances.observe(excess.abs(), group);
        self.excesses.observe(excess, group);
        self.total += given;
        self.has_negatives |= given < 0.0;
    }

    /// The record, if any amount has been counted. `risk` is that of each bound and of the test.
    pub fn record(
        &self,
        coverage: Option<f64>,
        dependence: Dependence,
        risk: Risk,
    ) -> Option<ErrorRecord> {
        let (distance, excess) = (self.distance(dependence), self.excess(dependence));
        let promised_error = self.promise.map(|promise| promise.at_most);
        let bias_is_share = !self.has_negatives && self.total > 0.0;
        let unit = if bias_is_share {
            self.total / self.excesses.count() as f64
        } else {
            1.0
        };
        let (low, high) = (
            excess.at_least(risk.split(2)),
            excess.at_most(risk.split(2)),
        );
        let are_shown = excess.range().low() < low && high < excess.range().high();
        Some(ErrorRecord {
            mean_error: self.distances.values().mean()?,
            most_mean_error: Some(distance.at_most(risk))
                .filter(|&most| most < distance.range().high()),
            promised_error,
            error_verdict: match promised_error {
                Some(_) if self.is_broken(dependence, risk) => Finding::Broken,
                Some(most) if distance.proves_below(most, risk) => Finding::Holds,
                _ => Finding::Undecided,
            },
            bias: self.excesses.values().mean()? / unit,
            bias_bounds: are_shown.then_some((low / unit, high / unit)),
            bias_is_share,
            coverage,
            mistyped: self.mistyped,
        })
    }

    /// Whether the mean error is shown to be above the promised one, at half of `risk`.
    pub fn is_broken(&self, dependence: Dependence, risk: Risk) -> bool {
        (self.promise).is_some_and(|promise| {
            self.distance(dependence)
                .proves_above(promise.at_most, risk.split(2))
        })
    }

    /// About how many more rows, after these `rows`, until the promise about errors is decided.
    pub fn rows_needed(&self, dependence: Dependence, risk: Risk, rows: u64) -> Option<u64> {
        let (distance, most) = (self.distance(dependence), self.promise?.at_most);
        (distance.rows_until_below(most, risk, rows))
            .or_else(|| distance.rows_until_above(most, risk.split(2), rows))
    }

    /// A few small errors say nothing of how large one can be, so the range reaches past the promise.
    fn distance(&self, dependence: Dependence) -> Estimate {
        let promised = self
            .promise
            .and_then(|promise| Interval::new(0.0, promise.at_most).ok());
        let range = (self.distances.values().seen()).hull(promised.unwrap_or(Interval::ZERO));
        (self.distances).estimate(Scale::Within(range.doubled()), dependence, Dispersion::NONE)
    }

    fn excess(&self, dependence: Dependence) -> Estimate {
        let seen = self.excesses.values().seen();
        (self.excesses).estimate(
            Scale::Within(seen.hull(seen.mirror()).doubled()),
            dependence,
            Dispersion::NONE,
        )
    }
}
