//! Bounds hold on new units and on later rows, in seeded simulations.

use domains::logic::learn::{Form, Settings, learn};
use domains::logic::{Dataset, Hints, Split, Table};
use evidence_math::Risk;
use rand::RngExt;
use rand::rngs::StdRng;
use rand_distr::StandardNormal;

use crate::rows::{labels, numbers, seeded};

const RUNS: u64 = 40;

fn normal(rng: &mut StdRng) -> f64 {
    rng.sample(StandardNormal)
}

/// Rows in groups of these sizes. A group has an `age`, and a leaning that no column shows.
fn groups(
    sizes: impl Iterator<Item = usize>,
    is_named: bool,
    rng: &mut StdRng,
) -> (Table, Vec<usize>) {
    let (mut cells, mut classes) = (Vec::new(), Vec::new());
    for (group, size) in sizes.enumerate() {
        let (age, leaning) = (normal(rng), normal(rng));
        for _ in 0..size {
            let dose = normal(rng);
            cells.push([age, dose, group as f64]);
            classes.push(usize::from(
                0.5 * age + dose + leaning + 0.3 * normal(rng) > 0.0,
            ));
        }
    }
    let names = ["age", "dose", "id"]
        .into_iter()
        .enumerate()
        .take(2 + usize::from(is_named));
    let columns = names.map(|(index, name)| numbers(name, cells.iter().map(|row| row[index])));
    (
        Table::new(classes.len(), columns.collect()).unwrap(),
        classes,
    )
}

/// Of all runs, those in which the model's bound failed, those in which a rule's did, and by how much
/// the model's bound was below the truth on average.
fn simulate(sizes: impl Fn(&mut StdRng) -> Vec<usize>, is_named: bool) -> (u64, u64, f64) {
    let (table, classes) = groups([1; 8000].into_iter(), is_named, &mut seeded(0));
    let hints = Hints {
        independent: true,
        ..Hints::default()
    };
    let new = Dataset::with_hints(table, labels(classes), &hints).unwrap();
    let (mut models, mut rules, mut slack) = (0, 0, 0.0);
    for run in 1..=RUNS {
        let rng = &mut seeded(run);
        let (table, classes) = groups(sizes(rng).into_iter(), is_named, rng);
        let rows = Dataset::new(table, labels(classes)).unwrap();
        let form = if run % 2 == 0 {
            Form::Formula
        } else {
            Form::Auto
        };
        let fit = learn(
            &rows,
            &Settings {
                form,
                ..Settings::default()
            },
        )
        .unwrap();
        let gap = fit.test(&new).unwrap().classes().unwrap().accuracy
            - fit.validate(Split::Auto).unwrap().reliability;
        (models, slack) = (models + u64::from(gap < 0.0), slack + gap / RUNS as f64);
        let (stated, real) = (
            fit.claims().unwrap(),
            new.claims(fit.model(), Risk::default()).unwrap(),
        );
        let mut pairs = stated.rules.iter().zip(&real.rules);
        rules += u64::from(pairs.any(|(stated, real)| real.rate < Some(stated.reliability)));
    }
    (models, rules, slack)
}

#[test]
fn bounds_hold_for_groups_of_unequal_size() {
    let sizes = |rng: &mut StdRng| {
        (0..60)
            .map(|_| (1.5 + normal(rng)).exp().ceil() as usize)
            .collect()
    };
    let (models, rules, slack) = simulate(sizes, true);
    assert!(
        models.max(rules) * 20 <= RUNS && slack < 0.2,
        "{models} {rules} {slack}"
    );
}

#[test]
fn bounds_hold_for_few_groups() {
    let (models, rules, slack) = simulate(|_| vec![50; 8], true);
    assert!(
        models.max(rules) * 20 <= RUNS && slack < 0.5,
        "{models} {rules} {slack}"
    );
}

#[test]
fn bounds_hold_for_runs_that_no_column_names() {
    let sizes = |rng: &mut StdRng| (0..40).map(|_| rng.random_range(3..25)).collect();
    let (models, rules, slack) = simulate(sizes, false);
    assert!(
        models.max(rules) * 20 <= RUNS && slack < 0.3,
        "{models} {rules} {slack}"
    );
}

#[test]
fn a_fold_that_learns_from_a_part_of_a_large_table_gives_a_close_bound() {
    let [seen, new] = [(120_000, 1), (100_000, 2)].map(|(rows, seed)| {
        let (table, classes) = groups(std::iter::repeat_n(1, rows), false, &mut seeded(seed));
        Dataset::new(table, labels(classes)).unwrap()
    });
    let fit = learn(&seen, &Settings::default()).unwrap();
    let real = fit.test(&new).unwrap().classes().unwrap().accuracy;
    let bound = fit.validate(Split::default()).unwrap().reliability;
    assert!((real - 0.015..real).contains(&bound), "{bound} for {real}");
}
