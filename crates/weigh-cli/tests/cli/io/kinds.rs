//! Rules on dates, codes and units, as they are printed and as they predict.

use jiff::ToSpan;
use jiff::civil::date;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::sandbox::Sandbox;

/// The rules for a column `x`, whose cell and label `row` makes from a number below `values`.
fn learned(values: i32, row: impl Fn(i32) -> (String, bool), options: &str) -> (Sandbox, String) {
    let (sandbox, mut rng) = (Sandbox::new(), StdRng::seed_from_u64(1));
    let rows = (0..1000).map(|_| row(rng.random_range(0..values)));
    let rows: String = rows.map(|(x, y)| format!("{x};{y}\n")).collect();
    sandbox.write("t.csv", format!("x;y\n{rows}"));
    let command = format!("learn t.csv -t y --folds 0 --independent --out m.json {options}");
    let text = sandbox.run(&command).ok();
    (sandbox, text)
}

fn predicted(sandbox: &Sandbox, cells: &[&str]) -> Vec<bool> {
    let table = format!("x;n\n{};1\n", cells.join(";1\n"));
    let said = sandbox.pipe("predict m.json - --json", table).json_lines();
    said.iter()
        .map(|line| line["prediction"] == "true")
        .collect()
}

#[test]
fn a_rule_on_the_month_holds_in_later_years() {
    let row = |days: i32| {
        let day = date(2020, 1, 1) + days.days();
        (day.strftime("%d/%m/%Y").to_string(), day.month() == 7)
    };
    let (sandbox, text) = learned(1100, row, "");
    assert!(
        text.contains("month(x) ") && text.contains("= Jul "),
        "{text}"
    );
    assert_eq!(
        predicted(&sandbox, &["2031-07-01", "2031-06-30"]),
        [true, false]
    );
}

#[test]
fn times_are_cut_at_round_times_and_printed_as_people_write_them() {
    let clock = |step: i32| (format!("{}:{:02}", step / 6, step % 6 * 10 + 3), step >= 93);
    let wait = |step: i32| (format!("PT{}M", 10 * step + 3), step >= 9);
    let day = |days: i32| ((date(2024, 1, 1) + days.days()).to_string(), days > 60);
    let cuts = [
        (learned(144, clock, "").1, "15:30"),
        (learned(12, wait, "").1, "1h30m"),
        (learned(80, day, "").1, "2024-03-01"),
    ];
    for (text, cut) in cuts {
        assert!(
            [">", "<="]
                .iter()
                .any(|sign| text.contains(&format!("x {sign} {cut}"))),
            "{text}"
        );
    }
}

#[test]
fn whole_numbers_are_codes_where_that_is_shorter_unless_they_are_declared_numbers() {
    let row = |branch: i32| (branch.to_string(), [3, 17, 29].contains(&branch));
    let (sandbox, text) = learned(40, row, "");
    assert!(text.contains("IN (3, 17, 29)"), "{text}");
    assert_eq!(
        predicted(&sandbox, &["017", "17.0", "18"]),
        [true, true, false]
    );
    assert!(!learned(40, row, "--numeric x").1.contains("IN ("));
}

#[test]
fn padded_numbers_are_amounts_where_that_is_shorter() {
    let (sandbox, text) = learned(200, |size| (format!("{size:04}"), size > 150), "");
    assert!(text.contains("x > ") || text.contains("x <= "), "{text}");
    assert_eq!(predicted(&sandbox, &["0999", "7"]), [true, false]);
}

#[test]
fn a_model_of_letters_tells_their_cases_apart_and_one_of_words_does_not() {
    for (texts, other_case_matches) in [(["a", "A", "b"], false), (["rent", "own", "free"], true)] {
        let (sandbox, _) = learned(3, |at| (texts[at as usize].into(), at == 0), "");
        let said = predicted(&sandbox, &[texts[0], &texts[0].to_uppercase()]);
        assert_eq!(said, [true, other_case_matches]);
    }
}

#[test]
fn a_code_far_from_the_other_numbers_is_no_end_of_a_slope() {
    let row = |draw: i32| match (draw % 500, draw / 500) {
        (0..50, luck) => ("-999".into(), luck < 50),
        (score, luck) => ((300 + score).to_string(), 5 * luck < score),
    };
    let (sandbox, text) = learned(50_000, row, "--form scorecard");
    assert!(text.contains("give --missing -999"), "{text}");
    let said = sandbox
        .pipe("predict m.json - --json", "x\n100\n300\n790\n")
        .json_lines();
    let chance = |row: usize| said[row]["probabilities"]["true"].as_f64().unwrap();
    assert!(chance(0) == chance(1) && chance(1) < chance(2), "{text}");
}

#[test]
fn a_target_that_is_often_a_code_for_missing_is_refused_until_that_is_named() {
    let sandbox = Sandbox::new();
    let row = |x: i32| format!("{x},{}\n", if x % 8 == 3 { -9999 } else { 100 + x });
    sandbox.write(
        "t.csv",
        format!(
            "x,y\n{}",
            String::from_iter((0..200).map(|row| row * 7 % 200).map(row))
        ),
    );
    sandbox
        .run("learn t.csv -t y")
        .fails(1, &["-9999", "--missing"]);
    sandbox
        .run("learn t.csv -t y --missing=-9999 --folds 0 --out m.json")
        .ok();
    let said = sandbox
        .pipe("predict m.json - --json", "x\n50\n")
        .json_lines();
    assert!((said[0]["prediction"].as_f64().unwrap() - 150.0).abs() < 2.0);
    sandbox
        .run("predict m.json t.csv --within 3")
        .fails(1, &["duration"]);
}
