//! What is learned.

use domains::power::{Curve, Knot, LairdCurves, Meter, Reading, Tolerance, Weekday, minute_of_day};
use evidence_math::{Probability, Risk};
use jiff::ToSpan;
use jiff::civil::DateTime;
use proptest::prelude::*;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::meters::*;

#[test]
fn a_known_curve_is_recovered_at_any_sampling_step() {
    for step in [1, 7, 15, 60] {
        let summary = summary(readings(28, step, office));
        assert_eq!(day_types(&summary), ["Mon-Fri", "Sat, Sun"], "step {step}");
        assert!(
            worst_error(&summary, office) < 0.05,
            "step {step}: {summary:?}"
        );
        assert!((5..=8).contains(&summary.knots), "step {step}: {summary:?}");
    }
}

#[test]
fn jittered_times_and_gaps_give_the_same_curve() {
    let mut rng = StdRng::seed_from_u64(2);
    let times = times(0..42, 15).filter(|time| !(day(20)..day(25)).contains(&time.date()));
    let jittered = times.map(|time| time + rng.random_range(0..900).seconds());
    let summary = summary(
        jittered
            .map(|time| Reading::new(time, office(time)).unwrap())
            .collect(),
    );
    assert!(worst_error(&summary, office) < 0.05, "{summary:?}");
    assert_eq!(summary.days_without_readings(), 5);
}

#[test]
fn a_tenth_of_spikes_and_dropouts_does_not_move_the_curve() {
    let mut rng = StdRng::seed_from_u64(3);
    let spiked = readings(42, 30, |time| match rng.random_range(0..20) {
        0 => 0.0,
        1 => office(time) * rng.random_range(3.0..10.0),
        _ => office(time),
    });
    assert!(worst_error(&summary(spiked), office) < 0.03);
}

#[test]
fn day_types_come_from_the_data() {
    let closed = |days: &'static [Weekday]| {
        move |time: DateTime| {
            if days.contains(&Weekday::of(time.date())) {
                20.0
            } else {
                working_day(time)
            }
        }
    };
    let found = |days| day_types(&summary(readings(42, 30, closed(days))));
    assert_eq!(found(&[]), ["every day"]);
    assert_eq!(
        found(&[Weekday::Fri, Weekday::Sat]),
        ["Mon-Thu, Sun", "Fri, Sat"]
    );
    assert_eq!(found(&[Weekday::Wed]), ["Mon, Tue, Thu-Sun", "Wed"]);
}

#[test]
fn noise_alone_seldom_makes_a_day_type() {
    let split = |&seed: &u64| {
        let mut noise = noise(0.15, seed);
        day_types(&summary(readings(42, 60, |time| {
            working_day(time) * noise()
        })))
        .len()
            > 1
    };
    let runs = (0..40).filter(split).count();
    assert!(runs <= 8, "{runs} of 40");
}

#[test]
fn a_night_shift_is_one_range_across_midnight() {
    let night = |time: DateTime| working_day(time + 12.hours());
    let summary = summary(readings(28, 15, night));
    assert!(
        summary.knots <= 5 && worst_error(&summary, night) < 0.03,
        "{summary:?}"
    );
}

#[test]
fn export_is_negative_and_the_night_is_exactly_zero() {
    let solar = |time| 20.0 - working_day(time);
    let summary = summary(readings(28, 15, solar));
    let at = |hour| summary.profile.predict(day(30).at(hour, 0, 0, 0));
    assert_eq!((at(2).prediction, at(2).low, at(22).high), (0.0, 0.0, 0.0));
    assert!((at(12).prediction + 80.0).abs() < 2.0 && at(12).low < at(12).high);
    assert!(summary.hit_rate.unwrap().get() > 0.95, "{summary:?}");
}

#[test]
fn the_curve_follows_a_slow_rise() {
    let rise = |time: DateTime| 1.005_f64.powi(time.date().day_of_year().into());
    let summary = summary(readings(84, 60, |time| office(time) * rise(time)));
    let latest = rise(day(83).at(0, 0, 0, 0));
    assert!(
        worst_error(&summary, |time| office(time) * latest) < 0.06,
        "{summary:?}"
    );
    assert_eq!(summary.changes, []);
}

#[test]
fn the_unit_does_not_matter() {
    for unit in [1e-9, 1e12] {
        let scaled = |time| office(time) * unit;
        assert!(
            worst_error(&summary(readings(21, 60, scaled)), scaled) < 0.05,
            "{unit}"
        );
    }
}

