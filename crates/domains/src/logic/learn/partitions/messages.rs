//! What is asked of every partition, and how their answers are put together.

use evidence_math::Risk;
use serde::{Deserialize, Serialize};

use super::sample::Sample;
use crate::logic::data::dataset::{sampled, survey};
use crate::logic::data::units::{Hints, Sampling, Survey};
use crate::logic::learn::offsets::KeySums;
use crate::logic::learn::search::{
    self, Approach, Guidance, Labels, LearnError, Learned, Settings, Slips, Start,
};
use crate::logic::learn::trend::{History, Past, Timing};
use crate::logic::trust::{Counts, Learner, Pilot, Spreads, Stretch};
use crate::logic::{Dataset, Model, Table};

/// A question for every partition. A partition that was rebuilt can answer it too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request(pub(super) Ask);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Ask {
    /// The number of labelled rows.
    Rows,
    /// Something that a sample shows. Each partition has this many labelled `rows`.
    Sample {
        rows: Vec<u64>,
        purpose: Box<Purpose>,
    },
    /// Part of a search, on amounts from which a past is first taken out.
    Search(search::Request, Option<Past>),
    Counts(Box<Model>),
    KeySums(Box<Model>, Option<Slips>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Purpose {
    Survey(Hints),
    /// How the search must treat rows in time.
    Timing(Settings, Guidance),
    /// What was learned, carried on beyond the latest row.
    Forecast(Timing, Box<Learned>),
    /// The trial fits of amounts.
    Pilot(Survey, Settings, Risk),
    /// The margins of a model of amounts.
    Margins(Box<Model>, Approach, Stretch),
    Spreads(Box<Model>, Survey),
}

/// The answer of one partition, or of several in a row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer(pub(super) Reply);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Reply {
    Rows(Vec<u64>),
    Sample(Sample),
    Survey {
        survey: Box<Survey>,
        /// Their number, if the sample was the whole table.
        units: Option<u64>,
        are_amounts: bool,
    },
    Pilot(Box<(Approach, Option<Start>, Stretch)>),
    Margins(Box<Model>),
    Timing(Option<Box<Timing>>),
    Forecast(Box<Learned>),
    Spreads(Spreads),
    Search(search::Answer),
    Counts(Counts),
    KeySums(KeySums),
}

impl Request {
    /// Whether the partitions answer with some of their rows. [`Answer::digest`] then leaves none.
    pub fn gathers_rows(&self) -> bool {
        match &self.0 {
            Ask::Search(request, _) => request.gathers_rows(),
            ask => matches!(ask, Ask::Sample { .. }),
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
        let (rows, purpose, sample) = match (&request.0, self.0) {
            (Ask::Sample { rows, purpose }, Reply::Sample(sample)) => (rows, purpose, sample),
            (Ask::Search(request, _), Reply::Search(answer)) => {
                return Ok(Self(Reply::Search(answer.digest(request))));
            }
            (_, reply) => return Ok(Self(reply)),
        };
        let (sampling, (table, labels)) = (Sampling::of(rows.iter().sum()), sample.into_rows()?);
        Ok(Self(match &**purpose {
            Purpose::Survey(hints) => {
                let found = survey(&table, &labels, sampling, hints)?;
                let sample = Dataset::surveyed(table, labels, found.clone());
                let count = sample.unit_summary().count;
                Reply::Survey {
                    survey: Box::new(found),
                    units: count.filter(|_| sampling == Sampling::ALL),
                    are_amounts: sample.labels().amounts().is_some(),
                }
            }
            Purpose::Timing(settings, guidance) => {
                let history = History::of((&table, &labels), None, guidance);
                Reply::Timing(history.map(|it| it.timing((settings, guidance)).into()))
            }
            Purpose::Forecast(timing, learned) => {
                let history = History::of((&table, &labels), None, &timing.guidance)
                    .ok_or_else(LearnError::mismatch)?;
                Reply::Forecast(history.finish(timing, Learned::clone(learned))?.into())
            }
            Purpose::Pilot(survey, settings, risk) => {
                let share = table.rows() as f64 / rows.iter().sum::<u64>() as f64;
                let sample = Dataset::surveyed(table, labels, survey.clone());
                let pilot = Pilot::run(&Learner::new(&sample, settings), &sample, share)?;
                Reply::Pilot(Box::new((
                    pilot.approach,
                    pilot.start,
                    pilot.errors.stretch(*risk),
                )))
            }
            Purpose::Margins(model, approach, stretch) => {
                let (data, rows) = ((&table, &labels), labels.trials().map(|row| row as u32));
                let mut model = approach.widen(Model::clone(model), data, &Vec::from_iter(rows))?;
                let misses = approach.real_misses(&model, data, labels.trials())?;
                model.set_margins(stretch.margins(approach.effects, &misses));
                Reply::Margins(model.into())
            }
            Purpose::Spreads(model, survey) => {
                let sample =
                    Dataset::surveyed(table, labels.among(model.classes()), survey.clone());
                Reply::Spreads(Spreads::of(model, &sample, sampling)?)
            }
        }))
    }
}

/// Some of the rows for [`learn`](super::learn). It bins them once.
pub struct Partition {
    rows: search::Partition,
    /// The latest past that was taken out of its amounts, and what that left.
    levelled: Option<(Past, Labels)>,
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
            Ask::Sample { rows, .. } => {
                let sampling = Sampling::of(rows.iter().sum());
                let taken = sampled(labels, sampling, rows[..number].iter().sum());
                Reply::Sample(Sample::of(table, labels, &taken))
            }
            Ask::Search(request, past) => {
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
