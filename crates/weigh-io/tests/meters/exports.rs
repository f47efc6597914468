//! Readings as they are exported, and forecasts for tables of times.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use weigh::power::Profile;
use weigh_io::meters::{Columns, Forecasts, Job, Run, learn};
use weigh_io::saved::{Kind, Saved, SavedProfiles, to_bytes};
use weigh_io::{Options, Source};

use crate::tables::*;

fn profile(run: &Run) -> &Profile {
    &run.lone().unwrap().1.profile
}

fn job(columns: Columns) -> Job {
    Job {
        columns,
        ..Job::default()
    }
}

/// The predictions and the warnings of a run's profiles, once they have been saved and opened.
fn predicted(run: &Run, table: &str) -> (Vec<f64>, String) {
    let file = to_bytes(Kind::Profile, &run.profiles().unwrap()).unwrap();
    let saved: SavedProfiles = Saved::from_bytes("m", file)
        .unwrap()
        .load(Kind::Profile)
        .unwrap();
    assert_eq!(saved, run.profiles().unwrap());
    let mut forecasts = Forecasts::open(
        &saved,
        &Source::bytes("t", table),
        &Options::default(),
        &Columns::default(),
    )
    .unwrap();
    let mut loads = Vec::new();
    while let Some(row) = forecasts.next_row().unwrap() {
        loads.push((row.forecast.unwrap().prediction / 10.0).round() * 10.0);
    }
    (
        loads,
        forecasts
            .warnings()
            .iter()
            .map(|warning| format!("{warning}\n"))
            .collect(),
    )
}

#[test]
fn a_row_for_each_day_gives_the_same_profile() {
    let clean = run(&plain(0..28), &Job::default());
    let hours: Vec<_> = office(0..28).collect();
    let headings: [&dyn Fn(usize) -> String; 5] = [
        &|hour| format!("{hour}:00"),
        &|hour| format!("kWh {hour:02}:00"),
        &|hour| format!("{hour:02}:00-{:02}:00", hour + 1),
        &|hour| format!("H{}", hour + 1),
        &|hour| format!("{}", hour + 1),
    ];
    for heading in headings {
        let header = format!(
            "date,{},total",
            (0..24).map(heading).collect::<Vec<_>>().join(",")
        );
        let row = |day: &[(DateTime, f64)]| {
            format!(
                "{},{}7",
                day[0].0.date(),
                day.iter()
                    .map(|hour| format!("{},", hour.1))
                    .collect::<String>()
            )
        };
        let wide = run(&table(&header, hours.chunks(24).map(row)), &Job::default());
        assert_eq!(profile(&wide), profile(&clean), "{header}");
    }
}

#[test]
fn a_last_column_of_midnight_ends_the_day() {
    for midnight in ["0:00", "24:00"] {
        let file = table(
            &format!("date,6:00,12:00,18:00,{midnight}"),
            ["2025-03-03,1,2,3,4".into()],
        );
        let run = run(&file, &Job::default());
        assert_eq!(run.lone().unwrap().1.last_day.to_string(), "2025-03-04");
    }
}

#[test]
fn a_time_zone_turns_utc_into_the_wall_clock_also_for_forecasts() {
    // The clocks of Chicago go forward on the seventh day.
    let behind = |time: DateTime| if time.day_of_year() < 68 { 6 } else { 5 };
    // That day is left out, with its missing hour.
    let rows = || office(0..28).filter(|row| row.0.day_of_year() != 68);
    let local = run(
        &table(
            "time,kW",
            rows().map(|(time, load)| format!("{time},{load}")),
        ),
        &Job::default(),
    );
    let chicago = job(Columns {
        time_zone: Some("America/Chicago".into()),
        ..Columns::default()
    });
    for suffix in ["Z", ""] {
        let utc = |(time, load): (DateTime, f64)| {
            format!(
                "{}{suffix},{load}",
                time + SignedDuration::from_hours(behind(time))
            )
        };
        let file = table("time,kW", rows().map(utc));
        let zoned = run(&file, &chicago);
        assert_eq!(profile(&zoned), profile(&local));
        assert_eq!(zoned.read.file.notes.len(), usize::from(suffix.is_empty()));
        // Work is from 13:00 to 23:00 in UTC, which a time without an offset is in too.
        let times =
            "time\n2025-06-02 22:00Z\n2025-06-02 22:00\n2025-06-02 12:00Z\n2025-06-02 12:00\n";
        let (loads, warnings) = predicted(&zoned, times);
        assert_eq!(loads, [90.0, 90.0, 20.0, 20.0]);
        assert!(warnings.contains("taken for UTC"), "{warnings}");
        let noted = run(&file, &Job::default())
            .read
            .file
            .notes
            .iter()
            .any(|note| note.text.contains("UTC"));
        assert_eq!(noted, suffix == "Z");
    }
    let unknown = job(Columns {
        time_zone: Some("Mars/Olympus".into()),
        ..Columns::default()
    });
    assert!(
        learn(&plain(0..1), &unknown)
            .err()
            .unwrap()
            .to_string()
            .starts_with("\"Mars/Olympus\" is no time zone")
    );
}

