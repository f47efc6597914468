//! `weigh check`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

/// A number from 0 to 1 that looks random.
fn noise(row: u64, column: u64) -> f64 {
    let mixed = (row * 7 + column).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 11) as f64 / (1_u64 << 53) as f64
}

#[derive(Clone)]
struct Loan {
    row: u64,
    income: String,
    home: &'static str,
    is_repaid: bool,
}

/// Loans that fail if the income is low or the home is rented, with a tenth of the labels wrong.
fn loans(rows: std::ops::Range<u64>, change: impl Fn(&mut Loan)) -> String {
    let line = |row| {
        let income = (20.0 + 80.0 * noise(row, 0)).round();
        let home = ["rent", "own", "own", "family"][(4.0 * noise(row, 1)) as usize];
        let is_repaid = (income > 40.0 && home != "rent") != (noise(row, 2) < 0.1);
        let mut loan = Loan {
            row,
            income: income.to_string(),
            home,
            is_repaid,
        };
        change(&mut loan);
        format!(
            "{},{},{}\n",
            loan.income,
            loan.home,
            if loan.is_repaid { "yes" } else { "no" }
        )
    };
    format!("income,home,repaid\n{}", rows.map(line).collect::<String>())
}

/// From row 3,001 of the new ones on, most tenants with a good income repay.
fn tenants_improve(loan: &mut Loan) {
    loan.is_repaid |= loan.row >= 13_000 && loan.home == "rent" && noise(loan.row, 3) < 0.8;
}

fn learned(form: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.csv", loans(0..2000, |_| {}));
    sandbox
        .run(&format!(
            "learn old.csv --target repaid --form {form} --out model.json"
        ))
        .ok();
    sandbox
}

fn check(sandbox: &Sandbox, table: String, options: &str) -> Run {
    sandbox.write("new.csv", table);
    sandbox.run(&format!("check model.json new.csv {options}"))
}

#[test]
fn a_promise_is_undecided_then_holds_and_breaks_where_the_rows_change() {
    for form in ["formula", "scorecard"] {
        let sandbox = learned(form);
        let early = check(&sandbox, loans(10_000..10_100, |_| {}), "--strict --json").json();
        assert_eq!(early["verdict"], "undecided");
        let steady = check(&sandbox, loans(10_000..16_000, |_| {}), "--strict --json").json();
        assert_eq!(
            json!([steady["verdict"], steady["drifted"]]),
            json!(["holds", []])
        );
        assert!(steady["reliability"].as_f64() > steady["promised"].as_f64());

        let changed = loans(10_000..14_500, tenants_improve);
        let result = check(&sandbox, changed.clone(), "--json").json();
        assert_eq!(result["verdict"], "broken");
        assert!(
            result["breach"]["began_at"]
                .as_u64()
                .unwrap()
                .abs_diff(3000)
                < 150
        );
        let parts = result["parts"].as_array().unwrap();
        assert!(
            parts.iter().any(|part| !part["breach"].is_null()),
            "{result}"
        );
        let strict = check(&sandbox, changed, "--strict");
        assert!(strict.stdout.contains("Broken") && strict.stdout.contains("gave way"));
        strict.fails(3, &["broken"]);
        let renamed = loans(10_000..10_100, |_| {}).replacen("repaid", "outcome", 1);
        check(&sandbox, renamed, "--strict").fails(1, &["no row has a label"]);
    }
}

#[test]
fn a_table_that_is_sorted_by_its_labels_or_by_a_column_does_not_break_a_promise() {
    let (sandbox, table) = (learned("formula"), loans(10_000..16_000, |_| {}));
    let (header, rows) = table.split_once('\n').unwrap();
    for (column, name) in [(2, "repaid"), (1, "home")] {
        let mut rows: Vec<&str> = rows.lines().collect();
        rows.sort_by_key(|row| row.split(',').nth(column));
        let result = check(
            &sandbox,
            format!("{header}\n{}\n", rows.join("\n")),
            "--json",
        )
        .json();
        assert_eq!(
            json!([result["verdict"], result["sorted_by"]]),
            json!(["holds", name])
        );
    }
}

