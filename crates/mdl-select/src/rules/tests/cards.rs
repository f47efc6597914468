//! What a card pays for, and what is said of its Q.

use std::ops::ControlFlow;

use approx::assert_relative_eq;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::tables::{fit, logistic, probabilities, table};
use crate::rules::cluster::Draft;
use crate::rules::{
    Amounts, Classes, Column, Description, Effects, Form, InMemory, Label, Line, Outcome, Settings,
    Table, cut_back,
};

fn smooth(rows: usize, seed: u64) -> Table {
    table(rows, seed, |row, rng| {
        let [a, b, c] = row.x;
        logistic(
            2.0 * (5.0 * a).sin() + 4.0 * b * c - f64::from(row.c[0]) / 2.0,
            rng,
        )
    })
}

fn conditions(outcome: &Outcome) -> usize {
    outcome.path[outcome.path.len() - 1].conditions
}

#[test]
fn ten_times_the_rows_of_a_smooth_concept_give_hardly_more_conditions() {
    let [few, many] = [20_000, 200_000].map(|rows| {
        conditions(&fit(
            &smooth(rows, 1),
            &Classes::new(2),
            &Settings::default(),
        ))
    });
    assert!(10 * many <= 13 * few, "{few}, then {many}");
}

#[test]
fn the_chosen_description_has_the_least_q_of_its_path_and_of_smaller_caps() {
    for seed in 0..4 {
        let table = smooth(300 << seed, seed);
        let chosen = fit(&table, &Classes::new(2), &Settings::default());
        let (bits, path) = (chosen.length.total(), &chosen.path);
        assert_eq!(path[0].bits, chosen.no_rule_bits);
        assert_relative_eq!(path[path.len() - 1].bits, bits);
        assert!(path.iter().all(|step| step.bits >= bits - 1e-9), "{path:?}");
        for cap in [1, 2, 3] {
            let settings = Settings {
                max_conditions: Some(cap),
                ..Settings::default()
            };
            assert!(
                fit(&table, &Classes::new(2), &settings).length.total() >= bits,
                "seed {seed}, cap {cap}"
            );
        }
    }
}

#[test]
fn the_bits_of_the_labels_are_those_under_the_printed_points() {
    let table = smooth(2000, 1);
    let outcome = fit(
        &table,
        &Classes::new(2),
        &Settings {
            form: Form::Scorecard,
            ..Settings::default()
        },
    );
    let rows = probabilities(&outcome.description, &table)
        .into_iter()
        .zip(table.labels());
    let bits: f64 = rows
        .map(|(chances, label)| -chances[label.value as usize].log2())
        .sum();
    assert_relative_eq!(outcome.length.labels, bits, max_relative = 1e-4);
}

#[test]
fn a_conjunction_is_not_written_as_two_terms_that_cancel() {
    for seed in 0..4 {
        let table = table(3000, seed, |row, rng| {
            logistic(
                3.0 * row.x[0] - 2.5 + 3.0 * f64::from(row.c[0] == 2 && row.x[1] > 0.3),
                rng,
            )
        });
        let outcome = fit(
            &table,
            &Classes::new(2),
            &Settings {
                form: Form::Scorecard,
                ..Settings::default()
            },
        );
        let Description::Scorecard(card) = &outcome.description else {
            panic!("{outcome:?}");
        };
        let reads_level = |line: &&Line| {
            line.feature
                .when()
                .is_some_and(|when| when.literals().iter().any(|literal| literal.attribute == 3))
        };
        assert_eq!(card.lines.iter().filter(reads_level).count(), 1, "{card:?}");
    }
}

#[test]
fn a_steady_rise_is_one_line_and_no_staircase() {
    let table = table(20_000, 1, |row, rng| logistic(4.0 * row.x[0] - 2.0, rng));
    let outcome = fit(&table, &Classes::new(2), &Settings::default());
    assert!(
        matches!(outcome.description, Description::Scorecard(_)) && conditions(&outcome) == 1,
        "{outcome:?}"
    );
}

