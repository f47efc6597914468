//! How much the program takes on, and how much it shows.

/// The most threads that `--threads` starts.
pub const MAX_THREADS: i64 = 1024;
/// How many names of columns a line of the account gives.
pub const SHOWN_NAMES: usize = 8;
/// A column of texts is judged by this many values.
pub const JUDGED_VALUES: u32 = 50;
