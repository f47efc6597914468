//! What keeps the memory of a stream bounded.

/// The most rows kept. More would sharpen thresholds a little, and slow every search.
pub(super) const WINDOW_ROWS: usize = 32_768;
/// Wide rows, or long texts, are kept in smaller numbers so that they take about this many bytes.
pub(super) const WINDOW_BYTES: usize = 16 << 20;
/// The most rows that wait for a label, and the most ids that are known to have had one. The oldest
/// are given up first.
pub(super) const WAITING_ROWS: usize = 200_000;
/// The most bytes that the waiting rows take, roughly. A saved state must stay within its limit.
pub(super) const WAITING_BYTES: usize = 64 << 20;
/// The most trials that run or wait for late labels: those of 8,000 rows.
pub(super) const RUNNING_TRIALS: usize = 64;
/// The most events that are kept, and twice the fewest samples.
pub(super) const KEPT_EVENTS: usize = 512;
/// The most changes that are kept.
pub(super) const KEPT_CHANGES: usize = 100;
/// The latest times that a column went empty which are kept.
pub(super) const KEPT_EMPTY_COLUMNS: usize = 100;
/// The latest rows from which a saved model learns what its columns were like.
pub(super) const SUMMED_UP_ROWS: usize = 4096;
