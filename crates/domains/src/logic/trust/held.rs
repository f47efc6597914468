//! What a model says of rows that it has not seen.

use learner_schema::Score;

use crate::logic::learn::search::{Labels, LearnError, Miss};
use crate::logic::{Model, Table, Target};

/// A row, and what was said of it by a model that had not seen its unit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Held {
    pub row: usize,
    pub unit: u32,
    /// The stretch of time that it was tested in, where errors may depend on that. Otherwise it is 0.
    pub stretch: u32,
    /// It is beyond the model's classes if the model does not know it.
    pub label: usize,
    pub said: usize,
    /// The probability of the label.
    pub of_label: f64,
    /// The probability of the class that was said.
    pub of_said: f64,
    /// The probability of the last class, which with two classes says it all.
    pub of_last: f64,
    /// Where the label is an amount, this takes the place of the classes and probabilities.
    pub amount: Option<Miss>,
}

impl Held {
    /// Predicts `rows` of a table. `about` gives the unit and the label of each.
    pub fn all(
        model: &Model,
        (table, labels): (&Table, &Labels),
        stretch: u32,
        rows: &[u32],
        about: impl Fn(usize) -> (u32, usize),
    ) -> Result<Vec<Self>, LearnError> {
        let given = labels.amounts();
        if model.classes().is_empty() != given.is_some() {
            return Err(LearnError::OtherTarget);
        }
        let table = table.take(rows);
        let bound = model.bind(&table)?;
        let mut cursor = bound.cursor();
        let held = |(place, &row): (usize, &u32)| {
            let (said, row) = (cursor.predict(place), row as usize);
            let (unit, label) = about(row);
            let probability = |class: usize| said.probabilities.get(class).copied().unwrap_or(0.0);
            Self {
                row,
                unit,
                stretch,
                label,
                said: said.class,
                of_label: probability(label),
                of_said: probability(said.class),
                of_last: probability(model.classes().len().saturating_sub(1)),
                amount: given.map(|given| Miss::of(given[row], said)),
            }
        };
        let mut held: Vec<Self> = rows.iter().enumerate().map(held).collect();
        if let Target::Durations(_) = model.output() {
            // Each fit has a typical row of its own, so risks compare only as ratios to their mean.
            let risks = held
                .iter()
                .filter_map(|held| Some(held.amount?.predicted.ln()));
            let usual = (risks.sum::<f64>() / held.len() as f64).exp();
            held.iter_mut()
                .flat_map(|held| &mut held.amount)
                .for_each(|miss| miss.predicted /= usual);
        }
        Ok(held)
    }

    pub fn is_right(&self) -> bool {
        self.said == self.label
    }

    /// The probability of one of two classes.
    pub fn of_class(&self, class: usize) -> f64 {
        if class == 1 {
            self.of_last
        } else {
            1.0 - self.of_last
        }
    }

    /// The probability of one of two classes, or else of the class that was said, and whether it came true.
    pub fn forecast(&self, class: Option<usize>) -> (f64, bool) {
        match class {
            Some(class) => (self.of_class(class), self.label == class),
            None => (self.of_said, self.is_right()),
        }
    }

    /// The `value` of this row, as one of the trials of a bound. Every rule, band, class and segment
    /// is bounded as a [`Backtest`](learner_schema::Backtest) of the scores of its rows.
    pub fn scored(&self, value: impl Into<f64>) -> Score {
        Score {
            period: self.stretch,
            ..Score::new(self.unit, value)
        }
    }
}
