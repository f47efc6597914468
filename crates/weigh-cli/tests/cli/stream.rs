//! `weigh stream`.

use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;

use crate::sandbox::{Run, Sandbox, root};

const HEADER: &str = "size,colour,y\n";

/// `y` is `colour = red` up to row 600 and `size > 49` after it, with one label in 23 wrong.
fn rows(range: Range<usize>) -> String {
    let row = |row: usize| {
        let (size, colour) = (row * 37 % 100, ["red", "blue", "green"][row % 3]);
        let holds = if row < 600 {
            colour == "red"
        } else {
            size > 49
        };
        format!(
            "{size},{colour},{}\n",
            ["no", "yes"][usize::from(holds != (row % 23 == 5))]
        )
    };
    range.map(row).collect()
}

fn shop() -> Sandbox {
    let shop = Sandbox::new();
    for (name, range) in [
        ("t.csv", 0..1200),
        ("first.csv", 0..700),
        ("rest.csv", 700..1200),
    ] {
        shop.write(name, HEADER.to_owned() + &rows(range));
    }
    shop
}

/// What a run says of the stream, but not of its own input.
fn standing(run: Run) -> Value {
    let mut found = run.json();
    found["input"].take();
    found
}

#[test]
fn the_change_is_reported_and_the_last_rules_are_a_model() {
    let shop = shop();
    let found = shop
        .run("stream t.csv -t y --out m.json --report r.html --json")
        .json();
    let change = &found["changes"][0];
    assert!(
        (595..610).contains(&change["row"].as_u64().unwrap()),
        "{change}"
    );
    assert!(
        change["dropped"].to_string().contains("colour")
            && change["added"].to_string().contains("size")
    );
    assert!(
        found["steady_reliability"].as_f64() > Some(0.85)
            && found["steady_reliability"].as_f64() < found["accuracy"].as_f64()
            && found["reliability"].as_f64() < Some(0.7)
    );
    assert!((0.1..0.7).contains(&found["rules"][0]["reliability"].as_f64().unwrap()));
    let said = shop.pipe("predict m.json -", "size\n10\n90\n").ok();
    assert!(said.contains("\nno,") && said.contains("\nyes,"), "{said}");
    let checked = shop.run("check m.json rest.csv --json").json();
    assert_eq!(
        (&checked["promised"], &checked["verdict"]),
        (&found["reliability"], &"holds".into())
    );
    assert!(shop.read("r.html").contains("Changed near row"));
}

