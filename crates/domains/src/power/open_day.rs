//! A day that may still get readings, and corrections of them.

use std::ops::AddAssign;

use itertools::Itertools;
use jiff::civil::Date;

use super::curve::DAY;
use super::reading::{Reading, is_possible, minute_of_day};
use super::weekday::Weekday;

/// The readings that did not add to what a meter has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skipped {
    /// Those with the time and the load of another.
    pub repeated: u64,
    /// Those that replaced a reading that the meter already had.
    pub corrected: u64,
    /// Those that were replaced by a later one that came with them.
    pub clashes: u64,
    /// Those of days that are [closed](super::Meter::closed_through), which could not be used.
    pub late: u64,
    /// Those with a code such as -9999 in place of a load.
    pub coded: u64,
}

impl AddAssign for Skipped {
    fn add_assign(&mut self, more: Self) {
        self.repeated += more.repeated;
        self.corrected += more.corrected;
        self.clashes += more.clashes;
        self.late += more.late;
        self.coded += more.coded;
    }
}

/// A reading within its day.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// The minutes since midnight.
    pub minute: f64,
    /// What was measured.
    pub load: f64,
    /// The temperature, or NaN.
    pub temperature: f32,
    /// Whether the reading says that the day is a holiday.
    pub holiday: bool,
}

impl Point {
    pub(super) fn of(reading: &Reading) -> Self {
        Self {
            minute: minute_of_day(reading.time().time()),
            load: reading.load(),
            temperature: reading.temperature,
            holiday: reading.holiday,
        }
    }
}

/// A day that may still get readings.
#[derive(Clone, Debug)]
pub struct OpenDay {
    /// The date.
    pub date: Date,
    /// The readings, in order of time.
    pub points: Vec<Point>,
}

/// A reading, after its place in the order in which the day's readings came.
type Arrival = (usize, Point);

/// Whether clocks go back in the night to this date in Europe, North America, Australia or New Zealand.
fn clocks_may_go_back(date: Date) -> bool {
    let is_the_week = match (date.month(), date.day()) {
        (10, 25..) | (4 | 11, ..=7) => true,
        // The dates that Australia and New Zealand, and most of Europe, once had.
        (3, 15..) => date.year() <= 2007,
        (9, 24..) => date.year() <= 1995,
        _ => false,
    };
    is_the_week && Weekday::of(date) == Weekday::Sun
}

fn by_time(arrivals: &[Arrival]) -> impl Iterator<Item = &[Arrival]> {
    arrivals.chunk_by(|a, b| a.1.minute == b.1.minute)
}

/// The times that came twice because the clocks went back, among `arrivals` in order of time. They
/// are all in one hour of the night, and their second loads came before any new time outside it.
fn repeated_times(date: Date, arrivals: &[Arrival]) -> Vec<f64> {
    if !clocks_may_go_back(date) {
        return Vec::new();
    }
    let in_hour = |hour: u8| -> Option<Vec<f64>> {
        let (within, outside): (Vec<_>, Vec<_>) =
            by_time(arrivals).partition(|time| (time[0].1.minute / 60.0) as u8 == hour);
        let begins = within.iter().map(|time| time[0].0).min()?;
        let others = outside.iter().map(|time| time[0].0);
        let ends = others.filter(|&other| other > begins).min();
        let came_twice = |time: &&[Arrival]| {
            let second = time.iter().find(|other| other.1.load != time[0].1.load);
            second.is_some_and(|second| ends.is_none_or(|ends| second.0 < ends))
        };
        let times = within.into_iter().filter(came_twice);
        Some(times.map(|time| time[0].1.minute).collect())
    };
    let hours = (1..=3).filter_map(in_hour).filter(|it| !it.is_empty());
    hours.exactly_one().unwrap_or_default()
}

impl OpenDay {
    /// Takes readings of this day. Of several at one time the last stays, unless they are those of
    /// an hour that came twice.
    pub(super) fn add(&mut self, readings: &[Reading]) -> Skipped {
        let known = self.points.len();
        self.points.extend(readings.iter().map(Point::of));
        let mut skipped = Skipped::default();
        if self.points[known.saturating_sub(1)..].is_sorted_by(|a, b| a.minute < b.minute) {
            return skipped;
        }
        let mut arrivals: Vec<Arrival> = self.points.drain(..).enumerate().collect();
        arrivals.sort_by(|a, b| a.1.minute.total_cmp(&b.1.minute));
        let repeated = repeated_times(self.date, &arrivals);
        for time in by_time(&arrivals) {
            let twice = repeated.binary_search_by(|it| it.total_cmp(&time[0].1.minute));
            let start = self.points.len();
            for &(arrival, point) in time.iter().rev() {
                let kept = &self.points[start..];
                if kept.iter().any(|later| later.load == point.load) {
                    skipped.repeated += 1;
                } else if kept.len() <= usize::from(twice.is_ok()) {
                    self.points.insert(start, point);
                } else if arrival < known {
                    skipped.corrected += 1;
                } else {
                    skipped.clashes += 1;
                }
            }
        }
        skipped
    }

    /// Whether most of its readings say so.
    pub(super) fn is_holiday(&self) -> bool {
        2 * self.points.iter().filter(|point| point.holiday).count() > self.points.len()
    }

    /// Gives a reading without a temperature that of an earlier one, since the weather is often
    /// recorded less often than the load.
    pub(super) fn carry_temperatures(&mut self) {
        let mut last = (f64::NEG_INFINITY, f32::NAN);
        for point in &mut self.points {
            if !point.temperature.is_nan() {
                last = (point.minute, point.temperature);
            } else if point.minute - last.0 < Reading::TEMPERATURE_LASTS.as_secs_f64() / 60.0 {
                point.temperature = last.1;
            }
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        let possible = |point: &Point| {
            (0.0..=DAY).contains(&point.minute) && is_possible(point.load, point.temperature)
        };
        !self.points.is_empty()
            && self.points.iter().all(possible)
            && self.points.is_sorted_by(|a, b| a.minute <= b.minute)
    }
}
