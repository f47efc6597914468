//! Files that the first release wrote, which are never edited. Beside each model is what that release
//! predicted for `rows.csv`.

use std::fs;

use crate::sandbox::{Sandbox, root};

/// A folder with a copy of each file.
pub fn frozen() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in fs::read_dir(root().join("crates/weigh-cli/tests/cli/saved/version-1")).unwrap() {
        let file = file.unwrap();
        fs::copy(
            file.path(),
            sandbox.path(file.file_name().to_str().unwrap()),
        )
        .unwrap();
    }
    sandbox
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
