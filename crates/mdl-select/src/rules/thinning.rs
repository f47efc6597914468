//! A share of the rows that is the same wherever they are held.

use serde::{Deserialize, Serialize};

/// A share of the rows, picked by their places, so that it does not depend on where they are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thinning {
    /// The rows whose scrambled place is at most this.
    most: u64,
}

impl Thinning {
    /// Every row.
    pub const NONE: Self = Self { most: u64::MAX };

    /// About `rows` of all `count`.
    pub fn to(rows: u64, count: u64) -> Self {
        if rows >= count {
            return Self::NONE;
        }
        let most = u128::from(u64::MAX) * u128::from(rows) / u128::from(count);
        Self { most: most as u64 }
    }

    /// The share of all rows that it takes.
    pub fn share(self) -> f64 {
        self.most as f64 / u64::MAX as f64
    }

    /// This `share` of the rows that it takes.
    pub(super) fn times(self, share: f64) -> Self {
        let most = self.most.min((self.most as f64 * share) as u64);
        if share < 1.0 { Self { most } } else { self }
    }

    /// Those of `rows` that it takes. Each comes with its place among all, from 0.
    pub fn of<T>(self, rows: impl Iterator<Item = (T, u64)>) -> impl Iterator<Item = (T, u64)> {
        rows.filter(move |&(_, place)| self.takes(place))
    }

    /// Whether it takes the row at this place.
    #[inline]
    fn takes(self, place: u64) -> bool {
        // Scrambled, so that a table with a period is not sampled in step with it.
        let mixed = (place + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93) <= self.most
    }
}
