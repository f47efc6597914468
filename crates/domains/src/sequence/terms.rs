//! A sequence as it was given, within the limits.

use std::str::FromStr;

use num_bigint::BigInt;

use super::limits::{MAX_BITS, MAX_TERMS, MAX_TOTAL_BITS, MAX_UNKNOWN};
use super::number::Fraction;
use super::{Error, Number, Reader};

/// The terms of one sequence. `None` is an unknown term.
///
/// They can be parsed from text as people paste it: see [`Reader`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    pub(super) numerators: Vec<Option<BigInt>>,
    /// One for each term, or none while all terms are whole.
    pub(super) denominators: Vec<BigInt>,
    /// Whether any term was written with decimals. Those of the answer then are too.
    has_decimals: bool,
    bits: u64,
    unknown: usize,
    pub(super) first_index: Option<i64>,
    pub(super) name: Option<String>,
}

impl Terms {
    /// A sequence of integers.
    ///
    /// # Errors
    /// If there are no terms, or they are past a limit.
    pub fn new(values: impl IntoIterator<Item = Option<BigInt>>) -> Result<Self, Error> {
        Self::of_numbers(values.into_iter().map(|value| value.map(Number::from)))
    }

    /// A sequence that may have fractions and decimals.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn of_numbers(values: impl IntoIterator<Item = Option<Number>>) -> Result<Self, Error> {
        let mut terms = Self::default();
        values.into_iter().try_for_each(|value| terms.push(value))?;
        (terms.count() > 0).then_some(terms).ok_or(Error::NoTerms)
    }

    /// The number of terms, known or not.
    pub fn count(&self) -> usize {
        self.numerators.len()
    }

    /// The terms, in order.
    pub fn values(&self) -> impl Iterator<Item = Option<Number>> {
        (0..self.count()).map(|position| self.value(position))
    }

    /// The index of the first term, if it came from a b-file.
    pub fn first_index(&self) -> Option<i64> {
        self.first_index
    }

    /// The OEIS number that stood before the terms, if any.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(super) fn value(&self, position: usize) -> Option<Number> {
        let denominator = self.denominators.get(position).cloned().unwrap_or(1.into());
        let numerator = self.numerators[position].clone()?;
        Some(self.written(Fraction::new_raw(numerator, denominator)))
    }

    /// `value` in the notation of these terms.
    pub(super) fn written(&self, value: Fraction) -> Number {
        let is_decimal = self.has_decimals;
        Number { value, is_decimal }
    }

    pub(super) fn push(&mut self, term: Option<Number>) -> Result<(), Error> {
        self.has_decimals |= term.as_ref().is_some_and(|term| term.is_decimal);
        let (numerator, denominator) = term.map(|term| term.value.into_raw()).unzip();
        let denominator = denominator.unwrap_or(1.into());
        let bits = numerator.as_ref().map_or(0, BigInt::bits) + denominator.bits() - 1;
        if bits > MAX_BITS {
            return Err(Error::TooManyDigits(self.count() + 1));
        }
        if self.count() == MAX_TERMS || self.bits + bits > MAX_TOTAL_BITS {
            return Err(Error::TooLong);
        }
        if numerator.is_none() && self.unknown == MAX_UNKNOWN {
            return Err(Error::TooManyUnknown);
        }
        self.unknown += usize::from(numerator.is_none());
        self.bits += bits;
        if denominator.bits() > 1 || !self.denominators.is_empty() {
            self.denominators.resize(self.count(), 1.into());
            self.denominators.push(denominator);
        }
        self.numerators.push(numerator);
        Ok(())
    }
}

impl FromStr for Terms {
    type Err = Error;

    /// Reads the whole text as one sequence.
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut reader = Reader::single();
        for line in text.split("\r\n").flat_map(|part| part.split(['\n', '\r'])) {
            reader.read(line)?;
        }
        reader.finish()?.ok_or(Error::NoTerms)
    }
}
