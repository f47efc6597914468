//! A key that may be a category is fitted last, what learning found applies to later tables, and
//! columns that give the label away are named.

use domains::logic::learn::{Labels, Reason, Settings, learn};
use domains::logic::partitions::{self, Answer, Partition, Request};
use domains::logic::{Dataset, Findings, Hints, Model, Relation, Split, Table};
use evidence_math::Risk;
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::rows::{dataset, labels, numbers, seeded};
use crate::units::{in_turn, texts, uniform};

/// Twelve years of these states. Sales are 1,000, and 200 more for each unit of income, but for a
/// level of each state's own, with a deviation of 40, and noise with one of 5.
fn sales(states: std::ops::Range<usize>, seed: u64) -> (Table, Labels) {
    let (mut rng, who) = (seeded(seed), Vec::from_iter(states.flat_map(|it| [it; 12])));
    let mut normal = || rng.sample::<f64, _>(StandardNormal);
    let of_state = |state: usize, which: u64| -> f64 {
        seeded(2 * state as u64 + which).sample(StandardNormal)
    };
    let income = |&state: &usize| of_state(state, 0) + 0.3 * normal();
    let income = Vec::from_iter(who.iter().map(income));
    let sold = |(&state, income): (&usize, &f64)| {
        1000.0 + 200.0 * income + 40.0 * of_state(state, 1) + 5.0 * normal()
    };
    let sold = who.iter().zip(&income).map(sold).collect();
    let columns = vec![
        texts("state", who.clone()),
        numbers("wave", (0..who.len()).map(|row| (row % 12) as f64)),
        numbers("income", income),
    ];
    let table = Table::new(who.len(), columns).unwrap();
    (table, Labels::of_amounts("sales".into(), sold).unwrap())
}

fn median_error(model: &Model, (table, labels): &(Table, Labels)) -> f64 {
    let bound = model.bind(table).unwrap();
    let mut cursor = bound.cursor();
    let error =
        |(row, sold): (usize, &f64)| (cursor.predict(row).amount.unwrap().prediction - sold).abs();
    let mut errors = Vec::from_iter(labels.amounts().unwrap().iter().enumerate().map(error));
    errors.sort_by(f64::total_cmp);
    errors[errors.len() / 2]
}

fn findings(rows: &Dataset) -> Findings {
    let fit = learn(rows, &Settings::default()).unwrap();
    fit.findings(fit.validate(Split::Auto).ok()).unwrap()
}

#[test]
fn a_new_key_gets_the_general_effects_and_a_known_one_its_own_level_too() {
    let (table, labels) = sales(0..40, 1);
    let rows = Dataset::new(table, labels).unwrap();
    assert_eq!(rows.unit_summary().unclear.as_deref(), Some("state"));
    let model = learn(&rows, &Settings::default()).unwrap().into_model();
    // The best possible are 0.67 deviations: 27 for new states, and 3.4 for known ones.
    let [new, known] = [100..300, 0..40].map(|states| median_error(&model, &sales(states, 2)));
    assert!(new < 40.0 && known < 10.0, "{new} {known} for {model}");
}

#[test]
fn partitions_give_a_key_the_offsets_of_the_whole_table() {
    let (table, labels) = sales(0..30, 3);
    let mut parts = [(0, 0..125), (1, 125..360)].map(|(number, rows)| {
        let sold = labels.amounts().unwrap()[rows.clone()].to_vec();
        let rows = table.take(&Vec::from_iter(rows.map(|row| row as u32)));
        Partition::new(
            number,
            rows,
            Labels::of_amounts("sales".into(), sold).unwrap(),
        )
        .unwrap()
    });
    let mut ask = |request: &Request| {
        let answers = parts.iter_mut().map(|part| part.answer(request));
        let merged = answers.reduce(|all, later| Answer::merge(all?, later?));
        Ok(merged.unwrap().unwrap().digest(request).unwrap())
    };
    let (hints, settings) = (Hints::default(), Settings::default());
    let (spread, _) = partitions::learn(&mut ask, &hints, &settings, Risk::default()).unwrap();
    let whole = Dataset::new(table, labels).unwrap();
    let whole = learn(&whole, &settings).unwrap().into_model();
    assert!(whole.used_columns().contains(&0), "{whole}");
    assert_eq!(spread.to_string(), whole.to_string());
}

