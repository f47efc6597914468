//! What has happened on a stream, in bounded memory.

use std::collections::VecDeque;

use itertools::chain;
use serde::{Deserialize, Serialize};

use super::limits::KEPT_EVENTS;
use super::row::Known;
use super::window::Window;

/// Something that happened at one row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The row, from 1.
    pub row: u64,
    /// What happened.
    pub kind: EventKind,
    /// The description that it happened to, numbered from 1 in the order of admission.
    pub description: u64,
}

/// What can happen to a description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// It entered the race.
    Admitted,
    /// It left the race.
    Retired,
    /// It became the one that predicts.
    Preferred,
    /// It was shown to have the accuracy asked for.
    Endorsed,
    /// It stopped being right: the concept has changed.
    Changed,
}

/// A change of concept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The row at which it most likely began.
    pub row: u64,
    /// The row at which it was established.
    pub detected_at: u64,
    /// The accuracy that the old rules had been shown to have.
    pub reliability_before: f64,
    /// Their accuracy between the two rows.
    pub accuracy_since: f64,
    /// The old rules, as [sentences](crate::logic::Model::sentences).
    pub before: Vec<String>,
}

/// The sentences that one model has and another lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// Those of the earlier model only.
    pub dropped: Vec<String>,
    /// Those of the later model only.
    pub added: Vec<String>,
}

impl Difference {
    /// From the sentences `before` to those `after`.
    pub fn between(before: &[String], after: &[String]) -> Self {
        let only = |these: &[String], those: &[String]| {
            Vec::from_iter(these.iter().filter(|it| !those.contains(it)).cloned())
        };
        Self {
            dropped: only(before, after),
            added: only(after, before),
        }
    }
}

/// The state of the race over a stretch of labelled rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The last row of the stretch.
    pub row: u64,
    /// The share of its rows that were predicted rightly.
    pub accuracy: f64,
    /// What was promised at its end for the rows to come.
    pub reliability: f64,
}

/// How the two guesses that need no rules have done.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Guesses {
    /// The labelled rows that they were tried on.
    pub rows: u64,
    /// Those that had the latest label that was known when they came.
    pub no_change: u64,
    /// Those whose label was the same as the one that came before it. Until labels could be late,
    /// that was `no_change`.
    pub repeats: Option<u64>,
    /// Those that had the commonest class of the kept rows.
    pub commonest: u64,
}

impl Guesses {
    /// Whether the label repeats clearly more often than in any stream of independent rows.
    pub fn show_runs(self) -> bool {
        let [changes, others] = [self.repeats.unwrap_or(self.no_change), self.commonest]
            .map(|right| (self.rows - right) as f64);
        changes + 2.0 * others.sqrt() < others
    }
}

/// The latest events and changes, and samples spread evenly over the whole stream.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// The latest 512.
    pub events: VecDeque<Event>,
    /// The latest 100.
    pub changes: VecDeque<Change>,
    /// How many changes there have been.
    pub change_count: u64,
    /// At most 512.
    pub samples: Vec<Progress>,
    /// The labelled rows that got their label as the prediction.
    pub right: u64,
    pub(super) guesses: Guesses,
    /// How often the label has changed to a class that had come before.
    pub(super) returns: u64,
    /// How often two samples have been made one.
    halvings: u8,
    /// The labelled rows since the last sample, and those of them predicted rightly.
    stretch: (u64, u64),
}

/// Adds an `item` to a queue that keeps at `most` so many of the latest.
pub(super) fn remember<T>(queue: &mut VecDeque<T>, item: T, most: usize) {
    queue.drain(..queue.len().saturating_sub(most - 1));
    queue.push_back(item);
}

impl History {
    /// Tries the guesses on a row of this `class`, which is yet to enter the `window`.
    pub(super) fn add_guesses(&mut self, class: u32, known: Known, window: &Window, is_new: bool) {
        let (guesses, repeats) = (&mut self.guesses, window.labels.last() == Some(&class));
        guesses.rows += 1;
        *guesses.repeats.get_or_insert(guesses.no_change) += u64::from(repeats);
        guesses.no_change += u64::from(known.label == Some(class));
        guesses.commonest += u64::from(known.commonest == Some(class));
        self.returns += u64::from(!is_new && !repeats);
    }

    /// Counts a labelled row, and says whether it ends the stretch of a sample.
    pub(super) fn add_row(&mut self, is_right: bool) -> bool {
        self.right += u64::from(is_right);
        self.stretch = (self.stretch.0 + 1, self.stretch.1 + u64::from(is_right));
        self.stretch.0 >= 32 << self.halvings
    }

    pub(super) fn add_sample(&mut self, row: u64, reliability: f64) {
        let (rows, right) = std::mem::take(&mut self.stretch);
        self.samples.push(Progress {
            row,
            accuracy: right as f64 / rows as f64,
            reliability,
        });
        if self.samples.len() >= KEPT_EVENTS {
            let merged = |[first, second]: &[Progress; 2]| Progress {
                accuracy: first.accuracy.midpoint(second.accuracy),
                ..*second
            };
            self.samples = self.samples.as_chunks().0.iter().map(merged).collect();
            self.halvings += 1;
        }
    }

    pub(super) fn is_whole(&self, labelled: u64) -> bool {
        let (guesses, (rows, right)) = (self.guesses, self.stretch);
        let hits = (guesses.no_change.max(guesses.commonest)).max(guesses.repeats.unwrap_or(0));
        let counts = [self.right, self.change_count, self.returns, guesses.rows];
        self.halvings < 50
            && hits <= guesses.rows
            && chain!(counts, [rows, right]).all(|count| count <= labelled)
    }
}
