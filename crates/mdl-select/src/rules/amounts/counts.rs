//! The code of counts, and of other amounts that are never negative and often zero.
//!
//! A score is the logarithm of a rate, and a row's expected amount is its rate times its exposure.
//! An amount costs half its Poisson deviance over the dispersion, which is Wedderburn's
//! quasi-likelihood. No amount counts as wild, so at the best weights the expected amounts add up to
//! the real ones within each line of a card.

use itertools::izip;
use serde::{Deserialize, Serialize};

use crate::RowSet;
use crate::rules::kernel::{self, dispatched};
use crate::rules::loss::{Baseline, Label, Labels, Likelihood, Noise, SegmentLevels, Total};
use crate::rules::tuning::amounts::{GREATEST_RATE_SCORE, PSEUDO_COUNT, SURPRISE_AS_INFORMATION};

/// The statistics of some rows are these sums, in this order.
const WEIGHT: usize = 0;
const COUNT: usize = 1;
const EXPECTED: usize = 2;
const SURPRISE: usize = 3;

/// What counts are like, for [`Amounts::of_counts`](super::Amounts::of_counts).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// About their mean for each unit of exposure. A score of 0 stands for it.
    pub rate: f64,
    /// What a score of 1 adds to the logarithm of the rate. Less draws weak effects further to 0.
    pub unit: f64,
    /// The variance of a count over its mean.
    pub dispersion: f64,
    /// Greater counts are taken for this.
    pub most: f64,
}

/// The amounts of a block, each times its weight and over the dispersion.
#[derive(Debug)]
pub(super) struct CountLabels {
    weights: Vec<f32>,
    counts: Vec<f32>,
    /// What each count is expected to be at a score of 0.
    expected: Vec<f32>,
    /// The logarithm of the rate at which it would be expected exactly, or 0 for a count of 0.
    exact: Vec<f32>,
    unit: f32,
}

impl CountLabels {
    pub fn new(labels: &[Label], counts: Counts) -> Self {
        let scale = |label: &Label| f64::from(label.weight) / counts.dispersion;
        let count = |label: &Label| label.value.min(counts.most);
        let expected = |label: &Label| counts.rate * f64::from(label.exposure);
        let finite = |number: f64| if number.is_finite() { number } else { 0.0 };
        let each =
            |of: &dyn Fn(&Label) -> f64| labels.iter().map(|label| of(label) as f32).collect();
        Self {
            unit: counts.unit as f32,
            weights: each(&|label| label.weight.into()),
            counts: each(&|label| scale(label) * count(label)),
            expected: each(&|label| scale(label) * expected(label)),
            exact: each(&|label| finite((count(label) / expected(label)).ln())),
        }
    }

    /// The nats that a row saves by having the log rate `with` in place of `without`.
    fn saving(&self, row: usize, with: f32, without: f32) -> f32 {
        self.counts[row] * (with - without) - self.expected[row] * (rate(with) - rate(without))
    }
}

#[inline(always)]
fn rate(logarithm: f32) -> f32 {
    kernel::exp(logarithm.min(GREATEST_RATE_SCORE))
}

/// The best log rate for rows with these `statistics`. It is finite even if all their counts are 0.
fn level(statistics: &[f64]) -> f64 {
    ((statistics[COUNT] + PSEUDO_COUNT) / (statistics[EXPECTED] + PSEUDO_COUNT)).ln()
}

pub(super) fn baseline(statistics: &[f64], unit: f64) -> Baseline {
    Baseline::of_one_score(statistics[WEIGHT], level(statistics) / unit)
}

/// The level of each segment. Its verdict is its log rate, and one over the usual deviation of its rows.
pub(super) fn levels(statistics: &[&[f64]], unit: f64) -> SegmentLevels {
    let nats = |own: &&[f64]| {
        own[EXPECTED] * level(own).exp() - own[COUNT] * (1.0 + level(own)) + own[SURPRISE]
    };
    let verdict = |own: &&[f64]| {
        let sharpness = (own[WEIGHT] / (own[COUNT] + PSEUDO_COUNT)).sqrt();
        vec![level(own) as f32, sharpness as f32]
    };
    let precision = |own: &&[f64]| 0.5 * own[COUNT].ln_1p();
    SegmentLevels {
        levels: statistics.iter().map(|own| level(own) / unit).collect(),
        weights: statistics.iter().map(|own| own[WEIGHT]).collect(),
        nats: statistics.iter().map(nats).sum(),
        precision: statistics[1..].iter().map(precision).sum(),
        blend: 0.0,
        verdicts: statistics.iter().map(verdict).collect(),
    }
}