#[test]
fn drifted_columns_are_named_without_labels_and_predict_warns_of_the_gross_cases() {
    let sandbox = learned("formula");
    type Change = fn(&mut Loan);
    let cases: [(Change, &str, &str, bool); 5] = [
        (|loan| loan.income += "000", "income", "unit", true),
        (|loan| loan.income.clear(), "income", "empty", true),
        (
            |loan| loan.income.truncate(if loan.row < 19_000 { 9 } else { 0 }),
            "income",
            "empty",
            false,
        ),
        (
            |loan| {
                loan.home = if loan.row % 10 == 0 {
                    "boat"
                } else {
                    loan.home
                }
            },
            "home",
            "new_categories",
            false,
        ),
        (
            |loan| loan.home = if loan.row % 2 == 0 { "rent" } else { loan.home },
            "home",
            "shift",
            false,
        ),
    ];
    for (change, column, kind, warns) in cases {
        let table = loans(10_000..20_000, change).replace("repaid", "remark");
        let result = check(&sandbox, table, "--json").json();
        assert_eq!(
            json!([
                result["verdict"],
                result["drifted"],
                result["drifts"][0]["kind"]
            ]),
            json!(["undecided", [column], kind])
        );
        let said = sandbox.run("predict model.json new.csv");
        assert_eq!(
            said.stderr.contains(&format!("column {column} is")),
            warns,
            "{}",
            said.stderr
        );
    }
}

#[test]
fn a_rule_written_by_hand_gets_its_record_and_can_be_saved_with_probabilities() {
    let sandbox = Sandbox::new();
    sandbox.write("rule.txt", "repaid is no if late > 2, else yes");
    let rows = "5,no\n0,yes\n4,no\n1,Yes\n3,no\n0,yes\n2,yes\n7,yes\n1,no\n0,yes\n".repeat(30);
    sandbox.write("loans.csv", format!("late,repaid\n{rows}"));
    let result = sandbox
        .run("check rule.txt loans.csv --independent --out model.json --strict --json")
        .json();
    assert_eq!(
        json!([result["verdict"], result["promised"]]),
        json!(["undecided", null])
    );
    let near = |value: &Value, expected: f64| (value.as_f64().unwrap() - expected).abs() < 1e-3;
    assert!(near(&result["accuracy"], 0.8) && near(&result["parts"][0]["rate"], 0.75));
    // The rule finds 3/4 of the 120 bad loans and 5/6 of the good ones, and a tie counts as half.
    assert!(near(&result["auc"], (0.75 + 5.0 / 6.0) / 2.0));
    // 300·H(0.4) − 120·H(1/4) − 180·H(1/6), less ½ log₂ (120·180/300) for the second frequency.
    assert!(near(&result["bits_saved"], 73.843), "{result}");

    let said = sandbox.run("predict model.json loans.csv").ok();
    assert!(
        said.lines().nth(1).unwrap().starts_with("no,0.747934"),
        "{said}"
    );
    let again = sandbox
        .run("check model.json loans.csv --independent --json")
        .json();
    assert_eq!(again["promised"], result["reliability"]);
}

#[test]
fn a_refitted_scorecard_keeps_its_classes_and_gets_the_rates_of_the_new_rows() {
    let sandbox = learned("scorecard");
    let rarer = |loan: &mut Loan| loan.is_repaid &= noise(loan.row, 4) < 0.5;
    let table = loans(10_000..14_000, rarer);
    let share = table.matches("yes").count() as f64 / 4000.0;
    check(&sandbox, table, "--out refitted.json").ok();
    let said = |model: &str| -> Vec<Value> {
        let lines = sandbox.run(&format!("predict {model} new.csv --json")).ok();
        lines
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    };
    let (old, new) = (said("model.json"), said("refitted.json"));
    assert!(
        old.iter()
            .zip(&new)
            .all(|(old, new)| old["prediction"] == new["prediction"])
    );
    let expected: f64 = new
        .iter()
        .map(|row| row["probabilities"]["yes"].as_f64().unwrap())
        .sum();
    assert!((expected / 4000.0 - share).abs() < 0.005);
}