#[test]
fn a_test_table_counts_the_keys_that_learning_found_however_few_it_has() {
    let stores = |name: &str, count: usize, wrong: usize| {
        let (who, x) = (in_turn(count, 20), uniform(20 * count, &mut seeded(4)));
        let class = |(x, store): (&f64, &usize)| usize::from(*x > 0.5 || *store < wrong);
        let classes = x.iter().zip(&who).map(class).collect();
        let who = who.into_iter().map(|store| store + 100 * count);
        dataset(vec![texts(name, who), numbers("x", x)], classes)
    };
    for name in ["store_id", "plant"] {
        let (old, new) = (stores(name, 60, 15), stores(name, 15, 0));
        assert_eq!(new.unit_summary().kind, Relation::Independent);
        let tested = learn(&old, &Settings::default())
            .unwrap()
            .test(&new)
            .unwrap();
        // Fifteen trials without an error show no more than 0.05^(1/15).
        assert!(tested.reliability < 0.82, "{name}: {tested}");
    }
}

#[test]
fn keys_that_are_given_beside_the_table_make_its_units_and_no_column() {
    let table = Table::new(200, vec![numbers("x", uniform(200, &mut seeded(5)))]).unwrap();
    let with = |keys: Vec<usize>| {
        let classes = labels((0..200).map(|row| row % 2));
        Dataset::with_groups(
            table.clone(),
            classes,
            &Hints::default(),
            texts("", keys).values,
        )
    };
    let rows = with(in_turn(20, 10)).unwrap();
    assert_eq!(
        (rows.unit_summary().count, rows.table()),
        (Some(20), &table)
    );
    assert!(with(in_turn(20, 9)).is_err());
}

#[test]
fn a_serial_number_is_no_feature_of_a_table_that_is_sorted_by_it_but_a_measurement_is() {
    for (step, is_serial) in [(2.0, true), (500.0, false)] {
        let rising = numbers("ref", (0..400).map(|row| 7000.0 + step * f64::from(row)));
        let columns = vec![rising, numbers("x", uniform(400, &mut seeded(6)))];
        let rows = dataset(columns, in_turn(2, 200));
        let fit = learn(&rows, &Settings::default()).unwrap();
        let left_out = fit.learned().left_out.first().map(|out| out.reason);
        assert_eq!(left_out, is_serial.then_some(Reason::RowNumber));
    }
}

#[test]
fn a_count_that_is_named_like_a_thing_is_no_key() {
    let mut rng = seeded(7);
    let sizes = Vec::from_iter((0..1000).map(|_| rng.random_range(1..9)));
    let classes = sizes
        .iter()
        .map(|&size| usize::from(rng.random_range(0..9) < size));
    let classes = classes.collect();
    let rows = dataset(
        vec![numbers("family", sizes.into_iter().map(f64::from))],
        classes,
    );
    assert_eq!(rows.unit_summary().kind, Relation::Independent);
}

#[test]
fn runs_are_held_out_from_anywhere_with_the_figure_for_single_rows_beside_theirs() {
    let mut rng = seeded(8);
    let (leanings, x) = (uniform(50, &mut rng), uniform(1000, &mut rng));
    let classes = (0..1000).map(|row| usize::from(x[row] + leanings[row / 20] > 1.0));
    let rows = dataset(vec![numbers("x", x.clone())], classes.collect());
    assert_eq!(rows.unit_summary().kind, Relation::Runs);
    let tested = findings(&rows).validation.unwrap();
    assert_eq!(tested.rows, 1000);
    assert!(tested.alternative.unwrap().reliability > tested.reliability);
}

#[test]
fn columns_that_are_filled_in_after_the_outcome_are_leaks_and_an_exact_rule_of_two_is_none() {
    let mut rng = seeded(9);
    let [a, b, luck] = [(); 3].map(|()| uniform(600, &mut rng));
    let classes = Vec::from_iter((0..600).map(|row| usize::from(a[row] > luck[row])));
    let invoice =
        |row: usize| [f64::NAN, b[row]][usize::from(classes[row] == 1 && !row.is_multiple_of(5))];
    let columns = vec![
        numbers("a", a.clone()),
        numbers("invoice", (0..600).map(invoice)),
        texts("cause", (0..600).map(|row| classes[row] * (1 + row % 4))),
    ];
    let found = findings(&dataset(columns, classes));
    assert_eq!(found.leaks, ["invoice", "cause"]);
    let without = found.validation.unwrap().without_leaks.unwrap();
    // Without them, the best rule is right three times in four.
    assert!(
        (0.68..0.8).contains(&without.classes().unwrap().accuracy),
        "{without}"
    );

    let both = (0..600)
        .map(|row| usize::from(a[row] > 0.5 && b[row] > 0.3))
        .collect();
    let exact = findings(&dataset(vec![numbers("a", a), numbers("b", b)], both));
    assert!(exact.leaks.is_empty() && exact.accuracy > Some(0.98));
}
