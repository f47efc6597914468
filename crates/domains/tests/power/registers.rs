//! Running totals.

use domains::power::{Meter, Reading, Settings, Summary};
use jiff::civil::DateTime;

use crate::meters::*;

/// The register of an office, which starts again wherever `resets` says.
fn register(start: f64, resets: impl Fn(DateTime) -> bool) -> Vec<Reading> {
    let mut total = start;
    let add = |reading: Reading| {
        total = if resets(reading.time()) { 0.0 } else { total } + reading.load();
        Reading::new(reading.time(), total).unwrap()
    };
    readings(35, 60, office).into_iter().map(add).collect()
}

fn assert_is_the_office(summary: &Summary) {
    assert_eq!(
        summary.register.map(|register| register.minutes),
        Some(60.0)
    );
    assert!(worst_error(summary, office) < 0.05, "{summary:?}");
    assert_eq!(summary.unusual_days, []);
}

#[test]
fn a_register_is_read_through_resets() {
    assert_is_the_office(&summary(register(1e6, |_| false)));
    assert_is_the_office(&summary(register(1e6, |time| {
        time == day(20).at(9, 0, 0, 0)
    })));
    let daily = summary(register(0.0, |time| time.hour() == 0));
    assert_is_the_office(&daily);
    assert_eq!(daily.readings, 35 * 24 - 1);
}

#[test]
fn stray_zeros_and_gaps_make_no_spike() {
    let mut totals = register(1e6, |_| false);
    for stray in [30, 400, 401, 700] {
        totals[stray] = Reading::new(totals[stray].time(), 0.0).unwrap();
    }
    totals.drain(500..506);
    let meter = meter(totals);
    assert_is_the_office(&meter.summary().unwrap());
    assert!(
        meter
            .remembered_days()
            .iter()
            .flat_map(|day| day.points())
            .all(|(_, load)| (15.0..115.0).contains(&load))
    );
}

/// Adds `more` to the totals in a range of hours.
fn raised(mut totals: Vec<Reading>, hours: std::ops::Range<usize>, more: f64) -> Vec<Reading> {
    for total in &mut totals[hours] {
        *total = Reading::new(total.time(), total.load() + more).unwrap();
    }
    totals
}

fn greatest_load(meter: &Meter) -> f64 {
    let days = meter.remembered_days();
    let loads = days.iter().flat_map(|day| day.points());
    loads.map(|(_, load)| load).fold(0.0, f64::max)
}

#[test]
fn a_stray_high_total_and_a_swapped_meter_are_set_aside_and_counted() {
    let end = 35 * 24;
    let strays = [3, 500, 503, end - 1].map(|hour| (hour..hour + 1, 999_999.0));
    let swaps = [3, 500, 503].map(|hour| (hour..end, 500_000.0));
    for (hours, more) in strays.into_iter().chain(swaps).chain([(500..501, 300.0)]) {
        let meter = meter(raised(register(5000.0, |_| false), hours.clone(), more));
        let summary = meter.summary().unwrap();
        assert_is_the_office(&summary);
        assert!(greatest_load(&meter) < 115.0, "{hours:?}");
        // The first total has no use either.
        assert_eq!(summary.register.unwrap().unused, 2, "{hours:?}");
        let weekend = summary.profile.day_types()[1].daily_total.unwrap();
        assert!((weekend / 480.0 - 1.0).abs() < 0.02, "{hours:?}");
    }
}

#[test]
fn one_fault_of_a_register_does_not_hide_the_one_before() {
    let strays = raised(register(5000.0, |_| false), 500..502, 800_000.0);
    let mut swapped = raised(register(5000.0, |_| false), 500..35 * 24, 500_000.0);
    swapped[501] = Reading::new(swapped[501].time(), 0.0).unwrap();
    for totals in [raised(strays, 501..502, 200_000.0), swapped] {
        assert!(greatest_load(&meter(totals)) < 115.0);
    }
}

#[test]
fn heavy_use_that_goes_on_or_comes_again_is_no_jump() {
    let with_bursts = |hours: &[usize]| {
        let burst = |totals, &hour: &usize| raised(totals, hour..35 * 24, 5000.0);
        let meter = meter(hours.iter().fold(register(5000.0, |_| false), burst));
        assert!(greatest_load(&meter) > 5000.0, "{hours:?}");
        meter.summary().unwrap().register.unwrap().unused
    };
    assert_eq!(with_bursts(&[500, 501, 502]), 1);
    assert_eq!(with_bursts(&[100, 268, 436, 604]), 2);
}

#[test]
fn a_register_that_stands_still_at_first_is_found_when_it_moves() {
    let still = times(-30..0, 60).map(|time| Reading::new(time, 1e6).unwrap());
    let summary = summary(still.chain(register(1e6, |_| false)).collect());
    assert!(
        summary.register.is_some() && worst_error(&summary, office) < 0.05,
        "{summary:?}"
    );
}

#[test]
fn loads_are_not_taken_for_totals_and_the_user_has_the_last_word() {
    let exactly = |load: &dyn Fn(DateTime) -> f64| {
        times(0..20, 15)
            .map(|time| Reading::new(time, load(time)).unwrap())
            .collect()
    };
    for loads in [
        readings(20, 60, office),
        exactly(&office),
        exactly(&|time| working_day(time) - 20.0),
        exactly(&|_| 7.0),
    ] {
        assert_eq!(summary(loads).register, None);
    }
    let mut meter = Meter::new(Settings {
        register: Some(false),
        ..Settings::default()
    })
    .unwrap();
    meter.extend(&mut register(1e6, |_| false));
    assert_eq!(meter.summary().unwrap().register, None);
}