#[test]
fn the_rows_of_one_person_count_as_one_trial_with_no_option_given() {
    let sandbox = Sandbox::new();
    sandbox.write("model.json", "ill is yes if age > 50, else no");
    let visit = |row: u64| {
        let (person, ill) = (
            row / 20,
            ["no", "yes"][usize::from(noise(row / 20, 1) < 0.5)],
        );
        format!("P{person},{:.0},{ill}\n", 20.0 + 60.0 * noise(person, 0))
    };
    let result = check(
        &sandbox,
        format!(
            "patient_id,age,ill\n{}",
            (0..800).map(visit).collect::<String>()
        ),
        "--json",
    )
    .json();
    assert_eq!(result["keys"], json!(["patient_id"]));
    assert!(result["trials"].as_f64() <= Some(40.0));
}

#[test]
fn a_model_of_version_1_gets_its_record_and_is_undecided() {
    let sandbox = Sandbox::new();
    sandbox.write("model.json", include_str!("saved/version-1/formula.json"));
    sandbox.write("rows.csv", include_str!("saved/version-1/rows.csv"));
    let said = sandbox.run("predict model.json rows.csv").ok();
    let rows = include_str!("saved/version-1/rows.csv")
        .lines()
        .zip(said.lines());
    let lines = rows.map(|(row, said)| format!("{row},{}\n", said.split(',').next().unwrap()));
    let result = check(
        &sandbox,
        lines.collect(),
        "--target prediction --strict --json",
    )
    .json();
    assert_eq!(
        json!([result["verdict"], result["promised"], result["accuracy"]]),
        json!(["undecided", null, 1.0])
    );
}

#[cfg(unix)]
#[test]
fn a_pipe_tells_of_a_breach_at_once_and_gives_its_result_on_ctrl_c() {
    let sandbox = learned("formula");
    let mut child = sandbox
        .command("check model.json - --json")
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin
        .write_all(loans(12_500..14_500, tenants_improve).as_bytes())
        .unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.any(|note| note.unwrap().contains("the promise is broken")));
    let signal = format!("kill -INT {}", child.id());
    std::process::Command::new("sh")
        .args(["-c", &signal])
        .status()
        .unwrap();
    assert_eq!(
        Run::from(child.wait_with_output().unwrap()).json()["verdict"],
        "broken"
    );
}

#[test]
fn bad_input_is_named_and_loses_nothing_of_a_pipe() {
    let sandbox = learned("formula");
    check(&sandbox, "income,repaid\n50,yes\n".into(), "").fails(1, &["\"home\""]);
    check(&sandbox, loans(0..9, |_| {}), "--target repiad").fails(1, &["repaid"]);
    check(&sandbox, "income,home\n50,own\n".into(), "--out other.json")
        .fails(1, &["no row has a label"]);
    check(&sandbox, "income,home,repaid\n".into(), "").fails(1, &["no rows"]);
    let long = loans(0..40_000, |_| {}) + "1,2,3,4\n";
    check(&sandbox, long, "").fails(1, &["row 40001"]);
    let run = sandbox.pipe(
        "check model.json - --json",
        loans(0..300, |_| {}) + "1,2,3,4\n",
    );
    assert_eq!(
        serde_json::from_str::<Value>(&run.stdout).unwrap()["rows"],
        300
    );
    run.fails(1, &["row 301"]);
}

