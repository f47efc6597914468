//! Models in use, checked on generated rows that keep or break their promises.

use domains::logic::check::{Check, Checked, Finding, Promise};
use domains::logic::learn::{Labels, Settings, learn};
use domains::logic::{Categories, Column, Dataset, Hints, Model, Split, Table, Values};
use evidence_math::Risk;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

use crate::rows::{numbers, seeded};

/// The columns that a model may read, and the target, which is called `y`.
type Rows = (Vec<Column>, Vec<f64>);

fn normal(rng: &mut StdRng) -> f64 {
    rng.sample(rand_distr::StandardNormal)
}

/// Standard normal numbers, each with this correlation to the one before.
fn wandering(rng: &mut StdRng, rows: usize, memory: f64) -> Vec<f64> {
    let mut last = normal(rng);
    let next = |_| {
        last = memory * last + (1.0 - memory * memory).sqrt() * normal(rng);
        last
    };
    (0..rows).map(next).collect()
}

fn learned((columns, y): Rows, are_classes: bool) -> (Model, Promise) {
    let table = Table::new(y.len(), columns).unwrap();
    let labels = match are_classes {
        true => Labels::new("y".into(), Categories::from_numbers(&y)),
        false => Labels::of_amounts("y".into(), y),
    };
    let dataset = Dataset::new(table, labels.unwrap()).unwrap();
    let fit = learn(&dataset, &Settings::default()).unwrap();
    let findings = fit.findings(fit.validate(Split::Auto).ok()).unwrap();
    let promise = Promise::of(&findings).about(fit.model(), dataset.table());
    (fit.into_model(), promise)
}

fn checked((model, promise): &(Model, Promise), (mut columns, y): Rows) -> Checked {
    let rows = y.len();
    columns.push(numbers("y", y));
    let table = Table::new(rows, columns).unwrap();
    let (hints, no_rows) = (Hints::default(), table.take(&[]));
    let mut check = Check::new(
        model.clone(),
        promise.clone(),
        &hints,
        Risk::default(),
        &no_rows,
    );
    check.observe(&table).unwrap();
    check.report()
}

/// In how many of so many `runs` something `holds`.
fn times(runs: usize, mut holds: impl FnMut() -> bool) -> usize {
    (0..runs).filter(|_| holds()).count()
}

/// A class with this `share`, and a signal of it with an AUC of 0.8 whose noise has a `memory`.
fn payments(rng: &mut StdRng, rows: usize, share: f64, memory: f64) -> Rows {
    let y = Vec::from_iter((0..rows).map(|_| f64::from(rng.random_bool(share))));
    let noise = wandering(rng, rows, memory);
    let signal = y.iter().zip(noise).map(|(y, noise)| 1.19 * y + noise);
    (vec![numbers("signal", signal)], y)
}

/// Amounts of 100 + 20·x, with errors of 10 times the `noise`.
fn sales(rng: &mut StdRng, noise: &[f64]) -> Rows {
    let x = Vec::from_iter(noise.iter().map(|_| rng.random_range(1.0..10.0)));
    let y = x
        .iter()
        .zip(noise)
        .map(|(x, noise)| 100.0 + 20.0 * x + 10.0 * noise);
    let y = y.collect();
    (vec![numbers("x", x)], y)
}

fn wandering_sales(rng: &mut StdRng, rows: usize, memory: f64) -> Rows {
    let noise = wandering(rng, rows, memory);
    sales(rng, &noise)
}

#[test]
fn shuffled_labels_break_a_promise_and_intact_ones_do_not_however_rare_the_class() {
    for (share, rows) in [(0.01, 5000), (0.05, 1000), (0.5, 1000)] {
        let (rng, mut broken) = (&mut seeded(1), [0; 3]);
        for _ in 0..4 {
            let model = learned(payments(rng, 2 * rows, share, 0.0), true);
            let is_broken = |rows| checked(&model, rows).verdict == Finding::Broken;
            broken[0] += times(10, || {
                let (columns, mut y) = payments(rng, rows, share, 0.0);
                y.shuffle(rng);
                is_broken((columns, y))
            });
            broken[1] += times(10, || is_broken(payments(rng, rows, share, 0.0)));
            broken[2] += times(10, || is_broken(payments(rng, rows, share, 0.95)));
        }
        println!("a share of {share}: of 40 shuffled, intact and in runs, {broken:?} are broken");
        assert!(broken[0] >= 36 && broken[1] <= 2 && broken[2] <= 2);
    }
}

