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
