//! The charts of a profile's page.

use itertools::{Itertools, chain};

use super::curve::{DAY, Knot};
use super::day::Day;
use super::profile::{DayType, Profile};
use super::settings::Settings;
use super::summary::Summary;
use super::weekday::days_between;
use super::words;
use crate::wording::{Axis, Chart, Ink};

/// What a page draws under a meter's curves.
pub struct Readings<'a> {
    /// What the loads are called.
    pub name: &'a str,
    /// The days that the meter remembers.
    pub days: Vec<Day>,
}

/// A range that holds zero, the bands and all but the most extreme readings, which would flatten them.
fn scale(days: &[Day], profile: &Profile) -> (f64, f64) {
    let points = days.iter().flat_map(|day| profile.in_mild_weather(day));
    let mut loads = points.map(|(_, load)| load).collect_vec();
    loads.sort_by(f64::total_cmp);
    let inner = &loads[loads.len() / 200..loads.len() - loads.len() / 200];
    let band = |knot: &Knot| <[f64; 2]>::from(profile.tolerance.band(knot.load));
    let all = || (inner.iter().copied()).chain(profile.all_knots().flat_map(band));
    let (low, high) = (all().fold(0.0, f64::min), all().fold(0.0, f64::max));
    (1.05 * low, if low < high { 1.05 * high } else { 1.0 })
}

/// The curve of a type of day, and its band, over the readings. All types have one scale.
pub(super) fn day_type(kind: &DayType, readings: &Readings, summary: &Summary) -> Chart {
    let (profile, tolerance) = (&summary.profile, summary.profile.tolerance);
    let (low, high) = scale(&readings.days, profile);
    let loads = Axis::number(readings.name).range(low, high);
    let is_flagged = |day: &Day| summary.unusual_days.iter().any(|it| it.date == day.date);
    let readings = |unusual: bool| {
        let is_shown = |day: &&Day| profile.type_on(day) == kind && is_flagged(day) == unusual;
        let days = readings.days.iter().filter(is_shown);
        days.flat_map(|it| profile.in_mild_weather(it))
            .collect_vec()
    };
    let knots = kind.curve.knots().iter().map(|knot| knot.minute.into());
    let curve = chain!([0.0], knots, [DAY]).map(|minute| (minute, kind.curve.at(minute)));
    let curve = curve.collect_vec();
    let band = curve.iter().map(|&(minute, load)| {
        let (low, high) = tolerance.band(load);
        (minute, low, high)
    });
    let mut chart = Chart::new("", Axis::time_of_day(), loads)
        .band(words::band(tolerance), Ink::Series(0), band)
        .scatter("readings", Ink::Muted, readings(false));
    let unusual = readings(true);
    if !unusual.is_empty() {
        chart = chart.scatter("on unusual days", Ink::Bad, unusual);
    }
    chart.line("curve", Ink::Series(0), curve)
}

/// The hits of the latest days.
pub(super) fn track(summary: &Summary, settings: &Settings) -> Chart {
    let days = Axis::count(format_args!("days from {}", summary.last_day));
    let age = |date| days_between(summary.last_day, date) as f64;
    let hits = (summary.recent_tests.iter()).map(|day| (age(day.date), day.hit_rate()));
    let title = "Hits on each day, by curves made before it";
    Chart::new(title, days, Axis::percent("hits").range(0.0, 1.0))
        .line("hits", Ink::Series(0), hits)
        .level("reliability", Ink::Series(1), summary.reliability.get())
        .level("wanted", Ink::Muted, settings.wanted.get())
}
