//! `weigh profile`, and `weigh predict` with a profile.

use std::fs;
use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::{DateTime, date};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, root};

/// The hourly loads of an office on these days, counted from Monday 2025-03-03.
fn office(days: Range<i64>) -> impl Iterator<Item = (DateTime, f64)> {
    (24 * days.start..24 * days.end).map(|hour| {
        let open = hour / 24 % 7 < 5 && (8..18).contains(&(hour % 24));
        let time = date(2025, 3, 3).at(0, 0, 0, 0) + hour.hours();
        (time, if open { 90.5 } else { 20.25 })
    })
}

fn table(rows: impl Iterator<Item = (DateTime, f64)>) -> String {
    let rows: String = rows.map(|(time, kw)| format!("{time},{kw}\n")).collect();
    format!("time,kW\n{rows}")
}

/// What was learned, without how the file was read.
fn learned(sandbox: &Sandbox, arguments: &str, file: &str) -> [Value; 5] {
    let said = sandbox.pipe(&format!("profile - --json {arguments}"), file);
    let said = said.json();
    ["day_types", "knots", "hit_rate", "reliability", "readings"].map(|key| {
        assert!(!said[key].is_null(), "{key}");
        said[key].clone()
    })
}

#[test]
fn a_saved_profile_predicts_the_load_and_its_band() {
    let sandbox = Sandbox::new();
    let run = sandbox.pipe("profile - --tolerance 0.2 --out m", table(office(0..42)));
    let text = run.ok();
    for words in ["Mon-Fri", "Sat, Sun", "Reliable"] {
        assert!(text.contains(words), "{text}");
    }
    let times = "when\n2026-01-05 12:00\n2026-01-10 12:00\n";
    let said = sandbox.pipe("predict m -", times).ok();
    let lines: Vec<&str> = said.lines().collect();
    assert_eq!(
        lines,
        [
            "time,prediction,low,high",
            "2026-01-05 12:00:00,90.5,72.4,108.6",
            "2026-01-10 12:00:00,20.25,16.2,24.3",
        ]
    );
}

#[test]
fn a_predicted_time_keeps_its_offset_and_is_in_utc_without_one() {
    let sandbox = Sandbox::new();
    let in_utc = |(time, kw): (DateTime, f64)| format!("{}Z,{kw}\n", time - 9.hours());
    let file = format!("time,kW\n{}", office(0..21).map(in_utc).collect::<String>());
    sandbox
        .pipe("profile - --time-zone Asia/Tokyo --out m", file)
        .ok();
    // Each is noon in Tokyo.
    let times = [
        "05 03:00:00Z",
        "05 03:00:00",
        "05 12:00:00+09:00",
        "04 23:30:00-03:30",
    ];
    let rows = |end: &str| times.map(|time| format!("2026-01-{time}{end}\n")).concat();
    assert_eq!(
        sandbox
            .pipe("predict m -", format!("time\n{}", rows("")))
            .ok(),
        format!("time,prediction,low,high\n{}", rows(",90.5,81.45,99.55"))
    );
}

#[test]
fn the_way_a_file_is_written_changes_nothing() {
    let sandbox = Sandbox::new();
    let clean = learned(&sandbox, "", &table(office(0..35)));
    let written = |header: &str, row: &dyn Fn((DateTime, f64)) -> String| {
        header.to_owned() + &office(0..35).map(row).collect::<String>()
    };
    let german = written("\u{feff}Datum;Zeit;Last\r\n", &|(time, kw)| {
        let kw = kw.to_string().replace('.', ",");
        format!("{};{kw}\r\n", time.strftime("%d.%m.%Y;%H:%M"))
    });
    let with_offsets = written("time,kW\n", &|(time, kw)| {
        let offset = if time.month() < 4 { 1 } else { 2 };
        format!("{time}+0{offset}:00,{kw}\n")
    });
    let intervals = written("time,kW\n", &|(time, kw)| {
        format!(
            "{} to {},{kw}\n",
            time.strftime("%F %R"),
            (time + 1.hour()).strftime("%F %R")
        )
    });
    let mut rows: Vec<_> = office(0..35).chain(office(9..10)).collect();
    rows.reverse();
    for file in [german, with_offsets, intervals, table(rows.into_iter())] {
        assert_eq!(learned(&sandbox, "", &file), clean, "{}", &file[..60]);
    }
}

#[test]
fn overlapping_files_and_a_state_end_where_one_run_does() {
    let sandbox = Sandbox::new();
    let whole = learned(&sandbox, "", &table(office(0..40)));
    for days in [0..20, 19..21, 10..33] {
        learned(&sandbox, "--state s", &table(office(days)));
    }
    assert_eq!(
        learned(&sandbox, "--state s", &table(office(33..40))),
        whole
    );

    let saved = fs::read(sandbox.path("s")).unwrap();
    let bad = table(office(40..50)) + "2025-05-01T00:00:00,lots\n";
    sandbox.pipe("profile - --state s", bad).fails(1, &["lots"]);
    let other = sandbox.pipe("profile - --state s --tolerance 0.3", table(office(40..41)));
    other.fails(2, &["--tolerance 0.1"]);
    assert!(fs::read(sandbox.path("s")).unwrap() == saved);
}

#[test]
fn one_bad_meter_does_not_stop_the_rest() {
    let row = |(time, kw): (DateTime, f64)| format!("<a>,{time},{kw}\nb,{time},{}\n", -kw);
    let rows: String = office(0..42).map(row).collect();
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", format!("id,time,kW\n{rows}c,2025-03-03,err\n"));
    let run = sandbox.run("profile t.csv --meter id --json --out m --report r.html");
    assert!(run.stderr.contains("meter c"), "{}", run.stderr);
    let meters = run.json_lines();
    let verdicts: Vec<&Value> = meters.iter().map(|meter| &meter["verdict"]).collect();
    assert_eq!(json!(verdicts), json!(["reliable", "reliable", null]));
    let page = sandbox.read("r.html");
    assert!(page.contains("<svg") && !page.contains("<a>"));
    let said = sandbox.pipe("predict m -", "id,time\nb,2026-01-05 12:00\n");
    assert!(said.ok().contains(",-90.5,"));
}

