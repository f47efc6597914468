//! Counts, amounts that are mostly zero, and times to an event.

use domains::logic::check::{Check, Finding, Promise};
use domains::logic::learn::{Form, Labels, LearnError, Settings, are_amounts, learn};
use domains::logic::{
    Categories, Column, Dataset, Hints, Law, Meaning, Model, Notation, Observation,
    ObservationError, Split, Table, Values,
};
use evidence_math::Risk;
use rand::RngExt;
use rand::rngs::StdRng;

use crate::rows::{Row, seeded, table};

fn exponential(rng: &mut StdRng) -> f64 {
    -(1.0 - rng.random::<f64>()).ln()
}

fn poisson(mean: f64, rng: &mut StdRng) -> f64 {
    let mut time = 0.0;
    (0..)
        .take_while(|_| {
            time += exponential(rng);
            time < mean
        })
        .count() as f64
}

/// Two effects, of ×2.5 and ×1.8.
fn risk(row: &Row) -> f64 {
    (if row.x[0] < 0.3 { 2.5 } else { 1.0 }) * if row.c[0] == "a" { 1.8 } else { 1.0 }
}

fn column(name: &str, numbers: Vec<f64>) -> Column {
    Column {
        name: name.into(),
        values: Values::Numeric(numbers),
    }
}

/// Rows, each with the label and the cell in a column `span` that `draw` gives it.
fn sample(
    count: usize,
    seed: u64,
    draw: impl Fn(&Row, &mut StdRng) -> (f64, f64),
) -> (Vec<Row>, Table, Vec<f64>) {
    let mut rng = seeded(seed);
    let rows: Vec<Row> = (0..count).map(|_| Row::random(&mut rng)).collect();
    let (labels, spans) = rows.iter().map(|row| draw(row, &mut rng)).unzip();
    let mut table = table(&rows);
    table.push(column("span", spans), Meaning::Plain).unwrap();
    (rows, table, labels)
}

fn dataset(
    table: Table,
    labels: Vec<f64>,
    observation: Observation,
) -> Result<Dataset, LearnError> {
    let hints = Hints {
        observation,
        independent: true,
        ..Hints::default()
    };
    Dataset::with_hints(table, Labels::of_amounts("y".into(), labels)?, &hints)
}

fn exposure() -> Observation {
    Observation {
        exposure: Some("span".into()),
        ..Observation::default()
    }
}

fn duration() -> Observation {
    Observation {
        duration: Some("span".into()),
        ..Observation::default()
    }
}

fn model(table: &Table, labels: &[f64], observation: Observation) -> Model {
    let dataset = dataset(table.clone(), labels.into(), observation).unwrap();
    learn(&dataset, &Settings::default()).unwrap().into_model()
}

fn claims(row: &Row, rng: &mut StdRng) -> (f64, f64) {
    let years = rng.random_range(0.1..2.0);
    (poisson(0.3 * risk(row) * years, rng), years)
}

/// Whether the event came, and when. Rows with a high `x[1]` are watched for less long.
fn life(risk: f64, row: &Row, rng: &mut StdRng) -> (f64, f64) {
    let (life, watch) = (
        30.0 * exponential(rng) / risk,
        rng.random_range(1.0..if row.x[1] > 0.5 { 15.0 } else { 60.0 }),
    );
    (f64::from(life < watch), life.min(watch))
}

/// The model as it comes back from its file and from its text.
fn reopened(model: &Model) -> [Model; 2] {
    let saved = serde_json::from_str(&serde_json::to_string(model).unwrap()).unwrap();
    [
        saved,
        Model::from_rules(&model.to_rules(&Notation::default()))
            .unwrap()
            .0,
    ]
}

#[test]
fn claims_are_a_rate_times_the_exposure_in_either_form_and_lie_between_whole_ends() {
    let (rows, table, counts) = sample(4000, 1, claims);
    let Values::Numeric(years) = table.columns().last().unwrap().values.clone() else {
        unreachable!()
    };
    let dataset = dataset(table.clone(), counts.clone(), exposure()).unwrap();
    for form in [Form::Auto, Form::Formula] {
        let model = learn(
            &dataset,
            &Settings {
                form,
                ..Settings::default()
            },
        )
        .unwrap()
        .into_model();
        for model in reopened(&model) {
            let said = model.predict(&table).unwrap().amounts;
            let miss = |row: usize| {
                (said[row].prediction / (0.3 * risk(&rows[row]) * years[row]))
                    .ln()
                    .abs()
            };
            assert!((0..4000).map(miss).sum::<f64>() / 4000.0 < 0.1, "{model}");
            assert!(
                said.iter()
                    .all(|it| it.low.fract() == 0.0 && it.high.fract() == 0.0)
            );
            let held = said
                .iter()
                .zip(&counts)
                .filter(|(it, count)| (it.low..=it.high).contains(count));
            assert!(held.count() >= 3800);
        }
    }
}

