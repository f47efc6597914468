//! What the caller knows about a file. Whatever is left out is guessed.

use encoding_rs::Encoding;
use serde::Serialize;
pub use weigh::logic::DateOrder;

/// A file format. Any of them may be compressed with gzip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// Text with a separator between cells: CSV, TSV and the like.
    #[default]
    Csv,
    /// A JSON object on each line.
    Jsonl,
    /// Weka's attribute-relation format.
    Arff,
    /// An Excel workbook. Needs the feature `xlsx`.
    Xlsx,
    /// Apache Parquet. Needs the feature `parquet`.
    Parquet,
    /// Arrow record batches in memory. Needs the feature `arrow`.
    Arrow,
}

/// The mark before the fraction of a number. The other mark may group its thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// Where the names of the columns are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// On the first line that is not a title.
    #[default]
    Guess,
    /// On this line, counted from 1.
    Line(u64),
    /// Nowhere: the columns are `column1`, `column2` and so on.
    Absent,
}

/// Overrides for the guesses. The default guesses everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The format.
    pub format: Option<Format>,
    /// The encoding of a text file without a byte-order mark.
    pub encoding: Option<&'static Encoding>,
    /// The ASCII character between cells.
    pub separator: Option<u8>,
    /// Where the header is.
    pub header: Header,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// The order of day, month and year.
    pub dates: Option<DateOrder>,
    /// The texts that mean "missing", in place of the usual ones. An empty cell always does.
    /// Those that spell numbers match by value.
    pub missing: Option<Vec<String>>,
    /// Columns to read as numbers.
    pub numeric: Vec<String>,
    /// Columns to read as categories.
    pub categorical: Vec<String>,
    /// Columns to read as free text, for their words.
    pub text: Vec<String>,
    /// Whether texts that differ only in case or in leading zeros are different values.
    pub keep_case: bool,
}
