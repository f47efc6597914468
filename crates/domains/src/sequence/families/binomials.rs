//! Generating functions P(x)/Q(x), where Q is a product of factors 1 − xᵏ.
//!
//! Such a Q is named in a few bits even when its degree is too high for a recurrence to be fitted.
//! The terms times Q are zero past the degree of P, but for a copy of Q at each typo. So for every
//! Q the search asks whether the last few coefficients of that product are zero, or one copy, or
//! the sum of two. It asks that of three checksums, which makes a pair of places one determinant.

use std::sync::Arc;

use num_bigint::BigInt;

use super::polynomial;
use crate::sequence::fit::tolerated;
use crate::sequence::pool::Pool;
use crate::sequence::rule::{Family, Formula, Rule, Values, unfold};
use crate::sequence::tuning::{FRACTION_DEGREE, FRACTION_WINDOW, MAX_FACTORS, MAX_OPENING};
use crate::sequence::{cost, notation};

/// The fewest and the most coefficients of the product that are checked.
const CHECKED: (usize, usize) = (3, 12);

type Series = [i64; FRACTION_WINDOW];
type Checksum = [i64; 3];

/// Any numbers without a pattern will do, if they are small enough to keep the sums in a word.
const WEIGHTS: [Checksum; CHECKED.1] = [
    [173, -59, 211],
    [-97, 241, 37],
    [229, 131, -151],
    [43, -193, -107],
    [-251, 71, 163],
    [139, 223, 83],
    [-67, -149, 239],
    [197, -31, -181],
    [109, 167, -47],
    [-227, 89, -127],
    [53, -233, 191],
    [-157, 103, 61],
];

struct Fraction {
    numerator: Vec<i64>,
    /// The k of each factor, in rising order.
    factors: Vec<usize>,
}

impl Formula for Fraction {
    fn values(self: Arc<Self>) -> Values {
        let denominator = expand(&self.factors);
        unfold(move |earlier| {
            let given = self.numerator.get(earlier.len()).copied().unwrap_or(0);
            let lagged = denominator[1..]
                .iter()
                .zip(earlier.iter().rev())
                .filter(|(q, _)| **q != 0);
            Some(lagged.fold(BigInt::from(given), |value, (&q, term)| value - term * q))
        })
    }

    fn text(&self, _: usize) -> String {
        let powers = self
            .numerator
            .iter()
            .enumerate()
            .map(|(k, &c)| (c, notation::power("x", k)));
        let factors = self
            .factors
            .chunk_by(|a, b| a == b)
            .map(|same| (same[0], same.len()));
        notation::series(
            notation::grouped(notation::sum(powers)),
            notation::binomials(factors),
        )
    }
}

/// Multiplies by 1 − xᵏ.
fn multiply(series: &mut [i64], k: usize) {
    for i in (k..series.len()).rev() {
        series[i] = series[i].wrapping_sub(series[i - k]);
    }
}

fn expand(factors: &[usize]) -> Vec<i64> {
    let mut product = vec![0; factors.iter().sum::<usize>() + 1];
    product[0] = 1;
    factors.iter().for_each(|&k| multiply(&mut product, k));
    product
}

pub(super) fn propose(pool: &mut Pool) {
    let terms: Vec<i64> = pool
        .sample
        .small_head(FRACTION_WINDOW)
        .iter()
        .map(|term| term.unwrap_or(0))
        .collect();
    let (mut product, mut denominator) = ([0; FRACTION_WINDOW], [0; FRACTION_WINDOW]);
    product[..terms.len()].copy_from_slice(&terms);
    denominator[0] = 1;
    Search {
        pool,
        terms,
        factors: Vec::new(),
    }
    .extend(&product, &denominator, 0);
}

struct Search<'a, 'b> {
    pool: &'a mut Pool<'b>,
    terms: Vec<i64>,
    factors: Vec<usize>,
}

impl Search<'_, '_> {
    /// Tries each further factor. `product` is the terms times `denominator`.
    fn extend(&mut self, product: &Series, denominator: &Series, degree: usize) {
        let most = FRACTION_DEGREE.min(self.terms.len().saturating_sub(1 + CHECKED.0));
        let ones = self.factors.iter().take_while(|&&k| k == 1).count();
        let others = self.factors.len() - ones;
        if others >= MAX_FACTORS || self.factors.len() >= 12 {
            return;
        }
        for k in self.factors.last().copied().unwrap_or(1)..=most - degree {
            // Many factors make the terms grow fast, and then they are rarely of mixed kinds.
            if k > 1 && self.factors.len() >= 6 {
                break;
            }
            let (mut product, mut denominator) = (*product, *denominator);
            multiply(&mut product[..self.terms.len()], k);
            multiply(&mut denominator[..=degree + k], k);
            self.factors.push(k);
            if self.shape_bits() + 10.0 < self.pool.bar() {
                let denominator_now = &denominator[..=degree + k];
                for repair in repairs(&product[..self.terms.len()], denominator_now) {
                    self.offer(denominator_now, repair);
                }
                self.extend(&product, &denominator, degree + k);
            }
            self.factors.pop();
        }
    }

    /// The number of factors, then the step from each k to the next.
    fn shape_bits(&self) -> f64 {
        let steps = self
            .factors
            .iter()
            .scan(1, |last, &k| Some(k - std::mem::replace(last, k)));
        cost::count(self.factors.len() - 1) + steps.map(cost::count).sum::<f64>()
    }

