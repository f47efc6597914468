//! Finding what cold and heat add to a load, if that pays.
//!
//! Each hour of each type of day has its own usual load. What is left is regressed on the degrees
//! below one balance point and above another, and the terms with the least Q are kept.

use super::curve::{Curve, Knot, MINUTES, rounded};
use super::day::{Day, HOURS};
use super::median::median;
use super::reading::Reading;
use super::term::{Side, Term};
use super::tuning::{
    BALANCES, LEAST_ACTING_SHARE, LEAST_WEATHER_DAYS, SMOOTHING, TRIALS_A_DAY, USUAL_WEATHER_DAYS,
};

/// The numbers of knots that a term's slope may have over the day.
const KNOTS: [usize; 3] = [1, 4, 8];

/// A side of a balance point.
type Hinge = (Side, f32);

/// The loads and temperatures of one hour of the day, on the days of one type.
struct HourOfType {
    day_type: usize,
    hour: usize,
    points: Vec<(f32, f32)>,
}

impl HourOfType {
    fn minute(&self) -> f64 {
        60.0 * self.hour as f64 + 15.0
    }

    /// How far each load is from the middle, once the `terms` are taken out.
    fn deviations(&self, terms: &[Term]) -> Vec<f32> {
        let added = |temperature| {
            terms
                .iter()
                .map(|term| term.at(self.minute(), temperature))
                .sum::<f64>()
        };
        let rest: Vec<f32> = self
            .points
            .iter()
            .map(|&(load, temperature)| load - added(temperature) as f32)
            .collect();
        let middle = median(&mut rest.clone()).unwrap_or(0.0);
        rest.into_iter().map(|load| (load - middle).abs()).collect()
    }
}

/// A cell's weighted sums of squares and products around its means.
struct Moments<'a> {
    cell: &'a HourOfType,
    weight: f64,
    squares: f64,
    /// For each hinge: the mean of its degrees, their squares, and their products with the loads.
    hinges: Vec<[f64; 3]>,
}

impl<'a> Moments<'a> {
    fn of(cell: &'a HourOfType, weights: &[f64], hinges: &[Hinge]) -> Self {
        let weight: f64 = weights.iter().sum();
        let points = || {
            cell.points
                .iter()
                .zip(weights)
                .map(|(&(load, temperature), &weight)| (f64::from(load), temperature, weight))
        };
        let mean = points().map(|(load, _, weight)| weight * load).sum::<f64>() / weight;
        let sums = |&(side, balance): &Hinge| {
            let (mut sum, mut squares, mut products) = (0.0, 0.0, 0.0);
            for (load, temperature, weight) in points() {
                let degrees = side.degrees(balance, temperature);
                sum += weight * degrees;
                squares += weight * degrees * degrees;
                products += weight * degrees * (load - mean);
            }
            [sum / weight, squares - sum * sum / weight, products]
        };
        let squares = points()
            .map(|(load, _, weight)| weight * (load - mean).powi(2))
            .sum();
        Self {
            cell,
            weight,
            squares,
            hinges: hinges.iter().map(sums).collect(),
        }
    }

    /// The products of the degrees of two hinges that are the same, or never act together.
    fn products(&self, a: usize, b: usize) -> f64 {
        if a == b {
            self.hinges[a][1]
        } else {
            -self.weight * self.hinges[a][0] * self.hinges[b][0]
        }
    }
}

/// Solves equations whose matrix is positive definite. Each row ends with its right-hand side.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for index in 0..rows.len() {
        let pivot = std::mem::take(&mut rows[index]);
        for row in rows.iter_mut().filter(|row| !row.is_empty()) {
            let factor = row[index] / pivot[index];
            row.iter_mut()
                .zip(&pivot)
                .for_each(|(value, pivot)| *value -= factor * pivot);
        }
        rows[index] = pivot;
    }
    rows.iter()
        .enumerate()
        .map(|(index, row)| row[rows.len()] / row[index])
        .collect()
}

