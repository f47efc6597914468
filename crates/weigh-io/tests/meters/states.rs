//! A fleet's state: stopping, saving, opening and going on.

use std::fs;
use std::ops::Range;
use std::path::Path;

use proptest::prelude::*;
use serde_json::{Value, json};
use weigh_io::Source;
use weigh_io::meters::{Columns, Job, learn};

use crate::tables::*;

fn job(state: &Path, meter: Option<&str>) -> Job {
    let columns = Columns {
        meter: meter.map(Into::into),
        ..Columns::default()
    };
    Job {
        columns,
        state: Some(state.into()),
        ..Job::default()
    }
}

fn fleet(meters: &[&str], days: Range<i64>) -> Source {
    let rows = office(days).flat_map(|(time, load)| {
        meters
            .iter()
            .map(move |meter| format!("{meter},{time},{load}"))
    });
    table("id,time,kW", rows)
}

fn frozen(name: &str) -> Vec<u8> {
    fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../weigh-cli/tests/cli/saved")
            .join(name),
    )
    .unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// One meter is heated, and doubles its load on the way. The other is a register that is reset.
    #[test]
    fn stopping_anywhere_and_going_on_ends_where_one_run_does(mut stops in prop::collection::vec(1..2 * 24 * 60_usize, 1..6)) {
        let mut total = 0.0;
        let rows: Vec<String> = office(0..60).flat_map(|(time, load)| {
            let (degrees, holiday) = (f64::from(time.day_of_year() * 7 % 25), u8::from(time.day() == 19));
            let heated = (load + (15.0 - degrees).max(0.0)) * if time.day_of_year() < 100 { 1.0 } else { 2.0 };
            total = load + if (time.day(), time.hour()) == (1, 0) { 0.0 } else { total };
            [("heated", heated), ("register", total)].map(|(meter, value)| format!("{meter},{time},{value},{degrees},{holiday}"))
        }).collect();
        let file = |rows: &[String]| table("id,time,kW,out,off", rows.to_vec());
        let folder = tempfile::tempdir()?;
        let mut job = job(&folder.path().join("state"), Some("id"));
        (job.columns.temperature, job.columns.holiday) = (Some("out".into()), Some("off".into()));
        let whole = run(&file(&rows), &Job { state: None, ..job.clone() });

        stops.sort_unstable();
        stops.dedup();
        let mut start = 0;
        for stop in stops {
            run(&file(&rows[start..stop]), &job);
            start = stop;
        }
        let mut last = learn(&file(&rows[start..]), &job)?;
        last.include_silent_meters()?;
        for (resumed, whole) in last.outcomes.iter().zip(&whole.outcomes) {
            prop_assert_eq!(&resumed.summary, &whole.summary);
        }
        prop_assert!(whole.outcomes[0].summary.as_ref().is_some_and(|summary| summary.profile.uses_weather()));
    }
}

#[test]
fn a_run_tells_of_its_own_meters_and_saves_the_profiles_of_all() {
    let folder = tempfile::tempdir().unwrap();
    let job = job(&folder.path().join("state"), Some("id"));
    run(&fleet(&["a", "b", "c"], 0..8), &job);
    let rows = [
        "a,2025-03-11 00:00,20",
        "b,2025-03-11 00:00,20",
        "b,2025-03-11 01:00,lots",
    ];
    let mut today = learn(&table("id,time,kW", rows.map(String::from)), &job).unwrap();
    assert_eq!(today.outcomes.len(), 2);
    assert!(
        today
            .silent_meters()
            .unwrap()
            .unwrap()
            .text
            .starts_with("1 meter")
    );
    assert!(
        today
            .profiles()
            .unwrap()
            .profiles
            .meters
            .keys()
            .eq(["a", "b", "c"])
    );
    today.commit().unwrap();

    let mut later = learn(&fleet(&["d"], 0..1), &job).unwrap();
    later.include_silent_meters().unwrap();
    let readings = later
        .outcomes
        .iter()
        .map(|outcome| outcome.summary.as_ref().unwrap().readings);
    assert!(readings.eq([193, 192, 192, 24]));
}

