//! Unusual days, and changes that last.

use itertools::Itertools;
use jiff::civil::Date;
use serde::Serialize;

use super::curve::rounded;
use super::day::{Day, Departure};
use super::limits::LISTED_FLAGS;
use super::median::{mean, median};
use super::profile::{DayType, Profile};
use super::shifts::{Hourly, Hours};
use super::term::{Side, Term};
use super::tuning::{
    DAYS_TO_JUDGE, DAYS_TO_LAST, MILDER_WEATHER, NEW_WEATHER, OUT_OF_SEASON, PEAK_SEASON_KEPT,
    SHARE_OF_PEAK, UNUSUAL_SPREADS,
};

/// Each load of a day, with what the profile gives for this `kind` of day.
fn beside(day: &Day, profile: &Profile, kind: &DayType) -> impl Iterator<Item = (f64, f64)> {
    let mut expect = profile.sweep(kind);
    let points = day.points().enumerate();
    points.map(move |(slot, (minute, load))| (load, expect(minute, day.temperature(slot))))
}

/// How a day differs from what the profile gives for this `kind` of day.
pub(super) fn departure(day: &Day, profile: &Profile, kind: &DayType) -> Departure {
    let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
    let (mut distance, mut measured, mut expected) = (0.0, 0.0, 0.0);
    for (load, level) in beside(day, profile, kind) {
        distance += share((load - level).abs(), load.abs().max(level.abs())).min(1.0);
        measured += load.abs();
        expected += level.abs();
    }
    Departure {
        distance: share(distance, day.loads.len() as f64) as f32,
        excess: (2.0 * share(measured - expected, measured + expected)) as f32,
    }
}

/// The mean over a day of a `gap` between each load and the profile's.
fn mean_gap(day: &Day, profile: &Profile, gap: impl Fn((f64, f64)) -> f64) -> f64 {
    let loads = beside(day, profile, profile.type_on(day));
    loads.map(gap).sum::<f64>() / day.loads.len() as f64
}

/// How a day, or the days after a change, stood out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Oddity {
    /// More was drawn or exported than usual.
    Higher,
    /// Less was drawn or exported than usual.
    Lower,
    /// The total was usual, but the times were not.
    Shape,
}

/// An unusual day, or the first day of a lasting change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Flag {
    /// The day.
    pub date: Date,
    /// How it stood out.
    pub kind: Oddity,
    /// By how much its readings add up to more than is usual for such a day and its weather, in the
    /// meter's units. For a change, it is the mean of the unusual days that showed it.
    pub excess: Option<f64>,
    /// For a change that is in some hours of the day only, those hours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hours: Option<Hours>,
}

/// A meter's own values of one measure, and their middle.
struct Usual {
    values: Vec<f32>,
    middle: f32,
}

impl Usual {
    fn of(days: &[Day], measure: fn(Departure) -> f32) -> Self {
        let departures = days.iter().filter_map(|day| day.departure);
        let values = departures.map(measure).collect_vec();
        let middle = median(values.iter().copied()).unwrap_or(0.0);
        Self { values, middle }
    }

    /// Whether `gap` is too far from the middle. Up to `least`, it never is.
    fn is_far(&self, gap: f32, least: f32) -> bool {
        // It is beyond so many median deviations if at least half of the deviations fall short.
        let is_nearer = |value: &&f32| UNUSUAL_SPREADS * (**value - self.middle).abs() < gap;
        gap > least && 2 * self.values.iter().filter(is_nearer).count() >= self.values.len()
    }
}

/// The latest unusual days and lasting changes of a meter.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// The unusual days, in order.
    pub unusual: Vec<Flag>,
    /// The lasting changes, in order.
    pub changes: Vec<Flag>,
    /// The usual size of a load in the meter's busiest weeks, fading slowly.
    pub peak: f32,
}

fn list(flags: &mut Vec<Flag>, flag: Flag) {
    let place = flags.partition_point(|earlier| earlier.date < flag.date);
    flags.insert(place, flag);
    flags.drain(..flags.len().saturating_sub(LISTED_FLAGS));
}

