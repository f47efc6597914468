//! Registers: meters that give a running total, which is read as the use between readings.

use serde::Serialize;

use super::curve::DAY;
use super::median::median;
use super::open_day::{OpenDay, Point};
use super::reading::Reading;
use super::tuning::{
    FALLS_TO_TELL, JUMP, LONGEST_GAP, PEAK_KEPT, RISES_TO_A_FALL, RISES_TO_A_RESET, RISES_TO_TELL,
    TOTALS_AHEAD, VALUES_TO_RETURN,
};
use super::weekday::days_between;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Metered {
    /// The usual minutes between readings. A load is the use in so many minutes up to its time.
    pub minutes: f64,
    /// The readings that gave no load: the first, stray values, and those after a jump or a gap.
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
#[derive(Clone, Debug, Default)]
pub struct Register {
    /// How it has been read so far.
    pub metered: Metered,
    /// The latest total.
    pub last: Option<Total>,
    /// The total before a fall, until the next rise shows whether the fall was a reset or a fault.
    pub before_fall: Option<Total>,
    /// The greatest load so far, which fades from day to day.
    pub peak: f64,
    /// The load that the latest jump would have been. If its like comes again, that is real use.
    pub jump: Option<f64>,
}

fn totals(day: &OpenDay) -> impl Iterator<Item = Total> {
    let midnight = days_between(jiff::civil::date(1970, 1, 1), day.date) as f64 * DAY;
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
        let falls = steps().filter(|(from, to)| from > to);
        let is_reset = |&(from, to): &(f64, f64)| (0.0..=peak.min(from / 2.0)).contains(&to);
        let (resets, falls) = (falls.clone().filter(is_reset).count(), falls.count());
        let climbs =
            rises >= RISES_TO_A_RESET * resets && rises >= RISES_TO_A_FALL * (falls - resets);
        let shown = match climbs {
            true => (rises >= RISES_TO_TELL).then_some(true),
            false => (falls >= FALLS_TO_TELL).then_some(false),
        };
        match stated.or(shown) {
            None => Self::Unknown,
            Some(false) => Self::Loads,
            Some(true) => {
                let gaps = totals
                    .windows(2)
                    .map(|it| (it[1].minute - it[0].minute) as f32);
                let gap = median(gaps.filter(|&gap| gap > 0.0)).map_or(60.0, f64::from);
                let mut register = Register::default();
                register.metered.minutes = match gap {
                    ..1.0 => (60.0 * gap).round().max(1.0) / 60.0,
                    _ => gap.round(),
                };
                Self::Totals(register)
            }
        }
    }
}

impl Register {
    /// Replaces each total of the day that follows the last by its load, or drops it if it has none.
    /// The totals of the `next` day help to judge the last ones of this day.
    pub(super) fn read(&mut self, day: &mut OpenDay, next: Option<&OpenDay>) {
        let ahead = next.into_iter().flat_map(totals);
        let totals: Vec<Total> = totals(day).chain(ahead).collect();
        self.peak *= PEAK_KEPT;
        let load = |(index, &point): (usize, &Point)| {
            let load = self.load(totals[index], &totals[index + 1..])?;
            Some(Point { load, ..point })
        };
        let points: Vec<Point> = day.points.iter().enumerate().filter_map(load).collect();
        self.metered.unused += (day.points.len() - points.len()) as u64;
        day.points = points;
    }

    /// The use in each usual step from one total to another.
    fn rate(&self, from: Total, to: Total) -> f64 {
        (to.value - from.value) / ((to.minute - from.minute) / self.metered.minutes)
    }

    /// Whether a total is so small that it may be the use since a reset.
    fn may_follow_reset(&self, total: Total) -> bool {
        total.value <= 2.0 * self.peak
    }

    /// Whether the count leaves its track for a higher value `now`, and is soon back.
    fn is_stray(&self, now: Total, ahead: &[Total]) -> bool {
        let Some(last) = self.last.filter(|last| last.value < now.value) else {
            return false;
        };
        let others = ahead.iter().filter(|next| next.value != now.value);
        let mut soon = others.take(VALUES_TO_RETURN);
        let next = soon.find(|next| next.value < now.value);
        next.is_some_and(|&next| {
            (last.value..now.value).contains(&next.value) && !self.may_follow_reset(next)
        })
    }

    /// Whether `load` is far beyond the use both before `now` and after it.
    fn is_jump(&self, load: f64, now: Total, ahead: &[Total]) -> bool {
        let has_come_before = |jump: f64| (jump / 2.0..=2.0 * jump).contains(&load);
        if load <= JUMP * self.peak || self.jump.is_some_and(has_come_before) {
            return false;
        }
        let pairs = [&now].into_iter().chain(ahead).zip(ahead);
        // The way back from a stray zero is no rise.
        let pairs = (pairs.take(TOTALS_AHEAD)).filter(|(from, _)| from.value >= now.value);
        let rates = pairs.map(|(&from, &to)| self.rate(from, to));
        let mut rises: Vec<f64> = rates.filter(|&it| it > 0.0 && it.is_finite()).collect();
        let next = rises.first().copied().unwrap_or(0.0);
        // The upper quartile stands for the peak to come, since other faults may lie ahead.
        rises.sort_by(|a, b| b.total_cmp(a));
        let high = rises.get(rises.len() / 4).copied().unwrap_or(0.0);
        let peak = self.peak.max(next).max(high);
        peak > 0.0 && load > JUMP * peak
    }

    fn load(&mut self, now: Total, ahead: &[Total]) -> Option<f64> {
        if self.is_stray(now, ahead) {
            return None;
        }
        let mut from = self.last.replace(now)?;
        if now.value < from.value {
            self.before_fall.get_or_insert(from);
            // A register that was reset shows the use since. A zero may as well be a fault.
            let was_reset = 0.0 < now.value && self.may_follow_reset(now);
            self.jump = self.jump.filter(|_| was_reset);
            from.value = was_reset.then_some(0.0)?;
        } else if now.value > from.value {
            let before = self.before_fall.take();
            from = before.filter(|it| it.value <= now.value).unwrap_or(from);
        }
        let most_in_a_day = 2.0 * self.peak * DAY / self.metered.minutes;
        if now.value == 0.0 && self.before_fall.is_some_and(|it| it.value > most_in_a_day) {
            // Only a register that starts anew each day is believed when it stays at zero.
            return None;
        }
        let steps = (now.minute - from.minute) / self.metered.minutes;
        let load = Some(self.rate(from, now))
            .filter(|load| steps <= LONGEST_GAP && load.abs() <= Reading::MAX_LOAD)?;
        if self.is_jump(load, now, ahead) {
            self.jump = Some(load);
            return None;
        }
        self.peak = self.peak.max(load);
        Some(load)
    }

    pub(super) fn is_valid(&self) -> bool {
        self.metered.minutes > 0.0 && self.metered.unused < 1 << 53
    }
}
