//! Writing files: whole or not at all, one run at a time, and safe to open.

mod atomic;
mod csv;
mod draft;
mod sidecar;
mod state_file;

pub use self::atomic::{AtomicFile, check_writable, write_file};
pub use self::csv::CsvWriter;
pub use self::state_file::StateFile;
