//! Headings, sentences, tables and charts, in the order in which they are read.
//!
//! A page shows every kind of block. Plain text has no place for titles, headings, headline figures
//! or drawings, so it shows the sentences and tables alone.

use std::fmt::{self, Display};

use super::chart::Chart;
use super::span::{Span, plain};
use super::table::Table;

/// A result as a person reads it. It is displayed as plain text.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Each block, with the only medium that shows it, if there is one.
    blocks: Vec<(Option<Medium>, Block)>,
}

/// Where a [`Document`] is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// A terminal, or a string.
    Text,
    /// A report, or a notebook.
    Page,
}

/// A part of a [`Document`].
#[derive(Clone, Debug)]
pub enum Block {
    /// What the document is about, and a sentence on what was read.
    Title(Span, Span),
    /// The answer in a sentence. A page puts the first under its title.
    Verdict(Span),
    /// A headline figure, which a page puts under the verdict.
    Figure(Figure),
    /// The start of a section.
    Heading(Span),
    /// A sentence or a few, on one line.
    Line(Span),
    /// The end of a paragraph.
    Gap,
    /// A table.
    Table(Table),
    /// A chart.
    Chart(Box<Chart>),
    /// A confusion matrix.
    Confusion(Confusion),
    /// Small documents, each under its heading, side by side.
    Panels(Vec<Document>),
}

/// A number that sums up a result.
#[derive(Clone, Debug)]
pub struct Figure {
    /// What it measures.
    pub label: Span,
    /// The number.
    pub value: Span,
    /// Its bound, or how to read it.
    pub detail: Span,
}

/// How often each class was taken for each.
#[derive(Clone, Debug)]
pub struct Confusion {
    /// The classes.
    pub classes: Vec<Span>,
    /// For each label, the rows that were given each prediction.
    pub rows: Vec<Vec<u64>>,
}

impl Document {
    /// Gives it a title, and a sentence on what was read. A later title replaces an earlier one.
    pub fn title(&mut self, title: impl Display, lead: impl Display) {
        self.add(Block::Title(plain(title), plain(lead)));
    }

    /// Adds the answer, in the tone in which it is to be taken.
    pub fn verdict(&mut self, sentence: Span) {
        self.add(Block::Verdict(sentence));
    }

    /// Adds a headline figure. Three or four read best.
    pub fn figure(&mut self, label: impl Display, value: impl Display, detail: impl Display) {
        self.add(Block::Figure(Figure {
            label: plain(label),
            value: plain(value),
            detail: plain(detail),
        }));
    }

    /// Starts a section.
    pub fn heading(&mut self, heading: impl Display) {
        self.add(Block::Heading(plain(heading)));
    }

    /// Adds a line.
    pub fn line(&mut self, text: impl Into<Span>) {
        self.add(Block::Line(text.into()));
    }

    /// Adds several lines.
    pub fn lines(&mut self, texts: impl IntoIterator<Item = impl Into<Span>>) {
        texts.into_iter().for_each(|text| self.line(text));
    }

    /// Ends the paragraph, if there is one.
    pub fn gap(&mut self) {
        self.add(Block::Gap);
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) {
        self.add(Block::Table(table));
    }

    /// Adds a chart.
    pub fn chart(&mut self, chart: Chart) {
        self.add(Block::Chart(Box::new(chart)));
    }

    /// Adds a block of any kind.
    pub fn add(&mut self, block: Block) {
        self.blocks.push((None, block));
    }

    /// Adds what `write` adds, for one `medium` alone.
    pub fn only<T>(&mut self, medium: Medium, write: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.blocks.len();
        let written = write(self);
        for (only, _) in &mut self.blocks[start..] {
            only.get_or_insert(medium);
        }
        written
    }

    /// The blocks that are meant for a `medium`.
    pub fn blocks(&self, medium: Medium) -> impl Iterator<Item = &Block> {
        let blocks = self.blocks.iter();
        blocks.filter_map(move |(only, block)| only.is_none_or(|it| it == medium).then_some(block))
    }

    /// Its lines as text, with the tables laid out and one empty line between paragraphs.
    pub fn text(&self) -> Vec<Vec<Span>> {
        let mut lines: Vec<Vec<Span>> = Vec::new();
        for block in self.blocks(Medium::Text) {
            match block {
                Block::Line(span) | Block::Verdict(span) => lines.push(vec![span.clone()]),
                Block::Table(table) => lines.extend(table.lines()),
                Block::Gap if lines.last().is_some_and(|line| !line.is_empty()) => {
                    lines.push(Vec::new());
                }
                _ => {}
            }
        }
        lines
    }
}

impl Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, line) in self.text().into_iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            line.iter().try_for_each(|span| f.write_str(span.text()))?;
        }
        Ok(())
    }
}
