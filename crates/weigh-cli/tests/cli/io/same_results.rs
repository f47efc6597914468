//! A table, a log and a meter give the same results however they are saved.

use jiff::ToSpan;
use jiff::civil::date;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::ways::{Cell, Sheet};
use crate::sandbox::Sandbox;

const CITIES: [&str; 4] = ["München", "Köln, Süd", "None", "007"];

fn or_missing(cell: Cell, rng: &mut StdRng) -> Cell {
    if rng.random_bool(0.03) {
        Cell::Missing
    } else {
        cell
    }
}

/// A loan is repaid if the income is above 2,000, or the city is the first or the last.
pub fn table() -> Sheet {
    let mut rng = StdRng::seed_from_u64(1);
    let row = |_| {
        let (income, city) = (
            f64::from(rng.random_range(2000..12_000)) / 4.0,
            rng.random_range(0..4),
        );
        let repaid = income > 2000.0 || city % 3 == 0;
        vec![
            Cell::Text(CITIES[city]),
            Cell::Number(income),
            or_missing(
                Cell::Number(f64::from(rng.random_range(0..100)) / 100.0),
                &mut rng,
            ),
            or_missing(Cell::Text(if repaid { "ja" } else { "später" }), &mut rng),
        ]
    };
    Sheet {
        names: vec!["city", "income", "debt", "repaid"],
        rows: (0..200).map(row).collect(),
    }
}

/// Prices, and two estimates that are right nine and six times in ten.
fn log() -> Sheet {
    let mut rng = StdRng::seed_from_u64(2);
    let row = |_| {
        let price = f64::from(rng.random_range(1000..9000)) / 4.0;
        let mut estimate = |right| {
            let error = if rng.random_bool(right) { 0.25 } else { 7.5 };
            or_missing(Cell::Number(price + error), &mut rng)
        };
        vec![Cell::Number(price), estimate(0.9), estimate(0.6)]
    };
    Sheet {
        names: vec!["paid", "new", "old"],
        rows: (0..200).map(row).collect(),
    }
}

/// Three weeks from the 3rd, so that day and month are told apart only in the second.
fn meter() -> Sheet {
    let mut rng = StdRng::seed_from_u64(3);
    let hours = date(2025, 3, 3)
        .at(1, 0, 0, 0)
        .series(1.hour())
        .take(21 * 24);
    let row = |time: jiff::civil::DateTime| {
        let usual = if (8..18).contains(&time.hour()) {
            1500.0
        } else {
            600.0
        };
        let load = usual + f64::from(rng.random_range(0..80)) / 4.0;
        vec![Cell::Time(time), or_missing(Cell::Number(load), &mut rng)]
    };
    Sheet {
        names: vec!["time", "load"],
        rows: hours.map(row).collect(),
    }
}

/// The result on the clean file, after checking that every other gives it, also through a pipe.
fn result_in_every_way(sheet: &Sheet, command: &str, options: &str) -> Value {
    let sandbox = Sandbox::new();
    let result = |way: &str, bytes: &[u8], file: &str| {
        sandbox.write("file", bytes);
        let run = sandbox.pipe(&format!("{command} {file} {options} --json"), bytes);
        assert_eq!(run.code, Some(0), "{way}: {}", run.stderr);
        let mut result = run.json();
        assert_eq!(result["input"].take()["rows"], sheet.rows.len(), "{way}");
        result
    };
    let clean = result("clean", sheet.plain().as_bytes(), "file");
    for (way, bytes) in sheet.ways() {
        assert_eq!(result(way, &bytes, "file"), clean, "{way}");
        assert_eq!(result(way, &bytes, "-"), clean, "{way}, through a pipe");
    }
    clean
}

#[test]
fn a_table_gives_the_same_rules() {
    let found = result_in_every_way(
        &table(),
        "learn",
        "--target repaid --folds 0 --form formula",
    );
    assert_eq!(found["classes"], serde_json::json!(["ja", "später"]));
    assert_eq!(found["conditions"], 3, "{}", found["text"]);
}

