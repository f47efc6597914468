//! One number for each moment.

use std::iter::zip;

use super::tuning::{BULK_TAIL, BULK_WIDTHS, MOST_MEDIAN_ERRORS, NEIGHBOURS};
use crate::logic::data::statistics::{finite, mean, quantile, sorted, variance};

/// Numbers at rising times.
#[derive(Clone, Debug, Default)]
pub(super) struct Series {
    pub times: Vec<f64>,
    pub values: Vec<f64>,
}

impl Series {
    /// The mean of the `values` at each of some `times`, which never fall.
    pub fn of(times: &[f64], values: &[f64]) -> Self {
        let (mut series, mut start) = (Self::default(), 0);
        for moment in times.chunk_by(|a, b| a == b) {
            series.times.push(moment[0]);
            series
                .values
                .push(mean(&values[start..start + moment.len()]));
            start += moment.len();
        }
        series
    }

    pub fn len(&self) -> usize {
        self.times.len()
    }

    pub fn last_time(&self) -> f64 {
        self.times[self.len() - 1]
    }

    /// Its times as shares of its span.
    pub fn shares(&self) -> Vec<f64> {
        let share = |time: &f64| (time - self.times[0]) / self.span();
        self.times.iter().map(share).collect()
    }

    pub fn span(&self) -> f64 {
        self.last_time() - self.times[0]
    }
}

/// The `numbers`, with those far outside their bulk brought in. There must be a finite one.
pub(super) fn tamed(numbers: &[f64]) -> Vec<f64> {
    let known = sorted(finite(numbers));
    let [low, high] = [BULK_TAIL, 1.0 - BULK_TAIL].map(|share| quantile(&known, share));
    let reach = if high > low {
        BULK_WIDTHS * (high - low)
    } else {
        f64::MAX
    };
    numbers
        .iter()
        .map(|number| number.clamp(low - reach, high + reach))
        .collect()
}

/// The `errors`, with those far from their median brought in.
pub(super) fn tamed_errors(errors: &[f64]) -> Vec<f64> {
    let middle = quantile(&sorted(errors.iter().copied()), 0.5);
    let sizes = sorted(errors.iter().map(|error| (error - middle).abs()));
    // Where most rows are fitted exactly, the others still count.
    let reach = (MOST_MEDIAN_ERRORS * quantile(&sizes, 0.5)).max(quantile(&sizes, 1.0 - BULK_TAIL));
    errors
        .iter()
        .map(|error| error.clamp(middle - reach, middle + reach))
        .collect()
}

/// The `values`, with those far from the median of their neighbours brought in. A step stays as it is.
pub(super) fn calmed(values: &[f64]) -> Vec<f64> {
    let median = |at: usize| {
        let side = NEIGHBOURS.min(at).min(values.len() - 1 - at);
        quantile(&sorted(values[at - side..=at + side].iter().copied()), 0.5)
    };
    let medians = Vec::from_iter((0..values.len()).map(median));
    let errors = Vec::from_iter(zip(values, &medians).map(|(own, median)| own - median));
    let calm = tamed_errors(&errors).into_iter().zip(medians);
    calm.map(|(error, median)| median + error).collect()
}

/// How many of some `errors` in the order of time say as much as one independent error would. It is
/// estimated from the means of √n batches.
pub(super) fn run_length(errors: &[f64]) -> f64 {
    let length = errors.len().isqrt().max(1);
    let means: Vec<f64> = errors.chunks_exact(length).map(mean).collect();
    (length as f64 * variance(&means) / variance(errors)).max(1.0)
}
