use core::{cmp::Ordering, fmt};

use crate::{Error, Real, beta::Point};

/// A number in [0, 1]: a probability, an error rate, or the share of one prediction that was wrong.
///
/// ```
/// use evidence_math::Probability;
///
/// assert_eq!(Probability::new(0.25)?.complement().get(), 0.75);
/// assert!(Probability::new(f64::NAN).is_err());
/// # Ok::<(), evidence_math::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Probability<F = f64>(F);

impl Probability {
    /// Never.
    pub const ZERO: Self = Self(0.0);
    /// As often as not.
    pub const HALF: Self = Self(0.5);
    /// Always.
    pub const ONE: Self = Self(1.0);
}

impl<F: Real> Probability<F> {
    /// Checks that `value` is in [0, 1].
    #[inline]
    pub fn new(value: F) -> Result<Self, Error> {
        if value >= F::zero() && value <= F::one() {
            Ok(Self(value.abs()))
        } else {
            Err(Error::Probability(value.as_()))
        }
    }

    /// The plain number.
    #[inline]
    pub fn get(self) -> F {
        self.0
    }

    /// One minus this probability.
    #[inline]
    #[must_use]
    pub fn complement(self) -> Self {
        Self(F::one() - self.0)
    }

    /// A computed probability, which rounding may have carried just past an end.
    #[inline]
    pub(crate) fn computed(value: f64) -> Self {
        debug_assert!(!value.is_nan());
        Self(F::narrow(value.clamp(0.0, 1.0)))
    }

    #[inline]
    pub(crate) fn point(self) -> Point {
        Point::at(self.0.as_())
    }
}

impl<F: Real> Default for Probability<F> {
    fn default() -> Self {
        Self(F::zero())
    }
}

impl<F: Real> From<bool> for Probability<F> {
    #[inline]
    fn from(certain: bool) -> Self {
        Self(F::narrow(f64::from(certain)))
    }
}

impl<F: Real> Eq for Probability<F> {}

impl<F: Real> PartialOrd for Probability<F> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<F: Real> Ord for Probability<F> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.partial_cmp(&other.0).unwrap_or(Ordering::Equal)
    }
}

impl<F: Real> fmt::Display for Probability<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}
