//! What a model says of one row.

use super::amounts::{Estimate, Law};
use super::description::{Body, Model};

/// What a model says of one row. Filling it again allocates nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prediction {
    /// An index into the model's classes, or into the levels of its amounts.
    pub class: usize,
    /// One for each class.
    pub probabilities: Vec<f64>,
    /// From 0: the rule that decided and the others that hold among those joined to it by OR, or
    /// the scorecard's lines that gave points.
    pub fired: Vec<usize>,
    /// A scorecard's total, as it is added up from the printed points. With many classes it is
    /// that of the predicted one, and where effects multiply it is a percentage.
    pub total: Option<f64>,
    /// All of a scorecard's totals.
    pub totals: Vec<f64>,
    /// What a model of amounts says.
    pub amount: Option<Estimate>,
    /// The amount of a typical row like this one, which leaves out the tail that the mean allows for.
    pub(in crate::logic) typical: f64,
    /// What the amount is for: the row's exposure, or 1.
    pub(in crate::logic) exposure: f64,
    /// How the amount was taken to scatter.
    pub(in crate::logic) law: Law,
    /// The product of the factors of the widenings that hold.
    pub(in crate::logic) widening: f64,
}

impl Model {
    /// Completes what is `said` of a row, once its totals, its widening and the rules that fired
    /// are known.
    pub(super) fn conclude(&self, said: &mut Prediction, exposure: f64) {
        match &self.body {
            Body::Formula(list) => {
                let rule = said.fired.first().map(|&rule| &list.rules[rule].then);
                let verdict = rule.unwrap_or(&list.otherwise);
                (said.class, said.total) = (verdict.class, None);
                said.probabilities.clear();
                said.probabilities.extend(verdict.shares());
            }
            Body::Scorecard(card) => {
                said.class = card.class(&said.totals);
                let total = said.totals[said.class.min(said.totals.len() - 1)];
                // Rounding takes off the dust that binary arithmetic leaves.
                said.total = Some((total * 1e9).round() / 1e9 + 0.0);
                said.probabilities.resize(self.classes().len(), 0.0);
                card.probabilities(&said.totals, &mut said.probabilities);
            }
        }
        let (level, total) = (said.class, said.totals.first().copied().unwrap_or(0.0));
        said.exposure = exposure;
        said.amount = (self.output).estimate((level, total), exposure, said.widening);
        if let Some(amounts) = self.amounts() {
            said.typical = amounts.moved(amounts.typical_levels[level], total) * exposure;
            (said.total, said.law) = (said.total.map(|_| amounts.change(total)), amounts.law);
        }
    }
}
