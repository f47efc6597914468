//! Generating functions P(x)/Q(x), where Q is a product of factors 1 − xᵏ.
//!
//! Such a Q is named in a few bits even when its degree is too high for a recurrence to be fitted.
//! The terms times Q are zero past the degree of P, but for a copy of Q at each typo. So for every
//! Q the search asks whether the last few coefficients of that product are zero, or one copy, or
//! the sum of two. It asks that of three checksums, which makes a pair of places one determinant.

use std::iter::zip;
use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigInt;

use super::convolution::convolved;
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
        let mut denominator = vec![0; self.factors.iter().sum::<usize>() + 1];
        denominator[0] = 1;
        multiply(&mut denominator, &self.factors);
        unfold(move |earlier| {
            let given = self.numerator.get(earlier.len()).copied().unwrap_or(0);
            let lagged = denominator[1..].iter().zip(earlier.iter().rev());
            let lagged = lagged.filter(|(q, _)| **q != 0);
            Some(lagged.fold(BigInt::from(given), |value, (&q, term)| value - term * q))
        })
    }

    fn text(&self, _: usize) -> String {
        let above = notation::grouped(notation::in_x(self.numerator.iter().copied()));
        let factors = self.factors.iter().dedup_with_count();
        let below = notation::binomials(factors.map(|(times, &k)| (k, times)));
        notation::series(above, below)
    }
}

/// Multiplies by 1 − xᵏ for each k of `factors`.
fn multiply(series: &mut [i64], factors: &[usize]) {
    for &k in factors {
        for i in (k..series.len()).rev() {
            series[i] = series[i].wrapping_sub(series[i - k]);
        }
    }
}

pub(super) fn propose(pool: &mut Pool) {
    let head = pool.sample.small_head(FRACTION_WINDOW);
    let terms = head.iter().map(|term| term.unwrap_or(0)).collect_vec();
    let (mut product, mut denominator) = ([0; FRACTION_WINDOW], [0; FRACTION_WINDOW]);
    product[..terms.len()].copy_from_slice(&terms);
    denominator[0] = 1;
    let factors = Vec::new();
    Search {
        pool,
        terms,
        factors,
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
            multiply(&mut product[..self.terms.len()], &[k]);
            multiply(&mut denominator[..=degree + k], &[k]);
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
        let pairs = [1].iter().chain(&self.factors).tuple_windows();
        let steps = pairs.map(|(last, k)| cost::count(k - last));
        cost::count(self.factors.len() - 1) + steps.sum::<f64>()
    }

    /// Mends the last terms, runs the recurrence back from them, and takes the cheapest numerator.
    fn offer(&mut self, denominator: &[i64], repair: Repair) -> Option<()> {
        let (count, degree) = (self.terms.len(), denominator.len() - 1);
        let mut values = self.terms.clone();
        for (position, excess) in repair {
            values[position] -= excess;
        }
        for position in (0..count - degree).rev() {
            let sum = convolved(&denominator[..degree], &values[position + 1..][..degree]);
            values[position] = i64::try_from(-sum * i128::from(denominator[degree])).ok()?;
        }
        let typos = |values: &[i64]| zip(values, &self.terms).filter(|(a, b)| a != b).count();
        if typos(&values) > tolerated(count) {
            return None;
        }
        if self.factors.last() == Some(&1) {
            let first = values[..degree].iter().map(|&value| value.into());
            polynomial::offer(self.pool, first.collect(), 0);
        }
        for opening in 0..=MAX_OPENING.min(count - degree - CHECKED.0) {
            if let Some(last) = opening.checked_sub(1) {
                if values[last] == self.terms[last] {
                    continue;
                }
                values[last] = self.terms[last];
            }
            let mut numerator = values[..degree + opening].to_vec();
            let factors = self.factors.clone();
            multiply(&mut numerator, &factors);
            let (shape_bits, number_bits) = (self.shape_bits(), cost::polynomial(&numerator));
            if shape_bits + number_bits + 6.0 * typos(&values) as f64 > self.pool.bar() {
                continue;
            }
            // A short numerator takes only as many terms to fit, but its length is one more choice.
            let length = cost::trimmed(&numerator).len();
            let searched = cost::count(length.saturating_sub(1)).min(number_bits);
            let rule = Rule::new(Family::Fraction, Fraction { numerator, factors }, length);
            let rule = rule.paying(shape_bits + searched, number_bits - searched);
            self.pool.offer(rule);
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
    for (weights, &value) in WEIGHTS.iter().zip(&product[first..]) {
        add(&mut seen, weights, value);
    }
    if seen == [0; 3] {
        return vec![[(0, 0); 2]];
    }
    // What an excess of 1 at each position would add to the checksums.
    let mut traces = [[0; 3]; FRACTION_WINDOW];
    for (lag, &q) in denominator.iter().enumerate().filter(|(_, q)| **q != 0) {
        for (trace, weights) in traces[first - lag..count - lag].iter_mut().zip(&WEIGHTS) {
            add(trace, weights, q);
        }
    }
    // Each trace is projected onto the plane at right angles to the checksums. This shadow is zero
    // for a lone typo, and the shadows of two typos that explain the checksums together are parallel.
    let (mut shadows, mut reach) = ([(0, 0, 0); FRACTION_WINDOW], 0);
    let mut found = Vec::new();
    for (position, trace) in traces[..count].iter().enumerate() {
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
    let wide = |sum: Checksum| sum.map(i128::from);
    let minor = |[a, b, _]: [i128; 3], [c, d, _]: [i128; 3]| a * d - b * c;
    for (index, &(i, a, b)) in shadows[..reach].iter().enumerate() {
        let is_parallel = |&&(_, c, d): &&(usize, i64, i64)| cross((a, b), (c, d)) == 0;
        for &(j, ..) in shadows[..index].iter().filter(is_parallel) {
            // Cramer's rule gives both excesses, which must be whole.
            let [u, v, seen] = [traces[i], traces[j], seen].map(wide);
            let excess = |numerator: i128| {
                let is_whole = numerator.checked_rem(minor(u, v))? == 0;
                i32::try_from(is_whole.then(|| numerator / minor(u, v))?).ok()
            };
            let excesses = excess(minor(seen, v)).zip(excess(minor(u, seen)));
            found.extend(excesses.map(|(x, y)| [(i, x.into()), (j, y.into())]));
        }
    }
    found
}

fn cross(u: (i64, i64), v: (i64, i64)) -> i64 {
    u.0.wrapping_mul(v.1).wrapping_sub(u.1.wrapping_mul(v.0))
}
