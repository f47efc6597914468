//! `weigh compare`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

/// A log in which `good` errs on every 50th row and `poor` on every 3rd.
fn log(rows: u32) -> String {
    let line = |row: u32| {
        let said = |errs: bool| ["yes", "no"][usize::from((row % 5 == 1) != errs)];
        let [poor, good] = [3, 50].map(|every| said(row.is_multiple_of(every)));
        format!("{},{poor},{good}\n", said(false))
    };
    let lines = (1..=rows).map(line);
    format!("truth,poor,good\n{}", lines.collect::<String>())
}

fn compare(contents: impl AsRef<[u8]>, options: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("log.csv", contents);
    sandbox.run(&format!("compare log.csv --truth truth {options}"))
}

/// The predictions and errors of the only predictor in rows of "truth,prediction".
fn record(rows: &str, options: &str) -> Value {
    let result = compare(format!("truth,model\n{rows}"), &format!("{options} --json")).json();
    let model = &result["predictors"][0];
    json!([model["predictions"], model["errors"]])
}

#[test]
fn the_row_of_endorsement_is_the_first_at_which_a_shorter_log_endorses() {
    let result = |rows| compare(log(rows), "--min-accuracy 90% --json").json();
    let whole = result(500);
    assert_eq!(
        (&whole["endorsed"], &whole["best"]),
        (&json!("good"), &json!("good"))
    );
    assert_eq!(whole["predictors"][1]["verdict"], "ruled_out");
    let row = whole["endorsed_at"].as_u64().unwrap() as u32;
    assert_eq!(result(row)["endorsed_at"], row);
    let short = result(row - 1);
    assert!(short["endorsed"].is_null() && short["endorsed_at"].is_null());
    assert!(short["rows_needed"].as_u64().unwrap() <= 5);
}

#[test]
fn the_text_answers_the_question_that_was_asked() {
    for (rows, options, answer) in [
        (500, "--min-accuracy 0.9", "good is endorsed at row"),
        (40, "--min-accuracy 0.9", "At this rate, good needs about"),
        (5000, "--min-accuracy 0.999", "All are ruled out"),
        (500, "", "good is better than poor"),
        (9, "", "not yet shown to be better than poor"),
        (500, "--predictors good", "The accuracy of good is at least"),
    ] {
        let text = compare(log(rows), options).ok();
        assert!(text.contains(answer), "{text}");
    }
}

#[test]
fn labels_match_as_people_mean_them() {
    assert_eq!(
        record("Yes, yes\nno,NO\nno,yes\nno,\n,yes\nno,NA\n", ""),
        json!([3, 1])
    );
    assert_eq!(record("Yes,yes\nno,no\n", "--keep-case"), json!([2, 1]));
    assert_eq!(
        record("1,1.0\n2.50,2.5\n3,None\n4,four\n-,5\n", ""),
        json!([3, 1])
    );
    assert_eq!(
        record("007,7\n9007199254740993,9007199254740992\n", ""),
        json!([2, 1])
    );
    assert_eq!(record("NA,NA\nEU,NA\n", ""), json!([2, 1]));
    assert_eq!(record("None,None\nmild,None\n", ""), json!([2, 1]));
    assert_eq!(record("1.10,1.1\n", "--categorical truth"), json!([1, 1]));
}

#[test]
fn numbers_match_within_the_tolerance() {
    let rows = "1.0,1.1\n200,209\n5,\n";
    assert_eq!(record(rows, "--tolerance 0.1"), json!([2, 1]));
    assert_eq!(record(rows, "--tolerance 10%"), json!([2, 0]));
}

#[test]
fn a_log_from_a_spreadsheet_gives_the_same_result() {
    let result = |contents: String| {
        let mut result = compare(contents, "--min-accuracy 0.9 --json").json();
        result["input"].take();
        result["commonest"]["class"].take();
        result
    };
    let numbered = log(300).replace(',', "; ").replace("yes; ", "Yes; ");
    let lines = numbered.lines().enumerate().map(|(row, line)| match row {
        0 => format!("\u{feff};{line}\r\n"),
        _ => format!("{row};{line}\r\n"),
    });
    assert_eq!(result(lines.collect()), result(log(300)));
}

#[test]
fn bad_input_is_named() {
    compare("truth\nyes\n", "").fails(1, &["log.csv", "no column of predictions"]);
    compare("truth,a\n,yes\n", "").fails(1, &["log.csv", "no row has a value"]);
    compare(
        "truth,a\n1,1\n2,2\n3,3\n4,4\n5,x\n",
        "--tolerance 1 --numeric a",
    )
    .fails(1, &["row 5", "\"x\""]);
    compare("day,truth,a\nMonday,1,1\n", "--tolerance 1").fails(1, &["\"day\"", "--ignore"]);
    compare(log(3), "--ignore god").fails(1, &["god", "good"]);
    compare(log(3), "--min-accuracy 90").fails(2, &["90%"]);
    compare(log(3), "--tolerance -1").fails(2, &["distance"]);
    compare(log(3), "--report log.csv").fails(2, &["log.csv"]);
}

