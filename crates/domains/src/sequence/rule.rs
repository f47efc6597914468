//! What every family of rules provides.

use std::sync::Arc;

use num_bigint::BigInt;
use serde::Serialize;

use super::limits::{MAX_BITS, MAX_FRACTION_BITS};
use super::notation;
use super::number::Fraction;

/// A kind of rule. They are tried in this order, simplest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Family {
    /// 7, 7, 7, 7.
    Constant,
    /// A block that repeats.
    Periodic,
    /// A polynomial in n.
    Polynomial,
    /// A multiple of a well-known sequence, such as the primes, plus a polynomial.
    Classic,
    /// A quotient that is rounded down, or the decimal digits of one.
    Quotient,
    /// Multiples of the terms before, plus a constant or a polynomial in n.
    Linear,
    /// A difference equation with products of terms, such as Laird's H₄.
    Nonlinear,
    /// A recurrence whose coefficients are polynomials in n, as for factorials.
    Holonomic,
    /// Several sequences that take turns.
    Interleaved,
    /// A generating function whose denominator is a product of factors 1 − xᵏ.
    Fraction,
    /// The Euler transform of a simple sequence: partitions and eta quotients.
    Euler,
    /// A sum over the divisors of n.
    DivisorSum,
    /// Terms that follow from the term at half or a third of their index.
    Halving,
    /// A triangle read by rows, such as Pascal's.
    Triangle,
    /// The running totals of another rule.
    Totals,
    /// The running products of another rule, or its product with a well-known sequence.
    Product,
    /// The squares, cubes or fourth powers of another rule.
    Power,
    /// A generating function, ordinary or exponential, that is built from that of another rule.
    Series,
    /// Fractions, with one rule for the numerators and another for the denominators.
    Ratio,
}

impl Family {
    /// The length of the family's name in a prefix code.
    pub(super) fn bits(self) -> f64 {
        match self {
            Self::Linear => 2.0,
            Self::Polynomial => 2.5,
            Self::Constant | Self::Periodic => 3.5,
            Self::Interleaved | Self::Fraction => 4.0,
            Self::Holonomic => 4.5,
            Self::Nonlinear | Self::Euler | Self::DivisorSum | Self::Halving | Self::Totals => 5.0,
            Self::Classic => 5.0,
            Self::Triangle | Self::Quotient => 6.0,
            Self::Product | Self::Power | Self::Series => 6.0,
            // It is one of two ways to read fractions, and the other takes the families above.
            Self::Ratio => 1.0,
        }
    }
}

/// The values of a formula. They end where one would be a fraction, or past the limit of digits.
pub(super) type Values = Box<dyn Iterator<Item = BigInt> + Send + Sync>;

/// The same where they may be fractions.
pub(super) type Fractions = Box<dyn Iterator<Item = Fraction> + Send + Sync>;

/// The values up to the first that is not an integer.
pub(super) fn while_whole(values: Fractions) -> Values {
    let whole = |value: Fraction| value.is_integer().then(|| value.into_raw().0);
    Box::new(values.map_while(whole).fuse())
}

/// `value`, if it is small enough to be worked on as a fraction.
pub(super) fn within_limits(value: Fraction) -> Option<Fraction> {
    (value.numer().bits().max(value.denom().bits()) <= MAX_FRACTION_BITS).then_some(value)
}

/// A formula in n alone.
pub(super) struct Explicit {
    pub expression: String,
    /// The n of the first term of the input.
    pub origin: i64,
}

impl Explicit {
    pub fn new(expression: impl Into<String>, origin: i64) -> Self {
        let expression = expression.into();
        Self { expression, origin }
    }

    /// The same values, for an input whose first term has n = `origin`.
    pub fn counted_from(self, origin: i64) -> Self {
        let expression = notation::substituted(&self.expression, self.origin - origin);
        Self { expression, origin }
    }

    /// As a part of another rule.
    pub fn quoted(&self) -> String {
        let Self { expression, origin } = self;
        match expression.contains('n') {
            true => format!("[{expression} for {}]", notation::counted_from(*origin)),
            false => format!("[{expression}, {expression}, ...]"),
        }
    }

    /// As a rule of its own.
    pub fn text(&self) -> String {
        notation::explicit(&self.expression, self.origin)
    }
}

/// A way to produce terms. It reads only its own earlier values, never the input, so a typo cannot
/// spoil the predictions after it.
pub(super) trait Formula: Send + Sync {
    fn values(self: Arc<Self>) -> Values;

