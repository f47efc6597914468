//! Arithmetic modulo the prime 2⁶¹ − 1, in which a large term costs no more than a small one.

use std::ops::{Mul, Neg};

use num_bigint::BigInt;
use num_traits::ToPrimitive;

const PRIME: u64 = (1 << 61) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Residue(u64);

impl Residue {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);

    /// For a number below 2¹²⁴. Since 2⁶¹ is 1, the high bits are added to the low ones.
    fn reduce(wide: u128) -> Self {
        let folded = (wide as u64 & PRIME) + (wide >> 61) as u64;
        let folded = (folded & PRIME) + (folded >> 61);
        Self(folded.min(folded.wrapping_sub(PRIME)))
    }

    /// The sum of at most 64 products.
    pub fn dot(left: &[Self], right: &[Self]) -> Self {
        let products = left.iter().zip(right).map(|(a, &b)| a.widening_mul(b));
        let sum: u128 = products.sum();
        // 2⁶⁴ is 8.
        Self::reduce(u128::from(sum as u64) + (sum >> 64) * 8)
    }

    /// `self`·`weight` + `other`·`other_weight`.
    pub fn combine(self, weight: Self, other: Self, other_weight: Self) -> Self {
        Self::reduce(self.widening_mul(weight) + other.widening_mul(other_weight))
    }

    fn widening_mul(self, other: Self) -> u128 {
        u128::from(self.0) * u128::from(other.0)
    }

    /// For the few small exponents that a recurrence has.
    pub fn pow(self, exponent: usize) -> Self {
        (0..exponent).fold(Self::ONE, |power, _| power * self)
    }

    /// The smallest factor that brings this residue to at most `limit`, by Euclid's algorithm. For
    /// a limit of 1 that is the inverse.
    fn factor_for(self, limit: i64) -> i64 {
        let (mut remainders, mut factors) = ((PRIME as i64, self.0 as i64), (0, 1));
        while remainders.1 > limit {
            let quotient = remainders.0 / remainders.1;
            remainders = (remainders.1, remainders.0 - quotient * remainders.1);
            factors = (factors.1, factors.0 - quotient * factors.1);
        }
        factors.1
    }

    /// The representative nearest to zero.
    fn signed(self) -> i64 {
        self.0 as i64 - if self.0 > PRIME / 2 { PRIME as i64 } else { 0 }
    }

    /// Integers in the same proportions as `vector`, of which the first that is not zero is from 1
    /// to `max_lead`. A vector that arose by chance almost never has any.
    pub fn lift(vector: &[Self], max_lead: i64) -> Option<Vec<i64>> {
        const MAX_COEFFICIENT: i64 = 1 << 50;
        let first = vector.iter().find(|&&entry| entry != Self::ZERO)?;
        let mut scale = Self::from(first.factor_for(1));
        let mut lead: i64 = 1;
        for &entry in vector {
            if (entry * scale).signed().abs() > MAX_COEFFICIENT {
                let denominator = (entry * scale).factor_for(1 << 34).abs();
                lead = lead.checked_mul(denominator).filter(|&it| it <= max_lead)?;
                scale = scale * denominator.into();
            }
        }
        let integers = vector.iter().map(|&entry| (entry * scale).signed());
        let small = |c: i64| (c.abs() <= MAX_COEFFICIENT).then_some(c);
        integers.map(small).collect()
    }
}

impl From<i64> for Residue {
    fn from(number: i64) -> Self {
        Self(number.rem_euclid(PRIME as i64) as u64)
    }
}

impl From<&BigInt> for Residue {
    fn from(number: &BigInt) -> Self {
        let word = number.to_i64().or_else(|| (number % PRIME).to_i64());
        word.expect("a remainder fits a word").into()
    }
}

impl Mul for Residue {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::reduce(self.widening_mul(other))
    }
}

impl Neg for Residue {
    type Output = Self;

    fn neg(self) -> Self {
        Self(if self.0 == 0 { 0 } else { PRIME - self.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn proportions_survive_any_common_factor() {
        let factor = Residue::from(&BigInt::from(7).pow(100));
        let vector = [0, 12, -5, 1_000_003, 18].map(|c| Residue::from(c) * factor);
        assert_eq!(
            Residue::lift(&vector, 100),
            Some(vec![0, 12, -5, 1_000_003, 18])
        );
        assert_eq!(Residue::lift(&vector, 1), None);
    }
}
