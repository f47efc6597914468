use core::{f64::consts::LN_2, marker::PhantomData};

use libm::{exp, exp2, log};

use crate::limits::LEAST_LN;
use crate::{Bits, Error, Probability, Real};

/// Laird's δ: the accepted chance that a stated bound is wrong, with 0 < δ ≤ ½.
///
/// A risk also keeps its logarithm, so it can be far smaller than the least float.
///
/// ```
/// use evidence_math::{Bits, Risk};
///
/// let risk = Risk::<f64>::new(0.05)?.paying(Bits::from(5000));
/// assert_eq!(risk.get(), 0.0);
/// assert_eq!(risk.bits().get().round(), 5004.0);
/// # Ok::<(), evidence_math::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Risk<F = f64> {
    pub(crate) level: Level,
    float: PhantomData<F>,
}

/// A tail probability in (0, ½] with its logarithm. `value` is 0 where it would underflow.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Level {
    pub ln: f64,
    pub value: f64,
}

impl Level {
    pub fn new(value: f64) -> Self {
        Self {
            ln: log(value),
            value: if value.is_normal() { value } else { 0.0 },
        }
    }

    fn from_ln(ln: f64) -> Self {
        match exp(ln) {
            value if value.is_normal() => Self::new(value.min(0.5)),
            _ => Self {
                ln: ln.max(LEAST_LN),
                value: 0.0,
            },
        }
    }
}

impl<F: Real> Risk<F> {
    /// Checks that 0 < `delta` ≤ ½.
    pub fn new(delta: F) -> Result<Self, Error> {
        Self::from_delta(delta.as_())
    }

    /// The risk whose natural logarithm is `ln_delta`, from −10¹⁵ to ln ½.
    pub fn from_ln(ln_delta: F) -> Result<Self, Error> {
        Self::from_ln_delta(ln_delta.as_())
    }

    /// δ, or 0 if it is too small for a float; [`ln`](Self::ln) always holds it.
    pub fn get(self) -> F {
        let Level { ln, value } = self.level;
        F::narrow(if value > 0.0 { value } else { exp(ln) })
    }

    /// ln δ.
    pub fn ln(self) -> F {
        F::narrow(self.level.ln)
    }

    /// log₂ (1/δ): the evidence that a test at this risk asks for.
    #[inline]
    pub fn bits(self) -> Bits {
        Bits::from_nats(-self.level.ln)
    }

    /// 1 − δ.
    pub fn confidence(self) -> Probability<F> {
        Probability::computed(1.0 - self.level.value)
    }

    /// δ·2⁻ˢ: the risk left for a hypothesis that was chosen by a search, and whose length in a
    /// prefix code is S. These sum to at most δ over all hypotheses. A negative length costs nothing.
    #[must_use]
    pub fn paying(self, length: Bits) -> Self {
        let length = length.max(Bits::ZERO);
        match self.level.value * exp2(-length.get()) {
            value if value.is_normal() => Self::at(Level::new(value)),
            _ => Self::at(Level::from_ln(self.level.ln - length.nats())),
        }
    }

    /// δ/(j(j+1)): the share of the j-th of any number of hypotheses. These sum to δ.
    ///
    /// `j` counts from 1; 0 is taken as 1.
    #[must_use]
    pub fn share(self, j: u64) -> Self {
        let j = j.max(1) as f64;
        self.divided(j * (j + 1.0))
    }

    /// δ/m: the share of each in a fixed field of `m`. An empty field leaves δ whole.
    #[must_use]
    pub fn split(self, m: u64) -> Self {
        self.divided(m.max(1) as f64)
    }

    fn divided(self, divisor: f64) -> Self {
        match self.level.value / divisor {
            value if value.is_normal() => Self::at(Level::new(value)),
            _ => Self::at(Level::from_ln(self.level.ln - log(divisor))),
        }
    }

    pub(crate) fn from_delta(delta: f64) -> Result<Self, Error> {
        if delta > 0.0 && delta <= 0.5 {
            Ok(Self::at(Level::new(delta)))
        } else {
            Err(Error::Risk(delta))
        }
    }

    pub(crate) fn from_ln_delta(ln_delta: f64) -> Result<Self, Error> {
        if (LEAST_LN..=-LN_2).contains(&ln_delta) {
            Ok(Self::at(Level::from_ln(ln_delta)))
        } else {
            Err(Error::LnRisk(ln_delta))
        }
    }

    fn at(level: Level) -> Self {
        let float = PhantomData;
        Self { level, float }
    }
}

/// δ = 0.05, for 95% confidence.
impl<F: Real> Default for Risk<F> {
    fn default() -> Self {
        Self::at(Level::new(0.05))
    }
}
