//! A series of values, and the independent trials that it is worth.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use evidence_math::{Dispersion, Interval, Moments, Probability, Record, Runs};
use serde::Serialize;

use super::estimate::Estimate;
use super::tuning::SLOTS;

/// Which rows may err together, and so count as one trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Dependence {
    /// Neighbours, as far as the series shows runs.
    #[default]
    Runs,
    /// The rows of a group, wherever they stand; and neighbouring groups, as far as they are alike.
    Groups,
    /// None: every row is a trial.
    Independent,
}

/// A group of rows, as [`Groups`] numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group(usize);

/// Numbers the groups that rows belong to, in fixed memory.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    slots: HashMap<u64, usize>,
    lone_rows: u64,
}

impl Groups {
    /// The group with this key. A row without a key is a group of its own.
    pub fn of(&mut self, key: Option<impl Hash>) -> Group {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        if key.is_none() {
            self.lone_rows += 1;
            self.lone_rows.hash(&mut hasher);
        }
        let (hash, next) = (hasher.finish(), self.slots.len());
        Group(if next < SLOTS {
            *self.slots.entry(hash).or_insert(next)
        } else {
            let known = self.slots.get(&hash).copied();
            known.unwrap_or((hash % SLOTS as u64) as usize)
        })
    }
}

/// What the values of a series can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// 0 or 1.
    Binary,
    /// Any number in this range.
    Within(Interval),
}

/// Values in the order in which they came, in fixed memory.
///
/// ```
/// use learner_schema::{Dependence, Dispersion, Risk, Scale, Series};
///
/// let mut right = Series::default();
/// (0..1000).for_each(|row| right.observe(f64::from(row % 10 != 0), None));
/// let accuracy = right.estimate(Scale::Binary, Dependence::Runs, Dispersion::NONE);
/// assert!(accuracy.at_least(Risk::default()) > 0.86);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Series {
    values: Moments,
    runs: Runs,
    /// The number and the sum of each group's values.
    groups: Vec<(u64, f64)>,
}

impl Series {
    /// Adds a value, which may belong to a group. One that is NaN or beyond ±10⁶⁰ is left out.
    #[inline]
    pub fn observe(&mut self, value: f64, group: Option<Group>) {
        if self.values.observe(value).is_err() {
            return;
        }
        self.runs.observe(value);
        if let Some(Group(slot)) = group {
            if slot >= self.groups.len() {
                self.groups.resize(slot + 1, (0, 0.0));
            }
            self.groups[slot].0 += 1;
            self.groups[slot].1 += value;
        }
    }

    /// The values, each counted once.
    pub fn values(&self) -> &Moments {
        &self.values
    }

    /// How many values there are.
    pub fn count(&self) -> u64 {
        self.values.count() as u64
    }

    /// Their runs.
    pub fn runs(&self) -> &Runs {
        &self.runs
    }

    /// What the values show about their mean, in a source that has this `usual` dispersion.
    pub fn estimate(&self, scale: Scale, dependence: Dependence, usual: Dispersion) -> Estimate {
        let dispersion = match dependence {
            Dependence::Independent => Dispersion::NONE,
            _ => self.runs.dispersion_given(usual),
        };
        let range = match scale {
            Scale::Binary => Interval::UNIT,
            Scale::Within(range) => range,
        };
        if dependence == Dependence::Groups && !self.groups.is_empty() {
            return Estimate::Mean(self.by_group(dispersion).within(range));
        }
        match scale {
            Scale::Binary => {
                let ones = (self.values.mean().unwrap_or(0.0) * self.values.count()).round();
                let record = Record::new(self.values.count(), self.values.count() - ones);
                Estimate::Share(record.unwrap_or_default().discounted(dispersion))
            }
            Scale::Within(_) => Estimate::Mean(self.values.discounted(dispersion).within(range)),
        }
    }

    /// The record of a series of errors from 0 to 1, each counted once.
    pub(crate) fn errors(&self) -> Record {
        let (count, rate) = (self.values.count(), self.values.mean().unwrap_or(0.0));
        let rate = Probability::new(rate).unwrap_or_default();
        Record::new(count, count * rate.get()).unwrap_or_default()
    }

    /// The mean of each group, weighted by its rows, on Kish's effective number of groups.
    fn by_group(&self, of_rows: Dispersion) -> Moments {
        let (mut means, mut runs, mut squared_sizes) = (Moments::default(), Runs::default(), 0.0);
        let seen = self.values.seen();
        for &(count, sum) in self.groups.iter().filter(|group| group.0 > 0) {
            let mean = (sum / count as f64).clamp(seen.low(), seen.high());
            _ = means.observe_times(mean, count);
            runs.observe(mean);
            squared_sizes += (count as f64).powi(2);
        }
        let mut rows_per_trial = squared_sizes / means.count() * runs.short_dispersion().get();
        // Once groups share slots, their order is lost, and only the rows still show the runs.
        if self.groups.len() == SLOTS
            && let (Some(within), Some(between)) = (self.values.variance(), means.variance())
            && between > 0.0
        {
            rows_per_trial = rows_per_trial.max(of_rows.get() * within / between);
        }
        means.discounted(Dispersion::new(rows_per_trial).unwrap_or_default())
    }
}
