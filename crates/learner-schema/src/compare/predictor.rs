//! What has been established about one predictor, and when.

use evidence_math::{Probability, Record, Risk};
use serde::Serialize;

use super::{Milestone, MilestoneKind};
use crate::Entry;
use crate::detector::{Baseline, Detector};
use crate::standing::Gate;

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

/// A fall in a predictor's accuracy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Decline {
    /// The row at which it most likely began.
    pub began_at: u64,
    /// The row at which it was established.
    pub detected_at: u64,
    /// The record from `began_at` on.
    pub since: Record,
}

impl Decline {
    /// The share of predictions that were right from `began_at` on.
    pub fn accuracy(&self) -> f64 {
        self.since.hits() / self.since.trials()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Predictor {
    pub(super) name: String,
    pub(super) endorsed_at: Option<u64>,
    pub(super) ruled_out_at: Option<u64>,
    pub(super) best_at: Option<u64>,
    /// The latest decline.
    pub(super) decline: Option<Decline>,
    ruling_out: Gate,
    detector: Detector,
    /// The record since the latest decline was established, and a bound from it.
    steady: Record,
    baseline: Baseline,
    renew_at: f64,
}

impl Predictor {
    pub(super) fn new(name: String) -> Self {
        Self {
            name,
            endorsed_at: None,
            ruled_out_at: None,
            best_at: None,
            decline: None,
            ruling_out: Gate::default(),
            detector: Detector::default(),
            steady: Record::EMPTY,
            baseline: Baseline::UNKNOWN,
            renew_at: 0.0,
        }
    }

    pub(super) fn milestone(&self, row: u64, kind: MilestoneKind) -> Milestone {
        let name = self.name.clone();
        Milestone { row, name, kind }
    }

    /// Takes in the predictor's `entry` after `row`.
    #[inline]
    pub(super) fn follow(
        &mut self,
        entry: &Entry<usize>,
        row: u64,
        target: Option<Probability>,
        risk: Risk,
        milestones: &mut Vec<Milestone>,
    ) {
        let Some(error) = entry.last_error() else {
            return;
        };
        let record = entry.record();
        if record.trials() == 1.0 {
            milestones.push(self.milestone(row, MilestoneKind::Joined));
        }
        if self.endorsed_at.is_none() && entry.endorsed_at().is_some() {
            self.endorsed_at = Some(row);
            milestones.push(self.milestone(row, MilestoneKind::Endorsed));
        }
        if self.ruled_out_at.is_none()
            && let Some(accuracy) = target.map(Probability::complement)
            && self
                .ruling_out
                .proves_below(record.mirror(), accuracy, risk)
        {
            self.ruled_out_at = Some(row);
            milestones.push(self.milestone(row, MilestoneKind::RuledOut));
        }
        if let Some(decline) = self.watch(row, (error > 0.0).into(), entry, risk)
            && self.decline.replace(decline).is_none()
        {
            milestones.push(self.milestone(row, MilestoneKind::Declined));
        }
    }

    fn watch(
        &mut self,
        row: u64,
        error: Probability,
        entry: &Entry<usize>,
        risk: Risk,
    ) -> Option<Decline> {
        if let Some(onset) = self.detector.settle(row, error, self.baseline, risk) {
            (self.steady, self.baseline, self.renew_at) = (Record::EMPTY, Baseline::UNKNOWN, 0.0);
            return Some(Decline {
                began_at: onset.example,
                detected_at: row,
                since: onset.since,
            });
        }
        if let Some(decline) = &mut self.decline {
            decline.since.observe(error);
        }
        self.steady.observe(error);
        if self.steady.trials() >= self.renew_at {
            let now = |dispersion| Baseline::of(self.steady, dispersion, risk);
            (self.detector).renew(&mut self.baseline, (&entry.runs, entry.usual), now);
            self.renew_at = 1.1 * self.steady.trials() + 16.0;
        }
        None
    }

    pub(super) fn verdict(&self, record: Record, target: Option<Probability>) -> Verdict {
        let meets = |record: Record| record.error_rate() < target;
        let still_meets = meets(record) && self.decline.is_none_or(|fall| meets(fall.since));
        match (self.endorsed_at, self.ruled_out_at) {
            (None, None) => Verdict::Open,
            (Some(_), _) if still_meets => Verdict::Endorsed,
            (endorsed, ruled_out) if ruled_out > endorsed && !meets(record) => Verdict::RuledOut,
            _ => Verdict::Reversed,
        }
    }
}
