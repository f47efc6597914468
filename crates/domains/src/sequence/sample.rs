//! The terms that a search works on.

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::limits::MAX_FRACTION_BITS;
use super::number::Fraction;
use super::surprise::{as_draws, surprises};
use super::{Terms, cost};

/// Terms, with what each would cost without a rule. Positions count from 0.
pub(super) struct Sample<'a> {
    /// The terms, or their numerators if there are denominators.
    pub terms: &'a [Option<BigInt>],
    /// One for each term, or none if all terms are whole.
    pub denominators: &'a [BigInt],
    pub surprises: Vec<f64>,
    /// The index of the first term, if the input gave one.
    pub first_index: Option<i64>,
    /// Whether the input was all integers, so that a rule should go on with integers.
    pub expects_integers: bool,
}

impl<'a> Sample<'a> {
    /// A sample of integers.
    pub fn new(terms: &'a [Option<BigInt>], first_index: Option<i64>) -> Self {
        Self {
            terms,
            denominators: &[],
            surprises: surprises(terms.iter().map(Option::as_ref)),
            first_index,
            expects_integers: true,
        }
    }

    /// The first `count` of `terms`. Fractions cost their numerators and denominators, or their
    /// numerators over a common denominator if those are shorter.
    pub fn of(terms: &'a Terms, count: usize) -> Self {
        let mut sample = Self::new(&terms.numerators[..count], terms.first_index);
        if let Some(denominators) = terms.denominators.get(..count) {
            (sample.denominators, sample.expects_integers) = (denominators, false);
            let below = surprises(sample.known_denominators().iter().map(Option::as_ref));
            for (bits, more) in sample.surprises.iter_mut().zip(below) {
                *bits += more;
            }
            if let Some((scaled, _)) = sample.scaled() {
                let together = surprises(scaled.iter().map(Option::as_ref));
                if together.iter().sum::<f64>() < sample.surprises.iter().sum() {
                    sample.surprises = together;
                }
            }
        }
        sample
    }

    /// The sample of the first terms, at most `limit` of them.
    pub fn prefix(&self, limit: usize) -> Self {
        let terms = self.head(limit);
        Self {
            terms,
            denominators: self.denominators.get(..terms.len()).unwrap_or_default(),
            surprises: self.surprises[..terms.len()].to_vec(),
            ..*self
        }
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    /// The term at `position`, if it is known.
    pub fn term(&self, position: usize) -> Option<Fraction> {
        let below = self.denominators.get(position).cloned().unwrap_or(1.into());
        Some(Fraction::new_raw(self.terms[position].clone()?, below))
    }

    /// The denominator of each term that is known.
    pub fn known_denominators(&self) -> Vec<Option<BigInt>> {
        let pairs = self.terms.iter().zip(self.denominators.iter().cloned());
        pairs
            .map(|(term, below)| term.as_ref().and(Some(below)))
            .collect()
    }

    /// The numerators over the least common denominator, and that denominator, unless it is huge.
    pub fn scaled(&self) -> Option<(Vec<Option<BigInt>>, BigInt)> {
        let mut common = BigInt::one();
        for denominator in self.denominators {
            if !(&common % denominator).is_zero() {
                common = Some(common.lcm(denominator)).filter(|c| c.bits() <= MAX_FRACTION_BITS)?;
            }
        }
        let pairs = self.terms.iter().zip(self.denominators);
        let scaled =
            pairs.map(|(term, denominator)| Some(term.as_ref()? * (&common / denominator)));
        Some((scaled.collect(), common))
    }

    /// The length of all terms without a rule.
    pub fn bits(&self) -> f64 {
        let draws = match self.denominators {
            [] => Some(as_draws(self.terms.iter().flatten())),
            _ => (self.scaled()).map(|(scaled, _)| as_draws(scaled.iter().flatten())),
        };
        draws.unwrap_or(f64::MAX).min(self.surprises.iter().sum())
    }

    /// The length of the terms as the first, and steps that are even draws from their range.
    /// Fractions have no such length.
    pub fn bits_as_walk(&self) -> f64 {
        let known = self.terms.iter().flatten();
        let (Some(first), []) = (known.clone().next(), self.denominators) else {
            return f64::MAX;
        };
        let steps = known.tuple_windows().map(|(a, b)| b - a).collect_vec();
        cost::integer(first) + as_draws(steps.iter())
    }

    /// The first terms, at most `limit` of them.
    pub fn head(&self, limit: usize) -> &'a [Option<BigInt>] {
        &self.terms[..self.len().min(limit)]
    }

    /// As [`head`](Self::head), but ending before the first term of more than 44 bits, so that
    /// sums of small multiples fit a machine word.
    pub fn small_head(&self, limit: usize) -> Vec<Option<i64>> {
        let small = |term: &Option<BigInt>| match term {
            Some(term) if term.bits() > 44 => None,
            term => Some(term.as_ref().and_then(BigInt::to_i64)),
        };
        self.head(limit).iter().map_while(small).collect()
    }

    /// The first `count` terms, as the seeds of a rule, if all of them are known.
    pub fn seeds(&self, count: usize) -> Option<Vec<BigInt>> {
        self.head(count).iter().cloned().collect()
    }

    /// The values of n that the first term may have in a formula.
    pub fn origins(&self) -> Vec<i64> {
        self.first_index.map_or(vec![1, 0], |index| vec![index])
    }
}

/// The step from each term to the next, where both are known.
pub(super) fn differences(terms: &[Option<BigInt>]) -> Vec<Option<BigInt>> {
    let step = |pair: &[Option<BigInt>]| Some(pair[1].as_ref()? - pair[0].as_ref()?);
    terms.windows(2).map(step).collect()
}
