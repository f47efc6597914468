//! Plain statistics of some numbers.

use std::borrow::Borrow;
use std::iter::zip;

/// The values in rising order.
pub(in crate::logic) fn sorted(values: impl IntoIterator<Item = impl Borrow<f64>>) -> Vec<f64> {
    let mut values = Vec::from_iter(values.into_iter().map(|value| *value.borrow()));
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The different values, in rising order.
pub(in crate::logic) fn distinct(values: impl IntoIterator<Item = impl Borrow<f64>>) -> Vec<f64> {
    let mut values = sorted(values);
    values.dedup();
    values
}

/// The values that are neither NaN nor infinite.
pub(in crate::logic) fn finite(values: &[f64]) -> impl Iterator<Item = f64> + Clone {
    values.iter().copied().filter(|value| value.is_finite())
}

/// The value that a `share` of some `sorted` values are below. There must be one at least.
pub(in crate::logic) fn quantile(sorted: &[f64], share: f64) -> f64 {
    sorted[((share * sorted.len() as f64) as usize).min(sorted.len() - 1)]
}

/// Their mean, or 0 if there are none.
pub(in crate::logic) fn mean(values: impl IntoIterator<Item = impl Borrow<f64>>) -> f64 {
    let add = |(sum, count), value: f64| (sum + value, count + 1.0);
    let (sum, count) = (values.into_iter().map(|it| *it.borrow())).fold((0.0, 0.0), add);
    sum / f64::max(count, 1.0)
}

/// Their mean squared distance from their mean.
pub(in crate::logic) fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    mean(values.iter().map(|value| (value - centre).powi(2)))
}

/// Pearson's correlation over the pairs that have both numbers, or 0 if either never varies.
pub(in crate::logic) fn correlation(first: &[f64], second: &[f64]) -> f64 {
    let pairs = || zip(first, second).filter(|(a, b)| (*a + *b).is_finite());
    let over_pairs = |of: &dyn Fn(f64, f64) -> f64| mean(pairs().map(|(&a, &b)| of(a, b)));
    let (x, y) = (over_pairs(&|a, _| a), over_pairs(&|_, b| b));
    let spreads = over_pairs(&|a, _| (a - x).powi(2)) * over_pairs(&|_, b| (b - y).powi(2));
    match over_pairs(&|a, b| (a - x) * (b - y)) / spreads.sqrt() {
        correlation if correlation.is_finite() => correlation,
        _ => 0.0,
    }
}

/// How many steps from one value to the next go in the commoner direction, and how many in the other.
pub(in crate::logic) fn steps(values: &[f64]) -> (usize, usize) {
    let rises = values.windows(2).filter(|two| two[0] < two[1]).count();
    let falls = values.windows(2).filter(|two| two[0] > two[1]).count();
    (rises.max(falls), rises.min(falls))
}

/// The range that spans two others.
pub(in crate::logic) fn widest(first: (f64, f64), second: (f64, f64)) -> (f64, f64) {
    (first.0.min(second.0), first.1.max(second.1))
}
