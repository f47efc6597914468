//! Values that come in runs, and the fewer trials that they are worth.
//!
//! Independent values have block sums whose variance grows with the size of the block. Values that
//! come in runs have more. The ratio is the design effect of survey sampling, measured here by the
//! method of batch means, on blocks of several sizes at once. Short runs show sooner in how alike
//! neighbours are, so that is measured too.

use libm::{exp, log, sqrt};

use crate::tuning::{CAUTION, CAUTIOUS_RUNS, FURTHER, LEVELS, MARGINS, OWN_RUNS, SIGNIFICANT};
use crate::{Error, Real, Record};

/// How many values make one independent trial: 1 if they are independent, and more if they are not.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Dispersion(f64);

impl Dispersion {
    /// Every value is a trial of its own.
    pub const NONE: Self = Self(1.0);

    /// Checks that `values_per_trial` is finite and at least 1.
    pub fn new(values_per_trial: f64) -> Result<Self, Error> {
        if (1.0..f64::INFINITY).contains(&values_per_trial) {
            Ok(Self(values_per_trial))
        } else {
            Err(Error::Dispersion(values_per_trial))
        }
    }

    /// The plain number.
    #[inline]
    pub fn get(self) -> f64 {
        self.0
    }

    /// The greater of the two.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// The geometric mean of dispersions, each with a weight. Without any weight it is 1.
    pub fn pooled(parts: impl IntoIterator<Item = (Self, f64)>) -> Self {
        let (mut logs, mut total) = (0.0, 0.0);
        for (dispersion, weight) in parts {
            total += weight;
            if dispersion != Self::NONE {
                logs += weight * log(dispersion.0);
            }
        }
        Self::new(exp(logs / total)).unwrap_or_default()
    }
}

impl Default for Dispersion {
    fn default() -> Self {
        Self::NONE
    }
}

impl<F: Real> Record<F> {
    /// The same error rate, on the independent trials that the record is worth.
    #[inline]
    #[must_use]
    pub fn discounted(self, dispersion: Dispersion) -> Self {
        Self::capped(self.n / dispersion.0, self.r / dispersion.0)
    }
}

/// Measures the [`Dispersion`] of a series, in fixed memory and constant amortised work a value.
///
/// It can only count runs that it has seen. A series that has not yet varied looks independent, so
/// [`dispersion_given`](Self::dispersion_given) lets it borrow from others of the same source.
///
/// ```
/// use evidence_math::{Record, Runs};
///
/// // Ten outages, of 20 rows each.
/// let (mut record, mut runs) = (Record::<f64>::EMPTY, Runs::default());
/// for row in 0..2000 {
///     record.observe_miss(row % 200 < 20);
///     runs.observe(f64::from(row % 200 < 20));
/// }
/// assert!(record.discounted(runs.dispersion()).errors() < 11.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Runs {
    count: u64,
    /// The first value. The others are kept as departures from it, so that sums do not cancel.
    origin: f64,
    last: f64,
    /// How often a value differed from the one before.
    switches: u64,
    /// The sum of the squared differences between neighbours.
    steps: f64,
    sum: f64,
    squares: f64,
    /// For each block size, the sum of the finished smaller blocks in its unfinished block.
    open: [f64; LEVELS],
    /// For each block size, the sum of the squared sums of its finished blocks.
    closed: [f64; LEVELS],
}

impl Runs {
    /// Adds the next value. One that is not finite is left out.
    #[inline]
    pub fn observe(&mut self, value: f64) {
        if !value.is_finite() {
            return;
        }
        if self.count == 0 {
            self.origin = value;
        }
        let value = value - self.origin;
        self.count = self.count.saturating_add(1);
        self.switches = self.switches.saturating_add(u64::from(value != self.last));
        self.steps += (value - self.last) * (value - self.last);
        self.last = value;
        self.sum += value;
        self.squares += value * value;
        self.open[0] += value;
        let finished = (self.count.trailing_zeros() as usize / 2).min(LEVELS);
        for level in 0..finished {
            let block = core::mem::take(&mut self.open[level]);
            self.closed[level] += block * block;
            if let Some(larger) = self.open.get_mut(level + 1) {
                *larger += block;
            }
        }
    }

