//! One hypothesis in the field, with its record.

use std::fmt;

use evidence_math::{Dispersion, Probability, Record, Risk, Runs};
use serde::{Deserialize, Serialize};

use crate::race::Duel;
use crate::standing::Gauge;
use crate::{Share, Stopping};

/// A hypothesis's place in the order of admission, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u64);

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A hypothesis proposed for the field.
#[derive(Clone, Debug)]
pub struct Candidate<H> {
    /// What is proposed.
    pub hypothesis: H,
    /// The part of the risk that it asks for.
    pub share: Share,
}

impl<H> Candidate<H> {
    /// A candidate with the [next](Share::Next) share of the risk.
    pub fn new(hypothesis: H) -> Self {
        Self::with_share(hypothesis, Share::Next)
    }

    /// A candidate that asks for a certain share of the risk.
    pub fn with_share(hypothesis: H, share: Share) -> Self {
        Self { hypothesis, share }
    }
}

/// An active hypothesis.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry<H> {
    pub(crate) id: Id,
    pub(crate) hypothesis: H,
    pub(crate) admitted_at: u64,
    pub(crate) latency: usize,
    pub(crate) risk: Option<Risk>,
    pub(crate) record: Record,
    pub(crate) recent: Record,
    /// Its errors in order. Empty where bits are counted, and in a race saved by version 0.1.
    #[serde(default, skip_serializing_if = "Runs::is_empty")]
    pub(crate) runs: Runs,
    /// The dispersion that is usual in its race.
    #[serde(default)]
    pub(crate) usual: Dispersion,
    pub(crate) last_error: Option<f64>,
    pub(crate) endorsed_at: Option<u64>,
    #[serde(default, skip_serializing_if = "Duel::is_new")]
    pub(crate) duel: Duel,
}

impl<H> Entry<H> {
    /// Its place in the order of admission.
    pub fn id(&self) -> Id {
        self.id
    }

    /// The hypothesis.
    pub fn hypothesis(&self) -> &H {
        &self.hypothesis
    }

    /// The hypothesis, without its record.
    pub fn into_hypothesis(self) -> H {
        self.hypothesis
    }

    /// Its trials and errors since it was admitted, or since the last [`Change`](crate::Change).
    pub fn record(&self) -> Record {
        self.record
    }

    /// How many of its examples make one independent trial, since its errors come in runs. While it
    /// has hardly erred, the runs of the others in its race speak for it.
    pub fn dispersion(&self) -> Dispersion {
        self.runs.dispersion_given(self.usual)
    }

    /// The independent trials that its [`record`](Self::record) is worth. Bounds and endorsements
    /// rest on these.
    pub fn effective_record(&self) -> Record {
        self.record.discounted(self.dispersion())
    }

    /// The record by which it is ranked: [`record`](Self::record), faded by the half-life.
    pub fn recent(&self) -> Record {
        self.recent
    }

    /// Its error on the latest example, in [0, 1], or `None` if it was not scored on that.
    pub fn last_error(&self) -> Option<f64> {
        self.last_error
    }

    /// Its share of the race's risk, or `None` if nothing was left.
    pub fn risk(&self) -> Option<Risk> {
        self.risk
    }

    /// The example, counted from 1, at which it met the stopping rule.
    pub fn endorsed_at(&self) -> Option<u64> {
        self.endorsed_at
    }

    /// An upper bound on its error rate. With probability 1 − δ, every such bound of the race
    /// holds at every step, so it may be read for a hypothesis chosen by its record.
    pub fn error_bound(&self) -> Probability {
        match self.risk {
            Some(risk) => self.effective_record().anytime_upper(risk).error,
            None => Probability::ONE,
        }
    }

    /// Whether the anytime test still passes once its runs are counted.
    pub(crate) fn is_proven_below(&self, target: Probability) -> bool {
        (self.risk).is_some_and(|risk| self.effective_record().proves_below(target, risk))
    }

    /// Whether it is not yet endorsed, and would meet the stopping rule if every example were a
    /// trial of its own.
    pub(crate) fn is_up_for_endorsement(
        &self,
        target: Probability,
        stopping: Stopping,
        gauge: Gauge,
    ) -> bool {
        self.endorsed_at.is_none()
            && match (stopping, self.risk) {
                (Stopping::Anytime, Some(risk)) => self.record.proves_below(target, risk),
                (Stopping::Anytime, None) => false,
                (Stopping::Laird, _) => gauge.is_below(self.record, target),
            }
    }

    /// Makes every example so far count `keep` times as much in the recent record.
    pub(crate) fn fade(&mut self, keep: Probability) {
        self.recent = self.recent.scale(keep);
        // Arithmetic on subnormal numbers is slow, and they would never quite fade away.
        let (trials, errors) = (self.recent.trials(), self.recent.errors());
        if errors < 1e-100 {
            let trials = if trials < 1e-100 { 0.0 } else { trials };
            self.recent = Record::new(trials, 0.0).unwrap_or_default();
        }
    }

    /// Forgets the record, and begins a new test at a new share of the risk.
    pub(crate) fn restart(&mut self, risk: Option<Risk>) {
        self.risk = risk;
        self.record = Record::EMPTY;
        self.recent = Record::EMPTY;
        self.runs = Runs::default();
        self.endorsed_at = None;
        self.duel = Duel::default();
    }
}
