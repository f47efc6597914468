//! What a model says of one row.

use super::amounts::{Estimate, Law};
use super::card::Scorecard;
use super::description::{Body, Model};
use super::list::Verdict;
use crate::logic::Cell;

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

/// An empty or absent cell is an exposure of 1.
#[inline]
pub(super) fn exposure_of(cell: Option<f64>) -> f64 {
    cell.filter(|cell| !cell.is_nan()).unwrap_or(1.0)
}

impl Model {
    /// Predicts a row, given as one cell for each field. Texts must be spelt as the rules spell
    /// them, and a cell of the wrong kind passes no test.
    pub fn predict_row(&self, row: &[Cell<'_>], into: &mut Prediction) {
        into.fired.clear();
        into.totals.clear();
        match &self.body {
            Body::Formula(list) => {
                let holds = |index: usize| list.rules[index].when.holds(row);
                let verdict = list.decide(holds, &mut into.fired);
                into.follow(verdict);
            }
            Body::Scorecard(card) => {
                let cell = |column: usize| row.get(column).copied().unwrap_or(Cell::Missing);
                into.totals.extend(card.start());
                for (index, term) in card.terms.iter().enumerate() {
                    let mut fired = false;
                    term.add(&cell, |total, points| {
                        into.totals[total] += points;
                        fired |= points != 0.0;
                    });
                    into.fired.extend(fired.then_some(index));
                }
                into.settle(card, self.classes().len());
            }
        }
        let holding = self.widenings().iter().filter(|it| it.when.holds(row));
        into.widening = holding.map(|it| it.factor).product();
        let exposure = self.exposure().and_then(|column| row.get(column));
        self.output
            .settle(into, exposure_of(exposure.map(|cell| cell.number())));
    }

    /// The class alone, which is quicker than its probability, for the `cell` in each column.
    pub(in crate::logic) fn classify<'a>(&self, cell: impl Fn(usize) -> Cell<'a>) -> usize {
        match &self.body {
            Body::Formula(list) => {
                let rule = list.rules.iter().find(|rule| rule.when.holds_for(&cell));
                rule.map_or(&list.otherwise, |rule| &rule.then).class
            }
            Body::Scorecard(card) => {
                let (mut one, mut many);
                let totals: &mut [f64] = if let [only] = *card.start() {
                    one = [only];
                    &mut one
                } else {
                    many = card.start().to_vec();
                    &mut many
                };
                for term in &card.terms {
                    term.add(&cell, |total, points| totals[total] += points);
                }
                card.class(totals)
            }
        }
    }
}
