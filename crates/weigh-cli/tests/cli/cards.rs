//! Scorecards as a lender wants them: reasons, a scale, own bins, and rules about the event.

use rand::prelude::*;
use serde_json::Value;

use crate::sandbox::Sandbox;

/// 4,000 rows in `t.csv`. Three in four contracts are monthly. `chance` gives that of `bad`.
fn book(chance: impl Fn(u32, bool, f64) -> f64) -> Sandbox {
    let (sandbox, mut rng) = (Sandbox::new(), StdRng::seed_from_u64(7));
    let row = |_| {
        let (age, monthly, debt) = (
            rng.random_range(18..=80),
            rng.random_bool(0.75),
            rng.random_range(0..100),
        );
        let label = if rng.random_bool(chance(age, monthly, f64::from(debt))) {
            "bad"
        } else {
            "good"
        };
        let contract = if monthly { "month" } else { "year" };
        format!(
            "{age},{contract},{debt},{},{label}\n",
            rng.random_range(0..50)
        )
    };
    sandbox.write(
        "t.csv",
        format!(
            "age,contract,debt,shoe,y\n{}",
            String::from_iter((0..4000).map(row))
        ),
    );
    sandbox
}

fn logistic(_: u32, monthly: bool, debt: f64) -> f64 {
    1.0 / (1.0 + (5.0 - 2.5 * f64::from(monthly) - 0.04 * debt).exp())
}

fn by_age(age: u32, _: bool, _: f64) -> f64 {
    [0.1, 0.6, 0.3][usize::from(age > 30) + usize::from(age > 50)]
}

fn chances(sandbox: &Sandbox, rows: &str) -> Vec<f64> {
    let said = sandbox.pipe("predict m.json - --json", rows).json_lines();
    said.iter()
        .map(|row| row["probabilities"]["bad"].as_f64().unwrap())
        .collect()
}

fn assert_near(found: &[f64], expected: &[f64], within: f64) {
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < within),
        "{found:?}"
    );
}

#[test]
fn a_common_cause_is_a_reason_and_nothing_in_a_rows_favour_is() {
    let book = book(logistic);
    book.run("learn t.csv -t y --additive --folds 0 -o m.json")
        .ok();
    let rows = "contract,debt\nmonth,95\nmonth,5\nyear,95\n";
    let said = book
        .pipe("predict m.json - --json --reasons 3", rows)
        .json_lines();
    let told = |row: &Value| {
        let reasons = row["reasons"].as_array().unwrap().iter();
        Vec::from_iter(
            reasons.map(|it| format!("{}={}", it["reason"], it["value"]).replace('"', "")),
        )
    };
    assert_eq!(
        Vec::from_iter(said.iter().map(|row| &row["prediction"])),
        ["bad", "good", "good"]
    );
    assert_eq!(
        Vec::from_iter(said.iter().map(told)),
        [
            &["debt=95", "contract=month"][..],
            &["debt=5"],
            &["contract=year"]
        ]
    );
    // A quarter of the rows lack the 2.5 nats of a monthly contract, and 10 points are a bit.
    assert_near(
        &[said[0]["reasons"][1]["points"].as_f64().unwrap()],
        &[0.25 * 2.5 * 10.0 / 2_f64.ln()],
        1.5,
    );
}

#[test]
fn a_total_on_a_scale_has_the_odds_that_the_scale_gives_it() {
    let book = book(logistic);
    book.run("learn t.csv -t y --scale 600,50,20 --folds 0 -o m.json")
        .ok();
    let said = book
        .pipe(
            "predict m.json - --json --reasons 0",
            "contract,debt\nyear,27\nmonth,62\n",
        )
        .json_lines();
    // Those rows have odds of 50 to 1, and even odds.
    let totals = Vec::from_iter(said.iter().map(|row| row["total"].as_f64().unwrap()));
    assert_near(&totals, &[600.0, 600.0 - 20.0 * 50_f64.log2()], 8.0);
    for (row, total) in said.iter().zip(totals) {
        let bad = row["probabilities"]["bad"].as_f64().unwrap();
        assert_near(
            &[600.0 + 20.0 * ((1.0 - bad) / bad / 50.0).log2()],
            &[total],
            0.01,
        );
    }
    book.run("learn t.csv -t debt --scale 600,50,20")
        .fails(1, &["two classes"]);
    book.run("learn t.csv -t y --scale 600,50")
        .fails(2, &["600,50,20"]);
}