/// Whether `day` has at least half as many loads as is usual among `days`.
fn has_half_its_loads(day: &Day, days: &[Day]) -> bool {
    let sizes = days.iter().map(|day| day.loads.len() as f32);
    2.0 * day.loads.len() as f32 >= median(sizes).unwrap_or(0.0)
}

/// What is allowed to a day that was hotter or colder than nearly all days before its week: the
/// share by which it may be higher, and the load by which it may be lower.
///
/// The profile cannot know what such weather adds. Nor does it know in winter where the heating
/// stops, so its slope may go on.
fn for_new_weather(days: &[Day], index: usize, profile: &Profile) -> (f32, f32) {
    let earlier = &days[..index.saturating_sub(6).max(DAYS_TO_JUDGE / 2)];
    let temperature = |day: &Day| mean(day.temperatures.iter().copied());
    let mut known = earlier.iter().filter_map(temperature).collect_vec();
    known.sort_by(f32::total_cmp);
    let day = &days[index];
    let Some((temperature, last)) = temperature(day).zip(known.len().checked_sub(1)) else {
        return (0.0, 0.0);
    };
    let (cold, hot) = (known[last / 10], known[last - last / 10]);
    let (colder, hotter) = ((cold - temperature).max(0.0), (temperature - hot).max(0.0));
    let fall = |term: &Term| {
        let slopes = day.points().map(|(minute, _)| term.per_degree.at(minute));
        let slope = slopes.sum::<f64>() as f32 / day.loads.len() as f32;
        match term.side {
            Side::Below => slope * hotter,
            Side::Above => slope * colder,
        }
    };
    let terms = &profile.type_on(day).weather;
    let higher = NEW_WEATHER * colder.max(hotter) / (hot - cold).max(1.0);
    (higher, MILDER_WEATHER * terms.iter().map(fall).sum::<f32>())
}

/// The median over `days` of the size of their mean load.
fn usual_load(days: &[Day]) -> f32 {
    median(days.iter().map(|day| day.mean.abs() as f32)).unwrap_or(0.0)
}

impl Watch {
    /// The load that stands in for a smaller one as a measure of what matters: none in season, and
    /// the meter's peak while these `days` are out of it, as heating is in summer.
    fn least_load(&self, days: &[Day]) -> f32 {
        let latest = &days[days.len().saturating_sub(DAYS_TO_JUDGE)..];
        if 3 * days.iter().filter(|day| day.mean == 0.0).count() > days.len() {
            // The meter is often off, and its first season may be still to come.
            let loads = days.iter().map(|day| day.mean.abs() as f32);
            return loads.fold(self.peak, f32::max);
        }
        // Without temperatures, a building that was left looks like one that is out of season.
        let has_weather = latest.iter().any(Day::has_weather);
        let is_out = has_weather && usual_load(latest) < OUT_OF_SEASON * self.peak;
        if is_out { self.peak } else { 0.0 }
    }

    /// Judges the days that have not been judged, against what is usual for this meter.
    pub(super) fn judge(&mut self, days: &mut [Day], profile: &Profile) {
        if days.len() < DAYS_TO_JUDGE {
            return;
        }
        self.peak = (PEAK_SEASON_KEPT * self.peak).max(usual_load(days));
        let mut unjudged = Vec::new();
        for (index, day) in days.iter_mut().enumerate() {
            if day.departure.is_none() {
                let departure = departure(day, profile, profile.type_on(day));
                unjudged.push((index, *day.departure.insert(departure)));
            }
        }
        // What stays within the tolerance is never unusual, however steady the meter.
        let least = profile.tolerance.get() as f32;
        let distances = Usual::of(days, |day| day.distance);
        let excesses = Usual::of(days, |day| day.excess);
        for (index, departure) in unjudged {
            let excess = departure.excess - excesses.middle;
            let is_far = |allowance: f32| {
                distances.is_far(departure.distance - distances.middle - allowance, least)
                    || excesses.is_far(excess.abs() - allowance, least)
            };
            if !is_far(0.0) || !has_half_its_loads(&days[index], days) {
                continue;
            }
            let (higher, lower) = for_new_weather(days, index, profile);
            let share = if excess < 0.0 { 0.0 } else { higher };
            let load = if excess < 0.0 { lower } else { 0.0 };
            let miss = mean_gap(&days[index], profile, |(load, level)| (load - level).abs());
            if !is_far(share) || (miss as f32) < load + SHARE_OF_PEAK * self.least_load(days) {
                continue;
            }
            let day = &mut days[index];
            day.unusual = true;
            // Only what is beyond the usual excess of this meter's days counts.
            let usual = f64::from((2.0 + excesses.middle) / (2.0 - excesses.middle).max(0.1));
            let beyond = |(load, level): (f64, f64)| load.abs() - usual * level.abs();
            let gap = mean_gap(day, profile, beyond);
            let flag = Flag {
                date: day.date,
                kind: match excess {
                    _ if excess > least => Oddity::Higher,
                    _ if excess < -least => Oddity::Lower,
                    _ => Oddity::Shape,
                },
                excess: Some(rounded(gap * f64::from(day.readings), 3)),
                hours: None,
            };
            list(&mut self.unusual, flag);
        }
    }

