//! Loads by time of day, and how well a level would have done on them.

use super::curve::MINUTES;
use super::day::HOURS;
use super::median::median;
use super::tolerance::Tolerance;
use super::tuning::{
    LEAST_SHAPE_DAYS, MODE_BY_CHANCE, MODE_LATEST, MODE_MAJORITY, MODE_RIVALS, REACH_FLOOR,
    SHAPE_ALONE, SHAPE_TOGETHER,
};

/// Sums run over this many lanes, which the compiler keeps in one vector register.
const LANES: usize = 4;
type Lanes = [f32; LANES];

/// Stands for a load that was not measured: it is out of every level's reach.
const ABSENT: f32 = 1e12;
/// Loads are kept within this multiple of the typical one, far from [`ABSENT`].
const LARGEST: f64 = 1e9;

/// 1 at no distance, falling to 0 at a distance of 1. Its square is Tukey's biweight.
pub(super) fn nearness(distance: f32) -> f32 {
    (1.0 - distance * distance).max(0.0)
}

/// Inlined, it leads the compiler to put two sums in one vector, instead of the lanes of each.
#[inline(never)]
fn sum(lanes: &Lanes) -> f32 {
    lanes.iter().sum()
}

/// A table of loads: a row for each time of day (a slot), and a weighted column for each day.
pub(super) struct Slots {
    /// The minute of each slot, then the same for the next day, so that ranges can pass midnight.
    minutes: Vec<f32>,
    hours: Vec<u8>,
    loads: Vec<Lanes>,
    weights: Vec<Lanes>,
    days: usize,
    unit: f64,
    reach: f32,
    /// The lowest and the highest load of each hour.
    extremes: [(f32, f32); HOURS],
}

/// Where the loads within reach of a level would move it, and how strongly.
#[derive(Clone, Copy, Default)]
pub(super) struct Pull {
    pub(super) towards: f32,
    pub(super) strength: f32,
}

impl Slots {
    /// An empty table for rising `minutes` and days of equal weight. `unit` is a typical load.
    pub(super) fn new(minutes: &[u16], days: usize, unit: f64, tolerance: Tolerance) -> Self {
        let today = minutes.iter().copied().map(f32::from);
        let tomorrow = today.clone().map(|minute| minute + f32::from(MINUTES));
        let width = days.div_ceil(LANES);
        let mut slots = Self {
            minutes: today.chain(tomorrow).collect(),
            hours: minutes.iter().map(|minute| (minute / 60) as u8).collect(),
            loads: vec![[ABSENT; LANES]; minutes.len() * width],
            weights: vec![[0.0; LANES]; width],
            days,
            unit,
            reach: tolerance.reach(),
            extremes: [(f32::INFINITY, f32::NEG_INFINITY); HOURS],
        };
        slots.weigh(std::iter::repeat_n(1.0, days));
        slots
    }

    /// Enters one day's loads, each with its slot.
    pub(super) fn set(&mut self, day: usize, loads: impl Iterator<Item = (usize, f64)>) {
        let (width, per_unit) = (LANES * self.weights.len(), 1.0 / self.unit);
        let (table, hours) = (self.loads.as_flattened_mut(), self.hours.as_slice());
        for (slot, load) in loads {
            let load = (load * per_unit).clamp(-LARGEST, LARGEST) as f32;
            table[slot * width + day] = load;
            let (lowest, highest) = &mut self.extremes[usize::from(hours[slot])];
            *lowest = if load < *lowest { load } else { *lowest };
            *highest = if load > *highest { load } else { *highest };
        }
    }

    /// Keeps a knot within the loads of its hour. Two lines that each fit a stretch of the day may
    /// meet far from any reading.
    pub(super) fn bounded(&self, slot: usize, level: f32) -> f32 {
        let (lowest, highest) = self.extremes[usize::from(self.hours[slot])];
        level.min(highest).max(lowest)
    }

    /// Gives the days new weights, which are scaled to a sum of one.
    pub(super) fn weigh(&mut self, weights: impl Iterator<Item = f32>) {
        let kept = self.weights.as_flattened_mut();
        for (kept, weight) in kept.iter_mut().zip(weights) {
            *kept = weight;
        }
        let total: f32 = kept.iter().sum();
        kept.iter_mut().for_each(|weight| *weight /= total);
    }

    /// The number of equally weighted days that would tell as much.
    pub(super) fn effective_days(&self) -> f32 {
        let weights = self.weights.as_flattened().iter();
        1.0 / weights.map(|weight| weight * weight).sum::<f32>()
    }

    pub(super) fn len(&self) -> usize {
        self.minutes.len() / 2
    }

    pub(super) fn unit(&self) -> f64 {
        self.unit
    }

    /// The minute of a slot, which may be one of the next day.
    pub(super) fn minute(&self, slot: usize) -> f32 {
        self.minutes[slot]
    }