impl Labels for CountLabels {
    fn statistics(&self, rows: &RowSet, among: &RowSet) -> Vec<f64> {
        let mut sums = vec![0.0; 4];
        for row in (rows & among).iter() {
            sums[WEIGHT] += f64::from(self.weights[row]);
            sums[COUNT] += f64::from(self.counts[row]);
            sums[EXPECTED] += f64::from(self.expected[row]);
            sums[SURPRISE] += f64::from(self.counts[row] * self.exact[row]);
        }
        sums
    }

    fn statistic(&self, _: usize, otherwise: &[f32], parts: &mut [f32]) {
        for (part, count, expected) in izip!(parts, &self.counts, &self.expected) {
            *part = (count - expected * rate(otherwise[0])) * otherwise[1];
        }
    }

    fn verdict_savings(&self, with: &[f32], without: &[f32], rows: &RowSet, savings: &mut [f32]) {
        for row in rows.iter() {
            savings[row] = self.saving(row, with[0], without[0]);
        }
    }

    fn predict(&self, scores: &mut [f32]) {
        scores.iter_mut().for_each(|score| *score *= self.unit);
    }

    fn likelihood<'a>(&'a self, scores: &'a [f32], _: &Noise) -> Box<dyn Likelihood + 'a> {
        Box::new(Means {
            labels: self,
            scores,
            means: means(&self.expected, scores),
        })
    }
}

/// A block's expected counts under one card.
struct Means<'a> {
    labels: &'a CountLabels,
    /// The logarithms of the rates.
    scores: &'a [f32],
    means: Vec<f32>,
}

impl Likelihood for Means<'_> {
    fn total(&self) -> Total {
        Total {
            nats: nats(self),
            ..Total::default()
        }
    }

    fn gradient(&self, _: usize, gradient: &mut [f32]) {
        gradient.fill(0.0);
        kernel::add_scaled(&self.labels.counts, self.labels.unit, gradient);
        kernel::add_scaled(&self.means, -self.labels.unit, gradient);
    }

    fn information(&self, _: (usize, usize), information: &mut [f32]) {
        let (labels, unit) = (self.labels, self.labels.unit);
        let rows = izip!(information, &self.means, &labels.counts, &labels.weights);
        for (information, mean, count, weight) in rows {
            let surprise = (count - mean).powi(2) / weight.max(f32::MIN_POSITIVE);
            *information = unit * unit * mean.max(SURPRISE_AS_INFORMATION * surprise);
        }
    }

    fn savings(&self, shifts: &[(usize, f64)], shifted: &RowSet, savings: &mut [f32]) {
        let (shift, mut unshifted) = (shifts[0].1 as f32 * self.labels.unit, self.scores.to_vec());
        kernel::add_where(shifted.words(), -shift, &mut unshifted);
        let means = means(&self.labels.expected, &unshifted);
        for (saving, mean, count) in izip!(savings, means, &self.labels.counts) {
            *saving = count * shift - mean * shift.exp_m1();
        }
    }
}

dispatched! {
    fn means(expected: &[f32], scores: &[f32]) -> Vec<f32> {
        let mut means = expected.to_vec();
        for (mean, &score) in means.iter_mut().zip(scores) {
            *mean *= rate(score);
        }
        means
    }

    fn nats(view: &Means<'_>) -> f64 {
        let mut nats = view.means.clone();
        let labels = view.labels.counts.iter().zip(&view.labels.exact);
        for ((nats, score), (count, exact)) in nats.iter_mut().zip(view.scores).zip(labels) {
            *nats += count * (exact - score.min(GREATEST_RATE_SCORE) - 1.0);
        }
        kernel::dot(&nats, &vec![1.0; nats.len()])
    }
}
