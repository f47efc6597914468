//! Files that the first release wrote, which are never edited. Beside each model is what that release
//! predicted for `rows.csv`.

use crate::sandbox::Sandbox;

/// A folder with a copy of each file.
pub fn frozen() -> Sandbox {
    Sandbox::with_saved("version-1")
}

#[test]
fn every_form_of_model_predicts_what_it_did() {
    let sandbox = frozen();
    for model in [
        "formula",
        "formula-of-three",
        "scorecard",
        "scorecard-of-three",
        "segen",
        "no-rule",
        "stream-model",
    ] {
        let predicted = sandbox.run(&format!("predict {model}.json rows.csv")).ok();
        assert_eq!(predicted, sandbox.read(&format!("{model}.csv")), "{model}");
    }
}

#[test]
fn the_state_of_a_stream_keeps_its_rules_and_rows_and_goes_on() {
    let sandbox = frozen();
    let resume = |rows: &str| {
        let command = "stream - -t risk --state stream-state.json --out now.json --json";
        sandbox
            .pipe(command, format!("age,income,home,late,grade,risk\n{rows}"))
            .json()
    };
    let opened = resume("");
    assert_eq!(
        (&opened["rows"], &opened["claim_rows"]),
        (&399.into(), &399.into())
    );
    assert_eq!(opened["overall_accuracy"], 281.0 / 399.0);
    assert!(opened["reliability"].as_f64() > Some(0.5));
    assert_eq!(
        sandbox.run("predict now.json rows.csv").ok(),
        sandbox.read("stream-model.csv")
    );
    resume("30,20000,rent,2,a,bad\n");
    let later = resume("60,50000,own,0,b,good\n");
    assert_eq!(later["rows"], 401);
    assert_eq!(later["input"]["columns"][4]["role"], "ignored");
}

#[test]
fn a_state_whose_probability_was_rounded_above_one_opens() {
    let sandbox = frozen();
    assert!(
        sandbox
            .read("stream-state-of-one-class.json")
            .contains("[1.00000000000000")
    );
    let command = "stream - -t y --state stream-state-of-one-class.json --json";
    assert_eq!(sandbox.pipe(command, "x,y\n1,b\n").json()["rows"], 101);
}