    /// The slot of today that is at the same time as `slot`.
    pub(super) fn wrap(&self, slot: usize) -> usize {
        slot.checked_sub(self.len()).unwrap_or(slot)
    }

    fn row(&self, slot: usize) -> &[Lanes] {
        let width = self.weights.len();
        &self.loads[self.wrap(slot) * width..][..width]
    }

    /// The loads that were measured at a slot, from the first day on.
    fn measured(&self, slot: usize) -> impl DoubleEndedIterator<Item = f32> {
        let loads = self.row(slot).as_flattened().iter().copied();
        loads.filter(|&load| load != ABSENT)
    }

    /// What turns a gap from `level` into a share of the distance at which a load stops pulling.
    fn per_reach(&self, level: f32) -> f32 {
        1.0 / (self.reach * level.abs().max(REACH_FLOOR))
    }

    /// The share of days on which `level` hits, smoothed so that near misses count in part.
    pub(super) fn score(&self, slot: usize, level: f32) -> f32 {
        let per_reach = self.per_reach(level);
        let mut sums = [0.0; LANES];
        for (loads, weights) in self.row(slot).iter().zip(&self.weights) {
            for lane in 0..LANES {
                let near = nearness((loads[lane] - level) * per_reach);
                sums[lane] += weights[lane] * near * near;
            }
        }
        sums.iter().sum()
    }

    /// The weighted mean that a step of reweighted least squares on [`score`](Self::score) takes.
    pub(super) fn pull(&self, slot: usize, level: f32) -> Pull {
        let per_reach = self.per_reach(level);
        // A larger level has a wider band, so larger loads pull a little harder.
        let has_band = level.abs() > REACH_FLOOR;
        let widening = if has_band { 1.0 / level } else { 0.0 };
        let (mut total, mut moment) = ([0.0; LANES], [0.0; LANES]);
        for (loads, weights) in self.row(slot).iter().zip(&self.weights) {
            for lane in 0..LANES {
                let gap = loads[lane] - level;
                let weight = weights[lane] * nearness(gap * per_reach) * (1.0 + gap * widening);
                total[lane] += weight;
                moment[lane] += weight * gap;
            }
        }
        let (total, moment) = (sum(&total), sum(&moment));
        Pull {
            towards: level + if total > 0.0 { moment / total } else { 0.0 },
            strength: total * per_reach * per_reach,
        }
    }

    /// Whether the loads differ from slot to slot by no more than chance would have it: an analysis
    /// of variance of their distances from `level`, which are capped so that spikes do not count.
    pub(super) fn is_noise_around(&self, level: f32) -> bool {
        let per_reach = self.per_reach(level);
        let (mut rows, mut within) = (Vec::with_capacity(self.len()), 0.0);
        for slot in 0..self.len() {
            let gap = |load: f32| ((load - level) * per_reach).clamp(-1.0, 1.0);
            let gaps = self.measured(slot).map(gap);
            let (count, sum, squares) = gaps.fold((0.0, 0.0, 0.0), |(count, sum, squares), gap| {
                (count + 1.0, sum + gap, squares + gap * gap)
            });
            within += squares - sum * sum / count;
            rows.push((count, sum));
        }
        let count: f32 = rows.iter().map(|row| row.0).sum();
        let mean = rows.iter().map(|row| row.1).sum::<f32>() / count;
        let freedom = self.len() as f32 - 1.0;
        let variance = within / (count - freedom - 1.0);
        let score = |(count, sum): &(f32, f32)| (sum - count * mean).powi(2) / count / variance;
        let scores = || rows.iter().map(score);
        self.days >= LEAST_SHAPE_DAYS
            && variance > 0.0
            && scores().sum::<f32>() < freedom + SHAPE_TOGETHER * (2.0 * freedom).sqrt()
            && scores().all(|score| score < SHAPE_ALONE * SHAPE_ALONE)
    }

    /// The best level of each slot by itself, with its score. It is near the median of the latest
    /// days, unless another level hits more often by more than chance.
    pub(super) fn modes(&self) -> Vec<(f32, f32)> {
        let latest = (MODE_LATEST * self.days as f32).ceil() as usize;
        let margin = MODE_BY_CHANCE / self.effective_days().sqrt();
        let mode = |slot: usize| {
            let mut level = median(self.measured(slot).rev().take(latest)).unwrap_or(0.0);
            let mut to_beat = self.score(slot, level) + margin;
            for load in self.measured(slot).rev().take(MODE_RIVALS) {
                if to_beat > MODE_MAJORITY + margin {
                    break;
                }
                let score = self.score(slot, load);
                if score > to_beat {
                    (level, to_beat) = (load, score);
                }
            }
            level = self.pull(slot, self.pull(slot, level).towards).towards;
            (level, self.score(slot, level))
        };
        (0..self.len()).map(mode).collect()
    }
}
