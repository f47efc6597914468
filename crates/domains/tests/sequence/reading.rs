//! Terms as people paste them.

use domains::sequence::{
    Error, MAX_DIGITS, MAX_FRACTION_DIGITS, MAX_TERMS, MAX_UNKNOWN, Number, Reader, Terms,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn written(terms: &Terms) -> String {
    let word = |term: Option<Number>| term.map_or("?".into(), |term| term.to_string());
    let words: Vec<String> = terms.values().map(word).collect();
    words.join(" ")
}

fn rows(text: &str) -> Result<Vec<String>, Error> {
    let (mut reader, mut all) = (Reader::by_row(), Vec::new());
    for line in text.lines() {
        all.extend(reader.read(line)?);
    }
    all.extend(reader.finish()?);
    Ok(all.iter().map(written).collect())
}

#[test]
fn every_usual_spelling_gives_the_same_terms() {
    for text in [
        "1 -2 ? 40",
        "1,-2,?,40",
        "[1, -2, ?, 40]",
        "{1; −2; ?; +40, …}",
        "(1, -2, ?, 40, ...)",
        "1, -2, ?, 40...",
        "1, -2, ?, 40.",
        "1 -2 _ 40?",
        "1, -2, ??, 40, ...?",
        "1 -2 ? 40.00 ... ?",
        "\"1\"\t\"-2\"\t\"?\"\t\"40\"",
        "\u{feff}1\r\n-2\r\n?\r\n40\r\n\r\n",
        "1.0\n-2.0\n?\n40.0",
        "1, -2,\n?, 40",
        "A000001 ,1,-2,?,40,",
        "# a b-file\n0 1\n1 -2\n2 ?\n3 40\n",
    ] {
        assert_eq!(written(&text.parse().unwrap()), "1 -2 ? 40", "{text:?}");
    }
}

#[test]
fn a_b_file_keeps_its_first_index() {
    let terms: Terms = "-1 7\n0 8\n1 9".parse().unwrap();
    assert_eq!(terms.first_index(), Some(-1));
}

#[test]
fn rows_go_on_after_a_comma_or_within_brackets() {
    let text = "1 2 3\n4, 5, 6,\n7\n\n[8, 9,\n10\n]\nA000002: 11, 12, 13, ...";
    assert_eq!(
        rows(text).unwrap(),
        ["1 2 3", "4 5 6 7", "8 9 10", "11 12 13"]
    );
}

#[test]
fn what_cannot_be_read_is_named_with_its_place() {
    for (text, words) in [
        (
            "1 2 3\n4 five 6",
            "line 2, item 2: `five` is not an integer",
        ),
        ("1 2.5.1 3", "`2.5.1` is not an integer"),
        ("1 1/2/3", "`1/2/3` is not an integer"),
        ("1. 5", "`1.` is not an integer"),
        ("1 1/0", "item 2: `1/0` divides by zero"),
        ("0,5; 1; 1,5", "`0,5` may be one number or two"),
        ("256 512 1.024", "`1.024` may be one number or two"),
        ("1,,3", "item 2 is empty"),
        ("256, 512, 1,024, 2,048", "`1,024` may be one number or two"),
        ("1 2 ... 9", "a term follows"),
        ("0 1\n1 1\n3 2", "line 3: expected the index 2"),
        ("# nothing", "no terms"),
    ] {
        let message = text.parse::<Terms>().unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn the_limits_are_as_stated() {
    let term = |digits| format!("1 2 {}", "9".repeat(digits)).parse::<Terms>();
    assert!(term(MAX_DIGITS).is_ok());
    assert_eq!(term(MAX_DIGITS + 1), Err(Error::TooManyDigits(3)));
    let fraction = |digits| format!("1/{}", "9".repeat(digits)).parse::<Terms>();
    assert!(fraction(MAX_FRACTION_DIGITS).is_ok());
    assert!(fraction(MAX_FRACTION_DIGITS + 1).is_err());
    assert!("7 ".repeat(MAX_TERMS).parse::<Terms>().is_ok());
    let gaps = "? ".repeat(MAX_UNKNOWN + 1);
    assert_eq!(gaps.parse::<Terms>(), Err(Error::TooManyUnknown));
    let longer = "7\n".repeat(MAX_TERMS + 1);
    assert_eq!(longer.parse::<Terms>(), Err(Error::TooLong));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_written_is_read_back(values in prop::collection::vec(any::<Option<i64>>(), 1..30)) {
        let terms = Terms::new(values.into_iter().map(|value| value.map(Into::into))).unwrap();
        prop_assert_eq!(written(&terms).parse(), Ok(terms));
    }
}
