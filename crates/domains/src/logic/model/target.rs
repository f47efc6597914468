//! What a model predicts, and all that depends on that when it predicts.
//!
//! A model's body gives each row a verdict or some totals of points. The [`Target`] turns those into
//! the numbers that are said of the row. Nothing else in prediction asks which target it is.

use super::amounts::{Amounts, Effects, Estimate, tidy, to_digits};
use super::durations::Durations;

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

    /// The names of the numbers of an [`Estimate`] that say something, in the order of its array.
    pub fn estimate_names(&self) -> &'static [&'static str] {
        match self {
            Self::Amounts(_) => &["prediction", "low", "high"],
            _ => &["prediction"],
        }
    }

    /// What is predicted of a row with this level, total of points and exposure, unless it is a
    /// class. The margins are multiplied by `widening`.
    #[inline]
    pub(super) fn estimate(
        &self,
        (level, total): (usize, f64),
        exposure: f64,
        widening: f64,
    ) -> Option<Estimate> {
        let amounts = self.amounts()?;
        let amount = amounts.moved(amounts.levels[level], total) * exposure;
        let Self::Durations(durations) = self else {
            return Some(amounts.widened(amount, widening));
        };
        let chance = |time| durations.hazard.chance(amount, time);
        Some([durations.within.map_or(amount, chance); 3].into())
    }

    /// Whether points add to the logarithm of a number, and so are shown as percentages.
    pub(in crate::logic) fn multiplies(&self) -> bool {
        matches!(self.amounts(), Some(amounts) if amounts.effects == Effects::Multiply)
    }

    /// The points near these that are printed with three digits.
    pub(in crate::logic) fn rounded(&self, points: f64) -> f64 {
        match to_digits(self.shown(points), 3) {
            percentage if self.multiplies() => (percentage.max(-99.9) / 100.0).ln_1p(),
            shown => shown,
        }
    }

    /// Points as they are printed: as they stand, in the amount's unit, or as a percentage.
    pub fn shown(&self, points: f64) -> f64 {
        match self.amounts() {
            Some(amounts) => tidy(amounts.change(points)),
            None => (points * 1e9).round() / 1e9 + 0.0,
        }
    }
}
