//! A log's rows, fed to a comparison.

use itertools::Itertools;
use serde::Serialize;
use weigh::evidence_math::Interval;
use weigh::figures::{count, counted};
use weigh::learner_schema::compare::{Comparison, Leaderboard, Measure, Milestone, Terms, Verdict};
use weigh::learner_schema::{Dependence, Groups};
use weigh::remedy::Message;

use super::Request;
use super::choice::choose;
use super::columns::Columns;
use super::commonest::{Classes, Commonest};
use super::judging::{Judging, Method};
use super::long::Long;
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
    classes: Classes,
    groups: Groups,
    long: Long,
    /// A long log has none until its end, unless its predictors are named beforehand.
    comparison: Option<Comparison>,
    /// The rows without a truth that came while there was no comparison.
    skipped: u64,
    values: Vec<Option<f64>>,
    /// The comparison and the classes as they were at the first answer, while that is examined.
    early: Option<(Comparison, Classes)>,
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
        request.check().map_err(|why| reader.schema.told(why))?;
        let columns = Columns::find(&reader, &request)?;
        let mut log = Self {
            file: reader.file().into(),
            judging: choose(&mut reader, options, &request, &columns)?,
            classes: Classes::default(),
            groups: Groups::default(),
            long: Long::new(&request),
            comparison: None,
            skipped: 0,
            values: Vec::new(),
            early: None,
            is_live: reader.live,
            columns,
            request,
        };
        if log.columns.by.is_none() {
            let name = |&column: &usize| reader.names()[column].clone();
            log.long.names = log.columns.judged.iter().map(name).collect();
        }
        let waits_for_repeats = !log.columns.item.is_empty() && !log.request.stop;
        if !log.long.names.is_empty() && !waits_for_repeats {
            log.comparison = Some(log.begin(log.judging.measure)?);
        }
        Ok((log, reader))
    }

    /// Whether an answer that would stop the reading must be borne out by later rows. Nothing can see
    /// a run before it ends, so in a file the rows after the answer are examined too.
    fn confirms(&self) -> bool {
        !self.is_live && self.request.dependence() == Dependence::Runs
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
        if self.confirms()
            && self.early.is_none()
            && let Some(comparison) = self.comparison.as_ref().filter(|it| self.may_stop(it))
        {
            self.early = Some((comparison.clone(), self.classes.clone()));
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
        if let (Method::Classes(_), Some(truth)) = (self.judging.method, truth) {
            self.classes.see_truth(truth.text);
            for place in self.values.iter().positions(Option::is_some) {
                let said = row.raw(self.columns.judged[place]);
                self.classes.see_answer(predictor.unwrap_or(place), said);
            }
        }
        let mut group = self.columns.group.map(|it| self.groups.of(row.text(it)));
        if predictor.is_some() {
            let Some(said) = predictor.zip(self.values[0]) else {
                return Ok(&[]);
            };
            let item = self.long.item(row, &self.columns.item)?;
            if self.comparison.is_none() {
                self.long.hold(item, [said].into_iter(), group);
            } else if let Some(whole) = self.long.complete(item, said, group) {
                (self.values, group) = whole;
            } else {
                return Ok(&[]);
            }
        }
        let Some(comparison) = &mut self.comparison else {
            return Ok(&[]);
        };
        let milestones = comparison.observe_values(self.values.iter().copied(), group);
        milestones.map_err(|error| Error::new(&self.file, error))
    }

    /// Takes the rows of `reader` until they end, the log [is over](Self::is_over), or the caller
    /// does not want to `go_on`.
    pub fn take_all(&mut self, reader: &mut Reader, go_on: impl Fn() -> bool) -> Result<()> {
        while !self.is_over()
            && go_on()
            && let Some(row) = reader.next_row()?
        {
            self.take(&row)?;
        }
        Ok(())
    }

    /// Whether the request was to stop at the answer, and there is one.
    pub fn is_over(&self) -> bool {
        let Some(comparison) = &self.comparison else {
            return false;
        };
        match &self.early {
            Some((early, _)) if comparison.rows() < early.rows() + CONFIRMING_ROWS => false,
            None if self.confirms() => false,
            _ => self.may_stop(comparison),
        }
    }

    fn may_stop(&self, comparison: &Comparison) -> bool {
        let is_early =
            || self.request.dependence() == Dependence::Runs && self.classes.may_be_few_runs();
        self.request.stop && comparison.is_decided() && !is_early()
    }

    /// The result of the rows taken, given how they were read.
    pub fn finish(mut self, mut input: Summary) -> Result<Compared> {
        let nothing = match self.request.truth.as_deref().map(quoted) {
            Some(truth) => Error::new(&self.file, format!("no row has a value in column {truth}")),
            None => Error::new(&self.file, "no row has a value"),
        };
        self.long.close();
        let measure = self.judging.measure;
        let values = || self.long.rest().flat_map(|item| item.0).flatten();
        let mut comparison = match self.comparison.take() {
            Some(comparison) => comparison,
            None if self.long.names.is_empty() => return Err(nothing),
            None if values().all(|value| measure.admits(value)) => self.begin(measure)?,
            // The mean of several tries at one item is partly right.
            None => self.begin(Measure::Score(Interval::UNIT))?,
        };
        for (values, group) in self.long.rest() {
            if self.early.is_none() && self.may_stop(&comparison) {
                self.early = Some((comparison.clone(), self.classes.clone()));
            }
            let observed = comparison.observe_values(values, group);
            observed.map_err(|error| Error::new(&self.file, error))?;
        }
        (0..self.skipped).for_each(|_| comparison.skip());
        let mut board = comparison.leaderboard();
        if let Some((early, classes)) = self.early.take() {
            let then = early.leaderboard();
            if self.request.dependence() != Dependence::Runs || bears_out(&board, &then) {
                (comparison, board, self.classes) = (early, then, classes);
            } else {
                input.notes.push(Message::new(format!(
                    "later rows do not bear out the answer that the first {} gave, so the reading went on",
                    count(then.rows)
                )));
            }
        }
        if board.rows == board.rows_without_truth {
            return Err(nothing);
        }
        self.columns.describe(&mut input);
        for class in self.judging.unseen_classes() {
            let note = quoted(class) + " has a cost, but is never the true class";
            input.notes.push(Message::new(note));
        }
        if let repeated @ 1.. = self.long.repeated_items() {
            let items = counted(repeated, "item");
            let note =
                format!("a predictor has several rows for {items}, and they count as their mean");
            let purpose = "with more columns if those rows are different items";
            input
                .notes
                .push(Message::new(note).with(setting("item", purpose)));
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
                .classes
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
