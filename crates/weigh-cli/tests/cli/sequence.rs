//! `weigh sequence`.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

#[test]
fn a_typo_in_fibonaccis_numbers_is_corrected() {
    let command = "sequence 1 1 2 3 5 8 13 12 34 55 89 144 --next 2";
    let text = Sandbox::new().run(command).ok();
    for words in ["sum of the two before", "term 8 should be 21", "233, 377"] {
        assert!(text.contains(words), "{text}");
    }
    let answer = Sandbox::new().run(&format!("{command} --json")).json();
    assert_eq!(answer["next"], json!(["233", "377"]));
    assert_eq!(
        answer["corrections"],
        json!([{"position": 8, "value": "21", "typed": "12"}])
    );
}

#[test]
fn the_next_terms_and_their_chance_come_first() {
    let text = Sandbox::new().run("sequence 5 10 15 --next 3").ok();
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(lines[0], "Next       20, 25, 30");
    assert!(lines[1].starts_with("Chance"), "{text}");
    assert!(lines[2].starts_with("Best guess a(n) = 5*n"), "{text}");
    let answer = Sandbox::new().run("sequence 5 10 15 --json").json();
    assert_eq!(
        (&answer["rule"], &answer["chance"]),
        (&json!(null), &json!(null))
    );
    let guess = &answer["runners_up"][0];
    let percent = format!("{:.0}%", 100.0 * guess["chance"].as_f64().unwrap());
    assert!(lines[1].contains(&percent), "{text}");
    assert_eq!(guess["closed_form"], "5*n");
    assert_eq!(guess["generating_function"], "5/(1 - x)^2");
}

#[test]
fn negative_fractions_and_decimals_are_terms() {
    for (terms, next) in [
        ("-1/2 1/4 -1/8 1/16 -1/32", "1/64"),
        ("-.5 -1.5 -4.5 -13.5 -40.5", "-121.5"),
    ] {
        let text = Sandbox::new()
            .run(&format!("sequence {terms} --next 1"))
            .ok();
        assert_eq!(
            text.lines().next(),
            Some(format!("Next       {next}").as_str())
        );
    }
}

#[test]
fn pasted_negative_terms_are_not_options() {
    for terms in [
        "-3 6 -12 24 -48 96 -192 384",
        "-3, 6, -12, 24, -48, 96, -192, 384, ...",
        "-3,6,-12,24,-48,96,-192,384",
        "'-3 6 -12 24 -48 96 -192 384'",
    ] {
        let run = Sandbox::new().run(&format!("sequence {terms} --json --next 1"));
        assert_eq!(run.json()["next"], json!(["-768"]), "{terms}");
    }
}

#[test]
fn each_line_is_answered_in_order_at_any_number_of_threads() {
    let line = |step: i32| (1..=12).map(move |n| format!("{} ", n * step));
    let mut lines: Vec<String> = (1..=300).map(|step| line(step).collect()).collect();
    lines.push("31 41 59 26 53 58".into());
    let sandbox = Sandbox::new();
    sandbox.write("t.txt", lines.join("\r\n"));
    let run = |threads| sandbox.run(&format!("sequence --file t.txt --json --threads {threads}"));
    let answers = run(3).json_lines();
    assert_eq!(answers, run(1).json_lines());
    assert_eq!(answers[299]["next"][0], "3900");
    assert_eq!(answers[300]["rule"], json!(null));
    assert_eq!(answers[300]["next"], json!([]));
}

#[test]
fn a_b_file_is_one_sequence_with_its_own_indices() {
    let term = |n: i32| format!("{n} {}\n", if n == 9 { 18 } else { n * n });
    let file: String = (4..20).map(term).collect();
    let text = Sandbox::new().pipe("sequence", file).ok();
    assert!(text.contains("a(n) = n^2 for n = 4, 5"), "{text}");
    assert!(text.contains("a(9) should be 81, not 18"), "{text}");
}

#[test]
fn a_pipe_is_answered_while_it_is_still_open() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command("sequence --json").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "5 10 20 40 80 160 320 640").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains("\"1280\""));
    drop(stdin);
    assert!(child.wait().unwrap().success());

    let mut command = sandbox.command("sequence --stop-at 0.9 --json");
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let terms: String = (1..200).map(|n| format!("{}\n", 7 * n)).collect();
    stdin.write_all(terms.as_bytes()).unwrap();
    let answer = Run::from(child.wait_with_output().unwrap()).json();
    assert_eq!(answer["stopped_early"], true);
    assert!(answer["reliability"].as_f64().unwrap() >= 0.9);
    assert!(answer["terms"].as_u64().unwrap() < 100);
}

#[test]
fn bad_input_is_named_and_earlier_answers_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.run("sequence 1 2 x").fails(1, &["item 3", "`x`"]);
    sandbox.run("sequence").fails(1, &["no terms"]);
    sandbox.run("sequence --file no.txt").fails(1, &["no.txt"]);
    sandbox.run("sequence 1 --next 10001").fails(2, &["10000"]);
    sandbox.run("sequence 1 --stop-at 1").fails(2, &["below 1"]);
    sandbox.write("t.txt", "2 4 6 8\n1 2 3.5.1\n");
    let run = sandbox.run("sequence --file t.txt --json");
    assert_eq!(run.stdout.lines().count(), 1);
    run.fails(1, &["t.txt", "line 2, item 3"]);
}
