//! What a model says of one row.

use super::amounts::{Estimate, Law};
use super::card::Scorecard;
use super::list::Verdict;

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

impl Prediction {
    /// Its level, and its total of points, in a model of amounts.
    pub(in crate::logic) fn level_and_total(&self) -> (usize, f64) {
        (self.class, self.totals.first().copied().unwrap_or(0.0))
    }

    pub(super) fn follow(&mut self, verdict: &Verdict) {
        self.class = verdict.class;
        self.probabilities.clear();
        self.probabilities.extend(verdict.shares());
        self.total = None;
    }

    /// Draws the class and the probabilities from its totals.
    pub(super) fn settle(&mut self, card: &Scorecard, classes: usize) {
        self.class = card.class(&self.totals);
        self.total = Some(card.total(&self.totals, self.class));
        self.probabilities.resize(classes, 0.0);
        card.probabilities(&self.totals, &mut self.probabilities);
    }
}
