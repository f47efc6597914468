//! The loss for classes.
//!
//! Scores give each of the K classes a share p by softmax, and a label has the probability
//! P = (1 − ε)·p + ε/K, where ε is the blend. The Fisher information of the scores is
//! Σₖ cₖ (eₖ − p)(eₖ − p)ᵀ, with cₖ = ((1 − ε)·pₖ)² / Pₖ.

use std::cell::OnceCell;
use std::f64::consts::LN_2;

use itertools::{Itertools, izip};

use super::kernel::{self, dispatched};
use super::loss::{Baseline, Label, Labels, Likelihood, Lists, Loss, Noise, Start, Total};
use super::pair::Pair;
use crate::{RowSet, code};

/// A lead of this many points doubles the odds of a class.
pub const POINTS_PER_BIT: f64 = 10.0;

/// With more classes, their weights among some rows are added up row by row.
const PASSED_CLASSES: usize = 32;

/// The [`Loss`] for labels that are classes, with a score for each.
///
/// On a card, a class's share is proportional to 2^(total / [`POINTS_PER_BIT`]), and its
/// probability is `(1 - blend) * share + blend / classes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Classes(usize);

impl Classes {
    /// For the classes from 0 to `count - 1`.
    ///
    /// # Panics
    ///
    /// Unless there are from 2 to 65,535.
    pub fn new(count: usize) -> Self {
        assert!(
            (2..1 << 16).contains(&count),
            "{count} classes cannot be told apart"
        );
        Self(count)
    }
}

impl Label {
    /// One observation of a class, for [`Classes`].
    pub fn class(class: usize) -> Self {
        Self::new(class as f64)
    }
}

impl Loss for Classes {
    fn scores(&self) -> usize {
        self.0
    }

    fn points_per_score(&self) -> f64 {
        POINTS_PER_BIT / LN_2
    }

    fn to_prediction(&self, scores: &mut [f64], blend: f64) {
        let top = scores.iter().copied().fold(f64::MIN, f64::max);
        let odds: f64 = scores.iter().map(|score| (score - top).exp()).sum();
        for score in scores {
            *score = (1.0 - blend) * (*score - top).exp() / odds + blend / self.0 as f64;
        }
    }

    fn lists(&self) -> Lists<'_> {
        Lists::Classes
    }

    fn baseline(&self, totals: &[f64]) -> Baseline {
        let weight: f64 = totals.iter().sum();
        // Of two classes, only the rarer needs a score.
        let (scored, usual) = match *totals {
            [first, second] => (vec![usize::from(second <= first)], first.max(second)),
            _ => ((0..self.0).collect(), weight / self.0 as f64),
        };
        let start = |class: usize| Start {
            score: class,
            value: ((totals[class] + 0.5) / (usual + 0.5)).ln(),
            usual_gradient: totals[class] / weight,
        };
        Baseline {
            weight,
            starts: scored.into_iter().map(start).collect(),
            parameters: Vec::new(),
            bits: code::regret(self.0, weight.round() as u64).get(),
        }
    }

    fn labels(&self, labels: &[Label], rows: usize) -> Box<dyn Labels> {
        let classes: Vec<u16> = labels.iter().map(|label| label.value as u16).collect();
        let weights: Vec<f32> = labels.iter().map(|label| label.weight).collect();
        let mut members = vec![RowSet::empty(rows); self.0];
        for row in (0..rows).filter(|&row| weights[row] > 0.0) {
            members[usize::from(classes[row])].insert(row);
        }
        Box::new(ClassLabels {
            classes,
            members,
            unweighted: weights.iter().all(|&weight| weight == 0.0 || weight == 1.0),
            weights,
        })
    }
}

#[derive(Debug)]
struct ClassLabels {
    classes: Vec<u16>,
    weights: Vec<f32>,
    /// The rows of each class.
    members: Vec<RowSet>,
    /// Whether every row that takes part weighs 1.
    unweighted: bool,
}

