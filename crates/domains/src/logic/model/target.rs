//! What a model predicts, and all that depends on that when it predicts.
//!
//! A model's body gives each row a verdict or some totals of points. The [`Target`] turns those into
//! the numbers that are said of the row. Nothing else in prediction asks which target it is.

use super::amounts::{Amounts, Effects, Estimate};
use super::card::Scorecard;
use super::durations::Durations;
use super::list::Verdict;
use super::prediction::Prediction;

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
    /// The risk of an event, or its chance within some time.
    Durations(Box<Durations>),
}

impl From<Amounts> for Target {
    fn from(amounts: Amounts) -> Self {
        Self::Amounts(Box::new(amounts))
    }
}

impl From<Durations> for Target {
    fn from(durations: Durations) -> Self {
        Self::Durations(Box::new(durations))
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
            Self::Durations(durations) => Some(&durations.risk),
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
            _ => 3,
        }
    }

    /// The names of the numbers of an [`Estimate`] that say something, in the order of its array.
    pub fn estimate_names(&self) -> &'static [&'static str] {
        match self {
            Self::Amounts(_) => &["prediction", "low", "high"],
            _ => &["prediction"],
        }
    }

    /// What is predicted of a row with this level, total of points and exposure, unless it is a class.
    #[inline]
    fn estimate(&self, level: usize, total: f64, exposure: f64) -> Option<Estimate> {
        match self {
            Self::Classes { .. } => None,
            Self::Amounts(amounts) => Some(amounts.estimate(level, total, exposure)),
            Self::Durations(durations) => Some(durations.estimate(level, total)),
        }
    }

    /// Writes the numbers of a row that has this `verdict`.
    #[inline]
    pub(super) fn numbers_of_verdict(&self, verdict: &Verdict, exposure: f64, numbers: &mut [f64]) {
        match self.estimate(verdict.class, 0.0, exposure) {
            Some(estimate) => numbers.copy_from_slice(&estimate.to_array()),
            None => (numbers.iter_mut().zip(verdict.shares()))
                .for_each(|(number, share)| *number = share),
        }
    }

    /// Writes the numbers of a row that has these `totals` on a `card`.
    #[inline]
    pub(super) fn numbers_of_totals(
        &self,
        card: &Scorecard,
        totals: &[f64],
        exposure: f64,
        numbers: &mut [f64],
    ) {
        match self.estimate(0, totals[0], exposure) {
            Some(estimate) => numbers.copy_from_slice(&estimate.to_array()),
            None => card.probabilities(totals, numbers),
        }
    }

    /// Completes what is `said` of a row, whose verdict or totals are known.
    pub(super) fn settle(&self, said: &mut Prediction, exposure: f64) {
        let (level, total) = said.level_and_total();
        (said.amount, said.exposure) = (self.estimate(level, total, exposure), exposure);
        if let Some(amounts) = self.amounts() {
            (said.typical, said.law) = (amounts.typical(level, total) * exposure, amounts.law);
            if said.widening != 1.0 {
                said.amount = said
                    .amount
                    .map(|it| amounts.widened(it.prediction, said.widening));
            }
            said.total = said.total.map(|_| amounts.change(total));
        }
    }

    /// The points near these that are printed with three digits.
    pub(in crate::logic) fn rounded(&self, points: f64) -> f64 {
        let shown: f64 = format!("{:.2e}", self.shown(points))
            .parse()
            .unwrap_or(points);
        match self.amounts().map(|amounts| amounts.effects) {
            Some(Effects::Multiply) => (shown.max(-99.9) / 100.0).ln_1p(),
            _ => shown + 0.0,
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
