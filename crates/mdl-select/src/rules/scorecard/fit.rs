//! The weights and blend that minimise Q for a given structure.

use std::iter::zip;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::sweep::Sweep;
use crate::rules::card::{Card, Slot};
use crate::rules::feature::Feature;
use crate::rules::interrupted::Interrupted;
use crate::rules::question::{Curvature, Fit, FitSums, Quadratic};
use crate::rules::search::SearchState;
use crate::rules::tuning::card::{
    BLEND_PSEUDO_COUNTS, JOINT_SLOTS, MAX_STEP, MAX_WEIGHT_VARIANCE, STEPS_PER_CURVATURE,
    VARIANCE_PSEUDO_COUNT, WEIGHT_VARIANCE,
};

/// The normal prior of the weights, which is their code, and whether the blend may move.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Prior {
    /// One over the variance: for conjunctions, then for ramps.
    pub ridges: [f64; 2],
    pub free_blend: bool,
}

impl Default for Prior {
    fn default() -> Self {
        Self {
            ridges: [1.0 / WEIGHT_VARIANCE; 2],
            free_blend: false,
        }
    }
}

/// The place of a slot's feature in [`Prior::ridges`].
fn kind(features: &[Feature], slot: Slot) -> usize {
    usize::from(features[slot.feature].when().is_none())
}

impl Prior {
    pub fn ridge_of(self, features: &[Feature], slot: Slot) -> f64 {
        self.ridge(&features[slot.feature])
    }

    pub fn ridge(self, feature: &Feature) -> f64 {
        match feature.when() {
            // Starting scores are all but free.
            Some(when) if when.literals().is_empty() => 1e-3,
            when => self.ridges[usize::from(when.is_none())],
        }
    }

    /// The prior whose variances are those of the weights (MacKay's rule), if it differs enough to
    /// refit. Each kind leans to both together, and both lean to the default.
    pub fn adapted(self, fitted: &Fitted) -> Option<Self> {
        let mut squares = [0.0; 2];
        for (slot, weight) in fitted.card.entries().filter(|(slot, _)| slot.feature > 0) {
            squares[kind(&fitted.card.features, slot)] += weight * weight;
        }
        let ridge = |determined: f64, squares: f64, usual: f64| {
            ((determined + VARIANCE_PSEUDO_COUNT) / (squares + VARIANCE_PSEUDO_COUNT / usual))
                .max(1.0 / MAX_WEIGHT_VARIANCE)
        };
        let determined = fitted.determined;
        let sum = |of_kinds: [f64; 2]| of_kinds[0] + of_kinds[1];
        let both = ridge(sum(determined), sum(squares), 1.0 / WEIGHT_VARIANCE);
        let ridges = [0, 1].map(|kind| ridge(determined[kind], squares[kind], both));
        let differs = (0..2).any(|kind| (ridges[kind] / self.ridges[kind]).ln().abs() > 0.25);
        differs.then_some(Self { ridges, ..self })
    }

    /// The nats by which the weights are less likely than zeros.
    pub fn weight_nats(self, card: &Card) -> f64 {
        let square =
            |(slot, weight): (Slot, f64)| self.ridge_of(&card.features, slot) * weight * weight;
        0.5 * card.entries().map(square).sum::<f64>()
    }

    /// The nats that the prior adds to those of the labels.
    pub fn penalty(self, card: &Card) -> f64 {
        let ((wild, tame), blend) = (BLEND_PSEUDO_COUNTS, card.noise.blend);
        self.weight_nats(card) - wild * blend.ln() - tame * (1.0 - blend).ln()
    }
}

/// A card at its best weights.
#[derive(Clone, Debug)]
pub(super) struct Fitted {
    pub card: Arc<Card>,
    /// The nats of the labels.
    pub nats: f64,
    /// The nats of sending the weights as finely as they are known (Laplace's approximation).
    pub precision: f64,
    /// How many weights the rows determine, rather than the prior, of each kind.
    pub determined: [f64; 2],
}

/// Groups of slots whose joint curvature is worked out: all together, or by score if too many.
pub(super) fn groups(slots: &[Slot]) -> Vec<Vec<Slot>> {
    if slots.len() <= JOINT_SLOTS {
        return vec![slots.to_vec()];
    }
    let by_score = slots.chunk_by(|a, b| a.score == b.score);
    by_score.map(<[Slot]>::to_vec).collect()
}

