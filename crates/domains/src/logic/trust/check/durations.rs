//! How well a model of durations puts new rows in order.
//!
//! Rows are paired at random, and no row is used twice. A pair of which it is known whose event came
//! first is then one trial of the concordance.

use itertools::Itertools;
use serde::Serialize;

use super::error::CheckError;
use super::order::Order;
use crate::logic::data::observation::numbers;
use crate::logic::data::units::scramble;
use crate::logic::learn::search::Labels;
use crate::logic::{Durations, Observation, Table, Values};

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
    row: usize,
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
        let (column, hazard) = (&self.durations.column, &self.durations.hazard);
        if self.order.is_sorted() {
            return Err(CheckError::SortedDurations(column.clone()));
        }
        let observation = Observation {
            duration: Some(column.clone()),
            event: self.durations.event.clone(),
            ..Observation::default()
        };
        let labels = observation.checked(table, labels)?;
        let times = numbers(table, column, "duration")?;
        self.order.see(&Values::Numeric(times.into()));
        let events = labels.amounts().unwrap_or_default();
        let life = |row: usize| Life {
            row,
            time: times[row],
            has_ended: events[row] > 0.0,
            risk: risk(row),
        };
        let mut trials = Vec::new();
        for life in (labels.trials().map(life)).sorted_by_key(|it| scramble(it.row as u64)) {
            self.record.watched_rows += 1;
            self.record.events += u64::from(life.has_ended);
            self.record.expected_events += life.risk * hazard.at(life.time);
            let Some(other) = self.waiting.take() else {
                self.waiting = Some(life);
                continue;
            };
            let ends_first = |(a, b): &(Life, Life)| {
                a.has_ended && (a.time < b.time || a.time == b.time && !b.has_ended)
            };
            if let Some((first, second)) = [(life, other), (other, life)]
                .iter()
                .find(|it| ends_first(it))
            {
                self.ties += u64::from(first.risk == second.risk);
                let wins_the_tie = first.risk == second.risk && self.ties.is_multiple_of(2);
                trials.push((life.row, first.risk > second.risk || wins_the_tie));
            }
        }
        trials.sort_unstable();
        Ok(trials)
    }
}
