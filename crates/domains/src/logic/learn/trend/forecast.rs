//! Where a series goes after its last moment.
//!
//! Simple forecasts race in backtests of the horizon's length. Each has a level, which is a mean with a
//! short or a long memory, and a slope: none, that of all the past, half of it, or a recent one. A long
//! horizon leaves few independent tests, so the forecasts are averaged by how well they did, and none
//! is picked. An average of lines is a line: a trend that goes on, is damped, or stops.

use super::series::Series;
use super::tuning::{
    DISTANCES, FIRST_ORIGIN, LEAST_GAIN, ORIGINS, SLOPE_MEMORIES, TESTED_MOMENTS, WEIGHT_POWERS,
};
use crate::logic::data::statistics::mean;

/// A straight line from the last moment on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast {
    pub level: f64,
    pub slope: f64,
    /// Whether following the series clearly did better than its plain mean.
    pub beats_the_mean: bool,
    /// Its mean squared error in backtests, at distances up to each of the `DISTANCES`.
    pub squares: [f64; DISTANCES.len()],
}

/// A moment that is forecast from an earlier one, and how much that counts.
struct Test {
    origin: usize,
    later: usize,
    weight: f64,
    /// The first of the `DISTANCES` that it is within.
    distance: usize,
}

impl Forecast {
    /// For a `series` of at least two moments.
    pub fn of(series: &Series, horizon: f64) -> Self {
        let (count, values, span) = (series.len(), &series.values, series.span());
        let times = series.shares();
        let mut slopes = vec![vec![0.0; count]];
        slopes.extend(
            SLOPE_MEMORIES.map(|share| slopes_of(&times, values, (share * count as f64).max(2.0))),
        );
        slopes.push(slopes[1].iter().map(|slope| slope / 2.0).collect());
        let short = std::iter::successors(Some(1.0), |memory| Some(2.0 * memory));
        let memories = short.take_while(|memory| 3.0 * memory < count as f64);
        let (ahead, next) = (tests(&times, horizon / span), next_steps(count));
        // The plain mean comes first.
        let mut raced = Vec::new();
        for memory in [f64::INFINITY].into_iter().chain(memories) {
            let [means, centres] = [values, &times].map(|it| smoothed(it.iter().copied(), memory));
            for slopes in &slopes {
                let at = |origin: usize, time: f64| {
                    means[origin] + slopes[origin] * (time - centres[origin])
                };
                let miss = |test: &Test| values[test.later] - at(test.origin, times[test.later]);
                let error = |tests: &[Test]| {
                    let sizes = tests.iter().map(|test| test.weight * miss(test).abs());
                    sizes.sum::<f64>().max(f64::MIN_POSITIVE)
                };
                let mut sums = [(0.0, 0.0); DISTANCES.len()];
                for test in &ahead {
                    let (sum, weight) = &mut sums[test.distance];
                    *sum += test.weight * miss(test).powi(2);
                    *weight += test.weight;
                }
                let forecast = Self {
                    level: at(count - 1, 1.0),
                    slope: slopes[count - 1] / span,
                    beats_the_mean: false,
                    squares: sums.map(|(sum, weight)| sum / f64::max(weight, f64::MIN_POSITIVE)),
                };
                raced.push(([error(&ahead), error(&next)], forecast));
            }
        }
        Self::average(&raced)
    }

    /// Of forecasts that come with their errors over the horizon and one step ahead.
    fn average(raced: &[([f64; 2], Self)]) -> Self {
        let best = [0, 1].map(|at| raced.iter().map(|it| it.0[at]).fold(f64::MAX, f64::min));
        let weight = |errors: [f64; 2]| {
            let [ahead, next] = [0, 1].map(|at| (best[at] / errors[at]).powi(WEIGHT_POWERS[at]));
            (ahead * next).max(f64::MIN_POSITIVE)
        };
        let total: f64 = raced.iter().map(|it| weight(it.0)).sum();
        let average = |of: &dyn Fn(&Self) -> f64| {
            raced
                .iter()
                .map(|it| weight(it.0) / total * of(&it.1))
                .sum()
        };
        Self {
            level: average(&|it| it.level),
            slope: average(&|it| it.slope),
            beats_the_mean: best[0] < LEAST_GAIN * raced[0].0[0],
            squares: std::array::from_fn(|at| average(&|it| it.squares[at])),
        }
    }
}

/// Backtests from evenly spaced origins. Late origins count more, as they are more like the present,
/// and so do near moments, of which there are more independent tests.
fn tests(times: &[f64], horizon: f64) -> Vec<Test> {
    let last = (times.len() - 2) as f64;
    let first = FIRST_ORIGIN * last;
    // A short horizon leaves room for more origins.
    let count = ORIGINS.max((2.0 / horizon) as usize).min(times.len());
    let mut origins: Vec<usize> = (0..count)
        .map(|at| (first + (last - first) * at as f64 / (count - 1) as f64) as usize)
        .collect();
    origins.dedup();
    let from = |origin: usize| {
        let end = times
            .partition_point(|&time| time <= times[origin] + horizon)
            .max(origin + 2);
        let stride = ((end - origin) / TESTED_MOMENTS).max(1);
        // The middle of each stride stands for it.
        (origin + 1 + stride / 2..end)
            .step_by(stride)
            .map(move |later| Test {
                origin,
                later,
                weight: (stride * (origin + 1)) as f64 / ((later - origin) as f64).sqrt(),
                distance: DISTANCES[..DISTANCES.len() - 1]
                    .partition_point(|share| share * horizon < times[later] - times[origin]),
            })
    };
    origins.into_iter().flat_map(from).collect()
}

fn next_steps(count: usize) -> Vec<Test> {
    let test = |origin| Test {
        origin,
        later: origin + 1,
        weight: 1.0,
        distance: 0,
    };
    ((FIRST_ORIGIN * count as f64) as usize..count - 1)
        .map(test)
        .collect()
}

/// At each place, the mean of the `values` so far, whose weights fade over this `memory`.
fn smoothed(values: impl Iterator<Item = f64>, memory: f64) -> Vec<f64> {
    let (kept, mut sum, mut weight) = (1.0 - 1.0 / memory, 0.0, 0.0);
    let next = |value| {
        (sum, weight) = (kept * sum + value, kept * weight + 1.0);
        sum / weight
    };
    values.map(next).collect()
}

/// At each place, the slope of least squares so far, with weights that fade over this `memory`.
fn slopes_of(times: &[f64], values: &[f64], memory: f64) -> Vec<f64> {
    let centre = mean(values);
    let of = |term: fn(f64, f64) -> f64| {
        smoothed(
            times.iter().zip(values).map(|(&t, &v)| term(t, v - centre)),
            memory,
        )
    };
    let (t, v, tt, tv) = (
        of(|t, _| t),
        of(|_, v| v),
        of(|t, _| t * t),
        of(|t, v| t * v),
    );
    let slope = |at: usize| (tv[at] - t[at] * v[at]) / (tt[at] - t[at] * t[at]).max(1e-12);
    (0..times.len()).map(slope).collect()
}
