//! The numbers by which known keys get their offsets. They were chosen on seeded panels.

/// Newton's steps. Each is a pass over the rows; fewer leave a key that decides the class unsure.
pub(super) const PASSES: usize = 8;
/// The longest step in log odds or in the logarithm of an amount. Longer ones overshoot.
pub(super) const LONGEST_STEP: f64 = 1.5;
/// The standard errors by which keys must differ more than by chance to get a line at all.
pub(super) const CLEAR_SPREAD: f64 = 3.0;
/// An offset is printed if it is this many of its standard errors. Smaller ones lengthen the line
/// and gain next to nothing.
pub(super) const LEAST_OFFSET: f64 = 2.0;
/// A key with fewer rows is not named, since it may be one person.
pub(super) const FEWEST_ROWS: f64 = 3.0;
/// No more keys are named than this, those with the most rows first.
pub(super) const MOST_KEYS: usize = 2000;
/// An offset is rounded to no less than this share of itself, however sure it is.
pub(super) const FINEST_STEP: f64 = 1e-3;
