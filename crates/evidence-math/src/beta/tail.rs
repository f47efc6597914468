//! The incomplete Beta function, and the anytime evidence that is built on it.

use libm::{log, log1p};

use super::{Beta, Point, kernel::Scaled};
use crate::limits::MOST_FRACTION_TERMS;

/// The tail that lies away from the bulk, as a multiple of the kernel. The other is 1 minus it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tail {
    pub is_lower: bool,
    pub ratio: f64,
}

impl Beta {
    /// The probability above `x`.
    pub fn upper_tail(self, x: Point) -> f64 {
        match self.outer_tail(x) {
            (true, lower) => 1.0 - lower.get(),
            (false, upper) => upper.get(),
        }
    }

    /// The logarithms of the probabilities below and above `x`.
    pub fn ln_tails(self, x: Point) -> (f64, f64) {
        let (is_lower, tail) = self.outer_tail(x);
        let (outer, inner) = (tail.ln(), log1p(-tail.get()));
        if is_lower {
            (outer, inner)
        } else {
            (inner, outer)
        }
    }

    /// ln (CDF(p) / (p · density(p))), with its limits at 0 and 1.
    pub fn ln_evidence(self, x: Point) -> f64 {
        if x.p == 0.0 || self.b == 1.0 {
            return -log(self.a);
        } else if x.q == 0.0 {
            return f64::INFINITY;
        }
        let shortfall = self.shortfall(x);
        let deviance = self.deviance(x, shortfall);
        let tail = self.tail(x, shortfall, deviance);
        if tail.is_lower {
            return log(x.q * tail.ratio);
        }
        let kernel = self.kernel(deviance);
        let lower = 1.0 - kernel.times(tail.ratio).get();
        log(x.q * lower / kernel.factor) - kernel.exponent
    }

    fn outer_tail(self, x: Point) -> (bool, Scaled) {
        if x.is_end() {
            return (x.p == 0.0, Scaled::new(0.0, 0.0));
        }
        let shortfall = self.shortfall(x);
        let deviance = self.deviance(x, shortfall);
        let tail = self.tail(x, shortfall, deviance);
        (tail.is_lower, self.kernel(deviance).times(tail.ratio))
    }

    pub(super) fn tail(self, x: Point, shortfall: f64, deviance: f64) -> Tail {
        if self.expands(deviance) {
            let is_lower = shortfall > 0.0;
            let ratio = if is_lower { self.mirror() } else { self }.expansion(deviance);
            return Tail { is_lower, ratio };
        }
        // Parting at the mean keeps the outer tail small, so 1 minus it is precise. With a small
        // parameter one fraction would be slow there, and (a + 1)/(s + 2) parts them instead.
        let is_small = self.a.min(self.b) < 2.0;
        let is_lower = shortfall > if is_small { x.p - x.q } else { 0.0 };
        let ratio = if is_lower {
            self.fraction(x, shortfall)
        } else {
            self.mirror().fraction(x.mirror(), -shortfall)
        };
        Tail { is_lower, ratio }
    }

    /// The lower tail over the kernel, by DiDonato and Morris's continued fraction.
    ///
    /// It is written in λ, so nothing cancels near the mean. For whole b it ends after b terms.
    fn fraction(self, x: Point, shortfall: f64) -> f64 {
        let Self { a, b } = self;
        let (c, s) = (shortfall + 1.0, a + b);
        let mut inverse = 1.0 / (a + 1.0);
        // The last two convergents are top/bottom; they differ by gap/(bottom[0]·bottom[1]).
        let (mut top, mut bottom, mut gap) = ([0.0, 1.0], [1.0, a * c * inverse], 1.0);
        for k in (1..=MOST_FRACTION_TERMS).map(f64::from) {
            let shared = k * (b - k) * x.p * inverse;
            let numerator = shared * (a + (k - 1.0)) * (s + (k - 1.0)) * x.p * inverse;
            inverse = 1.0 / (a + (2.0 * k + 1.0));
            let denominator = k + shared + (a + k) * inverse * (c + k * (1.0 + x.q));
            top = [top[1], denominator * top[1] + numerator * top[0]];
            bottom = [bottom[1], denominator * bottom[1] + numerator * bottom[0]];
            gap *= numerator.abs();
            if gap <= 0.25 * f64::EPSILON * top[1] * bottom[0] {
                break;
            }
            debug_assert!(
                k < f64::from(MOST_FRACTION_TERMS),
                "no convergence for {self:?} at {x:?}"
            );
            if bottom[1] > 1e100 {
                // A power of two, so that scaling is exact.
                const SHRINK: f64 = f64::from_bits((1023 - 332) << 52);
                (top, bottom) = (top.map(|t| t * SHRINK), bottom.map(|t| t * SHRINK));
                gap *= SHRINK * SHRINK;
            }
        }
        top[1] / bottom[1]
    }
}
