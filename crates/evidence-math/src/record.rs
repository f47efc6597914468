use core::{
    iter::Sum,
    marker::PhantomData,
    ops::{Add, AddAssign},
};

use crate::limits::MOST_TRIALS;
use crate::{Error, Posterior, Probability, Real, beta::Beta};

/// A hypothesis's track record: `n` trials, `r` of them wrong, with 0 ≤ r ≤ n ≤ 2⁵³.
///
/// Both are real numbers, so a prediction can be partly wrong and old trials can fade.
///
/// | question | method |
/// | --- | --- |
/// | Will the next prediction be right? | [`succession`](Self::succession) |
/// | How high may the error rate be, by Laird's posterior? | [`error_bound`](Self::error_bound), [`reliability`](Self::reliability) |
/// | The same with a frequentist guarantee, for `n` fixed in advance? | [`clopper_pearson_upper`](Self::clopper_pearson_upper) |
/// | The same, looking after every trial? | [`anytime_upper`](Self::anytime_upper), [`proves_below`](Self::proves_below) |
/// | How many more trials? | [`trials_until_reliable`](Self::trials_until_reliable), [`trials_until_below`](Self::trials_until_below) |
///
/// ```
/// use evidence_math::{Probability, Record};
///
/// let mut record = Record::new(10.0, 1.0)?;
/// record.observe_miss(false);
/// record.observe(Probability::new(0.25)?);
/// assert_eq!((record.trials(), record.errors()), (12.0, 1.25));
/// # Ok::<(), evidence_math::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Record<F = f64> {
    pub(crate) n: f64,
    pub(crate) r: f64,
    #[cfg_attr(feature = "serde", serde(skip))]
    float: PhantomData<F>,
}

impl<F: Real> Record<F> {
    /// No trials yet.
    pub const EMPTY: Self = Self {
        n: 0.0,
        r: 0.0,
        float: PhantomData,
    };

    /// Checks that 0 ≤ `errors` ≤ `trials` ≤ 2⁵³.
    #[inline]
    pub fn new(trials: F, errors: F) -> Result<Self, Error> {
        Self::checked(trials.as_(), errors.as_())
    }

    /// The record of `hits` right and `misses` wrong predictions.
    #[inline]
    pub fn tally(hits: u64, misses: u64) -> Self {
        Self::capped(hits as f64 + misses as f64, misses as f64)
    }

    /// n.
    #[inline]
    pub fn trials(self) -> F {
        F::narrow(self.n)
    }

    /// r.
    #[inline]
    pub fn errors(self) -> F {
        F::narrow(self.r)
    }

    /// n − r.
    #[inline]
    pub fn hits(self) -> F {
        F::narrow(self.n - self.r)
    }

    /// r/n, if there was a trial.
    #[inline]
    pub fn error_rate(self) -> Option<Probability<F>> {
        (self.n > 0.0).then(|| Probability::computed(self.r / self.n))
    }

    /// Adds one trial, of which the share `error` was wrong.
    #[inline]
    pub fn observe(&mut self, error: Probability<F>) {
        // Rounding is monotonic, so r stays at most n; at 2⁵³ both sums round back down.
        self.n += 1.0;
        self.r += error.get().as_();
    }

    /// Adds one trial that was wholly wrong, or wholly right.
    #[inline]
    pub fn observe_miss(&mut self, missed: bool) {
        self.observe(missed.into());
    }

    /// The record of both sets of trials, also written `a + b`. Past 2⁵³ trials it is scaled down.
    #[inline]
    #[must_use]
    pub fn merge(self, other: Self) -> Self {
        Self::capped(self.n + other.n, self.r + other.r)
    }

    /// Forgets: every trial so far counts `keep` times as much.
    ///
    /// Bounds on a scaled record describe the recent past, but lose their coverage guarantee.
    #[inline]
    #[must_use]
    pub fn scale(self, keep: Probability<F>) -> Self {
        let keep: f64 = keep.get().as_();
        Self::capped(self.n * keep, self.r * keep)
    }

    /// The record of the opposite hypothesis: hits and errors change places.
    #[inline]
    #[must_use]
    pub fn mirror(self) -> Self {
        Self::capped(self.n, self.n - self.r)
    }

    /// The probability that the next prediction is right, (n − r + 1)/(n + 2) (Laird, eq. 1 and 4).
    #[inline]
    pub fn succession(self) -> Probability<F> {
        Probability::computed((self.n - self.r + 1.0) / (self.n + 2.0))
    }

    /// The distribution of the error rate, from a uniform prior (Laird, eq. 2 and 5).
    #[inline]
    pub fn posterior(self) -> Posterior<F> {
        Posterior { record: self }
    }

    #[inline]
    pub(crate) fn beta(self) -> Beta {
        Beta {
            a: self.r + 1.0,
            b: self.n - self.r + 1.0,
        }
    }

    #[inline]
    pub(crate) fn checked(trials: f64, errors: f64) -> Result<Self, Error> {
        if !(0.0..=MOST_TRIALS).contains(&trials) {
            Err(Error::Trials(trials))
        } else if !(0.0..=trials).contains(&errors) {
            Err(Error::Errors { trials, errors })
        } else {
            Ok(Self::capped(trials.abs(), errors.abs()))
        }
    }

    #[inline]
    pub(crate) fn capped(n: f64, r: f64) -> Self {
        let mut record = Self {
            n,
            r,
            ..Self::EMPTY
        };
        if n > MOST_TRIALS {
            (record.n, record.r) = (MOST_TRIALS, r / n * MOST_TRIALS);
        }
        record
    }
}

impl<F: Real> Default for Record<F> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<F: Real> Add for Record<F> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.merge(other)
    }
}

impl<F: Real> AddAssign for Record<F> {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = self.merge(other);
    }
}

impl<F: Real> Sum for Record<F> {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::EMPTY, Self::merge)
    }
}
