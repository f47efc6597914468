use std::ops::ControlFlow;

use approx::assert_relative_eq;
use evidence_math::Risk;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::logic::formula::tests::rows;
use crate::logic::learn::{Form, Settings, learn};
use crate::logic::model::tests::{formula, list, model, random_model, table};
use crate::logic::{Body, Cell, Column, Model, Table, Values};

fn labels(classes: &[impl ToString], codes: impl IntoIterator<Item = u32>) -> Labels {
    let levels = classes.iter().map(ToString::to_string).collect();
    Labels::with_classes(
        "y".into(),
        Categories {
            levels,
            codes: codes.into_iter().collect(),
        },
    )
    .unwrap()
}

fn go_on<T>(_: T) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn fit(table: &Table, labels: &Labels, settings: &Settings) -> Model {
    learn(table, labels, settings, &mut go_on).unwrap().model
}

/// The probability of the second class, given a row.
type Concept = fn(&[f64]) -> f64;

const FORMULA: Concept = |x| {
    if x[0] > 0.5 && x[1] > 0.3 || x[2] > 0.8 {
        0.9
    } else {
        0.1
    }
};
const CONCEPTS: [Concept; 4] = [
    FORMULA,
    |_| 0.5,
    |x| 1.0 / (1.0 + (6.0 - 4.0 * (x[0] + x[1] + x[2])).exp()),
    // Five columns, each about as weak as a rule can be and still be found.
    |x| 0.1 + 0.16 * x.iter().filter(|&&x| x > 0.5).count() as f64,
];

fn sample(concept: Concept, rows: usize, rng: &mut StdRng) -> (Table, Labels) {
    let cells: Vec<[f64; 5]> = (0..rows).map(|_| rng.random()).collect();
    let column = |index: usize| Column {
        name: format!("x{index}"),
        values: Values::Numeric(cells.iter().map(|row| row[index]).collect()),
    };
    let codes = cells
        .iter()
        .map(|row| u32::from(rng.random_bool(concept(row))));
    (
        Table::new(rows, (0..5).map(column).collect()).unwrap(),
        labels(&["no", "yes"], codes),
    )
}

#[test]
fn a_rule_claims_the_rows_for_which_it_fires() {
    let table = table(&rows().repeat(4));
    let mut rng = StdRng::seed_from_u64(6);
    let lists = std::iter::repeat_with(|| random_model(&mut rng))
        .filter(|model| model.rule_list().is_some());
    for model in lists.take(20) {
        let code = |row: u32| {
            if row.is_multiple_of(11) {
                Categories::MISSING
            } else {
                row / 5 % model.classes().len() as u32
            }
        };
        let weights = (0..table.rows()).map(|row| (row % 7) as f64).collect();
        let labels = labels(model.classes(), (0..table.rows() as u32).map(code))
            .weighted(weights)
            .unwrap();
        let mut counts = vec![(0, 0); model.rules() + 1];
        let bound = model.bind(&table).unwrap();
        let mut cursor = bound.cursor();
        for row in (0..table.rows()).filter(|row| row % 11 != 0 && row % 7 != 0) {
            let said = cursor.predict(row);
            for rule in said
                .fired
                .iter()
                .copied()
                .chain(said.fired.is_empty().then_some(model.rules()))
            {
                counts[rule].0 += 1;
                counts[rule].1 += u64::from(said.class as u32 != code(row as u32));
            }
        }
        let Claims { rules, otherwise } = model.claims(&table, &labels, Risk::default()).unwrap();
        assert_eq!(
            Vec::from_iter(
                rules
                    .iter()
                    .chain(&otherwise)
                    .map(|claim| (claim.rows, claim.errors))
            ),
            counts
        );
    }
}

/// A hundred rows each with `x` at 2, 1 and 0, whose labels are the classes 2, 1 and 0.
fn claims_on_steps(body: Body) -> Claims {
    let steps = (0..300).map(|row| 2 - row / 100);
    let rows: Vec<_> = steps
        .clone()
        .map(|x| {
            [
                Cell::Number(x.into()),
                Cell::Missing,
                Cell::Missing,
                Cell::Missing,
            ]
        })
        .collect();
    let classes = ["a", "b", "c"];
    model(&classes, body)
        .claims(&table(&rows), &labels(&classes, steps), Risk::default())
        .unwrap()
}

#[test]
fn a_rule_pays_for_itself_its_class_and_the_rules_above_it() {
    let claims = claims_on_steps(list([(formula("x > 1"), 2), (formula("x > 0"), 1)], 3));
    // With no error in n rows, the bound is the n-th root of the risk. There are 3 kinds of claim
    // and 3 classes, each formula is one in 1,024, and "none above" is 1 in 2, "one above" 1 in 6.
    let bound = |choices: f64| (0.05 / (9.0 * choices)).powf(0.01);
    assert_relative_eq!(
        claims.rules[0].reliability,
        bound(2.0 * 1024.0),
        epsilon = 1e-12
    );
    assert_relative_eq!(
        claims.rules[1].reliability,
        bound(6.0 * 1024.0 * 1024.0),
        epsilon = 1e-12
    );
}

