//! Unusual days, and changes that last.

use jiff::civil::Date;
use serde::Serialize;

use super::curve::rounded;
use super::day::{Day, Departure};
use super::median::median;
use super::profile::Profile;
use super::weekday::Weekday;

/// Nothing is unusual until each day of the week has been seen twice.
pub(super) const DAYS_TO_JUDGE: usize = 14;
/// A change has lasted once so many of the last [`DAYS_TO_JUDGE`] days were unusual: two working
/// weeks, or more than a week away with both its weekends.
const DAYS_TO_LAST: usize = 10;
/// A day is unusual so many median deviations from the middle: 3.4 σ, if days were normal.
const SPREADS: f32 = 5.0;
/// The share that a day may add if it is as far beyond the known temperatures as they span.
const NEW_WEATHER: f32 = 0.5;
/// The most unusual days, and the most changes, that are listed.
const LISTED: usize = 100;

/// How a day differs from what the profile gives for the day of the week that it `counts_as`.
pub(super) fn departure(day: &Day, profile: &Profile, counts_as: Weekday) -> Departure {
    let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
    let mut expect = profile.sweep(counts_as);
    let (mut distance, mut measured, mut expected) = (0.0, 0.0, 0.0);
    for (slot, (minute, load)) in day.points().enumerate() {
        let level = expect(minute, day.temperature(slot));
        distance += share((load - level).abs(), load.abs().max(level.abs())).min(1.0);
        measured += load.abs();
        expected += level.abs();
    }
    Departure {
        distance: share(distance, day.loads.len() as f64) as f32,
        excess: (2.0 * share(measured - expected, measured + expected)) as f32,
    }
}

/// By how much a day's readings add up to more than the profile's, beyond the `usual` excess of
/// this meter's days.
fn excess_load(day: &Day, profile: &Profile, usual: f32) -> f64 {
    let mut expect = profile.sweep(profile.weekday(day.date, day.holiday));
    let allowance = f64::from((2.0 + usual) / (2.0 - usual).max(0.1));
    let gap = |(slot, (minute, load)): (usize, (f64, f64))| {
        load.abs() - allowance * expect(minute, day.temperature(slot)).abs()
    };
    let gaps: f64 = day.points().enumerate().map(gap).sum();
    rounded(gaps * f64::from(day.readings) / day.loads.len() as f64, 3)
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

impl Oddity {
    /// In words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Higher => "higher than usual",
            Self::Lower => "lower than usual",
            Self::Shape => "a different shape",
        }
    }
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
}

/// A meter's own values of one measure, and their middle.
struct Usual {
    values: Vec<f32>,
    middle: f32,
}

impl Usual {
    fn of(days: &[Day], measure: fn(Departure) -> f32) -> Self {
        let mut values = Vec::with_capacity(days.len());
        values.extend(days.iter().filter_map(|day| day.departure).map(measure));
        let middle = median(&mut values).unwrap_or(0.0);
        Self { values, middle }
    }

