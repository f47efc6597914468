//! What is asked of every partition, and how their answers are put together.

use serde::{Deserialize, Serialize};

use super::sample::Sample;
use super::steps::{Prepared, Step, Taken};
use crate::logic::check::Promise;
use crate::logic::data::dataset::sampled;
use crate::logic::learn::offsets::KeySums;
use crate::logic::learn::search::{self, Labels, LearnError, Learned, Slips};
use crate::logic::learn::trend::Past;
use crate::logic::trust::Counts;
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

#[derive(Clone, Debug, Serialize, Deserialize)]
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
                match step.take(sample.into_rows()?, rows.iter().sum())? {
                    Taken::Prepared(prepared) => Reply::Prepared(prepared),
                    Taken::Finished(learned) => Reply::Finished(learned),
                    Taken::Assessed(findings) => Reply::Assessed(findings),
                }
            }
            (Ask::Search(request, ..), Reply::Search(answer)) => {
                Reply::Search(answer.digest(request))
            }
            (_, reply) => reply,
        }))
    }
}

/// Some of the rows for [`learn`](super::learn). It bins them once.
pub struct Partition {
    rows: search::Partition,
    /// The latest past that was taken out of its amounts, and what that left.
    levelled: Option<(Past, Labels)>,
    /// The latest lines that were given, and its rows with their entries.
    extended: Option<(Vec<Model>, search::Partition)>,
}

impl Partition {
    /// The partition with this `number`, from 0.
    ///
    /// # Errors
    ///
    /// If there is not one label for each row.
    pub fn new(number: usize, table: Table, labels: Labels) -> Result<Self, LearnError> {
        search::Partition::new(number, table, labels).map(|rows| Self {
            rows,
            levelled: None,
            extended: None,
        })
    }

    /// What it was made from.
    pub fn contents(&self) -> (usize, &Table, &Labels) {
        self.rows.contents()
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
        let (number, table, labels) = self.rows.contents();
        Ok(Answer(match &request.0 {
            Ask::Rows => Reply::Rows(vec![labels.trials().count() as u64]),
            Ask::Sample(rows, step) => {
                let sampling = step.sampling(rows.iter().sum());
                let taken = sampled(labels, sampling, rows[..number].iter().sum());
                Reply::Sample(Sample::of(table, labels, &taken))
            }
            Ask::Search(request, _, Some(given)) => {
                let rows = match self.extended.take().filter(|own| own.0 == *given) {
                    Some((_, rows)) => rows,
                    None => search::Partition::new(
                        number,
                        search::with_entries(given, table)?,
                        labels.clone(),
                    )?,
                };
                Reply::Search(
                    self.extended
                        .insert((given.clone(), rows))
                        .1
                        .answer(request, None),
                )
            }
            Ask::Search(request, past, None) => {
                if self.levelled.as_ref().map(|it| &it.0) != past.as_ref() {
                    self.levelled = past
                        .as_ref()
                        .map(|past| (past.clone(), past.taken_out_of((table, labels))));
                }
                Reply::Search(
                    self.rows
                        .answer(request, self.levelled.as_ref().map(|it| &it.1)),
                )
            }
            Ask::KeySums(model, slips) => Reply::KeySums(KeySums::of(
                model,
                slips.as_ref(),
                (table, labels),
                labels.trials(),
            )?),
            Ask::Counts(model) => {
                Reply::Counts(Counts::of(model, table, &labels.among(model.classes()))?)
            }
        }))
    }
}