#[test]
fn stated_reliabilities_hold_in_95_of_100_simulations() {
    const RUNS: usize = 60;
    let mut rng = StdRng::seed_from_u64(7);
    let mut claims_made = 0;
    for concept in CONCEPTS {
        let (new_table, new_labels) = sample(concept, 20_000, &mut rng);
        let (mut rules_failed, mut models_failed, mut slack) = (0, 0, 0.0);
        for run in 0..RUNS {
            let (table, labels) = sample(concept, 200, &mut rng);
            let form = [Form::Formula, Form::Scorecard, Form::Auto][run % 3];
            let (settings, risk) = (
                Settings {
                    form,
                    ..Settings::default()
                },
                Risk::default(),
            );
            let model = fit(&table, &labels, &settings);

            let claims = |table, labels| {
                let Claims { rules, otherwise } = model.claims(table, labels, risk).unwrap();
                rules.into_iter().chain(otherwise)
            };
            let mut pairs = claims(&table, &labels).zip(claims(&new_table, &new_labels));
            rules_failed += usize::from(pairs.any(|(stated, new)| {
                ((new.rows - new.errors) as f64) < stated.reliability * new.rows as f64
            }));
            claims_made += claims(&table, &labels)
                .filter(|claim| claim.reliability > 0.5)
                .count();

            let stated = validate(
                &model,
                &table,
                &labels,
                &settings,
                Folds::Auto,
                risk,
                &mut go_on,
            )
            .unwrap();
            let said = model.predict(&new_table).unwrap().classes;
            let right = said
                .iter()
                .zip(new_labels.codes())
                .filter(|(a, b)| a == b)
                .count();
            models_failed += usize::from((right as f64) < stated.reliability * said.len() as f64);
            slack += (stated.accuracy - stated.reliability) / RUNS as f64;
        }
        assert!(
            rules_failed.max(models_failed) * 20 <= RUNS,
            "{rules_failed} {models_failed}"
        );
        assert!(slack < 0.18, "the bound is {slack} below the estimate");
    }
    assert!(claims_made > RUNS, "bounds of nothing would always hold");
}

#[test]
fn validation_counts_each_row_once_even_where_a_class_has_one_row() {
    let column = Column {
        name: "x".into(),
        values: Values::Numeric(vec![1.0; 10]),
    };
    let table = Table::new(10, vec![column]).unwrap();
    let labels = labels(&["rare", "usual"], (0..10).map(|row| u32::from(row > 0)));
    let settings = Settings::default();
    let model = fit(&table, &labels, &settings);
    let found = validate(
        &model,
        &table,
        &labels,
        &settings,
        Folds::Exactly(99),
        Risk::default(),
        &mut go_on,
    )
    .unwrap();
    assert_eq!(
        (found.folds, &found.confusion[..]),
        (10, &[vec![0, 1], vec![0, 9]][..])
    );
    assert_eq!(
        (
            found.accuracy,
            found.baseline_accuracy,
            &*found.baseline_class
        ),
        (0.9, 0.9, "usual")
    );
    let figures = found
        .classes
        .iter()
        .map(|class| (class.recall, class.precision));
    assert_eq!(
        Vec::from_iter(figures),
        [(Some(0.0), None), (Some(1.0), Some(0.9))]
    );
}

#[test]
fn a_large_table_is_validated_with_one_more_fit() {
    let deal = folds::Deal::new(
        &labels(&["a", "b"], (0..50_000).map(|row| u32::from(row % 10 == 0))),
        Folds::Auto,
        0,
    );
    let held = deal.rows(0, true);
    assert_eq!(
        (
            deal.tested,
            held.len(),
            held.iter().filter(|row| *row % 10 == 0).count()
        ),
        (1, 10_000, 1000)
    );
    assert!(
        deal.rows(0, false)
            .iter()
            .all(|row| held.binary_search(row).is_err())
    );
}

#[test]
fn the_flipped_labels_are_the_suspects_and_noise_has_none() {
    let mut rng = StdRng::seed_from_u64(8);
    let settings = Settings::default();
    let find = |table: &Table, labels: &Labels, all| {
        suspects(
            &fit(table, labels, &settings),
            table,
            labels,
            &settings,
            all,
            &mut go_on,
        )
        .unwrap()
    };
    let (table, clean) = sample(|x| FORMULA(x).round(), 1000, &mut rng);
    let flipped = |row: usize| row % 10 == 3;
    let codes = clean
        .codes()
        .iter()
        .enumerate()
        .map(|(row, code)| code ^ u32::from(flipped(row)));
    let noisy = labels(clean.classes(), codes);
    let found = find(&table, &noisy, false);
    let right = found.iter().filter(|suspect| flipped(suspect.row)).count();
    assert!(
        right >= 95 && found.len() <= 115,
        "{right} of {}",
        found.len()
    );
    assert!(found.is_sorted_by_key(|suspect| suspect.probability));
    assert_eq!(find(&table, &noisy, true).len(), 1000);

    let (table, random) = sample(|_| 0.3, 500, &mut rng);
    assert_eq!(find(&table, &random, false), []);
}
