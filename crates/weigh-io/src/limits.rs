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
/// The bytes that any compressed file may unpack to.
pub const UNPACKED_BYTES: u64 = 128 << 20;
/// How many times its own size a compressed file may unpack to, where that is more.
pub const PACKING: u64 = 200;

/// The most that so many `packed` bytes may unpack to.
pub(crate) fn unpacked(packed: u64) -> u64 {
    packed.saturating_mul(PACKING).max(UNPACKED_BYTES)
}

pub(crate) fn too_well_packed() -> String {
    format!(
        "it unpacks to more than the limit of {} MiB and {PACKING} times its size; if that is \
         meant, save it as plain CSV",
        UNPACKED_BYTES >> 20
    )
}
