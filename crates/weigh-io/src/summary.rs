//! How a file was read.

use serde::Serialize;
use weigh::logic::{Kind, Meaning};
use weigh::remedy::Message;

use crate::names::Names;
use crate::{DateOrder, Decimal, Format};

/// How the cells are laid out in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Layout {
    /// The format.
    pub format: Format,
    /// Whether the file is compressed.
    pub gzip: bool,
    /// The encoding of a text file.
    pub encoding: Option<&'static str>,
    /// The character between cells.
    pub separator: Option<char>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// The line that names the columns.
    pub header_line: Option<u64>,
}

/// What became of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// It was read.
    Used,
    /// It holds the labels.
    Target,
    /// Left out at the caller's wish.
    Ignored,
    /// Left out: the model has no use for it.
    Unneeded,
    /// Left out: it has no values.
    Empty,
    /// Left out: it is the unnamed index that pandas and R write.
    Index,
}

/// How a column was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ColumnSummary {
    /// Its name.
    pub name: String,
    /// Its header, if that has padding around the name.
    #[serde(skip)]
    pub padded: Option<String>,
    /// What became of it.
    pub role: Role,
    /// What it holds, if that is known.
    pub kind: Option<Kind>,
    /// What its numbers stand for, if they are dates, times of day or durations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Meaning>,
    /// The time zone whose wall clock they show, if the file declares one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// The unit or currency that its numbers were written with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The first sign such as `$` or `%` among its numbers. Those are read with or without one.
    #[serde(skip)]
    pub symbol: Option<char>,
    /// Whether its first rows have numbers such as `$5` or `1,200`, which a database cannot cast.
    #[serde(skip)]
    pub is_ornate: bool,
    /// How many of its cells are missing, if it was read whole.
    pub missing: Option<usize>,
}

/// How a file was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// The name of the file.
    pub file: String,
    /// How its cells are laid out.
    #[serde(flatten)]
    pub layout: Layout,
    /// The decimal mark, if a number showed it.
    pub decimal: Option<Decimal>,
    /// The order of day and month, if it mattered.
    pub dates: Option<DateOrder>,
    /// The rows of data.
    pub rows: usize,
    /// The rows that were passed over because all their cells are empty.
    pub empty_rows: usize,
    /// The columns, in the file's order.
    pub columns: Vec<ColumnSummary>,
    /// What the user should know: stray words, merged labels, rows without a label.
    pub notes: Vec<Message>,
}

impl Summary {
    /// The names of its columns, to look one up.
    pub(crate) fn names(&self) -> Names {
        Names::new(
            self.columns.iter().map(|it| it.name.clone()).collect(),
            true,
        )
    }
}
