//! `weigh predict`.

use crate::learn::shop;
use crate::sandbox::Sandbox;

const LIST: &str = include_str!("saved/rule-list.json");
const CARD: &str = include_str!("saved/scorecard.json");

/// Models in the first format, which every later release must open.
pub fn saved_models() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("list.json", LIST);
    sandbox.write("card.json", CARD);
    sandbox
}

#[test]
fn columns_are_matched_by_name_and_any_cell_is_fine() {
    let rows = "note,code,size\na,007,60\nb,7,60\nc,007,\n,,\nd,new,1\n";
    assert_eq!(
        saved_models()
            .pipe("predict list.json - --copy note", rows)
            .ok(),
        "note,prediction,p(No),p(Yes),rules\n\
         a,Yes,0.125,0.875,1\nb,No,0.75,0.25,\nc,Yes,0.25,0.75,2\n,Yes,0.25,0.75,2\nd,No,0.75,0.25,\n"
    );
}

#[test]
fn a_saved_scorecard_adds_its_points() {
    let lines = saved_models()
        .pipe("predict card.json - --json", "size,code\n30,007\n")
        .json_lines();
    // -10 to start, 10 for the code and 20 × 0.5 for the size: odds of 2 to 1.
    approx::assert_relative_eq!(
        lines[0]["probabilities"]["Yes"].as_f64().unwrap(),
        2.0 / 3.0
    );
    assert_eq!(lines[0]["rules"], serde_json::json!([1, 2]));
}

#[test]
fn a_model_remembers_the_words_for_missing() {
    let shop = shop();
    shop.run("learn t.csv -t y --folds 0 --missing 999 --out m.json")
        .ok();
    let said = shop
        .pipe("predict m.json - --json", "size,colour\n998,red\n999,red\n")
        .json_lines();
    assert_eq!(
        [&said[0]["prediction"], &said[1]["prediction"]],
        ["Yes", "No"]
    );
}

#[test]
fn a_missing_column_and_a_bad_model_are_named() {
    let sandbox = saved_models();
    sandbox.write("t.csv", "sise,code\n1,a\n");
    sandbox
        .run("predict list.json t.csv")
        .fails(1, &["t.csv", "size", "sise"]);
    sandbox
        .run("predict t.csv list.json")
        .fails(1, &["t.csv", "not a model"]);
    sandbox
        .run("predict list.json t.csv --time when")
        .fails(2, &["--time"]);
    for (model, words) in [
        (LIST[..LIST.len() / 2].to_owned(), "damaged"),
        (
            LIST.replace("\"column\": 1", "\"column\": 9"),
            "rule 1: a test does not fit",
        ),
        (LIST.replace("\"version\": 1", "\"version\": 999"), "newer"),
    ] {
        sandbox.write("bad.json", model);
        sandbox
            .run("predict bad.json t.csv")
            .fails(1, &["bad.json", words]);
    }
}

#[test]
fn reasons_come_with_the_total_the_strongest_first() {
    let sandbox = saved_models();
    let rows = "size,code\n40,007\n6,1\n";
    assert_eq!(
        sandbox.pipe("predict card.json - --reasons 1", rows).ok(),
        "prediction,p(No),p(Yes),rules,total,reason_1,points_1,value_1\n\
         Yes,0.261204,0.738796,1 2,25,size,15,40\nNo,0.666667,0.333333,,0,,,\n"
    );
    let lines = sandbox.pipe("predict list.json - --reasons 2 --json", "size,code\n,\n");
    let reasons = serde_json::json!([{"reason": "size IS EMPTY", "points": null, "value": null}]);
    assert_eq!(lines.json_lines()[0]["reasons"], reasons);
}

#[test]
fn a_text_of_rules_is_a_model_and_its_mistakes_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "rules.txt",
        "\u{feff}repaid is no if late >= 3\r\nelse yes\r\n",
    );
    assert_eq!(
        sandbox.pipe("predict rules.txt -", "late\n3\n2\n").ok(),
        "prediction,p(no),p(yes),rules\nno,1,0,1\nyes,0,1,\n"
    );
    sandbox.write("rules.txt", "repaid is no\n  if late > three, else yes");
    sandbox
        .run("show rules.txt")
        .fails(1, &["rules.txt", "line 2, column 13", "three"]);
}

#[test]
fn a_model_of_the_first_format_predicts_the_same_as_rules() {
    let sandbox = crate::version_1::frozen();
    for model in [
        "formula-of-three",
        "scorecard",
        "scorecard-of-three",
        "segen",
        "no-rule",
    ] {
        sandbox.write(
            "rules.txt",
            sandbox.run(&format!("show {model}.json --as rules")).ok(),
        );
        let predicted = sandbox.run("predict rules.txt rows.csv").ok();
        assert_eq!(predicted, sandbox.read(&format!("{model}.csv")), "{model}");
    }
}

#[test]
fn another_unit_than_that_of_the_model_is_named() {
    let sandbox = Sandbox::new();
    let row = |row: u32| {
        format!(
            "{} kg,{}\n",
            20 + row % 60,
            if row % 60 < 30 { "light" } else { "heavy" }
        )
    };
    sandbox.write(
        "parcels.csv",
        format!("mass,class\n{}", (0..240).map(row).collect::<String>()),
    );
    sandbox
        .run("learn parcels.csv -t class --independent --out model.json")
        .ok();
    let said = |cells: &str| {
        sandbox
            .pipe("predict model.json -", format!("mass\n{cells}"))
            .stderr
    };
    assert!(said("60 lb\n45 lb\n").contains("is in \"lb\", but the model was learned in \"kg\""));
    assert_eq!(said("60 kg\n45 kg\n"), "");
}
