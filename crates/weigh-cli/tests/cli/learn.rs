//! `weigh learn`.

use crate::sandbox::{Sandbox, root};

/// 400 rows in `t.csv`, where `y` is `size > 49 AND colour = red`, but for the [`flipped`] ones.
pub fn shop() -> Sandbox {
    let row = |row: usize| {
        let (size, colour) = (row * 37 % 100, ["red", "blue", "green"][row % 3]);
        let label = if (size > 49 && colour == "red") != flipped(row) {
            "Yes"
        } else {
            "No"
        };
        format!("R{row},{size},{colour},{},{label}\n", 1 + row % 2)
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.csv",
        format!(
            "id,size,colour,w,y\n{}",
            String::from_iter((1..=400).map(row))
        ),
    );
    sandbox
}

/// Whether a row of [`shop`], from 1, has the wrong label.
pub fn flipped(row: usize) -> bool {
    row % 47 == 5
}

#[test]
fn the_planted_rule_is_printed_with_its_record_and_bounds() {
    let found = shop().run("learn t.csv --target y --json").json();
    let rule = &found["rules"][0];
    assert_eq!(found["conditions"], 2, "{}", found["text"]);
    assert!(rule["text"].as_str().unwrap().contains("colour = red"));
    let red = (1..=400).filter(|row| row % 3 == 0 && row * 37 % 100 > 49);
    assert_eq!(rule["rows"], red.clone().count());
    assert_eq!(rule["errors"], red.filter(|&row| flipped(row)).count());
    let [of_rule, least, accuracy] = [
        &rule["reliability"],
        &found["reliability"],
        &found["accuracy"],
    ]
    .map(|share| share.as_f64().unwrap());
    assert!(0.5 < of_rule && of_rule < least && least < accuracy && accuracy > 0.96);
    assert_eq!(found["left_out"][0][0], "id");
}

#[test]
fn the_output_is_the_same_at_any_number_of_threads() {
    let shop = shop();
    let [one, three] = [1, 3].map(|threads| {
        shop.run(&format!("learn t.csv -t y --json --threads {threads}"))
            .ok()
    });
    assert_eq!(one, three);
}

#[test]
fn no_accuracy_is_claimed_without_validation() {
    let found = shop()
        .run("learn t.csv -t y --folds 0 --max-conditions 1 --json")
        .json();
    assert!(found["accuracy"].is_null() && found["reliability"].is_null());
    assert_eq!(found["conditions"], 1);
}

#[test]
fn no_rule_is_a_result_and_the_nearest_candidate_is_named() {
    let text = shop().run("learn t.csv -t colour --ignore y,size").ok();
    assert!(
        text.contains("No rule found") && text.contains("bits short"),
        "{text}"
    );
}

#[test]
fn rows_without_a_label_are_counted_and_not_tested() {
    let shop = shop();
    shop.write("t.csv", shop.read("t.csv") + "A,1,red,1,\nB,2,red,1,?\n");
    let text = shop.run("learn t.csv -t y").ok();
    assert!(
        text.contains("2 rows") && text.contains("Tested on 400 rows"),
        "{text}"
    );
}

#[test]
fn weights_move_the_fit_but_are_not_trials() {
    let shop = shop();
    let found = shop.run("learn t.csv -t y --weights w --json").json();
    assert_eq!(found["validation"]["rows"], 400);
    assert!(found["validation"]["weighted_accuracy"].is_f64());
    let recall = |weights: &str| {
        let found = shop
            .run(&format!("learn t.csv -t y --ignore size --json {weights}"))
            .json();
        found["validation"]["classes"][1]["recall"]
            .as_f64()
            .unwrap()
    };
    assert!(recall("--class-weights No=3") < 0.1 && recall("--class-weights balanced") > 0.8);
}

