//! Signs that a column is not what its first rows suggested. A stream cannot be read again, so
//! the user is told at once.

use weigh::logic::{Cell, Kind};
use weigh_io::Row;

use crate::limits::JUDGED_VALUES;
use crate::terminal;

/// What has been seen of one column.
#[derive(Default)]
pub struct Doubt {
    values: u32,
    numbers: u32,
    /// Whether there is nothing more to tell: the user has stated its kind, or has been told.
    pub is_settled: bool,
}

impl Doubt {
    /// Looks at the `cell` that was read from a column of `row`.
    #[inline]
    pub fn watch(&mut self, row: &Row<'_>, column: usize, cell: Cell<'_>) {
        let why = match cell {
            _ if self.is_settled => return,
            Cell::Number(_)
                if matches!(row.raw(column).as_bytes(), [b'0', b'0'..=b'9', ..])
                    && row.kind(column) == Some(Kind::Categorical) =>
            {
                "this looks like a code, but the column is read as numbers; if it holds codes, \
                 begin again with --categorical"
            }
            Cell::Text(_) if self.values < JUDGED_VALUES => {
                self.values += 1;
                self.numbers += u32::from(row.kind(column) == Some(Kind::Numeric));
                if self.values < JUDGED_VALUES || self.numbers < JUDGED_VALUES - 2 {
                    return;
                }
                "it holds mostly numbers, but a word among its first rows made it categories; \
                 begin again with that word in --missing, or with --categorical"
            }
            _ => return,
        };
        self.is_settled = true;
        terminal::warning(row.error(column, why));
    }
}
