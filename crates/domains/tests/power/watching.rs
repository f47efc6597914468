//! Unusual days and lasting changes.

use domains::power::{Flag, Oddity};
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
