//! Targets that are amounts.

use domains::logic::learn::{Form, Labels, LearnError, Settings, are_amounts, learn};
use domains::logic::partitions::{self, Answer, Partition, Request};
use domains::logic::{Dataset, Effects, Estimate, Hints, Model, ModelForm, Notation, Split, Table};
use evidence_math::Risk;
use rand::RngExt;
use rand::rngs::StdRng;

use crate::rows::{Row, numbers, seeded, table};
use domains::logic::Performance;

/// The amount of a row, given a standard normal error.
type Law = fn(&Row, f64, &mut StdRng) -> f64;

const ADDING: Law =
    |Row { x, c }, error, _| 500.0 + 300.0 * x[0] + 140.0 * f64::from(c[0] == "a") + 20.0 * error;
const MULTIPLYING: Law = |Row { x, c }, error, _| {
    100.0 * (2.0 * x[0] + 0.1 * error).exp() * if c[0] == "a" { 1.5 } else { 1.0 }
};

fn normal(rng: &mut StdRng) -> f64 {
    (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0
}

fn sample(law: Law, rows: usize, seed: u64) -> (Table, Vec<f64>) {
    let mut rng = seeded(seed);
    let rows: Vec<Row> = (0..rows).map(|_| Row::random(&mut rng)).collect();
    (
        table(&rows),
        rows.iter()
            .map(|row| law(row, normal(&mut rng), &mut rng))
            .collect(),
    )
}

fn dataset((table, amounts): (Table, Vec<f64>)) -> Dataset {
    Dataset::new(table, Labels::of_amounts("y".into(), amounts).unwrap()).unwrap()
}

fn model(rows: (Table, Vec<f64>)) -> Model {
    learn(&dataset(rows), &Settings::default())
        .unwrap()
        .into_model()
}

/// What a model says of new rows, with their amounts.
fn on_new_rows(model: &Model, law: Law) -> Vec<(Estimate, f64)> {
    let (table, amounts) = sample(law, 4000, 999);
    model
        .predict(&table)
        .unwrap()
        .amounts
        .into_iter()
        .zip(amounts)
        .collect()
}

fn mean<T>(all: &[T], of: impl Fn(&T) -> f64) -> f64 {
    all.iter().map(of).sum::<f64>() / all.len() as f64
}

fn covered(said: &[(Estimate, f64)]) -> f64 {
    mean(said, |(said, amount)| {
        f64::from((said.low..=said.high).contains(amount))
    })
}

/// Every twentieth amount becomes ten times too large or too small.
fn slipped((table, mut amounts): (Table, Vec<f64>)) -> (Table, Vec<f64>) {
    for (index, amount) in amounts.iter_mut().step_by(20).enumerate() {
        *amount *= [10.0, 0.1][index % 2];
    }
    (table, amounts)
}

#[test]
fn effects_add_or_multiply_as_they_did_and_slipped_points_change_little() {
    // The mean size of a normal error is 0.8 of its deviation.
    for (law, effects, least_error) in [
        (ADDING, Effects::Add, 16.0),
        (MULTIPLYING, Effects::Multiply, 28.7),
    ] {
        for rows in [sample(law, 1000, 1), slipped(sample(law, 1000, 1))] {
            let model = model(rows);
            assert_eq!(model.amounts().unwrap().effects, effects, "{model}");
            let said = on_new_rows(&model, law);
            let error = mean(&said, |(said, amount)| (said.prediction - amount).abs());
            assert!(error < 1.06 * least_error, "{error} by {model}");
            assert!((0.93..0.98).contains(&covered(&said)), "{}", covered(&said));
        }
    }
}

#[test]
fn predictions_add_up_to_the_total_of_a_real_tail_and_follow_it() {
    let tails: [Law; 3] = [
        |row, error, rng| {
            ADDING(row, error, rng)
                + f64::from(rng.random_bool(0.08)) * rng.random_range(500.0..3000.0)
        },
        |row, error, _| (2.0 * row.x[0] + error).exp(),
        |row, _, rng| f64::from(rng.random_bool(0.3 * row.x[0])) * -rng.random::<f64>().ln(),
    ];
    for law in tails {
        let (table, amounts) = sample(law, 3000, 2);
        let model = model((table.clone(), amounts.clone()));
        let said = model.predict(&table).unwrap().amounts;
        let ratio = mean(&said, |said| said.prediction) / mean(&amounts, |amount| *amount);
        assert!(
            (ratio - 1.0).abs() < 0.02 && model.rules() > 0,
            "{ratio} by {model}"
        );
    }
}

#[test]
fn predictions_stay_within_the_amounts_that_were_seen() {
    let rows = sample(MULTIPLYING, 500, 3);
    let most = rows.1.iter().copied().fold(0.0, f64::max);
    let wild = [-1e9, 1e9, f64::INFINITY].map(|x| Row {
        x: [x; 6],
        c: ["a"; 4],
    });
    for said in model(rows).predict(&table(&wild)).unwrap().amounts {
        assert!((50.0..=most).contains(&said.prediction), "{said:?}");
    }
}

#[test]
fn margins_are_wider_where_the_errors_are_and_follow_the_risk() {
    let fanning: Law = |row, error, _| 100.0 * row.x[0] - 50.0 + (1.0 + 9.0 * row.x[0]) * error;
    let rows = dataset(sample(fanning, 3000, 4));
    let fit = learn(&rows, &Settings::default())
        .unwrap()
        .at_risk(Risk::new(0.2).unwrap());
    let (low, high): (Vec<_>, Vec<_>) = on_new_rows(fit.model(), fanning)
        .into_iter()
        .partition(|row| row.0.prediction < 0.0);
    let width = |rows| mean(rows, |(said, _): &(Estimate, f64)| said.high - said.low);
    assert!(width(&high) > 2.0 * width(&low));
    assert!(
        [low, high]
            .iter()
            .all(|rows| (0.77..0.86).contains(&covered(rows)))
    );
}

#[test]
fn margins_hold_the_typical_rows_where_a_tail_lifts_the_predictions_far_above_them() {
    let tailed: Law = |row, error, rng| {
        500.0 * row.x[0] + error + f64::from(rng.random_bool(0.1)) * rng.random_range(100.0..900.0)
    };
    for seed in 0..6 {
        let share = covered(&on_new_rows(&model(sample(tailed, 600, seed)), tailed));
        assert!(share > 0.92, "{share} with seed {seed}");
    }
}

#[test]
fn margins_hold_for_new_people_though_the_rows_of_one_person_are_alike() {
    let people = |count: usize, seed: u64| {
        let mut rng = seeded(seed);
        let mut rows = Vec::new();
        for person in 0..count {
            let own = [
                person as f64,
                rng.random(),
                rng.random(),
                10.0 * normal(&mut rng),
            ];
            rows.extend((0..10).map(|_| (own, rng.random::<f64>(), normal(&mut rng))));
        }
        let fixed = ["person_id", "age", "height"].iter().enumerate();
        let mut columns: Vec<_> = fixed
            .map(|(i, name)| numbers(name, rows.iter().map(|row| row.0[i])))
            .collect();
        columns.push(numbers("dose", rows.iter().map(|row| row.1)));
        let amounts: Vec<f64> = rows
            .iter()
            .map(|(own, dose, error)| own[3] + 20.0 * dose + error)
            .collect();
        (Table::new(rows.len(), columns).unwrap(), amounts)
    };
    let (table, amounts) = people(1000, 99);
    let share = |&seed: &u64| {
        let said = model(people(80, seed)).predict(&table).unwrap().amounts;
        covered(&said.into_iter().zip(amounts.clone()).collect::<Vec<_>>())
    };
    let share = mean(&[1, 2, 3, 4], share);
    assert!(share > 0.93, "{share}");
}

#[test]
fn the_bounds_on_the_mean_error_and_on_r2_hold_for_new_rows() {
    let holds = |seed: &u64| {
        let rows = dataset(sample(MULTIPLYING, 120, *seed));
        let fit = learn(&rows, &Settings::default()).unwrap();
        let (stated, said) = (
            *fit.validate(Split::Auto).unwrap().errors().unwrap(),
            on_new_rows(fit.model(), MULTIPLYING),
        );
        let centre = mean(&said, |row| row.1);
        let r2 = 1.0
            - mean(&said, |row| (row.0.prediction - row.1).powi(2))
                / mean(&said, |row| (row.1 - centre).powi(2));
        assert!(
            stated.least_r2 > 0.2 && stated.mean_error < stated.baseline_error / 3.0,
            "{stated:?}"
        );
        f64::from(
            r2 >= stated.least_r2
                && mean(&said, |row| (row.0.prediction - row.1).abs())
                    <= stated.most_mean_error.unwrap(),
        )
    };
    assert!(mean(&Vec::from_iter(0..20), holds) >= 0.95);
}

#[test]
fn pure_noise_gets_no_rule_and_its_mean() {
    for seed in 0..5 {
        let rows = sample(|_, error, _| (0.7 * error).exp(), 400, seed);
        let average = mean(&rows.1, |amount| *amount);
        let model = model(rows);
        assert_eq!(model.rules(), 0, "{model}");
        assert!((model.amounts().unwrap().levels[0] / average - 1.0).abs() < 0.02);
    }
}

#[test]
fn suspects_are_the_slipped_amounts_with_their_factors() {
    let clean = sample(MULTIPLYING, 600, 5);
    let rows = dataset(slipped(clean.clone()));
    let found = learn(&rows, &Settings::default())
        .unwrap()
        .suspects()
        .unwrap();
    assert_eq!(found.doubted().count(), 30);
    for suspect in found.doubted() {
        let amount = suspect.amount.unwrap();
        assert_eq!(
            (suspect.row % 20, amount.factor),
            (0, Some([10.0, 0.1][suspect.row / 20 % 2]))
        );
        assert!((amount.likely / clean.1[suspect.row] - 1.0).abs() < 1e-9);
    }
}

#[test]
fn both_forms_come_back_the_same_from_a_file_and_from_their_text() {
    let within: Law = |row, error, rng| {
        MULTIPLYING(row, error, rng) * (f64::from(row.c[1] == "b") * row.x[1]).exp()
    };
    for (law, form) in [
        (within, Form::Scorecard),
        (ADDING, Form::Scorecard),
        (ADDING, Form::Formula),
    ] {
        let rows = dataset(sample(law, 800, 6));
        let settings = Settings {
            form,
            ..Settings::default()
        };
        let model = learn(&rows, &settings).unwrap().into_model();
        assert_eq!(model.form() == ModelForm::Formula, form == Form::Formula);
        let saved: Model = serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();
        assert_eq!(saved, model);
        let (read, _) = Model::from_rules(&model.to_rules(&Notation::default())).unwrap();
        for ((own, _), (other, _)) in on_new_rows(&model, law).iter().zip(on_new_rows(&read, law)) {
            let gaps = [
                own.prediction - other.prediction,
                own.low - other.low,
                own.high - other.high,
            ];
            assert!(gaps.iter().all(|gap| gap.abs() < 1e-8), "{own:?} {other:?}");
        }
    }
}

#[test]
fn a_card_that_is_written_by_hand_gives_the_amounts_that_it_says() {
    let text = "effects: multiply\nrange: 0 to 400\nmargins: -10% to +20%\n\
        y is 100 before the points\npoints if c0 = a: +50%\npoints for x0\n at 0: 0\n at 1: +300%";
    let (model, _) = Model::from_rules(text).unwrap();
    let rows = [(0.5, "a"), (1.0, "a")].map(|(x, c)| Row {
        x: [x; 6],
        c: [c; 4],
    });
    let said = model.predict(&table(&rows)).unwrap().amounts;
    let round =
        |said: &Estimate| [said.low, said.prediction, said.high].map(|x| (x * 1e6).round() / 1e6);
    assert_eq!(
        [round(&said[0]), round(&said[1])],
        [[270.0, 300.0, 360.0], [360.0, 400.0, 480.0]]
    );
    for (from, to) in [
        ("+50%", "50"),
        ("+50%", "-100%"),
        ("0 to 400", "400 to 0"),
        ("-10%", "+10%"),
    ] {
        assert!(Model::from_rules(&text.replace(from, to)).is_err(), "{to}");
    }
}

#[test]
fn partitions_give_the_model_of_the_whole_table() {
    let (table, amounts) = slipped(sample(MULTIPLYING, 7000, 7));
    let build = |number: usize| {
        let ends = [0, 10, 10, 4000, 7000];
        let labels = Labels::of_amounts("y".into(), amounts[ends[number]..ends[number + 1]].into());
        let own: Vec<u32> = (ends[number] as u32..ends[number + 1] as u32).collect();
        Partition::new(number, table.take(&own), labels.unwrap()).unwrap()
    };
    let mut partitions = [0, 1, 2, 3].map(build);
    let mut ask = |request: &Request| {
        let answers = partitions
            .iter_mut()
            .map(|partition| partition.answer(request));
        let merged = answers.reduce(|all, later| Answer::merge(all?, later?));
        Ok(merged.unwrap().unwrap().digest(request).unwrap())
    };
    let spread = partitions::learn(
        &mut ask,
        &Hints::default(),
        &Settings::default(),
        Risk::default(),
    );
    assert_eq!(
        spread.unwrap().0.to_string(),
        model((table.clone(), amounts.clone())).to_string()
    );
}

#[test]
fn codes_stay_classes_and_ages_and_percentages_do_not() {
    let cases: [(Law, bool); 7] = [
        (|row, _, _| (12.0 * row.x[0]).floor() / 2.0, false),
        (
            |row, _, _| {
                ((row.c[0].as_bytes()[0] % 4 * 4 + row.c[1].as_bytes()[0] % 4) * 7 % 16).into()
            },
            false,
        ),
        (
            |row, error, _| (20.0 * row.x[0] + 0.2 * error).floor().clamp(0.0, 19.0) * 7.0 % 20.0,
            false,
        ),
        (
            |row, error, _| (40.0 + 30.0 * row.x[0] + 8.0 * error).round(),
            true,
        ),
        (
            |row, error, _| 5.0 * (16.0 * row.x[0] + error).round(),
            true,
        ),
        (|row, _, _| (20.0 * row.x[0]).floor(), true),
        (|_, _, rng| rng.random_range(18..66).into(), true),
    ];
    for (index, (law, expected)) in cases.into_iter().enumerate() {
        let (table, numbers) = sample(law, 1500, 8);
        assert_eq!(are_amounts(&table, &numbers, &[]), expected, "case {index}");
    }
}

#[test]
fn amounts_that_teach_nothing_are_refused_and_the_fewest_rows_are_not() {
    let constant = dataset(sample(|_, _, _| 4.5, 50, 9));
    assert!(matches!(
        learn(&constant, &Settings::default()),
        Err(LearnError::OneAmount { amount: 4.5, .. })
    ));
    let infinite = Labels::of_amounts("y".into(), vec![1.0, f64::INFINITY]);
    assert!(matches!(infinite, Err(LearnError::Amount { row: 1, .. })));
    for rows in 2..8 {
        let few = dataset(sample(ADDING, rows, 9));
        let fit = learn(&few, &Settings::default()).unwrap();
        assert!(
            fit.validate(Split::Auto)
                .unwrap()
                .errors()
                .unwrap()
                .mean_error
                .is_finite()
        );
        assert_eq!(fit.suspects().unwrap().rows.len(), rows);
    }
}

/// Animals that are weighed on twelve days each, under a number that no name marks as a key.
fn weighings(animals: std::ops::Range<u32>, seed: u64) -> (Table, Vec<f64>) {
    let (mut cells, mut weights, rng) = (Vec::new(), Vec::new(), &mut seeded(seed));
    for animal in animals {
        let own = 30.0 * normal(rng);
        for day in (0..12).map(f64::from) {
            cells.push([f64::from(animal), day]);
            weights.push(300.0 + own + 25.0 * day + 3.0 * normal(rng));
        }
    }
    let column = |(place, name)| numbers(name, cells.iter().map(|row: &[f64; 2]| row[place]));
    let columns = ["rat", "age"].into_iter().enumerate().map(column);
    (
        Table::new(weights.len(), columns.collect()).unwrap(),
        weights,
    )
}

#[test]
fn margins_and_bounds_hold_for_new_subjects_of_a_panel_that_nothing_names() {
    let (known, new) = (dataset(weighings(1..41, 1)), dataset(weighings(41..400, 2)));
    assert_eq!(known.unit_summary().unclear.as_deref(), Some("rat"));
    let fit = learn(&known, &Settings::default()).unwrap();
    let (stated, real) = (fit.validate(Split::Auto).unwrap(), fit.test(&new).unwrap());
    assert!(
        matches!(&real.performance, Performance::Amounts(it) if it.coverage > 0.9),
        "{real}"
    );
    assert!(real.errors().unwrap().mean_error < stated.errors().unwrap().most_mean_error.unwrap());
}

#[test]
fn a_test_table_is_set_against_the_mean_that_was_known_beforehand() {
    let (table, amounts) = sample(ADDING, 500, 2);
    let later = dataset((table, amounts.iter().map(|amount| amount + 100.0).collect()));
    let known = dataset(sample(ADDING, 500, 1));
    let tested = learn(&known, &Settings::default())
        .unwrap()
        .test(&later)
        .unwrap();
    let mean = mean(known.labels().amounts().unwrap(), |amount| *amount);
    assert!((tested.errors().unwrap().baseline - mean).abs() < 1.0);
}

#[test]
fn a_series_without_dates_is_in_time_though_a_growing_total_sorts_it() {
    let rng = &mut seeded(3);
    let mut walk = |step: f64| {
        let steps = Vec::from_iter((0..160).map(|_| step + normal(rng)));
        Vec::from_iter((1..=160).map(|end| 100.0 + steps[..end].iter().sum::<f64>()))
    };
    let columns = [("people", 7.0), ("rate", 0.0), ("jobless", 0.0)];
    let columns = columns.map(|(name, step)| numbers(name, walk(step)));
    let rows = dataset((Table::new(160, columns.into()).unwrap(), walk(1.0)));
    assert!(rows.units().are_in_time());
}

#[test]
fn a_tail_that_no_column_explains_does_not_cost_the_rules_of_the_other_rows() {
    let tailed: Law = |row, error, rng| {
        let factor = if rng.random_bool(0.05) {
            7.0 * (0.4 * normal(rng)).exp()
        } else {
            1.0
        };
        factor * ADDING(row, error, rng)
    };
    for seed in 1..=4 {
        let model = model(sample(tailed, 1000, seed));
        assert!(model.conditions() >= 2, "{model}");
    }
}

#[test]
fn errors_that_grow_along_a_table_are_taken_to_go_on_growing() {
    let rng = &mut seeded(5);
    let x = Vec::from_iter((0..1200).map(|_| rng.random::<f64>()));
    let amount = |(row, x): (usize, &f64)| 100.0 * x + (1.0 + row as f64 / 100.0) * normal(rng);
    let amounts = x.iter().enumerate().map(amount).collect();
    let rows = dataset((Table::new(1200, vec![numbers("x", x)]).unwrap(), amounts));
    let tested = learn(&rows, &Settings::default())
        .unwrap()
        .validate(Split::Auto)
        .unwrap();
    // The next row's deviation is 13, and a normal error is 0.8 deviations on average.
    assert!(
        tested.errors().unwrap().most_mean_error.unwrap() > 0.8 * 13.0,
        "{tested}"
    );
}

/// A quarter of the rows, which a column names, have errors six times as large.
const NOISY_GROUP: Law =
    |row, error, _| 500.0 + 300.0 * row.x[0] + error * if row.c[1] == "b" { 30.0 } else { 5.0 };

#[test]
fn a_noisy_group_gets_wider_margins_and_is_not_doubted() {
    let rows = dataset(sample(NOISY_GROUP, 2000, 11));
    let fit = learn(&rows, &Settings::default()).unwrap();
    let (model, said) = (fit.model(), on_new_rows(fit.model(), NOISY_GROUP));
    let learned = Vec::from_iter(model.widenings().iter().filter(|it| !it.is_outside));
    let [widening] = learned[..] else {
        panic!("{model}");
    };
    assert!(
        (5.0..7.0).contains(&widening.factor.max(widening.factor.recip())),
        "{model}"
    );
    let (wide, narrow): (Vec<_>, Vec<_>) =
        said.iter().partition(|row| row.0.high - row.0.low > 50.0);
    for part in [wide, narrow] {
        assert!(
            (0.92..0.98).contains(&covered(&part)),
            "{} by {model}",
            covered(&part)
        );
    }
    assert!(fit.suspects().unwrap().doubted().count() <= 2);

    let saved: Model = serde_json::from_str(&serde_json::to_string(model).unwrap()).unwrap();
    assert_eq!(&saved, model);
    let (read, _) = Model::from_rules(&model.to_rules(&Notation::default())).unwrap();
    let (table, _) = sample(NOISY_GROUP, 4000, 999);
    let bound = read.bind(&table).unwrap();
    let mut cursor = bound.cursor();
    for (row, (own, _)) in said.iter().enumerate() {
        assert!((cursor.predict(row).amount.unwrap().high - own.high).abs() < 1e-8);
    }
}

#[test]
fn errors_of_one_size_get_no_widening() {
    for seed in 0..5 {
        let model = model(sample(ADDING, 600, seed));
        assert!(model.widenings().iter().all(|it| it.is_outside), "{model}");
    }
}

#[test]
fn the_figures_of_amounts_count_rows_by_their_weights() {
    // Rows that count a hundredth lie 400 higher, and nothing tells them from the others.
    let (table, mut amounts) = sample(ADDING, 1000, 12);
    amounts
        .iter_mut()
        .step_by(2)
        .for_each(|amount| *amount += 400.0);
    let weights = (0..1000).map(|row| [0.01, 1.0][row % 2]).collect();
    let labels = Labels::of_amounts("y".into(), amounts).unwrap();
    let rows = Dataset::new(table, labels.weighted(weights).unwrap()).unwrap();
    let fit = learn(&rows, &Settings::default()).unwrap();
    let tested = *fit.validate(Split::Auto).unwrap().errors().unwrap();
    assert!(
        (tested.total_ratio.unwrap() - 1.0).abs() < 0.01,
        "{tested:?}"
    );
    assert!((16.0..24.0).contains(&tested.mean_error), "{tested:?}");
    assert!(tested.most_unweighted_error.unwrap() > 200.0, "{tested:?}");
}

#[test]
fn the_bound_on_r2_is_near_enough_to_be_of_use() {
    let noisy: Law = |row, error, rng| ADDING(row, 3.0 * error, rng);
    let rows = dataset(sample(noisy, 500, 13));
    let fit = learn(&rows, &Settings::default()).unwrap();
    let tested = *fit.validate(Split::Auto).unwrap().errors().unwrap();
    assert!(
        (0.02..0.08).contains(&(tested.r2 - tested.least_r2)),
        "{tested:?}"
    );
}
