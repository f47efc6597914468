//! A short way to write a [`Loss`] that looks at one row at a time.

use std::fmt::Debug;

use super::loss::{Baseline, Label, Labels, Likelihood, Loss, Noise, Total};
use crate::RowSet;

/// A card prints this many points for a score of 1.
const POINTS_PER_SCORE: f64 = 100.0;

/// The code of one label, given one score. It is a [`Loss`] whose descriptions are cards, with 100
/// points for a score of 1. `examples/visits.rs` has one for counts.
pub trait RowLoss: Clone + Debug + Send + Sync + 'static {
    /// What one observation of `label` costs at this `score`.
    fn cost(&self, label: Label, score: f64) -> RowCost;

    /// What a score says of the label. By default that is the score itself.
    fn prediction(&self, score: f64) -> f64 {
        score
    }
}

/// The length of a label, and how it changes with the score.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RowCost {
    /// Minus the log likelihood. It must not be negative.
    pub nats: f64,
    /// The derivative of `nats` in the score.
    pub slope: f64,
    /// Its second derivative, or any positive stand-in for that.
    pub curvature: f64,
}

impl<L: RowLoss> Loss for L {
    fn scores(&self) -> usize {
        1
    }

    fn points_per_score(&self) -> f64 {
        POINTS_PER_SCORE
    }

    fn baseline(&self, statistics: &[f64]) -> Baseline {
        let mut baseline = Baseline::of_one_score(statistics[0], 0.0);
        baseline.bits /= 2.0;
        baseline
    }

    fn labels(&self, labels: &[Label], _: usize) -> Box<dyn Labels> {
        Box::new(RowLabels(self.clone(), labels.to_vec()))
    }

    fn to_prediction(&self, scores: &mut [f64], _: f64) {
        scores[0] = self.prediction(scores[0]);
    }
}

#[derive(Debug)]
struct RowLabels<L>(L, Vec<Label>);

impl<L: RowLoss> RowLabels<L> {
    /// The cost of a row, times its weight. The loss never sees a row that takes no part.
    fn cost(&self, row: usize, score: f64) -> RowCost {
        let (label, weight) = (self.1[row], f64::from(self.1[row].weight));
        if weight == 0.0 {
            return RowCost::default();
        }
        let cost = self.0.cost(label, score);
        RowCost {
            nats: weight * cost.nats,
            slope: weight * cost.slope,
            curvature: weight * cost.curvature,
        }
    }
}

impl<L: RowLoss> Labels for RowLabels<L> {
    fn statistics(&self, rows: &RowSet, among: &RowSet) -> Vec<f64> {
        let weight = |row: usize| f64::from(self.1[row].weight);
        vec![(rows & among).iter().map(weight).sum()]
    }

    fn likelihood<'a>(&'a self, scores: &'a [f32], _: &Noise) -> Box<dyn Likelihood + 'a> {
        let cost = |(row, &score): (usize, &f32)| self.cost(row, score.into());
        Box::new(RowCosts {
            labels: self,
            scores,
            costs: scores.iter().enumerate().map(cost).collect(),
        })
    }
}

struct RowCosts<'a, L> {
    labels: &'a RowLabels<L>,
    scores: &'a [f32],
    costs: Vec<RowCost>,
}

impl<L: RowLoss> Likelihood for RowCosts<'_, L> {
    fn total(&self) -> Total {
        Total {
            nats: self.costs.iter().map(|cost| cost.nats).sum(),
            ..Total::default()
        }
    }

    fn gradient(&self, _: usize, gradient: &mut [f32]) {
        for (part, cost) in gradient.iter_mut().zip(&self.costs) {
            *part = -cost.slope as f32;
        }
    }

    fn information(&self, _: (usize, usize), information: &mut [f32]) {
        for (part, cost) in information.iter_mut().zip(&self.costs) {
            *part = cost.curvature as f32;
        }
    }

    fn savings(&self, shifts: &[(usize, f64)], shifted: &RowSet, savings: &mut [f32]) {
        for (row, saving) in savings.iter_mut().enumerate().take(shifted.rows()) {
            let sign = if shifted.contains(row) { -1.0 } else { 1.0 };
            let other = f64::from(self.scores[row]) + sign * shifts[0].1;
            *saving = (sign * (self.costs[row].nats - self.labels.cost(row, other).nats)) as f32;
        }
    }
}
