//! One day of a meter, as it is remembered.

use std::sync::OnceLock;

use itertools::Itertools;
use jiff::civil::Date;

use super::curve::MINUTES;
use super::median::median;
use super::open_day::{OpenDay, Point, Skipped};
use super::reading::{Reading, is_possible};
use super::term::{Term, added};

/// The minutes that a remembered load stands for.
pub(super) const SLOT: u16 = 5;
pub(super) const HOURS: usize = 24;

/// How a day differed from its profile.
#[derive(Clone, Copy, Debug)]
pub struct Departure {
    /// The mean relative distance of the loads from the profile, from 0 to 1.
    pub distance: f32,
    /// The day's total less the profile's, as a share of their mean, from -2 to 2.
    pub excess: f32,
}

/// A remembered day: the median load of each five minutes that had a reading.
#[derive(Clone, Debug)]
pub struct Day {
    /// The date.
    pub date: Date,
    pub(super) minutes: Vec<u16>,
    pub(super) loads: Vec<f32>,
    /// One for each load, or NaN. It is empty if the day has no temperature at all.
    pub(super) temperatures: Vec<f32>,
    /// The number of readings that it had.
    pub readings: u32,
    /// The usual minutes between them, whichever are absent.
    pub step: f32,
    /// Their mean, with the spikes that the medians leave out.
    pub mean: f64,
    /// Whether it is a holiday.
    pub holiday: bool,
    /// How it differed from the profile, once that has been judged.
    pub departure: Option<Departure>,
    /// Whether it was judged unusual.
    pub unusual: bool,
    hours: OnceLock<[f32; HOURS]>,
}

fn slot(minute: f64) -> u16 {
    ((minute / f64::from(SLOT) + 0.5) as u16 * SLOT).min(MINUTES - SLOT)
}

/// The usual minutes between these rising times of one day. A lone reading stands for the day.
fn usual_step(minutes: impl Iterator<Item = f64>) -> f32 {
    let gaps = minutes.tuple_windows().map(|(a, b)| (b - a) as f32);
    let mut gaps: Vec<f32> = gaps.filter(|gap| gap.is_normal()).collect();
    let Some(last) = gaps.len().checked_sub(1) else {
        return MINUTES.into();
    };
    let (shorter, &mut middle, _) = gaps.select_nth_unstable_by(last / 2, f32::total_cmp);
    if shorter.is_empty() {
        return middle;
    }
    // Where most readings are absent, the median gap is a multiple of the step.
    let (_, &mut short, _) = shorter.select_nth_unstable_by(last / 4, f32::total_cmp);
    let steps = middle / short;
    let is_multiple = steps > 1.5 && (steps - steps.round()).abs() < 0.02;
    if is_multiple { short } else { middle }
}

impl Day {
    /// An ordinary day with one reading at each of `minutes`. `temperatures` may be empty.
    pub fn new(date: Date, minutes: Vec<u16>, loads: Vec<f32>, temperatures: Vec<f32>) -> Self {
        Self {
            date,
            readings: loads.len() as u32,
            step: usual_step(minutes.iter().copied().map(f64::from)),
            mean: loads.iter().copied().map(f64::from).sum::<f64>() / loads.len() as f64,
            minutes,
            loads,
            temperatures,
            holiday: false,
            departure: None,
            unusual: false,
            hours: OnceLock::new(),
        }
    }

    pub(super) fn of(day: &OpenDay) -> Self {
        let most = day.points.len().min(usize::from(MINUTES / SLOT));
        let (mut minutes, mut loads) = (Vec::with_capacity(most), Vec::with_capacity(most));
        let has_weather = day.points.iter().any(|point| !point.temperature.is_nan());
        let mut temperatures = Vec::new();
        for points in day.points.chunk_by(|a, b| slot(a.minute) == slot(b.minute)) {
            minutes.push(slot(points[0].minute));
            temperatures.extend(has_weather.then_some(points[points.len() / 2].temperature));
            loads.extend(match points {
                [point] => Some(point.load as f32),
                _ => median(points.iter().map(|point| point.load as f32)),
            });
        }
        Self {
            readings: day.points.len() as u32,
            step: usual_step(day.points.iter().map(|point| point.minute)),
            mean: day.points.iter().map(|point| point.load).sum::<f64>() / day.points.len() as f64,
            holiday: day.is_holiday(),
            ..Self::new(day.date, minutes, loads, temperatures)
        }
    }

