//! What the search finds, against brute force and against known concepts.

use std::ops::ControlFlow;

use approx::assert_relative_eq;
use rand::RngExt;

use super::tables::{fit, logistic, table};
use crate::rules::{
    Classes, Conjunction, Description, Feature, Form, InMemory, Interrupted, Label, Literal,
    POINTS_PER_BIT, RampKind, Settings, Table, Test, learn_observed,
};
use crate::{RowSet, code};

/// Such as `a0>0.5 a3=[1]`, for attribute 0 above 0.5 and attribute 3 at level 1.
fn text(when: &Conjunction) -> String {
    let literal = |literal: &Literal| {
        let test = match literal.test {
            Test::Above(cut) => format!(">{}", cut.value),
            Test::AtMost(cut) => format!("<={}", cut.value),
            Test::In(set) => format!("={:?}", Test::levels(set).collect::<Vec<_>>()),
        };
        format!(
            "{}a{}{test}",
            if literal.negated { "!" } else { "" },
            literal.attribute
        )
    };
    when.literals()
        .iter()
        .map(literal)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The bits of two classes, at their own frequencies within `rows` and outside them.
fn label_bits(table: &Table, rows: &RowSet) -> f64 {
    let mut counts = [[0; 2]; 2];
    for (row, label) in table.labels().iter().enumerate() {
        counts[usize::from(rows.contains(row))][label.value as usize] += 1;
    }
    counts
        .iter()
        .map(|counts| code::frequencies(counts).get())
        .sum()
}

#[test]
fn a_rule_of_two_conditions_is_as_good_as_the_best_by_brute_force() {
    for seed in 0..6 {
        let table = table(600, seed, |row, rng| {
            let holds = match seed % 3 {
                0 => row.x[0] > 0.4 && row.x[1] <= 0.7,
                1 => row.x[2] <= 0.6 && row.c[0] == 1,
                _ => row.c[0] != 3 && row.c[1] == 0,
            };
            logistic(if holds { 1.5 } else { -1.5 }, rng)
        });
        let (space, values) = (table.space(), table.values());
        let tests = |attribute: usize| match space.ordered(attribute) {
            Some(ordered) => ordered.cuts.iter().map(|&cut| Test::Above(cut)).collect(),
            None => (0..4).map(|level| Test::In(2 << level)).collect::<Vec<_>>(),
        };
        let covers: Vec<RowSet> = (0..5)
            .flat_map(|attribute| {
                tests(attribute)
                    .into_iter()
                    .map(move |test| Literal::new(attribute, test))
            })
            .flat_map(|literal| [literal.rows(&values), !&literal.rows(&values)])
            .collect();
        let pairs = covers
            .iter()
            .enumerate()
            .flat_map(|(i, a)| covers[i..].iter().map(move |b| a & b));
        let best = pairs
            .map(|rows| label_bits(&table, &rows))
            .fold(f64::INFINITY, f64::min);

        let settings = Settings {
            form: Form::List,
            max_conditions: Some(2),
            ..Settings::default()
        };
        let found = fit(&table, &Classes::new(2), &settings).length.labels;
        // The list may give up a few bits of the labels to share one error rate.
        assert!(found <= best + 4.0, "seed {seed}: {found} against {best}");
    }
}

#[test]
fn a_planted_formula_is_found_exactly_in_stages() {
    let table = table(15_000, 1, |row, rng| {
        let holds = row.x[0] > 0.5 && row.c[0] == 1 || row.x[1] <= 0.3 && row.x[2] > 0.6;
        Label::class(usize::from(holds != rng.random_bool(0.1)))
    });
    let Description::List(list) = fit(&table, &Classes::new(2), &Settings::default()).description
    else {
        panic!("it is no list");
    };
    let mut rules: Vec<String> = list.rules.iter().map(|rule| text(&rule.when)).collect();
    rules.sort();
    assert_eq!(rules, ["a0>0.5 a3=[1]", "a1<=0.3 a2>0.6"]);
    assert_relative_eq!(list.otherwise[1], 0.1, epsilon = 0.01);
}

#[test]
fn a_planted_scorecard_is_found_with_its_points() {
    let table = table(8000, 2, |row, rng| {
        logistic(4.0 * row.x[0] - 3.0 + 1.5 * f64::from(row.c[1] == 2), rng)
    });
    let Description::Scorecard(card) =
        fit(&table, &Classes::new(2), &Settings::default()).description
    else {
        panic!("it is no card");
    };
    let [ramp, level] = &card.lines[..] else {
        panic!("{card:?}");
    };
    assert!(
        matches!(ramp.feature, Feature::Ramp(ramp) if ramp.attribute == 0 && ramp.kind != RampKind::Part)
    );
    assert!(text(level.feature.when().unwrap()).ends_with("a4=[2]"));
    let nats = |points: f64| points / POINTS_PER_BIT * std::f64::consts::LN_2;
    assert_relative_eq!(nats(ramp.points[0].1), 4.0, max_relative = 0.15);
    assert_relative_eq!(nats(level.points[0].1.abs()), 1.5, max_relative = 0.15);
}

#[test]
fn labels_that_are_pure_noise_get_no_rule() {
    for seed in 0..10 {
        let table = table(300, seed, |_, rng| Label::class(rng.random_range(0..3)));
        let outcome = fit(&table, &Classes::new(3), &Settings::default());
        assert!(matches!(outcome.description, Description::List(list) if list.rules.is_empty()));
        assert!(outcome.nearest.is_some());
    }
}

#[test]
fn an_observer_stops_the_search() {
    let table = table(300, 1, |row, rng| logistic(4.0 * row.x[0] - 2.0, rng));
    let (space, loss) = (table.space(), Classes::new(2));
    let rows = &mut InMemory::new(&table, &space, &loss);
    let outcome = learn_observed(&space, rows, &loss, &Settings::default(), &mut |_| {
        ControlFlow::Break(())
    });
    assert_eq!(outcome, Err(Interrupted::Stopped));
}