#[test]
fn a_run_that_is_not_committed_changes_no_byte_and_a_second_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    run(&plain(0..8), &job(&path, None));
    let before = fs::read(&path).unwrap();
    let first = learn(&plain(8..16), &job(&path, None)).unwrap();
    assert!(
        learn(&plain(8..9), &job(&path, None))
            .err()
            .unwrap()
            .to_string()
            .contains("another run")
    );
    drop(first);
    assert!(fs::read(&path).unwrap() == before);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_state_that_was_being_written_when_its_run_died_is_as_before() {
    let folder = tempfile::tempdir().unwrap();
    let (path, left) = (folder.path().join("state"), folder.path().join("left"));
    run(&plain(0..8), &job(&path, None));
    let database = redb::Database::open(&path).unwrap();
    let transaction = database.begin_write().unwrap();
    let meters = redb::TableDefinition::<&str, &[u8]>::new("meters");
    transaction
        .open_table(meters)
        .unwrap()
        .insert("", &b"half"[..])
        .unwrap();
    fs::copy(&path, &left).unwrap();
    assert_eq!(
        run(&plain(8..9), &job(&left, None)).lone().unwrap().1.days,
        9
    );
}

#[test]
fn a_damaged_database_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    run(&plain(0..8), &job(&path, None));
    let whole = fs::read(&path).unwrap();
    let mut garbled = whole.clone();
    garbled[whole
        .windows(10)
        .position(|bytes| bytes == b"2025-03-04")
        .unwrap()
        + 20] ^= 1;
    for bytes in [&whole[..20], &whole[..whole.len() / 2], &garbled] {
        fs::write(&path, bytes).unwrap();
        let error = learn(&plain(8..9), &job(&path, None))
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains("damaged"), "{error}");
    }
}

#[test]
fn a_fleet_of_version_1_is_migrated_with_all_its_meters() {
    let (folder, old) = (
        tempfile::tempdir().unwrap(),
        frozen("version-1/fleet-state.json"),
    );
    let path = folder.path().join("state");
    fs::write(&path, &old).unwrap();
    run(&fleet(&["new"], 0..1), &job(&path, Some("id")));
    let mut later = learn(&fleet(&["new"], 1..2), &job(&path, Some("id"))).unwrap();
    later.include_silent_meters().unwrap();
    let old: Value = serde_json::from_slice(&old).unwrap();
    let old = old["content"]["meters"].as_object().unwrap();
    assert_eq!(later.outcomes.len(), old.len() + 1);
    for (name, meter) in old {
        let open = meter["open"]
            .as_array()
            .unwrap()
            .iter()
            .map(|day| day["readings"].as_array().unwrap().len() as u64);
        let outcome = later
            .outcomes
            .iter()
            .find(|outcome| outcome.meter == *name)
            .unwrap();
        assert_eq!(
            outcome.summary.as_ref().unwrap().readings,
            meter["closed"]["readings"].as_u64().unwrap() + open.sum::<u64>()
        );
    }
}

/// The JSON pointer of every value within `value`, with only the first item of each array.
fn pointers(value: &Value, at: &str, all: &mut Vec<String>) {
    all.push(at.into());
    match value {
        Value::Array(items) => items
            .iter()
            .take(1)
            .for_each(|item| pointers(item, &format!("{at}/0"), all)),
        Value::Object(fields) => fields
            .iter()
            .for_each(|(key, item)| pointers(item, &format!("{at}/{key}"), all)),
        _ => {}
    }
}

#[test]
fn a_damaged_state_of_version_1_is_refused_or_harmless() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    let state: Value = serde_json::from_slice(&frozen("profile-state.json")).unwrap();
    let mut places = Vec::new();
    pointers(&state, "", &mut places);
    let damages = [
        json!([]),
        json!(0),
        json!(255),
        json!(u64::MAX),
        json!(1e300),
        json!("9999-12-31"),
    ];
    let (mut refused, later) = (0, plain(16..24));
    for (place, damage) in places
        .iter()
        .flat_map(|place| damages.iter().map(move |damage| (place, damage)))
    {
        let mut state = state.clone();
        *state.pointer_mut(place).unwrap() = damage.clone();
        fs::write(&path, state.to_string()).unwrap();
        match learn(&later, &job(&path, None)) {
            Ok(run) => assert!(run.check().is_ok(), "{place} = {damage}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > places.len());
}

#[test]
fn a_state_keeps_the_hours_of_a_change() {
    let folder = tempfile::tempdir().unwrap();
    let job = Job {
        state: Some(folder.path().join("state")),
        ..Job::default()
    };
    let line = |(time, load): (jiff::civil::DateTime, f64)| {
        let is_on = time.month() > 3 && time.hour() < 6;
        format!("{time},{}", load + if is_on { 5.0 } else { 0.0 })
    };
    run(&table("time,kW", office(0..60).map(line)), &job);
    let later = run(&table("time,kW", office(60..62).map(line)), &job);
    let hours = later.lone().unwrap().1.changes[0].hours.unwrap();
    assert_eq!((hours.from, hours.to), (0, 6));
}