    /// If the latest days show a lasting change, lists it and forgets the days before it. Unusual days
    /// are always counted; comparing the days `by_hour` takes longer, and need not be done daily.
    pub(super) fn notice_change(
        &mut self,
        days: &mut Vec<Day>,
        profile: &Profile,
        by_hour: bool,
    ) -> bool {
        let start = start_of_unusual_days(days);
        let hourly = (start.is_some() || by_hour).then(|| Hourly::of(days, profile));
        let tolerance = profile.tolerance.get() as f32;
        let shift =
            (hourly.flatten()).and_then(|it| it.lasting_shift(tolerance, self.least_load(days)));
        let Some(start) = start.or(shift.as_ref().map(|shift| shift.start)) else {
            return false;
        };
        let shift = shift.filter(|shift| shift.start.abs_diff(start) < DAYS_TO_JUDGE / 2);
        let date = days[start].date;
        let earlier = self.unusual.partition_point(|flag| flag.date < date);
        let since = self.unusual.split_off(earlier);
        let is_most =
            |&kind: &Oddity| 2 * since.iter().filter(|it| it.kind == kind).count() > since.len();
        let total: Option<f64> = since.iter().map(|flag| flag.excess).sum();
        let excess = total.map(|total| total / since.len().max(1) as f64);
        // Where whole days stood out, the hours must account for most of that.
        let shift = shift.filter(|shift| {
            let is_near = |mean: f64| (mean - shift.excess).abs() < shift.excess.abs() / 3.0;
            since.len() < DAYS_TO_LAST || excess.is_some_and(is_near)
        });
        let kind = match &shift {
            Some(shift) if shift.excess > 0.0 => Some(Oddity::Higher),
            Some(_) => Some(Oddity::Lower),
            None => [Oddity::Higher, Oddity::Lower].into_iter().find(is_most),
        };
        let excess = shift.as_ref().map(|shift| shift.excess).or(excess);
        let change = Flag {
            date,
            kind: kind.unwrap_or(Oddity::Shape),
            excess: excess.map(|excess| rounded(excess, 3)),
            hours: shift.and_then(|shift| shift.hours),
        };
        list(&mut self.changes, change);
        days.drain(..start);
        for day in days {
            (day.departure, day.unusual) = (None, false);
        }
        true
    }
}

/// The index of the day from which most days have been unusual, if enough have.
fn start_of_unusual_days(days: &[Day]) -> Option<usize> {
    let recent = days.len().saturating_sub(DAYS_TO_JUDGE);
    // However odd a long holiday is, the working days come back after it.
    let counts = |day: &&Day| day.unusual && !day.holiday;
    let unusual_from = |start: usize| days[start..].iter().filter(counts).count();
    // The start that best parts unusual days from ordinary ones. A weekend may look the same
    // before and after, so an ordinary day counts half.
    let parting = |&start: &usize| 3 * unusual_from(start) + start;
    (unusual_from(recent) >= DAYS_TO_LAST).then(|| (recent..days.len()).max_by_key(parting))?
}
