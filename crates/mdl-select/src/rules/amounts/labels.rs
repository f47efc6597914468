//! The amounts of a block, and their likelihood.

use itertools::izip;

use super::law::{self, Law};
use super::{Amounts, Effects, levels};
use crate::RowSet;
use crate::rules::kernel::{self, dispatched};
use crate::rules::loss::{Label, Labels, Likelihood, Noise, Total};
use crate::rules::pair::Pair;
use crate::rules::tuning::amounts::MISFIT_LIMIT;

/// An amount that has no logarithm counts as this score, which is wild under any card.
const NO_LOGARITHM: f64 = -30.0;
/// Scores are held within this, so that their squares stay finite.
const FURTHEST: f64 = 1e6;

#[derive(Debug)]
pub(super) struct AmountLabels {
    /// The score that would give each amount.
    targets: Vec<f32>,
    weights: Vec<f32>,
    /// The nats that turn the density of each target into the probability of its amount.
    jacobians: Vec<f32>,
    /// The least σ.
    least: f64,
}

impl AmountLabels {
    pub fn new(loss: &Amounts, labels: &[Label]) -> Self {
        let (centre, unit) = (loss.spread.centre, loss.spread.unit);
        let steps = (unit / loss.step).ln();
        let target = |&Label { value: amount, .. }: &Label| {
            let (score, stretch) = match loss.effects {
                Effects::Add => ((amount - centre) / unit, 0.0),
                Effects::Multiply if amount > 0.0 => ((amount.ln() - centre) / unit, amount.ln()),
                Effects::Multiply => (NO_LOGARITHM, centre),
            };
            let score = score.clamp(-FURTHEST, FURTHEST);
            (score as f32, (steps + stretch) as f32)
        };
        let (targets, jacobians) = labels.iter().map(target).unzip();
        Self {
            targets,
            weights: labels.iter().map(|label| label.weight).collect(),
            jacobians,
            least: loss.least(),
        }
    }
}

impl Labels for AmountLabels {
    fn statistics(&self, rows: &RowSet, among: &RowSet) -> Vec<f64> {
        let rows = rows & among;
        let row = |row: usize| (self.targets[row], self.weights[row], self.jacobians[row]);
        levels::statistics(rows.iter().map(row))
    }

    fn statistic(&self, _: usize, otherwise: &[f32], parts: &mut [f32]) {
        let (level, law) = levels::read_verdict(otherwise);
        for (part, target, weight) in izip!(parts, &self.targets, &self.weights) {
            *part = weight * misfit(law, target - level);
        }
    }

    fn verdict_savings(&self, with: &[f32], without: &[f32], rows: &RowSet, savings: &mut [f32]) {
        let ((with, law), (without, _)) =
            (levels::read_verdict(with), levels::read_verdict(without));
        for row in rows.iter() {
            let target = self.targets[row];
            savings[row] = self.weights[row] * law.saving(target - with, target - without);
        }
    }

    fn likelihood<'a>(&'a self, scores: &'a [f32], noise: &Noise) -> Box<dyn Likelihood + 'a> {
        let variance = law::variance(noise.parameters[0], self.least);
        let law = Law::new(noise.blend, variance.sqrt());
        let mut errors = self.targets.clone();
        kernel::add_scaled(scores, -1.0, &mut errors);
        Box::new(Errors {
            labels: self,
            pulls: pulls(law, &errors, &self.weights),
            errors,
            law,
            free_share: 1.0 - self.least * self.least / variance,
        })
    }
}

/// An error in σ, within limits that keep one row from making a pattern.
#[inline(always)]
fn misfit(law: Law, error: f32) -> f32 {
    (error * law.sharpness).clamp(-MISFIT_LIMIT, MISFIT_LIMIT)
}

/// A block's errors under one card.
struct Errors<'a> {
    labels: &'a AmountLabels,
    errors: Vec<f32>,
    /// Each row's weight, times [`Law::pull`].
    pulls: Vec<f32>,
    law: Law,
    /// The derivative of ln σ in the fitted parameter.
    free_share: f64,
}

impl Likelihood for Errors<'_> {
    fn total(&self) -> Total {
        total(self)
    }

    fn gradient(&self, _: usize, gradient: &mut [f32]) {
        kernel::multiply(&self.pulls, &self.errors, gradient);
    }

    fn information(&self, _: (usize, usize), information: &mut [f32]) {
        information.copy_from_slice(&self.pulls);
    }

    fn misfit(&self, _: usize, excess: &mut [f32], variance: &mut [f32]) {
        let usual = 1.0 + self.law.blend * MISFIT_LIMIT * MISFIT_LIMIT;
        let rows = self.errors.iter().zip(&self.labels.weights);
        for ((excess, variance), (&error, weight)) in excess.iter_mut().zip(variance).zip(rows) {
            (*excess, *variance) = (weight * misfit(self.law, error), weight * usual);
        }
    }

    fn savings(&self, shifts: &[(usize, f64)], shifted: &RowSet, savings: &mut [f32]) {
        toggle(self, shifts[0].1 as f32, shifted, savings);
    }
}

dispatched! {
    fn pulls(law: Law, errors: &[f32], weights: &[f32]) -> Vec<f32> {
        let mut pulls = weights.to_vec();
        for (pull, &error) in pulls.iter_mut().zip(errors) {
            *pull *= law.pull(error);
        }
        pulls
    }

    fn total(view: &Errors<'_>) -> Total {
        let (law, weights) = (view.law, &view.labels.weights);
        let [mut nats, mut in_blend, mut in_width] = [(); 3].map(|()| vec![0.0f32; weights.len()]);
        let gradients = in_blend.iter_mut().zip(&mut in_width);
        for ((nats, (in_blend, in_width)), &error) in nats.iter_mut().zip(gradients).zip(&view.errors) {
            let (density, z) = (law.density(error), error * law.sharpness);
            *nats = -kernel::ln(density);
            *in_blend = (Law::wild(error) - law.tame(error)) / density;
            *in_width = law.trust(error) * (z * z - 1.0);
        }
        let total = kernel::dot(&nats, weights) + kernel::dot(&view.labels.jacobians, weights);
        let mut pair = |gradients: &[f32], scale: f64| {
            kernel::multiply(gradients, gradients, &mut nats);
            Pair { value: scale * kernel::dot(gradients, weights), weight: scale * scale * kernel::dot(&nats, weights) }
        };
        Total { nats: total, blend: pair(&in_blend, 1.0), parameters: vec![pair(&in_width, view.free_share)] }
    }

    fn toggle(view: &Errors<'_>, shift: f32, shifted: &RowSet, savings: &mut [f32]) {
        let mut unshifted = view.errors.clone();
        kernel::add_where(shifted.words(), shift, &mut unshifted);
        for (saving, (&error, weight)) in savings.iter_mut().zip(unshifted.iter().zip(&view.labels.weights)) {
            *saving = weight * view.law.saving(error - shift, error);
        }
    }
}
