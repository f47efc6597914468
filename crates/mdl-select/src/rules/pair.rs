//! Two sums that go together.

use std::ops::{Add, AddAssign, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A sum over rows, with the sum that it is measured against: a gradient with its information, or
/// a count with the weight of all its rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Pair {
    /// The sum.
    pub value: f64,
    /// What it is measured against.
    pub weight: f64,
}

impl Pair {
    /// The sums of no rows.
    pub const ZERO: Self = Self {
        value: 0.0,
        weight: 0.0,
    };
}

impl Add for Pair {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            value: self.value + other.value,
            weight: self.weight + other.weight,
        }
    }
}

impl AddAssign for Pair {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Pair {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self {
            value: self.value - other.value,
            weight: self.weight - other.weight,
        }
    }
}

impl Mul<f64> for Pair {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            weight: self.weight * factor,
        }
    }
}

impl std::iter::Sum for Pair {
    fn sum<I: Iterator<Item = Self>>(pairs: I) -> Self {
        pairs.fold(Self::default(), Add::add)
    }
}