    /// The negatives of the values.
    #[must_use]
    pub fn mirror(self) -> Self {
        Self {
            origin: -self.origin,
            last: -self.last,
            sum: -self.sum,
            open: self.open.map(|sum| -sum),
            ..self
        }
    }

    /// Whether no value has been added.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The greatest dispersion that neighbours or blocks show. While the series has had few runs,
    /// it is a little above 1 even if they show none.
    pub fn dispersion(&self) -> Dispersion {
        self.with_margin(self.between_blocks(self.between_neighbours()))
    }

    /// The dispersion that neighbours alone show. It misses runs that have gaps, but a lasting
    /// change in the mean hardly raises it.
    pub fn short_dispersion(&self) -> Dispersion {
        self.with_margin(self.between_neighbours())
    }

    fn with_margin(&self, measured: f64) -> Dispersion {
        let youth = 1.0 / (1.0 + self.runs() / CAUTIOUS_RUNS);
        let caution = 1.0 + (CAUTION - 1.0) * youth;
        let raised = 1.0 + (MARGINS.1 + (MARGINS.0 - MARGINS.1) * youth) * (measured - 1.0);
        Dispersion(caution * raised.min(self.count as f64).max(1.0))
    }

    /// (1 + ρ)/(1 − ρ), for the correlation ρ between neighbours: the dispersion of a Markov chain.
    fn between_neighbours(&self) -> f64 {
        if self.switches == 0 {
            return 1.0;
        }
        // Joining the last value to the first gives every value two neighbours.
        let steps = self.steps + self.last * self.last;
        let scatter = self.squares - self.sum * self.sum / self.count as f64;
        // Half a standard error is put down to chance.
        4.0 * scatter / steps - 1.0 - 1.0 / sqrt(self.count as f64)
    }

    /// The greatest ratio of the variance of block sums to that under independence, among the block
    /// sizes where it is beyond chance, or else the `least`.
    fn between_blocks(&self, least: f64) -> f64 {
        let n = self.count as f64;
        let mean = self.sum / n;
        let variance = (self.squares - self.sum * mean) / (n - 1.0);
        let (mut greatest, mut open_sum) = (least.max(1.0), 0.0);
        for level in 0..LEVELS {
            let size = 4_u64 << (2 * level);
            if self.count < 2 * size || self.switches == 0 {
                break;
            }
            open_sum += self.open[level];
            let (size, open_size) = (size as f64, (self.count % size) as f64);
            let squared_sizes = (n - open_size) * size + open_size * open_size;
            let by_size = (self.sum - open_sum) * size + open_sum * open_size;
            let scatter = self.closed[level] + open_sum * open_sum - 2.0 * mean * by_size
                + mean * mean * squared_sizes;
            let ratio = scatter / (variance * (n - squared_sizes / n));
            let limit = |deviations| chance_limit(n * n / squared_sizes - 1.0, deviations);
            if ratio > greatest && ratio > limit(SIGNIFICANT).max(greatest * limit(FURTHER)) {
                greatest = ratio;
            }
        }
        greatest
    }

    /// The dispersion of a series whose source usually has the dispersion `usual`. That counts
    /// until the series has had a few runs of its own, and never lowers the result.
    pub fn dispersion_given(&self, usual: Dispersion) -> Dispersion {
        let own = self.dispersion();
        if usual <= own {
            return own;
        }
        Dispersion::pooled([(own, self.runs()), (usual, OWN_RUNS)])
    }

    /// The dispersion, with its weight in a [pool](Dispersion::pooled) of what is usual for the
    /// source. The weight is 0 until the series has varied, and 1 once it has had a few runs.
    pub fn testimony(&self) -> (Dispersion, f64) {
        (self.dispersion(), (self.runs() / OWN_RUNS).min(1.0))
    }

    fn runs(&self) -> f64 {
        self.switches as f64 / 2.0
    }
}

/// χ² over its degrees of `freedom`, at so many standard `deviations` (Wilson and Hilferty).
fn chance_limit(freedom: f64, deviations: f64) -> f64 {
    let variance = 2.0 / (9.0 * freedom);
    let root = 1.0 - variance + deviations * sqrt(variance);
    root * root * root
}
