//! The tuned numbers by which a log is read, with what each trades.

/// The rows from which the way of judging is chosen, if that many have come.
pub(super) const SAMPLE_ROWS: usize = 1000;
/// The most of those that are taken from an opening run of one true value, which shows little.
pub(super) const OPENING_ROWS: usize = 100;
/// Numbers are not classes if there are more different ones than this, or than half of the rows,
/// and no predictor hits them often. More would judge small counts by exact match.
pub(super) const MOST_CLASSES: usize = 20;
/// The share of exact hits that counts as often. More would take a weak classifier for a forecast.
pub(super) const OFTEN: f64 = 1.0 / 3.0;
/// The most true values that are counted. The commonest is all but sure to be among the first.
pub(super) const COUNTED_CLASSES: usize = 10_000;
/// The changes of the truth after which it shows whether the truth comes in runs. More delays every
/// stop, most of all where a class is rare.
pub(super) const FIRST_CHANGES: u64 = 6;
/// If it does, the changes after which runs of errors have had the chance to show.
pub(super) const ENOUGH_CHANGES: u64 = 20;
/// In a file, the further rows that must bear out an early answer. Longer runs than this are missed,
/// and a stop in a huge file takes as long as reading these.
pub(super) const CONFIRMING_ROWS: u64 = 1_000_000;
