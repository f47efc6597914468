//! Text in aligned columns, without borders.

use unicode_width::UnicodeWidthStr;

use super::span::{Span, dim, plain};

/// A cell wider than this pushes its own row to the right, and leaves the other rows alone.
const WIDEST: usize = 72;

/// A table, indented by two spaces. Its layout does not depend on the terminal.
#[derive(Clone, Debug, Default)]
pub struct Table {
    header: Vec<Span>,
    right: Vec<bool>,
    rows: Vec<Vec<Span>>,
}

impl Table {
    /// A table with no columns yet. If all its headings are empty, it has no header line.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column of words.
    pub fn left(self, heading: impl std::fmt::Display) -> Self {
        self.column(dim(heading), false)
    }

    /// Adds a column of numbers.
    pub fn right(self, heading: impl std::fmt::Display) -> Self {
        self.column(dim(heading), true)
    }

    fn column(mut self, heading: Span, right: bool) -> Self {
        self.header.push(heading);
        self.right.push(right);
        self
    }

    /// Adds a row of strings or spans, one for each column.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<Span>>) {
        let cells: Vec<Span> = cells.into_iter().map(Into::into).collect();
        debug_assert!(cells.len() <= self.header.len(), "more cells than columns");
        self.rows.push(cells);
    }

    /// Each column's heading, and whether it holds numbers.
    pub fn columns(&self) -> impl Iterator<Item = (&str, bool)> {
        self.header
            .iter()
            .map(Span::text)
            .zip(self.right.iter().copied())
    }

    /// The cells of each row.
    pub fn rows(&self) -> &[Vec<Span>] {
        &self.rows
    }

    /// Its lines of text.
    pub fn lines(&self) -> impl Iterator<Item = Vec<Span>> {
        let header = Some(&self.header).filter(|cells| cells.iter().any(|c| !c.text.is_empty()));
        let rows = header.into_iter().chain(&self.rows);
        let widths: Vec<usize> = (0..self.header.len())
            .map(|column| {
                let widths = rows
                    .clone()
                    .filter_map(|row| Some(row.get(column)?.text.width()));
                widths.filter(|&width| width <= WIDEST).max().unwrap_or(0)
            })
            .collect();
        rows.map(move |row| {
            let mut line = Vec::new();
            // Spaces are owed until there is text to follow them, so no line ends in any.
            let mut owed = 0;
            for ((cell, width), &right) in row.iter().zip(&widths).zip(&self.right) {
                let slack = width.saturating_sub(cell.text.width());
                let (before, after) = if right { (slack, 0) } else { (0, slack) };
                owed += 2 + before;
                if !cell.text.is_empty() {
                    line.extend([plain(" ".repeat(owed)), cell.clone()]);
                    owed = 0;
                }
                owed += after;
            }
            line
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Table;

    #[test]
    fn columns_line_up_by_display_width_and_no_line_ends_in_a_space() {
        let mut table = Table::new().left("name").right("rows").left("note");
        table.row(["体重計", "7", ""]);
        table.row(["a\nb", "12,345", "ok"]);
        let lines: Vec<String> = table
            .lines()
            .map(|line| line.into_iter().map(|span| span.text).collect())
            .collect();
        assert_eq!(
            lines,
            [
                "  name      rows  note",
                "  体重計       7",
                r"  a\nb    12,345  ok"
            ]
        );
    }
}