#[test]
fn a_level_that_keeps_rising_is_followed_as_closely_as_by_last_week() {
    let load = |time: DateTime| office(time) * 1.008_f64.powi(time.date().day_of_year().into());
    let profile = summary(readings(84, 60, load)).profile;
    let error = |said: &dyn Fn(DateTime) -> f64| -> f64 {
        times(84..91, 60)
            .map(|time| (said(time) / load(time) - 1.0).abs())
            .sum()
    };
    let (ours, last_week) = (
        error(&|time| profile.predict(time).prediction),
        error(&|time| load(time - 7.days())),
    );
    assert!(ours < 1.1 * last_week, "{ours} {last_week}");
}

#[test]
fn flat_noise_gets_one_knot_but_a_daily_spike_keeps_its_own() {
    for (seed, (step, spread)) in (0..).zip([(60, 0.03), (60, 0.3), (15, 0.1), (15, 0.6), (5, 0.2)])
    {
        let mut noise = noise(spread, 10 + seed);
        let summary = summary(readings(42, step, |_| 50.0 * noise().exp()));
        assert_eq!(
            summary.knots,
            summary.profile.day_types().len(),
            "{step} {spread}"
        );
    }
    let pump = |time: DateTime| {
        if (time.hour(), time.minute()) == (4, 15) {
            80.0
        } else {
            50.0
        }
    };
    let profile = summary(readings(14, 15, pump)).profile;
    assert!(profile.predict(day(20).at(4, 15, 0, 0)).prediction > 75.0);
}

#[test]
fn the_daily_total_has_the_spikes_that_the_curve_leaves_out() {
    // One reading in ten is a kettle, which adds half to the day.
    let mut rng = StdRng::seed_from_u64(4);
    let profile = summary(readings(42, 1, |_| {
        if rng.random_bool(0.1) { 6.0 } else { 1.0 }
    }))
    .profile;
    let kind = &profile.day_types()[0];
    assert!((kind.curve.at(600.0) - 1.0).abs() < 0.03);
    assert!(
        (kind.daily_total.unwrap() / (1.5 * 1440.0) - 1.0).abs() < 0.03,
        "{kind:?}"
    );
    assert_eq!(profile.basis().describes, Some((day(0), day(41))));
}

#[test]
fn curves_need_rising_knots_within_a_day() {
    let curve = |minutes: &[u16]| {
        Curve::new(
            minutes
                .iter()
                .map(|&minute| Knot { minute, load: 1.0 })
                .collect(),
        )
    };
    assert!(curve(&(0..1440).collect::<Vec<_>>()).is_ok());
    assert!(
        [&[][..], &[5, 5], &[9, 3], &[1440]]
            .into_iter()
            .all(|minutes| curve(minutes).is_err())
    );
}

#[test]
fn laird_tries_fewer_knots_first_gives_no_credit_for_the_past_and_halts() {
    let all = readings(30, 1, working_day);
    let all = all
        .iter()
        .map(|reading| (minute_of_day(reading.time().time()) as u16, reading.load()));
    let wanted = Probability::new(0.95).unwrap();
    let end = LairdCurves::new(Tolerance::default())
        .weigh(all, wanted, Risk::default())
        .unwrap();
    let field = end.race.field();
    for (index, entry) in field.entries().iter().enumerate() {
        assert_eq!(entry.hypothesis().knots().len(), index + 1);
        assert_eq!(
            entry.record().trials(),
            (field.examples() - 1440 * (index as u64 + 1)) as f64
        );
    }
    let curve = end.curve.unwrap();
    assert!(field.examples() < 10 * 1440);
    assert!(
        (curve.at(780.0) - 100.0).abs() < 5.0 && (curve.at(120.0) - 20.0).abs() < 1.0,
        "{curve:?}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_readings_give_a_valid_state_and_loads_of_their_own_sign(
        rows in prop::collection::vec(
            (0..40 * 1440_i64, prop_oneof![Just(0.0), Just(1e18), Just(1e-300), 0.0..1e-30, 0.0..9.0]),
            1..400,
        ),
    ) {
        let reading = |&(minute, load): &(i64, f64)| Reading::new(day(0).at(0, 0, 0, 0) + minute.minutes(), load).unwrap();
        let meter = meter(rows.iter().map(reading).collect());
        let reopened = Meter::resume(*meter.settings(), meter.state().clone())?;
        let summary = reopened.summary().unwrap();
        for kind in summary.profile.day_types() {
            prop_assert!(Curve::new(kind.curve.knots().to_vec()).is_ok());
            prop_assert!(kind.curve.knots().iter().all(|knot| knot.load >= 0.0));
        }
    }
}
