//! What a model predicts, and all that depends on that when it predicts.
//!
//! A model's body gives each row a verdict or some totals of points. The [`Target`] turns those into
//! the numbers that are said of the row. Nothing else in prediction asks which target it is.

use super::amounts::Amounts;
use super::card::Scorecard;
use super::list::Verdict;
use super::predict::Prediction;

/// What a model predicts.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// One of some classes, with the probability of each.
    Classes {
        /// The classes, as they were typed.
        names: Vec<String>,
        /// For each class, the cost of missing one of its rows, if costs were given.
        costs: Option<Vec<f64>>,
    },
    /// A number, with a low and a high end.
    Amounts(Box<Amounts>),
}

impl From<Amounts> for Target {
    fn from(amounts: Amounts) -> Self {
        Self::Amounts(Box::new(amounts))
    }
}

impl From<Vec<String>> for Target {
    fn from(names: Vec<String>) -> Self {
        Self::Classes { names, costs: None }
    }
}

impl Target {
    /// The classes, as they were typed. Other targets have none.
    pub fn classes(&self) -> &[String] {
        match self {
            Self::Classes { names, .. } => names,
            _ => &[],
        }
    }

    /// How rules or points give a number, unless they give a class.
    #[inline]
    pub fn amounts(&self) -> Option<&Amounts> {
        match self {
            Self::Classes { .. } => None,
            Self::Amounts(amounts) => Some(amounts),
        }
    }

    /// The amount of each verdict, or the one that a scorecard starts from. Classes have none.
    pub(in crate::logic) fn levels(&self) -> &[f64] {
        self.amounts().map_or(&[], |amounts| &amounts.levels)
    }

    /// How many numbers are said of a row: the probability of each class, or an amount with its low
    /// and its high end.
    pub fn numbers_per_row(&self) -> usize {
        match self {
            Self::Classes { names, .. } => names.len(),
            Self::Amounts(_) => 3,
        }
    }

    /// Writes the numbers of a row that has this `verdict`.
    #[inline]
    pub(super) fn numbers_of_verdict(&self, verdict: &Verdict, numbers: &mut [f64]) {
        match self {
            Self::Classes { .. } => (numbers.iter_mut().zip(verdict.shares()))
                .for_each(|(number, share)| *number = share),
            Self::Amounts(amounts) => {
                numbers.copy_from_slice(&amounts.estimate(verdict.class, 0.0).to_array());
            }
        }
    }

    /// Writes the numbers of a row that has these `totals` on a `card`.
    #[inline]
    pub(super) fn numbers_of_totals(&self, card: &Scorecard, totals: &[f64], numbers: &mut [f64]) {
        match self {
            Self::Classes { .. } => card.probabilities(totals, numbers),
            Self::Amounts(amounts) => {
                numbers.copy_from_slice(&amounts.estimate(0, totals[0]).to_array());
            }
        }
    }

    /// Completes what is `said` of a row, whose verdict or totals are known.
    pub(super) fn settle(&self, said: &mut Prediction) {
        let (level, total) = said.level_and_total();
        said.amount = None;
        if let Some(amounts) = self.amounts() {
            let prediction = amounts.moved(amounts.levels[level], total);
            said.amount = Some(amounts.widened(prediction, said.widening));
            said.typical = amounts.typical(level, total);
            said.total = said.total.map(|_| amounts.change(total));
        }
    }

    /// Points as they are printed: as they stand, in the amount's unit, or as a percentage.
    pub fn shown(&self, points: f64) -> f64 {
        match self.amounts() {
            Some(amounts) => amounts.shown(points),
            None => (points * 1e9).round() / 1e9 + 0.0,
        }
    }
}
