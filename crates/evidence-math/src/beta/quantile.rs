//! The two inverses: the upper quantile, and the anytime bound.
//!
//! Both are solved in y = −ln(1 − p). For a ≥ 1 the density of y is log-concave, so minus the log of
//! the upper tail is convex in y; so is the log evidence. Newton's method therefore converges from
//! any start, and a step in y keeps both p and 1 − p to full precision.

use core::f64::consts::LN_2;

use libm::{exp, frexp, log, log1p, sqrt};

use super::{Beta, Point, kernel::Scaled, polynomial};
use crate::limits::{LEAST_Q, MOST_QUANTILE_STEPS, UNDERFLOW_Y};
use crate::risk::Level;

impl Beta {
    /// The point with the probability `level` above it.
    pub fn upper_quantile(self, level: Level) -> Point {
        let Self { a, b } = self;
        let depth = -level.ln;
        // The upper tail is at least qᵇ, so y is at least this; for a = 1 it is equal (Laird, eq. 3).
        let least_y = depth / b;
        if least_y > UNDERFLOW_Y {
            return Point::ONE;
        } else if a == 1.0 && least_y < 2.0 {
            return Point::ZERO.advance(least_y);
        } else if b == 1.0 && level.value > 0.0 {
            return Point::ZERO.advance(-log1p(-level.value) / a).mirror();
        }
        let peak = self.kernel(0.0);
        let mut x = self.start(depth, peak);
        if x.q < LEAST_Q {
            return x;
        }
        for step in 1..=MOST_QUANTILE_STEPS {
            let (excess, reach) = self.residual(x, level, peak);
            let size = excess.abs();
            let is_near = size < (0.5 * depth).min(30.0);
            x = x.advance(if is_near {
                self.series_step(x, excess, reach)
            } else {
                excess * reach
            });
            // The series leaves an error of (size/depth)⁶, and Newton's step of (size/depth)².
            if size < (1.2e-3 * depth).min(0.25).max(1e-9 * depth) {
                break;
            }
            debug_assert!(
                step < MOST_QUANTILE_STEPS,
                "no convergence for {self:?} at {level:?}"
            );
        }
        x
    }

    /// The point where the evidence reaches 1/`level`.
    pub fn anytime_bound(self, level: Level) -> Point {
        let Self { a, b } = self;
        let depth = -level.ln;
        // The log evidence is at most (b − 1)y, and nears (b − 1)y + ln B(a, b) from above.
        if depth > UNDERFLOW_Y * (b - 1.0) {
            return Point::ONE;
        }
        let peak = self.kernel(0.0);
        let mean = self.mean();
        let most_y = (depth + peak.ln() - a * mean.ln_p() - b * mean.ln_q()) / (b - 1.0);
        let mut x = Point::ZERO.advance(most_y);
        if x.q < LEAST_Q {
            return x;
        } else if b > 3.0 {
            // The evidence is about q/kernel, and the kernel is about z√m times the upper tail.
            let z2 = 2.0 * (depth + log1p(peak.factor / mean.q));
            let guess = self.start(depth + log(sqrt((z2 + 2.0) * self.size()) / mean.q), peak);
            if guess.q > x.q {
                x = guess;
            }
        }
        for step in 1..=MOST_QUANTILE_STEPS {
            let ln_evidence = self.ln_evidence(x);
            let excess = depth - ln_evidence;
            // Halley's step, from the first two derivatives of the log evidence, times p and p².
            let share = x.q * exp(-ln_evidence);
            let slope = share - self.shortfall(x) - x.p;
            let bend = a * x.q - share * (slope + 1.0);
            let newton = excess / slope;
            let dy = x.p * newton / (1.0 + (0.5 * newton * bend / slope).clamp(-0.5, 0.5));
            x = x.advance(dy);
            if excess.abs() < 3e-6 * depth || dy.abs() < 1e-14 * x.p {
                break;
            }
            debug_assert!(
                step < MOST_QUANTILE_STEPS,
                "no convergence for {self:?} at {level:?}"
            );
        }
        x
    }

