//! A few rows of text cells. Every format is read into these.

use memchr::memchr_iter;

use crate::text::Passage;

/// Rows whose cells lie in one string, with one byte between a cell and the next.
#[derive(Debug)]
pub(crate) struct Batch {
    text: String,
    /// Where each cell starts, and where one after the last would.
    starts: Vec<u32>,
    spans: Vec<Span>,
    /// The first cell of the row being built.
    open: u32,
}

#[derive(Clone, Copy, Debug)]
struct Span {
    first: u32,
    cells: u32,
    line: u64,
}

/// One row of a batch.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    text: &'a str,
    starts: &'a [u32],
    /// Its line in the file, or 0 in a format without lines.
    pub line: u64,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            text: String::new(),
            starts: vec![0],
            spans: Vec::new(),
            open: 0,
        }
    }
}

impl Batch {
    /// Splits lines that have no quotes at an ASCII `separator`, without copying them.
    pub fn split(passage: Passage, separator: u8) -> Self {
        let bytes = passage.text.as_bytes();
        let cells = memchr_iter(separator, bytes).count() + memchr_iter(b'\n', bytes).count();
        let mut starts = vec![0; cells + 2];
        let mut spans = Vec::new();
        let (mut cell, mut from) = (0, 0);
        for (line, end) in (passage.line..).zip(memchr_iter(b'\n', bytes)) {
            let first = cell;
            // No branch: cells are too short and irregular for one to be predicted.
            for (next, &byte) in (from as u32 + 1..).zip(&bytes[from..end]) {
                starts[cell + 1] = next;
                cell += usize::from(byte == separator);
            }
            cell += 1;
            starts[cell] = end as u32 + 1;
            if cell - first > 1 || !trim(&passage.text[from..end]).is_empty() {
                let (first, cells) = (first as u32, (cell - first) as u32);
                spans.push(Span { first, cells, line });
            }
            from = end + 1;
        }
        starts.truncate(cell + 1);
        Self {
            text: passage.text,
            starts,
            spans,
            open: cell as u32,
        }
    }

    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.text.push('\n');
        self.starts.push(self.text.len() as u32);
    }

    #[cfg(feature = "arrow")]
    pub fn push_display(&mut self, cell: impl std::fmt::Display) {
        use std::fmt::Write;
        // Writing to a string cannot fail.
        _ = write!(self.text, "{cell}");
        self.push("");
    }

    /// Makes a row of the cells pushed since the last one.
    pub fn end_row(&mut self, line: u64) {
        let (first, end) = (self.open, self.starts.len() as u32 - 1);
        let cells = end - first;
        self.spans.push(Span { first, cells, line });
        self.open = end;
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&*self.starts) + size_of_val(&*self.spans)
    }

    #[inline]
    pub fn record(&self, row: usize) -> Record<'_> {
        let Span { first, cells, line } = self.spans[row];
        Record {
            text: &self.text,
            starts: &self.starts[first as usize..=(first + cells) as usize],
            line,
        }
    }

    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> + Clone {
        (0..self.len()).map(|row| self.record(row))
    }

    pub fn skip(&mut self, rows: usize) {
        self.spans.drain(..rows);
    }

    /// Drops the rows whose cells are all empty, and counts them.
    pub fn drop_empty_rows(&mut self) -> usize {
        let empty: Vec<bool> = self.records().map(Record::is_empty).collect();
        let mut is_empty = empty.iter();
        self.spans.retain(|_| is_empty.next() == Some(&false));
        empty.len() - self.len()
    }
}

impl<'a> Record<'a> {
    pub fn len(self) -> usize {
        self.starts.len() - 1
    }

    pub fn bytes(self) -> usize {
        (self.starts[self.len()] - self.starts[0]) as usize
    }

    /// The cell without its padding; empty beyond the end of the row.
    #[inline(always)]
    pub fn cell(self, column: usize) -> &'a str {
        match self.starts.get(column..column + 2) {
            Some(&[start, next]) => trim(&self.text[start as usize..next as usize - 1]),
            _ => "",
        }
    }

    /// The bytes of the cell, padding and all: for the common cases, which need no more.
    #[inline(always)]
    pub fn padded(self, column: usize) -> &'a [u8] {
        match self.starts.get(column..column + 2) {
            Some(&[start, next]) => &self.text.as_bytes()[start as usize..next as usize - 1],
            _ => &[],
        }
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.len()).map(move |column| self.cell(column))
    }

    /// The number of cells that are not empty.
    pub fn filled(self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    pub fn is_empty(self) -> bool {
        self.cells().all(str::is_empty)
    }
}

#[inline(always)]
fn trim(cell: &str) -> &str {
    let bare = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
    if bare(cell.as_bytes().first()) && bare(cell.as_bytes().last()) {
        cell
    } else {
        cell.trim()
    }
}
