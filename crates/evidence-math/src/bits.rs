use core::{
    cmp::Ordering,
    f64::consts::{LN_2, LOG2_E},
    fmt,
    iter::Sum,
    ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign},
};

use libm::log2;

use crate::{Error, Probability, Real};

/// A finite amount of information: a code length, a saving, or a weight of evidence.
///
/// Savings and evidence may be negative. Arithmetic saturates at ±[`Bits::MAX`], which also stands
/// for the length of an impossible event, so `Bits` are totally ordered.
///
/// ```
/// use evidence_math::Bits;
///
/// let rule = Bits::of_choice(8) + Bits::from(2);
/// assert_eq!(rule.get(), 5.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Bits(f64);

impl Bits {
    /// No information.
    pub const ZERO: Self = Self(0.0);
    /// The greatest amount.
    pub const MAX: Self = Self(f64::MAX);

    /// Checks that `bits` is finite.
    #[inline]
    pub const fn new(bits: f64) -> Result<Self, Error> {
        if bits.is_finite() {
            Ok(Self(bits))
        } else {
            Err(Error::Bits(bits))
        }
    }

    /// A computed length. Infinities saturate, and NaN is [`Bits::MAX`]: too long to be chosen.
    #[inline]
    pub const fn saturating(bits: f64) -> Self {
        Self(bits.min(f64::MAX).max(f64::MIN))
    }

    /// The length of naming one of `options` equally likely things: log₂ `options`, and 0 for none.
    pub fn of_choice(options: u64) -> Self {
        Self(log2(options.max(1) as f64))
    }

    /// Good's weight of evidence for a hypothesis H: log₂ (Pr(E | H) / Pr(E | not H)).
    pub fn weight_of_evidence<F: Real>(
        if_true: Probability<F>,
        if_false: Probability<F>,
    ) -> Result<Self, Error> {
        let (with, without): (f64, f64) = (if_true.get().as_(), if_false.get().as_());
        let ratio = with / without;
        if ratio.is_nan() {
            Err(Error::ImpossibleEvidence)
        } else if (0.5..2.0).contains(&ratio) {
            Ok(Self::from_nats(libm::log1p((with - without) / without)))
        } else if ratio.is_normal() {
            Ok(Self(log2(ratio)))
        } else {
            Ok(Self::saturating(log2(with) - log2(without)))
        }
    }

    /// The plain number of bits.
    #[inline]
    pub const fn get(self) -> f64 {
        self.0
    }

    /// The same amount as a natural logarithm.
    #[inline]
    pub const fn nats(self) -> f64 {
        self.0 * LN_2
    }

    #[inline]
    pub(crate) fn from_nats(nats: f64) -> Self {
        debug_assert!(!nats.is_nan());
        Self::saturating(nats * LOG2_E)
    }
}

impl From<u32> for Bits {
    #[inline]
    fn from(bits: u32) -> Self {
        Self(f64::from(bits))
    }
}

impl Eq for Bits {}

impl PartialOrd for Bits {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Bits {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.partial_cmp(&other.0).unwrap_or(Ordering::Equal)
    }
}

impl Add for Bits {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::saturating(self.0 + other.0)
    }
}

impl Sub for Bits {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::saturating(self.0 - other.0)
    }
}

impl Neg for Bits {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Mul<f64> for Bits {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::saturating(self.0 * factor)
    }
}

impl AddAssign for Bits {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Bits {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Bits {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Add::add)
    }
}

/// Prints the number alone, honouring a precision such as `{:.1}`.
impl fmt::Display for Bits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
