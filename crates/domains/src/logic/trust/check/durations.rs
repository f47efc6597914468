//! How well a model of durations puts new rows in order.
//!
//! Rows are paired at random, and no row is used twice. A pair of which it is known whose event came
//! first is then one trial of the concordance.

use serde::Serialize;

use super::order::Order;
use crate::logic::data::observation::numbers;
use crate::logic::data::units::scramble;
use crate::logic::learn::search::Labels;
use crate::logic::{Durations, Observation, Table, Values};

use super::error::CheckError;

/// What new rows show of a model of durations. The check's accuracy is its concordance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct EventRecord {
    /// The rows that have a label.
    pub watched_rows: u64,
    /// Those whose event came.
    pub events: u64,
    /// How many the model expected, in the time that they were watched.
    pub expected_events: f64,
}

#[derive(Clone, Copy, Debug)]
struct Life {
    time: f64,
    has_ended: bool,
    risk: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Lives {
    durations: Durations,
    pub record: EventRecord,
    /// A row that has no partner yet.
    waiting: Option<Life>,
    /// Pairs with equal risks count as right and as wrong in turn.
    ties: u64,
    order: Order,
}

impl Lives {
    pub fn new(durations: &Durations) -> Self {
        Self {
            durations: durations.clone(),
            record: EventRecord::default(),
            waiting: None,
            ties: 0,
            order: Order::default(),
        }
    }

    /// Pairs the rows of a `table`, which have these `labels` and each a `risk`. Each trial comes with
    /// the place of one of its rows, in the order of those, and says whether the model was right.
    pub fn trials(
        &mut self,
        table: &Table,
        labels: Labels,
        mut risk: impl FnMut(usize) -> f64,
    ) -> Result<Vec<(usize, bool)>, CheckError> {
        let Durations {
            column,
            event,
            hazard,
            ..
        } = &self.durations;
        if self.order.is_sorted() {
            return Err(CheckError::SortedDurations(column.clone()));
        }
        let observation = Observation {
            duration: Some(column.clone()),
            event: event.clone(),
            ..Observation::default()
        };
        let (labels, times) = (
            observation.checked(table, labels)?,
            numbers(table, column, "duration")?,
        );
        self.order.see(&Values::Numeric(times.into()));
        let events = labels.amounts().unwrap_or_default();
        let life = |row: usize| {
            (
                row,
                Life {
                    time: times[row],
                    has_ended: events[row] > 0.0,
                    risk: risk(row),
                },
            )
        };
        let mut lives = Vec::from_iter(labels.trials().map(life));
        lives.sort_by_key(|&(row, _)| scramble(row as u64));
        let mut trials = Vec::new();
        for (row, life) in lives {
            self.record.watched_rows += 1;
            self.record.events += u64::from(life.has_ended);
            self.record.expected_events += life.risk * hazard.at(life.time);
            let Some(other) = self.waiting.take() else {
                self.waiting = Some(life);
                continue;
            };
            let ends_first = |a: Life, b: Life| {
                a.has_ended && (a.time < b.time || a.time == b.time && !b.has_ended)
            };
            if let Some((first, second)) = [(life, other), (other, life)]
                .into_iter()
                .find(|&(a, b)| ends_first(a, b))
            {
                self.ties += u64::from(first.risk == second.risk);
                trials.push((
                    row,
                    first.risk > second.risk
                        || first.risk == second.risk && self.ties.is_multiple_of(2),
                ));
            }
        }
        trials.sort_unstable();
        Ok(trials)
    }

    /// The model's durations, with the hazard at which it would have expected the events so far.
    pub fn refitted(&self) -> Durations {
        let mut durations = self.durations.clone();
        let ratio = (self.record.events as f64 + 0.5) / (self.record.expected_events + 0.5);
        durations
            .hazard
            .0
            .iter_mut()
            .for_each(|corner| corner.1 *= ratio);
        durations
    }
}
