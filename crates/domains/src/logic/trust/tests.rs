use approx::assert_relative_eq;
use evidence_math::Risk;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::logic::learn::{Form, Labels, Settings, learn};
use crate::logic::model::formula::tests::rows;
use crate::logic::model::tests::{formula, list, model, random_model, table};
use crate::logic::{Body, Categories, Cell, Column, Dataset, Hints, Table, Values};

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

fn independent(table: Table, labels: Labels) -> Dataset {
    let hints = Hints {
        independent: true,
        ..Hints::default()
    };
    Dataset::with_hints(table, labels, &hints).unwrap()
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
        let Claims { rules, otherwise } = independent(table.clone(), labels)
            .claims(&model, Risk::default())
            .unwrap();
        let spoken = Vec::from_iter(
            rules
                .iter()
                .chain(&otherwise)
                .map(|claim| claim.class.clone()),
        );
        let mut counts = vec![(0, 0); model.rules() + 1];
        let bound = model.bind(&table).unwrap();
        let mut cursor = bound.cursor();
        for row in (0..table.rows()).filter(|row| row % 11 != 0 && row % 7 != 0) {
            let said = cursor.predict(row);
            for rule in model
                .rule_list()
                .unwrap()
                .counting(&said.fired)
                .iter()
                .copied()
                .chain(said.fired.is_empty().then_some(model.rules()))
            {
                counts[rule].0 += 1;
                counts[rule].1 +=
                    u64::from(spoken[rule] != model.classes()[code(row as u32) as usize]);
            }
        }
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
    independent(table(&rows), labels(&classes, steps))
        .claims(&model(&classes, body), Risk::default())
        .unwrap()
}

