//! How the earlier promises of a stream have fared.
//!
//! A bound on a record assumes that the future is like the past, and no theorem can do without
//! that. So every so often the description of the moment is set aside with its bound, and scored on
//! the next stretch of rows. If more of these trials have fallen short than the risk allows, no more
//! is promised than they could have kept.

use std::collections::VecDeque;

use evidence_math::{Probability, Risk};
use learner_schema::Entry;
use serde::{Deserialize, Serialize};

use super::description::Description;
use super::history::remember;
use super::limits::RUNNING_TRIALS;
use super::tuning::{OVERLAP, REMEMBERED_TRIALS};

/// The labelled rows to come of which a promise speaks.
pub const STRETCH: u32 = 500;

/// The least accuracy of `entry` on the next stretch, if the stream is steady.
pub(super) fn steady_bound(entry: &Entry<Description>, risk: Risk) -> f64 {
    // Chance moves both the record and the stretch, whose variances add up to that of n·s/(n + s) rows.
    let (rows, stretch) = (entry.record().trials(), f64::from(STRETCH));
    let share = Probability::new(stretch / (stretch + rows)).unwrap_or(Probability::ONE);
    let luck = (entry.effective_record().scale(share)).clopper_pearson_upper(risk);
    1.0 - entry.error_bound().get().max(luck.error.get())
}

/// A bound, and the stretch that came after it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Outcome {
    bound: f64,
    /// While the stretch goes on, the accuracy that it would have with no further error.
    accuracy: f64,
}

impl Outcome {
    /// The accuracy of a stretch that began just as the trouble did. The trial may have begun earlier,
    /// by as much as lies between two trials.
    fn at_worst(self) -> f64 {
        let troubled = 1.0 - 1.0 / f64::from(OVERLAP);
        (self.bound - (self.bound - self.accuracy) / troubled).max(0.0)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Trial {
    description: Description,
    bound: f64,
    /// The last row that had been predicted when it began. Late labels of such rows do not count.
    #[serde(default)]
    after: u64,
    rows: u32,
    errors: u32,
}

impl Trial {
    fn outcome(&self) -> Outcome {
        Outcome {
            bound: self.bound,
            accuracy: 1.0 - f64::from(self.errors) / f64::from(STRETCH),
        }
    }
}

/// The trials of one line of descriptions, such as those that have predicted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Track {
    running: VecDeque<Trial>,
    ended: VecDeque<Outcome>,
}

impl Track {
    /// Whether a trial begins after this many labelled rows.
    pub fn is_due(labelled_rows: u64) -> bool {
        labelled_rows.is_multiple_of((STRETCH / OVERLAP).into())
    }

    pub fn begin(&mut self, description: Description, bound: f64, after: u64) {
        // However late the labels come, only so many trials wait for them.
        if self.running.len() >= RUNNING_TRIALS {
            return;
        }
        self.running.push_back(Trial {
            description,
            bound,
            after,
            rows: 0,
            errors: 0,
        });
    }

    /// Scores the running trials on the row at this `place`, and ends those that have had their stretch.
    pub fn score(&mut self, place: u64, is_right: &mut impl FnMut(&Description) -> bool) {
        let is_open = |trial: &&mut Trial| trial.after < place && trial.rows < STRETCH;
        for trial in self.running.iter_mut().filter(is_open) {
            trial.rows += 1;
            trial.errors += u32::from(!is_right(&trial.description));
        }
        while let Some(trial) = self.running.pop_front_if(|trial| trial.rows >= STRETCH) {
            remember(&mut self.ended, trial.outcome(), REMEMBERED_TRIALS);
        }
    }

    /// How many stretches, one after the other, have had their trials.
    pub fn stretches(&self) -> usize {
        self.ended.len().div_ceil(OVERLAP as usize)
    }

    /// The most that could have been promised all along, with no more than the share `risk` of the
    /// promises broken.
    pub fn ceiling(&self, risk: Risk) -> f64 {
        let outcomes = (self.ended.iter().copied()).chain(self.running.iter().map(Trial::outcome));
        let broken = outcomes.filter(|outcome| outcome.accuracy < outcome.bound);
        let mut accuracies: Vec<f64> = broken.map(Outcome::at_worst).collect();
        accuracies.sort_by(f64::total_cmp);
        // The stretch to come takes its place among the others, and is one of those allowed to fail.
        let overlap = f64::from(OVERLAP);
        let allowed = risk.get() * (self.ended.len() as f64 + overlap) - overlap;
        accuracies.get(allowed as usize).copied().unwrap_or(1.0)
    }

    /// Whether a loaded track is one that could have been saved.
    pub fn is_whole(&self, fits: impl Fn(&Description) -> bool) -> bool {
        let is_possible = |trial: &Trial| {
            trial.errors <= trial.rows && trial.rows <= STRETCH && fits(&trial.description)
        };
        self.running.len() <= RUNNING_TRIALS
            && self.running.iter().all(is_possible)
            && (self.ended.iter()).all(|outcome| (0.0..=1.0).contains(&outcome.accuracy))
    }
}
