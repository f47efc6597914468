//! The numbers by which runs are measured. They trade coverage under runs against rows lost under
//! independence, and `tests/math/runs.rs` measures both.

/// The number of block sizes: 4, 16, and so on up to 65,536 values.
pub(crate) const LEVELS: usize = 8;
/// A block size shows runs if its variance is this many standard deviations above independence.
pub(crate) const SIGNIFICANT: f64 = 2.5;
/// It must also be this many above what neighbours and smaller blocks have shown.
pub(crate) const FURTHER: f64 = 1.0;
/// A measured excess is raised by a factor, since a stretch that looks good has had short runs by
/// luck. These are the factor for a new series, and the one that it falls to.
pub(crate) const MARGINS: (f64, f64) = (2.75, 1.2);
/// After this many runs of its own, a series counts as much as what is usual for its source.
pub(crate) const OWN_RUNS: f64 = 4.0;
/// The dispersion of a new series is raised by this factor, since runs may be yet to come.
pub(crate) const CAUTION: f64 = 1.25;
/// After this many runs, half of that caution is left, and half of the fall in the margin.
pub(crate) const CAUTIOUS_RUNS: f64 = 30.0;