    /// Mends the last terms, runs the recurrence back from them, and takes the cheapest numerator.
    fn offer(&mut self, denominator: &[i64], repair: Repair) -> Option<()> {
        let (count, degree) = (self.terms.len(), denominator.len() - 1);
        let mut values = self.terms.clone();
        for (position, excess) in repair {
            values[position] -= excess;
        }
        for position in (0..count - degree).rev() {
            let later = denominator[..degree]
                .iter()
                .rev()
                .zip(&values[position + 1..]);
            let sum: i128 = later
                .map(|(&q, &value)| i128::from(q) * i128::from(value))
                .sum();
            values[position] = i64::try_from(-sum * i128::from(denominator[degree])).ok()?;
        }
        let wrong = values
            .iter()
            .zip(&self.terms)
            .filter(|(value, term)| value != term)
            .count();
        if wrong > tolerated(count) {
            return None;
        }
        if self.factors.last() == Some(&1) {
            polynomial::offer(
                self.pool,
                values[..degree].iter().map(|&v| v.into()).collect(),
                0,
            );
        }
        for opening in 0..=MAX_OPENING.min(count - degree - CHECKED.0) {
            if let Some(last) = opening.checked_sub(1) {
                if values[last] == self.terms[last] {
                    continue;
                }
                values[last] = self.terms[last];
            }
            let mut numerator = values[..degree + opening].to_vec();
            self.factors
                .iter()
                .for_each(|&k| multiply(&mut numerator, k));
            let number_bits = cost::polynomial(&numerator);
            let typos = values
                .iter()
                .zip(&self.terms)
                .filter(|(value, term)| value != term)
                .count();
            if self.shape_bits() + number_bits + 6.0 * typos as f64 > self.pool.bar() {
                continue;
            }
            // A short numerator takes only as many terms to fit, but its length is one more choice.
            let length = numerator
                .iter()
                .rposition(|&c| c != 0)
                .map_or(0, |at| at + 1);
            let searched = cost::count(length.saturating_sub(1)).min(number_bits);
            self.pool.offer(Rule {
                family: Family::Fraction,
                start: 0,
                seeds: 0,
                fitted: length,
                shape_bits: self.shape_bits() + searched,
                number_bits: number_bits - searched,
                formula: Arc::new(Fraction {
                    numerator,
                    factors: self.factors.clone(),
                }),
            });
        }
        Some(())
    }
}

/// Two positions, and by how much the term at each is too large.
type Repair = [(usize, i64); 2];

/// The ways, with the fewest typos, to make the end of `product` zero.
fn repairs(product: &[i64], denominator: &[i64]) -> Vec<Repair> {
    let count = product.len();
    let first = count - (count - denominator.len()).min(CHECKED.1);
    let add = |sum: &mut Checksum, weights: &Checksum, value: i64| {
        for (sum, weight) in sum.iter_mut().zip(weights) {
            *sum = sum.wrapping_add(weight.wrapping_mul(value));
        }
    };
    let mut seen = [0; 3];
    WEIGHTS
        .iter()
        .zip(&product[first..])
        .for_each(|(weights, &value)| add(&mut seen, weights, value));
    if seen == [0; 3] {
        return vec![[(0, 0); 2]];
    }
    // What an excess of 1 at each position would add to the checksums.
    let mut traces = [[0; 3]; FRACTION_WINDOW];
    for (lag, &q) in denominator.iter().enumerate().filter(|(_, q)| **q != 0) {
        let reached = traces[first - lag..count - lag].iter_mut();
        reached
            .zip(&WEIGHTS)
            .for_each(|(trace, weights)| add(trace, weights, q));
    }
    // Seen along the checksums, one typo's trace vanishes, and those of two typos are parallel.
    let (mut shadows, mut reach) = ([(0, 0, 0); FRACTION_WINDOW], 0);
    let mut found = Vec::new();
    for (position, trace) in traces[..count]
        .iter()
        .enumerate()
        .filter(|(_, trace)| **trace != [0; 3])
    {
        let shadow = |i: usize| cross((trace[0], trace[i]), (seen[0], seen[i]));
        if (shadow(1), shadow(2)) != (0, 0) {
            shadows[reach] = (position, shadow(1), shadow(2));
            reach += 1;
        } else if trace[0] != 0 && seen[0].checked_rem(trace[0]) == Some(0) {
            found.push([(position, seen[0] / trace[0]), (0, 0)]);
        }
    }
    if !found.is_empty() || count - first < CHECKED.0 + 1 {
        return found;
    }
    for (index, &(i, a, b)) in shadows[..reach].iter().enumerate() {
        for &(j, ..) in shadows[..index]
            .iter()
            .filter(|&&(_, c, d)| cross((a, b), (c, d)) == 0)
        {
            let minor = |u: Checksum, v: Checksum| {
                i128::from(u[0]) * i128::from(v[1]) - i128::from(u[1]) * i128::from(v[0])
            };
            let excess = |numerator: i128| {
                let denominator = minor(traces[i], traces[j]);
                (numerator.checked_rem(denominator)? == 0)
                    .then(|| i32::try_from(numerator / denominator).ok())?
            };
            if let (Some(x), Some(y)) = (
                excess(minor(seen, traces[j])),
                excess(minor(traces[i], seen)),
            ) {
                found.push([(i, x.into()), (j, y.into())]);
            }
        }
    }
    found
}

fn cross(u: (i64, i64), v: (i64, i64)) -> i64 {
    u.0.wrapping_mul(v.1).wrapping_sub(u.1.wrapping_mul(v.0))
}
