//! The ranges within which results are exact, and the most steps that any calculation takes.

/// 2⁵³: past it, adding one trial no longer changes an `f64`.
pub(crate) const MOST_TRIALS: f64 = 9_007_199_254_740_992.0;

/// The least ln δ. Paying saturates here, far past any code length that fits in a computer.
pub(crate) const LEAST_LN: f64 = -1e15;

/// The largest size of a value. Sums of its fourth power stay far inside the range of an `f64`.
pub(crate) const LARGEST: f64 = 1e60;

/// The most errors for which Laird's equation 6 is summed term by term.
pub(crate) const MOST_SUMMED_ERRORS: f64 = 1e6;

/// The halvings that find a bound on a mean: one for each bit of an `f64`.
pub(crate) const HALVINGS: usize = 52;

/// The terms that are kept of the asymptotic expansion of the Beta distribution.
pub(crate) const EXPANSION_TERMS: usize = 22;

/// The continued fraction of a Beta tail ends in about half of this many terms at worst.
pub(crate) const MOST_FRACTION_TERMS: u32 = 200;

/// The steps of the search for a quantile: far more than any start needs.
pub(crate) const MOST_QUANTILE_STEPS: u32 = 40;
/// Below this, 1 − p is about to underflow, and the starting values are already at their limits.
pub(crate) const LEAST_Q: f64 = 1e-305;
/// Past this y, 1 − p is 0 as a float.
pub(crate) const UNDERFLOW_Y: f64 = 750.0;

/// From this argument on, seven terms of Stirling's series are exact to an absolute 10⁻¹⁹.
pub(crate) const ASYMPTOTIC: usize = 16;