#[test]
fn given_bins_are_kept_and_get_their_observed_rates() {
    let book = book(by_age);
    let card = "y is bad from 0 points on, else good\npoints for age\n up to 30: 0\n up to 50: 0\n up to 70: 0\n beyond that: 0\n";
    for rules in [
        card,
        "y is good if age <= 30, else bad if age <= 50, else good",
    ] {
        book.write("r.txt", rules);
        let found = book
            .run("learn t.csv -t y --from r.txt -o m.json --json")
            .json();
        assert_near(&chances(&book, "age\n25\n40\n60\n"), &[0.1, 0.6, 0.3], 0.04);
        assert!(
            found["reliability"].as_f64().unwrap() > 0.66,
            "{}",
            found["text"]
        );
    }
    book.write("r.txt", "y is bad if height > 2, else good");
    book.run("learn t.csv -t y --from r.txt")
        .fails(1, &["height"]);
}

#[test]
fn given_lines_of_amounts_get_their_effects() {
    let (sandbox, row) = (Sandbox::new(), |k: u32| {
        let (km, night) = (k * 7 % 40, k.is_multiple_of(3));
        format!(
            "{km},{night},{}\n",
            5 + 2 * km + 10 * u32::from(night) + k * k % 11 % 3
        )
    });
    sandbox.write(
        "t.csv",
        format!("km,night,fare\n{}", String::from_iter((0..600).map(row))),
    );
    sandbox
        .run("learn t.csv -t fare --independent --form scorecard --folds 0 -o m.json")
        .ok();
    let doubled = sandbox.read("t.csv").replace(",true,", ",true,1");
    sandbox.write("later.csv", doubled);
    for (file, most) in [("t.csv", 1.0), ("later.csv", 3.0)] {
        let found = sandbox
            .run(&format!(
                "learn {file} -t fare --independent --from m.json --json"
            ))
            .json();
        assert!(
            found["mean_error"].as_f64().unwrap() < most,
            "{}",
            found["text"]
        );
    }
}

#[test]
fn a_required_column_is_used_although_it_does_not_pay() {
    let book = book(by_age);
    let text = |flags: &str| {
        book.run(&format!("learn t.csv -t y --folds 0 --json {flags}"))
            .json()["text"]
            .to_string()
    };
    assert!(!text("--additive").contains("shoe"));
    let required = text("--require shoe");
    assert!(
        required.contains("shoe") && required.contains("up to 30"),
        "{required}"
    );
    book.write(
        "r.txt",
        "y is bad from 0 points on, else good\npoints for age\n up to 65: 0\n beyond that: +1\n",
    );
    let reopened = text("--from r.txt --require age");
    assert!(
        reopened.contains("up to 50") && !reopened.contains("up to 65"),
        "{reopened}"
    );
    book.run("learn t.csv -t y --require hat")
        .fails(1, &["hat"]);
}

#[test]
fn an_additive_card_has_no_conjunction() {
    let book = book(|age, monthly, _| if (age < 40) == monthly { 0.7 } else { 0.1 });
    let has_one = |flags: &str| {
        book.run(&format!("learn t.csv -t y --folds 0 {flags}"))
            .ok()
            .contains(" AND ")
    };
    assert!(has_one("--form scorecard") && !has_one("--additive"));
}

#[test]
fn rules_speak_of_the_event_riskiest_first() {
    let book = book(|age, monthly, debt| match () {
        () if debt > 69.0 && monthly => 0.3,
        () if age < 30 => 0.12,
        () => 0.02,
    });
    let found = book
        .run("learn t.csv -t y --form formula --event bad --json")
        .json();
    let rules = found["rules"].as_array().unwrap();
    assert!(
        rules[0]["text"].as_str().unwrap().contains("debt >"),
        "{}",
        found["text"]
    );
    assert!(
        rules[1]["text"].as_str().unwrap().contains("age <"),
        "{}",
        found["text"]
    );
}

#[test]
fn the_report_has_what_a_committee_asks_for() {
    let book = book(by_age);
    let found = book
        .run("learn t.csv -t y --additive --costs bad=3 --report r.html --json")
        .json();
    let column = |key: &str| {
        Vec::from_iter(
            found["entries"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it[key].as_f64().unwrap()),
        )
    };
    assert_near(&column("observed"), &[0.1, 0.6, 0.3], 0.04);
    assert_eq!(column("rows").iter().sum::<f64>(), 4000.0);
    assert_eq!(
        found["validation"]["recurrence"],
        serde_json::json!([["age", 5]])
    );
    let page = book.read("r.html");
    for part in [
        "Each entry",
        "Gini",
        "accepted",
        "came back",
        "costs 3 for bad",
        "one column",
    ] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn a_scaled_card_prints_its_total_unasked() {
    let book = book(logistic);
    let header = |flags: &str| {
        book.run(&format!("learn t.csv -t y --folds 0 --out m.json {flags}"))
            .ok();
        let said = book.run("predict m.json t.csv").ok();
        said.lines().next().unwrap().to_owned()
    };
    assert!(header("--scale 600,50,20").ends_with(",rules,total"));
    assert!(header("--additive").ends_with(",rules"));
}
