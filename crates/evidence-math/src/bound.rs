//! Bounds for a number of trials that was fixed in advance.

use libm::{exp, floor, log, log1p};

use crate::limits::MOST_SUMMED_ERRORS;
use crate::{
    Error, Probability, Real, Record, Risk,
    beta::{Beta, Point},
};

/// A bound on an error rate, and one minus it. Each has full relative precision, which a
/// subtraction would lose when the other is near 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Bound<F: Real = f64> {
    /// The bound on the error rate.
    pub error: Probability<F>,
    /// The matching bound on the rate of right predictions.
    pub reliability: Probability<F>,
}

impl<F: Real> Bound<F> {
    pub(crate) fn at(point: Point) -> Self {
        Self {
            error: Probability::computed(point.p),
            reliability: Probability::computed(point.q),
        }
    }
}

impl<F: Real> Record<F> {
    /// Laird's p̂ and δ-reliability together, for the price of one (eq. 3 and 6).
    ///
    /// ```
    /// use evidence_math::{Record, Risk};
    ///
    /// // Laird's H₄: 7 of 12 bits wrong.
    /// let bound = Record::new(12.0, 7.0)?.bound(Risk::new(0.05)?);
    /// assert_eq!(format!("{:.3} {:.3}", bound.error, bound.reliability), "0.776 0.224");
    /// # Ok::<(), evidence_math::Error>(())
    /// ```
    pub fn bound(self, risk: Risk<F>) -> Bound<F> {
        Bound::at(self.beta().upper_quantile(risk.level))
    }

    /// p̂: the error rate that the hypothesis stays below, with posterior probability `1 - risk`
    /// (Laird, eq. 3 and 6).
    pub fn error_bound(self, risk: Risk<F>) -> Probability<F> {
        self.bound(risk).error
    }

    /// The δ-reliability, 1 − p̂ (Laird, eq. 3 and 6).
    pub fn reliability(self, risk: Risk<F>) -> Probability<F> {
        self.bound(risk).reliability
    }

    /// The one-sided Clopper-Pearson bound. Whatever the true error rate, it is above this bound
    /// in at most a share `risk` of runs, if the trials are independent and their number is fixed.
    ///
    /// That is a theorem for errors of 0 or 1. For fractional errors it is checked numerically, for
    /// δ up to 0.45; [`anytime_upper`](Self::anytime_upper) is proven for them too.
    pub fn clopper_pearson_upper(self, risk: Risk<F>) -> Bound<F> {
        Bound::at(clopper_pearson(self.r, self.n - self.r, risk))
    }

    /// The other side: the true error rate is below this bound in at most a share `risk` of runs.
    /// For a two-sided interval, give each side `risk.split(2)`.
    pub fn clopper_pearson_lower(self, risk: Risk<F>) -> Bound<F> {
        Bound::at(clopper_pearson(self.n - self.r, self.r, risk).mirror())
    }

    /// Laird's equation 6 as printed: the δ at which `p_hat` is the bound,
    /// (1 − p̂)ⁿ⁻ʳ⁺¹ Σ Cᵢ p̂ⁱ over i = 0 to r.
    ///
    /// It takes r steps, so r must be whole and at most a million. [`Posterior::complement`] is the
    /// same function for any r, in bounded time.
    ///
    /// [`Posterior::complement`]: crate::Posterior::complement
    pub fn equation_6(self, p_hat: Probability<F>) -> Result<Probability<F>, Error> {
        if self.r != floor(self.r) || self.r > MOST_SUMMED_ERRORS {
            return Err(Error::Terms(self.r));
        }
        let p: f64 = p_hat.get().as_();
        // The sum can overflow while the power underflows, so its size moves into the exponent.
        let mut exponent = (self.n - self.r + 1.0) * log1p(-p);
        let (mut term, mut sum) = (1.0, 1.0);
        for i in (1..=self.r as u32).map(f64::from) {
            term *= (self.n - self.r + i) / i * p;
            sum += term;
            if sum > 1e250 {
                exponent += log(sum);
                (term, sum) = (term / sum, 1.0);
            }
        }
        Ok(Probability::computed(exp(exponent + log(sum))))
    }
}

fn clopper_pearson<F>(errors: f64, hits: f64, risk: Risk<F>) -> Point {
    if hits == 0.0 {
        return Point::ONE;
    }
    let (a, b) = (errors + 1.0, hits);
    Beta { a, b }.upper_quantile(risk.level)
}
