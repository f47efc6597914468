//! What is promised for the rows to come, and when nothing is.

use learner_schema::Entry;
use serde::Serialize;

use super::description::Description;
use super::past;
use super::state::Stream;
use super::track::{STRETCH, Track, steady_bound};
use super::tuning::{ENDORSING_STRETCHES, LEAST_RETURNS, ROWS_WITHOUT_A_COLUMN};

/// How far a description can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Promise {
    /// The rows that it has predicted since it was learned, and since the latest change.
    pub unseen_rows: u64,
    /// The share of them that it got right, if there are any.
    pub accuracy: Option<f64>,
    /// The least share of the next [`STRETCH`] labelled rows that it will get right, going by its
    /// record and by how the stretches of this stream have followed one another.
    pub reliability: f64,
    /// The same, going by its record alone. It holds if the stream stays as it is now.
    pub steady_reliability: f64,
}

impl Stream {
    /// The [least accuracy](Promise::reliability) on the rows to come of what predicts now.
    pub fn reliability(&self) -> f64 {
        self.promise().reliability
    }

    /// Whether what predicts now has been shown to have the minimum accuracy, and so has the
    /// [model](Self::model), which is what remains once the stream is no longer read.
    pub fn is_endorsed(&self) -> bool {
        self.settings.min_accuracy.is_some_and(|least| {
            let rate = self.for_tables().record().error_rate();
            rate.is_some_and(|rate| 1.0 - rate.get() >= least)
                && self.table_promise().reliability >= least
                && self.reliability() >= least
                && !self.is_untried(self.predictor(), ENDORSING_STRETCHES)
        })
    }

    pub(super) fn promise(&self) -> Promise {
        match self.before_next() {
            Some(_) => self.promise_of(self.leader(), &self.track),
            None => self.table_promise(),
        }
    }

    pub(super) fn table_promise(&self) -> Promise {
        self.promise_of(self.for_tables(), &self.table_track)
    }

    fn promise_of(&self, entry: &Entry<Description>, track: &Track) -> Promise {
        let (record, risk) = (entry.record(), self.settings.risk);
        let steady = (!self.is_sorted()).then(|| steady_bound(entry, risk));
        let is_withheld = self.is_untried(entry, 1) || self.lost_column().is_some();
        let promised = steady.filter(|_| !is_withheld);
        Promise {
            unseen_rows: record.trials() as u64,
            accuracy: record.error_rate().map(|rate| 1.0 - rate.get()),
            reliability: promised.map_or(0.0, |it| it.min(track.ceiling(risk))),
            steady_reliability: steady.unwrap_or(0.0),
        }
    }

    /// Whether the classes have so far come one after another.
    pub(super) fn is_sorted(&self) -> bool {
        self.history.returns < LEAST_RETURNS
    }

    /// Whether the rows come in runs, and too little is known to promise anything of an `entry`. That is
    /// so until some `stretches` have shown how one follows another. A guess of the commonest class
    /// needs a stretch of its own too, since a shorter record may be that of a single run.
    pub(super) fn is_untried(&self, entry: &Entry<Description>, stretches: usize) -> bool {
        // Rules that read only steady columns are not moved by the others.
        let wanders = |column| past::wanders(self.window(), column);
        let reads_wandering = || match self.for_tables().hypothesis().rules() {
            Some(rules) => rules.used_columns().any(wanders),
            None => (0..self.fields().len()).any(wanders),
        };
        let is_a_young_guess = matches!(entry.hypothesis(), Description::Commonest)
            && entry.record().trials() < f64::from(STRETCH);
        let is_early = self.track.stretches() < stretches;
        let has_runs = self.history.guesses.show_runs();
        has_runs && (is_early || is_a_young_guess) || is_early && reads_wandering()
    }

    /// A column that the rules read, and that has gone empty too lately for labels to show the harm.
    pub(super) fn lost_column(&self) -> Option<&str> {
        let mut open = (self.blanks.listed.iter()).filter(|blank| blank.filled_at.is_none());
        let lost = open.find(|blank| {
            self.window().rows_from(blank.row) < ROWS_WITHOUT_A_COLUMN
                && self.used_columns().contains(&blank.column)
        });
        Some(&lost?.column)
    }
}