#[test]
fn a_join_that_goes_wrong_late_is_found_where_it_did_even_with_no_skill_promised() {
    let rng = &mut seeded(2);
    let (model, promise) = learned(payments(rng, 3000, 0.05, 0.0), true);
    let mut older = serde_json::to_value(&promise).unwrap();
    older.as_object_mut().unwrap().remove("skill").unwrap();
    for (promise, is_older) in [
        (promise, false),
        (serde_json::from_value(older).unwrap(), true),
    ] {
        let model = (model.clone(), promise);
        let (columns, mut y) = payments(rng, 25_000, 0.05, 0.0);
        let intact = checked(&model, (columns.clone(), y.clone()));
        assert!(!intact.failing && intact.classes().unwrap().auc > Some(0.72));
        y[20_000..].shuffle(rng);
        let shortfall = checked(&model, (columns, y)).standings[1]
            .shortfall
            .unwrap();
        let off_by = shortfall.began_at.unwrap().abs_diff(20_000);
        assert!(shortfall.value < 0.0 && off_by < 2000);
        // With no skill promised, these rows are at the edge of what can be shown.
        assert!(is_older || shortfall.detected_at.is_some() && off_by < 500);
    }
}

#[test]
fn errors_that_wander_seldom_break_a_promise_whether_or_not_a_column_is_sorted() {
    let rng = &mut seeded(3);
    let model = learned(wandering_sales(rng, 2000, 0.0), false);
    for (memory, is_sorted) in [(0.97, true), (0.97, false), (0.8, false)] {
        let broken = times(100, || {
            let noise = wandering(rng, 720, memory);
            let mut rows = sales(rng, &noise);
            if is_sorted {
                let x = (0..720).map(|row| f64::from(row / 80) + 1.5);
                let y = x
                    .clone()
                    .zip(noise)
                    .map(|(x, noise)| 100.0 + 20.0 * x + 10.0 * noise);
                rows = (vec![numbers("x", x)], y.collect());
            }
            checked(&model, rows).verdict == Finding::Broken
        });
        println!("a memory of {memory}: {broken} of 100 are broken");
        assert!(broken <= 5);
    }
}

#[test]
fn an_error_that_keeps_growing_breaks_the_promise_and_a_short_series_is_at_least_failing() {
    let rng = &mut seeded(4);
    let model = learned(wandering_sales(rng, 2000, 0.0), false);
    let mut growing = |rows: u32, most: f64| {
        let noise = (0..rows).map(|row| normal(rng) + most * f64::from(row) / f64::from(rows));
        let noise = Vec::from_iter(noise);
        checked(&model, sales(rng, &noise))
    };
    assert_eq!(
        times(20, || growing(2000, 8.0).verdict == Finding::Broken),
        20
    );
    assert_eq!(times(20, || growing(48, 5.0).failing), 20);
}

#[test]
fn a_typo_changes_neither_the_bound_on_the_error_nor_the_total() {
    let rng = &mut seeded(5);
    let model = learned(wandering_sales(rng, 2000, 0.0), false);
    for (row, factor) in [(3, 1000.0), (4090, 10.0), (8999, 0.1)] {
        let (columns, mut y) = wandering_sales(rng, 9000, 0.0);
        y[row] *= factor;
        let errors = checked(&model, (columns, y)).errors().unwrap();
        assert_eq!(errors.mistyped, 1);
        // The mean size of a normal error with a deviation of 10 is 7.98.
        assert!(errors.most_mean_error < Some(8.6) && errors.change.unwrap().abs() < 0.005);
    }
}