/// The slopes of the `chosen` hinges at so many `knots` each, and the squares that they explain.
fn regress<'a>(
    cells: impl Iterator<Item = &'a Moments<'a>>,
    chosen: &[usize],
    knots: usize,
) -> (Vec<f64>, f64) {
    let size = chosen.len() * knots;
    let mut normal = vec![vec![0.0; size + 1]; size];
    for moments in cells {
        let place = moments.cell.minute() * knots as f64 / f64::from(MINUTES);
        let shares = [
            (place as usize, 1.0 - place.fract()),
            ((place as usize + 1) % knots, place.fract()),
        ];
        let unknowns = || {
            (0..)
                .step_by(knots)
                .zip(chosen)
                .flat_map(|(first, &hinge)| {
                    shares.map(|(knot, share)| (first + knot, hinge, share))
                })
        };
        for (row, hinge, share) in unknowns() {
            normal[row][size] += share * moments.hinges[hinge][2];
            for (column, other, other_share) in unknowns() {
                normal[row][column] += share * other_share * moments.products(hinge, other);
            }
        }
    }
    let mut smoothed = normal.clone();
    for first in (0..size).step_by(knots) {
        let evidence: f64 = (first..first + knots).map(|row| normal[row][row]).sum();
        let pull = SMOOTHING * evidence / knots as f64;
        for knot in 0..knots {
            let (a, b) = (first + knot, first + (knot + 1) % knots);
            for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
                smoothed[row][column] += sign * pull;
            }
            // A hinge that never acts on these days gets a slope of zero.
            smoothed[a][a] += 1e-6 * evidence + f64::MIN_POSITIVE;
        }
    }
    // Neither cold nor heat takes load away: a load that falls as it gets warmer is heating.
    let slopes: Vec<f64> = solve(smoothed)
        .into_iter()
        .map(|slope| slope.max(0.0))
        .collect();
    let explained = |(row, slope): (&Vec<f64>, &f64)| {
        slope * (2.0 * row[size] - row.iter().zip(&slopes).map(|(a, b)| a * b).sum::<f64>())
    };
    let explained = normal.iter().zip(&slopes).map(explained).sum();
    (slopes, explained)
}

/// One way to describe the weather's part.
struct Layout {
    chosen: Vec<usize>,
    /// The slopes that all types of day share, or those of each.
    slopes: Vec<Vec<f64>>,
    /// Segen's Q in bits, less that of no terms at all.
    q: f64,
}

/// The search for terms on one set of days.
struct Regression {
    cells: Vec<HourOfType>,
    hinges: Vec<Hinge>,
    day_types: usize,
    trials: f64,
}

impl Regression {
    /// The terms of each type of day. Loads that are far from the `earlier` terms weigh less, so that
    /// spikes and odd days set no slope.
    fn terms(&self, earlier: &[Vec<Term>]) -> Option<Vec<Vec<Term>>> {
        let deviations: Vec<Vec<f32>> = self
            .cells
            .iter()
            .map(|cell| cell.deviations(&earlier[cell.day_type]))
            .collect();
        let mut sizes: Vec<f32> = deviations
            .iter()
            .flatten()
            .copied()
            .filter(|size| size.is_normal())
            .collect();
        let usual = median(&mut sizes)?;
        let moments = |(cell, deviations): (_, &Vec<f32>)| {
            let weights: Vec<f64> = deviations
                .iter()
                .map(|size| f64::from(usual) / f64::from(size.max(usual)))
                .collect();
            Moments::of(cell, &weights, &self.hinges)
        };
        let cells: Vec<Moments> = self.cells.iter().zip(&deviations).map(moments).collect();
        let least = |a: &Layout, b: &Layout| a.q.total_cmp(&b.q);

        // The balance points are placed with four knots, and only then is each layout tried.
        let all = 0..self.hinges.len();
        let lone = |side| {
            let hinges = all.clone().filter(|&hinge| self.hinges[hinge].0 == side);
            hinges
                .map(|hinge| self.describe(&cells, vec![hinge], KNOTS[1], false))
                .min_by(least)
        };
        let pairs = all
            .clone()
            .flat_map(|cold| all.clone().map(move |hot| (cold, hot)));
        let pairs = pairs.filter(|&(cold, hot)| matches!((self.hinges[cold], self.hinges[hot]), ((Side::Below, low), (Side::Above, high)) if low <= high));
        let pair = pairs
            .map(|(cold, hot)| self.describe(&cells, vec![cold, hot], KNOTS[1], false))
            .min_by(least);
        let mut layouts = Vec::new();
        for placed in [lone(Side::Below), lone(Side::Above), pair]
            .into_iter()
            .flatten()
        {
            for knots in KNOTS {
                layouts.extend(
                    [false, true].map(|by_type| {
                        self.describe(&cells, placed.chosen.clone(), knots, by_type)
                    }),
                );
            }
        }
        let best = layouts
            .into_iter()
            .min_by(least)
            .filter(|best| best.q < 0.0)?;
        Some(
            (0..self.day_types)
                .map(|kind| self.written(&best.chosen, &best.slopes[kind % best.slopes.len()]))
                .collect(),
        )
    }

    fn describe(
        &self,
        cells: &[Moments],
        chosen: Vec<usize>,
        knots: usize,
        by_type: bool,
    ) -> Layout {
        let fit = |kind: usize| {
            let cells = cells
                .iter()
                .filter(|moments| !by_type || moments.cell.day_type == kind);
            regress(cells, &chosen, knots)
        };
        let (slopes, explained): (Vec<_>, Vec<_>) = (0..if by_type { self.day_types } else { 1 })
            .map(fit)
            .unzip();
        let squares: f64 = cells.iter().map(|moments| moments.squares).sum();
        let left = (1.0 - explained.iter().sum::<f64>() / squares).max(1e-9);
        let numbers = (slopes.len() * chosen.len() * knots) as f64;
        let description = numbers * self.trials.log2() / 2.0
            + chosen.len() as f64 * (self.hinges.len() as f64).log2();
        Layout {
            chosen,
            slopes,
            q: description + self.trials * left.log2() / 2.0,
        }
    }