#[test]
fn every_row_is_predicted_but_only_labels_teach_and_their_case_does_not_matter() {
    let shop = shop();
    let messy = rows(0..100) + "1,red,\n2,pink,?\n" + &rows(100..600).replace("yes", " YES");
    let found = shop
        .pipe(
            "stream - -t y --predictions p.csv --json",
            HEADER.to_owned() + &messy,
        )
        .json();
    assert_eq!(
        (&found["rows"], &found["labelled_rows"]),
        (&602.into(), &600.into())
    );
    assert_eq!(found["classes"].to_string(), r#"["yes","no"]"#);
    let said = shop.read("p.csv");
    let said: Vec<_> = said
        .lines()
        .map(|line| line.split(',').next().unwrap())
        .collect();
    assert_eq!(
        (said.len(), said[0], said[1], said[101], said[102]),
        (603, "prediction", "", "yes", "no")
    );
}

#[test]
fn a_resumed_run_ends_where_an_unbroken_one_does() {
    let shop = shop();
    let whole = standing(shop.run("stream t.csv -t y --predictions whole.csv --json"));
    for inputs in [
        &["first.csv", "rest.csv"][..],
        &["first.csv", "t.csv"],
        &["first.csv", "rest.csv", "first.csv", "t.csv"],
    ] {
        _ = fs::remove_file(shop.path("s"));
        let run = |input: &&str| {
            standing(shop.run(&format!(
                "stream {input} -t y --state s --predictions p.csv --json"
            )))
        };
        assert_eq!(
            inputs.iter().map(run).collect::<Vec<_>>().last(),
            Some(&whole),
            "{inputs:?}"
        );
        assert_eq!(shop.read("p.csv"), shop.read("whole.csv"));
    }
    assert_eq!(
        standing(shop.pipe("stream - -t y --state s --json", shop.read("t.csv"))),
        whole
    );
}

#[test]
fn an_input_that_only_begins_as_an_earlier_one_is_refused_until_it_is_called_new() {
    let shop = shop();
    shop.run("stream first.csv -t y --state s").ok();
    shop.write(
        "other.csv",
        HEADER.to_owned() + &rows(0..50) + &rows(0..700),
    );
    shop.run("stream other.csv -t y --state s")
        .fails(1, &["other.csv", "--new-rows"]);
    assert_eq!(
        shop.run("stream other.csv -t y --state s --new-rows --json")
            .json()["rows"],
        1450
    );
    shop.run("stream t.csv -t colour --state s")
        .fails(2, &["--target"]);
    shop.run("stream t.csv -t y --state s --delta 0.01")
        .fails(2, &["--delta"]);
}

#[test]
fn a_bad_row_is_named_and_what_was_learned_is_kept() {
    let shop = shop();
    let whole = standing(shop.run("stream t.csv -t y --json"));
    for bad in ["tall,red,no\n", "1,red,no,7\n"] {
        _ = fs::remove_file(shop.path("s"));
        shop.write(
            "bad.csv",
            HEADER.to_owned() + &rows(0..800) + bad + &rows(800..1200),
        );
        shop.run("stream bad.csv -t y --state s --out m.json")
            .fails(1, &["bad.csv", "row 801"]);
        assert!(shop.run("show m.json").ok().contains("size"));
        assert_eq!(
            standing(shop.run("stream t.csv -t y --state s --json")),
            whole
        );

        let skipped = shop.run("stream bad.csv -t y --skip-bad-rows --predictions p.csv");
        assert!(
            skipped.stderr.contains("row 801")
                && skipped.ok().contains("1 row that could not be read")
        );
        assert_eq!(shop.read("p.csv").lines().count(), 1202);
    }
}

#[test]
fn there_must_be_rows_and_labels_that_are_classes() {
    let shop = shop();
    let measured = String::from_iter((0..200).map(|row| format!("1,red,{row}.37\n")));
    for (rows, word) in [
        ("", "no rows"),
        ("1,red,\n", "no row has a label"),
        (&measured, "amounts"),
    ] {
        shop.pipe("stream - -t y --state s", HEADER.to_owned() + rows)
            .fails(1, &[word]);
        assert!(!shop.path("s").exists());
    }
    shop.run("stream t.csv -t y --predictions t.csv")
        .fails(2, &["overwrite"]);
}

#[test]
fn reading_stops_once_rules_are_endorsed() {
    let found = shop()
        .run("stream t.csv -t y --min-accuracy 80% --json")
        .json();
    assert_eq!(found["endorsed"], true);
    assert!(found["rows"].as_u64() < Some(400) && found["reliability"].as_f64() >= Some(0.8));
}

/// Sends each row only when the one before has been predicted.
fn converse(shop: &Sandbox, count: usize) -> Child {
    let mut child = shop
        .command("stream - -t y --state s --predictions -")
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap())
        .lines()
        .skip(1);
    let stdin = child.stdin.as_mut().unwrap();
    stdin.write_all(HEADER.as_bytes()).unwrap();
    for row in 0..count {
        stdin.write_all(rows(row..row + 1).as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap().split(',').count(), 3);
    }
    child
}

