//! Repeats, corrections, stray dates and order.

use domains::power::{
    Basis, Curve, DayType, Knot, Meter, Profile, Reading, Skipped, Tolerance, Weekday,
};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

use crate::meters::*;

fn remembered(meter: &Meter) -> String {
    format!("{:?}", meter.state())
}

#[test]
fn overlapping_files_end_where_one_run_does() {
    let all = readings(70, 60, |time| {
        office(time) * if time.date() < day(40) { 1.0 } else { 2.0 }
    });
    let mut resumed = meter(Vec::new());
    for start in (0..all.len()).step_by(37) {
        let mut file = all[start.saturating_sub(100)..all.len().min(start + 37)].to_vec();
        let repeated = start.min(100) as u64;
        assert_eq!(
            resumed.extend(&mut file),
            Skipped {
                repeated,
                ..Skipped::default()
            }
        );
    }
    assert_eq!(resumed.summary(), meter(all).summary());
}

#[test]
fn the_order_of_readings_does_not_matter() {
    let mut all = readings(20, 60, office);
    let sorted = summary(all.clone());
    all.shuffle(&mut StdRng::seed_from_u64(5));
    assert_eq!(summary(all), sorted);
}

#[test]
fn the_hour_that_comes_twice_counts_twice_and_any_other_is_corrected() {
    // Clocks go back on day 293 in Europe, 300 in America and 90 in Australia, but not on the
    // Sundays 62 and 286. The second reading comes so many rows after the first.
    for (number, hour, rows_later, comes_twice) in [
        (293, 2, 1, true),
        (300, 1, 1, true),
        (90, 2, 1, true),
        (293, 2, 2, false),
        (293, 2, 40, false),
        (293, 14, 1, false),
        (292, 2, 1, false),
        (286, 2, 1, false),
        (62, 2, 1, false),
    ] {
        let mut all = readings(number + 2, 60, office).split_off(24 * (number as usize - 1));
        let second = Reading::new(day(number).at(hour, 0, 0, 0), 21.5).unwrap();
        all.insert(24 + hour as usize + rows_later, second);
        let mut meter = meter(Vec::new());
        let skipped = meter.extend(&mut all);
        assert_eq!(
            (meter.summary().unwrap().readings, skipped.clashes),
            if comes_twice { (73, 0) } else { (72, 1) },
            "{number} {hour} {rows_later}"
        );
    }
}

#[test]
fn a_repeated_hour_outlasts_overlapping_files_and_other_corrections() {
    let mut all = readings(294, 15, office).split_off(96 * 293);
    let again = |first: &Reading| Reading::new(first.time(), first.load() + 1.0).unwrap();
    let second_pass: Vec<_> = all[8..12].iter().map(again).collect();
    all.splice(12..12, second_pass);
    for end_of_first_file in [10, 12, 14, 50] {
        let mut meter = meter(all[..end_of_first_file].to_vec());
        meter.extend(&mut all);
        assert_eq!(meter.extend(&mut [again(&all[60])]).corrected, 1);
        assert_eq!(meter.summary().unwrap().readings, 100);
    }
}

#[test]
fn a_corrected_day_replaces_the_first_whether_it_is_open_or_closed() {
    for number in [20, 27] {
        let faulty = |time: jiff::civil::DateTime| {
            if time.date() == day(number) {
                500.0
            } else {
                office(time)
            }
        };
        let mut meter = meter(readings(28, 60, faulty));
        assert_eq!(meter.summary().unwrap().unusual_days.len(), 1);
        let mut right = readings(28, 60, office).split_off(24 * number as usize);
        assert_eq!(
            meter.extend(&mut right[..24]),
            Skipped {
                corrected: 24,
                ..Skipped::default()
            }
        );
        let summary = meter.summary().unwrap();
        assert_eq!((summary.readings, summary.unusual_days), (28 * 24, vec![]));
        let days = meter.remembered_days();
        assert!(days[number as usize].points().all(|(_, load)| load < 120.0));
    }
}

#[test]
fn stray_dates_in_the_future_are_named_and_do_not_shut_out_the_present() {
    let clean = summary(readings(30, 60, office));
    for first in [60, 30_000] {
        let strays: Vec<_> = (first..first + 5).map(day).collect();
        let mut meter = meter(
            strays
                .iter()
                .map(|date| Reading::new(date.at(0, 0, 0, 0), 1.0).unwrap())
                .collect(),
        );
        for today in readings(30, 60, office).chunks_mut(24) {
            assert_eq!(meter.extend(today), Skipped::default());
        }
        let summary = meter.summary().unwrap();
        assert_eq!(
            (summary.stray_days, &summary.profile),
            (strays, &clean.profile)
        );
    }
}

#[test]
fn a_meter_goes_on_after_a_long_gap() {
    for (gap, days) in [(60, 2), (900, 9)] {
        let later =
            times(gap..gap + days, 60).map(|time| Reading::new(time, office(time)).unwrap());
        let summary = summary(readings(20, 60, office).into_iter().chain(later).collect());
        assert_eq!(
            (summary.days, summary.stray_days),
            (20 + days as u64, vec![])
        );
    }
}

#[test]
fn the_state_is_no_larger_after_ten_times_the_days() {
    let size = |days| remembered(&meter(readings(days, 60, office))).len() as f64;
    assert!(size(500) < 1.05 * size(50));
}

#[test]
fn a_profile_must_cover_the_week() {
    let curve = Curve::new(vec![Knot {
        minute: 0,
        load: 1.0,
    }])
    .unwrap();
    let monday = DayType {
        days: vec![Weekday::Mon],
        curve,
        weather: Vec::new(),
        daily_total: None,
    };
    let error = Profile::new(Tolerance::default(), vec![monday], Basis::default()).unwrap_err();
    assert!(error.to_string().contains("each day of the week"));
}
