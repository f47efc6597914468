//! The rules that predict now, and how far they can be trusted.

use serde::Serialize;

use super::{Change, Difference, Stream};
use crate::logic::Claims;
use crate::logic::Dataset;

/// What is said of a stream so far.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    /// The predicted column.
    pub target: String,
    /// Its classes, in the order in which they came.
    pub classes: Vec<String>,
    /// The rows so far.
    pub rows: u64,
    /// Those that had a label.
    pub labelled_rows: u64,
    /// The share of those that were predicted rightly, by whichever rules led at the time.
    pub overall_accuracy: f64,
    /// `formula` or `scorecard`.
    pub form: &'static str,
    /// The model as a person reads it.
    pub text: String,
    /// The comparisons and slopes in it.
    pub conditions: usize,
    /// What each rule claims, counted on the latest `claim_rows` rows.
    #[serde(flatten)]
    pub claims: Claims,
    /// The labelled rows that are kept. None is from before the latest change.
    pub claim_rows: u64,
    /// The rows that the model has predicted since it was learned, and since the latest change.
    pub unseen_rows: u64,
    /// The share of them that it got right, if there are any.
    pub accuracy: Option<f64>,
    /// Its least accuracy on such rows. This holds whenever it is read.
    pub reliability: f64,
    /// The risk that a stated bound is wrong.
    pub delta: f64,
    /// The accuracy that was asked for.
    pub min_accuracy: Option<f64>,
    /// Whether the model has been shown to have it.
    pub endorsed: bool,
    /// How often the concept has changed.
    pub change_count: u64,
    /// The latest changes.
    pub changes: Vec<ChangeOfRules>,
}

/// A change of concept, and how the rules differed by the time of the next, or by now.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChangeOfRules {
    /// When, and what failed.
    #[serde(flatten)]
    pub change: Change,
    /// What became of the rules.
    #[serde(flatten)]
    pub difference: Difference,
}

impl Stream {
    /// What is said of the stream so far, once a row has had a label.
    pub fn standing(&self) -> Option<Standing> {
        let (leader, window, rules) = (
            self.leader()?,
            &self.race.family().window,
            self.race.rules(),
        );
        let (model, record) = (&leader.hypothesis().model, leader.record());
        let (table, labels) = window.table(window.len());
        let (changes, now) = (&self.history.changes, model.sentences());
        let afters = changes
            .iter()
            .skip(1)
            .map(|next| &next.before)
            .chain([&now]);
        let change = |(change, after): (&Change, &Vec<String>)| ChangeOfRules {
            difference: Difference::between(&change.before, after),
            change: change.clone(),
        };
        let labelled_rows = self.race.field().examples();
        Some(Standing {
            target: window.target.clone(),
            classes: self.classes().to_vec(),
            rows: self.rows(),
            labelled_rows,
            overall_accuracy: self.history.right as f64 / labelled_rows as f64,
            form: model.form().name(),
            text: model.to_string(),
            conditions: model.conditions(),
            claims: Dataset::in_order(table, labels)
                .and_then(|rows| rows.claims(model, rules.risk))
                .ok()?,
            claim_rows: window.len() as u64,
            unseen_rows: record.trials() as u64,
            accuracy: record.error_rate().map(|rate| 1.0 - rate.get()),
            reliability: self.reliability(),
            delta: rules.risk.get(),
            min_accuracy: self.settings().min_accuracy,
            endorsed: self.is_endorsed(),
            change_count: self.history.change_count,
            changes: changes.iter().zip(afters).map(change).collect(),
        })
    }
}
