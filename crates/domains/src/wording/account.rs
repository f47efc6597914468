//! Sentences and tables, in the order in which they are read.

use std::fmt;

use super::span::Span;
use super::table::Table;

/// A result as a person reads it. It is displayed as plain text.
#[derive(Clone, Debug, Default)]
pub struct Account(Vec<Block>);

/// A part of an [`Account`].
#[derive(Clone, Debug)]
pub enum Block {
    /// A sentence or a few, on one line.
    Line(Span),
    /// A table.
    Table(Table),
    /// The end of a paragraph.
    Gap,
}

impl Account {
    /// Adds a line.
    pub fn line(&mut self, text: impl Into<Span>) {
        self.0.push(Block::Line(text.into()));
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) {
        self.0.push(Block::Table(table));
    }

    /// Ends the paragraph, if there is one.
    pub fn gap(&mut self) {
        if self
            .0
            .last()
            .is_some_and(|block| !matches!(block, Block::Gap))
        {
            self.0.push(Block::Gap);
        }
    }

    /// Its parts.
    pub fn blocks(&self) -> &[Block] {
        &self.0
    }

    /// Its lines of text, with the tables laid out.
    pub fn lines(&self) -> impl Iterator<Item = Vec<Span>> {
        self.0.iter().flat_map(|block| match block {
            Block::Line(span) => vec![vec![span.clone()]],
            Block::Table(table) => table.lines().collect(),
            Block::Gap => vec![Vec::new()],
        })
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, line) in self.lines().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            line.iter().try_for_each(|span| f.write_str(span.text()))?;
        }
        Ok(())
    }
}
