//! Tables of words, numbers, rules and bars.

use std::fmt::Display;

use askama::Template;
use weigh::wording;

use super::{Ink, Text};

/// A table. It scrolls sideways on a screen that is too narrow for it.
#[derive(Default, Template)]
#[template(path = "table.html")]
pub struct Table {
    /// Each column's heading, and the CSS class that aligns it.
    columns: Vec<(Text, &'static str)>,
    rows: Vec<Vec<Cell>>,
}

impl askama::filters::HtmlSafe for Table {}

impl Table {
    /// A table with no columns yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column of words, rules or bars.
    pub fn left(mut self, heading: impl Display) -> Self {
        self.columns.push((Text::new(heading), "left"));
        self
    }

    /// Adds a column of numbers.
    pub fn right(mut self, heading: impl Display) -> Self {
        self.columns.push((Text::new(heading), "right"));
        self
    }

    /// Adds a row of strings or cells, one for each column.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) {
        let cells: Vec<Cell> = cells.into_iter().map(Into::into).collect();
        debug_assert!(cells.len() <= self.columns.len(), "more cells than columns");
        self.rows.push(cells);
    }
}

impl From<&wording::Table> for Table {
    fn from(worded: &wording::Table) -> Self {
        let column = |table: Self, (heading, is_right): (&str, bool)| match is_right {
            true => table.right(heading),
            false => table.left(heading),
        };
        let mut table = worded.columns().fold(Self::new(), column);
        for row in worded.rows() {
            table.row(row.iter().map(|cell| cell.text()));
        }
        table
    }
}

/// One cell of a [`Table`].
pub struct Cell {
    text: Text,
    kind: Kind,
}

enum Kind {
    Text,
    Code,
    Tag(Ink),
    /// The length is in percent.
    Bar(Ink, f64),
}

impl Cell {
    /// Words or a number.
    pub fn text(text: impl Display) -> Self {
        Self {
            text: Text::new(text),
            kind: Kind::Text,
        }
    }

    /// A rule or a formula, in a fixed-width face.
    pub fn code(text: impl Display) -> Self {
        Self {
            text: Text::new(text),
            kind: Kind::Code,
        }
    }

    /// A class or a status, as a coloured label.
    pub fn tag(text: impl Display, ink: Ink) -> Self {
        Self {
            text: Text::new(text),
            kind: Kind::Tag(ink),
        }
    }

    /// A bar that is `share` full, with its figure beside it.
    pub fn bar(share: f64, figure: impl Display, ink: Ink) -> Self {
        let length = if share > 0.0 {
            100.0 * share.min(1.0)
        } else {
            0.0
        };
        Self {
            text: Text::new(figure),
            kind: Kind::Bar(ink, length),
        }
    }
}

impl<T: Display> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::text(text)
    }
}
