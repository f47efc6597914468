//! Distributions of a descriptor's values, and what it costs to state them.

use std::f64::consts::{LOG2_E, TAU};

use super::{Outcomes, Value};
use crate::{Bits, RowSet, code};

/// Larger numbers are unknown, so that no sum of squares overflows.
const LARGEST_NUMBER: f64 = 1e100;

/// A number counts as no more deviations than this from a mean, so that evidence stays finite.
const FARTHEST: f64 = 1e6;

/// The distribution of a descriptor over some instances: P(f), P(f | C) or P(f | ~C).
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    shape: Shape,
    length: Bits,
}

#[derive(Clone, Debug, PartialEq)]
enum Shape {
    /// The logarithm of each symbol's probability.
    Symbols(Vec<f64>),
    Gaussian {
        mean: f64,
        deviation: f64,
    },
}

impl Distribution {
    /// The most likely distribution of `outcomes` on the instances `among`.
    ///
    /// Nothing is made impossible: a symbol that never occurs gets half a count, and a deviation is
    /// at least that of all n instances divided by n.
    pub fn estimate(outcomes: &Outcomes, among: &RowSet) -> Self {
        let instances = outcomes.instances();
        assert_eq!(instances, among.rows(), "one outcome for each label");
        match outcomes {
            Outcomes::Binary(holds) => {
                let ones = holds.count_and(among);
                Self::of_counts(&[among.count() - ones, ones])
            }
            Outcomes::Symbols { range, symbols } => {
                let mut counts = vec![0; *range];
                for instance in among.iter() {
                    if let Some(count) = counts.get_mut(symbols[instance] as usize) {
                        *count += 1;
                    }
                }
                Self::of_counts(&counts)
            }
            Outcomes::Gaussian(numbers) => Self::gaussian(numbers, among),
        }
    }

    /// The frequencies of symbols with these counts.
    pub(super) fn of_counts(counts: &[usize]) -> Self {
        let floored = || counts.iter().map(|&count| (count as f64).max(0.5));
        let total: f64 = floored().sum();
        let observations = counts.iter().sum::<usize>() as u64;
        Self {
            shape: Shape::Symbols(floored().map(|count| (count / total).log2()).collect()),
            length: code::parameters(counts.len().saturating_sub(1), observations),
        }
    }

    fn gaussian(numbers: &[f64], among: &RowSet) -> Self {
        let (count, mean, spread) = moments(numbers.iter().copied());
        let (members, own_mean, own_spread) = moments(among.iter().map(|at| numbers[at]));
        let scale = if spread > 0.0 { spread } else { 1.0 };
        let (mean, deviation) = if members == 0 || spread == 0.0 {
            (mean, scale)
        } else {
            (own_mean, own_spread.max(scale / count as f64))
        };
        // The narrower the bell, the more digits of its mean must be stated.
        let digits = Bits::saturating((scale / deviation).max(1.0).log2());
        Self {
            shape: Shape::Gaussian { mean, deviation },
            length: code::parameters(2, members) + digits,
        }
    }

    /// S(P): the bits that state its parameters.
    pub fn length(&self) -> Bits {
        self.length
    }

    /// log P(`value`), of the density for a Gaussian. It is 0 for an unknown value.
    pub fn log_probability(&self, value: Value) -> f64 {
        match (&self.shape, value) {
            (Shape::Symbols(logs), Value::Symbol(symbol)) => logs.get(symbol).map_or(0.0, |&p| p),
            (&Shape::Gaussian { mean, deviation }, Value::Number(number)) if is_known(number) => {
                let distance = ((number - mean) / deviation).abs().min(FARTHEST);
                -0.5 * distance * distance * LOG2_E - (deviation * TAU.sqrt()).log2()
            }
            _ => 0.0,
        }
    }
}

fn is_known(number: f64) -> bool {
    number.abs() <= LARGEST_NUMBER
}

/// The count, mean and standard deviation of the known numbers, by Welford's update, which is exact
/// for a constant.
fn moments(numbers: impl Iterator<Item = f64>) -> (u64, f64, f64) {
    let (mut count, mut mean, mut squares) = (0, 0.0, 0.0);
    for number in numbers.filter(|&number| is_known(number)) {
        count += 1;
        let step = number - mean;
        mean += step / count as f64;
        squares += step * (number - mean);
    }
    (count, mean, (squares / count.max(1) as f64).sqrt())
}
