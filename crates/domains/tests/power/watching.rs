//! Unusual days and lasting changes.

use domains::power::{Conditions, Flag, Hours, Oddity, Reading};
use jiff::ToSpan;
use jiff::civil::{Date, DateTime};

use crate::meters::*;

fn flag(number: i64, kind: Oddity) -> (Date, Oddity) {
    (day(number), kind)
}

fn listed(flags: &[Flag]) -> Vec<(Date, Oddity)> {
    flags.iter().map(|flag| (flag.date, flag.kind)).collect()
}

#[test]
fn a_steady_meter_has_nothing_to_flag() {
    let summary = summary(readings(120, 60, office));
    assert_eq!((summary.unusual_days, summary.changes), (vec![], vec![]));
}

#[test]
fn holidays_and_a_working_sunday_are_flagged_even_in_the_first_week() {
    let load = |time: DateTime| match time.date() {
        date if date == day(2) || date == day(30) => 20.0,
        date if date == day(34) => working_day(time),
        _ => office(time),
    };
    let expected = [
        flag(2, Oddity::Lower),
        flag(30, Oddity::Lower),
        flag(34, Oddity::Higher),
    ];
    let unusual = summary(readings(42, 30, load)).unusual_days;
    assert_eq!(listed(&unusual), expected);
    // A working day has 80 more for ten hours, which is twenty readings.
    for (flag, excess) in unusual.iter().zip([-1600.0, -1600.0, 1600.0]) {
        assert!(
            (flag.excess.unwrap() / excess - 1.0).abs() < 0.05,
            "{flag:?}"
        );
    }
}

#[test]
fn a_week_away_is_unusual_but_no_change() {
    let away = |time: DateTime| (day(33)..day(42)).contains(&time.date());
    let summary = summary(readings(42, 30, |time| {
        if away(time) { 5.0 } else { office(time) }
    }));
    assert_eq!(
        listed(&summary.unusual_days),
        (33..42)
            .map(|day| flag(day, Oddity::Lower))
            .collect::<Vec<_>>()
    );
    assert_eq!(summary.changes, []);
    assert!(worst_error(&summary, office) < 0.04, "{summary:?}");
}

#[test]
fn a_new_level_is_dated_and_learned() {
    let after = |time| 1.6 * office(time);
    let summary = summary(readings(50, 30, |time| {
        if time.date() < day(37) {
            office(time)
        } else {
            after(time)
        }
    }));
    assert_eq!(
        (&listed(&summary.changes)[..], &summary.unusual_days[..]),
        (&[flag(37, Oddity::Higher)][..], &[][..])
    );
    assert!(worst_error(&summary, after) < 0.05, "{summary:?}");
}

#[test]
fn new_working_hours_are_a_change_of_shape() {
    let after = |time: DateTime| office(time - 4.hours());
    let summary = summary(readings(60, 30, |time| {
        if time.date() < day(42) {
            office(time)
        } else {
            after(time)
        }
    }));
    assert_eq!(listed(&summary.changes), [flag(42, Oddity::Shape)]);
    assert!(worst_error(&summary, after) < 0.05, "{summary:?}");
}

#[test]
fn a_load_that_stays_on_at_night_is_named_with_its_hours_and_its_excess() {
    let is_on = |time: DateTime| time.date() >= day(30) && !(5..22).contains(&time.hour());
    let summary = summary(readings(50, 30, |time| {
        office(time) + if is_on(time) { 4.0 } else { 0.0 }
    }));
    assert_eq!(listed(&summary.changes), [flag(30, Oddity::Higher)]);
    assert_eq!(summary.changes[0].hours, Some(Hours { from: 22, to: 5 }));
    // Seven hours are fourteen readings.
    assert!((summary.changes[0].excess.unwrap() / 56.0 - 1.0).abs() < 0.1);
}

#[test]
fn heating_that_is_off_in_summer_is_no_change_but_a_leak_is_unusual() {
    for first in [0, 180] {
        let (mut weather, mut error) = (noise(3.0, 2), noise(2.0, 3));
        let reading = |time: DateTime| {
            let season = (f64::from(time.day_of_year()) - 15.0) * std::f64::consts::TAU / 365.0;
            let celsius = 10.0 - 10.0 * season.cos() + weather();
            let heating = if celsius < 15.0 {
                3.0 * (15.0 - celsius) + error() - 1.0
            } else {
                0.0
            };
            let leak = if time.date() == day(540) { 25.0 } else { 0.0 };
            let conditions = Conditions::new(Some(celsius), false).unwrap();
            Reading::new(time, heating.max(0.0) + leak)
                .unwrap()
                .under(conditions)
        };
        let summary = summary(times(first..550, 1440).map(reading).collect());
        assert_eq!(summary.changes, []);
        assert!(
            summary.unusual_days.len() <= 15,
            "{:?}",
            summary.unusual_days
        );
        assert!(listed(&summary.unusual_days).contains(&flag(540, Oddity::Higher)));
    }
}
