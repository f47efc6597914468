//! A log's rows, fed to a comparison.

use serde::Serialize;
use weigh::evidence_math::Interval;
use weigh::figures::{count, counted};
use weigh::learner_schema::compare::{Comparison, Leaderboard, Measure, Milestone, Terms, Verdict};
use weigh::learner_schema::{Dependence, Groups};
use weigh::remedy::Message;

use super::Request;
use super::choice::{choose, read_past_opening};
use super::columns::Columns;
use super::commonest::{Commonest, Habits};
use super::judging::{Judging, Method};
use super::long::{Long, Value};
use super::tuning::CONFIRMING_ROWS;
use crate::error::{quoted, setting, switch};
use crate::{Error, Options, Reader, Result, Row, Source, Summary};

/// A comparison of the predictors in a log, which takes the log's rows one at a time.
pub struct Log {
    file: String,
    is_live: bool,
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
    /// Whether an answer that would stop the reading must be borne out by later rows. Nothing can see
    /// a run before it ends, so in a file the rows after the answer are examined too.
    confirms: bool,
    /// The comparison and the habits as they were at the first answer, while that is examined.
    early: Option<(Comparison, Habits)>,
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
    /// What might settle a question that the whole file has left open.
    #[serde(skip)]
    pub advice: Option<Message>,
    /// The comparison itself, for the course of its bounds.
    #[serde(skip)]
    pub comparison: Comparison,
}

impl Log {
    /// Opens a log, and reads ahead as far as it takes to see how it is to be judged. The reader
    /// then gives the rows to [`take`](Self::take).
    pub fn open(source: &Source, options: &Options, request: Request) -> Result<(Self, Reader)> {
        let mut reader = Reader::open(source, options)?;
        let is_stated = request.tolerance.is_some() || request.event.is_some();
        if let Some(truth) = request.truth.as_ref().filter(|_| !is_stated) {
            let truth = reader.column(truth)?;
            let mut stated = options.numeric.iter().chain(&options.categorical);
            if !stated.any(|name| reader.column(name) == Ok(truth)) {
                read_past_opening(&mut reader, truth)?;
            }
        }
        Ok((Self::new(&reader, options, request)?, reader))
    }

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
            confirms: !reader.is_live() && request.dependence() == Dependence::Runs,
            early: None,
            is_live: reader.is_live(),
            columns,
            request,
        };
        if log.columns.by.is_none() {
            let judged = log.columns.judged.iter();
            log.long.names = judged
                .map(|&column| reader.names()[column].clone())
                .collect();
        }
        let waits_for_repeats = !log.columns.item.is_empty() && !log.request.stop;
        if !log.long.names.is_empty() && !waits_for_repeats {
            log.comparison = Some(log.begin(log.judging.measure)?);
        }
        Ok(log)
    }

    /// Why nothing will be found before the log ends, if that is so.
    pub fn delay(&self) -> Option<Message> {
        let message = Message::new("a long log is weighed when it ends");
        match self.comparison {
            _ if self.request.once => Some(Message::new("the log is weighed when it ends")),
            Some(_) => None,
            None if self.request.predictors.is_empty() => {
                Some(message.with(setting("predictors", "to weigh it as it comes")))
            }
            None => Some(message),
        }
    }

    /// Takes the next row, and gives the milestones that it brought.
    pub fn take(&mut self, row: &Row) -> Result<&[Milestone]> {
        if self.confirms
            && self.early.is_none()
            && let Some(comparison) = self.comparison.as_ref().filter(|it| self.may_stop(it))
        {
            self.early = Some((comparison.clone(), self.habits.clone()));
        }
        let (mut predictor, mut truth) = (None, None);
        if let Some(by) = self.columns.by {
            predictor = self.long.predictor(row, by)?;
            if predictor.is_none() {
                return Ok(&[]);
            }
        }
        if let Some(column) = self.columns.truth {
            truth = self.judging.truth(row, column)?;
            if truth.is_none() {
                match &mut self.comparison {
                    Some(comparison) => comparison.skip(),
                    None => self.skipped += 1,
                }
                return Ok(&[]);
            }
        }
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
            let item = self.long.item(row, &self.columns.item)?;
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
            match self.long.complete(value) {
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
        let Some(comparison) = &self.comparison else {
            return false;
        };
        match &self.early {
            Some((early, _)) if comparison.rows() < early.rows() + CONFIRMING_ROWS => false,
            None if self.confirms => false,
            _ => self.may_stop(comparison),
        }
    }

    fn may_stop(&self, comparison: &Comparison) -> bool {
        let is_early =
            || self.request.dependence() == Dependence::Runs && self.habits.may_be_few_runs();
        self.request.stop && comparison.is_decided() && !is_early()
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
            if self.early.is_none() && self.may_stop(&comparison) {
                self.early = Some((comparison.clone(), self.habits.clone()));
            }
            comparison
                .observe_values(values, group)
                .map_err(|error| refuse(&error))?;
        }
        (0..self.skipped).for_each(|_| comparison.skip());
        let mut board = comparison.leaderboard();
        if let Some((early, habits)) = self.early.take() {
            let then = early.leaderboard();
            if self.request.dependence() != Dependence::Runs || bears_out(&board, &then) {
                (comparison, board, self.habits) = (early, then, habits);
            } else {
                input.notes.push(Message::new(format!(
                    "later rows do not bear out the answer that the first {} gave, so the reading went on",
                    count(then.rows)
                )));
            }
        }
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
        if let repeated @ 1.. = self.long.repeated_items() {
            let text = format!(
                "a predictor has several rows for {}, and they count as their mean",
                counted(repeated as u64, "item")
            );
            let remedy = setting(
                "item",
                "with more columns if those rows are different items",
            );
            input.notes.push(Message::new(text).with(remedy));
        }
        let may_look_once = !(self.is_live || self.request.once || self.request.stop);
        let is_open = match board.min_accuracy {
            Some(_) => board.rows_needed.is_some(),
            None => board.best.is_none() && !board.duels.is_empty(),
        };
        let advice = Message::new("These bounds allow for rows to come")
            .with(switch("once", "if the log is finished, for closer ones"));
        Ok(Compared {
            advice: (may_look_once && is_open).then_some(advice),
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
            once: self.request.once,
            risk: self.request.risk,
        };
        Comparison::on_terms(&self.long.names, terms).map_err(|error| Error::new(&self.file, error))
    }
}

/// Whether all the rows give the answer that the first ones gave.
fn bears_out(all: &Leaderboard, first: &Leaderboard) -> bool {
    let is = |verdict, name: &str| {
        (all.predictors.iter()).any(|one| one.name == name && one.verdict == verdict)
    };
    match (&first.min_accuracy, &first.endorsed) {
        (None, _) => all.best == first.best,
        (_, Some(name)) => is(Verdict::Endorsed, name),
        (_, None) => (all.predictors.iter()).all(|one| one.verdict == Verdict::RuledOut),
    }
}
