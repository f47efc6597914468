//! What a check has shown.

use evidence_math::Probability;
use learner_schema::{Audit, Breach, Dependence, Finding};
use serde::Serialize;

use super::amounts::ErrorRecord;
use super::classes::label_bits;
use super::drift::Drift;
use super::parts::{Division, PartRecord};
use super::profile::is_dated;
use super::promise::once_a_column;
use super::sample::cells;
use super::tally::Check;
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
    /// For amounts, how near the predictions came.
    #[serde(flatten)]
    pub errors: Option<ErrorRecord>,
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
    /// The commonest class among the labels, and the accuracy of always guessing it.
    pub baseline: Option<(String, f64)>,
    /// By how much the labels are shorter with the model than with no rule.
    pub bits_saved: Option<f64>,
    /// The labels that are none of the model's classes. They count as errors.
    pub new_classes: Vec<String>,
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

impl Check {
    /// What the rows so far have shown.
    pub fn report(&self) -> Checked {
        let (sorted_by, promised) = (self.sorted_by(), self.promise.reliability);
        let (audit, totals) = (self.settled_audit(), self.classes.totals());
        let (estimate, labelled_rows) = (audit.estimate(), audit.hits().count());
        let if_labelled = |figure: f64| (labelled_rows > 0).then_some(figure);
        let commonest = (totals.iter().zip(&self.classes.names))
            .rev()
            .max_by_key(|(rows, _)| **rows);
        let bits_saved = || match self.model.rule_list() {
            Some(_) => {
                label_bits(&totals)
                    - self
                        .classes
                        .by_rule()
                        .map(|counts| label_bits(&counts))
                        .sum::<f64>()
            }
            None => label_bits(&totals) - self.scored_bits,
        };
        let dependence = match self.keys.dependence {
            Dependence::Runs if sorted_by.is_some() => Dependence::Independent,
            dependence => dependence,
        };
        let accuracy = audit.hits().values().mean();
        let has_margins =
            (self.model.amounts()).is_some_and(|amounts| !amounts.margins.bands.is_empty());
        let errors = (self.misses).record(accuracy.filter(|_| has_margins), dependence, self.risk);
        let of_errors = errors.filter(|errors| errors.promised_error.is_some());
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
        let rows_needed = (promised.and_then(|_| audit.rows_needed(self.rows)))
            .max(self.misses.rows_needed(dependence, self.risk, self.rows));
        let drifts = self.drifts();
        Checked {
            verdict,
            errors,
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
            baseline: commonest.and_then(|(&rows, class)| {
                Some((
                    class.clone(),
                    if_labelled(rows as f64 / labelled_rows as f64)?,
                ))
            }),
            bits_saved: (labelled_rows > 0 && !totals.is_empty()).then(bits_saved),
            new_classes: self.classes.names[self.model.classes().len()..].to_vec(),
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
        let classes = self
            .classes
            .totals()
            .iter()
            .filter(|&&rows| rows > 0)
            .count();
        if self.stretches.is_sorted(classes) || self.order_of_amounts.is_sorted() {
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