    /// The terms with these slopes, to three digits.
    fn written(&self, chosen: &[usize], slopes: &[f64]) -> Vec<Term> {
        let knots = slopes.len() / chosen.len();
        let term = |(&hinge, slopes): (&usize, &[f64])| {
            let minutes = (0..MINUTES).step_by(usize::from(MINUTES) / knots);
            let knot = |(minute, &slope): (u16, &f64)| Knot {
                minute,
                load: rounded(slope.min(Reading::MAX_LOAD), 3),
            };
            let (side, balance) = self.hinges[hinge];
            Term {
                side,
                balance,
                per_degree: Curve(minutes.zip(slopes).map(knot).collect()),
            }
        };
        let terms = chosen.iter().zip(slopes.chunks(knots));
        terms
            .filter(|(_, slopes)| slopes.iter().any(|&slope| slope > 0.0))
            .map(term)
            .collect()
    }
}

/// The terms of each type of day. `types` holds the indices of the days of each.
pub(super) fn terms(days: &[Day], types: &[Vec<usize>]) -> Vec<Vec<Term>> {
    let mut terms = vec![Vec::new(); types.len()];
    let with_weather = days
        .iter()
        .filter(|day| !day.temperatures.is_empty())
        .count();
    if with_weather < LEAST_WEATHER_DAYS {
        return terms;
    }
    let hourly: Vec<[f32; HOURS]> = days
        .iter()
        .map(|day| day.by_hour(&day.temperatures))
        .collect();
    let mut cells = Vec::new();
    for (day_type, members) in types.iter().enumerate() {
        cells.extend((0..HOURS).filter_map(|hour| {
            let points = members
                .iter()
                .map(|&day| (days[day].hours()[hour], hourly[day][hour]));
            let points: Vec<_> = points.filter(|point| !point.1.is_nan()).collect();
            (!points.is_empty()).then_some(HourOfType {
                day_type,
                hour,
                points,
            })
        }));
    }
    let mut sorted: Vec<f32> = hourly
        .into_iter()
        .flatten()
        .filter(|degrees| !degrees.is_nan())
        .collect();
    sorted.sort_by(f32::total_cmp);
    let Some(last) = sorted.len().checked_sub(1) else {
        return terms;
    };
    let quantile = |share: f32| sorted[(share * last as f32) as usize];
    let acts_often = |(side, balance): Hinge| match side {
        Side::Below => balance > quantile(LEAST_ACTING_SHARE),
        Side::Above => balance < quantile(1.0 - LEAST_ACTING_SHARE),
    };
    let (lowest, highest) = (quantile(0.02).round(), quantile(0.98).round());
    let step = ((highest - lowest) / (BALANCES - 1) as f32).ceil().max(1.0);
    let balances = (0..BALANCES)
        .map(|index| lowest + step * index as f32)
        .take_while(|&balance| balance <= highest);
    let hinges = balances.flat_map(|balance| [(Side::Below, balance), (Side::Above, balance)]);
    let search = Regression {
        cells,
        hinges: hinges.filter(|&hinge| acts_often(hinge)).collect(),
        day_types: types.len(),
        trials: TRIALS_A_DAY * with_weather as f64,
    };
    if let Some(first) = search.terms(&terms) {
        terms = search.terms(&first).unwrap_or(first);
    }
    terms
}

/// The mean temperature of each hour on the latest days that have any, to a tenth of a degree.
pub(super) fn usual_temperatures(days: &[Day]) -> Vec<f32> {
    let latest = days
        .iter()
        .rev()
        .filter(|day| !day.temperatures.is_empty())
        .take(USUAL_WEATHER_DAYS);
    let latest: Vec<[f32; HOURS]> = latest.map(|day| day.by_hour(&day.temperatures)).collect();
    let mean = |values: &mut dyn Iterator<Item = f32>| {
        let known = values.filter(|degrees| !degrees.is_nan());
        let (count, sum) = known.fold((0.0, 0.0), |(count, sum), degrees| {
            (count + 1.0, sum + degrees)
        });
        (count > 0.0).then(|| (10.0_f32 * sum / count).round() / 10.0)
    };
    let overall = mean(&mut latest.iter().flatten().copied());
    (0..HOURS)
        .filter_map(|hour| mean(&mut latest.iter().map(|day| day[hour])).or(overall))
        .collect()
}

/// The lowest and the highest temperature of the days, if they have any.
pub(super) fn range(days: &[Day]) -> Option<(f32, f32)> {
    let all = days.iter().flat_map(|day| &day.temperatures);
    all.filter(|degrees| !degrees.is_nan())
        .map(|&degrees| (degrees, degrees))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
