//! Text as one sequence and as one a line, and the search for the rule of the first.

#![no_main]

use weigh::sequence::{Reader, Settings, Terms, explain};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut reader = Reader::by_row();
    if text.lines().all(|line| reader.read(line).is_ok()) {
        _ = reader.finish();
    }
    if let Ok(terms) = text.parse::<Terms>() {
        let settings = Settings::default();
        let answer = explain(&terms, &settings);
        serde_json::to_string(&answer).unwrap();
        assert!(!answer.account(&settings, true).to_string().is_empty());
        let rules = answer.found.iter().chain(&answer.runners_up);
        assert!(rules.map(|rule| rule.chance.get()).sum::<f64>() <= 1.0 + 1e-9);
    }
});
