//! What predictors are judged by.

use evidence_math::{Interval, Moments};
use serde::{Serialize, Serializer};

use crate::Scale;
use crate::tuning::LARGEST_ERROR;

/// What the value of one prediction is. Predictors are compared by its mean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Measure {
    /// 1 if it is right, and 0 if it is wrong.
    #[default]
    Accuracy,
    /// A score in this range. Higher is better.
    Score(Interval),
    /// A loss in this range. Lower is better.
    Loss(Interval),
    /// The square of a probability's distance from the outcome, which is 0 or 1.
    Brier,
    /// A number's distance from the true one. That has no limit, so the bounds suppose that no
    /// error is more than twice the largest so far.
    AbsoluteError,
    /// What a wrong class costs, in this range. The right one costs 0.
    Cost(Interval),
}

impl Measure {
    /// Its name, as it is serialized.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accuracy => "accuracy",
            Self::Score(_) => "score",
            Self::Loss(_) => "loss",
            Self::Brier => "brier",
            Self::AbsoluteError => "absolute_error",
            Self::Cost(_) => "cost",
        }
    }

    /// Whether a higher value is the better.
    pub fn is_gain(self) -> bool {
        matches!(self, Self::Accuracy | Self::Score(_))
    }

    /// Where values lie, if that is known beforehand.
    pub fn range(self) -> Option<Interval> {
        match self {
            Self::Accuracy | Self::Brier => Some(Interval::UNIT),
            Self::Score(range) | Self::Loss(range) | Self::Cost(range) => Some(range),
            Self::AbsoluteError => None,
        }
    }

    /// Whether a prediction can have this value.
    #[inline]
    pub fn admits(self, value: f64) -> bool {
        match (self, self.range()) {
            (Self::Accuracy, _) => value == 0.0 || value == 1.0,
            (_, Some(range)) => range.contains(value),
            (_, None) => (0.0..=LARGEST_ERROR).contains(&value),
        }
    }

    /// A value as a merit, of which more is better. The same turns a merit back into a value.
    #[inline]
    pub(super) fn merit(self, value: f64) -> f64 {
        if self.is_gain() { value } else { 0.0 - value }
    }

    /// Where merits lie, given those that have been `seen`.
    pub(super) fn merits(self, seen: &Moments) -> Interval {
        match self.range() {
            Some(range) if self.is_gain() => range,
            Some(range) => range.mirror(),
            None => seen.seen().hull(Interval::ZERO).doubled(),
        }
    }

    pub(super) fn scale(self, seen: &Moments) -> Scale {
        match self {
            Self::Accuracy => Scale::Binary,
            _ => Scale::Within(self.merits(seen)),
        }
    }

    /// How far a merit falls short of the best, as a share of the range, if there is a range.
    #[inline]
    pub(super) fn shortfall(self, merit: f64) -> Option<f64> {
        let range = self.range()?;
        let best = if self.is_gain() {
            range.high()
        } else {
            -range.low()
        };
        Some((best - merit) / range.width())
    }

    /// The value that falls short of the best by this share of the range.
    pub(super) fn value_at(self, shortfall: f64) -> f64 {
        let merits = self.merits(&Moments::default());
        self.merit(merits.high() - shortfall * merits.width())
    }
}

impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
