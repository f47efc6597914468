//! Anytime tests and bounds for the mean of bounded values, by betting.
//!
//! To test that the mean is above t, for values no less than `low`, stake a share λ of the wealth
//! on each y = (x − t)/(t − low). The wealth ∏(1 + λy) is a non-negative supermartingale unless the
//! mean is above t, and so is its average over several λ (Waudby-Smith and Ramdas). By Ville's
//! inequality, it then ever reaches 1/δ with probability at most δ.
//!
//! For z ≥ −λ, ln(1 + z) ≥ z − z²/2 + z³/3 − c·z⁴, with c such that the two sides meet at −λ. So four
//! sums of powers give a floor under the wealth, for every t and every λ at once.

use core::ops::Range;

use libm::{exp, log};

use crate::interval::checked;
use crate::limits::HALVINGS;
use crate::{Bits, Dispersion, Error, Interval, Risk};

/// One share of the wealth that is staked on every value.
#[derive(Clone, Copy)]
struct Bet {
    share: f64,
    /// The c of the module's inequality.
    quartic: f64,
    /// Its part of the starting wealth. The parts add up to less than 1.
    part: f64,
}

/// From 0.95, for values that hardly vary, down to 10⁻⁷, for the smallest lead that can be shown.
const BETS: [Bet; 32] = {
    let mut bets = [Bet {
        share: 0.95,
        quartic: 0.0,
        part: 0.0,
    }; 32];
    let mut k = 0;
    while k < bets.len() {
        if k > 0 {
            bets[k].share = if k == 1 { 0.7 } else { 0.6 * bets[k - 1].share };
        }
        // c = Σ λʲ⁻⁴/j over j ≥ 4. The terms after the thousandth are below 10⁻²⁴.
        let mut j = 1000.0;
        while j >= 4.0 {
            bets[k].quartic = bets[k].quartic * bets[k].share + 1.0 / j;
            j -= 1.0;
        }
        bets[k].part = 3.0 / ((k + 3) * (k + 4)) as f64;
        k += 1;
    }
    bets
};

/// A series of numbers, kept as sums of their first four powers.
///
/// [`within`](Self::within) gives tests and bounds for their mean.
///
/// ```
/// use evidence_math::{Interval, Moments, Risk};
///
/// let mut scores = Moments::default();
/// for item in 0..1000 {
///     scores.observe(0.7 + 0.01 * f64::from(item % 5))?;
/// }
/// let mean = scores.within(Interval::UNIT);
/// assert!(mean.proves_above(0.71, Risk::default()));
/// assert!(mean.anytime_upper(Risk::default()) < 0.725);
/// # Ok::<(), evidence_math::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    count: f64,
    /// The first value. The others are kept as departures from it, so that sums do not cancel.
    origin: f64,
    powers: [f64; 4],
    least: f64,
    greatest: f64,
}

impl Moments {
    /// Adds a value.
    ///
    /// # Errors
    /// If it is NaN or beyond ±10⁶⁰.
    #[inline]
    pub fn observe(&mut self, value: f64) -> Result<(), Error> {
        self.observe_times(value, 1)
    }

    /// Adds a value several `times`.
    ///
    /// # Errors
    /// As [`observe`](Self::observe).
    #[inline]
    pub fn observe_times(&mut self, value: f64, times: u64) -> Result<(), Error> {
        checked(value)?;
        if times == 0 {
            return Ok(());
        }
        if self.count == 0.0 {
            (self.origin, self.least, self.greatest) = (value, value, value);
        }
        (self.least, self.greatest) = (self.least.min(value), self.greatest.max(value));
        let mut power = times as f64;
        self.count += power;
        for sum in &mut self.powers {
            power *= value - self.origin;
            *sum += power;
        }
        Ok(())
    }

    /// The number of values, or of the trials that they are worth once discounted.
    pub fn count(&self) -> f64 {
        self.count
    }

    /// Their mean, if there are any.
    pub fn mean(&self) -> Option<f64> {
        let mean = self.origin + self.powers[0] / self.count;
        (self.count > 0.0).then(|| mean.clamp(self.least, self.greatest))
    }

    /// Their mean squared distance from the mean, if there are any.
    pub fn variance(&self) -> Option<f64> {
        Some((self.about(self.mean()?)[1] / self.count).max(0.0))
    }

    /// From the least value to the greatest; 0 if there are none.
    pub fn seen(&self) -> Interval {
        Interval::of(self.least, self.greatest)
    }

    /// The same distribution, on the independent trials that the values are worth.
    #[must_use]
    pub fn discounted(self, dispersion: Dispersion) -> Self {
        self.scaled(dispersion.get().recip())
    }

    /// The negatives of the values.
    #[must_use]
    pub fn mirror(self) -> Self {
        let [first, second, third, fourth] = self.powers;
        Self {
            count: self.count,
            origin: 0.0 - self.origin,
            powers: [-first, second, -third, fourth],
            least: 0.0 - self.greatest,
            greatest: 0.0 - self.least,
        }
    }

