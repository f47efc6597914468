//! How many more trials, if errors go on at the rate seen so far?

use crate::{Probability, Real, Record, Risk, limits::MOST_TRIALS};

impl<F: Real> Record<F> {
    /// How many more trials until Laird's δ-reliability reaches `reliability`, if errors go on at
    /// the rate r/n (at 0, for an empty record). `None` if that rate never gets there.
    ///
    /// ```
    /// use evidence_math::{Probability, Record, Risk};
    ///
    /// let more = Record::tally(10, 0).trials_until_reliable(Probability::new(0.95)?, Risk::new(0.05)?);
    /// assert_eq!(more, Some(48));
    /// # Ok::<(), evidence_math::Error>(())
    /// ```
    pub fn trials_until_reliable(self, reliability: Probability<F>, risk: Risk<F>) -> Option<u64> {
        let target = reliability.point().mirror();
        self.trials_until(|record| record.beta().ln_tails(target).1 <= risk.level.ln)
    }

    /// How many more trials at the rate r/n until [`proves_below`](Self::proves_below) says yes.
    pub fn trials_until_below(self, target: Probability<F>, risk: Risk<F>) -> Option<u64> {
        self.trials_until(|record| record.proves_below(target, risk))
    }

    /// How many more trials at the rate r/n until [`proves_above`](Self::proves_above) says yes.
    pub fn trials_until_above(self, target: Probability<F>, risk: Risk<F>) -> Option<u64> {
        self.trials_until(|record| record.proves_above(target, risk))
    }

    fn trials_until(self, enough: impl Fn(Self) -> bool) -> Option<u64> {
        let rate = if self.n > 0.0 { self.r / self.n } else { 0.0 };
        trials_until(self.n, |more| {
            enough(self + Self::capped(more, more * rate))
        })
    }
}

/// The fewest further trials, after those `so_far`, that are `enough` for any test which more
/// trials only help. `None` if 2⁵³ in all are too few. Doubles, then bisects: at most 108 tests.
pub fn trials_until(so_far: f64, enough: impl Fn(f64) -> bool) -> Option<u64> {
    let enough = |more: u64| enough(more as f64);
    if enough(0) {
        return Some(0);
    }
    let room = (MOST_TRIALS - so_far) as u64;
    let mut high = (0..=53)
        .map(|power| room.min(1 << power))
        .find(|&more| enough(more))?;
    let mut low = high / 2;
    while high - low > 1 {
        let middle = low.midpoint(high);
        if enough(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    Some(high)
}
