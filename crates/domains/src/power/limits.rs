//! How much a fleet holds in memory, and how much of a meter is told.

// Memory

/// The most meters in one source.
pub(super) const MAX_METERS: usize = 200_000;
/// The readings that are gathered for each meter before the meters take them: 1 MB.
pub(super) const BATCH_READINGS: usize = 1 << 15;
/// More meters than this share their batches, which bounds the memory of a fleet.
pub(super) const FULL_SHARES: usize = 64;
/// The fewest readings in a shared batch. A day of quarter-hours fits, so a daily run fetches a
/// meter once.
pub(super) const LEAST_SHARE_OF_BATCH: usize = 128;
/// The most days that are open in all stretches together.
pub(super) const MOST_OPEN_DAYS: usize = 64;
/// The most unusual days, and the most changes, that are listed.
pub(super) const LISTED_FLAGS: usize = 100;

// What is told

/// The most unusual days, and the most changes, that plain text lists.
pub(super) const TOLD_FLAGS: usize = 10;
/// The knots that are printed in a line.
pub(super) const KNOTS_IN_A_LINE: usize = 5;
/// The most stray days that a note names.
pub(super) const NAMED_DAYS: usize = 5;
/// The lines of a plot in text.
pub(super) const PLOT_ROWS: usize = 4;
/// Its columns, of half an hour each.
pub(super) const PLOT_COLUMNS: u16 = 48;
