//! The body of a page: blocks gathered under their headings, and lines into paragraphs.

use askama::Template;
use weigh::wording::{self, Block, Look, Medium, Span};

use super::chart::Drawing;
use super::confusion::Confusion;
use super::ink::{class_of, class_of_tone};

/// A browser is slow to lay out a table of more rows.
const MOST_ROWS: usize = 1000;

/// A heading, and what stands under it.
#[derive(Default, Template)]
#[template(path = "section.html")]
pub(super) struct Section<'a> {
    heading: &'a str,
    parts: Vec<Part<'a>>,
}

impl askama::filters::HtmlSafe for Section<'_> {}

enum Part<'a> {
    Paragraph(Vec<&'a Span>),
    Code(Vec<&'a Span>),
    Table(Table<'a>),
    Confusion(Confusion),
    Chart(Drawing<'a>),
    Panels(Vec<Section<'a>>),
}

/// A table. It scrolls sideways on a screen that is too narrow for it.
#[derive(Template)]
#[template(path = "table.html")]
struct Table<'a> {
    /// Each column's heading, and the CSS class that aligns it.
    columns: Vec<(&'a str, &'static str)>,
    rows: &'a [Vec<Span>],
    /// How many more rows there are.
    left_out: usize,
}

impl askama::filters::HtmlSafe for Table<'_> {}

impl<'a> Table<'a> {
    fn new(table: &'a wording::Table) -> Self {
        let column = |(heading, is_right)| (heading, if is_right { "right" } else { "left" });
        let (rows, rest) = table.rows().split_at(table.rows().len().min(MOST_ROWS));
        Self {
            columns: table.columns().map(column).collect(),
            rows,
            left_out: rest.len(),
        }
    }
}

impl<'a> Section<'a> {
    /// The sections of these blocks, but for those with nothing in them.
    pub(super) fn all(blocks: impl IntoIterator<Item = &'a Block>) -> Vec<Self> {
        let (mut sections, mut section) = (Vec::new(), Self::default());
        let mut follows_a_line = false;
        for block in blocks {
            let parts = &mut section.parts;
            match block {
                Block::Heading(heading) => {
                    sections.push(std::mem::take(&mut section));
                    section.heading = heading.text();
                }
                Block::Line(line) | Block::Verdict(line) => {
                    match (parts.last_mut().filter(|_| follows_a_line), line.look()) {
                        (Some(Part::Code(lines)), Look::Code)
                        | (Some(Part::Paragraph(lines)), Look::Words) => lines.push(line),
                        (_, Look::Code) => parts.push(Part::Code(vec![line])),
                        _ => parts.push(Part::Paragraph(vec![line])),
                    }
                }
                Block::Table(table) => parts.push(Part::Table(Table::new(table))),
                Block::Chart(chart) => parts.push(Part::Chart(Drawing::new(chart))),
                Block::Confusion(matrix) => parts.push(Part::Confusion(Confusion::new(matrix))),
                Block::Panels(panels) => {
                    let blocks = panels.iter().flat_map(|panel| panel.blocks(Medium::Page));
                    parts.push(Part::Panels(Self::all(Vec::from_iter(blocks))));
                }
                Block::Gap | Block::Title(..) | Block::Figure(_) => {}
            }
            follows_a_line = matches!(block, Block::Line(_) | Block::Verdict(_));
        }
        sections.push(section);
        sections.retain(|section| !section.parts.is_empty());
        sections
    }
}