#[test]
fn costs_that_are_mostly_zero_add_up_on_each_side_of_a_line() {
    let cost = |row: &Row, rng: &mut StdRng| {
        let is_spent = rng.random_bool(if row.c[0] == "a" { 0.35 } else { 0.05 });
        (f64::from(is_spent) * 50.0 * exponential(rng), 1.0)
    };
    let (rows, table, costs) = sample(4000, 2, cost);
    let model = model(&table, &costs, Observation::default());
    assert_eq!(model.amounts().unwrap().law, Law::Expected);
    let said = model.predict(&table).unwrap().amounts;
    for side in [true, false] {
        let own = || (0..4000).filter(|&row| (rows[row].c[0] == "a") == side);
        let ratio = own().map(|row| said[row].prediction).sum::<f64>()
            / own().map(|row| costs[row]).sum::<f64>();
        assert!((ratio - 1.0).abs() < 0.03, "{ratio} by {model}");
    }
}

#[test]
fn counts_that_vary_far_more_than_poissons_give_no_rule_from_noise_and_nor_do_durations() {
    for seed in 0..6 {
        let (_, table, counts) = sample(600, seed, |_, rng| {
            (poisson(5.0 * exponential(rng), rng), 1.0)
        });
        assert_eq!(model(&table, &counts, exposure()).rules(), 0);
        let (_, table, events) = sample(600, seed, |row, rng| life(1.0, row, rng));
        assert_eq!(model(&table, &events, duration()).rules(), 0);
    }
}

#[test]
fn one_absurd_count_moves_nothing_and_is_the_only_suspect() {
    let (_, table, mut counts) = sample(1000, 3, |row, rng| (poisson(0.5 * risk(row), rng), 1.0));
    let mean = counts.iter().sum::<f64>() / 1000.0;
    counts[17] = 99_999.0;
    let dataset = dataset(table.clone(), counts, Observation::default()).unwrap();
    let fit = learn(&dataset, &Settings::default()).unwrap();
    let said = fit.model().predict(&table).unwrap().amounts;
    assert!((said.iter().map(|it| it.prediction).sum::<f64>() / 1000.0 / mean - 1.0).abs() < 0.02);
    assert_eq!(
        Vec::from_iter(fit.suspects().unwrap().doubted().map(|it| it.row)),
        [17]
    );
}

#[test]
fn the_chance_within_a_time_is_that_of_the_law_however_long_rows_were_watched() {
    let (rows, table, events) = sample(3000, 4, |row, rng| life(risk(row), row, rng));
    let model = model(&table, &events, duration());
    for model in reopened(&model) {
        assert!(model.clone().within(61.0).is_err());
        let said = model
            .clone()
            .within(10.0)
            .unwrap()
            .predict(&table)
            .unwrap()
            .amounts;
        let miss = |(row, said): (&Row, &domains::logic::Estimate)| {
            (1.0 - (-risk(row) / 3.0).exp() - said.prediction).abs()
        };
        assert!(
            rows.iter().zip(&said).map(miss).sum::<f64>() / 3000.0 < 0.03,
            "{model}"
        );
    }
}

#[test]
fn the_concordance_is_harrells_and_a_check_sees_it_kept_or_lost() {
    let new = |seed, power: f64| {
        sample(if seed == 5 { 600 } else { 3000 }, seed, |row, rng| {
            let (event, time) = life(risk(row).powf(power), row, rng);
            (event, time.ceil())
        })
    };
    let ((_, table, events), (_, later, ended)) = (new(5, 2.0), new(6, 2.0));
    let known = dataset(table, events, duration()).unwrap();
    let fit = learn(&known, &Settings::default()).unwrap();
    let tested = fit
        .test(&dataset(later.clone(), ended.clone(), duration()).unwrap())
        .unwrap();
    let risks = fit.model().predict(&later).unwrap().amounts;
    let Values::Numeric(times) = &later.columns().last().unwrap().values else {
        unreachable!()
    };
    let (mut right, mut pairs) = (0.0, 0.0);
    for a in (0..3000).filter(|&a| ended[a] == 1.0) {
        for b in
            (0..3000).filter(|&b| times[a] < times[b] || times[a] == times[b] && ended[b] == 0.0)
        {
            let (first, second) = (risks[a].prediction, risks[b].prediction);
            (right, pairs) = (
                right + f64::from(first > second) + f64::from(first == second) / 2.0,
                pairs + 1.0,
            );
        }
    }
    assert!((tested.durations().unwrap().concordance - right / pairs).abs() < 1e-9);
    let findings = fit.findings(fit.validate(Split::Auto).ok()).unwrap();
    assert!((0.0..0.08).contains(&(right / pairs - findings.reliability.unwrap())));
    for (power, is_broken) in [(2.0, false), (0.0, true)] {
        let (_, mut rows, events) = new(7, power);
        rows.push(column("y", events), Meaning::Plain).unwrap();
        let mut check = Check::new(
            fit.model().clone(),
            Promise::of(&findings),
            &Hints::default(),
            Risk::default(),
            &rows,
        );
        check.observe(&rows).unwrap();
        assert_eq!(check.report().verdict == Finding::Broken, is_broken);
    }
}

