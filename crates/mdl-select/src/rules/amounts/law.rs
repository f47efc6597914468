//! The law of an error, in scores.

use std::f32::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use crate::rules::kernel;

/// σ², from the fitted logarithm of its part above the `least` σ.
pub(super) fn variance(parameter: f64, least: f64) -> f64 {
    (2.0 * parameter.min(5.0)).exp() + least * least
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Law {
    /// ε.
    pub blend: f32,
    /// 1/σ.
    pub sharpness: f32,
}

impl Law {
    pub fn new(blend: f64, deviation: f64) -> Self {
        Self {
            blend: blend as f32,
            sharpness: deviation.recip() as f32,
        }
    }
    /// The normal density.
    #[inline(always)]
    pub fn tame(self, error: f32) -> f32 {
        let z = error * self.sharpness;
        let peak = 0.5 * FRAC_1_SQRT_2 * FRAC_2_SQRT_PI * self.sharpness;
        // The quick exponential stops falling about here.
        if z * z < 39.0 {
            peak * kernel::exp(-0.5 * z * z)
        } else {
            0.0
        }
    }

    /// The Cauchy density.
    #[inline(always)]
    pub fn wild(error: f32) -> f32 {
        FRAC_1_PI / (1.0 + error * error)
    }

    #[inline(always)]
    pub fn density(self, error: f32) -> f32 {
        (1.0 - self.blend) * self.tame(error) + self.blend * Self::wild(error)
    }

    /// The probability that an error is one of the normal ones.
    #[inline(always)]
    pub fn trust(self, error: f32) -> f32 {
        (1.0 - self.blend) * self.tame(error) / self.density(error)
    }

    /// The log density's gradient in the score, over the error. It is the row's weight in
    /// iteratively reweighted least squares.
    #[inline(always)]
    pub fn pull(self, error: f32) -> f32 {
        let trust = self.trust(error);
        trust * self.sharpness * self.sharpness + (1.0 - trust) * 2.0 / (1.0 + error * error)
    }

    /// The nats that a row saves by having the error `with` in place of the error `without`.
    #[inline(always)]
    pub fn saving(self, with: f32, without: f32) -> f32 {
        kernel::ln(self.density(with) / self.density(without))
    }
}
