//! The commonest class, and the predictors that say nothing else.

use foldhash::HashMap;
use serde::Serialize;
use weigh::logic::Cell;

use crate::cell::Judge;

/// The most true values that are counted. The commonest is all but sure to be among the first.
const MOST_CLASSES: usize = 10_000;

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

#[derive(Default)]
pub(super) struct Habits {
    truths: HashMap<String, u64>,
    rows: u64,
    answers: Vec<Answers>,
}

#[derive(Clone, Default)]
enum Answers {
    #[default]
    None,
    Only(String),
    Several,
}

impl Habits {
    pub fn see_truth(&mut self, text: &str) {
        self.rows += 1;
        if let Some(count) = self.truths.get_mut(text) {
            *count += 1;
        } else if self.truths.len() < MOST_CLASSES {
            self.truths.insert(text.into(), 1);
        }
    }

    pub fn see_answer(&mut self, predictor: usize, text: &str) {
        if predictor >= self.answers.len() {
            self.answers.resize(predictor + 1, Answers::None);
        }
        let answers = &mut self.answers[predictor];
        match answers {
            Answers::None => *answers = Answers::Only(text.into()),
            Answers::Only(first) if !first.eq_ignore_ascii_case(text) => {
                *answers = Answers::Several
            }
            _ => {}
        }
    }

    pub fn commonest(&self, names: &[String], judge: &mut Judge) -> Option<Commonest> {
        let (class, _) = (self.truths.iter()).max_by(|a, b| a.1.cmp(b.1).then(b.0.cmp(a.0)))?;
        let mut is_it =
            |text: &str| judge.is_right(Cell::Text(class), Cell::Text(text)) == Some(true);
        let spellings = self.truths.iter().filter(|(text, _)| is_it(text));
        let accuracy = spellings.map(|(_, count)| count).sum::<u64>() as f64 / self.rows as f64;
        let always = (names.iter().zip(&self.answers))
            .filter(|(_, answers)| matches!(answers, Answers::Only(text) if is_it(text)));
        Some(Commonest {
            class: class.clone(),
            accuracy,
            always_said_by: always.map(|(name, _)| name.clone()).collect(),
        })
    }
}
