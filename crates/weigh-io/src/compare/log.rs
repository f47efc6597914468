//! A log's rows, fed to a comparison.

use serde::Serialize;
use weigh::evidence_math::Interval;
use weigh::learner_schema::compare::{Comparison, Leaderboard, Measure, Milestone, Terms};
use weigh::learner_schema::{Dependence, Groups};
use weigh::remedy::Message;

use super::Request;
use super::choice::choose;
use super::columns::Columns;
use super::commonest::{Commonest, Habits};
use super::judging::{Judging, Method};
use super::long::{Long, Value};
use crate::error::{quoted, setting};
use crate::{Error, Options, Reader, Result, Row, Summary};

/// A comparison of the predictors in a log, which takes the log's rows one at a time.
pub struct Log {
    file: String,
    request: Request,
    columns: Columns,
    judging: Judging,
    habits: Habits,
    groups: Groups,
    long: Long,
    /// A long log has none until its end, unless its predictors are named beforehand.
    comparison: Option<Comparison>,
    /// The rows without a truth that came while there was no comparison.
    skipped: u64,
    values: Vec<Option<f64>>,
}

/// What a log has shown.
#[derive(Clone, Debug, Serialize)]
pub struct Compared {
    /// The result. In a long log with items, its rows are items.
    #[serde(flatten)]
    pub board: Leaderboard,
    /// The commonest class, where predictions are classes.
    pub commonest: Option<Commonest>,
    /// How the log was read.
    pub input: Summary,
    /// The comparison itself, for the course of its bounds.
    #[serde(skip)]
    pub comparison: Comparison,
}

impl Log {
    /// Chooses the columns and how to judge them, from the rows that `reader` has read ahead.
    pub fn new(reader: &Reader, options: &Options, request: Request) -> Result<Self> {
        request
            .check()
            .map_err(|message| Error::told(reader.file(), message))?;
        let columns = Columns::find(reader, &request)?;
        let mut log = Self {
            file: reader.file().into(),
            judging: choose(reader, options, &request, &columns)?,
            habits: Habits::default(),
            groups: Groups::default(),
            long: Long::new(&request),
            comparison: None,
            skipped: 0,
            values: Vec::new(),
            columns,
            request,
        };
        if log.columns.by.is_none() {
            let judged = log.columns.judged.iter();
            log.long.names = judged
                .map(|&column| reader.names()[column].clone())
                .collect();
        }
        let waits_for_repeats = log.columns.item.is_some() && !log.request.stop;
        if !log.long.names.is_empty() && !waits_for_repeats {
            log.comparison = Some(log.begin(log.judging.measure)?);
        }
        Ok(log)
    }

    /// Why nothing will be found before the log ends, if that is so.
    pub fn delay(&self) -> Option<Message> {
        let message = Message::new("a long log is weighed when it ends");
        match self.comparison {
            Some(_) => None,
            None if self.request.predictors.is_empty() => {
                Some(message.with(setting("predictors", "to weigh it as it comes")))
            }
            None => Some(message),
        }
    }

    /// Takes the next row, and gives the milestones that it brought.
    pub fn take(&mut self, row: &Row) -> Result<&[Milestone]> {
        let predictor = match self
            .columns
            .by
            .map(|by| self.long.predictor(row, by))
            .transpose()?
        {
            Some(None) => return Ok(&[]),
            predictor => predictor.flatten(),
        };
        let truth = match self
            .columns
            .truth
            .map(|truth| self.judging.truth(row, truth))
            .transpose()?
        {
            Some(None) => {
                match &mut self.comparison {
                    Some(comparison) => comparison.skip(),
                    None => self.skipped += 1,
                }
                return Ok(&[]);
            }
            truth => truth.flatten(),
        };
        self.values.clear();
        for &column in &self.columns.judged {
            self.values.push(self.judging.value(row, column, truth)?);
        }
        if let (Method::Classes { .. }, Some(truth)) = (self.judging.method, truth) {
            self.habits.see_truth(truth.text);
            for (place, &column) in self.columns.judged.iter().enumerate() {
                if self.values[place].is_some() {
                    self.habits
                        .see_answer(predictor.unwrap_or(place), row.raw(column));
                }
            }
        }
        let mut group = self
            .columns
            .group
            .map(|column| self.groups.of(row.text(column)));
        if let Some(predictor) = predictor {
            let Some(value) = self.values[0] else {
                return Ok(&[]);
            };
            let item = self.long.item(row, self.columns.item)?;
            let value = Value {
                item,
                predictor,
                value,
                group,
            };
            if self.comparison.is_none() {
                self.long.hold(value);
                return Ok(&[]);
            }
            match self
                .long
                .complete(value, self.columns.item.and_then(|item| row.text(item)))
            {
                Some(whole) => (self.values, group) = whole,
                None => return Ok(&[]),
            }
        }
        let Some(comparison) = &mut self.comparison else {
            return Ok(&[]);
        };
        let milestones = comparison.observe_values(self.values.iter().copied(), group);
        milestones.map_err(|error| Error::new(&self.file, error))
    }

    /// Whether the request was to stop at the answer, and there is one.
    pub fn is_over(&self) -> bool {
        let is_early =
            || self.request.dependence() == Dependence::Runs && self.habits.may_be_few_runs();
        self.request.stop
            && self.comparison.as_ref().is_some_and(Comparison::is_decided)
            && !is_early()
    }

    /// The result of the rows taken, given how they were read.
    pub fn finish(mut self, mut input: Summary) -> Result<Compared> {
        let (file, measure) = (self.file.clone(), self.judging.measure);
        let refuse = |why: &dyn std::fmt::Display| Error::new(&file, why);
        let nothing = || match &self.request.truth {
            Some(truth) => refuse(&format!("no row has a value in column {}", quoted(truth))),
            None => refuse(&"no row has a value"),
        };
        if self.long.names.is_empty() {
            return Err(nothing());
        }
        self.long.close();
        let rest = self.long.rest();
        let is_admitted = |value: &f64| measure.admits(*value);
        let mut comparison = match self.comparison.take() {
            Some(comparison) => comparison,
            None if rest
                .clone()
                .all(|(values, _)| values.iter().flatten().all(is_admitted)) =>
            {
                self.begin(measure)?
            }
            // The mean of several tries at one item is partly right.
            None => self.begin(Measure::Score(Interval::UNIT))?,
        };
        for (values, group) in rest {
            if self.request.stop && comparison.is_decided() {
                break;
            }
            comparison
                .observe_values(values, group)
                .map_err(|error| refuse(&error))?;
        }
        (0..self.skipped).for_each(|_| comparison.skip());
        let board = comparison.leaderboard();
        if board.rows == board.rows_without_truth {
            return Err(nothing());
        }
        self.columns.describe(&mut input);
        for class in self.judging.unseen_classes() {
            input.notes.push(Message::new(format!(
                "{} has a cost, but is never the true class",
                quoted(class)
            )));
        }
        Ok(Compared {
            board,
            commonest: self
                .habits
                .commonest(&self.long.names, &mut self.judging.judge),
            input,
            comparison,
        })
    }

    fn begin(&self, measure: Measure) -> Result<Comparison> {
        let terms = Terms {
            measure,
            min_accuracy: self.request.min_accuracy,
            dependence: self.request.dependence(),
            risk: self.request.risk,
        };
        Comparison::on_terms(&self.long.names, terms).map_err(|error| Error::new(&self.file, error))
    }
}
