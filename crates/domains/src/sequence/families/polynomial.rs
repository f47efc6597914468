//! Polynomials in n, found in the table of differences.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::sequence::limits::MAX_BITS;
use crate::sequence::number::Fraction;
use crate::sequence::pool::Pool;
use crate::sequence::rule::{Explicit, Family, Formula, Fractions, Rule, Values, while_whole};
use crate::sequence::sample::differences;
use crate::sequence::tuning::{POLYNOMIAL_DEGREE, POLYNOMIAL_WINDOW};
use crate::sequence::{cost, notation};

pub(super) struct Polynomial {
    /// From the constant up.
    numerators: Vec<BigInt>,
    denominator: BigInt,
    /// The n of the first value.
    pub origin: i64,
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
            Some(match rest.is_zero() {
                true => whole.into(),
                false => Fraction::new(numerator, self.denominator.clone()),
            })
        };
        Box::new((origin..).map_while(value).fuse())
    }

    fn explicit(&self) -> Option<Explicit> {
        Some(Explicit::new(self.expression(), self.origin))
    }

    fn characteristic(&self) -> Option<Vec<i128>> {
        Some(differenced(vec![1], self.numerators.len()))
    }

    fn divided(&self, divisor: &BigInt) -> Option<Arc<dyn Formula>> {
        let denominator = &self.denominator * divisor;
        let divided = Self::reduced(self.numerators.clone(), denominator, self.origin);
        Some(Arc::new(divided))
    }

    fn words(&self) -> Option<String> {
        let [_, step] = self.numerators.as_slice() else {
            return None;
        };
        let direction = if *step > BigInt::ZERO { "more" } else { "less" };
        let size = Fraction::new(step.abs(), self.denominator.clone());
        Some(format!(
            "each term is {size} {direction} than the one before"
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
        let common = (numerators.iter()).fold(denominator.clone(), |common, c| common.gcd(c));
        numerators.iter_mut().for_each(|c| *c /= &common);
        Self {
            numerators,
            denominator: denominator / common,
            origin,
        }
    }

    fn numerator_at(&self, n: i64) -> BigInt {
        let coefficients = self.numerators.iter();
        coefficients.rfold(BigInt::ZERO, |sum, c| sum * n + c)
    }

    pub fn at(&self, n: i64) -> BigInt {
        self.numerator_at(n) / &self.denominator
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
    polynomial.resize(polynomial.len() + times, 0);
    for _ in 0..times {
        for k in (1..polynomial.len()).rev() {
            polynomial[k] -= polynomial[k - 1];
        }
    }
    polynomial
}

/// A zero among the differences of order d + 1 marks d + 2 terms in a row that lie on a polynomial
/// of degree d.
pub(super) fn propose(pool: &mut Pool) {
    let terms = pool.sample.head(POLYNOMIAL_WINDOW);
    let mut row = terms.to_vec();
    for order in 1..=terms.len().saturating_sub(1).min(POLYNOMIAL_DEGREE + 1) {
        row = differences(&row);
        let is_zero = |step: &Option<BigInt>| step.as_ref().is_some_and(BigInt::is_zero);
        let zeros = row.iter().positions(is_zero).collect_vec();
        let runs = zeros.chunk_by(|a, b| a + 1 == *b);
        if let Some(&[at, ..]) = runs.max_by_key(|run| run.len()) {
            let values = terms[at..at + order].iter().flatten().cloned();
            offer(pool, values.collect(), at);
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
    let form = |&n: &i64| Polynomial::new(&values, n + position as i64, n);
    let size = |form: &Polynomial| form.numerators.iter().map(cost::integer).sum::<f64>();
    let forms = origins.iter().map(form);
    let best = forms.min_by(|a, b| size(a).total_cmp(&size(b)));
    let best = best.expect("there is an origin");
    let number_bits = best.bits() + cost::choice(origins.len());
    let rule = Rule::new(Family::Polynomial, best, count).paying(cost::count(count - 2), 1.0);
    // Either the coefficients or the first terms describe it.
    pool.offer(rule.clone().paying(0.0, number_bits));
    pool.offer(rule.starting(0, count));
}
