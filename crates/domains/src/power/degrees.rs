//! Finding what cold and heat add to a load, if that pays.
//!
//! Each hour of each type of day has its own usual load. What is left is regressed on the degrees
//! below one balance point and above another, and the terms with the least Q are kept.

use std::iter::zip;

use itertools::{Itertools, iproduct};

use super::curve::{Curve, DAY, Knot, MINUTES, rounded};
use super::day::{Day, HOURS};
use super::median::{mean, median};
use super::reading::Reading;
use super::term::{Side, Term, added};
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
        let mild =
            |&(load, degrees): &(f32, f32)| load - added(terms, self.minute(), degrees, &[]) as f32;
        let rest = self.points.iter().map(mild).collect_vec();
        let middle = median(rest.iter().copied()).unwrap_or(0.0);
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
    /// A load weighs less if its deviation is beyond the `usual` one.
    fn of(cell: &'a HourOfType, deviations: &[f32], usual: f32, hinges: &[Hinge]) -> Self {
        let weighted = |(&(load, temperature), size): (&(f32, f32), &f32)| {
            let weight = f64::from(usual) / f64::from(size.max(usual));
            (weight, f64::from(load), temperature)
        };
        let points = zip(&cell.points, deviations).map(weighted).collect_vec();
        let weight: f64 = points.iter().map(|point| point.0).sum();
        let mean = points.iter().map(|point| point.0 * point.1).sum::<f64>() / weight;
        let sums = |&(side, balance): &Hinge| {
            let (mut sum, mut squares, mut products) = (0.0, 0.0, 0.0);
            for &(weight, load, temperature) in &points {
                let degrees = side.degrees(balance, temperature);
                sum += weight * degrees;
                squares += weight * degrees * degrees;
                products += weight * degrees * (load - mean);
            }
            [sum / weight, squares - sum * sum / weight, products]
        };
        Self {
            cell,
            weight,
            squares: points.iter().map(|it| it.0 * (it.1 - mean).powi(2)).sum(),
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
            for (value, pivot) in row.iter_mut().zip(&pivot) {
                *value -= factor * pivot;
            }
        }
        rows[index] = pivot;
    }
    let unknown = |index: usize| rows[index][rows.len()] / rows[index][index];
    (0..rows.len()).map(unknown).collect()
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
        let place = moments.cell.minute() * knots as f64 / DAY;
        let (knot, way) = (place as usize, place.fract());
        let shares = [(knot, 1.0 - way), ((knot + 1) % knots, way)];
        let of_hinge =
            |(first, &hinge): (usize, _)| shares.map(|(knot, share)| (first + knot, hinge, share));
        let unknowns = || (0..).step_by(knots).zip(chosen).flat_map(of_hinge);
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
    let slopes = solve(smoothed).iter().map(|it| it.max(0.0)).collect_vec();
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
        let deviations = |cell: &HourOfType| cell.deviations(&earlier[cell.day_type]);
        let deviations = self.cells.iter().map(deviations).collect_vec();
        let sizes = deviations.iter().flatten().copied();
        let usual = median(sizes.filter(|size| size.is_normal()))?;
        let moments = |(cell, own): (_, &Vec<f32>)| Moments::of(cell, own, usual, &self.hinges);
        let cells = zip(&self.cells, &deviations).map(moments).collect_vec();
        let least = |a: &Layout, b: &Layout| a.q.total_cmp(&b.q);

        // The balance points are placed with four knots, and only then is each layout tried.
        let on = |side| self.hinges.iter().positions(move |hinge| hinge.0 == side);
        let lone = |side| on(side).map(|hinge| vec![hinge]).collect_vec();
        let pairs = iproduct!(on(Side::Below), on(Side::Above));
        let pairs = pairs.filter(|&(cold, hot)| self.hinges[cold].1 <= self.hinges[hot].1);
        let pairs = pairs.map(|(cold, hot)| vec![cold, hot]).collect();
        let place = |choices: Vec<Vec<usize>>| {
            let describe = |chosen| self.describe(&cells, chosen, KNOTS[1], false);
            Some(choices.into_iter().map(describe).min_by(least)?.chosen)
        };
        let placed = [lone(Side::Below), lone(Side::Above), pairs].map(place);
        let layouts = iproduct!(placed.into_iter().flatten(), KNOTS, [false, true]);
        let describe = |(chosen, knots, by_type)| self.describe(&cells, chosen, knots, by_type);
        let best = layouts.map(describe).min_by(least)?;
        let slopes = best.slopes.iter().cycle().take(self.day_types);
        (best.q < 0.0).then(|| slopes.map(|it| self.written(&best.chosen, it)).collect())
    }

    fn describe(
        &self,
        cells: &[Moments],
        chosen: Vec<usize>,
        knots: usize,
        by_type: bool,
    ) -> Layout {
        let fit = |kind: usize| {
            let is_own = |moments: &&Moments| !by_type || moments.cell.day_type == kind;
            regress(cells.iter().filter(is_own), &chosen, knots)
        };
        let kinds = 0..if by_type { self.day_types } else { 1 };
        let (slopes, explained): (Vec<_>, Vec<_>) = kinds.map(fit).unzip();
        let squares: f64 = cells.iter().map(|moments| moments.squares).sum();
        let left = (1.0 - explained.iter().sum::<f64>() / squares).max(1e-9);
        let numbers = (slopes.len() * chosen.len() * knots) as f64;
        let description = numbers * self.trials.log2() / 2.0
            + chosen.len() as f64 * (self.hinges.len() as f64).log2();
        let q = description + self.trials * left.log2() / 2.0;
        Layout { chosen, slopes, q }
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
        let acting = terms.filter(|(_, slopes)| slopes.iter().any(|&slope| slope > 0.0));
        acting.map(term).collect()
    }
}

