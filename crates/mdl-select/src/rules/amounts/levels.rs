//! The levels of some segments of the rows, fitted from a histogram of each one's amounts.
//!
//! The statistics of a segment are the sum of its Jacobians, and then for each bin the sums of 1, of
//! the targets and of their squares.

use super::law::Law;
use crate::rules::loss::SegmentLevels;

/// The bins on each side of the median. Eight span the first unit, eight the next two, and so on.
const BINS_PER_SIDE: usize = 48;
/// The steps of expectation and maximisation. It starts from medians, so few are needed.
const STEPS: usize = 8;

/// The statistics of some rows, each of which is a target, its weight and its Jacobian.
pub(super) fn statistics(rows: impl Iterator<Item = (f32, f32, f32)>) -> Vec<f64> {
    let mut sums = vec![0.0; 1 + 3 * 2 * BINS_PER_SIDE];
    for (target, weight, jacobian) in rows {
        // The exponent and the first three bits of the fraction.
        let away = ((1.0 + target.abs()).to_bits() - 1f32.to_bits()) as usize >> 20;
        let away = away.min(BINS_PER_SIDE - 1);
        let bin = if target < 0.0 {
            BINS_PER_SIDE - 1 - away
        } else {
            BINS_PER_SIDE + away
        };
        let (target, weight) = (f64::from(target), f64::from(weight));
        sums[0] += weight * f64::from(jacobian);
        sums[1 + 3 * bin] += weight;
        sums[2 + 3 * bin] += weight * target;
        sums[3 + 3 * bin] += weight * target * target;
    }
    sums
}

/// The weight of the rows that have these `statistics`.
pub(super) fn weight(statistics: &[f64]) -> f64 {
    statistics[1..].iter().step_by(3).sum()
}

/// The level and the law in one of [`SegmentLevels::verdicts`].
pub(super) fn read_verdict(verdict: &[f32]) -> (f32, Law) {
    let (blend, sharpness) = (verdict[1], verdict[2]);
    (verdict[0], Law { blend, sharpness })
}

/// The rows of one segment in one bin.
struct Bin {
    weight: f64,
    mean: f64,
    variance: f64,
}

impl Bin {
    fn all(statistics: &[f64]) -> Vec<Self> {
        let (bins, _) = statistics[1..].as_chunks::<3>();
        let filled = bins.iter().filter(|[weight, ..]| *weight > 0.0);
        let bin = |&[weight, sum, squares]: &[f64; 3]| Self {
            weight,
            mean: sum / weight,
            variance: (squares / weight - (sum / weight).powi(2)).max(0.0),
        };
        filled.map(bin).collect()
    }

    /// The root mean square of its rows' errors.
    fn error(&self, level: f64) -> f32 {
        ((self.mean - level).powi(2) + self.variance).sqrt() as f32
    }
}

/// The best level for each segment with these `statistics`, under one law for the errors of all,
/// whose σ is at least `least`.
pub(super) fn fit(least: f64, statistics: &[&[f64]]) -> SegmentLevels {
    let segments: Vec<Vec<Bin>> = statistics.iter().map(|own| Bin::all(own)).collect();
    let weights: Vec<f64> = statistics.iter().map(|own| weight(own)).collect();
    let median = |(bins, &weight): (&Vec<Bin>, &f64)| {
        let mut left = weight / 2.0;
        let middle = bins.iter().find(|bin| {
            left -= bin.weight;
            left <= 0.0
        });
        middle.map_or(0.0, |bin| bin.mean)
    };
    let mut levels: Vec<f64> = segments.iter().zip(&weights).map(median).collect();
    let (mut law, all) = (Law::new(0.05, 0.5), weights.iter().sum::<f64>());
    for _ in 0..STEPS {
        let (mut trusted, mut squares) = (0.0, 0.0);
        for (bins, level) in segments.iter().zip(&mut levels) {
            let (mut pulls, mut gradient) = (f64::MIN_POSITIVE, 0.0);
            for bin in bins {
                let error = bin.error(*level);
                let [trust, pull] =
                    [law.trust(error), law.pull(error)].map(|x| bin.weight * f64::from(x));
                (trusted, squares) = (trusted + trust, squares + trust * f64::from(error).powi(2));
                (pulls, gradient) = (pulls + pull, gradient + pull * (bin.mean - *level));
            }
            *level += gradient / pulls;
        }
        let blend = (all - trusted + 0.5) / (all + 2.0);
        law = Law::new(blend, (squares / trusted).sqrt().max(least));
    }
    let mut nats: f64 = statistics.iter().map(|own| own[0]).sum();
    for (bins, &level) in segments.iter().zip(&levels) {
        let bin_nats = |bin: &Bin| -bin.weight * f64::from(law.density(bin.error(level))).ln();
        nats += bins.iter().map(bin_nats).sum::<f64>();
    }
    let precision = |weight: &f64| 0.5 * (weight * f64::from(law.sharpness).powi(2)).ln_1p();
    let verdict = |&level: &f64| vec![level as f32, law.blend, law.sharpness];
    SegmentLevels {
        precision: weights[1..].iter().map(precision).sum(),
        verdicts: levels.iter().map(verdict).collect(),
        blend: law.blend.into(),
        levels,
        weights,
        nats,
    }
}
