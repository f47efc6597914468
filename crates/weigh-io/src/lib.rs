#![doc = include_str!("../README.md")]

mod batch;
pub mod cell;
pub mod check;
mod clock;
pub mod compare;
mod dataset;
mod error;
mod format;
pub mod limits;
pub mod meters;
mod names;
mod options;
mod output;
mod reader;
#[cfg(feature = "report")]
pub mod report;
mod row;
pub mod saved;
mod schema;
mod source;
mod summary;
mod table;
mod text;
mod tuning;

pub use cell::fit::unmatched;
pub use cell::missing::{MISSING_NUMBERS, MISSING_TEXTS, is_abbreviation};
pub use cell::stamp::Stamp;
pub use clock::Clock;
pub use dataset::{LoadedDataset, Task, dataset, read_dataset, read_test};
pub use encoding_rs::Encoding;
pub use error::{Error, Fault, Place, Result, message_of};
pub use options::{DateOrder, Decimal, Format, Header, Options};
pub use output::{AtomicFile, CsvWriter, StateFile, check_writable, write_file};
pub use reader::Reader;
pub use row::Row;
pub use source::Source;
pub use summary::{ColumnSummary, Layout, Role, Summary};
pub use table::labels::check_amounts;
pub use table::{Labelled, Loaded, Places, read_fields, read_labelled, read_table, read_table_for};
pub use text::Lines;
