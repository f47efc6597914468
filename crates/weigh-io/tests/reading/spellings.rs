use weigh::logic::Cell::{Number, Text};
use weigh::logic::Values;
use weigh_io::cell::Judge;

use crate::{beside_words, read};

/// The different values of a column with these cells.
fn values(cells: &str) -> String {
    let table = read(beside_words(&cells.split(' ').collect::<Vec<_>>())).table;
    match &table.columns()[0].values {
        Values::Categorical(texts) => texts.levels.join(" "),
        Values::Numeric(_) => "numbers".into(),
    }
}

#[test]
fn what_people_type_for_one_thing_is_one_value_in_its_commonest_spelling() {
    for (cells, expected) in [
        ("rent Rent Rent RENT own", "Rent own"),
        ("True t 1 false F", "True false"),
        ("M m F f", "M F"),
        ("NY ny CA", "NY CA"),
        ("02134 2134 2134.0 10001 abroad", "02134 10001 abroad"),
        ("café cafe\u{301}", "café"),
        ("PhD phd Master master", "PhD Master"),
    ] {
        assert_eq!(values(cells), expected);
    }
}

#[test]
fn different_things_stay_apart() {
    for cells in [
        "hid hId hod",
        "a A b",
        "AA Aa aa",
        "01 001 5",
        "007 7 B2",
        "Y T N 0",
        "m f 0",
    ] {
        assert_eq!(values(cells), cells);
    }
}

#[test]
fn a_prediction_in_another_case_is_wrong_only_if_that_is_a_true_value_too() {
    let mut judge = Judge::new(Default::default(), false);
    assert_eq!(judge.is_right(Text("A"), Text("a")), Some(true));
    judge.expect(Text("a"));
    assert_eq!(judge.is_right(Text("A"), Text("a")), Some(false));
    assert_eq!(judge.is_right(Text("02134"), Number(2134.0)), Some(true));
    assert_eq!(judge.is_right(Text("t"), Number(1.0)), Some(false));
}