/// The terms of each type of day. `types` holds the indices of the days of each.
pub(super) fn terms(days: &[Day], types: &[Vec<usize>]) -> Vec<Vec<Term>> {
    let mut terms = vec![Vec::new(); types.len()];
    let with_weather = days.iter().filter(|day| day.has_weather()).count();
    if with_weather < LEAST_WEATHER_DAYS {
        return terms;
    }
    let hourly = days.iter().map(Day::hourly_temperatures).collect_vec();
    let mut cells = Vec::new();
    for (day_type, hour) in iproduct!(0..types.len(), 0..HOURS) {
        let point = |&day: &usize| (days[day].hours()[hour], hourly[day][hour]);
        let mut points = types[day_type].iter().map(point).collect_vec();
        points.retain(|point| !point.1.is_nan());
        if !points.is_empty() {
            cells.push(HourOfType {
                day_type,
                hour,
                points,
            });
        }
    }
    let known = hourly.into_iter().flatten().filter(|it| !it.is_nan());
    let sorted = known.sorted_by(f32::total_cmp).collect_vec();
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
    let balances = (0..BALANCES).map(|index| lowest + step * index as f32);
    let balances = balances.take_while(|&balance| balance <= highest);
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
    let latest = days.iter().rev().filter(|day| day.has_weather());
    let latest = latest.take(USUAL_WEATHER_DAYS);
    let latest = latest.map(Day::hourly_temperatures).collect_vec();
    let overall = mean(latest.iter().flatten().copied());
    let usual = (0..HOURS).filter_map(|hour| mean(latest.iter().map(|day| day[hour])).or(overall));
    usual.map(|it| (10.0 * it).round() / 10.0).collect()
}

/// The lowest and the highest temperature of the days, if they have any.
pub(super) fn range(days: &[Day]) -> Option<(f32, f32)> {
    let all = days.iter().flat_map(|day| &day.temperatures);
    let known = all.copied().filter(|degrees| !degrees.is_nan());
    known.minmax().into_option()
}
