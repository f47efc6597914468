use crate::Error;
use crate::limits::LARGEST;

/// The numbers from a least to a greatest: where values can lie, or where their mean does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Interval {
    /// Only 0.
    pub const ZERO: Self = Self::of(0.0, 0.0);
    /// From 0 to 1.
    pub const UNIT: Self = Self::of(0.0, 1.0);

    /// For ends that are known to be in order.
    pub(crate) const fn of(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    /// Checks that `low` ≤ `high`, and that neither is beyond ±10⁶⁰.
    pub fn new(low: f64, high: f64) -> Result<Self, Error> {
        if checked(low)? <= checked(high)? {
            Ok(Self { low, high })
        } else {
            Err(Error::Interval { low, high })
        }
    }

    /// The least number.
    pub fn low(self) -> f64 {
        self.low
    }

    /// The greatest number.
    pub fn high(self) -> f64 {
        self.high
    }

    /// The distance between the ends.
    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// Whether `value` is at or between the ends.
    #[inline]
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The negatives of these numbers.
    #[must_use]
    pub fn mirror(self) -> Self {
        Self::of(0.0 - self.high, 0.0 - self.low)
    }

    /// Where one of these numbers less one of the `other`'s can lie.
    #[must_use]
    pub fn minus(self, other: Self) -> Self {
        Self::of(self.low - other.high, self.high - other.low)
    }

    /// The shortest interval that holds both.
    #[must_use]
    pub fn hull(self, other: Self) -> Self {
        Self::of(self.low.min(other.low), self.high.max(other.high))
    }

    /// With each end twice as far from 0.
    #[must_use]
    pub fn doubled(self) -> Self {
        Self::of(2.0 * self.low, 2.0 * self.high)
    }
}

#[inline]
pub(crate) fn checked(value: f64) -> Result<f64, Error> {
    if value.abs() <= LARGEST {
        Ok(value)
    } else {
        Err(Error::Value(value))
    }
}
