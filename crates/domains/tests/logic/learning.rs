//! What the default learner finds, and what it refuses to.

use std::ops::ControlFlow;

use approx::assert_relative_eq;
use domains::logic::learn::{ClassWeights, Form, LearnError, Reason, Settings, learn};
use domains::logic::{Categories, Column, Dataset, Hints, Table, Values, learn_watched};
use rand::RngExt;

use crate::rows::{Concept, PLANTED, Row, accuracy, fit, labels, sample, seeded};

fn column(name: &str, values: Values) -> Column {
    Column {
        name: name.into(),
        values,
    }
}

#[test]
fn a_planted_formula_is_found_exactly_despite_wrong_labels() {
    let model = fit(&sample(PLANTED, 20_000, 0.1, 1), &Settings::default()).model;
    assert_eq!(
        (model.form().name(), model.conditions()),
        ("formula", 7),
        "{model}"
    );
    assert!(accuracy(&model, PLANTED) > 0.998);
}

#[test]
fn evidence_that_adds_up_gives_a_scorecard() {
    let sum: Concept = |Row { x, .. }| usize::from(x[0] + x[1] - x[2] > 0.5);
    let model = fit(&sample(sum, 3000, 0.15, 2), &Settings::default()).model;
    assert_eq!(model.form().name(), "scorecard", "{model}");
    assert!(
        model.conditions() <= 6 && accuracy(&model, sum) > 0.98,
        "{model}"
    );
}

#[test]
fn two_columns_that_matter_only_together_are_found() {
    let concepts: [Concept; 2] = [
        |Row { x, .. }| usize::from((x[1] > 0.5) != (x[4] > 0.5)),
        |Row { c, .. }| usize::from((c[0] < "c") != (c[3] < "c")),
    ];
    for concept in concepts {
        let model = fit(&sample(concept, 1500, 0.2, 3), &Settings::default()).model;
        assert!(accuracy(&model, concept) > 0.98, "{model}");
    }
}

#[test]
fn a_region_that_a_card_gets_wrong_is_not_put_down_to_noise() {
    // A sum of steps gets all but one corner of this right.
    let bands: Concept = |Row { x, .. }| {
        let band = (x[0] * 3.0).floor();
        usize::from((0.2 * band..0.2 * band + 0.4 + 0.2 * band.min(1.0)).contains(&x[1]))
    };
    let settings = Settings {
        form: Form::Scorecard,
        ..Settings::default()
    };
    for seed in 0..6 {
        let model = fit(&sample(bands, 5000, 0.1, seed), &settings).model;
        assert!(accuracy(&model, bands) > 0.97, "{model}");
    }
}

#[test]
fn a_class_of_one_row_in_five_hundred_is_found() {
    let rare: Concept = |Row { x, .. }| {
        if x[4] > 0.95 && x[5] < 0.04 {
            2
        } else {
            usize::from(x[0] > 0.5)
        }
    };
    let model = fit(&sample(rare, 20_000, 0.05, 4), &Settings::default()).model;
    assert!(accuracy(&model, rare) > 0.999, "{model}");
}

#[test]
fn pure_noise_gets_no_rule_but_a_nearest_candidate() {
    for seed in 0..60 {
        let rows = [40, 200, 1000][seed as usize % 3];
        let learned = fit(&sample(|_| 0, rows, 0.4, seed), &Settings::default());
        assert_eq!(learned.model.rules(), 0, "{}", learned.model);
        assert!(learned.nearest.unwrap().bits_short > 0.0);
    }
}

#[test]
fn the_lengths_4_6_and_5_2_and_5_7_are_not_memorised() {
    let lengths: Vec<f64> = (0..40).map(|step| f64::from(30 + step) / 10.0).collect();
    let classes = labels(
        lengths
            .iter()
            .map(|length| usize::from([4.6, 5.2, 5.7].contains(length))),
    );
    let table = Table::new(40, vec![column("length", Values::Numeric(lengths))]).unwrap();
    assert_eq!(
        fit(&(table, classes), &Settings::default()).model.rules(),
        0
    );
}

#[test]
fn identifiers_are_not_memorised_even_where_they_give_the_class_away() {
    let names = Categories::from_texts((0..200).map(|row| Some(format!("N{row}"))));
    let columns = vec![
        column("name", Values::Categorical(names)),
        column("n", Values::Numeric((1..=200).map(f64::from).collect())),
        column(
            "customer_id",
            Values::Numeric((0..200).map(|row| f64::from(7 * row + 1000)).collect()),
        ),
    ];
    let sorted = (
        Table::new(200, columns).unwrap(),
        labels((0..200).map(|row| row / 100)),
    );
    let learned = fit(&sorted, &Settings::default());
    let reasons: Vec<_> = learned.left_out.iter().map(|out| out.reason).collect();
    assert_eq!(
        reasons,
        [Reason::Identifier, Reason::RowNumber, Reason::Identifier]
    );
    assert_eq!(learned.model.rules(), 0);
    let keep = Hints {
        keep: vec!["n".into()],
        ..Hints::default()
    };
    let kept = Dataset::with_hints(sorted.0, sorted.1, &keep).unwrap();
    assert_eq!(
        learn(&kept, &Settings::default())
            .unwrap()
            .model()
            .conditions(),
        1
    );
}

