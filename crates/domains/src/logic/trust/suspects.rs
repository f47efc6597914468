//! Rows whose labels are probably wrong.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::folds::Deal;
use super::{Folds, Refit, TrustError, bind, is_trial};
use crate::logic::learn::{Labels, Settings};
use crate::logic::{Model, Table};

/// The rows are dealt into folds again until about this many have been judged, up to three times.
const ENOUGH_JUDGED: usize = 60_000;
const FOLDS: usize = 5;

/// A labelled row, and how the evidence bears on its label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    /// The row, from 0.
    pub row: usize,
    /// Its label, as an index into the classes.
    pub label: usize,
    /// The class that the model gives it.
    pub likely: usize,
    /// The probability of its label: the mean over the model and fits that did not see the row.
    pub probability: f64,
    /// Whether the label is probably wrong: the model gives another class, and the row's cells
    /// make its label less probable than it is for a row picked at random.
    pub doubted: bool,
    /// The model's rules, from 0, that speak for `likely` over the label, the strongest first.
    pub rules: Vec<usize>,
}

/// The doubted rows, worst first, followed by all other labelled rows if `all`.
///
/// `model` was learned from this table with these `settings`. It gives the likely labels and the
/// rules, while the order also comes from further fits, each without the rows that it judges.
pub fn suspects(
    model: &Model,
    table: &Table,
    labels: &Labels,
    settings: &Settings,
    all: bool,
    observer: &mut dyn FnMut(Refit) -> ControlFlow<()>,
) -> Result<Vec<Suspect>, TrustError> {
    let whole = bind(model, table, labels)?;
    let label = |row: usize| labels.codes()[row] as usize;
    let trials = || (0..table.rows()).filter(|&row| is_trial(labels, row));

    let mut unseen = vec![0.0; table.rows()];
    let deals = (ENOUGH_JUDGED / table.rows().max(1)).clamp(1, 3);
    for round in 0..deals {
        let deal = Deal::new(labels, Folds::Exactly(FOLDS), round as u32);
        for part in 0..deal.tested {
            let refit = Refit {
                done: round * deal.tested + part,
                total: deals * deal.tested,
            };
            let fitted = deal.fit(part, (table, labels, settings), || observer(refit))?;
            let fitted = fitted.bind(table)?;
            let mut cursor = fitted.cursor();
            for row in deal.rows(part, true).into_iter().map(|row| row as usize) {
                unseen[row] += cursor.predict(row).probabilities[label(row)];
            }
        }
    }

    let mut shares = vec![0.0; model.classes().len()];
    let count = trials().count() as f64;
    trials().for_each(|row| shares[label(row)] += count.recip());
    let mut cursor = whole.cursor();
    let judge = |row: usize| {
        let (label, said) = (label(row), cursor.predict(row));
        let probability = (unseen[row] + said.probabilities[label]) / (deals + 1) as f64;
        let doubted = model.rules() > 0 && said.class != label && probability < shares[label];
        let likely = said.class;
        (doubted || all).then(|| Suspect {
            row,
            label,
            likely,
            probability,
            doubted,
            rules: cursor.witnesses(row, label),
        })
    };
    let mut found: Vec<_> = trials().filter_map(judge).collect();
    found.sort_by(|a, b| a.probability.total_cmp(&b.probability));
    Ok(found)
}
