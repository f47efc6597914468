//! A model's accuracy, from rows that were held out of its learning.

use std::ops::ControlFlow;

use evidence_math::{Record, Risk};
use serde::{Deserialize, Serialize};

use super::folds::Deal;
use super::{Folds, Refit, TrustError, bind};
use crate::logic::learn::{Labels, Settings};
use crate::logic::{Model, Table};

/// The trials that one held-out row is worth. The fits share most of their rows, so their errors
/// go together, and counting each row as a whole trial gives bounds that fail too often.
const TRIALS_PER_ROW: f64 = 0.5;

/// How rows fared that were predicted by a model learned without them. Each row counts once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Validation {
    /// The parts that the rows were dealt into.
    pub folds: usize,
    /// How many of the parts were held out, one at a time.
    pub folds_tested: usize,
    /// The rows that were held out.
    pub rows: u64,
    /// The share of them that got their label.
    pub accuracy: f64,
    /// The least accuracy of the model that was learned from all rows, on new ones.
    pub reliability: f64,
    /// If rows have weights, the share of their weight that got its label.
    pub weighted_accuracy: Option<f64>,
    /// The mean of -ln(probability of the label), in nats.
    pub log_loss: f64,
    /// The commonest class.
    pub baseline_class: String,
    /// The accuracy of always guessing it.
    pub baseline_accuracy: f64,
    /// The figures of each class.
    pub classes: Vec<ClassFigures>,
    /// For each label, how often each class was predicted.
    pub confusion: Vec<Vec<u64>>,
}

/// How the held-out rows of one class fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassFigures {
    /// The class.
    pub class: String,
    /// The rows that have it as their label.
    pub rows: u64,
    /// The share of those that were found, if there are any.
    pub recall: Option<f64>,
    /// The least recall on new rows. It holds by itself, not together with the other bounds.
    pub reliability: f64,
    /// Of the rows predicted to be of the class, if there are any, the share that are.
    pub precision: Option<f64>,
}

/// Cross-validates the `settings` that gave `model` on this table.
///
/// A bound counts a row as right only if both the fit without it and `model` itself get its label,
/// so that it also covers a `model` that came out worse than the other fits.
pub fn validate(
    model: &Model,
    table: &Table,
    labels: &Labels,
    settings: &Settings,
    folds: Folds,
    risk: Risk,
    observer: &mut dyn FnMut(Refit) -> ControlFlow<()>,
) -> Result<Validation, TrustError> {
    let whole = bind(model, table, labels)?;
    let deal = Deal::new(labels, folds, 0);
    let mut tally = Tally::new(model.classes().len());
    for part in 0..deal.tested {
        let refit = Refit {
            done: part,
            total: deal.tested,
        };
        let fitted = deal.fit(part, (table, labels, settings), || observer(refit))?;
        let fitted = fitted.bind(table)?;
        let (mut unseen, mut seen) = (fitted.cursor(), whole.cursor());
        for row in deal.rows(part, true).into_iter().map(|row| row as usize) {
            let (label, said) = (labels.codes()[row] as usize, unseen.predict(row));
            let right = said.class == label;
            let weight = labels.weights().map_or(1.0, |weights| weights[row]);
            tally.confusion[label][said.class] += 1;
            tally.both_right[label] += u64::from(right && seen.predict(row).class == label);
            tally.weight[usize::from(right)] += weight;
            tally.nats -= said.probabilities[label].max(f64::EPSILON).ln();
        }
    }
    Ok(tally.into_validation(&deal, labels, risk))
}

struct Tally {
    confusion: Vec<Vec<u64>>,
    both_right: Vec<u64>,
    /// Of the wrong rows, and of the right ones.
    weight: [f64; 2],
    nats: f64,
}

impl Tally {
    fn new(classes: usize) -> Self {
        let confusion = vec![vec![0; classes]; classes];
        Self {
            confusion,
            both_right: vec![0; classes],
            weight: [0.0; 2],
            nats: 0.0,
        }
    }

    fn into_validation(self, deal: &Deal, labels: &Labels, risk: Risk) -> Validation {
        let Self {
            confusion,
            both_right,
            weight: [wrong, right],
            nats,
        } = self;
        let share = |part: u64, whole: u64| (whole > 0).then(|| part as f64 / whole as f64);
        let bound = |right: u64, rows: u64| {
            let [trials, errors] = [rows, rows - right].map(|count| count as f64 * TRIALS_PER_ROW);
            Record::new(trials, errors).map_or(0.0, |record| {
                record.clopper_pearson_upper(risk).reliability.get()
            })
        };
        let figures = |(class, name): (usize, &String)| {
            let (rows, found) = (confusion[class].iter().sum(), confusion[class][class]);
            ClassFigures {
                class: name.clone(),
                rows,
                recall: share(found, rows),
                reliability: bound(both_right[class], rows),
                precision: share(found, confusion.iter().map(|said| said[class]).sum()),
            }
        };
        let classes: Vec<_> = labels.classes().iter().enumerate().map(figures).collect();
        let rows = classes.iter().map(|class| class.rows).sum();
        let found = (0..classes.len())
            .map(|class| confusion[class][class])
            .sum();
        let commonest = classes.iter().rev().max_by_key(|class| class.rows);
        Validation {
            folds: deal.parts,
            folds_tested: deal.tested,
            rows,
            accuracy: share(found, rows).unwrap_or(0.0),
            reliability: bound(both_right.iter().sum(), rows),
            weighted_accuracy: labels.weights().map(|_| right / (right + wrong)),
            log_loss: nats / rows as f64,
            baseline_class: commonest
                .map(|class| class.class.clone())
                .unwrap_or_default(),
            baseline_accuracy: commonest
                .and_then(|class| share(class.rows, rows))
                .unwrap_or(0.0),
            classes,
            confusion,
        }
    }
}