#[test]
fn no_cap_is_passed_and_more_room_does_better() {
    let rows = sample(PLANTED, 4000, 0.1, 5);
    for form in [Form::Auto, Form::Formula, Form::Scorecard] {
        let accuracies = [0, 3, 5, 7].map(|cap| {
            let settings = Settings {
                form,
                max_conditions: Some(cap),
                ..Settings::default()
            };
            let model = fit(&rows, &settings).model;
            assert!(model.conditions() <= cap, "{model}");
            accuracy(&model, PLANTED)
        });
        assert!(
            accuracies.is_sorted_by(|a, b| a < b),
            "{form:?} {accuracies:?}"
        );
    }
}

#[test]
fn probabilities_match_how_often_the_labels_agree() {
    let (table, _) = sample(|_| 0, 8000, 0.5, 6);
    let truth = |row: usize| {
        let [first, second] = [0, 1].map(|index| match &table.columns()[index].values {
            Values::Numeric(numbers) => numbers[row],
            Values::Categorical(_) => unreachable!(),
        });
        1.0 / (1.0 + (3.0 - 4.0 * first - 2.0 * second).exp())
    };
    let mut rng = seeded(6);
    let classes = labels((0..8000).map(|row| usize::from(rng.random_bool(truth(row)))));
    let model = fit(&(table.clone(), classes), &Settings::default()).model;
    let said = model.predict(&table).unwrap().probabilities;
    let error: f64 = (0..8000)
        .map(|row| (said[2 * row + 1] - truth(row)).abs())
        .sum();
    assert!(error / 8000.0 < 0.02, "{}", error / 8000.0);
}

#[test]
fn the_labels_take_the_bits_that_the_printed_model_gives_them() {
    let rows = sample(|Row { x, .. }| usize::from(x[0] + x[1] > 1.0), 1000, 0.1, 7);
    let learned = fit(&rows, &Settings::default());
    let said = learned.model.predict(&rows.0).unwrap().probabilities;
    let own = said
        .chunks(2)
        .zip(rows.1.codes())
        .map(|(shares, &class)| -shares[class as usize].log2());
    assert_relative_eq!(learned.label_bits, own.sum::<f64>(), max_relative = 1e-4);
    assert!(learned.description_bits + learned.label_bits < learned.no_rule_bits);
}

#[test]
fn weights_decide_between_two_concepts_but_their_scale_does_not_matter() {
    let mixed: Concept = |Row { x, c }| usize::from(x[usize::from(c[0] < "c")] > 0.5);
    let (table, classes) = sample(mixed, 1000, 0.0, 8);
    let Values::Categorical(letters) = &table.columns()[6].values else {
        unreachable!()
    };
    let is_early = |&code: &u32| letters.levels[code as usize].as_str() < "c";
    let [small, large] = [1e-3, 1e6].map(|scale| {
        let weights = letters
            .codes
            .iter()
            .map(|code| scale * f64::from(is_early(code)));
        let weighted = classes.clone().weighted(weights.collect()).unwrap();
        fit(&(table.clone(), weighted), &Settings::default()).model
    });
    assert_eq!(
        (small.used_columns(), small.to_string()),
        (vec![1], large.to_string())
    );
}

#[test]
fn balanced_weights_trade_precision_for_the_rare_class() {
    let weak: Concept = |Row { x, .. }| usize::from(x[0] > 0.8 && (x[1] * 1000.0) as u32 % 4 == 1);
    let rows = sample(weak, 2000, 0.0, 9);
    let [equal, balanced] = [ClassWeights::Equal, ClassWeights::Balanced].map(|class_weights| {
        let model = fit(
            &rows,
            &Settings {
                class_weights,
                ..Settings::default()
            },
        )
        .model;
        model.predict(&rows.0).unwrap().classes.iter().sum::<u32>()
    });
    assert!(
        equal < 50 && (300..500).contains(&balanced),
        "{equal} {balanced}"
    );
}

#[test]
fn an_observer_can_stop_the_search() {
    let (table, classes) = sample(PLANTED, 500, 0.1, 10);
    let rows = Dataset::new(table, classes).unwrap();
    let stopped = learn_watched(&rows, &Settings::default(), &|_| ControlFlow::Break(()));
    assert_eq!(stopped.err(), Some(LearnError::Stopped));
}
