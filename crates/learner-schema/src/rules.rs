//! The policies that do not depend on the domain.

use evidence_math::{Probability, Risk};
use serde::{Deserialize, Serialize};

use crate::Error;

/// How a race is run. [`Race::new`](crate::Race::new) checks the ranges.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// δ: the chance of any false endorsement in the whole race. 0.05 by default.
    pub risk: Risk,
    /// The error rate to get below. Without one, which is the default, nothing is endorsed.
    pub target_error: Option<Probability>,
    /// When a hypothesis counts as below the target.
    pub stopping: Stopping,
    /// What one trial is.
    pub counting: Counting,
    /// Which hypothesis predicts.
    #[serde(default, skip_serializing_if = "Preference::is_default")]
    pub preference: Preference,
    /// When a hypothesis is dropped.
    pub retention: Retention,
    /// The most hypotheses in the field at once; 64 by default.
    pub capacity: usize,
    /// The number of examples after which an example counts half in ranking and retention.
    /// Endorsements and anytime bounds never use a faded record. None by default.
    pub half_life: Option<f64>,
    /// Whether to watch for a [`Change`](crate::Change). Off by default.
    pub detect_change: bool,
}

/// When a hypothesis is endorsed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stopping {
    /// When the anytime test passes at the hypothesis's [`Share`](crate::Share) of the risk.
    #[default]
    Anytime,
    /// As published: as soon as p̂ is below the target. This is wrong far more often than δ.
    Laird,
}

/// How an example adds to a record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counting {
    /// One trial, with an error of xΔy / |x|. Where errors come in runs, several examples make one
    /// trial: see [`Entry::dispersion`](crate::Entry::dispersion).
    #[default]
    Observations,
    /// As published: |x| trials and xΔy errors. Bounds then hold only if bits err independently.
    Bits,
}

/// Which hypothesis predicts. No choice here can cause a false endorsement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preference {
    /// As published: the one with the least p̂, and of those the simplest.
    #[default]
    Reliability,
    /// The preferred one stays until another is shown to be better on the same examples, or a
    /// newer and simpler one keeps level with it. That suits hypotheses that mostly agree: a small
    /// gain is seen sooner, and luck seldom changes the lead.
    HeadToHead {
        /// The chance that one which is no better is ever shown to be.
        risk: Risk,
    },
    /// As [`HeadToHead`](Self::HeadToHead), but a run of wins counts in full. That suits a source
    /// whose best hypothesis keeps changing, where it pays to follow whichever is winning now.
    Nimble {
        /// The chance that one which is no better is ever shown to be, if errors are independent.
        risk: Risk,
    },
}

impl Preference {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// When a hypothesis is dropped. No choice here can cause a false endorsement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Retention {
    /// Once it is clearly worse than the preferred hypothesis, or clearly above the target error.
    /// The preferred hypothesis stays, so there is always a prediction.
    #[default]
    Plausible,
    /// Only to make room.
    KeepAll,
    /// As Laird suggests: once p̂ is above a threshold.
    Laird {
        /// The greatest p̂ that is kept.
        threshold: Probability,
        /// The trials that it is given first, since p̂ starts at 1 − δ.
        grace: u32,
    },
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            risk: Risk::default(),
            target_error: None,
            stopping: Stopping::default(),
            counting: Counting::default(),
            preference: Preference::default(),
            retention: Retention::default(),
            capacity: 64,
            half_life: None,
            detect_change: false,
        }
    }
}

impl Rules {
    /// The largest [`capacity`](Self::capacity).
    pub const MAX_CAPACITY: usize = 1 << 20;

    /// The defaults, stopping once an error rate is shown to be below `target_error`.
    pub fn until(target_error: Probability) -> Self {
        Self {
            target_error: Some(target_error),
            ..Self::default()
        }
    }

    /// The loop as published: counting by bits, and Laird's stopping rule.
    pub fn laird() -> Self {
        Self {
            stopping: Stopping::Laird,
            counting: Counting::Bits,
            retention: Retention::KeepAll,
            ..Self::default()
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let risk = self.risk.get();
        Error::check(risk >= 1e-100, "the risk", risk, "at least 1e-100")?;
        let fits = (2..=Self::MAX_CAPACITY).contains(&self.capacity);
        Error::check(fits, "the capacity", self.capacity as f64, "from 2 to 2^20")?;
        if let Some(target) = self.target_error.map(Probability::get) {
            let inside = 0.0 < target && target < 1.0;
            Error::check(inside, "the target error", target, "above 0 and below 1")?;
        }
        if let Some(examples) = self.half_life {
            let positive = examples > 0.0 && examples.is_finite();
            Error::check(positive, "the half-life", examples, "above 0 and finite")?;
        }
        Ok(())
    }
}
