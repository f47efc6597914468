//! Registers: meters that give a running total, which is read as the use between readings.

use serde::Serialize;

use super::curve::MINUTES;
use super::median::median;
use super::open_day::{OpenDay, Point};
use super::reading::Reading;
use super::weekday::days_between;

/// Values are a register's once they have risen so many times,
const RISES_TO_TELL: usize = 12;
/// with so many rises for each fall back to the start,
const RISES_TO_A_RESET: usize = 5;
/// and so many for each other fall. A load falls about as often as it rises.
const RISES_TO_A_FALL: usize = 30;
/// Values that have fallen so many times, and more often than that, are loads.
const FALLS_TO_TELL: usize = 3;
/// The use over more than so many usual steps says nothing about any time of day.
const LONGEST_GAP: f64 = 3.0;

/// What a meter's values are.
#[derive(Clone, Debug, Default)]
pub enum Values {
    /// They have not yet changed often enough to tell.
    #[default]
    Unknown,
    /// Loads, or the use in each interval.
    Loads,
    /// A running total.
    Totals(Register),
}

/// How a register was read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Metered {
    /// The usual minutes between readings. A load is the use in so many minutes up to its time.
    pub minutes: f64,
    /// The readings that gave no load: the first, stray zeros, and those after a gap.
    pub unused: u64,
}

/// A register's value at a moment.
#[derive(Clone, Copy, Debug)]
pub struct Total {
    /// The minutes since 1970 began.
    pub minute: f64,
    /// The value.
    pub value: f64,
}

/// Turns a register's totals into loads.
#[derive(Clone, Debug)]
pub struct Register {
    /// How it has been read so far.
    pub metered: Metered,
    /// The latest total.
    pub last: Option<Total>,
    /// The total before a fall, until the next rise shows whether the fall was a reset or a fault.
    pub before_fall: Option<Total>,
    /// The greatest load of the day before.
    pub peak: f64,
}

fn totals(day: &OpenDay) -> impl Iterator<Item = Total> {
    let midnight =
        days_between(jiff::civil::date(1970, 1, 1), day.date) as f64 * f64::from(MINUTES);
    day.points.iter().map(move |point| Total {
        minute: midnight + point.minute,
        value: point.load,
    })
}

impl Values {
    /// What the values of these days are, unless that is `stated`.
    pub(super) fn of(days: &[OpenDay], stated: Option<bool>) -> Self {
        let totals: Vec<Total> = days.iter().flat_map(totals).collect();
        let steps = || totals.windows(2).map(|pair| (pair[0].value, pair[1].value));
        let rises = steps().filter(|(from, to)| from < to).count();
        let peak = steps().map(|(from, to)| to - from).fold(0.0, f64::max);
        let falls = || steps().filter(|(from, to)| from > to);
        let resets = falls()
            .filter(|&(from, to)| (0.0..=peak.min(from / 2.0)).contains(&to))
            .count();
        let falls = falls().count();
        let climbs =
            rises >= RISES_TO_A_RESET * resets && rises >= RISES_TO_A_FALL * (falls - resets);
        let shown = if climbs {
            (rises >= RISES_TO_TELL).then_some(true)
        } else {
            (falls >= FALLS_TO_TELL).then_some(false)
        };
        match stated.or(shown) {
            None => Self::Unknown,
            Some(false) => Self::Loads,
            Some(true) => {
                let gaps = totals
                    .windows(2)
                    .map(|pair| (pair[1].minute - pair[0].minute) as f32);
                let gap = median(&mut gaps.filter(|&gap| gap > 0.0).collect::<Vec<_>>())
                    .map_or(60.0, f64::from);
                let minutes = if gap < 1.0 {
                    (60.0 * gap).round().max(1.0) / 60.0
                } else {
                    gap.round()
                };
                Self::Totals(Register {
                    metered: Metered { minutes, unused: 0 },
                    last: None,
                    before_fall: None,
                    peak: 0.0,
                })
            }
        }
    }
}

impl Register {
    /// Replaces each total of the day that follows the last by its load, or drops it if it has none.
    pub(super) fn read(&mut self, day: &mut OpenDay) {
        let load = |(total, &point)| {
            Some(Point {
                load: self.load(total)?,
                ..point
            })
        };
        let points: Vec<Point> = totals(day).zip(&day.points).filter_map(load).collect();
        self.metered.unused += (day.points.len() - points.len()) as u64;
        self.peak = points.iter().map(|point| point.load).fold(0.0, f64::max);
        day.points = points;
    }

    fn load(&mut self, now: Total) -> Option<f64> {
        let mut from = self.last.replace(now)?;
        if now.value < from.value {
            self.before_fall.get_or_insert(from);
            // A register that was reset shows the use since. A zero may as well be a fault.
            let was_reset = 0.0 < now.value && now.value <= 2.0 * self.peak;
            from.value = was_reset.then_some(0.0)?;
        } else if now.value > from.value {
            from = self
                .before_fall
                .take()
                .filter(|before| before.value <= now.value)
                .unwrap_or(from);
        }
        let most_in_a_day = 2.0 * self.peak * f64::from(MINUTES) / self.metered.minutes;
        if now.value == 0.0
            && self
                .before_fall
                .is_some_and(|before| before.value > most_in_a_day)
        {
            // Only a register that starts anew each day is believed when it stays at zero.
            return None;
        }
        let steps = (now.minute - from.minute) / self.metered.minutes;
        let load = (now.value - from.value) / steps;
        (steps <= LONGEST_GAP && load.abs() <= Reading::MAX_LOAD).then_some(load)
    }

    pub(super) fn is_valid(&self) -> bool {
        self.metered.minutes > 0.0 && self.metered.unused < 1 << 53
    }
}
