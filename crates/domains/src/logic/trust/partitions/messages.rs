//! What is asked of every partition, and how their answers are put together.

use std::borrow::Cow;

use derive_more::TryInto;
use mdl_select::RowSet;
use serde::{Deserialize, Serialize};

use super::sample::Sample;
use super::steps::{Prepared, Step};
use crate::logic::check::Promise;
use crate::logic::learn::dataset::sampled;
use crate::logic::learn::offsets::KeySums;
use crate::logic::learn::search::{self, Labels, LearnError, Learned, Slips};
use crate::logic::learn::trend::{History, Past};
use crate::logic::trust::claims::Counts;
use crate::logic::{Findings, Model, Table};

/// A question for every partition. A partition that was rebuilt can answer it too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request(pub(super) Ask);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Ask {
    /// The number of labelled rows.
    Rows,
    /// A step on a sample. Each partition has this many labelled rows.
    Sample(Vec<u64>, Box<Step>),
    /// Part of a search, on amounts from which a past is first taken out, or on the entries of given lines.
    Search(Box<search::Request>, Option<Past>, Option<Vec<Model>>),
    Counts(Box<Model>),
    KeySums(Box<Model>, Option<Slips>),
}

/// The answer of one partition, or of several in a row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer(pub(super) Reply);

#[derive(Clone, Debug, Serialize, Deserialize, TryInto)]
pub(super) enum Reply {
    Rows(Vec<u64>),
    Sample(Sample),
    Prepared(Box<Prepared>),
    Finished(Box<Learned>),
    Assessed(Box<(Findings, Promise)>),
    Search(search::Answer),
    Counts(Counts),
    KeySums(KeySums),
}

impl Request {
    /// Whether the partitions answer with some of their rows. [`Answer::digest`] then leaves none.
    pub fn gathers_rows(&self) -> bool {
        match &self.0 {
            Ask::Search(request, ..) => request.gathers_rows(),
            ask => matches!(ask, Ask::Sample(..)),
        }
    }
}

impl Answer {
    /// The answer of these partitions and the `later` ones together.
    ///
    /// # Errors
    ///
    /// If they answer different requests, or their columns differ.
    pub fn merge(self, later: Self) -> Result<Self, LearnError> {
        Ok(Self(match (self.0, later.0) {
            (Reply::Rows(rows), Reply::Rows(later)) => Reply::Rows([rows, later].concat()),
            (Reply::Sample(sample), Reply::Sample(later)) => Reply::Sample(sample.then(later)?),
            (Reply::Search(answer), Reply::Search(later)) => Reply::Search(answer.merge(later)?),
            (Reply::Counts(counts), Reply::Counts(later)) => Reply::Counts(counts.merge(later)),
            (Reply::KeySums(sums), Reply::KeySums(later)) => Reply::KeySums(sums.merge(later)),
            _ => return Err(LearnError::mismatch()),
        }))
    }

    /// What the merged answer of all partitions to `request` comes to. It holds no row.
    ///
    /// # Errors
    ///
    /// If the hints do not fit the table.
    pub fn digest(self, request: &Request) -> Result<Self, LearnError> {
        Ok(Self(match (&request.0, self.0) {
            (Ask::Sample(rows, step), Reply::Sample(sample)) => {
                take(step, sample.into_rows()?, rows.iter().sum())?
            }
            (Ask::Search(request, ..), Reply::Search(answer)) => {
                Reply::Search(answer.digest(request))
            }
            (_, reply) => reply,
        }))
    }
}

/// Takes a `step` on a `sample` of so many labelled `rows`.
fn take(step: &Step, sample: (Table, Labels), rows: u64) -> Result<Reply, LearnError> {
    let data = (&sample.0, &sample.1);
    let sampled = (step.sampling(rows), sample.0.rows() as f64 / rows as f64);
    let learned = match step.clone() {
        Step::Prepare(hints, settings, risk) => {
            let prepared = Prepared::new(sample, sampled, &hints, &settings, risk)?;
            return Ok(Reply::Prepared(prepared.into()));
        }
        Step::Assess(prepared, learned, counts, split) => {
            let assessed = prepared.assess(sample, sampled, (&learned, &counts), split)?;
            return Ok(Reply::Assessed(assessed.into()));
        }
        Step::Forecast(timing, learned) => {
            let history = History::of(data, None, &timing.guidance);
            (history.ok_or_else(LearnError::mismatch)?).finish(&timing, learned)?
        }
        Step::Margins(prepared, learned) => prepared.with_margins(data, learned)?,
        Step::Average(mut learned) => {
            learned.model = learned.model.with_averages(data.0)?;
            learned
        }
    };
    Ok(Reply::Finished(learned.into()))
}

/// Some of the rows for [`learn`](super::learn). It bins them once.
pub struct Partition {
    number: usize,
    table: Table,
    labels: Labels,
    rows: RowSet,
    binned: Option<search::Binned>,
    /// The latest past that was taken out of its amounts, and what that left.
    levelled: Option<(Past, Labels)>,
    /// The latest lines that were given, and its table with their entries.
    extended: Option<(Vec<Model>, Table)>,
}

impl Partition {
    /// The partition with this `number`, from 0.
    ///
    /// # Errors
    ///
    /// If there is not one label for each row.
    pub fn new(number: usize, table: Table, labels: Labels) -> Result<Self, LearnError> {
        let rows = search::Part::new(&table, &labels, None)?.rows.into_owned();
        Ok(Self {
            number,
            table,
            labels,
            rows,
            binned: None,
            levelled: None,
            extended: None,
        })
    }

    /// What it was made from.
    pub fn contents(&self) -> (usize, &Table, &Labels) {
        (self.number, &self.table, &self.labels)
    }

    /// Its answer.
    ///
    /// # Errors
    ///
    /// If it lacks a column of the other partitions.
    ///
    /// # Panics
    ///
    /// If the request is from a search that this partition took no part in.
    pub fn answer(&mut self, request: &Request) -> Result<Answer, LearnError> {
        let (number, table, labels) = (self.number, &self.table, &self.labels);
        Ok(Answer(match &request.0 {
            Ask::Rows => Reply::Rows(vec![labels.trials().count() as u64]),
            Ask::Sample(rows, step) => {
                let sampling = step.sampling(rows.iter().sum());
                let taken = sampled(labels, sampling, rows[..number].iter().sum());
                Reply::Sample(Sample::of(table, labels, &taken))
            }
            Ask::Search(request, past, given) => {
                if self.levelled.as_ref().map(|it| &it.0) != past.as_ref() {
                    let levelled = past.as_ref().map(|it| it.taken_out_of((table, labels)));
                    self.levelled = past.clone().zip(levelled);
                }
                if self.extended.as_ref().map(|it| &it.0) != given.as_ref() {
                    let extended = given.as_ref().map(|it| search::with_entries(it, table));
                    (self.extended, self.binned) = (given.clone().zip(extended.transpose()?), None);
                }
                let part = search::Part {
                    table: self.extended.as_ref().map_or(table, |it| &it.1),
                    labels: self.levelled.as_ref().map_or(labels, |it| &it.1),
                    rows: Cow::Borrowed(&self.rows),
                };
                Reply::Search(part.answer(number, request, &mut self.binned))
            }
            Ask::KeySums(model, slips) => {
                Reply::KeySums(KeySums::of(model, slips.as_ref(), (table, labels), None)?)
            }
            Ask::Counts(model) => {
                Reply::Counts(Counts::of(model, table, &labels.among(model.classes()))?)
            }
        }))
    }
}
