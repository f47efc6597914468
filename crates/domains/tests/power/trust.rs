//! The stated bound, and the verdict.

use domains::power::{Meter, Reading, Settings, Verdict};

use crate::meters::*;

/// A flat meter whose readings all miss together, on the days that `bad` picks.
fn all_or_nothing(days: i64, step: i64, mut bad: impl FnMut() -> bool) -> Vec<Reading> {
    let day = |number: i64| {
        // No two bad days agree, so that nothing can predict them.
        let load = if bad() {
            200.0 * 1.5_f64.powi(number as i32 % 40)
        } else {
            100.0
        };
        times(number..number + 1, step).map(move |time| Reading::new(time, load).unwrap())
    };
    (0..days).flat_map(day).collect()
}

#[test]
fn the_bound_holds_at_every_look_when_misses_come_in_whole_days() {
    // A day is good with probability 0.75, which is just what is wanted: no run should be endorsed.
    let fooled = |&seed: &u64| {
        let mut noise = noise(1.0, seed);
        let mut meter = Meter::new(Settings {
            halt: true,
            ..Settings::default()
        })
        .unwrap();
        meter.extend(&mut all_or_nothing(120, 240, || noise() > 1.6745));
        meter.summary().unwrap().reliability.get() > 0.75
    };
    let runs = (0..200).filter(fooled).count();
    assert!(runs <= 10, "{runs} of 200");
}

#[test]
fn more_readings_a_day_do_not_tighten_the_bound() {
    let bound = |step| summary(all_or_nothing(20, step, || false)).reliability;
    assert_eq!(bound(5), bound(720));
    // Nineteen perfect days cannot show more than 0.05^(1/19).
    assert!((0.7..0.855).contains(&bound(5).get()));
}

#[test]
fn the_first_day_earns_no_credit() {
    let summary = summary(readings(1, 15, office));
    assert_eq!(
        (
            summary.hit_rate,
            summary.reliability.get(),
            summary.tested_days
        ),
        (None, 0.0, 0)
    );
    assert_eq!(summary.verdict, Verdict::TooFewDays);
}

#[test]
fn a_long_record_does_not_hide_a_bad_fortnight() {
    let mut number = 0;
    let summary = summary(all_or_nothing(400, 240, || {
        number += 1;
        number > 386 && number % 2 == 0
    }));
    assert!(summary.reliability.get() <= 0.5);
    assert!(!matches!(summary.verdict, Verdict::Reliable { .. }));
}

/// How often the bound held over the next two weeks, and by how much it was too low on average.
fn kept_and_slack(all: &[Reading]) -> (f64, f64) {
    let (weeks, mut meter): (Vec<_>, _) = (all.chunks(7 * 12).collect(), meter(Vec::new()));
    let mut gaps = Vec::new();
    for (number, weeks) in weeks.windows(3).enumerate() {
        meter.extend(&mut weeks[0].to_vec());
        let summary = meter.summary().unwrap();
        let hits = |reading: &&Reading| {
            let said = summary.profile.predict(reading.time());
            (said.low..said.high).contains(&reading.load())
        };
        let rate = weeks[1..].concat().iter().filter(hits).count() as f64 / (14.0 * 12.0);
        gaps.extend((number >= 5).then(|| rate - summary.reliability.get()));
    }
    let kept = gaps.iter().filter(|&&gap| gap >= 0.0).count();
    (
        kept as f64 / gaps.len() as f64,
        gaps.iter().sum::<f64>() / gaps.len() as f64,
    )
}

#[test]
fn the_bound_holds_through_spells_of_weather_and_is_tight_without_them() {
    // The level wanders for weeks at a time, so that days miss together.
    let (mut step, mut level) = (noise(0.025, 7), 0.0);
    let seasons = readings(1400, 120, |time| {
        if time.hour() == 0 {
            level = 0.95 * level + step() - 1.0;
        }
        office(time) * f64::exp(level)
    });
    let (kept, _) = kept_and_slack(&seasons);
    assert!(kept >= 0.93, "{kept}");
    let (kept, slack) = kept_and_slack(&readings(700, 120, office));
    assert!(kept == 1.0 && slack < 0.06, "{kept} {slack}");
}

#[test]
fn an_erratic_meter_has_no_reliable_profile() {
    let mut noise = noise(0.5, 4);
    assert_eq!(
        summary(readings(42, 30, |_| noise().exp())).verdict,
        Verdict::Unreliable
    );
}

#[test]
fn the_days_still_needed_are_about_right_and_halting_stops_there() {
    let Verdict::Undecided {
        more_days: Some(more),
    } = summary(readings(16, 60, office)).verdict
    else {
        panic!("sixteen days, with a first weekend missed, show too little");
    };
    let mut meter = Meter::new(Settings {
        halt: true,
        ..Settings::default()
    })
    .unwrap();
    meter.extend(&mut readings(100, 60, office));
    let summary = meter.summary().unwrap();
    assert_eq!(
        summary.verdict,
        Verdict::Reliable {
            since: summary.last_day
        }
    );
    assert!(
        summary.halted && (17..=16 + more).contains(&summary.days),
        "{more}: {summary:?}"
    );
    assert!(summary.reliability.get() >= 0.75);
}
