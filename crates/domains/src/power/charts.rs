//! The charts of a profile's page.

use super::curve::MINUTES;
use super::day::Day;
use super::profile::DayType;
use super::settings::Settings;
use super::summary::Summary;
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
fn scale(days: &[Day], summary: &Summary) -> (f64, f64) {
    let mut loads: Vec<f64> = days
        .iter()
        .flat_map(|day| summary.profile.in_mild_weather(day))
        .map(|point| point.1)
        .collect();
    loads.sort_by(f64::total_cmp);
    let inner = &loads[loads.len() / 200..loads.len() - loads.len() / 200];
    let knots = summary
        .profile
        .day_types()
        .iter()
        .flat_map(|kind| kind.curve.knots());
    let bands = knots.map(|knot| summary.profile.tolerance().band(knot.load));
    let all = inner.iter().map(|&load| (load, load)).chain(bands);
    let (low, high) = all.fold((0.0_f64, 0.0_f64), |(low, high), next| {
        (low.min(next.0), high.max(next.1))
    });
    (1.05 * low, if low < high { 1.05 * high } else { 1.0 })
}

/// The curve of a type of day, and its band, over the readings. All types have one scale.
pub(super) fn day_type(
    kind: &DayType,
    Readings { name, days }: &Readings,
    summary: &Summary,
) -> Chart {
    let (low, high) = scale(days, summary);
    let loads = Axis::number(name).range(low, high);
    let tolerance = summary.profile.tolerance();
    let readings = |unusual: bool| {
        let flagged = |day: &Day| {
            summary
                .unusual_days
                .iter()
                .any(|flag| flag.date == day.date)
        };
        let days = days.iter().filter(|day| {
            kind.days
                .contains(&summary.profile.weekday(day.date, day.holiday))
                && flagged(day) == unusual
        });
        days.flat_map(|day| summary.profile.in_mild_weather(day))
            .collect::<Vec<_>>()
    };
    let knots = kind.curve.knots();
    let minutes = [0]
        .into_iter()
        .chain(knots.iter().map(|knot| knot.minute))
        .chain([MINUTES]);
    let curve: Vec<(f64, f64)> = minutes
        .map(f64::from)
        .map(|minute| (minute, kind.curve.at(minute)))
        .collect();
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
    let age =
        |date: jiff::civil::Date| (date.duration_since(summary.last_day).as_hours() / 24) as f64;
    let days = Axis::count(format_args!("days from {}", summary.last_day));
    let hits = summary
        .recent_tests
        .iter()
        .map(|day| (age(day.date), day.hit_rate()));
    Chart::new(
        "Hits on each day, by curves made before it",
        days,
        Axis::percent("hits").range(0.0, 1.0),
    )
    .line("hits", Ink::Series(0), hits)
    .level("reliability", Ink::Series(1), summary.reliability.get())
    .level("wanted", Ink::Muted, settings.wanted.get())
}
