//! The search under the loss for amounts.

use approx::assert_relative_eq;
use rand::RngExt;
use rand::rngs::StdRng;
use rand_distr::StandardNormal;

use super::tables::{Row, fit, table};
use crate::rules::{
    Amounts, Description, Effects, Feature, Form, Label, Outcome, Scorecard, Settings, Table,
};

fn amounts(rows: usize, amount: impl Fn(&Row, f64, &mut StdRng) -> f64) -> Table {
    table(rows, 1, |row, rng| {
        Label::amount(amount(row, rng.sample(StandardNormal), rng))
    })
}

fn learn(table: &Table, effects: Effects, form: Form) -> (Amounts, Outcome) {
    let sample = table.labels().iter().map(|label| label.value).collect();
    let loss = Amounts::new(sample, effects).unwrap();
    (
        loss,
        fit(
            table,
            &loss,
            &Settings {
                form,
                ..Settings::default()
            },
        ),
    )
}

fn card(table: &Table) -> (Amounts, Scorecard) {
    match learn(table, Effects::Add, Form::Scorecard) {
        (
            loss,
            Outcome {
                description: Description::Scorecard(card),
                ..
            },
        ) => (loss, card),
        other => panic!("{other:?}"),
    }
}

#[test]
fn slipped_decimal_points_pull_on_neither_the_effects_nor_their_deviation() {
    let (loss, card) = card(&amounts(2000, |row, error, rng| {
        let amount = 50.0 + 20.0 * row.x[0] + 10.0 * f64::from(row.c[0] == 2) + 2.5 * error;
        amount * [10.0, 0.1, 1.0][rng.random_range(0..40).min(2)]
    }));
    let [ramp, step] = &card.lines[..] else {
        panic!("{card:?}");
    };
    assert_relative_eq!(ramp.points[0].1 * loss.point(), 20.0, max_relative = 0.03);
    assert_relative_eq!(
        step.points[0].1.abs() * loss.point(),
        10.0,
        max_relative = 0.03
    );
    // The wild law takes a few of the largest normal errors too, so σ comes out a little low.
    assert_relative_eq!(loss.deviation(&card.parameters), 2.5, max_relative = 0.1);
}

#[test]
fn q_is_less_for_the_effects_that_made_the_amounts_in_any_unit() {
    for (made, unit) in [
        (Effects::Add, 1e-6),
        (Effects::Add, 1e9),
        (Effects::Multiply, 1e-6),
        (Effects::Multiply, 1e9),
    ] {
        let table = amounts(600, |row, error, _| {
            let total = 1.0 + row.x[0] + 0.7 * f64::from(row.c[0] == 2) + 0.1 * error;
            unit * if made == Effects::Add {
                total
            } else {
                total.exp()
            }
        });
        let bits = |effects| learn(&table, effects, Form::Scorecard).1.length.total();
        assert_eq!(
            bits(Effects::Add) < bits(Effects::Multiply),
            made == Effects::Add,
            "{made:?} in {unit}"
        );
    }
}

#[test]
fn a_slope_may_hold_within_a_condition() {
    let (loss, card) = card(&amounts(1500, |row, error, _| {
        8.0 * row.x[1] * f64::from(row.c[0] == 1) + 0.3 * error
    }));
    let line = &card.lines[0];
    let Feature::RampWithin(ramp, when) = &line.feature else {
        panic!("{card:?}");
    };
    assert_eq!((ramp.attribute, when.literals()[0].attribute), (1, 3));
    assert_relative_eq!(line.points[0].1 * loss.point(), 8.0, max_relative = 0.05);
}

#[test]
fn a_small_group_that_is_far_off_is_explained_and_not_called_wild() {
    let (_, card) = card(&amounts(3000, |row, error, _| {
        let is_odd = row.x[1] > 0.85 && row.c[0] == 1 && row.x[2] < 0.5;
        5.0 * row.x[0] + 9.0 * f64::from(is_odd) + 0.1 * error
    }));
    assert!(card.blend < 0.004, "{card:?}");
}

#[test]
fn segments_get_their_levels_though_a_tenth_of_the_amounts_are_wild() {
    let table = amounts(2000, |row, error, rng| {
        let level = match row {
            _ if row.c[0] == 0 && row.x[0] > 0.5 => 90.0,
            _ if row.x[1] > 0.7 => 40.0,
            _ => 20.0,
        };
        (level + 2.0 * error) * if rng.random_bool(0.1) { 10.0 } else { 1.0 }
    });
    let (loss, outcome) = learn(&table, Effects::Add, Form::Either);
    let said = outcome.description.predict(&loss, table.columns());
    let is_near = |(said, label): &(&Vec<f64>, &Label)| (said[0] - label.value).abs() < 8.0;
    assert!(said.iter().zip(table.labels()).filter(is_near).count() > 1750);
    let Description::Segments(segments) = outcome.description else {
        panic!("{outcome:?}");
    };
    let mut levels: Vec<f64> = segments
        .levels
        .iter()
        .map(|points| loss.origin() + points * loss.point())
        .collect();
    levels.sort_by(f64::total_cmp);
    assert_relative_eq!(levels[..], [20.0, 40.0, 90.0], epsilon = 0.5);
}

#[test]
fn amounts_that_are_pure_noise_get_no_rule_in_either_form() {
    for effects in [Effects::Add, Effects::Multiply] {
        let (_, outcome) = learn(
            &amounts(500, |_, error, _| error.exp()),
            effects,
            Form::Either,
        );
        assert!(
            matches!(&outcome.description, Description::Scorecard(card) if card.lines.is_empty())
        );
    }
}

#[test]
fn equal_amounts_have_no_loss_and_many_zeros_do_not_multiply() {
    assert_eq!(Amounts::new(vec![3.0; 9], Effects::Add), None);
    assert_eq!(
        Amounts::new(vec![0.0, 0.0, 1.0, 2.0, 5.0], Effects::Multiply),
        None
    );
    let sorted: Vec<f64> = [-999.0]
        .into_iter()
        .chain((0..50).map(f64::from))
        .chain([1e5])
        .collect();
    assert_eq!(Amounts::bulk(&sorted), &sorted[1..51]);
}