#[test]
fn a_log_gives_the_same_leaderboard() {
    let board = result_in_every_way(&log(), "compare", "--truth paid --tolerance 0.5");
    assert_eq!(board["best"], "new");
}

#[test]
fn a_meter_gives_the_same_profile() {
    let profile = result_in_every_way(&meter(), "profile", "");
    assert_eq!(profile["last_day"], "2025-03-24");
    assert!(profile["hit_rate"].as_f64().unwrap() > 0.95);
}

#[test]
fn a_table_gets_the_same_predictions() {
    let (sandbox, sheet) = (Sandbox::new(), table());
    sandbox.write("clean.csv", sheet.plain());
    sandbox
        .run("learn clean.csv --target repaid --folds 0 --out model.json")
        .ok();
    let clean = sandbox.run("predict model.json clean.csv").ok();
    // A row of empty cells is owed a prediction too.
    for (way, bytes) in sheet.ways().into_iter().filter(|way| way.0 != "empty rows") {
        assert_eq!(
            sandbox.pipe("predict model.json -", bytes).ok(),
            clean,
            "{way}"
        );
    }
}

#[test]
fn predict_reads_a_column_as_the_model_knows_it() {
    let sandbox = Sandbox::new();
    let rows = "007,TRUE,yes\n7,TRUE,no\n007,FALSE,no\nB2,TRUE,no\n".repeat(30);
    sandbox.write("t.csv", format!("code,member,admit\n{rows}"));
    sandbox
        .run("learn t.csv --target admit --out model.json")
        .ok();
    let new = "{\"member\": true, \"code\": \"007\"}\n{\"member\": true, \"code\": 7}\n{\"member\": false, \"code\": \"007\"}\n";
    let said = sandbox
        .pipe("predict model.json - --json", new)
        .json_lines();
    let classes: Vec<_> = said.iter().map(|line| &line["prediction"]).collect();
    assert_eq!(classes, ["yes", "no", "no"]);
}

#[test]
fn the_summary_says_how_the_file_was_read() {
    let mut text = String::from("Export\n;size;note;spare;kind\n;;;;\n");
    for row in 0..40 {
        let size = if row == 6 {
            "n.k.".into()
        } else {
            format!("{row},5")
        };
        let kind = if row < 20 {
            ["small", "small", "Small "][row % 3]
        } else {
            "large"
        };
        text += &format!("{row};{size};x;;{kind}\n");
    }
    let said = Sandbox::new()
        .pipe("learn - --target kind --ignore note", text)
        .ok();
    for part in [
        "Read 40 rows from standard input (semicolons, header on line 2, decimal commas): 1 numeric column, 1 missing cell.",
        "Ignored: note (as asked); column1 (an unnamed index); spare (no values); 1 empty row.",
        "\"n.k.\" in row 7 (line 10)",
        "read \"Small\" as \"small\"",
    ] {
        assert!(said.contains(part), "no {part:?} in {said}");
    }
}

#[test]
fn dates_that_could_be_either_way_round_need_a_flag() {
    let (sandbox, readings) = (
        Sandbox::new(),
        "t,load\n01/02/2025 10:00,5\n02/02/2025 10:00,6\n",
    );
    sandbox
        .pipe("profile -", readings)
        .fails(1, &["\"01/02/2025\"", "--day-first, or --month-first"]);
    for (flag, first) in [
        ("--day-first", "2025-02-01"),
        ("--month-first", "2025-01-02"),
    ] {
        assert_eq!(
            sandbox
                .pipe(&format!("profile - --json {flag}"), readings)
                .json()["first_day"],
            first
        );
    }
}

#[test]
fn a_wrong_guess_of_the_encoding_names_the_flag() {
    let (sandbox, text) = (Sandbox::new(), "t,実績(万kW)\n2025/4/1 0:00,25\n");
    let bytes = encoding_rs::SHIFT_JIS.encode(text).0;
    let command = "profile - --json --value '実績(万kW)'";
    sandbox
        .pipe(command, &bytes)
        .fails(1, &["is a guess", "--encoding"]);
    assert_eq!(
        sandbox
            .pipe(&format!("{command} --encoding shift_jis"), &bytes)
            .json()["readings"],
        1
    );
}
