//! Which days of the week can share a curve.
//!
//! Days of the week are merged, the most alike first. Two groups stay apart if their days are more
//! like their own group than like the other, both beyond chance and by enough to matter.

use itertools::Itertools;
use multiversion::multiversion;

use super::day::{Day, HOURS};
use super::slots::nearness;
use super::tolerance::Tolerance;
use super::tuning::{COMPARED_DAYS, REACH_FLOOR};
use super::weekday::Weekday;

/// A sum of likenesses, and their number.
#[derive(Clone, Copy, Default)]
struct Sum(f32, f32);

impl Sum {
    fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }

    fn of(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::default(), Self::plus)
    }

    fn mean(self) -> Option<f32> {
        (self.1 > 0.0).then(|| self.0 / self.1)
    }
}

/// The smoothed share of hours in which two days agree, counted by the hours that both have.
#[multiversion(targets("x86_64+avx2"))]
fn likeness(a: &[f32; HOURS], b: &[f32; HOURS], floor: f32, reach: f32) -> Sum {
    let (mut agreed, mut shared) = (0, 0);
    for (a, b) in a.iter().zip(b) {
        let near = nearness((a - b) / (reach * (0.5 * (a.abs() + b.abs()) + floor)));
        // From 1 to 2, floats step evenly. Their steps can be summed in any order, and so in vectors.
        agreed += (1.0 + near * near).to_bits() - 1_f32.to_bits();
        shared += u32::from(!(a - b).is_nan());
    }
    Sum(agreed as f32 * f32::EPSILON, shared as f32)
}

/// How like each day of the week one day is.
struct Row {
    weekday: Weekday,
    like: [Sum; 7],
}

impl Row {
    fn like(&self, group: &[Weekday]) -> Sum {
        Sum::of(group.iter().map(|&day| self.like[day as usize]))
    }
}

fn members<'a>(rows: &'a [Row], group: &'a [Weekday]) -> impl Iterator<Item = &'a Row> {
    rows.iter().filter(|row| group.contains(&row.weekday))
}

fn differ(rows: &[Row], a: &[Weekday], b: &[Weekday]) -> bool {
    let contrasts = |own, other| -> Vec<f32> {
        let contrast = |row: &Row| Some(row.like(own).mean()? - row.like(other).mean()?);
        members(rows, own).filter_map(contrast).collect()
    };
    let sides = [contrasts(a, b), contrasts(b, a)];
    let (mut means, mut squares, mut freedom, mut per_day) = (Sum::default(), 0.0, 0.0, 0.0);
    for side in sides.iter().filter(|side| !side.is_empty()) {
        let days = side.len() as f32;
        let mean = side.iter().sum::<f32>() / days;
        means = means.plus(Sum(mean, 1.0));
        squares += side.iter().map(|value| (value - mean).powi(2)).sum::<f32>();
        freedom += days - 1.0;
        per_day += 1.0 / days;
    }
    let error = (squares / freedom * per_day).sqrt() / means.1;
    let within = |group| members(rows, group).map(move |row| row.like(group));
    let within = Sum::of(within(a).chain(within(b)));
    // The less alike the days of a group, the more it costs to learn a curve from fewer of them.
    let worthwhile = 0.03 + 0.08 * (1.0 - within.mean().unwrap_or(0.0));
    // Saturday and Sunday so often differ that less evidence will do.
    let weekend = |group: &[Weekday]| group.iter().all(|&day| day >= Weekday::Sat);
    let least = match weekend(a) || weekend(b) {
        true => (1.5 * error).max(worthwhile / 4.0),
        false => (3.0 * error).max(worthwhile),
    };
    error.is_finite() && means.mean().is_some_and(|contrast| contrast > least)
}

/// The two groups that are most alike, of those that do not differ.
fn closest(rows: &[Row], groups: &[Vec<Weekday>]) -> Option<(usize, usize)> {
    let pair = |a: usize, b: usize| {
        let across = Sum::of(members(rows, &groups[a]).map(|row| row.like(&groups[b])));
        (across.mean().unwrap_or(0.0), (a, b))
    };
    let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| pair(a, b)));
    let mut pairs = pairs.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|it| it.1);
    pairs.find(|&(a, b)| !differ(rows, &groups[a], &groups[b]))
}

/// The week in groups, each with at least one of `days`. `weekdays` has the day of the week that
/// each counts as, and `unit` is a typical load.
pub(super) fn find(
    days: &[Day],
    weekdays: &[Weekday],
    unit: f64,
    tolerance: Tolerance,
) -> Vec<Vec<Weekday>> {
    let like = [Sum::default(); 7];
    let mut rows = (weekdays.iter().map(|&weekday| Row { weekday, like })).collect_vec();
    let (floor, reach) = (REACH_FLOOR * unit as f32, tolerance.reach());
    for (late, day) in days.iter().enumerate() {
        for (early, other) in days[..late].iter().enumerate().rev().take(COMPARED_DAYS) {
            let like = likeness(day.hours(), other.hours(), floor, reach);
            for (one, other) in [(early, late), (late, early)] {
                let weekday = rows[other].weekday as usize;
                rows[one].like[weekday] = rows[one].like[weekday].plus(like);
            }
        }
    }

    let week = Weekday::ALL.into_iter();
    let (seen, unseen): (Vec<_>, Vec<_>) = week.partition(|day| weekdays.contains(day));
    let mut groups: Vec<Vec<Weekday>> = seen.into_iter().map(|day| vec![day]).collect();
    while let Some((a, b)) = closest(&rows, &groups) {
        let merged = groups.remove(b);
        groups[a].extend(merged);
    }
    if let Some(largest) = groups.iter_mut().max_by_key(|group| group.len()) {
        largest.extend(unseen);
    }
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups.sort_unstable();
    groups
}
