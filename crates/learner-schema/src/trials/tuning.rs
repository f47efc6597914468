//! The numbers by which rows are counted as trials.

/// The most groups that a series keeps apart. Further ones join these, which keeps memory flat and
/// leaves every group whole, but counts fewer trials than there are.
pub(super) const SLOTS: usize = 4096;
/// The steps of a search for a bound or for the least evidence. Each halves the error.
pub(super) const SEARCH_STEPS: usize = 30;
/// A forecast of more rows than this comes from a mean that is on its level but for rounding.
pub(super) const MOST_ROWS: u64 = 1_000_000_000_000_000;
/// Periods differ if they spread this many times as much as independent rows would. With five
/// periods, chance does that in one case of twenty. A lower number widens more bounds for nothing.
pub(super) const CHANCE_SPREAD: f64 = 2.4;
