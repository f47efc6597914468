//! Directions hold for every row, also where the labels go against them.

use rand::RngExt;

use super::tables::{fit, logistic, probabilities, table};
use crate::rules::{Classes, Description, Direction, Directions, Form, Label, Settings};

/// The least change in the probability of `class` over many rows, as `attribute` takes a step up,
/// and the greatest.
fn changes(description: &Description, attribute: usize, class: usize) -> (f64, f64) {
    let [before, after] = [0.0, 0.07].map(|step| {
        let rows = table(3000, 99, |row, _| {
            row.x[attribute] += step;
            Label::class(0)
        });
        probabilities(description, &rows)
    });
    let changes = after
        .iter()
        .zip(before)
        .map(|(after, before)| after[class] - before[class]);
    changes.fold((0.0, 0.0), |(least, most), change| {
        (change.min(least), change.max(most))
    })
}

#[test]
fn a_probability_keeps_to_its_directions_in_every_form() {
    for (seed, classes, class) in [(1, 2, 0), (2, 2, 1), (3, 3, 1)] {
        // The class rises with attribute 0 but for a dip, and falls with 1 except at one level.
        let table = table(2000, seed, |row, rng| {
            let [a, b, c] = row.x;
            let dip = f64::from((0.5..0.7).contains(&a));
            let turn = if row.c[0] == 1 { 4.0 } else { -4.0 };
            let is_class = logistic(4.0 * a - 2.0 - 3.0 * dip + turn * (b - 0.5), rng).value == 1.0;
            let other = 1 + usize::from(classes > 2 && rng.random_bool(a * c));
            Label::class(if is_class {
                class
            } else {
                (class + other) % classes
            })
        });
        for form in [Form::Either, Form::List, Form::Scorecard] {
            let free = Settings {
                form,
                ..Settings::default()
            };
            let attributes = vec![(0, Direction::Rising), (1, Direction::Falling)];
            let held = Settings {
                directions: Directions {
                    score: class,
                    attributes,
                },
                ..free.clone()
            };
            let [free, held] = [free, held]
                .map(|settings| fit(&table, &Classes::new(classes), &settings).description);
            assert!(
                changes(&free, 0, class).0 < -0.1 && changes(&free, 1, class).1 > 0.01,
                "{free:?}"
            );
            let (rising, falling) = (changes(&held, 0, class), changes(&held, 1, class));
            assert!(rising.0 > -1e-12 && falling.1 < 1e-12, "{held:?}");
            assert!(rising.1 > 0.01 && falling.0 < -0.01, "{held:?}");
        }
    }
}
