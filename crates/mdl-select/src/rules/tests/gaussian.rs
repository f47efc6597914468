//! A second loss, which shows that the search for a card needs no classes.

use approx::assert_relative_eq;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::tables::{fit, table};
use crate::RowSet;
use crate::rules::loss::{Baseline, Labels, Likelihood, Noise, Start, Total};
use crate::rules::pair::Pair;
use crate::rules::{Description, Feature, Label, Loss, Settings};

/// Normal errors around one score, whose one parameter is the logarithm of their deviation.
#[derive(Debug)]
struct Gaussian;

impl Loss for Gaussian {
    fn scores(&self) -> usize {
        1
    }

    fn points_per_score(&self) -> f64 {
        100.0
    }

    fn counts_classes(&self) -> bool {
        false
    }

    fn baseline(&self, statistics: &[f64]) -> Baseline {
        Baseline {
            weight: statistics[0],
            starts: vec![Start {
                score: 0,
                value: 0.0,
                usual_gradient: 1.0,
            }],
            parameters: vec![0.0],
            bits: statistics[0].log2(),
        }
    }

    fn labels(&self, values: &[f64], weights: &[f32], _: usize) -> Box<dyn Labels> {
        Box::new(Amounts(
            values.iter().map(|&value| value as f32).collect(),
            weights.to_vec(),
        ))
    }
}

/// Values and weights.
#[derive(Debug)]
struct Amounts(Vec<f32>, Vec<f32>);

impl Labels for Amounts {
    fn statistics(&self, rows: &RowSet, among: &RowSet) -> Vec<f64> {
        vec![
            (rows & among)
                .iter()
                .map(|row| f64::from(self.1[row]))
                .sum(),
        ]
    }

    fn statistic(&self, _: usize, _: &mut [f32]) {
        unreachable!("no list is grown");
    }

    fn verdict_savings(&self, _: &[f32], _: &[f32], _: &RowSet, _: &mut [f32]) {
        unreachable!("no list is grown");
    }

    fn predict(&self, _: &mut [f32]) {}

    fn likelihood<'a>(&'a self, means: &'a [f32], noise: &Noise) -> Box<dyn Likelihood + 'a> {
        Box::new(Errors {
            errors: self.0.iter().zip(means).map(|(y, mean)| y - mean).collect(),
            weights: &self.1,
            deviation: noise.parameters[0].exp() as f32,
        })
    }
}

struct Errors<'a> {
    errors: Vec<f32>,
    weights: &'a [f32],
    deviation: f32,
}

impl Errors<'_> {
    /// Sets each part to the row's weight times a function of its number and its error.
    fn fill(&self, parts: &mut [f32], part: impl Fn(usize, f32) -> f32) {
        for (row, &error) in self.errors.iter().enumerate() {
            parts[row] = self.weights[row] * part(row, error) / self.deviation.powi(2);
        }
    }
}

impl Likelihood for Errors<'_> {
    fn total(&self) -> Total {
        let mut squares = self.errors.clone();
        self.fill(&mut squares, |_, error| error * error);
        let [squares, weight] =
            [&squares, self.weights].map(|all| all.iter().map(|&x| f64::from(x)).sum::<f64>());
        Total {
            // Amounts are coded to a hundredth.
            nats: 0.5 * squares + weight * f64::from(250.0 * self.deviation).ln(),
            blend: Pair::ZERO,
            parameters: vec![Pair {
                value: squares - weight,
                weight: 2.0 * weight,
            }],
        }
    }

    fn gradient(&self, _: usize, gradient: &mut [f32]) {
        self.fill(gradient, |_, error| error);
    }

    fn information(&self, _: (usize, usize), information: &mut [f32]) {
        self.fill(information, |_, _| 1.0);
    }

    fn misfit(&self, _: usize, excess: &mut [f32], variance: &mut [f32]) {
        self.gradient(0, excess);
        self.information((0, 0), variance);
    }

    fn savings(&self, shifts: &[(usize, f64)], shifted: &RowSet, savings: &mut [f32]) {
        let shift = shifts[0].1 as f32;
        self.fill(savings, |row, error| {
            let has_shift = row < shifted.rows() && shifted.contains(row);
            shift * (error + if has_shift { 0.5 * shift } else { -0.5 * shift })
        });
    }
}

#[test]
fn a_loss_for_amounts_gets_its_effects_and_its_scale_from_the_same_search() {
    let amounts = table(3000, 1, |row, rng| {
        let step = f64::from(row.c[0] == 2);
        let error: f64 = rng.sample(StandardNormal);
        Label {
            value: 2.0 * row.x[0] + step + 0.25 * error,
            weight: 1.0,
        }
    });
    let outcome = fit(&amounts, &Gaussian, &Settings::default());
    let Description::Scorecard(card) = outcome.description else {
        panic!("{outcome:?}");
    };
    assert_relative_eq!(card.parameters[0].exp(), 0.25, max_relative = 0.05);
    let [ramp, step] = &card.lines[..] else {
        panic!("{card:?}");
    };
    assert!(matches!(ramp.feature, Feature::Ramp(_)));
    assert_relative_eq!(ramp.points[0].1, 200.0, max_relative = 0.05);
    assert_relative_eq!(step.points[0].1.abs(), 100.0, max_relative = 0.05);
}

#[test]
fn amounts_that_are_pure_noise_get_a_card_with_no_lines() {
    let amounts = table(500, 2, |_, rng| Label {
        value: rng.sample(StandardNormal),
        weight: 1.0,
    });
    let outcome = fit(&amounts, &Gaussian, &Settings::default());
    assert!(matches!(&outcome.description, Description::Scorecard(card) if card.lines.is_empty()));
    assert_eq!(outcome.length.total(), outcome.no_rule_bits);
}
