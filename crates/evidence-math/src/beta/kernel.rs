//! The density, in Loader's saddle-point form.
//!
//! The kernel is √(m/2π) · exp(−Δ − D), where Δ collects the errors of Stirling's formula and
//! D = a ln(p₀/p) + b ln(q₀/q) is the deviance. No large logarithms cancel, at any size.

use core::f64::consts::TAU;

use libm::{exp, log, sqrt};

use super::{
    Beta, Point,
    stirling::{log_gap, stirling_error},
};

/// `factor` · exp(`exponent`), kept apart so that neither it nor its logarithm loses anything.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scaled {
    pub factor: f64,
    pub exponent: f64,
}

impl Scaled {
    pub fn new(factor: f64, exponent: f64) -> Self {
        Self { factor, exponent }
    }

    pub fn times(self, factor: f64) -> Self {
        Self::new(self.factor * factor, self.exponent)
    }

    pub fn get(self) -> f64 {
        // A large factor can bring back a product whose exponential alone would underflow.
        if self.exponent > -700.0 {
            self.factor * exp(self.exponent)
        } else {
            exp(self.ln())
        }
    }

    pub fn ln(self) -> f64 {
        log(self.factor) + self.exponent
    }
}

impl Beta {
    pub fn density(self, x: Point) -> Scaled {
        let Self { a, b } = self;
        if a == 1.0 && b == 1.0 {
            Scaled::new(1.0, 0.0)
        } else if a == 1.0 {
            Scaled::new(b, (b - 1.0) * x.ln_q())
        } else if b == 1.0 {
            Scaled::new(a, (a - 1.0) * x.ln_p())
        } else if x.is_end() {
            Scaled::new(0.0, 0.0)
        } else {
            let Scaled { factor, exponent } = self.kernel(self.deviance(x, self.shortfall(x)));
            match factor / (x.p * x.q) {
                factor if factor.is_finite() => Scaled { factor, exponent },
                _ => Scaled::new(factor, exponent - log(x.p * x.q)),
            }
        }
    }

    /// The kernel at a point with this deviance. At the mean, the deviance is 0.
    pub(super) fn kernel(self, deviance: f64) -> Scaled {
        let Self { a, b } = self;
        let stirling = stirling_error(a) + stirling_error(b) - stirling_error(a + b);
        Scaled::new(sqrt(self.size() * (1.0 / TAU)), -stirling - deviance)
    }

    /// D, as a sum of two terms that are never negative.
    #[inline]
    pub(super) fn deviance(self, x: Point, shortfall: f64) -> f64 {
        self.half_deviance(x.p, shortfall) + self.mirror().half_deviance(x.q, -shortfall)
    }

    /// a ln(p₀/p) − λ.
    #[inline]
    pub(super) fn half_deviance(self, p: f64, shortfall: f64) -> f64 {
        self.a * log_gap(-shortfall / self.a, p * (self.a + self.b) / self.a)
    }
}
