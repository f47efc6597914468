//! Files in format version 2, which are never edited. They come from the samples of the manual, and
//! beside each model is what it predicted.

use std::io::Read;

use flate2::read::GzDecoder;

use crate::sandbox::Sandbox;

#[test]
fn every_form_of_model_predicts_what_it_did() {
    let sandbox = Sandbox::with_saved("version-2");
    for (model, rows) in [
        ("formula", "loans"),
        ("scorecard", "loans"),
        ("amounts", "school"),
        ("profile", "school"),
    ] {
        let predicted = sandbox
            .run(&format!("predict {model}.json {rows}.csv"))
            .ok();
        assert_eq!(predicted, sandbox.read(&format!("{model}.csv")), "{model}");
    }
    let checked = sandbox.run("check formula.json loans.csv --json").json();
    assert!(checked["promised"].as_f64() > Some(0.93));
}

#[test]
fn both_states_go_on() {
    let sandbox = Sandbox::with_saved("version-2");
    let row = "price,channel,size_match,returned\n99,app,no,yes\n";
    let stream = sandbox.pipe("stream - -t returned --state stream.state --json", row);
    assert_eq!(stream.json()["rows"], 301);

    let (packed, mut state) = (
        std::fs::read(sandbox.path("profile.state.gz")).unwrap(),
        Vec::new(),
    );
    GzDecoder::new(&packed[..]).read_to_end(&mut state).unwrap();
    sandbox.write("profile.state", state);
    let reading = "time,temperature,holiday,kwh\n2025-07-01 00:00,20,no,40\n";
    let profile = sandbox.pipe(
        "profile - --value kwh --state profile.state --json",
        reading,
    );
    assert_eq!(profile.json()["readings"], 1087);
}
