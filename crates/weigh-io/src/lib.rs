#![doc = include_str!("../README.md")]

mod batch;
pub mod cell;
mod census;
mod clock;
mod error;
mod format;
pub mod limits;
mod names;
mod number;
mod options;
mod output;
mod reader;
mod row;
pub mod saved;
mod source;
mod spelling;
mod stamp;
mod summary;
mod table;
mod text;
mod words;

pub use clock::Clock;
pub use encoding_rs::Encoding;
pub use error::{Error, Place, Result, message_of};
pub use options::{DateOrder, Decimal, Format, Header, Options};
pub use output::{AtomicFile, CsvWriter, StateDraft, StateFile, check_writable, write_file};
pub use reader::Reader;
pub use row::Row;
pub use source::Source;
pub use spelling::{named_texts, respell, tidy, unmatched};
pub use stamp::Stamp;
pub use summary::{ColumnSummary, Layout, Role, Summary};
pub use table::{Labelled, Loaded, Places, read_fields, read_labelled, read_table};
pub use text::Lines;
pub use words::{MISSING_NUMBERS, MISSING_TEXTS, is_abbreviation, label_key};
