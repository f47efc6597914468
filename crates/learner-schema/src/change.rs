//! Noticing that the best proven hypothesis has stopped being right.

use evidence_math::{Dispersion, Probability, Record, Risk};
use serde::{Deserialize, Serialize};

use crate::detector::{Baseline, Detector};
use crate::tuning::BASELINE_RENEWAL;
use crate::{Entry, Field, Id};

/// A hypothesis has begun to err more often than its record allows.
///
/// If no hypothesis's error rate ever rises, the chance that a race ever reports a change is at
/// most δ, however long it runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The hypothesis.
    pub id: Id,
    /// The example, counted from 1, at which the change was established.
    pub detected_at: u64,
    /// The example at which it most likely began.
    pub began_at: u64,
    /// The error rate that the hypothesis had been shown to stay below.
    pub error_bound: f64,
    /// Its record from `began_at` on.
    pub since: Record,
}

/// One detector, which follows the best proven hypothesis. Half of δ is for the detector, and half
/// for the anytime bounds that are its baselines.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Watch {
    watched: Option<Watched>,
    detector: Detector,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Watched {
    id: Id,
    #[serde(flatten)]
    baseline: Baseline,
}

impl Watch {
    pub(crate) fn watched(&self) -> Option<Id> {
        self.watched.map(|watched| watched.id)
    }

    /// The watched hypothesis's dispersion, from when no rise was under way.
    pub(crate) fn dispersion(&self) -> Option<Dispersion> {
        self.watched.map(|watched| watched.baseline.dispersion)
    }

    /// Settles the bets on the example just scored.
    pub(crate) fn settle<H>(&mut self, field: &Field<H>, risk: Risk) -> Option<Change> {
        let Watched { id, baseline } = self.watched?;
        let error = Probability::new(field.get(id)?.last_error?).ok()?;
        let rise = (self.detector).settle(field.examples, error, baseline, risk)?;
        Some(Change {
            id,
            detected_at: field.examples,
            began_at: rise.began_at,
            error_bound: baseline.error_bound.get(),
            since: rise.since,
        })
    }

    /// Turns to the preferred hypothesis if it is now better proven than the watched one.
    ///
    /// A leader that has only just overtaken a failing one is not, so the failure is still seen.
    pub(crate) fn renew<H>(&mut self, field: &Field<H>) {
        if !field.examples.is_multiple_of(BASELINE_RENEWAL) {
            return;
        }
        self.watched.take_if(|old| field.get(old.id).is_none());
        let shown =
            |entry: &Entry<H>| Some(Baseline::of(entry.record, entry.dispersion(), entry.risk?));
        if let Some(Watched { id, baseline }) = &mut self.watched
            && let Some(entry) = field.get(*id)
            && let Some(risk) = entry.risk
        {
            let now = |dispersion| Baseline::of(entry.record, dispersion, risk);
            (self.detector).renew(baseline, (&entry.runs, entry.usual), now);
        }
        let old = self.watched.map_or(Baseline::UNKNOWN, |old| old.baseline);
        if let Some(leader) = field.preferred()
            && Some(leader.id) != self.watched()
            && let Some(baseline) = shown(leader).filter(|new| new.error_bound < old.error_bound)
        {
            let id = leader.id;
            self.watched = Some(Watched { id, baseline });
        }
    }

    pub(crate) fn is_valid(&self, examples: u64) -> bool {
        self.detector.is_valid(examples)
    }
}
