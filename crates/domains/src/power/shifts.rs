//! A lasting change in some hours of the day, such as a load that stays on at night.
//!
//! Such a change may add little to a day's total, so that no single day is unusual. It shows when
//! the same hours are compared across the remembered days: each block of hours is tried with each
//! day as the start, and the pair that parts the days best must then pass a test of medians.

use std::ops::Range;

use itertools::iproduct;
use serde::Serialize;

use super::day::{Day, HOURS};
use super::median::median;
use super::profile::Profile;
use super::term::added;
use super::tuning::{DAYS_TO_JUDGE, DAYS_TO_LAST, SHIFT_SPREADS, STEP_OVER_LINE};

/// The lengths of the blocks of hours that are tried.
const BLOCKS: [usize; 4] = [2, 4, 6, 10];

/// The hours of a day from one full hour to another, which may be on the next day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Hours {
    /// The first hour, from 0 to 23.
    pub from: u8,
    /// The hour at which they end, from 1 to 24.
    pub to: u8,
}

/// How the days from one on differ from those before.
pub(super) struct Shift {
    /// The index of the first of them.
    pub start: usize,
    /// When they differ, unless that is nearly all day.
    pub hours: Option<Hours>,
    /// What that adds to the readings of a day.
    pub excess: f64,
}

/// A meter's ordinary days, hour by hour.
pub(super) struct Hourly {
    /// For each day its index, and by how much each hour's load was above that of the earliest days
    /// of its type, once the weather is taken out. An hour with no reading has 0.
    days: Vec<(usize, [f32; HOURS])>,
    /// The median size of each hour's load.
    levels: [f32; HOURS],
    readings_an_hour: f64,
}

fn middle(values: impl Iterator<Item = f32>) -> f32 {
    median(values).unwrap_or(0.0)
}

/// The mean of `values` over a `block` of hours, which may run past midnight.
fn mean_over(block: &Range<usize>, values: &[f32; HOURS]) -> f32 {
    block.clone().map(|hour| values[hour % HOURS]).sum::<f32>() / block.len() as f32
}

impl Hourly {
    /// These `days`, unless too few have most of their hours.
    pub fn of(days: &[Day], profile: &Profile) -> Option<Self> {
        let is_whole =
            |day: &Day| 2 * day.hours().iter().filter(|load| !load.is_nan()).count() >= HOURS;
        let ordinary = (0..days.len()).filter(|&at| !days[at].holiday && is_whole(&days[at]));
        let kind = |at: usize| profile.type_on(&days[at]);
        let usual = &profile.basis.usual_temperatures;
        let mild = |at: usize| {
            let (mut loads, terms) = (*days[at].hours(), &kind(at).weather);
            if !terms.is_empty() {
                let temperatures = days[at].hourly_temperatures();
                for (hour, (load, degrees)) in loads.iter_mut().zip(temperatures).enumerate() {
                    *load -= added(terms, 60.0 * (hour as f64 + 0.5), degrees, usual) as f32;
                }
            }
            (at, loads)
        };
        let mut mild: Vec<_> = ordinary.map(mild).collect();
        if mild.len() < DAYS_TO_JUDGE + DAYS_TO_LAST {
            return None;
        }
        let levels = std::array::from_fn(|hour| {
            middle(mild.iter().map(|day| days[day.0].hours()[hour].abs()))
        });
        for own in profile.day_types() {
            let is_own = |at: usize| kind(at).days == own.days;
            let earliest = || mild[..DAYS_TO_JUDGE].iter().filter(|day| is_own(day.0));
            let usual: [f32; HOURS] =
                std::array::from_fn(|hour| middle(earliest().map(|day| day.1[hour])));
            for (_, loads) in mild.iter_mut().filter(|day| is_own(day.0)) {
                for (load, usual) in loads.iter_mut().zip(usual) {
                    *load = if load.is_nan() { 0.0 } else { *load - usual };
                }
            }
        }
        let step = middle(mild.iter().map(|day| days[day.0].step));
        Some(Self {
            days: mild,
            levels,
            readings_an_hour: 60.0 / f64::from(step),
        })
    }