#[test]
fn the_bounds_on_a_saving_hold_for_errors_in_runs_and_for_a_model_of_few_rows() {
    let rng = &mut seeded(6);
    for (learned_rows, memory) in [(100, 0.0), (1000, 0.9)] {
        let (mut held, mut width) = (0, 0.0);
        for _ in 0..20 {
            let model = learned(wandering_sales(rng, learned_rows, memory), false);
            held += times(5, || {
                let (columns, y) = wandering_sales(rng, 1000, memory);
                let saved = (columns, y.iter().map(|y| 0.9 * y).collect());
                let (low, high) = checked(&model, saved)
                    .errors()
                    .unwrap()
                    .change_bounds
                    .unwrap();
                width += (high - low) / 100.0;
                (low..high).contains(&-0.1)
            });
        }
        println!("{learned_rows} rows, a memory of {memory}: {held} of 100 hold, {width:.3} wide");
        assert!(held >= 93 && width < 0.07);
    }
}

#[test]
fn a_rule_that_marks_out_a_risk_is_held_to_the_rate_of_that_risk() {
    let rng = &mut seeded(7);
    let mut claims = |rows: usize| {
        let is_young = Vec::from_iter((0..rows).map(|_| rng.random_bool(0.2)));
        let y = is_young
            .iter()
            .map(|&it| f64::from(rng.random_bool(if it { 0.3 } else { 0.03 })));
        let ages = Categories::from_texts(
            is_young
                .iter()
                .map(|&it| Some(if it { "young" } else { "old" })),
        );
        let (name, values) = ("age".into(), Values::Categorical(ages));
        (vec![Column { name, values }], y.collect())
    };
    let (model, promise) = learned(claims(4000), true);
    let mut older = serde_json::to_value(&promise).unwrap();
    for part in older["parts"].as_array_mut().unwrap() {
        part.as_object_mut().unwrap().remove("class").unwrap();
    }
    for promise in [promise, serde_json::from_value(older).unwrap()] {
        for part in checked(&(model.clone(), promise), claims(4000)).parts {
            assert_eq!(part.class.as_deref(), Some("1"));
            assert!((part.rate.unwrap() - part.was.unwrap()).abs() < 0.06);
        }
    }
}

#[test]
fn moderate_drift_is_named_and_a_steady_table_has_none() {
    let rng = &mut seeded(8);
    let mut loans = |rows: usize, [empty, fees, monthly]: [f64; 3]| {
        let mut draw = |share| Vec::from_iter((0..rows).map(|_| f64::from(rng.random_bool(share))));
        let (is_empty, fee, plan) = (draw(empty), draw(fees), draw(monthly));
        let debt = wandering(rng, rows, 0.0);
        let y = (0..rows)
            .map(|row| debt[row] + 3.0 * fee[row] + plan[row] + normal(rng))
            .collect();
        let debt = debt
            .iter()
            .zip(is_empty)
            .map(|(&debt, it)| if it > 0.0 { f64::NAN } else { debt });
        (
            vec![
                numbers("debt", debt),
                numbers("fee", fee),
                numbers("plan", plan),
            ],
            y,
        )
    };
    let model = learned(loans(3000, [0.0, 0.05, 0.55]), false);
    for (shares, drifted) in [
        ([0.07, 0.05, 0.55], "debt"),
        ([0.0, 0.0, 0.55], "fee"),
        ([0.0, 0.05, 0.72], "plan"),
    ] {
        assert_eq!(checked(&model, loans(5000, shares)).drifted, [drifted]);
    }
    assert_eq!(
        times(20, || checked(&model, loans(300, [0.0, 0.05, 0.55]))
            .drifted
            .is_empty()),
        20
    );
    let shifted = checked(&model, loans(8000, [0.0, 0.05, 0.8]));
    // 0.25·ln(0.8/0.55) + 0.25·ln(0.45/0.2) = 0.296
    assert!((shifted.column_psi["plan"] - 0.296).abs() < 0.06);
    assert!(shifted.column_psi["debt"] < 0.01 && shifted.psi > Some(0.02));
}