    /// Whether `gap` is too far from the middle. Up to `least`, it never is.
    fn is_far(&self, gap: f32, least: f32) -> bool {
        // It is beyond so many median deviations if at least half of the deviations fall short.
        let is_nearer = |value: &&f32| SPREADS * (**value - self.middle).abs() < gap;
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
}

fn list(flags: &mut Vec<Flag>, flag: Flag) {
    flags.insert(
        flags.partition_point(|earlier| earlier.date < flag.date),
        flag,
    );
    flags.drain(..flags.len().saturating_sub(LISTED));
}

/// Whether `day` has at least half as many loads as is usual among `days`.
fn has_half_its_loads(day: &Day, days: &[Day]) -> bool {
    let mut sizes: Vec<f32> = days.iter().map(|day| day.loads.len() as f32).collect();
    2.0 * day.loads.len() as f32 >= median(&mut sizes).unwrap_or(0.0)
}

/// The share by which a day's load may be higher because it was hotter or colder than nearly all days
/// before its week, so that the profile cannot know what such weather adds.
fn for_new_weather(days: &[Day], index: usize) -> f32 {
    let earlier = &days[..index.saturating_sub(6).max(DAYS_TO_JUDGE / 2)];
    let mut known: Vec<f32> = earlier.iter().filter_map(Day::mean_temperature).collect();
    known.sort_by(f32::total_cmp);
    let (Some(temperature), Some(last)) =
        (days[index].mean_temperature(), known.len().checked_sub(1))
    else {
        return 0.0;
    };
    let (cold, hot) = (known[last / 10], known[last - last / 10]);
    let beyond = (cold - temperature).max(temperature - hot).max(0.0);
    NEW_WEATHER * beyond / (hot - cold).max(1.0)
}

impl Watch {
    /// Judges the days that have not been judged, against what is usual for this meter.
    pub(super) fn judge(&mut self, days: &mut [Day], profile: &Profile) {
        if days.len() < DAYS_TO_JUDGE {
            return;
        }
        let unjudged: Vec<usize> = (0..days.len())
            .filter(|&day| days[day].departure.is_none())
            .collect();
        for &index in &unjudged {
            let day = &mut days[index];
            day.departure = Some(departure(
                day,
                profile,
                profile.weekday(day.date, day.holiday),
            ));
        }
        // What stays within the tolerance is never unusual, however steady the meter.
        let least = profile.tolerance.get() as f32;
        let distances = Usual::of(days, |day| day.distance);
        let excesses = Usual::of(days, |day| day.excess);
        for index in unjudged {
            let Some(departure) = days[index].departure else {
                continue;
            };
            let excess = departure.excess - excesses.middle;
            let is_far = |allowance: f32| {
                distances.is_far(departure.distance - distances.middle - allowance, least)
                    || excesses.is_far(excess.abs() - allowance, least)
            };
            let far = is_far(0.0) && (excess < 0.0 || is_far(for_new_weather(days, index)));
            if far && has_half_its_loads(&days[index], days) {
                let day = &mut days[index];
                let kind = match excess {
                    _ if excess > least => Oddity::Higher,
                    _ if excess < -least => Oddity::Lower,
                    _ => Oddity::Shape,
                };
                day.unusual = true;
                list(
                    &mut self.unusual,
                    Flag {
                        date: day.date,
                        kind,
                        excess: Some(excess_load(day, profile, excesses.middle)),
                    },
                );
            }
        }
    }

    /// If the latest days show a lasting change, lists it and forgets the days before it.
    pub(super) fn notice_change(&mut self, days: &mut Vec<Day>) -> bool {
        let recent = days.len().saturating_sub(DAYS_TO_JUDGE);
        // However odd a long holiday is, the working days come back after it.
        let counts = |day: &&Day| day.unusual && !day.holiday;
        let unusual_from = |start: usize| days[start..].iter().filter(counts).count();
        if unusual_from(recent) < DAYS_TO_LAST {
            return false;
        }
        // The start that best parts unusual days from ordinary ones. A weekend may look the same
        // before and after, so an ordinary day counts half.
        let parting = |&start: &usize| 3 * unusual_from(start) + start;
        let start = (recent..days.len()).max_by_key(parting).unwrap_or(recent);
        days.drain(..start);
        let date = days[0].date;
        let since = self.unusual.split_off(
            self.unusual
                .iter()
                .take_while(|flag| flag.date < date)
                .count(),
        );
        let most = |kind| 2 * since.iter().filter(|flag| flag.kind == kind).count() > since.len();
        let kind = [Oddity::Higher, Oddity::Lower]
            .into_iter()
            .find(|&kind| most(kind));
        let total: Option<f64> = since.iter().map(|flag| flag.excess).sum();
        list(
            &mut self.changes,
            Flag {
                date,
                kind: kind.unwrap_or(Oddity::Shape),
                excess: total.map(|total| rounded(total / since.len().max(1) as f64, 3)),
            },
        );
        for day in days {
            (day.departure, day.unusual) = (None, false);
        }
        true
    }
}