    /// A point whose upper tail is roughly exp(−`depth`), most often near enough for one step.
    fn start(self, depth: f64, peak: Scaled) -> Point {
        let Self { a, b } = self;
        let size = self.size();
        // Hastings's approximation to the normal quantile, good to 4.5·10⁻⁴.
        let t = sqrt(2.0 * depth);
        let z = t - polynomial(&[2.515517, 0.802853, 0.010328], t)
            / polynomial(&[1.0, 1.432788, 0.189269, 0.001308], t);
        let eta = z * sqrt(1.0 / size);
        if eta < 2.5 && b >= 1.0 {
            return self.inverse_expansion(eta);
        }
        // Far out, y − y₀ = (D + a ln(p/p₀))/b, and the fraction's first convergent gives the tail.
        // Guess ln(p/p₀), then take one Newton step on that simpler equation.
        let mean = self.mean();
        let guess = (0.5 * z * z + 1.0) / b + mean.p * log1p(eta + eta * eta / 3.0 * mean.q);
        let x = mean.advance(guess);
        let lead = -self.shortfall(x);
        let ratio = (b + 1.0) / (b * (lead + 1.0));
        let excess = depth + peak.times(ratio).ln() + a * log1p(lead / a) - b * guess;
        mean.advance(guess + excess * x.p / lead)
    }

    /// ln(upper tail / `level`) at `x`, and how far y must move to lower it by 1.
    fn residual(self, x: Point, level: Level, peak: Scaled) -> (f64, f64) {
        let shortfall = self.shortfall(x);
        let deviance = self.deviance(x, shortfall);
        let tail = self.tail(x, shortfall, deviance);
        let kernel = Scaled::new(peak.factor, peak.exponent - deviance);
        if tail.is_lower {
            let kernel = kernel.get();
            let upper = 1.0 - kernel * tail.ratio;
            return (log(upper) - level.ln, x.p * upper / kernel);
        }
        let reach = x.p * tail.ratio;
        let fall = x.q * (self.a + self.b) / self.b;
        if fall > 0.25 || level.value == 0.0 {
            return (kernel.times(tail.ratio).ln() - level.ln, reach);
        }
        // Here b ln(q/q₀) and ln δ are both large, and their rounding errors would show in q.
        // So their powers of two are cancelled first, exactly.
        let ((fall, fall_twos), (delta, delta_twos)) = (frexp(fall), frexp(level.value));
        let twos = libm::fma(self.b, f64::from(fall_twos), -f64::from(delta_twos));
        let rest = self.b * log(fall) + self.a * log1p(-shortfall / self.a);
        let excess = peak.times(tail.ratio / delta).ln() + (twos * LN_2 + rest);
        (excess, reach)
    }

    /// The Taylor series of y in −ln(upper tail), to the fifth order.
    ///
    /// With L the derivative of the log density of y, `reach` = ρ obeys dρ/dy = −(1 + Lρ). So every
    /// derivative follows from ρ, at no further cost in special functions.
    fn series_step(self, x: Point, excess: f64, reach: f64) -> f64 {
        let over_p = reach / x.p;
        let u = 1.0 + (self.shortfall(x) - x.q) * over_p;
        // L′ρ², L″ρ³ and L‴ρ⁴.
        let l1 = -(self.a - 1.0) * x.q * over_p * over_p;
        let l2 = -l1 * (1.0 + x.q) * over_p;
        let l3 = l1 * (1.0 + x.q * (4.0 + x.q)) * over_p * over_p;
        let third = u * (2.0 * u - 1.0) - l1;
        let fourth = u * polynomial(&[-1.0, 6.0, -6.0], u) + l1 * (7.0 * u - 1.0) - l2;
        let fifth = u * polynomial(&[-1.0, 14.0, -36.0, 24.0], u)
            + l1 * (polynomial(&[-1.0, 22.0, -46.0], u) + 7.0 * l1)
            + l2 * (11.0 * u - 1.0)
            - l3;
        let terms = [
            1.0,
            -0.5 * u,
            third * (1.0 / 6.0),
            fourth * (1.0 / 24.0),
            fifth * (1.0 / 120.0),
        ];
        reach * excess * polynomial(&terms, excess)
    }
}
