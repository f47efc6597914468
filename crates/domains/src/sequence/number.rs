//! A term: a whole number, a fraction or a decimal, always exact.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{Signed, Zero};
use serde::{Serialize, Serializer};

use super::error::ParseNumberError;
use super::limits::{MAX_DIGITS, MAX_FRACTION_DIGITS};

pub(super) const MINUSES: [char; 4] = ['-', '−', '–', '－'];

pub(super) type Fraction = Ratio<BigInt>;

/// An exact number. It is displayed, and serialized, as a text such as `12`, `5/2` or `2.5`.
///
/// It is parsed from the same texts, and made from any integer with `into()`. Numbers are equal if
/// their values are, however they are written.
#[derive(Clone, Debug)]
pub struct Number {
    /// A fraction that was typed is not reduced, since 2/4 in "1/2, 2/4, 3/8" shows the rule.
    pub(super) value: Fraction,
    /// Whether it is written with a point, provided that its decimals end.
    pub(super) is_decimal: bool,
}

impl Number {
    /// The number above the line, which has the sign.
    pub fn numerator(&self) -> &BigInt {
        self.value.numer()
    }

    /// The number below the line. It is 1 for a whole number.
    pub fn denominator(&self) -> &BigInt {
        self.value.denom()
    }

    /// The number as an integer, unless it is written as a fraction or with decimals.
    pub fn as_integer(&self) -> Option<&BigInt> {
        self.value.is_integer().then(|| self.numerator())
    }

    /// The number of its decimals, if they end.
    fn places(&self) -> Option<u32> {
        let (mut rest, mut places) = (self.denominator().clone(), 0);
        while rest != 1.into() {
            let common = (&rest % 10_u32).gcd(&10.into());
            if common == 1.into() {
                return None;
            }
            (rest, places) = (rest / common, places + 1);
        }
        Some(places)
    }
}

impl<T: Into<BigInt>> From<T> for Number {
    fn from(integer: T) -> Self {
        Self {
            value: Fraction::from_integer(integer.into()),
            is_decimal: false,
        }
    }
}

impl FromStr for Number {
    type Err = ParseNumberError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let negative = text.strip_prefix(MINUSES);
        let size = negative.or(text.strip_prefix('+')).unwrap_or(text);
        let (whole, decimals) = size.split_once('.').unwrap_or((size, ""));
        // A column of integers with a gap is often saved as floating point, as in "7.0".
        let significant = decimals.trim_end_matches('0');
        let (above, below) = match size.split_once('/') {
            Some((above, below)) => (above.into(), below.into()),
            None if size.ends_with('.') || size.is_empty() => Default::default(),
            None if whole.is_empty() && significant.is_empty() => ("0".into(), "1".into()),
            None => (
                [whole, significant].concat(),
                format!("1{}", "0".repeat(significant.len())),
            ),
        };
        let are_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        if !are_digits(&above) || !are_digits(&below) {
            return Err(ParseNumberError::Malformed(shortened(text)));
        }
        if below != "1" && above.len().max(below.len()) > MAX_FRACTION_DIGITS {
            return Err(ParseNumberError::LongFraction(shortened(text)));
        }
        if above.len() > MAX_DIGITS {
            return Err(ParseNumberError::LongInteger(shortened(text)));
        }
        let [above, below] = [above, below].map(|part| part.parse::<BigInt>().expect("digits"));
        if below.is_zero() {
            return Err(ParseNumberError::OverZero(shortened(text)));
        }
        let value = Fraction::new_raw(if negative.is_some() { -above } else { above }, below);
        let is_decimal = !significant.is_empty();
        Ok(Self {
            value: if is_decimal { value.reduced() } else { value },
            is_decimal,
        })
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(24) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Number {}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(places @ 1..) = self.is_decimal.then(|| self.places()).flatten() else {
            return self.value.fmt(f);
        };
        let unit = BigInt::from(10).pow(places);
        let (whole, decimals) =
            (self.numerator().abs() * &unit / self.denominator()).div_rem(&unit);
        let sign = if self.value.is_negative() { "-" } else { "" };
        let width = places as usize;
        f.pad(&format!("{sign}{whole}.{decimals:0>width$}"))
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The least common denominator of `fractions`, and the numerator of each over it.
pub(super) fn over_common_denominator(fractions: &[Fraction]) -> (Vec<BigInt>, BigInt) {
    let common = fractions.iter().fold(BigInt::from(1), |common, fraction| {
        common.lcm(fraction.denom())
    });
    let numerator = |fraction: &Fraction| fraction.numer() * (&common / fraction.denom());
    (fractions.iter().map(numerator).collect(), common)
}
