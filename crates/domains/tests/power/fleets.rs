//! Many meters at once.

use domains::power::{Error, Fleet, Outcome, Reading, Settings};
use domains::remedy::Message;

use crate::meters::*;

/// Learns from named readings, where a negative load fails its meter. Also counts the passes.
fn learn(fleet: &mut Fleet, rows: &[(&str, Reading)]) -> (Vec<Outcome>, usize) {
    let mut passes = 0;
    let outcomes = fleet.learn(|intake| {
        passes += 1;
        rows.iter()
            .try_for_each(|&(name, reading)| match reading.load() < 0.0 {
                true => intake.fail(name, Message::new("unreadable")),
                false => intake.push(name, Some(reading)),
            })
    });
    (outcomes.unwrap(), passes)
}

fn fleet() -> Fleet {
    Fleet::new(Settings::default()).unwrap()
}

fn named<'a>(name: &'a str, readings: &[Reading]) -> Vec<(&'a str, Reading)> {
    readings.iter().map(|&reading| (name, reading)).collect()
}

#[test]
fn each_meter_ends_as_it_would_alone_at_any_number_of_threads() {
    let (a, b) = (readings(30, 1, office), readings(30, 1, working_day));
    let rows: Vec<_> = a
        .iter()
        .zip(&b)
        .flat_map(|(&a, &b)| [("b", b), ("a", a)])
        .collect();
    let alone = [Some(summary(a)), Some(summary(b))];
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let (outcomes, passes) = pool.install(|| learn(&mut fleet(), &rows));
        assert!(
            outcomes
                .into_iter()
                .map(|outcome| outcome.summary)
                .eq(alone.clone())
        );
        assert_eq!(passes, 1);
    }
}

#[test]
fn a_long_file_that_runs_backwards_is_read_again_and_loses_nothing() {
    let (long, short) = (readings(50, 1, office), readings(3, 60, office));
    let mut rows = [named("long", &long), named("short", &short)].concat();
    let (sorted, _) = learn(&mut fleet(), &rows);
    rows.reverse();
    assert_eq!(learn(&mut fleet(), &rows), (sorted, 2));
}

#[test]
fn a_bad_meter_keeps_its_old_state_and_stops_no_other() {
    let all = readings(20, 60, office);
    let (before, after) = all.split_at(240);
    let mut fleet = fleet();
    learn(
        &mut fleet,
        &[
            named("bad", before),
            named("good", before),
            named("silent", before),
        ]
        .concat(),
    );
    let fault = ("bad", Reading::new(all[0].time(), -1.0).unwrap());
    let (outcomes, _) = learn(
        &mut fleet,
        &[named("bad", after), vec![fault], named("good", after)].concat(),
    );
    let days: Vec<_> = outcomes
        .iter()
        .map(|outcome| outcome.summary.as_ref().map(|summary| summary.days))
        .collect();
    assert_eq!(
        (days, outcomes[0].error.clone()),
        (
            vec![None, Some(20), Some(10)],
            Some(Message::new("unreadable"))
        )
    );

    let (mended, _) = learn(&mut fleet, &named("bad", after));
    assert_eq!(
        (&mended[0].summary, mended[0].late),
        (&outcomes[1].summary, 0)
    );
}

#[test]
fn a_source_that_fails_leaves_the_fleet_unchanged() {
    let mut fleet = fleet();
    let result = fleet.learn(|intake| {
        intake.push("", Some(readings(1, 60, office)[0]))?;
        Err(Error::Invalid("cut short"))
    });
    assert!(result.is_err() && fleet.meters().is_empty());
}

#[test]
fn two_meters_under_one_name_are_refused() {
    let rows = [
        named("", &readings(7, 60, office)),
        named("", &readings(7, 60, |_| 5.0)),
    ]
    .concat();
    let (outcomes, _) = learn(&mut fleet(), &rows);
    assert!(
        outcomes[0]
            .error
            .as_ref()
            .unwrap()
            .text
            .starts_with("168 of 336 readings")
    );
}