#[test]
fn a_search_from_a_draft_has_the_same_outcome() {
    const ROWS: u64 = 75_000;
    let (table, loss, settings) = (
        smooth(ROWS as usize, 2),
        Classes::new(2),
        Settings::default(),
    );
    let space = table.space();
    let excerpt = table.excerpt(Draft::thinning(&space, ROWS, &loss, &settings).unwrap());
    assert_relative_eq!(excerpt.labels().len() as f64, 36_000.0, max_relative = 0.05);
    let draft = Draft::new(&space, &excerpt, ROWS, &loss, &settings);
    let rows = &mut InMemory::new(&table, &space, &loss);
    let outcome = draft.finish(&space, rows, &loss, &settings, &mut |_| {
        ControlFlow::Continue(())
    });
    assert_eq!(outcome.unwrap(), fit(&table, &loss, &settings));
}

#[test]
fn a_card_that_is_cut_back_predicts_about_as_well_as_one_searched_under_the_cap() {
    let (table, new, loss) = (smooth(20_000, 3), smooth(5000, 4), Classes::new(2));
    let nats = |outcome: &Outcome| {
        let rows = probabilities(&outcome.description, &new)
            .into_iter()
            .zip(new.labels());
        rows.map(|(chances, label)| -chances[label.value as usize].ln())
            .sum::<f64>()
    };
    let (space, settings, caps) = (table.space(), Settings::default(), [5, 3, 1]);
    let (whole, rows) = (
        fit(&table, &loss, &settings),
        &mut InMemory::new(&table, &space, &loss),
    );
    let go_on = &mut |_| ControlFlow::Continue(());
    let smaller = cut_back(&space, rows, &loss, &settings, (&whole, &caps), go_on).unwrap();
    for (own, cap) in smaller.iter().zip(caps) {
        let capped = Settings {
            max_conditions: Some(cap),
            ..Settings::default()
        };
        assert!((1..=cap).contains(&conditions(own)));
        assert_relative_eq!(
            nats(own),
            nats(&fit(&table, &loss, &capped)),
            max_relative = 0.03
        );
    }
}

#[test]
fn two_of_many_attributes_are_found_that_matter_only_together() {
    let mut rng = StdRng::seed_from_u64(5);
    let mut column = |_| Vec::from_iter((0..1500).map(|_| f64::from(rng.random_range(0..100))));
    let columns = Vec::from_iter((0..300).map(&mut column));
    let label = |row: usize| {
        Label::class(usize::from(
            (columns[120][row] < 50.0) != (columns[290][row] < 50.0),
        ))
    };
    let labels = (0..1500).map(label).collect();
    let table = Table::new(columns.into_iter().map(Column::Ordered).collect(), labels);
    let outcome = fit(&table, &Classes::new(2), &Settings::default());
    assert!(
        outcome.length.labels < 0.05 * outcome.no_rule_bits,
        "{outcome:?}"
    );
}

#[test]
fn a_large_effect_within_a_small_group_is_one_conjunction() {
    for seed in 0..6 {
        let table = table(1300, seed, |row, rng| {
            let (smokes, is_heavy) = (row.c[0] == 0, row.x[0] > 0.5);
            let cost = 10.0 * row.x[1]
                + f64::from(smokes) * (9.0 + 10.0 * row.x[0] + 15.0 * f64::from(is_heavy));
            let illness = f64::from(rng.random_bool(0.1)) * rng.random_range(8.0..25.0);
            Label::amount(cost + illness + rng.random_range(-0.5..0.5))
        });
        let amounts = table.labels().iter().map(|label| label.value).collect();
        let outcome = fit(
            &table,
            &Amounts::new(amounts, Effects::Add).unwrap(),
            &Settings::default(),
        );
        let Description::Scorecard(card) = &outcome.description else {
            panic!("{outcome:?}");
        };
        let jumps_at_half = |line: &&Line| {
            let mut literals = line
                .feature
                .when()
                .into_iter()
                .flat_map(|when| when.literals());
            literals.any(|own| {
                own.attribute == 0 && own.bound().is_some_and(|(cut, _)| cut.value == 0.5)
            })
        };
        assert_eq!(
            card.lines.iter().filter(jumps_at_half).count(),
            1,
            "{card:?}"
        );
    }
}
