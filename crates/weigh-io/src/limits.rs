//! The sizes beyond which input is refused.

/// The most columns in a table.
pub const COLUMNS: usize = 100_000;
/// The most classes in a column of labels.
pub const CLASSES: usize = 1_000;
/// The most bytes in a cell.
pub const CELL_BYTES: usize = 1 << 20;
/// The most bytes in a row, or in a line of text.
pub const ROW_BYTES: usize = 16 << 20;
/// The most bytes of rows held back in search of a date that tells the day from the month.
pub const LOOKAHEAD_BYTES: usize = 64 << 20;
/// The most bytes in a saved model or state.
pub const SAVED_BYTES: usize = 256 << 20;
/// What gzip or Parquet may unpack to. A one-hot table packs to a thousandth of its size, so the
/// ratio alone would refuse ordinary files.
pub const COMPRESSED: Unpacking = Unpacking {
    mebibytes: 2048,
    times: 200,
};
/// What a workbook may unpack to. Every cell names its place, so no real sheet packs that well, and
/// the library holds a cell whole however long it is.
pub const WORKBOOK: Unpacking = Unpacking {
    mebibytes: 128,
    times: 200,
};

/// How large a compressed file may become.
#[derive(Clone, Copy, Debug)]
pub struct Unpacking {
    /// The size that any file may unpack to.
    pub mebibytes: u64,
    /// How many times its own size a file may unpack to, where that is more.
    pub times: u64,
}

impl Unpacking {
    /// The most that so many `packed` bytes may unpack to.
    pub(crate) fn bytes(self, packed: u64) -> u64 {
        packed.saturating_mul(self.times).max(self.mebibytes << 20)
    }

    pub(crate) fn exceeded(self) -> String {
        let Self { mebibytes, times } = self;
        format!(
            "it unpacks to more than the limit of {mebibytes} MiB and {times} times its size; if that \
             is meant, save it as plain CSV"
        )
    }
}

// How much is remembered, and how much is told

/// The longest name that keys within keys may add up to.
pub(crate) const NESTED_NAME_BYTES: usize = 1000;
/// The most bytes of a file's name that its sidecar repeats. File systems allow 255 in all.
pub(crate) const SIDECAR_NAME_BYTES: usize = 230;
/// The most short true values that are remembered.
pub(crate) const SHORT_TRUTHS: usize = 10_000;
/// The inputs that a stream knows: the first, and the latest.
pub(crate) const KNOWN_INPUTS: usize = 256;
/// The latest rows of a stream that could not be read, and so may be mended in an input that is
/// given again.
pub(crate) const KNOWN_BAD_ROWS: usize = 10_000;
/// The most examples that a message gives.
pub(crate) const EXAMPLES: usize = 3;
/// The most notes that are kept of a file that is read in parts, each of which may repeat a note
/// with other examples.
pub(crate) const NOTES: usize = 8;
/// The most columns that a message names.
pub(crate) const LISTED_COLUMNS: usize = 12;
/// The most warnings that a run gives. Its outcomes have the rest.
pub(crate) const WARNINGS: usize = 10;
/// The most meters of a fleet that a page draws.
pub(crate) const DRAWN_METERS: usize = 12;