#[test]
fn stop_ends_a_pipe_that_is_still_open() {
    let sandbox = Sandbox::new();
    let arguments = "compare - --truth truth --min-accuracy 0.9 --stop --json";
    let mut child = sandbox.command(arguments).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(log(300).as_bytes()).unwrap();
    let result = Run::from(child.wait_with_output().unwrap()).json();
    assert_eq!(result["endorsed"], "good");
    assert_eq!(result["rows"], result["endorsed_at"]);
}

#[cfg(unix)]
#[test]
fn a_pipe_tells_of_findings_at_once_and_gives_its_result_on_ctrl_c() {
    let sandbox = Sandbox::new();
    let arguments = "compare - --truth truth --min-accuracy 0.9 --json";
    let mut child = sandbox.command(arguments).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(log(300).as_bytes()).unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.any(|note| note.unwrap().contains("good is endorsed")));
    let signal = format!("kill -INT {}", child.id());
    std::process::Command::new("sh")
        .args(["-c", &signal])
        .status()
        .unwrap();
    assert_eq!(
        Run::from(child.wait_with_output().unwrap()).json()["endorsed"],
        "good"
    );
}

#[test]
fn a_bad_row_in_a_pipe_loses_nothing_that_came_before() {
    let run = Sandbox::new().pipe("compare - --truth truth --json", log(300) + "yes\n");
    assert_eq!(
        serde_json::from_str::<Value>(&run.stdout).unwrap()["rows"],
        300
    );
    run.fails(1, &["row 301"]);
}

#[test]
fn the_report_has_the_chart_and_keeps_names_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("log.csv", log(300).replace("good", "<script>"));
    sandbox
        .run("compare log.csv --truth truth --min-accuracy 0.9 --report page.html")
        .ok();
    let page = sandbox.read("page.html");
    assert!(page.contains("<svg") && page.contains("poor is ruled out"));
    assert!(page.contains("is endorsed at row") && !page.contains("<script>"));
}

/// Runs the command on a log that has no column called "truth".
fn weigh(contents: impl AsRef<[u8]>, options: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("log.csv", contents);
    sandbox.run(&format!("compare log.csv {options}"))
}

/// A header, and a line for each of 600 rows, which is given a number from 0 to 1 that looks random.
fn lines(header: &str, line: impl Fn(u32, f64) -> String) -> String {
    let noise = |row: u32| f64::from(row.pow(3) % 1009) / 1009.0;
    let lines = (1..=600).map(|row| line(row, noise(row)) + "\n");
    format!("{header}\n{}", lines.collect::<String>())
}

fn measure_and_best(run: Run) -> Value {
    let result = run.json();
    json!([result["measure"], result["best"]])
}

#[test]
fn scores_and_losses_need_no_truth_and_one_out_of_range_is_named() {
    let log = lines("question,high,low", |_, x| {
        format!("why not,{:.2},{:.2}", 5.0 + 4.0 * x, 6.0 * x)
    });
    for (options, expected) in [
        ("--scores", json!(["score", "high"])),
        ("--losses", json!(["loss", "low"])),
    ] {
        assert_eq!(
            measure_and_best(weigh(&log, &format!("{options} --range 0,10 --json"))),
            expected
        );
    }
    weigh(&log, "--scores").fails(1, &["row 1", "\"high\"", "\"5.00\"", "--range"]);
    weigh(&log, "").fails(2, &["--truth", "--scores"]);
    weigh(&log, "--losses --range 0,10 --min-accuracy 0.5").fails(1, &["losses"]);
}

#[test]
fn probabilities_are_judged_by_the_brier_score_and_beat_their_rounding() {
    let log = |yes: &str, no: &str| {
        lines("truth,rounded,calibrated", |row, x| {
            let truth = if f64::from(row.pow(2) % 997) < 997.0 * x {
                yes
            } else {
                no
            };
            format!("{truth},{},{x:.3}", x.round())
        })
    };
    let expected = json!(["brier", "calibrated"]);
    assert_eq!(measure_and_best(compare(log("1", "0"), "--json")), expected);
    assert_eq!(
        measure_and_best(compare(log("Yes", "No"), "--json")),
        expected
    );
    assert_eq!(
        measure_and_best(compare(log("wet", "dry"), "--event wet --json")),
        expected
    );
    compare(log("wet", "dry"), "").fails(1, &["\"calibrated\"", "--event"]);
    compare(log("1", "0"), "--min-accuracy 0.7").fails(1, &["Brier", "--tolerance"]);
    assert!(
        compare(log("1", "0"), "")
            .ok()
            .contains("Judged by the Brier score")
    );
}