    /// The same values, which go on as fractions if the formula can give those.
    fn fractions(self: Arc<Self>) -> Fractions {
        Box::new(self.values().map(Fraction::from_integer))
    }

    /// The formula as a person would write it, when its first `skipped` values do not apply. Only
    /// one that is always [`explicit`](Self::explicit) need not provide this.
    fn text(&self, _skipped: usize) -> String {
        self.explicit().expect("it is in n alone").text()
    }

    /// The same in plain words, if there is a natural way to say it.
    fn words(&self) -> Option<String> {
        self.legend()
    }

    /// What the names in its text mean.
    fn legend(&self) -> Option<String> {
        None
    }

    /// The formula, if it is in n alone.
    fn explicit(&self) -> Option<Explicit> {
        None
    }

    /// The n that its text gives to the first term of the input, if it gives one.
    fn origin(&self) -> Option<i64> {
        self.explicit().map(|form| form.origin)
    }

    /// How many first values its text needs beside it to determine the rest.
    fn order(&self) -> usize {
        0
    }

    /// The q₀, q₁, … for which q₀·a(n) + q₁·a(n−1) + … is always zero, if the formula is linear.
    /// They are the denominator of its generating function.
    fn characteristic(&self) -> Option<Vec<i128>> {
        None
    }

    /// A formula of the same kind for its values over `divisor`, if there is one.
    fn divided(&self, _divisor: &BigInt) -> Option<Arc<dyn Formula>> {
        None
    }
}

/// The values that `next` gives, each from all those before it.
pub(super) fn unfold(
    mut next: impl FnMut(&[BigInt]) -> Option<BigInt> + Send + Sync + 'static,
) -> Values {
    let mut earlier = Vec::new();
    let values = std::iter::from_fn(move || {
        let value = next(&earlier).filter(|value| value.bits() <= MAX_BITS)?;
        earlier.push(value.clone());
        Some(value)
    });
    Box::new(values.fuse())
}

/// A formula, with what it took to find it.
#[derive(Clone)]
pub(super) struct Rule {
    pub family: Family,
    pub formula: Arc<dyn Formula>,
    /// The position of the formula's first value.
    pub start: usize,
    /// How many terms it is given to begin with. They cost what they would without a rule.
    pub seeds: usize,
    /// How many terms went into fitting it, seeds included. They are no evidence for it.
    pub fitted: usize,
    /// The length of what was searched for within the family: an order, a period, a denominator.
    pub shape_bits: f64,
    /// The length of the numbers that were fitted, apart from the seeds.
    pub number_bits: f64,
}

impl Rule {
    /// A rule from the first term on, without seeds, that has yet to pay for more than its family.
    pub fn new(family: Family, formula: impl Formula + 'static, fitted: usize) -> Self {
        Self {
            family,
            formula: Arc::new(formula),
            start: 0,
            seeds: 0,
            fitted,
            shape_bits: 0.0,
            number_bits: 0.0,
        }
    }

    /// The same rule, which begins at `start` with so many `seeds`.
    pub fn starting(mut self, start: usize, seeds: usize) -> Self {
        (self.start, self.seeds) = (start, seeds);
        self
    }

    /// The same rule, with more bits for its shape and for its numbers.
    pub fn paying(mut self, shape_bits: f64, number_bits: f64) -> Self {
        self.shape_bits += shape_bits;
        self.number_bits += number_bits;
        self
    }

    /// The length of the choices that were tried one by one, rather than solved for.
    pub fn search_bits(&self) -> f64 {
        self.family.bits() + self.shape_bits
    }

    pub fn bits(&self) -> f64 {
        self.search_bits() + self.number_bits
    }

    /// Takes the wording of `other`, which gives the same values, and keeps its own length.
    pub fn reword(&mut self, other: Self) {
        self.shape_bits = self.search_bits() - other.family.bits();
        (self.family, self.formula) = (other.family, other.formula);
    }

    pub fn values(&self) -> Values {
        Arc::clone(&self.formula).values()
    }

    pub fn fractions(&self) -> Fractions {
        Arc::clone(&self.formula).fractions()
    }

    /// Its values for the terms from `position` on, which is not before its start.
    pub fn fractions_from(&self, position: usize) -> Fractions {
        Box::new(self.fractions().skip(position - self.start))
    }
}
