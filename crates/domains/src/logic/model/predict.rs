//! What a model says of one row.

use super::{Body, Descriptor, Link, Model, Scorecard, Verdict};
use crate::logic::{Cell, Formula};

/// What a model says of one row. Filling it again allocates nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prediction {
    /// An index into the model's classes.
    pub class: usize,
    /// One for each class.
    pub probabilities: Vec<f64>,
    /// From 0: the rule that decided and the others that hold among those joined to it by OR, or
    /// the scorecard's lines that gave points.
    pub fired: Vec<usize>,
    /// A scorecard's total, as it is added up from the printed points.
    pub total: Option<f64>,
}

impl Model {
    /// Predicts a row, given as one cell for each field. A cell of the wrong kind passes no test.
    pub fn predict_row(&self, row: &[Cell<'_>], into: &mut Prediction) {
        let number = |column: usize| row.get(column).map_or(f64::NAN, |cell| cell.number());
        self.decide(|_, formula| formula.holds(row), number, into);
    }

    /// The class alone, which is quicker than its probability, for the `cell` in each column.
    pub(in crate::logic) fn classify<'a>(&self, cell: impl Fn(usize) -> Cell<'a>) -> usize {
        match &self.body {
            Body::Formula(list) => {
                let rule = list.rules.iter().find(|rule| rule.when.holds_for(&cell));
                rule.map_or(&list.otherwise, |rule| &rule.then).class
            }
            Body::Scorecard(card) => {
                let mut totals = card.base.clone();
                let holds = |_, formula: &Formula| formula.holds_for(&cell);
                card.add_up(holds, |column| cell(column).number(), &mut totals, |_| {});
                winner(&totals).0
            }
        }
    }

    /// Predicts a row from whether each numbered formula `holds`, and the `number` in a column.
    #[inline]
    pub(super) fn decide(
        &self,
        holds: impl Fn(usize, &Formula) -> bool,
        number: impl Fn(usize) -> f64,
        into: &mut Prediction,
    ) {
        into.fired.clear();
        into.total = None;
        match &self.body {
            Body::Formula(list) => {
                let mut decided: Option<&Verdict> = None;
                for (index, rule) in list.rules.iter().enumerate() {
                    if decided.is_some_and(|verdict| verdict.class != rule.then.class) {
                        break;
                    }
                    if holds(index, &rule.when) {
                        decided.get_or_insert(&rule.then);
                        into.fired.push(index);
                    }
                }
                let verdict = decided.unwrap_or(&list.otherwise);
                into.class = verdict.class;
                into.probabilities.clone_from(&verdict.probabilities);
            }
            Body::Scorecard(card) => {
                let totals = &mut into.probabilities;
                totals.clone_from(&card.base);
                card.add_up(holds, number, totals, |index| into.fired.push(index));
                into.total = Some(match totals[..] {
                    [first, second] => second - first,
                    _ => winner(totals).1,
                });
                into.class = card.settle(totals);
            }
        }
    }
}

/// The first class with the most points, and that total.
fn winner(totals: &[f64]) -> (usize, f64) {
    let most = totals.iter().copied().fold(f64::MIN, f64::max);
    let first = totals
        .iter()
        .position(|total| *total >= most - Scorecard::TIE);
    (first.unwrap_or(0), most)
}

impl Scorecard {
    /// Totals this close are a tie, so that sums by hand, in decimals and in binary all agree.
    pub const TIE: f64 = 1e-9;

    /// Adds the points of each line to `totals`, and names those that `fired`.
    #[inline]
    fn add_up(
        &self,
        holds: impl Fn(usize, &Formula) -> bool,
        number: impl Fn(usize) -> f64,
        totals: &mut [f64],
        mut fired: impl FnMut(usize),
    ) {
        for (index, term) in self.terms.iter().enumerate() {
            let units = match term.descriptor {
                Descriptor::When(ref formula) => f64::from(holds(index, formula)),
                Descriptor::Slope {
                    column,
                    low,
                    high,
                    empty,
                } => {
                    let number = number(column);
                    (if number.is_nan() { empty } else { number }).clamp(low, high) - low
                }
            };
            if units != 0.0 {
                fired(index);
                for &(class, points) in &term.points {
                    totals[class] += points * units;
                }
            }
        }
    }

    /// Turns totals into probabilities, and gives the winner.
    fn settle(&self, totals: &mut [f64]) -> usize {
        let (winner, most) = winner(totals);
        let lead = most / self.points_per_bit;
        for total in totals.iter_mut() {
            let bits = *total / self.points_per_bit;
            *total = match self.link {
                Link::Shared { .. } => (bits - lead).exp2(),
                // 1 / (1 + 2^-bits), scaled so that the winner's cannot underflow.
                Link::EachAgainstRest => {
                    let scale = lead.min(0.0);
                    1.0 / (scale.exp2() + (scale - bits).exp2())
                }
            };
        }
        let blend = match self.link {
            Link::Shared { blend } => blend,
            Link::EachAgainstRest => 0.0,
        };
        let scale = (1.0 - blend) / totals.iter().sum::<f64>();
        let floor = blend / totals.len() as f64;
        for share in totals {
            *share = *share * scale + floor;
        }
        winner
    }
}
