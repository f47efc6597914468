//! One day of a meter, as it is remembered.

use std::sync::OnceLock;

use jiff::civil::Date;

use super::curve::MINUTES;
use super::median::median;
use super::open_day::{OpenDay, Point, Skipped};
use super::reading::Reading;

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
fn usual_step(minutes: impl Iterator<Item = f64> + Clone) -> f32 {
    let pairs = minutes.clone().zip(minutes.skip(1));
    let gaps = pairs.map(|(earlier, later)| (later - earlier) as f32);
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
        let (mut temperatures, mut near) = (Vec::new(), Vec::new());
        for points in day.points.chunk_by(|a, b| slot(a.minute) == slot(b.minute)) {
            minutes.push(slot(points[0].minute));
            temperatures.extend(has_weather.then_some(points[points.len() / 2].temperature));
            if let [point] = points {
                loads.push(point.load as f32);
                continue;
            }
            near.clear();
            near.extend(points.iter().map(|point| point.load as f32));
            loads.extend(median(&mut near));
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

    /// The mean of its known temperatures.
    pub(super) fn mean_temperature(&self) -> Option<f32> {
        let known = || self.temperatures.iter().filter(|degrees| !degrees.is_nan());
        known()
            .next()
            .map(|_| known().sum::<f32>() / known().count() as f32)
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
        Self {
            loads,
            hours: OnceLock::new(),
            ..self.clone()
        }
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

    /// The median of each hour's known values, of which there is one for each load or none at all.
    pub(super) fn by_hour(&self, values: &[f32]) -> [f32; HOURS] {
        let mut hours = [f32::NAN; HOURS];
        let (mut values, mut known) = (values.iter(), Vec::new());
        for minutes in self.minutes.chunk_by(|a, b| a / 60 == b / 60) {
            known.clear();
            known.extend(
                values
                    .by_ref()
                    .take(minutes.len())
                    .filter(|value| !value.is_nan()),
            );
            hours[usize::from(minutes[0] / 60)] = median(&mut known).unwrap_or(f32::NAN);
        }
        hours
    }

    pub(super) fn is_valid(&self) -> bool {
        let is_temperature =
            |degrees: &f32| degrees.is_nan() || Reading::TEMPERATURES.contains(degrees);
        let is_departure =
            |Departure { distance, excess }| (0.0..=1.0).contains(&distance) && excess.abs() <= 2.0;
        !self.minutes.is_empty()
            && self.minutes.len() == self.loads.len()
            && [0, self.loads.len()].contains(&self.temperatures.len())
            && self.minutes.is_sorted_by(|a, b| a < b)
            && self
                .minutes
                .iter()
                .all(|&minute| minute < MINUTES && minute % SLOT == 0)
            && self
                .loads
                .iter()
                .all(|load| load.abs() <= Reading::MAX_LOAD as f32)
            && (f32::MIN_POSITIVE..=MINUTES.into()).contains(&self.step)
            && self.mean.abs() <= 2.0 * Reading::MAX_LOAD
            && self.temperatures.iter().all(is_temperature)
            && self.departure.is_none_or(is_departure)
    }
}