#[test]
fn a_rule_pays_for_itself_its_class_and_the_rules_above_it() {
    let claims = claims_on_steps(list([(formula("x > 1"), 2), (formula("x > 0"), 1)], 3));
    // With no error in n rows, the bound is the n-th root of the risk. There are 2 kinds of claim
    // and 3 classes, each formula is one in 1,024, and "none above" is 1 in 2, "one above" 1 in 6.
    let bound = |choices: f64| (0.05 / (6.0 * choices)).powf(0.01);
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
        let new_rows = independent(new_table.clone(), new_labels.clone());
        let (mut rules_failed, mut models_failed, mut slack) = (0, 0, 0.0);
        for run in 0..RUNS {
            let (table, labels) = sample(concept, 200, &mut rng);
            let form = [Form::Formula, Form::Scorecard, Form::Auto][run % 3];
            let (settings, rows) = (
                Settings {
                    form,
                    ..Settings::default()
                },
                Dataset::new(table, labels).unwrap(),
            );
            let fit = learn(&rows, &settings).unwrap();
            let model = fit.model();

            let stated = fit.validate(Split::Auto).unwrap();
            let all =
                |claims: Claims| Vec::from_iter(claims.rules.into_iter().chain(claims.otherwise));
            let claims = all(fit.findings(Some(stated.clone())).unwrap().claims);
            let mut pairs =
                (claims.iter()).zip(all(new_rows.claims(model, Risk::default()).unwrap()));
            rules_failed += usize::from(pairs.any(|(stated, new)| {
                ((new.rows - new.errors) as f64) < stated.reliability * new.rows as f64
            }));
            claims_made += claims
                .iter()
                .filter(|claim| claim.reliability > 0.5)
                .count();

            let said = model.predict(&new_table).unwrap().classes;
            let right = said
                .iter()
                .zip(new_labels.codes())
                .filter(|(a, b)| a == b)
                .count();
            models_failed += usize::from((right as f64) < stated.reliability * said.len() as f64);
            slack += (stated.classes().unwrap().accuracy - stated.reliability) / RUNS as f64;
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
    let rows = Dataset::new(table, labels).unwrap();
    let found = learn(&rows, &Settings::default())
        .unwrap()
        .validate(Split::Folds(99))
        .unwrap();
    assert_eq!(
        (found.folds, &found.classes().unwrap().confusion[..]),
        (10, &[vec![0, 1], vec![0, 9]][..])
    );
    let found = found.classes().unwrap();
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
    let labels = labels(&["a", "b"], (0..50_000).map(|row| u32::from(row % 10 == 0)));
    let rows = independent(Table::new(50_000, Vec::new()).unwrap(), labels);
    let [Pair { train, test }] = &Vec::from_iter(Split::Auto.pairs(&rows))[..] else {
        panic!("more than one fold is tested");
    };
    assert_eq!(
        (test.len(), test.iter().filter(|row| *row % 10 == 0).count()),
        (10_000, 1000)
    );
    assert!(train.len() == 40_000 && train.iter().all(|row| test.binary_search(row).is_err()));
}

fn judge(table: Table, labels: Labels) -> Suspects {
    let rows = Dataset::new(table, labels).unwrap();
    learn(&rows, &Settings::default())
        .unwrap()
        .suspects()
        .unwrap()
}

#[test]
fn the_flipped_labels_are_the_suspects_and_noise_has_none() {
    let mut rng = StdRng::seed_from_u64(8);
    let (table, clean) = sample(|x| FORMULA(x).round(), 1000, &mut rng);
    let flipped = |row: usize| row % 10 == 3;
    let codes = clean
        .codes()
        .iter()
        .enumerate()
        .map(|(row, code)| code ^ u32::from(flipped(row)));
    let noisy = labels(clean.classes(), codes);
    let judged = judge(table, noisy);
    let found = Vec::from_iter(judged.doubted());
    let right = found.iter().filter(|suspect| flipped(suspect.row)).count();
    assert!(
        right >= 95 && found.len() <= 115,
        "{right} of {}",
        found.len()
    );
    assert!(found.is_sorted_by_key(|suspect| suspect.probability));
    assert_eq!(judged.rows.len(), 1000);

    let (table, random) = sample(|_| 0.3, 500, &mut rng);
    let judged = judge(table, random);
    assert_eq!(
        (judged.doubted().count(), judged.too_weak_for.len()),
        (0, 2)
    );
}

#[test]
fn the_ordinary_members_of_a_rare_class_are_not_doubted() {
    let risk: Concept = |x| 1.0 / (1.0 + (7.5 - 4.0 * (x[0] + x[1])).exp());
    let (table, labels) = sample(risk, 3000, &mut StdRng::seed_from_u64(9));
    let judged = judge(table, labels);
    assert_eq!(judged.too_weak_for, ["yes"]);
    assert!(judged.doubted().all(|suspect| suspect.label == 0));
}

#[test]
fn a_rule_that_marks_out_risk_is_about_the_rare_class() {
    let risk: Concept = |x| if x[0] > 0.75 { 0.2 } else { 0.0 };
    let (table, labels) = sample(risk, 4000, &mut StdRng::seed_from_u64(10));
    let (rows, form) = (independent(table, labels), Form::Formula);
    let fit = learn(
        &rows,
        &Settings {
            form,
            ..Settings::default()
        },
    )
    .unwrap();
    let claim = &fit.claims().unwrap().rules[0];
    assert_eq!(claim.class, "yes");
    assert_relative_eq!(claim.lift.unwrap(), 4.0, epsilon = 0.2);
    // A row of the class outranks three quarters less those of it, and ties with the rest.
    let tested = fit.validate(Split::Auto).unwrap();
    assert_relative_eq!(
        tested.classes().unwrap().ranking.unwrap().auc,
        (0.75 + 0.1) / 0.95,
        epsilon = 0.02
    );
    assert!(tested.verdict().starts_with("AUC"));
}

#[test]
fn the_bands_of_a_scorecard_hold_its_rates_on_new_rows() {
    let mut rng = StdRng::seed_from_u64(11);
    let ((table, labels), (new, truth)) = (
        sample(CONCEPTS[2], 3000, &mut rng),
        sample(CONCEPTS[2], 30_000, &mut rng),
    );
    let rows = independent(table, labels);
    let fit = learn(&rows, &Settings::default()).unwrap();
    let (bands, event) = (
        fit.validate(Split::Auto)
            .unwrap()
            .classes()
            .unwrap()
            .bands
            .clone(),
        fit.model().event().unwrap(),
    );
    assert!(bands.len() >= 4 && bands.iter().map(|band| band.rows).sum::<u64>() == 3000);
    let bound = fit.model().bind(&new).unwrap();
    let mut cursor = bound.cursor();
    let totals = Vec::from_iter((0..new.rows()).map(|row| cursor.predict(row).total.unwrap()));
    for band in bands {
        let range = band.from.unwrap_or(f64::MIN)..band.below.unwrap_or(f64::MAX);
        let inside = || {
            totals
                .iter()
                .zip(truth.codes())
                .filter(|(total, _)| range.contains(total))
        };
        let rate = inside()
            .filter(|(_, code)| **code as usize == event)
            .count() as f64
            / inside().count() as f64;
        assert!((band.low..band.high).contains(&rate), "{band:?} {rate}");
    }
}

#[test]
fn held_out_rows_bound_a_rule_near_its_rate() {
    let (table, labels) = sample(FORMULA, 1000, &mut StdRng::seed_from_u64(12));
    let rows = independent(table, labels);
    let fit = learn(&rows, &Settings::default()).unwrap();
    let tested = fit
        .findings(Some(fit.validate(Split::Auto).unwrap()))
        .unwrap();
    let by_length = fit.claims().unwrap();
    assert_eq!(by_length.rules.len(), 2);
    for (claim, other) in tested.claims.rules.iter().zip(by_length.rules) {
        assert!((0.8..0.9).contains(&claim.reliability), "{claim:?}");
        assert!(claim.reliability > other.reliability, "{claim:?}");
    }
}

#[test]
fn the_bound_closes_in_although_fits_disagree_on_the_rows_near_a_boundary() {
    let weak: Concept = |x| 0.25 + 0.1 * x.iter().sum::<f64>();
    let (table, labels) = sample(weak, 10_000, &mut StdRng::seed_from_u64(13));
    let rows = independent(table, labels);
    let fit = learn(&rows, &Settings::default()).unwrap();
    let tested = fit.validate(Split::Auto).unwrap();
    // The standard error is half a point.
    assert!(
        tested.classes().unwrap().accuracy - tested.reliability < 0.012,
        "{tested:?}"
    );
}

#[test]
fn surprises_that_the_model_expects_are_not_doubted() {
    let smooth: Concept = |x| 1.0 / (1.0 + (5.2 - 2.5 * (x[0] + x[1] + x[2])).exp());
    let stepped: Concept = |x| if x[0] > 0.8 { 0.6 } else { 0.08 };
    for risk in [smooth, stepped] {
        let (table, labels) = sample(risk, 3000, &mut StdRng::seed_from_u64(14));
        let judged = judge(table, labels);
        let surprises = judged.rows.iter().filter(|row| row.label != row.likely);
        assert_relative_eq!(
            judged.expected_surprises,
            surprises.count() as f64,
            max_relative = 0.1
        );
        assert!(
            judged.doubted().count() <= 15,
            "{}",
            judged.doubted().count()
        );
    }
}
