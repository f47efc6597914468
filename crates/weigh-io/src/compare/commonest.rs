//! The commonest class, and the predictors that say nothing else.

use foldhash::HashMap;
use serde::Serialize;
use weigh::logic::Cell;

use super::tuning::{COUNTED_CLASSES, ENOUGH_CHANGES, FIRST_CHANGES};
use crate::cell::Judge;

/// What a predictor gets for knowing nothing but the commonest class.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Commonest {
    /// The class.
    pub class: String,
    /// Its share of the true values.
    pub accuracy: f64,
    /// The predictors that always say it.
    pub always_said_by: Vec<String>,
}

/// The true classes so far, and what each predictor has said.
#[derive(Clone, Default)]
pub(super) struct Classes {
    truths: HashMap<String, u64>,
    rows: u64,
    /// The latest true value, and how often that has changed.
    latest: String,
    changes: u64,
    /// Each predictor's first answer, and whether it has given any other.
    answers: Vec<Option<(String, bool)>>,
}

impl Classes {
    pub fn see_truth(&mut self, text: &str) {
        if self.latest != text {
            self.changes += u64::from(self.rows > 0);
            text.clone_into(&mut self.latest);
        }
        self.rows += 1;
        if let Some(count) = self.truths.get_mut(text) {
            *count += 1;
        } else if self.truths.len() < COUNTED_CLASSES {
            self.truths.insert(text.into(), 1);
        }
    }

    pub fn see_answer(&mut self, predictor: usize, text: &str) {
        if predictor >= self.answers.len() {
            self.answers.resize(predictor + 1, None);
        }
        let (first, varies) = self.answers[predictor].get_or_insert_with(|| (text.into(), false));
        *varies = *varies || !first.eq_ignore_ascii_case(text);
    }

    /// Whether the rows so far may be only a few long runs of the truth, as in a log that is sorted
    /// by class. A truth that has not changed yet is one unfinished run.
    pub fn may_be_few_runs(&self) -> bool {
        if self.rows == 0 || self.changes >= ENOUGH_CHANGES {
            return false;
        }
        // Among independent rows, nearly each of another class brings a change or two.
        let others = self.rows - self.truths.values().max().unwrap_or(&0);
        self.changes < FIRST_CHANGES || others > 2 * self.changes
    }

    pub fn commonest(&self, names: &[String], judge: &mut Judge) -> Option<Commonest> {
        let (class, _) = (self.truths.iter()).max_by(|a, b| a.1.cmp(b.1).then(b.0.cmp(a.0)))?;
        let mut is_it =
            |text: &str| judge.is_right(Cell::Text(class), Cell::Text(text)) == Some(true);
        let spellings = self.truths.iter().filter(|(text, _)| is_it(text));
        let accuracy = spellings.map(|(_, count)| count).sum::<u64>() as f64 / self.rows as f64;
        let always = (names.iter().zip(&self.answers))
            .filter(|(_, answers)| matches!(answers, Some((text, false)) if is_it(text)));
        Some(Commonest {
            class: class.clone(),
            accuracy,
            always_said_by: always.map(|(name, _)| name.clone()).collect(),
        })
    }
}
