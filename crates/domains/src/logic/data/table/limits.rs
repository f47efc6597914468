//! The numbers that decide what may be read from a column, each with what it trades.

// Naming a text. Higher prices keep more of people's own texts out of models, and lose more rare
// categories.

/// The rows that each byte of a text must be paid with, in a column whose texts are all new.
pub(super) const ROWS_A_NEW_BYTE: f64 = 0.5;
/// A category is seldom longer than this.
pub(super) const LABEL_BYTES: f64 = 24.0;
/// The rows that each further byte must be paid with, in any column.
pub(super) const ROWS_A_LONG_BYTE: f64 = 0.25;
/// So many rows pay for any text, as a stock reply or an answer in a survey is.
pub(super) const COMMON_ROWS: f64 = 20.0;
/// So does this share of the rows, since a small table cannot have many of anything.
pub(super) const COMMON_SHARE: f64 = 0.05;

// Codes such as -999. Stricter numbers let more of them bend a slope, and looser ones take more
// real values for codes.

/// About this many of a column's numbers are looked at.
pub(super) const CODE_SAMPLE: usize = 10_000;
/// A code is repeated at least this often.
pub(super) const CODE_ROWS: usize = 3;
/// With fewer different numbers beside it, a far one is as likely a value.
pub(super) const CODE_OTHERS: usize = 6;
/// A number is far if the gap to the others is so many times their whole range.
pub(super) const FAR: f64 = 3.0;

// Threads.

/// The fewest texts whose words one thread looks through. Fewer would not pay for waking it.
pub(super) const TEXTS_A_TASK: usize = 2000;

/// The rows of a table whose columns are worth waking other threads for.
pub(super) const LONG_TABLE: usize = 30_000;