#[cfg(unix)]
#[test]
fn a_live_pipe_is_answered_row_by_row_and_resumes_after_an_interrupt_or_a_kill() {
    for signal in ["INT", "KILL"] {
        let shop = shop();
        let mut child = converse(&shop, 700);
        while signal == "KILL" && !shop.path("s").exists() {
            thread::sleep(Duration::from_millis(20));
        }
        let kill = format!("kill -{signal} {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        let _open = child.stdin.take();
        let ended = Run::from(child.wait_with_output().unwrap());
        assert!(ended.stderr.contains("Changed near row"), "{ended:?}");
        assert_eq!(ended.code, (signal == "INT").then_some(0));
        let resumed = standing(shop.run("stream t.csv -t y --state s --json"));
        assert_eq!(resumed, standing(shop.run("stream t.csv -t y --json")));
    }
}

#[test]
fn a_state_of_format_version_1_opens() {
    let shop = shop();
    fs::copy(
        root().join("crates/weigh-cli/tests/cli/saved/stream-state.json"),
        shop.path("s"),
    )
    .unwrap();
    let found = shop.run("stream t.csv -t y --state s --json").json();
    assert_eq!(
        (&found["rows"], &found["change_count"]),
        (&1200.into(), &1.into())
    );
    assert!(found["input"]["notes"].to_string().contains("700 rows"));
}

#[test]
fn running_an_earlier_input_again_keeps_its_predictions() {
    let shop = shop();
    for name in ["first", "rest", "first"] {
        shop.run(&format!(
            "stream {name}.csv -t y --state s --predictions {name}.out"
        ))
        .ok();
    }
    assert_eq!(shop.read("first.out").lines().count(), 701);
}

#[test]
fn a_skipped_row_and_a_half_written_last_row_may_be_mended() {
    let shop = shop();
    let cut = HEADER.to_owned() + &rows(0..9) + "tall,red,no\n" + &rows(10..700);
    shop.write("cut.csv", &cut[..cut.len() - 2]);
    shop.run("stream cut.csv -t y --state s --skip-bad-rows")
        .ok();
    assert_eq!(
        shop.run("stream t.csv -t y --state s --json").json()["rows"],
        1200
    );
}

#[test]
fn what_the_first_rows_hid_is_told() {
    let regions = "x,y\n".to_owned() + &"1,NA\n".repeat(150) + &"2,EU\n1,NA\n".repeat(50);
    let found = shop().pipe("stream - -t y --json", regions).json();
    assert_eq!(found["classes"].to_string(), r#"["EU","NA"]"#);
    assert!(found["input"]["notes"].to_string().contains("150 rows"));

    let codes = HEADER.to_owned() + &rows(0..200) + "007,red,yes\n";
    shop()
        .pipe("stream - -t y", codes)
        .fails(0, &["row 201", "--categorical"]);
}

#[test]
fn truths_that_are_respelt_are_no_change() {
    let truths = |spelt: [&str; 2]| {
        String::from_iter((0..400).map(|row| format!("{},{}\n", spelt[row % 2], row % 2)))
    };
    let both = "on,y\n".to_owned() + &truths(["False", "True"]) + &truths(["FALSE", "TRUE"]);
    assert_eq!(
        shop().pipe("stream - -t y --json", both).json()["change_count"],
        0
    );
}

#[test]
fn a_run_on_a_file_that_fails_leaves_the_state_as_it_was() {
    let shop = shop();
    shop.run("stream first.csv -t y --state s").ok();
    let before = shop.read("s");
    shop.write(
        "bad.csv",
        HEADER.to_owned() + &rows(700..900) + "tall,red,no\n",
    );
    shop.run("stream bad.csv -t y --state s")
        .fails(1, &["row 201"]);
    if cfg!(target_os = "linux") {
        shop.run("stream rest.csv -t y --state s --out /dev/full")
            .fails(1, &["/dev/full"]);
        // This one is found before any row is read.
        shop.run("stream bad.csv -t y --state s --out /proc/m.json")
            .fails(1, &["m.json"]);
    }
    assert!(shop.read("s") == before);
    assert_eq!(fs::read_dir(shop.path("")).unwrap().count(), 5);
}

#[test]
fn a_second_run_on_a_state_is_refused_until_the_first_has_ended() {
    let shop = shop();
    let first = converse(&shop, 700);
    shop.run("stream rest.csv -t y --state s")
        .fails(1, &["another run"]);
    assert!(first.wait_with_output().unwrap().status.success());
    assert_eq!(
        shop.run("stream rest.csv -t y --state s --json").json()["rows"],
        1200
    );
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let mut child = Command::new("nohup")
        .arg(env!("CARGO_BIN_EXE_weigh"))
        .args(["stream", "-", "-t", "y", "--predictions", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    write!(stdin, "{HEADER}{}", rows(0..10)).unwrap();
    assert_eq!(lines.by_ref().take(11).count(), 11);
    let hang_up = format!("kill -HUP {}; sleep 0.2", child.id());
    Command::new("sh").args(["-c", &hang_up]).status().unwrap();
    write!(stdin, "{}", rows(10..30)).unwrap();
    drop(stdin);
    assert_eq!(lines.count(), 20);
    assert!(child.wait().unwrap().success());
}

#[test]
fn one_thread_gives_the_same_result_on_a_long_stream() {
    let shop = shop();
    shop.write("long.csv", HEADER.to_owned() + &rows(600..40_000));
    let [one, two] = [1, 2].map(|threads| {
        shop.run(&format!("stream long.csv -t y --threads {threads}"))
            .ok()
    });
    assert_eq!(one, two);
}

/// Rows with an id, each followed `delay` rows later by a line with only its id and label.
fn late_lines(count: usize, delay: usize) -> Vec<String> {
    let rows = rows(0..count);
    let rows: Vec<_> = rows
        .lines()
        .map(|row| row.rsplit_once(',').unwrap())
        .collect();
    let lines = |place: usize| {
        let row = rows
            .get(place)
            .map(|(cells, _)| format!("r{place},{cells},\n"));
        let label = place
            .checked_sub(delay)
            .map(|late| format!("r{late},,,{}\n", rows[late].1));
        row.into_iter().chain(label)
    };
    (0..count + delay).flat_map(lines).collect()
}

#[test]
fn a_label_finds_its_row_by_the_id_also_in_a_later_run_and_counts_once() {
    let (shop, lines) = (Sandbox::new(), late_lines(500, 40));
    let file = |lines: &[String]| format!("id,{HEADER}{}", lines.concat());
    shop.write("all.csv", file(&lines));
    let whole = standing(shop.run("stream all.csv -t y --id id --json --predictions said.csv"));
    assert_eq!([&whole["rows"], &whole["labelled_rows"]], [500, 500]);
    let said = shop.read("said.csv");
    let of_row = said.lines().filter(|line| line.starts_with("r300,"));
    assert!(
        matches!(of_row.collect::<Vec<_>>()[..], [first, again] if first == again && first.starts_with("r300,yes"))
    );

    shop.write("first.csv", file(&lines[..30]));
    let early = shop
        .run("stream first.csv -t y --id id --state s --json")
        .json();
    assert_eq!(early["late"]["waiting"], 30);
    shop.write("rest.csv", file(&lines[30..]));
    assert_eq!(
        standing(shop.run("stream rest.csv -t y --state s --json")),
        whole
    );
    shop.write(
        "again.csv",
        file(&["r7,5,red,no\n".into(), "stranger,,,no\n".into()]),
    );
    let last = shop.run("stream again.csv -t y --state s --json").json();
    assert_eq!(last["labelled_rows"], 500);
    assert_eq!(
        [&last["late"]["repeated"], &last["late"]["unmatched"]],
        [1, 1]
    );
}

#[test]
fn with_json_a_pipe_tells_its_news_as_json() {
    let input = format!("{HEADER}{}{}", rows(0..900), ",red,\n".repeat(40));
    let run = Sandbox::new().pipe("stream - -t y --json", input);
    let events = run
        .stderr
        .lines()
        .map(|line| serde_json::from_str(line).unwrap());
    let events: Vec<Value> = events
        .filter(|event: &Value| event["event"] != "rules")
        .collect();
    assert_eq!(
        [
            &events[0]["event"],
            &events[1]["event"],
            &events[1]["column"]
        ],
        ["change", "empty", "size"]
    );
    assert_eq!(run.json()["empty_columns"][0]["row"], 901);
}
