use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Formula, Test};
use crate::logic::{Cell, Field, Kind};

const TEXTS: [&str; 4] = ["a", "or", "it's \"b\"\\\n\u{1b}", "007"];

/// Two numeric columns, then two of texts.
pub(crate) fn fields() -> Vec<Field> {
    let names = ["x", "2 \"y\"\n", "c", "not"];
    let kinds = [
        Kind::Numeric,
        Kind::Numeric,
        Kind::Categorical,
        Kind::Categorical,
    ];
    let field = |(name, kind): (&str, Kind)| Field::new(name, kind);
    names.into_iter().zip(kinds).map(field).collect()
}

/// Every row that a random formula can tell apart.
pub(crate) fn rows() -> Vec<[Cell<'static>; 4]> {
    let numbers = [-1.0, 0.0, 0.5, 1.0, 2.0].map(Cell::Number);
    let numbers = [&numbers[..], &[Cell::Missing]].concat();
    let texts = [
        &TEXTS.map(Cell::Text)[..],
        &[Cell::Text("new"), Cell::Missing],
    ]
    .concat();
    let row = |i: usize| {
        [
            numbers[i % 6],
            numbers[i / 6 % 6],
            texts[i / 36 % 6],
            texts[i / 216],
        ]
    };
    (0..6 * 216).map(row).collect()
}

pub(crate) fn random_formula(rng: &mut StdRng, depth: usize) -> Formula {
    let choice = if depth == 0 {
        0
    } else {
        rng.random_range(0..6)
    };
    let count = rng.random_range(0..5);
    let mut parts = || (0..count).map(|_| random_formula(rng, depth - 1)).collect();
    match choice {
        1 | 2 => Formula::And(parts()),
        3 | 4 => Formula::Or(parts()),
        5 => Formula::Not(Box::new(random_formula(rng, depth - 1))),
        _ => {
            let column = rng.random_range(0..4);
            let cut = f64::from(rng.random_range(-1..=1));
            let test = match (column, rng.random_range(0..7)) {
                (_, 0) => Test::Missing,
                (0 | 1, 1..=3) => Test::Above(cut),
                (0 | 1, _) => Test::AtMost(cut),
                _ => Test::In(
                    TEXTS
                        .sample(rng, 1 + count / 2)
                        .map(|&text| text.into())
                        .collect(),
                ),
            };
            Formula::is(column, test)
        }
    }
}

#[test]
fn printing_parsing_and_simplifying_keep_the_meaning() {
    let (fields, rows) = (fields(), rows());
    let mut rng = StdRng::seed_from_u64(1);
    for _ in 0..1500 {
        let formula = random_formula(&mut rng, 3);
        let text = formula.display(&fields).to_string();
        assert!(!text.contains(char::is_control), "{text}");
        let (parsed, simple) = (
            Formula::parse(&text, &fields).unwrap(),
            formula.simplified(),
        );
        assert_eq!(parsed.conditions(), formula.conditions(), "{text}");
        assert!(simple.conditions() <= formula.conditions(), "{text}");
        for row in &rows {
            assert_eq!(
                [parsed.holds(row), simple.holds(row)],
                [formula.holds(row); 2],
                "{text}"
            );
        }
    }
}

#[test]
fn ranges_and_sets_merge() {
    let fields = fields();
    for (long, short) in [
        ("1 < x <= 2 OR 2 < x <= 3.5", "1 < x <= 3.5"),
        (
            "x <= 5 AND c = a AND x > 1 AND x <= 3",
            "1 < x <= 3 AND c = a",
        ),
        (
            "c = a AND x <= 1 OR c = a AND 1 < x <= 2",
            "c = a AND x <= 2",
        ),
        ("c = a OR x > 1 OR c = b", "c IN (a, b) OR x > 1"),
        ("c != a AND c != b", "c NOT IN (a, b)"),
        ("x > 1 OR x > 1 AND c = a", "x > 1"),
        ("x > 1 OR x <= 1", "x IS NOT EMPTY"),
        ("x > 2 AND c = a AND x <= 1", "FALSE"),
        ("x > 1 OR x IS EMPTY", "x > 1 (or empty)"),
        ("not not (x > 1e-9)", "x > 1e-9"),
    ] {
        let simple = Formula::parse(long, &fields).unwrap().simplified();
        assert_eq!(simple.display(&fields).to_string(), short);
    }
}

#[test]
fn tests_are_read_as_people_write_them() {
    let fields = fields();
    for (typed, printed) in [
        ("x>=3 and c == 'a'", "x >= 3 AND c = a"),
        ("0 <= x < 0.1 or c is “a b”", "0 <= x < 0.1 OR c = \"a b\""),
        ("x = 2 # exactly", "2 <= x <= 2"),
        ("c <> a", "c != a"),
        ("NOT (x > 1 AND c = a)", "x <= 1 (or empty) OR c != a"),
        ("NOT (x <= 1 OR x > 2)", "1 < x <= 2 (or empty)"),
    ] {
        let formula = Formula::parse(typed, &fields).unwrap();
        assert_eq!(formula.display(&fields).to_string(), printed);
    }
    let from_three = Formula::parse("x >= 3", &fields).unwrap();
    let holds = |number| from_three.holds(&[Cell::Number(number)]);
    assert_eq!([holds(2.999_999_999_999_999_6), holds(3.0)], [false, true]);
}

#[test]
fn an_interval_is_two_conditions_and_a_set_is_its_size() {
    let formula = Formula::parse("1 < x <= 2 AND c IN (a, b, d)", &fields()).unwrap();
    assert_eq!(formula.conditions(), 5);
}

#[test]
fn a_bad_formula_is_refused_where_it_goes_wrong() {
    for (text, position, problem) in [
        ("x > 1 AND z > 2", 11, "no column \"z\""),
        ("c > 1", 1, "holds texts"),
        ("x > nan", 5, "a number"),
        ("c = \"a", 5, "never closed"),
        ("x > 1 c = a", 7, "expected AND"),
        ("x ~ 1", 3, "expected a test"),
        ("", 1, "expected a column"),
        (&"(".repeat(100_000), 66, "nests"),
    ] {
        let error = Formula::parse(text, &fields()).unwrap_err();
        assert!(
            error.column == position && error.problem.contains(problem),
            "{error}"
        );
    }
}

#[test]
fn a_damaged_formula_is_refused_or_prints_back() {
    let fields = fields();
    let mut rng = StdRng::seed_from_u64(2);
    for _ in 0..3000 {
        let text = random_formula(&mut rng, 2).display(&fields).to_string();
        let mut text: Vec<char> = text.chars().collect();
        let place = rng.random_range(0..text.len());
        text[place] = *['"', '\\', '(', ')', ' ', 'é', '<', ',', '1']
            .choose(&mut rng)
            .unwrap();
        if let Ok(formula) = Formula::parse(&String::from_iter(text), &fields) {
            let again = Formula::parse(&formula.display(&fields).to_string(), &fields).unwrap();
            assert_eq!(again.conditions(), formula.conditions());
        }
    }
}
