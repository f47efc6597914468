//! The daily total, where readings are absent.

use domains::power::{Reading, Summary, Weekday};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::meters::*;

/// The readings that are left when each is absent with this `chance`.
fn thinned(mut readings: Vec<Reading>, chance: f64) -> Vec<Reading> {
    let mut rng = StdRng::seed_from_u64(2);
    readings.retain(|_| !rng.random_bool(chance));
    readings
}

fn assert_total(summary: &Summary, day: Weekday, expected: f64) {
    let total = summary.profile.type_of(day).daily_total.unwrap();
    assert!(
        (total / expected - 1.0).abs() < 0.02,
        "{total} for {expected}"
    );
}

/// An office draws 20 for 24 hours, and on a working day 80 more for ten.
fn assert_is_of_whole_days(summary: &Summary, step: i64) {
    assert_total(summary, Weekday::Mon, 1280.0 * 60.0 / step as f64);
    assert_total(summary, Weekday::Sun, 480.0 * 60.0 / step as f64);
    assert_eq!(summary.unusual_days, []);
}

#[test]
fn absent_readings_lower_neither_the_total_nor_a_day() {
    for (step, chance) in [(60, 0.18), (15, 0.18), (15, 0.6), (7, 0.18), (1, 0.18)] {
        let summary = summary(thinned(readings(42, step, office), chance));
        assert_is_of_whole_days(&summary, step);
    }
}

#[test]
fn a_register_with_gaps_has_the_total_of_whole_days() {
    let mut total = 5000.0;
    let add = |reading: Reading| {
        total += reading.load();
        Reading::new(reading.time(), total).unwrap()
    };
    let totals = readings(42, 60, office).into_iter().map(add).collect();
    assert_is_of_whole_days(&summary(thinned(totals, 0.18)), 60);
}

#[test]
fn busy_hours_that_are_absent_on_most_days_still_count() {
    let mut all = readings(42, 60, office);
    all.retain(|reading| {
        reading.time().day() % 3 == 0 || !(9..15).contains(&reading.time().hour())
    });
    assert_is_of_whole_days(&summary(all), 60);
}

#[test]
fn hours_in_which_a_meter_is_never_read_add_nothing() {
    let mut daytime = readings(42, 30, |_| 10.0);
    daytime.retain(|reading| (8..18).contains(&reading.time().hour()));
    assert_total(&summary(thinned(daytime, 0.18)), Weekday::Mon, 200.0);
    assert_total(&summary(readings(42, 1440, |_| 10.0)), Weekday::Mon, 10.0);
}
