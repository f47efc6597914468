//! What a check has shown.

use evidence_math::Probability;
use learner_schema::{Audit, Breach, Dependence, Finding};
use serde::Serialize;

use super::amounts::ErrorRecord;
use super::classes::ClassRecord;
use super::drift::Drift;
use super::parts::{Division, PartRecord};
use super::profile::is_dated;
use super::promise::once_a_column;
use super::sample::cells;
use super::tally::{Check, Seen};
use crate::figures::count;
use crate::logic::Field;

/// What new rows have shown of a model. Rows count from 1, and an amount counts as right between its
/// low and high end.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Checked {
    /// Whether the promise holds. It is undecided if there is none, or no row has a label.
    pub verdict: Finding,
    /// The accuracy that was promised.
    pub promised: Option<f64>,
    /// The share of the labelled rows that the model got right.
    pub accuracy: Option<f64>,
    /// The lower bound on that.
    pub reliability: Option<f64>,
    /// The upper bound.
    pub at_most: Option<f64>,
    /// The figures that suit the target. Amounts have none until a row has a label.
    #[serde(flatten)]
    pub record: Option<TargetRecord>,
    /// The rows that broke the promised accuracy, if that is broken.
    pub breach: Option<Breach>,
    /// If it is undecided, about how many more rows it takes. `None` if no answer is in sight.
    pub rows_needed: Option<u64>,
    /// The predicted column.
    pub target: String,
    /// All rows so far.
    pub rows: u64,
    /// Those that have a label.
    pub labelled_rows: u64,
    /// The independent trials that those are worth.
    pub trials: f64,
    /// The columns in which the rows of one unit agree.
    pub keys: Vec<String>,
    /// The column by which the rows are sorted, so that their order was not taken for time.
    pub sorted_by: Option<String>,
    /// Each rule and the other rows, or each band of a scorecard.
    pub parts: Vec<PartRecord>,
    /// Which of those they are.
    pub division: Division,
    /// The columns that have drifted.
    pub drifted: Vec<String>,
    /// How each has.
    pub drifts: Vec<Drift>,
    /// Whether the model came with a summary of its columns, without which no drift is seen.
    pub has_summary: bool,
    /// The risk that a stated bound is wrong.
    pub delta: f64,
}

/// The figures of a check that differ with the target.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum TargetRecord {
    /// How the classes compare with always guessing.
    Classes(ClassRecord),
    /// How near the predicted amounts came.
    Amounts(ErrorRecord),
}

impl Checked {
    /// The figures of classes, if those are the target.
    pub fn classes(&self) -> Option<&ClassRecord> {
        match &self.record {
            Some(TargetRecord::Classes(classes)) => Some(classes),
            _ => None,
        }
    }

    /// The errors of amounts, if those are the target and a row had one.
    pub fn errors(&self) -> Option<ErrorRecord> {
        match self.record {
            Some(TargetRecord::Amounts(errors)) => Some(errors),
            _ => None,
        }
    }
}

impl Check {
    /// What the rows so far have shown.
    pub fn report(&self) -> Checked {
        let (sorted_by, promised) = (self.sorted_by(), self.promise.reliability);
        let audit = self.settled_audit();
        let (estimate, labelled_rows) = (audit.estimate(), audit.hits().count());
        let if_labelled = |figure: f64| (labelled_rows > 0).then_some(figure);
        let dependence = match self.keys.dependence {
            Dependence::Runs if sorted_by.is_some() => Dependence::Independent,
            dependence => dependence,
        };
        let accuracy = audit.hits().values().mean();
        let (record, of_errors, rows_for_errors) = match &self.seen {
            Seen::Classes(classes) => {
                let record = classes.record(self.model.classes().len());
                (Some(TargetRecord::Classes(record)), None, None)
            }
            Seen::Amounts(misses) => {
                let coverage = accuracy.filter(|_| self.model.has_margins());
                let errors = misses.record(coverage, dependence, self.risk);
                (
                    errors.map(TargetRecord::Amounts),
                    errors.filter(|errors| errors.promised_error.is_some()),
                    misses.rows_needed(dependence, self.risk, self.rows),
                )
            }
        };
        let verdict = match (
            promised.map(|_| audit.finding()),
            of_errors.map(|errors| errors.error_verdict),
        ) {
            (Some(Finding::Broken), _) | (_, Some(Finding::Broken)) => Finding::Broken,
            (Some(Finding::Holds), None | Some(Finding::Holds)) | (None, Some(Finding::Holds)) => {
                Finding::Holds
            }
            _ => Finding::Undecided,
        };
        let rows_needed =
            (promised.and_then(|_| audit.rows_needed(self.rows))).max(rows_for_errors);
        let drifts = self.drifts();
        Checked {
            verdict,
            record,
            promised: promised.map(Probability::get),
            accuracy,
            reliability: if_labelled(estimate.at_least(self.risk)),
            at_most: if_labelled(estimate.at_most(self.risk)),
            breach: audit.breach(),
            rows_needed: rows_needed.filter(|_| verdict == Finding::Undecided),
            target: self.model.target().into(),
            rows: self.rows,
            labelled_rows,
            trials: estimate.trials(),
            keys: self.keys.columns.clone(),
            parts: self.parts.records(&self.model, sorted_by.is_some()),
            division: self.parts.division.clone(),
            sorted_by,
            drifted: drifts.iter().map(|drift| drift.column.clone()).collect(),
            drifts,
            has_summary: !self.promise.columns.is_empty() || self.fields.is_empty(),
            delta: self.risk.get(),
        }
    }

    fn settled_audit(&self) -> Audit {
        match self.sorted_by() {
            Some(_) => self.audit.unordered(),
            None => self.audit.clone(),
        }
    }

    fn sorted_by(&self) -> Option<String> {
        if self.seen.is_sorted() {
            return Some(self.model.target().into());
        }
        let mut fields = self.fields.iter().zip(&self.orders);
        let (field, _) = fields.find(|(field, order)| order.is_sorted() && !is_dated(field))?;
        Some(field.name.clone())
    }

    /// A fault that began lately is lost among all the rows, so the latest are looked at as well.
    fn drifts(&self) -> Vec<Drift> {
        let is_in_time = self.sorted_by().is_none();
        let drift = |(place, field): (usize, &Field)| {
            let throughout = self.promise.drift(field, &cells(self.sample.all(), place));
            let lately = || {
                let drift = self
                    .promise
                    .drift(field, &cells(self.sample.latest(), place))?;
                let rows = self.rows - self.sample.latest().next()?.row + 1;
                let detail = format!("{}, in the latest {} rows", drift.detail, count(rows));
                (drift.gross && is_in_time).then_some(Drift { detail, ..drift })
            };
            match throughout {
                Some(drift) if drift.gross => Some(drift),
                throughout => lately().or(throughout),
            }
        };
        once_a_column(self.fields.iter().enumerate().filter_map(drift).collect())
    }
}