impl Labels for ClassLabels {
    fn statistics(&self, rows: &RowSet, among: &RowSet) -> Vec<f64> {
        // A pass for each class is quicker only while there are few classes.
        if self.members.len() > PASSED_CLASSES {
            let mut weights = vec![0.0; self.members.len()];
            for row in (rows & among).iter() {
                weights[usize::from(self.classes[row])] += f64::from(self.weights[row]);
            }
            return weights;
        }
        let weight = |members: &RowSet| {
            if self.unweighted {
                members.count_and_both(rows, among) as f64
            } else {
                kernel::sum_where((&(members & rows) & among).words(), &self.weights)
            }
        };
        self.members.iter().map(weight).collect()
    }

    fn statistic(&self, class: usize, _: &[f32], parts: &mut [f32]) {
        for (part, weight, &label) in izip!(parts, &self.weights, &self.classes) {
            *part = weight * f32::from(label == class as u16);
        }
    }

    fn verdict_savings(&self, with: &[f32], without: &[f32], rows: &RowSet, savings: &mut [f32]) {
        for row in rows.iter() {
            let class = usize::from(self.classes[row]);
            savings[row] = self.weights[row] * (with[class] - without[class]);
        }
    }

    fn predict(&self, scores: &mut [f32]) {
        softmax(scores, self.weights.len());
    }

    fn likelihood<'a>(&'a self, shares: &'a [f32], noise: &Noise) -> Box<dyn Likelihood + 'a> {
        let keep = (1.0 - noise.blend) as f32;
        let floor = (noise.blend / self.members.len() as f64) as f32;
        let (own, trust) = own_shares(self, shares, keep, floor);
        Box::new(Softmax {
            labels: self,
            shares,
            keep,
            floor,
            own,
            trust,
            information: OnceCell::new(),
        })
    }
}

/// A block's classes under one card.
struct Softmax<'a> {
    labels: &'a ClassLabels,
    /// For each class, its share of each row.
    shares: &'a [f32],
    /// 1 − ε.
    keep: f32,
    /// ε/K.
    floor: f32,
    /// The share of each row's own class.
    own: Vec<f32>,
    /// Each row's weight, times the probability that its label was not drawn at random.
    trust: Vec<f32>,
    /// Σₖ cₖ for each row.
    information: OnceCell<Vec<f32>>,
}

impl Likelihood for Softmax<'_> {
    fn total(&self) -> Total {
        loss_and_blend(self)
    }

    fn gradient(&self, class: usize, gradient: &mut [f32]) {
        score_gradient(self, class, gradient);
    }

    fn information(&self, classes: (usize, usize), information: &mut [f32]) {
        fisher(self, classes, information);
    }

    fn savings(&self, shifts: &[(usize, f64)], shifted: &RowSet, savings: &mut [f32]) {
        let odds = |&(class, shift): &(usize, f64)| (class, shift.clamp(-20.0, 20.0).exp() as f32);
        toggle(
            self,
            &shifts.iter().map(odds).collect_vec(),
            shifted,
            savings,
        );
    }
}

impl Softmax<'_> {
    fn scratch(&self) -> Vec<f32> {
        vec![0.0; self.own.len()]
    }

    #[inline(always)]
    fn shares(&self, class: usize) -> &[f32] {
        &self.shares[class * self.own.len()..][..self.own.len()]
    }

    #[inline(always)]
    fn probability(&self, share: f32) -> f32 {
        self.keep * share + self.floor
    }

    /// cₖ.
    #[inline(always)]
    fn class_information(&self, share: f32) -> f32 {
        (self.keep * share) * (self.keep * share) / self.probability(share)
    }
}