    /// The clearest shift, if it is beyond the days' own spread, and beyond `tolerance` as a share of
    /// the load in its hours or of `least_load`.
    pub fn lasting_shift(&self, tolerance: f32, least_load: f32) -> Option<Shift> {
        let blocks = iproduct!(BLOCKS, 0..HOURS).map(|(length, from)| from..from + length);
        let parted = blocks.map(|block| (best_step(&self.means(&block)), block));
        let ((by_step, start), block) = parted.max_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
        let means = self.means(&block);
        let (before, after) = means.split_at(start);
        let [old, new] = [before, after].map(|days| middle(days.iter().copied()));
        let spread =
            |days: &[f32], usual: f32| middle(days.iter().map(|mean| (mean - usual).abs()));
        let level = mean_over(&block, &self.levels);
        let least = (SHIFT_SPREADS * spread(before, old).max(spread(after, new)))
            .max(tolerance * level.max(least_load));
        let shifted = |days: &[f32]| {
            let is_shifted = |mean: &&f32| (*mean - new).abs() < (*mean - old).abs();
            days.iter().filter(is_shifted).count()
        };
        // The weekends need not take part, but the latest days must.
        let has_lasted = shifted(after) >= DAYS_TO_LAST.max(2 * after.len() / 3)
            && shifted(&after[after.len() - 7..]) >= 4
            && shifted(before) <= before.len() / 7;
        // A season that comes on slowly is better described by a line.
        let is_sudden = 1.0 - by_step < STEP_OVER_LINE * (1.0 - by_line(&means));
        ((new - old).abs() > least && has_lasted && is_sudden).then(|| self.shift(start, block))
    }

    /// Each day's mean over a `block` of hours.
    fn means(&self, block: &Range<usize>) -> Vec<f32> {
        let loads = self.days.iter().map(|(_, loads)| loads);
        loads.map(|loads| mean_over(block, loads)).collect()
    }

    /// The shift from a `start` on, in the run of hours that is most like this `block`.
    fn shift(&self, start: usize, block: Range<usize>) -> Shift {
        let (before, after) = self.days.split_at(start);
        let shifts: [f32; HOURS] = std::array::from_fn(|hour| {
            middle(after.iter().map(|day| day.1[hour]))
                - middle(before.iter().map(|day| day.1[hour]))
        });
        let at = |hour: usize| shifts[hour % HOURS];
        let usual = mean_over(&block, &shifts);
        // The run that gains most, if an hour must have half the usual shift to gain.
        let runs = (0..HOURS).flat_map(|from| (1..=HOURS).map(move |length| from..from + length));
        let gain = |run: &Range<usize>| run.clone().map(|hour| at(hour) / usual - 0.5).sum::<f32>();
        let run = runs.max_by(|a, b| gain(a).total_cmp(&gain(b)));
        let run = run.unwrap_or(block);
        let (from, to) = (run.start as u8, ((run.end - 1) % HOURS + 1) as u8);
        Shift {
            start: after[0].0,
            hours: (6 * run.len() <= 5 * HOURS).then_some(Hours { from, to }),
            excess: f64::from(run.map(at).sum::<f32>()) * self.readings_an_hour,
        }
    }
}

/// The number of `values`, their mean, and their squares around it.
fn moments(values: &[f32]) -> (f32, f32, f32) {
    let count = values.len() as f32;
    let mean = values.iter().sum::<f32>() / count;
    let squares = values.iter().map(|it| (it - mean).powi(2)).sum();
    (count, mean, squares)
}

/// The share of the variance of `values` that a straight line explains.
fn by_line(values: &[f32]) -> f32 {
    let (count, mean, squares) = moments(values);
    let products = (values.iter().zip(0_u8..)).map(|(value, day)| (value - mean) * f32::from(day));
    12.0 * products.sum::<f32>().powi(2) / (count * (count * count - 1.0)) / squares
}

/// The share that their best step explains, and the index after it.
fn best_step(values: &[f32]) -> (f32, usize) {
    let (count, mean, squares) = moments(values);
    let (mut sum, mut best) = (0.0, (0.0, DAYS_TO_JUDGE));
    for (earlier, value) in (1..=values.len() - DAYS_TO_LAST).zip(values) {
        sum += value - mean;
        let explained = sum * sum * count / (earlier as f32 * (count - earlier as f32)) / squares;
        if earlier >= DAYS_TO_JUDGE && explained > best.0 {
            best = (explained, earlier);
        }
    }
    best
}