#[test]
fn a_row_counts_as_often_as_it_has_cases() {
    let bands = Vec::from_iter((0..20).map(|row| f64::from(row / 2)));
    let cases = (0..20).map(|row| {
        if (row >= 12) == (row % 2 == 0) {
            180.0
        } else {
            20.0
        }
    });
    let table = Table::new(
        20,
        vec![column("band", bands), column("n", cases.collect())],
    )
    .unwrap();
    let labels = Categories::from_texts((0..20).map(|row| Some(["yes", "no"][row % 2])));
    let observation = Observation {
        counts: Some("n".into()),
        ..Observation::default()
    };
    let hints = Hints {
        observation,
        ..Hints::default()
    };
    let dataset =
        Dataset::with_hints(table, Labels::new("y".into(), labels).unwrap(), &hints).unwrap();
    let fit = learn(&dataset, &Settings::default()).unwrap();
    let tested = fit.validate(Split::Auto).unwrap();
    assert_eq!((fit.model().conditions(), tested.rows), (1, 2000));
    assert!((0.87..0.9).contains(&tested.reliability));
}

#[test]
fn a_cell_that_cannot_be_is_refused_with_its_row_and_so_is_a_table_without_events() {
    let cases = Observation {
        counts: Some("span".into()),
        ..Observation::default()
    };
    let made = |label, span, observation| {
        let table = Table::new(3, vec![column("span", vec![1.0, span, 2.0])]).unwrap();
        dataset(table, vec![0.0, label, 0.0], observation)
    };
    let bad = [
        (1.0, -1.0, exposure()),
        (1.0, 0.0, exposure()),
        (-1.0, 1.0, exposure()),
        (1.0, f64::NAN, duration()),
        (1.0, -2.0, cases.clone()),
        (1.0, 0.5, cases),
    ];
    for (label, span, observation) in bad {
        let error = made(label, span, observation).unwrap_err();
        assert!(
            matches!(
                error,
                LearnError::Observation(ObservationError::Cell { row: 1, .. })
            ),
            "{error}"
        );
    }
    assert!(
        made(2.0, 1.0, duration())
            .unwrap_err()
            .to_string()
            .contains("event must be named")
    );
    for observation in [exposure(), duration()] {
        let error = learn(&made(0.0, 1.0, observation).unwrap(), &Settings::default())
            .err()
            .unwrap();
        assert!(error.to_string().contains("no row has an event"));
    }
}

#[test]
fn few_claims_bands_of_wages_and_twelve_bills_are_amounts_and_grades_are_not() {
    let is_amounts = |rows, draw: fn(&Row, &mut StdRng) -> f64| {
        let (_, table, numbers) = sample(rows, 8, |row, rng| (draw(row, rng), 1.0));
        are_amounts(&table, &numbers, &[])
    };
    assert!(is_amounts(3000, |_, rng| poisson(0.3, rng)));
    assert!(is_amounts(3000, |row, rng| (500.0
        * 1.5f64.powi(rng.random_range(0..12))
        * if row.c[0] == "a" { 1.07 } else { 1.0 })
    .round()));
    assert!(is_amounts(12, |row, _| (20.0 + 100.0 * row.x[0]).round()));
    // Each of three tests has scores of its own.
    assert!(is_amounts(3000, |row, rng| 400.0
        + 3.0 * poisson(60.0, rng)
        + f64::from(row.c[0].as_bytes()[0] % 3)));
    assert!(!is_amounts(3000, |row, _| (5.0 * row.x[0] * row.x[0]).floor()));
}

#[test]
fn a_table_that_is_sorted_by_its_durations_is_not_in_the_order_of_time() {
    let (_, table, events) = sample(1000, 9, |row, rng| life(risk(row), row, rng));
    let Values::Numeric(times) = &table.columns().last().unwrap().values else {
        unreachable!()
    };
    let mut order = Vec::from_iter(0..1000u32);
    order.sort_by(|&a, &b| times[a as usize].total_cmp(&times[b as usize]));
    let events = order.iter().map(|&row| events[row as usize]).collect();
    let hints = Hints {
        observation: duration(),
        ..Hints::default()
    };
    let sorted = Dataset::with_hints(
        table.take(&order),
        Labels::of_amounts("y".into(), events).unwrap(),
        &hints,
    )
    .unwrap();
    assert_eq!(
        sorted.unit_summary().kind,
        domains::logic::Relation::Independent
    );
}
