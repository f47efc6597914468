//! Unusual days, and changes that last.

use jiff::civil::Date;
use serde::Serialize;

use super::curve::rounded;
use super::day::{Day, Departure};
use super::limits::LISTED_FLAGS;
use super::median::median;
use super::profile::Profile;
use super::shifts::{Hourly, Hours, Shift};
use super::term::{Side, Term};
use super::tuning::{
    DAYS_TO_JUDGE, DAYS_TO_LAST, MILDER_WEATHER, NEW_WEATHER, OUT_OF_SEASON, PEAK_SEASON_KEPT,
    SHARE_OF_PEAK, UNUSUAL_SPREADS,
};
use super::weekday::Weekday;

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
        let mut values = Vec::with_capacity(days.len());
        values.extend(days.iter().filter_map(|day| day.departure).map(measure));
        let middle = median(&mut values).unwrap_or(0.0);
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
    flags.insert(
        flags.partition_point(|earlier| earlier.date < flag.date),
        flag,
    );
    flags.drain(..flags.len().saturating_sub(LISTED_FLAGS));
}

/// Whether `day` has at least half as many loads as is usual among `days`.
fn has_half_its_loads(day: &Day, days: &[Day]) -> bool {
    let mut sizes: Vec<f32> = days.iter().map(|day| day.loads.len() as f32).collect();
    2.0 * day.loads.len() as f32 >= median(&mut sizes).unwrap_or(0.0)
}

/// The temperature of a day, and the range of nearly all days before its week.
fn weather_beside_earlier(days: &[Day], index: usize) -> Option<(f32, [f32; 2])> {
    let earlier = &days[..index.saturating_sub(6).max(DAYS_TO_JUDGE / 2)];
    let mut known: Vec<f32> = earlier.iter().filter_map(Day::mean_temperature).collect();
    known.sort_by(f32::total_cmp);
    let last = known.len().checked_sub(1)?;
    Some((
        days[index].mean_temperature()?,
        [known[last / 10], known[last - last / 10]],
    ))
}

/// The share by which a day's load may be higher because it was hotter or colder than the earlier
/// days, so that the profile cannot know what such weather adds.
fn for_new_weather(days: &[Day], index: usize) -> f32 {
    weather_beside_earlier(days, index).map_or(0.0, |(temperature, [cold, hot])| {
        NEW_WEATHER * (cold - temperature).max(temperature - hot).max(0.0) / (hot - cold).max(1.0)
    })
}

/// The load by which a day may be lower because it was milder than the earlier days. In winter a
/// profile cannot know the temperature at which the heating stops, so its slope may go on.
fn for_milder_weather(days: &[Day], index: usize, profile: &Profile) -> f32 {
    let Some((temperature, [cold, hot])) = weather_beside_earlier(days, index) else {
        return 0.0;
    };
    let day = &days[index];
    let fall = |term: &Term| {
        let milder = match term.side {
            Side::Below => temperature - hot,
            Side::Above => cold - temperature,
        };
        let slopes = day.points().map(|(minute, _)| term.per_degree.at(minute));
        milder.max(0.0) * slopes.sum::<f64>() as f32 / day.loads.len() as f32
    };
    let kind = profile.type_of(profile.weekday(day.date, day.holiday));
    MILDER_WEATHER * kind.weather.iter().map(fall).sum::<f32>()
}

/// The median over `days` of the size of their mean load.
fn usual_load(days: &[Day]) -> f32 {
    median(&mut Vec::from_iter(
        days.iter().map(|day| day.mean.abs() as f32),
    ))
    .unwrap_or(0.0)
}

/// The mean distance of a day's loads from the profile, in the meter's units.
fn mean_miss(day: &Day, profile: &Profile) -> f32 {
    let mut expect = profile.sweep(profile.weekday(day.date, day.holiday));
    let miss = |(slot, (minute, load)): (usize, (f64, f64))| {
        (load - expect(minute, day.temperature(slot))).abs()
    };
    (day.points().enumerate().map(miss).sum::<f64>() / day.loads.len() as f64) as f32
}

impl Watch {
    /// The load that stands in for a smaller one as a measure of what matters: none in season, and
    /// the meter's peak while these `days` are out of it, as heating is in summer.
    fn least_load(&self, days: &[Day]) -> f32 {
        let latest = &days[days.len().saturating_sub(DAYS_TO_JUDGE)..];
        let follows_weather = latest.iter().any(|day| !day.temperatures.is_empty());
        let is_often_off = 3 * days.iter().filter(|day| day.mean == 0.0).count() > days.len();
        // Without temperatures, a building that was left looks like one that is out of season.
        match follows_weather && usual_load(latest) < OUT_OF_SEASON * self.peak {
            // Its first season may be still to come.
            _ if is_often_off => days
                .iter()
                .map(|day| day.mean.abs() as f32)
                .fold(self.peak, f32::max),
            true => self.peak,
            false => 0.0,
        }
    }

    /// Judges the days that have not been judged, against what is usual for this meter.
    pub(super) fn judge(&mut self, days: &mut [Day], profile: &Profile) {
        if days.len() < DAYS_TO_JUDGE {
            return;
        }
        self.peak = (PEAK_SEASON_KEPT * self.peak).max(usual_load(days));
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
            let matters = || {
                let milder = if excess < 0.0 {
                    for_milder_weather(days, index, profile)
                } else {
                    0.0
                };
                mean_miss(&days[index], profile) >= milder + SHARE_OF_PEAK * self.least_load(days)
            };
            if far && matters() && has_half_its_loads(&days[index], days) {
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
                        hours: None,
                    },
                );
            }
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
        let shift = (start.is_some() || by_hour)
            .then(|| self.shift(days, profile))
            .flatten();
        let Some(start) = start.or(shift.as_ref().map(|shift| shift.start)) else {
            return false;
        };
        let shift = shift.filter(|shift| shift.start.abs_diff(start) < DAYS_TO_JUDGE / 2);
        let date = days[start].date;
        let since = self
            .unusual
            .split_off(self.unusual.partition_point(|flag| flag.date < date));
        let most = |kind| 2 * since.iter().filter(|flag| flag.kind == kind).count() > since.len();
        let total: Option<f64> = since.iter().map(|flag| flag.excess).sum();
        let change = match shift {
            Some(Shift { hours, excess, .. })
                if since.len() < DAYS_TO_LAST
                    || hours.is_some() && is_mostly(excess, total, since.len()) =>
            {
                Flag {
                    date,
                    kind: if excess > 0.0 {
                        Oddity::Higher
                    } else {
                        Oddity::Lower
                    },
                    excess: Some(excess),
                    hours,
                }
            }
            _ => Flag {
                date,
                kind: [Oddity::Higher, Oddity::Lower]
                    .into_iter()
                    .find(|&kind| most(kind))
                    .unwrap_or(Oddity::Shape),
                excess: total.map(|total| rounded(total / since.len().max(1) as f64, 3)),
                hours: None,
            },
        };
        list(&mut self.changes, change);
        days.drain(..start);
        for day in days {
            (day.departure, day.unusual) = (None, false);
        }
        true
    }

    fn shift(&self, days: &[Day], profile: &Profile) -> Option<Shift> {
        let hourly = Hourly::of(days, profile)?;
        hourly.lasting_shift(profile.tolerance.get() as f32, self.least_load(days))
    }
}

/// Whether the `excess` of some hours is most of that of so many unusual `days`, which have this `total`.
fn is_mostly(excess: f64, total: Option<f64>, days: usize) -> bool {
    total.is_some_and(|total| (total / days as f64 - excess).abs() < excess.abs() / 3.0)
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