/// The quadratic model of each group that was `asked` about, with the card's own slots active. The
/// first features must be the card's. Also the nats of sending the card's weights.
pub(super) fn sweeps(asked: &Curvature, sums: &[Quadratic], prior: Prior) -> (Vec<Sweep>, f64) {
    let mut precision = 0.0;
    let sweeps = asked.groups.iter().zip(sums).map(|(group, sums)| {
        let present: Vec<_> = group.iter().map(|&slot| asked.card.weight(slot)).collect();
        let weights: Vec<f64> = present.iter().map(|weight| weight.unwrap_or(0.0)).collect();
        let ridge = |&slot: &Slot| prior.ridge_of(&asked.features, slot);
        let ridges = group.iter().map(ridge).collect();
        let mut sweep = Sweep::new(&sums.gradient, &sums.information, &weights, ridges);
        let starts = group.iter().positions(|slot| slot.feature == 0);
        starts.for_each(|i| sweep.toggle(i));
        for i in (0..group.len()).filter(|&i| group[i].feature > 0 && present[i].is_some()) {
            precision += sweep.precision(i, sweep.curvature(i));
            sweep.toggle(i);
        }
        sweep
    });
    (sweeps.collect(), precision)
}

/// A card, and the objective there. Its coordinates are the weights, then the blend's log odds,
/// then the loss's own parameters.
struct Point {
    card: Arc<Card>,
    nats: f64,
    objective: f64,
    /// Minus the gradient of the objective.
    downhill: Vec<f64>,
    /// The curvature in each coordinate after the weights.
    noise_curvatures: Vec<f64>,
}

impl Point {
    fn new(sums: FitSums, card: Arc<Card>, prior: Prior) -> Self {
        let pulls = (card.entries()).map(|(slot, own)| prior.ridge_of(&card.features, slot) * own);
        let mut downhill = Vec::from_iter(zip(sums.gradient, pulls).map(|(own, pull)| own - pull));
        let ((wild, tame), blend) = (BLEND_PSEUDO_COUNTS, card.noise.blend);
        let stretch = blend * (1.0 - blend);
        let gradient = stretch * sums.blend.value + wild * (1.0 - blend) - tame * blend;
        downhill.push(if prior.free_blend { gradient } else { 0.0 });
        // Adding the gradient's size keeps the first step in each of these below 1.
        let mut noise_curvatures =
            vec![stretch * (stretch * sums.blend.weight + wild + tame) + gradient.abs()];
        for parameter in sums.parameters {
            downhill.push(parameter.value);
            noise_curvatures.push(parameter.weight + parameter.value.abs() + f64::EPSILON);
        }
        Self {
            nats: sums.nats,
            objective: sums.nats + prior.penalty(&card),
            card,
            downhill,
            noise_curvatures,
        }
    }

    fn moved(&self, step: &[f64]) -> Arc<Card> {
        let mut card = Card::clone(&self.card);
        let mut log_odds = 0.0f64;
        let coordinates =
            (card.weights.iter_mut().chain([&mut log_odds])).chain(&mut card.noise.parameters);
        zip(coordinates, step).for_each(|(coordinate, step)| *coordinate += step);
        let odds = card.noise.blend / (1.0 - card.noise.blend) * log_odds.exp();
        card.noise.blend = (odds / (1.0 + odds)).clamp(1e-7, 0.99);
        Arc::new(card)
    }
}

pub(super) fn dot(first: &[f64], second: &[f64]) -> f64 {
    zip(first, second).map(|(a, b)| a * b).sum()
}

fn add_scaled(sums: &mut [f64], factor: f64, more: &[f64]) {
    zip(sums, more).for_each(|(sum, more)| *sum += factor * more);
}

/// Fits `card`, without the slots whose weights would go against the search's directions.
pub(super) fn refit(
    search: &mut SearchState<'_>,
    mut card: Card,
    prior: Prior,
    tolerance: f64,
) -> Result<Fitted, Interrupted> {
    loop {
        let fitted = fit_all(search, card, prior, tolerance)?;
        let (all, directions) = (&fitted.card, search.directions);
        card = all.only(|slot, own| directions.admit(&all.features[slot.feature], slot.score, own));
        if card.slots.len() == all.slots.len() {
            return Ok(fitted);
        }
    }
}