#[test]
fn forecasts_use_the_weather_and_holidays_that_they_are_given_and_say_what_they_assume() {
    let row = |(time, load): (DateTime, f64)| {
        let degrees = f64::from(time.day_of_year() * 7 % 25);
        let (load, holiday) = if time.day() == 19 {
            (20.0, "Founder's Day")
        } else {
            (load, "no")
        };
        format!(
            "{time},{},{degrees},{holiday}",
            load + 2.0 * (15.0 - degrees).max(0.0)
        )
    };
    let columns = Columns {
        temperature: Some("out".into()),
        holiday: Some("off".into()),
        ..Columns::default()
    };
    let run = run(
        &table("time,kW,out,off", office(0..42).map(row)),
        &job(columns.clone()),
    );
    let times = "time,out,off\n2025-05-05 12:00,20,0\n2025-05-06 12:00,5,\n2025-05-06 12:15,,\n2025-05-07 12:00,20,1\n";
    assert_eq!(
        predicted(&run, times),
        (vec![90.0, 110.0, 110.0, 20.0], String::new())
    );
    let (loads, warnings) = predicted(&run, "time\n2025-05-05 12:00\n");
    assert_eq!(loads, [100.0]);
    assert!(
        warnings.contains("no temperature for 1 row") && warnings.contains("no day is a holiday"),
        "{warnings}"
    );

    // The profile has seen 0 to 24 degrees Celsius.
    let warnings = |degrees: i32| {
        let rows = format!("2025-05-05 12:00,20,0\n2025-05-05 13:00,{degrees},0\n");
        predicted(&run, &format!("time,out,off\n{rows}")).1
    };
    assert_eq!([warnings(-4), warnings(28)], ["", ""]);
    for degrees in [-20, 77] {
        let warning = warnings(degrees);
        assert!(
            warning.contains("1 row is far beyond the 0 to 24 degrees")
                && warning.contains(&format!("{degrees} in row 2")),
            "{warning}"
        );
    }

    let coded = table("time,kW,out,off", ["2025-03-03 00:00,1,-888,0".into()]);
    let error = learn(&coded, &job(columns)).err().unwrap().to_string();
    assert!(
        error.contains("row 1") && error.contains("\"out\": -888"),
        "{error}"
    );
}

#[test]
fn a_code_for_missing_is_neither_a_load_nor_a_temperature() {
    let with = |code: &'static str| {
        let rows = office(0..21)
            .enumerate()
            .map(|(row, (time, load))| match row {
                _ if row % 37 == 5 || (240..264).contains(&row) => format!("{time},{code},{code}"),
                _ => format!("{time},{load},{}", row % 9),
            });
        let temperature = Some("out".into());
        learn(
            &table("time,kW,out", rows),
            &job(Columns {
                temperature,
                ..Columns::default()
            }),
        )
        .unwrap()
    };
    for code in ["-9999", "9999.9"] {
        let run = with(code);
        assert_eq!(profile(&run), profile(&with("")));
        assert!(
            run.warnings()[0]
                .to_string()
                .contains("left out 38 readings")
        );
        assert!(run.read.file.notes[0].to_string().contains(code));
    }
}

#[test]
fn monthly_bills_are_not_days() {
    let bills = (0..24).map(|month| {
        format!(
            "{}-{:02}-01,{}",
            2023 + month / 12,
            month % 12 + 1,
            300 + month * 7 % 40
        )
    });
    let run = learn(&table("date,kWh", bills), &Job::default()).unwrap();
    let error = run.check().unwrap_err().to_string();
    assert!(error.contains("about 31 days apart"), "{error}");
}
