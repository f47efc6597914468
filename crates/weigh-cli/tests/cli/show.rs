//! `weigh show`.

use std::process::Command;

use crate::learn::shop;
use crate::predict::saved_models;
use crate::sandbox::{Run, Sandbox};

#[test]
fn a_saved_model_is_shown_in_the_tables_words() {
    assert_eq!(
        saved_models().run("show list.json").ok(),
        "y is Yes if\n1     size > 49 AND code = 007\n2  OR size IS EMPTY\nelse No\n"
    );
}

#[test]
fn the_standard_query_takes_numbers_apart_only_where_the_table_had_signs() {
    let sandbox = Sandbox::new();
    for (sign, is_taken_apart) in [("", false), ("$", true)] {
        let rows = (0..200).map(|row| format!("{sign}{},{}\n", row % 20, row % 20 > 8));
        sandbox.write("t.csv", format!("price,y\n{}", String::from_iter(rows)));
        sandbox.run("learn t.csv -t y --folds 0 --out m.json").ok();
        let query = sandbox.run("show m.json --as sql").ok();
        assert_eq!(query.contains('$'), is_taken_apart, "{query}");
    }
}

const RUN_BOTH: &str = "
import csv, sqlite3, model
rows = list(csv.DictReader(open('new.csv', encoding='utf-8')))
database = sqlite3.connect(':memory:')
database.execute('CREATE TABLE data (size TEXT, colour TEXT, w TEXT)')
database.executemany('INSERT INTO data VALUES (:size, :colour, :w)', rows)
for row, answer in zip(rows, database.execute(open('model.sql', encoding='utf-8').read()), strict=True):
    print(model.predict(row), answer[-1])
";

/// Learns from `t.csv`, and runs the exported code beside `predict` on rows with these cells.
fn assert_code_reads_as_predict(shop: &Sandbox, sizes: &[&str], colours: &[&str]) {
    let rows = sizes.iter().flat_map(|size| {
        colours
            .iter()
            .map(move |colour| format!("\"{size}\",{colour},1\n"))
    });
    shop.write(
        "new.csv",
        format!("size,colour,w\n{}", String::from_iter(rows)),
    );
    for form in ["formula", "scorecard", "segen"] {
        shop.run(&format!(
            "learn t.csv -t y --folds 0 --form {form} --out m.json"
        ))
        .ok();
        shop.write("model.py", shop.run("show m.json --as python").ok());
        shop.write(
            "model.sql",
            shop.run("show m.json --as sql --dialect text").ok(),
        );
        let mut python = Command::new("python3");
        let ran = python
            .args(["-B", "-c", RUN_BOTH])
            .current_dir(shop.path(""))
            .output()
            .unwrap();
        let said = shop.run("predict m.json new.csv --json").json_lines();
        let twice = said
            .iter()
            .map(|line| format!("{0} {0}\n", line["prediction"].as_str().unwrap()));
        let expected = String::from_iter(twice);
        assert!(expected.contains("Yes") && expected.contains("No"));
        assert_eq!(Run::from(ran).ok(), expected, "{form}");
    }
}

#[test]
fn exported_code_reads_a_file_as_predict_does() {
    let sizes = [
        "80",
        " 80 ",
        "9",
        "1e2",
        "9.5",
        "NA",
        "?",
        "unknown",
        "$4,950",
        "60%",
        "(70)",
        "60-70",
        "1,200.5",
        "\u{a0}70\t",
    ];
    assert_code_reads_as_predict(&shop(), &sizes, &["red", " red\u{a0}", "?", "blue"]);
}

#[test]
fn exported_code_reads_decimal_commas_and_truths_as_predict_does() {
    let shop = shop();
    let row = |line: &str| {
        line.replace(',', ";")
            .replace(";red", ",5;True")
            .replace(";blue", ",5;False")
            .replace(";green", ",5;False")
            + "\n"
    };
    shop.write(
        "t.csv",
        String::from_iter(shop.read("t.csv").lines().map(row)),
    );
    assert_code_reads_as_predict(
        &shop,
        &["9,5", "70,25", "1.200", "1,200", "1.200,5", "80"],
        &["TRUE", "FALSE", "1"],
    );
}