#[test]
fn amounts_are_judged_by_their_errors_unless_there_is_a_tolerance() {
    let log = lines("truth,near,far", |row, x| {
        format!("{row},{},{}", row + 1 + (x * 3.0) as u32, row + 9)
    });
    let result = compare(&log, "--json").json();
    assert_eq!(
        json!([
            result["measure"],
            result["best"],
            result["predictors"][1]["mean"]
        ]),
        json!(["absolute_error", "near", 9.0])
    );
    assert_eq!(
        measure_and_best(compare(&log, "--tolerance 5 --json")),
        json!(["accuracy", "near"])
    );
    assert_eq!(
        compare("truth,a\n1.5,2\n2.5,2\n", "--json").json()["measure"],
        "absolute_error"
    );
    let digits = lines("truth,a", |row, _| format!("{},{}", row % 10, row % 5));
    assert_eq!(compare(digits, "--json").json()["measure"], "accuracy");
}

#[test]
fn a_long_log_gives_the_result_of_the_wide_one_in_any_order() {
    let (a, b) = (|x: f64| format!("{x:.2}"), |x: f64| format!("{:.2}", x * x));
    let result = |log: String, options: &str| {
        let mut result = weigh(log, &format!("{options} --json")).json();
        result["input"].take();
        result
    };
    let wide = result(
        lines("a,b", |_, x| format!("{},{}", a(x), b(x))),
        "--scores",
    );
    let mixed = lines("id,model,score", |row, x| {
        format!("{row},a,{}\n{row},b,{}", a(x), b(x))
    });
    let sorted = lines("id,model,score", |row, x| format!("{row},a,{}", a(x)))
        + &lines("", |row, x| format!("{row},b,{}", b(x)));
    let long = "--by model --value score --item id";
    assert_eq!(result(sorted, long), wide);
    assert_eq!(result(mixed.clone(), long), wide);
    assert_eq!(
        result(mixed, &format!("{long} --predictors a,b --stop"))["rows"],
        wide["best_at"]
    );
}

#[test]
fn several_tries_at_an_item_count_as_their_mean() {
    let log = "id,model,said,truth\n1,a,x,x\n1,a,y,x\n2,a,y,y\n";
    let one = &compare(log, "--by model --value said --item id --json").json()["predictors"][0];
    assert_eq!(json!([one["predictions"], one["mean"]]), json!([2, 0.75]));
}

#[test]
fn arms_that_share_no_rows_get_bounds_on_their_difference() {
    let log = lines("arm,bought", |row, x| match row % 2 {
        0 => format!("new,{}", x < 0.6),
        _ => format!("old,{}", x < 0.2),
    });
    let result = weigh(log, "--by arm --value bought --json").json();
    let duel = &result["duels"][0];
    assert_eq!(
        json!([result["best"], duel["paired"]]),
        json!(["new", false])
    );
    assert!(duel["at_least"].as_f64() < Some(0.4) && duel["at_most"].as_f64() > Some(0.4));
}

#[test]
fn always_saying_the_commonest_class_is_shown_and_loses_once_costs_count() {
    let log = lines("truth,lazy,keen", |_, x| {
        let class = |limit| if x < limit { "fraud" } else { "fine" };
        format!("{},fine,{}", class(0.1), class(0.3))
    });
    assert!(
        compare(&log, "")
            .ok()
            .contains("lazy always says fine, the commonest class")
    );
    let leader = |options| compare(&log, options).json()["leader"].take();
    assert_eq!(
        [leader("--json"), leader("--costs fraud=10 --json")],
        ["lazy", "keen"]
    );
    assert!(
        compare(&log, "--costs fruad=10")
            .ok()
            .contains("\"fruad\" has a cost")
    );
}

#[test]
fn the_rows_of_a_group_count_as_one_trial() {
    let log = lines("person,truth,a,b", |_, x| {
        let person = (x * 8.0) as u32;
        format!(
            "{person},1,{},{}",
            u32::from(person > 0),
            u32::from(person > 2)
        )
    });
    assert_eq!(compare(&log, "--ignore person --json").json()["best"], "a");
    let result = compare(&log, "--group person --json").json();
    assert!(result["best"].is_null() && result["predictors"][0]["trials"].as_f64() < Some(8.0));
}