dispatched! {
    fn softmax(scores: &mut [f32], rows: usize) {
        let mut top = scores[..rows].to_vec();
        for class in scores.chunks(rows).skip(1) {
            for (top, &score) in top.iter_mut().zip(class) {
                *top = if score > *top { score } else { *top };
            }
        }
        let mut total = vec![0.0f32; rows];
        for class in scores.chunks_mut(rows) {
            for ((score, top), total) in class.iter_mut().zip(&top).zip(&mut total) {
                *score = kernel::exp(*score - top);
                *total += *score;
            }
        }
        total.iter_mut().for_each(|total| *total = 1.0 / *total);
        for class in scores.chunks_mut(rows) {
            class.iter_mut().zip(&total).for_each(|(share, scale)| *share *= scale);
        }
    }

    fn own_shares(labels: &ClassLabels, shares: &[f32], keep: f32, floor: f32) -> (Vec<f32>, Vec<f32>) {
        let rows = labels.weights.len();
        let mut own = vec![0.0f32; rows];
        for (class, shares) in shares.chunks(rows).enumerate() {
            for ((own, &share), &label) in own.iter_mut().zip(shares).zip(&labels.classes) {
                *own += if label == class as u16 { share } else { 0.0 };
            }
        }
        let mut trust = labels.weights.clone();
        for (trust, own) in trust.iter_mut().zip(&own) {
            *trust *= keep * own / (keep * own + floor);
        }
        (own, trust)
    }

    fn loss_and_blend(view: &Softmax<'_>) -> Total {
        let uniform = 1.0 / view.labels.members.len() as f32;
        let (mut losses, mut gradients) = (view.scratch(), view.scratch());
        for ((loss, gradient), &own) in losses.iter_mut().zip(&mut gradients).zip(&view.own) {
            *loss = -kernel::ln(view.probability(own));
            *gradient = (uniform - own) / view.probability(own);
        }
        let weights = &view.labels.weights;
        let nats = kernel::dot(&losses, weights);
        kernel::multiply(&gradients, &gradients, &mut losses);
        let blend = Pair { value: kernel::dot(&gradients, weights), weight: kernel::dot(&losses, weights) };
        Total { nats, blend, parameters: Vec::new() }
    }

    fn score_gradient(view: &Softmax<'_>, class: usize, gradients: &mut [f32]) {
        let rows = view.shares(class).iter().zip(&view.trust).zip(&view.labels.classes);
        for (gradient, ((share, trust), &label)) in gradients.iter_mut().zip(rows) {
            *gradient = trust * (f32::from(label == class as u16) - share);
        }
    }

    fn total_information(view: &Softmax<'_>) -> Vec<f32> {
        let mut totals = view.scratch();
        for shares in view.shares.chunks(totals.len()) {
            for (total, &share) in totals.iter_mut().zip(shares) {
                *total += view.class_information(share);
            }
        }
        totals
    }

    /// Each row's part in the Fisher information between the scores of two classes.
    fn fisher(view: &Softmax<'_>, classes: (usize, usize), parts: &mut [f32]) {
        let totals = view.information.get_or_init(|| total_information(view));
        let rows = view.shares(classes.0).iter().zip(totals).zip(&view.labels.weights);
        if classes.0 == classes.1 {
            for (part, ((&p, total), weight)) in parts.iter_mut().zip(rows) {
                let c = view.class_information(p);
                *part = weight * (c * (1.0 - p) * (1.0 - p) + (total - c) * p * p);
            }
        } else {
            let rows = rows.zip(view.shares(classes.1));
            for (part, (((&p, total), weight), &q)) in parts.iter_mut().zip(rows) {
                let (c, d) = (view.class_information(p), view.class_information(q));
                *part = weight * (total * p * q - c * q - d * p);
            }
        }
    }

    fn toggle(view: &Softmax<'_>, odds: &[(usize, f32)], cover: &RowSet, savings: &mut [f32]) {
        let mut signs = vec![1.0f32; view.own.len()];
        kernel::add_where(cover.words(), -2.0, &mut signs);
        // The shares of the shifted classes as they are and as they would be, and the row's own.
        let (mut before, mut after, mut own) = (view.scratch(), view.scratch(), view.own.clone());
        for &(class, factor) in odds {
            let inverse = 1.0 / factor;
            let rows = view.shares(class).iter().zip(&signs).zip(&view.labels.classes);
            let totals = before.iter_mut().zip(&mut after).zip(&mut own);
            for (((before, after), own), ((share, &sign), &label)) in totals.zip(rows) {
                let factor = if sign > 0.0 { factor } else { inverse };
                *before += share;
                *after += share * factor;
                *own *= if label == class as u16 { factor } else { 1.0 };
            }
        }
        for ((own, before), after) in own.iter_mut().zip(&before).zip(&after) {
            *own = (*own / ((1.0 - before).max(1e-7) + after)).min(1.0);
        }
        let rows = own.iter().zip(&view.own).zip(signs.iter().zip(&view.labels.weights));
        for (saving, ((&then, &now), (sign, weight))) in savings.iter_mut().zip(rows) {
            *saving = sign * weight * kernel::ln(view.probability(then) / view.probability(now));
        }
    }
}