#[test]
fn the_weather_and_holidays_are_told_drawn_and_remembered_by_the_state() {
    let file = |days| {
        let row = |(time, kw): (DateTime, f64)| {
            let (degrees, is_off) = (f64::from(time.day_of_year() * 7 % 25), time.day() == 19);
            let kw = if is_off { 20.25 } else { kw } + 2.0 * (15.0 - degrees).max(0.0);
            format!("{time},{kw},{degrees},{}\n", u8::from(is_off))
        };
        "time,kW,out,off\n".to_owned() + &office(days).map(row).collect::<String>()
    };
    let sandbox = Sandbox::new();
    sandbox
        .pipe(
            "profile - --temperature out --holiday off --state s",
            file(0..30),
        )
        .ok();
    let text = sandbox
        .pipe("profile - --state s --out m --report r.html", file(30..42))
        .ok();
    for told in [text, sandbox.run("show m").ok(), sandbox.read("r.html")] {
        for words in [
            "Each degree below 15 adds 2.",
            "Sat, Sun and holidays",
            "from 2025-03-03 to 2025-04-13",
        ] {
            assert!(told.contains(words), "{words}: {told}");
        }
    }
    let said = sandbox.pipe(
        "predict m - --temperature t",
        "time,t\n2026-01-05 12:00,5\n",
    );
    assert!(said.stderr.contains("--holiday"), "{}", said.stderr);
    assert!(said.ok().contains(",110.5,"));
}

#[test]
fn a_state_lists_its_silent_meters_only_when_asked() {
    let file = |meter: &str| {
        "id,time,kW\n".to_owned()
            + &office(0..2)
                .map(|(time, kw)| format!("{meter},{time},{kw}\n"))
                .collect::<String>()
    };
    let sandbox = Sandbox::new();
    sandbox
        .pipe("profile - --meter id --state s", file("a"))
        .ok();
    let run = sandbox.pipe("profile - --meter id --state s --json", file("b"));
    assert!(run.stderr.contains("--all"), "{}", run.stderr);
    assert_eq!(run.json_lines().len(), 1);
    let run = sandbox.pipe("profile - --meter id --state s --json --all", file("b"));
    assert_eq!(run.json_lines().len(), 2);
    sandbox
        .run("show s")
        .fails(1, &["state of `weigh profile`"]);
}

#[test]
fn missing_readings_and_too_little_data_are_reported() {
    let file = table(office(0..2).chain(office(4..5))) + "2025-03-08T00:00:00,NA\n";
    let text = Sandbox::new().pipe("profile -", file).ok();
    for words in [
        "1 missing reading",
        "2 days without readings",
        "Too little data",
    ] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new();
    let with = |row: &str| sandbox.pipe("profile -", table(office(0..1)) + row);
    with("2025-02-30T00:00:00,1\n").fails(1, &["row 25", "2025-02-30"]);
    with("2025-03-04T00:00:00,1O\n").fails(1, &["row 25", "1O"]);
    let several = sandbox.pipe("profile -", "time,volts,amps\n2025-03-03 00:00,230,4\n");
    several.fails(1, &["--value", "amps"]);
    sandbox.run("profile - --tolerance 10").fails(2, &["0.1"]);
}

/// A sandbox with a frozen file as `saved`. Those of one meter are from `office(0..16)`.
fn with_saved(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let saved = root().join("crates/weigh-cli/tests/cli/saved").join(name);
    fs::copy(saved, sandbox.path("saved")).unwrap();
    sandbox
}

#[test]
fn a_profile_of_format_version_1_opens() {
    let times = "time\n2026-01-05 12:00\n2026-01-10 12:00\n";
    let run = with_saved("profile.json").pipe("predict saved -", times);
    assert_eq!(
        run.ok().lines().skip(1).collect::<Vec<_>>(),
        [
            "2026-01-05 12:00:00,90.5,81.45,99.55",
            "2026-01-10 12:00:00,20.25,18.225,22.275"
        ]
    );
}

#[test]
fn a_state_of_format_version_1_opens_and_goes_on() {
    let sandbox = with_saved("profile-state.json");
    let [day_types, .., readings] = learned(&sandbox, "--state saved", &table(office(16..17)));
    assert_eq!(readings, 17 * 24);
    assert_eq!(day_types[1]["days"], json!(["Sat", "Sun"]));
}

#[test]
fn a_fleet_of_format_version_1_predicts_what_it_did() {
    let run = with_saved("version-1/fleet.json")
        .pipe("predict saved -", "meter,time\nnorth,2025-03-25 12:00\n");
    assert_eq!(
        run.ok().lines().nth(1),
        Some("north,2025-03-25 12:00:00,39.89667,35.907,43.88633")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_whose_output_fails_leaves_no_state() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", table(office(0..7)));
    for command in ["profile t.csv", "stream t.csv -t kW"] {
        let mut command = sandbox.command(&format!("{command} --state s"));
        let full = fs::OpenOptions::new()
            .write(true)
            .open("/dev/full")
            .unwrap();
        let run = command.stdout(full).output().unwrap();
        assert!(
            String::from_utf8_lossy(&run.stderr).contains("space"),
            "{run:?}"
        );
        assert!(!sandbox.path("s").exists());
    }
}