#[test]
fn the_reading_does_not_stop_inside_one_run_of_the_truth() {
    // Days and nights of 300 rows. `never` is right all night, and `clock` but for every fourth row.
    let row = |row: u32| {
        let truth = row / 300 % 2;
        format!("{truth},0,{}\n", truth ^ u32::from(row.is_multiple_of(4)))
    };
    let log = format!(
        "truth,never,clock\n{}",
        (0..9000).map(row).collect::<String>()
    );
    let result = |options: &str| compare(&log, &format!("--stop --json {options}")).json();
    assert_ne!(result("")["best"], "never");
    assert!(result("--min-accuracy 0.9")["endorsed"].is_null());
    assert_eq!(result("--independent")["best"], "never");
}

#[test]
fn a_row_number_is_no_predictor_and_percentages_are_no_amounts() {
    let row = |row: u32| format!("{row},{},{}\n", row % 2, f64::from(row * 37 % 100) + 0.5);
    let log = format!("id,truth,model\n{}", (0..60).map(row).collect::<String>());
    compare(&log, "").fails(1, &["\"model\"", "in percent"]);
    let result = compare(&log, "--numeric truth --json").json();
    assert_eq!(result["predictors"].as_array().unwrap().len(), 1);
    assert!(
        result["input"]["notes"]
            .to_string()
            .contains("numbers the rows")
    );
}

#[test]
fn an_endorsement_from_before_the_first_run_of_errors_is_tested_again() {
    // Of every 400 rows the last 50 are wrong, so three such runs cannot show 85%.
    let row = |row: u32| {
        if row % 400 < 350 {
            "yes,yes\n"
        } else {
            "yes,no\n"
        }
    };
    let endorsed = |rows: u32| {
        let log = format!("truth,model\n{}", (0..rows).map(row).collect::<String>());
        compare(log, "--min-accuracy 0.85 --json").json()["endorsed"].is_string()
    };
    assert!(endorsed(300) && !endorsed(1400));
}

#[test]
fn a_truth_that_has_not_changed_is_an_unfinished_run() {
    // Each predictor errs on every fourth row of one class, and the log is sorted by class.
    let log = lines("truth,a,b", |row, _| {
        let (truth, errs) = (row > 300, row.is_multiple_of(4));
        format!("{truth},{},{}", truth || errs, truth && !errs)
    });
    let result = Sandbox::new()
        .pipe("compare - --truth truth --stop --json", log)
        .json();
    assert_eq!(json!([result["rows"], result["best"]]), json!([600, null]));
}

#[test]
fn in_a_file_an_early_answer_stands_only_if_the_later_rows_bear_it_out() {
    let result = |block: u32| {
        let log = lines("a,b", |row, x| {
            let (easy, hard) = (u32::from(x < 0.95), u32::from(x < 0.5));
            match row / block % 2 {
                0 => format!("{easy},{hard}"),
                _ => format!("{hard},{easy}"),
            }
        });
        weigh(log, "--scores --stop --json").json()
    };
    let (steady, in_blocks) = (result(1000), result(150));
    assert!(steady["best"] == "a" && steady["rows"] == steady["best_at"]);
    assert!(in_blocks["best"].is_null() && in_blocks["rows"] == 600);
}

#[test]
fn a_finished_log_is_decided_where_mcnemars_test_decides() {
    // The exact two-sided p-value is 0.0066 for 39 wins to 18, and 0.11 for 35 to 22.
    let log = |wins: u32| {
        lines("truth,new,old", |row, _| match row * 23 % 600 * 37 % 600 {
            place if place < wins => "yes,yes,no".into(),
            place if place < 57 => "yes,no,yes".into(),
            _ => "yes,yes,yes".into(),
        })
    };
    let best = |wins| compare(log(wins), "--once --json").json()["best"].take();
    assert_eq!([best(39), best(35)], [json!("new"), json!(null)]);
    assert!(compare(log(39), "").ok().contains("--once"));
    assert!(!compare(log(39), "--once").ok().contains("however often"));
    compare(log(39), "--once --stop").fails(2, &["--once", "--stop"]);
}

#[test]
fn an_item_may_take_several_columns_and_averaged_rows_are_told_of() {
    let log = "task,id,model,score\na,11,new,1\na1,1,new,0\nb,1,new,0\n";
    let run = |item| weigh(log, &format!("--by model --value score --item {item}"));
    assert!(run("id").ok().contains("several rows for 1 item"));
    assert!(!run("task,id").ok().contains("several rows"));
    assert_eq!(run("task,id --json").json()["rows"], 3);
}

#[test]
fn forecasts_that_begin_with_a_long_run_of_zeros_are_amounts() {
    let day = lines("", |_, x| format!("{:.1},{:.1}", 90.0 * x, 90.0 * x + 1.0));
    let log = format!("truth,model{}{day}", "\n0,0".repeat(50_000));
    assert_eq!(compare(&log, "--json").json()["measure"], "absolute_error");
    let piped = Sandbox::new().pipe("compare - --truth truth --json", log);
    assert_eq!(piped.json()["measure"], "absolute_error");
}
