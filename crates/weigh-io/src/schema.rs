//! What is known of a table before its rows are read.

use std::sync::OnceLock;

use weigh::figures::counted;
use weigh::remedy::Message;

use crate::batch::Record;
use crate::cell::Declared;
use crate::cell::census::Census;
use crate::cell::missing::Missing;
use crate::error::{quoted, setting};
use crate::names::{self, Names};
use crate::{Decimal, Error, Format, Layout, limits};

/// What is known of a file from its header and its first rows.
pub(crate) struct Schema {
    pub file: String,
    pub layout: Layout,
    pub names: Names,
    /// What the caller or the file says of each column.
    pub declared: Vec<Option<Declared>>,
    /// The time zone of each column, for as many as the file declares.
    pub zones: Vec<Option<String>>,
    /// What the first rows of each column hold.
    pub sample: Vec<Census>,
    pub missing: Missing,
    pub has_nulls: bool,
    /// Unset until some number shows the mark.
    pub decimal: OnceLock<Decimal>,
    /// A row may stop after this many cells: the columns beyond have no names.
    pub least_cells: usize,
    /// The cells that most rows have. Empty ones beyond the header are in order only in such rows:
    /// in any other, an unquoted separator has shifted the cells.
    pub usual_cells: usize,
}

impl Schema {
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(&self.file, message)
    }

    pub fn told(&self, message: Message) -> Error {
        Error::told(&self.file, message)
    }

    pub fn width(&self) -> usize {
        self.names.all.len()
    }

    /// Why `record` is no row of this table, if it is not.
    #[inline]
    pub fn fault(&self, record: Record) -> Option<Message> {
        let (cells, width) = (record.len(), self.width());
        if cells == width && record.bytes() <= limits::CELL_BYTES {
            return None;
        }
        let is_too_long = |cell: &str| cell.len() > limits::CELL_BYTES;
        if let Some(column) = record.cells().position(is_too_long) {
            let (column, limit) = (column + 1, limits::CELL_BYTES >> 20);
            let why = format!("cell {column} is longer than the limit of {limit} MiB");
            return Some(Message::new(why));
        }
        let quote = "quote a cell that holds the separator";
        let why = match record.cells().skip(width).find(|cell| !cell.is_empty()) {
            Some(extra) => format!("so {} has no column; {quote}", quoted(extra)),
            None if record.is_empty() => return None,
            None if cells > width.max(self.usual_cells) => {
                format!("so its cells may be shifted; {quote}")
            }
            None if cells < self.least_cells => {
                let name = quoted(&self.names.all[cells]);
                format!("so column {name} has none; complete the row or remove it")
            }
            None => return None,
        };
        let why = format!(
            "{} where the header has {width}, {why}",
            counted(cells, "cell")
        );
        let other_header = setting("header_line", "if the file's layout was misjudged");
        Some(
            Message::new(why)
                .with(setting("separator", ""))
                .with(other_header),
        )
    }

    /// Whether a cell is missing in a column of categories.
    #[inline]
    pub fn is_missing(&self, column: usize, cell: &str) -> bool {
        match self.declared[column] {
            Some(Declared::Nominal | Declared::Ordered) => self.missing.nominal(cell),
            _ => self.missing.text(cell),
        }
    }

    /// Overrides what the file declares, unless that is a stricter form of the same.
    pub fn declare(&mut self, column: usize, declared: Declared) {
        let is_looser = matches!(declared, Declared::Categories | Declared::AsTyped);
        if !(is_looser && self.declared[column] == Some(Declared::Nominal)) {
            self.declared[column] = Some(declared);
        }
    }

    /// The mark of a number such as `1.234`, which contains `mark`, when nothing else settles it.
    pub fn presume(&self, mark: Decimal) -> Option<Decimal> {
        (mark == Decimal::Point && self.layout.separator != Some(';')).then_some(mark)
    }

    pub fn is_index(&self, column: usize) -> bool {
        let unnamed = self.layout.header_line.is_some() && self.names.is_unnamed(column);
        let blank = |c: usize| self.names.is_unnamed(c) && self.sample[c].kind().is_none();
        unnamed && !blank(column) && (0..column).all(blank)
            || self.layout.format != Format::Arrow && names::is_index(&self.names.all[column])
    }
}
