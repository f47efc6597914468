//! Polynomials in n, found in the table of differences.

use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::sequence::limits::MAX_BITS;
use crate::sequence::number::Fraction;
use crate::sequence::pool::Pool;
use crate::sequence::rule::{Explicit, Family, Formula, Fractions, Rule, Values, while_whole};
use crate::sequence::tuning::{POLYNOMIAL_DEGREE, POLYNOMIAL_WINDOW};
use crate::sequence::{cost, notation};

pub(super) struct Polynomial {
    /// From the constant up.
    numerators: Vec<BigInt>,
    denominator: BigInt,
    /// The n of the first value.
    origin: i64,
}

impl Formula for Polynomial {
    fn values(self: Arc<Self>) -> Values {
        while_whole(self.fractions())
    }

    fn fractions(self: Arc<Self>) -> Fractions {
        let origin = self.origin;
        let value = move |n| {
            let numerator = Some(self.numerator_at(n)).filter(|value| value.bits() <= MAX_BITS)?;
            let (whole, rest) = numerator.div_rem(&self.denominator);
            Some(if rest.is_zero() {
                Fraction::from_integer(whole)
            } else {
                Fraction::new(numerator, self.denominator.clone())
            })
        };
        Box::new((origin..).map_while(value).fuse())
    }

    fn text(&self, _: usize) -> String {
        self.form().to_string()
    }

    fn explicit(&self) -> Option<Explicit> {
        Some(self.form())
    }

    fn characteristic(&self) -> Option<Vec<i128>> {
        Some(differenced(vec![1], self.numerators.len()))
    }

    fn divided(&self, divisor: &BigInt) -> Option<Arc<dyn Formula>> {
        let denominator = &self.denominator * divisor;
        Some(Arc::new(Self::reduced(
            self.numerators.clone(),
            denominator,
            self.origin,
        )))
    }

    fn words(&self) -> Option<String> {
        let [_, step] = self.numerators.as_slice() else {
            return None;
        };
        let direction = if *step > BigInt::ZERO { "more" } else { "less" };
        Some(format!(
            "each term is {} {direction} than the one before",
            Fraction::new(step.abs(), self.denominator.clone())
        ))
    }
}

impl Polynomial {
    /// Expands Newton's form, whose `differences` are taken at n = `at`.
    pub fn new(differences: &[BigInt], at: i64, origin: i64) -> Self {
        let (mut numerators, mut denominator) = (Vec::new(), BigInt::one());
        for (k, difference) in differences.iter().enumerate().rev() {
            // Horner's step: multiply by (n − at − k)/(k + 1), then add the difference.
            numerators.insert(0, BigInt::ZERO);
            for i in 1..numerators.len() {
                let carried = &numerators[i] * (at + k as i64);
                numerators[i - 1] -= carried;
            }
            denominator *= k + 1;
            numerators[0] += difference * &denominator;
        }
        Self::reduced(numerators, denominator, origin)
    }

    fn reduced(mut numerators: Vec<BigInt>, denominator: BigInt, origin: i64) -> Self {
        let common = numerators
            .iter()
            .fold(denominator.clone(), |common, c| common.gcd(c));
        numerators.iter_mut().for_each(|c| *c /= &common);
        Self {
            numerators,
            denominator: denominator / common,
            origin,
        }
    }

    fn numerator_at(&self, n: i64) -> BigInt {
        self.numerators
            .iter()
            .rfold(BigInt::ZERO, |sum, c| sum * n + c)
    }

    pub fn at(&self, n: i64) -> BigInt {
        self.numerator_at(n) / &self.denominator
    }

    fn form(&self) -> Explicit {
        Explicit {
            expression: self.expression(),
            origin: self.origin,
        }
    }

    fn powers(&self) -> impl Iterator<Item = (BigInt, String)> {
        let powers = self.numerators.iter().enumerate().rev();
        powers.map(|(k, c)| (c.clone(), notation::power("n", k)))
    }

    fn expression(&self) -> String {
        notation::quotient(notation::sum(self.powers()), self.denominator.to_string())
    }

    /// Its parts of a longer [sum](notation::sum).
    pub fn summands(&self) -> Vec<(BigInt, String)> {
        if self.denominator.is_one() {
            self.powers().collect()
        } else {
            vec![(BigInt::one(), self.expression())]
        }
    }

    pub fn bits(&self) -> f64 {
        cost::numbers(&self.numerators) + cost::integer(&(&self.denominator - 1))
    }
}

/// `polynomial` times (1 − x) to the power `times`, which takes differences that many times.
pub(super) fn differenced(mut polynomial: Vec<i128>, times: usize) -> Vec<i128> {
    for _ in 0..times {
        polynomial.push(0);
        (1..polynomial.len())
            .rev()
            .for_each(|k| polynomial[k] -= polynomial[k - 1]);
    }
    polynomial
}

/// A zero among the differences of order d + 1 marks d + 2 terms in a row that lie on a polynomial
/// of degree d.
pub(super) fn propose(pool: &mut Pool) {
    let terms = pool.sample.head(POLYNOMIAL_WINDOW);
    let mut row = terms.to_vec();
    for order in 1..=terms.len().saturating_sub(1).min(POLYNOMIAL_DEGREE + 1) {
        let difference = |pair: &[Option<BigInt>]| Some(pair[1].as_ref()? - pair[0].as_ref()?);
        row = row.windows(2).map(difference).collect();
        let is_zero = |&at: &usize| row[at].as_ref().is_some_and(BigInt::is_zero);
        let zeros: Vec<usize> = (0..row.len()).filter(is_zero).collect();
        let longest = zeros
            .chunk_by(|a, b| a + 1 == *b)
            .max_by_key(|run| run.len());
        if let Some(&[at, ..]) = longest {
            offer(
                pool,
                terms[at..at + order].iter().flatten().cloned().collect(),
                at,
            );
        }
    }
}

/// Offers the polynomial through `values`, of which the first is at `position`. It is left to the
/// lower degree if fewer values determine it.
pub(super) fn offer(pool: &mut Pool, mut values: Vec<BigInt>, position: usize) {
    let count = values.len();
    for order in 1..count {
        for i in (order..count).rev() {
            values[i] = &values[i] - &values[i - 1];
        }
    }
    if count < 2 || values[count - 1].is_zero() {
        return;
    }
    let origins = pool.sample.origins();
    let forms = origins
        .iter()
        .map(|&n| Polynomial::new(&values, n + position as i64, n));
    let size = |form: &Polynomial| form.numerators.iter().map(cost::integer).sum::<f64>();
    let best = forms
        .min_by(|a, b| size(a).total_cmp(&size(b)))
        .expect("there is an origin");
    let number_bits = best.bits() + cost::choice(origins.len());
    let formula: Arc<dyn Formula> = Arc::new(best);
    // Either the coefficients or the first terms describe it.
    for (seeds, number_bits) in [(0, number_bits), (count, 0.0)] {
        pool.offer(Rule {
            family: Family::Polynomial,
            formula: Arc::clone(&formula),
            start: 0,
            seeds,
            fitted: count,
            shape_bits: cost::count(count - 2),
            number_bits: 1.0 + number_bits,
        });
    }
}
