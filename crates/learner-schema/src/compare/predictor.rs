//! What has been established about one predictor, and when.

use evidence_math::{Dispersion, Probability, Risk};
use serde::Serialize;

use crate::detector::{Baseline, Decline, Detector};
use crate::{Dependence, Series};

/// Where a predictor stands against the minimum accuracy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Shown to be above it.
    Endorsed,
    /// Shown to be below it.
    RuledOut,
    /// Neither yet, or no minimum was given.
    Open,
    /// Shown to be on one side, but later rows are on the other. Its accuracy is not steady.
    Reversed,
}

/// The rows at which things were first shown of a predictor.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shown {
    pub(super) endorsed_at: Option<u64>,
    pub(super) ruled_out_at: Option<u64>,
    pub(super) best_at: Option<u64>,
    /// The rows that made one trial when those were last tested.
    pub(super) dispersion: Option<f64>,
}

impl Shown {
    /// The verdict, given whether the predictor `meets` the minimum over all rows, and `lately`.
    pub(super) fn verdict(self, meets: bool, lately: bool) -> Verdict {
        match (self.endorsed_at, self.ruled_out_at) {
            (None, None) => Verdict::Open,
            (Some(_), _) if meets && lately => Verdict::Endorsed,
            (endorsed, ruled_out) if ruled_out > endorsed && !meets => Verdict::RuledOut,
            _ => Verdict::Reversed,
        }
    }
}

/// Watches one predictor for declines.
#[derive(Clone, Debug, Default)]
pub(super) struct Lookout {
    /// The latest decline.
    pub(super) decline: Option<Decline>,
    detector: Detector,
    /// The errors since the latest decline was established, and a baseline from them.
    steady: Series,
    baseline: Baseline,
    renew_at: u64,
}

impl Lookout {
    /// Takes in the `error` on a row, and says whether that has established a decline.
    #[inline]
    pub(super) fn observe(
        &mut self,
        row: u64,
        error: Probability,
        (dependence, usual): (Dependence, Dispersion),
        risk: Risk,
    ) -> bool {
        if let Some(decline) = self.detector.settle(row, error, self.baseline, risk) {
            *self = Self::default();
            self.decline = Some(decline);
            return true;
        }
        if let Some(decline) = &mut self.decline {
            decline.since.observe(error);
        }
        self.steady.observe(error.get(), None);
        if self.steady.count() >= self.renew_at {
            let now = |dispersion| match dependence {
                Dependence::Independent => Baseline::independent(self.steady.errors(), risk),
                _ => Baseline::of(self.steady.errors(), dispersion, risk),
            };
            (self.detector).renew(&mut self.baseline, (self.steady.runs(), usual), now);
            self.renew_at = self.steady.count() + self.steady.count() / 32 + 16;
        }
        false
    }
}