#[test]
fn the_report_has_every_part_and_keeps_text_as_text() {
    let shop = shop();
    shop.write(
        "t.csv",
        shop.read("t.csv")
            .replace("red", "<script>")
            .replace("Yes", "<i>"),
    );
    shop.run("learn t.csv -t y --report r.html").ok();
    let page = shop.read("r.html");
    for part in [
        "lift",
        "Unseen rows",
        "Q against size",
        "Suspect rows",
        "script",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script") && !page.contains("<i>"));
}

#[test]
fn bad_data_is_named_with_its_place() {
    let shop = shop();
    shop.run("learn absent.csv -t y").fails(1, &["absent.csv"]);
    shop.run("learn t.csv -t color")
        .fails(1, &["t.csv", "colour"]);
    shop.run("learn t.csv -t y --class-weights Maybe=2")
        .fails(1, &["t.csv", "Maybe"]);
    shop.run("learn t.csv -t y --weights y")
        .fails(1, &["t.csv", "weights need a column"]);
    let measured = String::from_iter((0..200).map(|row| format!("1,{row}.37\n")));
    let [with_word, with_infinity] = ["ask", "inf"].map(|cell| format!("{measured}1,{cell}\n"));
    for (rows, flags, words) in [
        ("1,a\n2,b\n3,a,7\n4,b\n", "", &["row 3"][..]),
        ("", "", &["no rows"]),
        ("1,a\n2,a\n", "", &["one class"]),
        (&with_word, "", &["row 201", "\"ask\"", "--categorical"]),
        (&with_infinity, "", &["row 201", "\"inf\""]),
        ("1,5\n2,5\n", "--numeric y", &["is 5 in every row"]),
        (&measured, "--class-weights balanced", &["holds amounts"]),
        ("1,a\n-2,b\n", "--weights x", &["row 2", "\"x\"", "weight"]),
        ("1,a\n,b\n", "--weights x", &["row 2", "\"x\"", "weight"]),
    ] {
        shop.write("bad.csv", format!("x,y\n{rows}"));
        shop.run(&format!("learn bad.csv -t y --out m.json {flags}"))
            .fails(1, &[words, &["bad.csv"]].concat());
        assert!(!shop.path("m.json").exists());
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let shop = shop();
    for flags in [
        "--folds 1",
        "--class-weights Yes=0",
        "--class-weights Yes",
        "--out t.csv",
        "--report t.csv",
    ] {
        shop.run(&format!("learn t.csv -t y {flags}"))
            .fails(2, &[flags.split(' ').next().unwrap()]);
    }
}

#[test]
fn copies_of_a_row_are_one_trial_but_rows_that_agree_by_chance_are_many() {
    let shop = shop();
    let noise = |row: usize| {
        format!(
            "{},{},{}\n",
            row * 37 % 61,
            row * 53 % 67,
            row * row * 29 % 71 % 2
        )
    };
    let numbered = (0..600).map(|row| format!("R{row},{}", noise(row % 60)));
    shop.write(
        "copies.csv",
        format!("id,a,b,y\n{}", String::from_iter(numbered)),
    );
    let found = shop.run("learn copies.csv -t y --json").json();
    assert_eq!(
        (&found["copies"], &found["units"]["count"]),
        (&540.into(), &60.into())
    );
    assert!(found["reliability"].as_f64() < Some(0.55));
    assert_eq!(shop.run("learn t.csv -t y --json").json()["copies"], 0);
}

#[test]
fn dates_are_not_learned_by_heart() {
    // Each day has one label, by the toss of a coin.
    let row = |row: usize| {
        let (month, day) = (1 + row % 12, 1 + row % 5);
        let coin = 0xB4E2_93D1_6C58_A71F_u64 >> (row % 60) & 1;
        format!("2024-{month:02}-{day:02},{coin}\n")
    };
    let table = format!("day,y\n{}", String::from_iter((0..900).map(row)));
    let found = shop().pipe("learn - -t y --json", table).json();
    assert!(found["reliability"].as_f64().unwrap() < 0.5, "{found}");
    assert!(
        found["conditions"].as_u64().unwrap() <= 2,
        "{}",
        found["text"]
    );
}

#[test]
fn a_test_table_is_read_as_the_model_knows_it() {
    let shop = shop();
    shop.write(
        "held.csv",
        "y,colour,size\nYES,red,80\nno,red,10\nno,blue,80\nYES,blue,80\nmaybe,red,80\n",
    );
    let found = shop
        .run("learn t.csv -t y --ignore w --test held.csv --json")
        .json();
    assert_eq!(
        (&found["accuracy"], &found["validation"]["scheme"]),
        (&0.6.into(), &"test_table".into())
    );
    shop.run("learn t.csv -t y --test t.csv")
        .fails(1, &["were learned from"]);
    shop.write("held.csv", "y,colour\nYes,red\nNo,blue\n");
    shop.run("learn t.csv -t y --test held.csv")
        .fails(1, &["held.csv", "size"]);
}

#[test]
fn an_ignored_key_still_gives_the_units_and_options_override_them() {
    let (sandbox, visits) = (Sandbox::new(), root().join("docs/samples/visits.csv"));
    let units = |options: &str| {
        let command = format!(
            "learn '{}' -t headache --folds 0 --json {options}",
            visits.display()
        );
        sandbox.run(&command).json()["units"].take()
    };
    assert_eq!(units("--ignore patient")["count"], 120);
    assert_eq!(units("--group DOSE")["count"], 3);
    assert_eq!(units("--independent")["kind"], "independent");
    assert_eq!(units("--time age")["kind"], "time");
}
