//! How each column is to be read, and what has been read of it.

use foldhash::HashMap;

use crate::Decimal;

/// How to read a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Plan {
    Skip,
    /// As numbers with this mark, or with none. Any other cell spoils the column.
    Numbers(Option<Decimal>),
    Texts,
}

/// The cells of a column so far.
pub(super) enum Gathered {
    Skipped,
    Numbers(Vec<f64>),
    /// It was to be numbers, and has to be read again as texts.
    Spoiled,
    Texts(HashMap<String, u32>, Vec<u32>),
}