    /// The minutes, loads and temperatures that [`new`](Self::new) takes.
    pub fn columns(&self) -> (&[u16], &[f32], &[f32]) {
        (&self.minutes, &self.loads, &self.temperatures)
    }

    /// Each minute of the day with its load, in order.
    pub fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        let points = self.minutes.iter().zip(&self.loads);
        points.map(|(&minute, &load)| (f64::from(minute), f64::from(load)))
    }

    /// The temperature at one of the [`points`](Self::points), or NaN.
    pub(super) fn temperature(&self, index: usize) -> f32 {
        self.temperatures.get(index).copied().unwrap_or(f32::NAN)
    }

    /// What `terms` add to each of its loads, given the `usual` temperature of each hour.
    pub(super) fn weather(&self, terms: &[Term], usual: &[f32]) -> impl Iterator<Item = f64> {
        let minutes = self.minutes.iter().enumerate();
        minutes.map(|(slot, &minute)| added(terms, minute.into(), self.temperature(slot), usual))
    }

    pub(super) fn has_weather(&self) -> bool {
        !self.temperatures.is_empty()
    }

    /// What the medians leave out of a reading, on average. It is nothing if each load is one reading.
    pub(super) fn spikes(&self) -> f64 {
        if self.step >= SLOT.into() {
            return 0.0;
        }
        self.mean - self.points().map(|(_, load)| load).sum::<f64>() / self.loads.len() as f64
    }

    /// The same day with other loads.
    pub(super) fn with_loads(&self, loads: Vec<f32>) -> Self {
        let mut day = self.clone();
        (day.loads, day.hours) = (loads, OnceLock::new());
        day
    }

    /// Takes a reading that comes after the day was closed. It can replace one that is remembered by
    /// itself, but not one within a median.
    pub(super) fn correct(&mut self, point: Point) -> Skipped {
        let mut skipped = Skipped::default();
        match self.minutes.binary_search(&slot(point.minute)) {
            Ok(index) if self.loads[index] == point.load as f32 => skipped.repeated = 1,
            Ok(index) if self.readings as usize == self.loads.len() => {
                self.mean += (point.load - f64::from(self.loads[index])) / f64::from(self.readings);
                self.loads[index] = point.load as f32;
                (self.departure, self.unusual, self.hours) = (None, false, OnceLock::new());
                skipped.corrected = 1;
            }
            _ => skipped.late = 1,
        }
        skipped
    }

    /// The median load of each hour, or NaN. Days are compared with each other by these.
    pub(super) fn hours(&self) -> &[f32; HOURS] {
        self.hours.get_or_init(|| self.by_hour(&self.loads))
    }

    /// The median temperature of each hour, or NaN.
    pub(super) fn hourly_temperatures(&self) -> [f32; HOURS] {
        self.by_hour(&self.temperatures)
    }

    /// The median of each hour's known values, of which there is one for each load or none at all.
    fn by_hour(&self, values: &[f32]) -> [f32; HOURS] {
        let mut hours = [f32::NAN; HOURS];
        let mut values = values.iter().copied();
        for minutes in self.minutes.chunk_by(|a, b| a / 60 == b / 60) {
            let own = values.by_ref().take(minutes.len());
            hours[usize::from(minutes[0] / 60)] = median(own).unwrap_or(f32::NAN);
        }
        hours
    }

    pub(super) fn is_valid(&self) -> bool {
        let is_reading =
            |(slot, &load): (_, &f32)| is_possible(load.into(), self.temperature(slot));
        let is_departure =
            |Departure { distance, excess }| (0.0..=1.0).contains(&distance) && excess.abs() <= 2.0;
        !self.minutes.is_empty()
            && self.minutes.len() == self.loads.len()
            && [0, self.loads.len()].contains(&self.temperatures.len())
            && self.minutes.is_sorted_by(|a, b| a < b)
            && (self.minutes.iter()).all(|&minute| minute < MINUTES && minute % SLOT == 0)
            && self.loads.iter().enumerate().all(is_reading)
            && (f32::MIN_POSITIVE..=MINUTES.into()).contains(&self.step)
            && self.mean.abs() <= 2.0 * Reading::MAX_LOAD
            && self.departure.is_none_or(is_departure)
    }
}
