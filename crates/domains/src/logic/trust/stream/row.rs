//! The row that is being learned from, and what was known when it came.

use serde::{Deserialize, Serialize};

use crate::logic::Cell;
use crate::logic::model::kept::Kept;

/// What a stream knew when a row came. Places count the rows of the stream from 1.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Known {
    /// The place of the row itself.
    pub place: u64,
    /// That of the latest row whose label had come,
    pub latest: Option<u64>,
    /// that label,
    pub label: Option<u32>,
    /// and whether it was recent enough for rules to read it.
    pub readable: bool,
    /// The commonest class of the kept rows.
    pub commonest: Option<u32>,
}

impl Known {
    /// How many rows back the latest label was: 1 if each label comes with its row.
    pub fn gap(self) -> u64 {
        self.place.saturating_sub(self.latest.unwrap_or(0))
    }
}

pub(super) fn is_empty(cell: Cell<'_>) -> bool {
    !matches!(cell, Cell::Text(_)) && cell.number().is_nan()
}

/// One row's cells, owned so that the loop can hold them. Its buffers are used again.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    cells: Vec<Kept>,
    pub known: Known,
    /// The kept row whose label rules may read.
    pub before: Option<usize>,
    /// The class that each description has given it so far, by the description's identity.
    pub said: Vec<(usize, Option<u32>)>,
}

impl Row {
    pub fn fill(&mut self, cells: &[Cell<'_>], known: Known, before: Option<usize>) {
        (self.known, self.before) = (known, before);
        self.said.clear();
        self.cells.resize(cells.len(), Kept::Bits(0));
        for (own, &cell) in self.cells.iter_mut().zip(cells) {
            match (own, cell) {
                (Kept::Text(own), Cell::Text(text)) => text.clone_into(own),
                (own, cell) => *own = cell.into(),
            }
        }
    }

    #[inline]
    pub fn cell(&self, column: usize) -> Cell<'_> {
        self.cells.get(column).map_or(Cell::Missing, Kept::cell)
    }
}