#[test]
fn amounts_get_their_error_their_coverage_and_the_bias_of_their_total() {
    let houses = |rows: std::ops::Range<u64>, factor: f64| {
        let line = |row| {
            let area = (40.0 + 160.0 * noise(row, 0)).round();
            format!(
                "{area},{:.1}\n",
                factor * (50.0 + 2.0 * area + 60.0 * (noise(row, 1) - 0.5))
            )
        };
        format!("area,price\n{}", rows.map(line).collect::<String>())
    };
    let sandbox = Sandbox::new();
    sandbox.write("old.csv", houses(0..500, 1.0));
    sandbox
        .run("learn old.csv --target price --out model.json")
        .ok();
    let steady = check(&sandbox, houses(1000..9000, 1.0), "--json").json();
    assert_eq!(steady["verdict"], "holds");
    // Noise that is uniform within ±30 has a mean size of 15.
    assert!(
        (14.7..15.5).contains(&steady["mean_error"].as_f64().unwrap())
            && steady["coverage"].as_f64() > Some(0.93)
    );

    let dearer = check(
        &sandbox,
        houses(1000..3000, 1.1),
        "--out refitted.json --json",
    )
    .json();
    let (bias, expected) = (
        &dearer["bias_bounds"],
        Some(1.0 / 1.1 - 1.0 + steady["bias"].as_f64().unwrap() / 1.1),
    );
    assert_eq!(dearer["verdict"], "broken");
    assert!(
        bias[0].as_f64() < expected
            && expected < bias[1].as_f64()
            && bias[1].as_f64() < Some(-0.07)
    );
    assert!(
        sandbox.run("check refitted.json new.csv --json").json()["coverage"].as_f64() > Some(0.94)
    );
    check(&sandbox, houses(0..9, 1.0) + "50,inf\n", "").fails(1, &["row 10", "price"]);
}

#[test]
fn segments_get_their_rates_and_only_one_that_is_worse_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("model.json", "hired is yes if score > 50, else no");
    // In the east, every other good applicant has a low score.
    let line = |row: u64| {
        let town = ["north", "east", "", "North"][(4.0 * noise(row, 0)) as usize];
        let is_good = noise(row, 1) < 0.5;
        let is_wrong = noise(row, 2) < if town == "east" && is_good { 0.5 } else { 0.1 };
        let score = if is_good != is_wrong { 80 } else { 20 };
        format!(
            "{row},{town},{score},{}\n",
            ["no", "yes"][usize::from(is_good)]
        )
    };
    let table = format!(
        "id,town,score,hired\n{}",
        (0..4000).map(line).collect::<String>()
    );
    let checked = check(&sandbox, table, "--by town --json").json();
    let learn = "learn new.csv --target hired --ignore id,town --by town";
    let learned = sandbox.run(&format!("{learn} --json")).json();
    assert!(!learned["text"].as_str().unwrap().contains("town"));
    sandbox
        .run(&format!("{learn} --folds 0"))
        .fails(2, &["--by"]);
    let both = [&checked, &learned].map(|result| result["segments"].as_array().unwrap());
    assert_eq!(both.map(Vec::len), [3, 3]);
    for segment in both.into_iter().flatten() {
        let (misses, worse) = match segment["value"] == "east" {
            true => (0.5, json!(["accuracy", "miss_rate"])),
            false => (0.1, json!([])),
        };
        let selected = (0.1 + 1.0 - misses) / 2.0;
        for (key, rate) in [
            ("miss_rate", misses),
            ("false_alarm_rate", 0.1),
            ("selection_rate", selected),
        ] {
            let [low, high] = [0, 1].map(|end| segment["bounds"][key][end].as_f64().unwrap());
            assert!(low < rate && rate < high && high - low < 0.2, "{segment}");
        }
        assert_eq!(segment["worse"], worse);
    }
    assert!(
        sandbox
            .run("check model.json new.csv --by town")
            .ok()
            .contains("Where town is east")
    );
    (sandbox.run("check model.json new.csv --by id")).fails(1, &["\"id\"", "100 values"]);
}

#[test]
fn the_report_has_the_record_over_time_and_keeps_values_as_text() {
    let sandbox = learned("formula");
    let table = loans(10_000..14_500, tenants_improve).replace("family", "<script>");
    check(&sandbox, table, "--by home --report page.html --strict").fails(3, &["broken"]);
    let page = sandbox.read("page.html");
    assert!(page.contains("<svg") && page.contains("Broken") && !page.contains("<script>"));
    sandbox
        .run("check model.json new.csv --report new.csv")
        .fails(2, &["new.csv"]);
}