/// Fits by L-BFGS, which starts from the inverse of the Fisher information, and renews it now and
/// then. It ends when a step promises less than `tolerance` nats.
fn fit_all(
    search: &mut SearchState<'_>,
    card: Card,
    prior: Prior,
    tolerance: f64,
) -> Result<Fitted, Interrupted> {
    let mut asked = Curvature {
        groups: groups(&card.slots),
        features: card.features.clone(),
        card: Arc::new(card),
    };
    let (sums, mut quadratics) = search.ask_both(Fit(asked.card.clone()), asked.clone())?;
    let mut point = Point::new(sums, asked.card.clone(), prior);
    // Sums in single precision cannot show smaller gains.
    let tolerance = tolerance + 1e-6 * point.nats;
    let mut renewals = 0;
    loop {
        let (sweeps, precision) = sweeps(&asked, &quadratics, prior);
        let settled;
        (point, settled) = descend(search, point, prior, &sweeps, tolerance)?;
        renewals += 1;
        if settled || renewals == 4 {
            let mut determined = [0.0; 2];
            for (group, sweep) in asked.groups.iter().zip(&sweeps) {
                for (i, &slot) in zip(0.., group).filter(|(_, slot)| slot.feature > 0) {
                    determined[kind(&asked.features, slot)] +=
                        1.0 - prior.ridge_of(&asked.features, slot) / sweep.curvature(i);
                }
            }
            return Ok(Fitted {
                card: point.card,
                nats: point.nats,
                precision,
                determined,
            });
        }
        asked.card = point.card.clone();
        quadratics = search.ask(asked.clone())?;
    }
}

/// A few steps down, and whether they reached the bottom.
fn descend(
    search: &mut SearchState<'_>,
    mut point: Point,
    prior: Prior,
    sweeps: &[Sweep],
    tolerance: f64,
) -> Result<(Point, bool), Interrupted> {
    // Each earlier step, the change in the gradient over it, and their product.
    let mut history: Vec<(Vec<f64>, Vec<f64>, f64)> = Vec::new();
    for _ in 0..STEPS_PER_CURVATURE {
        let mut step = point.downhill.clone();
        let mut factors = Vec::new();
        for (moved, change, product) in history.iter().rev() {
            let factor = dot(moved, &step) / product;
            add_scaled(&mut step, -factor, change);
            factors.push(factor);
        }
        let mut rest = &mut step[..];
        for sweep in sweeps {
            let (own, later) = rest.split_at_mut(sweep.active.len());
            sweep.solve(own);
            rest = later;
        }
        for (step, curvature) in rest.iter_mut().zip(&point.noise_curvatures) {
            *step /= curvature;
        }
        for ((moved, change, product), factor) in history.iter().zip(factors.iter().rev()) {
            let factor = factor - dot(change, &step) / product;
            add_scaled(&mut step, factor, moved);
        }
        let promised = 0.5 * dot(&step, &point.downhill);
        if promised.is_nan() || promised < tolerance {
            return Ok((point, true));
        }
        let longest = step.iter().map(|step| step.abs()).fold(0.0, f64::max);
        let mut scale = (MAX_STEP / longest).min(1.0);
        let mut descent = 2.0 * promised;
        let next = loop {
            step.iter_mut().for_each(|step| *step *= scale);
            descent *= scale;
            let card = point.moved(&step);
            let next = Point::new(search.ask(Fit(card.clone()))?, card, prior);
            let rise = next.objective - point.objective;
            if rise < 0.0 {
                break next;
            }
            if descent < tolerance {
                return Ok((point, true));
            }
            // The bottom of the parabola through what is known.
            scale = (0.5 * descent / (rise + descent)).max(0.1);
        };
        let mut change = point.downhill.clone();
        add_scaled(&mut change, -1.0, &next.downhill);
        let product = dot(&step, &change);
        if product > 1e-9 {
            history.push((step, change, product));
        }
        point = next;
    }
    Ok((point, false))
}
