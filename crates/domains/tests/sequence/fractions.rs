//! Fractions and decimals, as terms and as next terms.

use domains::sequence::{MAX_FRACTION_DIGITS, MAX_NEXT, Number, Settings, explain};
use evidence_math::Risk;

use crate::{best, written};

#[test]
fn terms_go_on_in_the_notation_that_they_came_in() {
    for (terms, next) in [
        ("80 40 20 10 5", "5/2 5/4"),
        ("81 54 36 24 16", "32/3 64/9"),
        ("1 1/2 1/3 1/4 1/5", "1/6 1/7"),
        ("1/2 -2/3 3/4 -4/5 5/6 -6/7 7/8", "-8/9 9/10"),
        ("1/2 2/4 3/8 4/16 5/32", "3/32 7/128"),
        ("1/3 2/3 1 4/3 5/3", "2 7/3"),
        ("1 1 1/2 1/6 1/24", "1/120 1/720"),
        (
            "1 3/2 11/6 25/12 137/60 49/20 363/140 761/280",
            "7129/2520 7381/2520",
        ),
        ("0.7 0.5 0.3 .1", "-0.1 -0.3"),
        ("1.5 2.25 3.375 5.0625", "7.59375 11.390625"),
        ("2.7 0.9 0.3 0.1", "1/30 1/90"),
        ("0.5 1.25 7.5 0.5 1.25 7.5 0.5", "1.25 7.5"),
    ] {
        assert_eq!(written(&best(terms).next[..2]), next, "{terms}");
    }
}

#[test]
fn fractions_are_corrected_and_filled_in() {
    let found = best("1/2 2/3 3/4 ? 5/6 6/7 7/9 8/9 9/10 10/11 11/12 12/13");
    assert_eq!(found.filled[0].value.to_string(), "4/5");
    let typo = &found.corrections[0];
    assert_eq!(
        written(&[typo.typed.clone(), typo.value.clone()]),
        "7/9 7/8"
    );
    assert_eq!(best("80 40 20 10 5 ?").filled[0].value.to_string(), "5/2");
}

#[test]
fn a_number_is_its_value_however_it_is_written() {
    let number = |text: &str| text.parse::<Number>().unwrap();
    assert_eq!(number("-0.050"), number("-2/40"));
    assert_eq!(number("-0.050").to_string(), "-0.05");
    assert_eq!(number("7.0").as_integer(), Some(&7.into()));
}

#[test]
fn fractions_end_at_their_limit_of_digits() {
    let settings = Settings::new(Risk::default(), MAX_NEXT).unwrap();
    let answer = explain(&"1 1/10 1/100 1/1000 1/10000".parse().unwrap(), &settings);
    let last = answer.best().unwrap().next.last().unwrap().denominator();
    assert!(last.to_string().len().abs_diff(MAX_FRACTION_DIGITS) <= 5);
}
