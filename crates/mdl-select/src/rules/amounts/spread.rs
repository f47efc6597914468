//! Where a sample of amounts lies, and how widely.

use serde::{Deserialize, Serialize};

use crate::rules::tuning::amounts::{GAP_RATIO, LEAST_DEVIATION, OUTLYING_ONE_IN};

/// The standard deviation of a normal law, over its mean distance from the centre.
const DEVIATION_PER_DISTANCE: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Spread {
    /// The median, which has the score 0.
    pub centre: f64,
    /// What a score of 1 stands for: about a standard deviation.
    pub unit: f64,
    /// The least σ. It grows with the share of the commonest value, since a fit would otherwise
    /// gain most by hitting that exactly and calling all others wild.
    pub least: f64,
}

impl Spread {
    /// `None` if the `sorted` values are all the same.
    pub fn of(sorted: &[f64]) -> Option<Self> {
        let (&centre, count) = (sorted.get(sorted.len() / 2)?, sorted.len() as f64);
        let distances = || sorted.iter().map(|value| (value - centre).abs());
        let mean = distances().sum::<f64>() / count;
        let squares: f64 = distances().map(|distance| (distance / mean).powi(2)).sum();
        let ties = sorted.chunk_by(|a, b| a == b).map(<[f64]>::len).max()? - 1;
        let tied = ties as f64 / count * mean * (squares / count).sqrt();
        let unit = (DEVIATION_PER_DISTANCE * mean).max(tied);
        mean.is_normal().then_some(Self {
            centre,
            unit,
            least: tied.max(LEAST_DEVIATION * unit),
        })
    }
}

pub(super) fn bulk(sorted: &[f64]) -> &[f64] {
    let Some(&median) = sorted.get(sorted.len() / 2) else {
        return sorted;
    };
    let (count, tail) = (sorted.len(), sorted.len().div_ceil(OUTLYING_ONE_IN));
    let width = sorted[count - 1 - count / 4] - sorted[count / 4];
    let is_gap = |inner: usize, outer: usize| {
        let [inner, outer] = [inner, outer].map(|index| (sorted[index] - median).abs());
        width > 0.0 && outer > GAP_RATIO * inner.max(width)
    };
    let low = (1..=tail).rfind(|&index| index < count && is_gap(index, index - 1));
    let high = (count - tail..count).find(|&index| index > 0 && is_gap(index - 1, index));
    &sorted[low.unwrap_or(0)..high.unwrap_or(count)]
}