    /// The mean of these values, given that all which could have come lie in `range`. A range that
    /// some value has left is widened to hold it, and the guarantee then lapses.
    pub fn within(self, range: Interval) -> BoundedMean {
        let is_empty = self.count == 0.0;
        BoundedMean {
            values: self,
            range: range.hull(if is_empty { range } else { self.seen() }),
        }
    }

    fn scaled(self, factor: f64) -> Self {
        Self {
            count: self.count * factor,
            powers: self.powers.map(|sum| sum * factor),
            ..self
        }
    }

    /// The sums of the first four powers of the values less `centre`.
    fn about(&self, centre: f64) -> [f64; 4] {
        let (n, [s1, s2, s3, s4], d) = (self.count, self.powers, self.origin - centre);
        [
            s1 + d * n,
            s2 + d * (2.0 * s1 + d * n),
            s3 + d * (3.0 * s2 + d * (3.0 * s1 + d * n)),
            s4 + d * (4.0 * s3 + d * (6.0 * s2 + d * (4.0 * s1 + d * n))),
        ]
    }
}

/// What values in a known range show about their mean, however often it is asked.
///
/// The bounds are tighter where the values vary less. They need only that each value's
/// expectation, given those before it, is the mean in question.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoundedMean {
    values: Moments,
    range: Interval,
}

impl BoundedMean {
    /// The values.
    pub fn values(&self) -> &Moments {
        &self.values
    }

    /// Where they can lie.
    pub fn range(&self) -> Interval {
        self.range
    }

    /// The same for the negatives of the values.
    #[must_use]
    pub fn mirror(self) -> Self {
        Self {
            values: self.values.mirror(),
            range: self.range.mirror(),
        }
    }

    /// As if there were `factor` times as many values of the same kind, for planning.
    #[must_use]
    pub fn projected(self, factor: f64) -> Self {
        Self {
            values: self.values.scaled(factor.clamp(0.0, 1e30).max(0.0)),
            ..self
        }
    }

    /// The evidence that the mean is above `level`. If it is not, the chance that this *ever*
    /// reaches [`Risk::bits`] is at most that risk.
    pub fn evidence_above(&self, level: f64) -> Bits {
        let reach = level - self.range.low;
        if reach.is_nan() || reach <= 0.0 {
            let is_certain = reach < 0.0 || self.values.mean().is_some_and(|mean| mean > level);
            return if is_certain { Bits::MAX } else { Bits::ZERO };
        }
        let [first, second, third, fourth] = self.values.about(level);
        let growths = BETS.map(|bet| {
            let z = bet.share / reach;
            z * (first - z * (second / 2.0 - z * (third / 3.0 - z * bet.quartic * fourth)))
        });
        let best = growths.into_iter().fold(f64::MIN, f64::max);
        let parts = BETS.iter().zip(growths);
        let wealth: f64 = parts.map(|(bet, g)| bet.part * exp(g - best)).sum();
        Bits::from_nats((best + log(wealth)).max(f64::MIN))
    }

    /// The anytime test of "mean > `level`". It is cheap while the answer is plainly no.
    pub fn proves_above(&self, level: f64, risk: Risk) -> bool {
        // The floor on ln(1 + z) is at most z − 7z²/18, so no bet grows by more than this allows.
        let [lead, squares, ..] = self.values.about(level);
        let may_prove = lead > 0.0 && 9.0 * lead * lead >= -14.0 * risk.ln() * squares;
        (may_prove || level <= self.range.low) && self.evidence_above(level) >= risk.bits()
    }

    /// The anytime test of "mean < `level`".
    pub fn proves_below(&self, level: f64, risk: Risk) -> bool {
        self.mirror().proves_above(-level, risk)
    }

    /// With probability `1 - risk`, the mean is above this bound after every value at once.
    ///
    /// The true wealth only grows as the level falls, so a level that is proven proves all below it.
    pub fn anytime_lower(&self, risk: Risk) -> f64 {
        let (low, high) = (self.range.low, self.values.mean().unwrap_or(self.range.low));
        greatest_proven(low..high, HALVINGS, |level| self.proves_above(level, risk))
    }

    /// With probability `1 - risk`, the mean is below this bound after every value at once.
    pub fn anytime_upper(&self, risk: Risk) -> f64 {
        0.0 - self.mirror().anytime_lower(risk)
    }
}

/// The greatest level in a `range` that a test `proves`, to within so many `halvings`, or else the
/// range's start. The result errs downwards, so it is a valid lower bound.
pub fn greatest_proven(range: Range<f64>, halvings: usize, proves: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (range.start, range.end);
    for _ in 0..halvings {
        match low.midpoint(high) {
            middle if proves(middle) => low = middle,
            middle => high = middle,
        }
    }
    low
}
