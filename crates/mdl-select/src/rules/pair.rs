//! Two sums that go together.

use derive_more::{Add, AddAssign, Mul, Sub, Sum};

use serde::{Deserialize, Serialize};

/// A sum over rows, with the sum that it is measured against: a gradient with its information, or
/// a count with the weight of all its rows.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Add, AddAssign, Mul, Sub, Sum,
)]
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
