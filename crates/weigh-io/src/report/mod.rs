//! A report: one HTML file with inline SVG, no script and no outside resource.
//!
//! A caller describes its page with these types, and never writes markup. All words are held as
//! `Text`, and the templates escape whatever they print.

mod chart;
mod confusion;
pub mod fit;
mod table;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::path::Path;

use askama::Template;

pub use chart::{Axis, Chart};
use confusion::Confusion;
pub use table::{Cell, Table};

use crate::{Result, write_file};

/// Words with their control and reordering characters spelled out, as on the terminal.
#[derive(Clone, Debug, Default, PartialEq)]
struct Text(String);

impl Text {
    fn new(text: impl Display) -> Self {
        Self(weigh::wording::safe(&text.to_string()).into_owned())
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A colour, by its meaning. The style sheet has a light and a dark shade of each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    /// The colour of the n-th of several things, from 0. There are eight, and then they repeat.
    Series(usize),
    /// Something that can be trusted.
    Good,
    /// Something in doubt.
    Warn,
    /// Something wrong or ruled out.
    Bad,
    /// A background, such as a baseline.
    Muted,
}

/// The name of the CSS class.
impl Display for Ink {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Series(n) => write!(f, "s{}", n % 8),
            Self::Good => f.write_str("good"),
            Self::Warn => f.write_str("warn"),
            Self::Bad => f.write_str("bad"),
            Self::Muted => f.write_str("muted"),
        }
    }
}

/// A whole report. It is displayed as HTML.
#[derive(Template)]
#[template(path = "page.html")]
pub struct Page {
    command: &'static str,
    title: Text,
    lead: Text,
    verdict: Option<(Ink, Text)>,
    figures: Vec<Figure>,
    sections: Vec<Section>,
}

struct Figure {
    label: Text,
    value: Text,
    detail: Text,
}

impl Page {
    /// The page of `weigh COMMAND`, with a title and a sentence on what was read.
    pub fn new(command: &'static str, title: impl Display, lead: impl Display) -> Self {
        Self {
            command,
            title: Text::new(title),
            lead: Text::new(lead),
            verdict: None,
            figures: Vec::new(),
            sections: Vec::new(),
        }
    }

    /// The answer in a sentence, under the title.
    pub fn verdict(mut self, ink: Ink, sentence: impl Display) -> Self {
        self.verdict = Some((ink, Text::new(sentence)));
        self
    }

    /// Adds a headline figure. Three or four read best.
    pub fn figure(
        mut self,
        label: impl Display,
        value: impl Display,
        detail: impl Display,
    ) -> Self {
        let (label, value, detail) = (Text::new(label), Text::new(value), Text::new(detail));
        self.figures.push(Figure {
            label,
            value,
            detail,
        });
        self
    }

    /// Adds a section.
    pub fn section(mut self, section: Section) -> Self {
        self.sections.push(section);
        self
    }

    /// Writes the page, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_file(path, self.to_string())
    }
}

/// A heading, and what stands under it in the order of adding.
#[derive(Template)]
#[template(path = "section.html")]
pub struct Section {
    heading: Text,
    blocks: Vec<Block>,
}

impl askama::filters::HtmlSafe for Section {}

enum Block {
    Paragraph(Text),
    List(Vec<Text>),
    Code(Vec<Text>),
    Table(Table),
    Confusion(Confusion),
    Chart(Box<chart::Drawing>),
    Panels(Vec<Section>),
}

impl Section {
    /// A section with nothing in it yet.
    pub fn new(heading: impl Display) -> Self {
        Self {
            heading: Text::new(heading),
            blocks: Vec::new(),
        }
    }

    /// Adds a paragraph.
    pub fn text(self, text: impl Display) -> Self {
        self.with(Block::Paragraph(Text::new(text)))
    }

    /// Adds a list with bullets.
    pub fn list(self, items: impl IntoIterator<Item = impl Display>) -> Self {
        self.with(Block::List(items.into_iter().map(Text::new).collect()))
    }

    /// Adds lines in a fixed-width face, with their indentation.
    pub fn code(self, text: impl Display) -> Self {
        self.with(Block::Code(
            text.to_string().lines().map(Text::new).collect(),
        ))
    }

    /// Adds a table.
    pub fn table(self, table: Table) -> Self {
        self.with(Block::Table(table))
    }

    /// Adds a confusion matrix: `count(label, prediction)` takes indices into `classes`.
    pub fn confusion(self, classes: &[impl Display], count: impl Fn(usize, usize) -> u64) -> Self {
        self.with(Block::Confusion(Confusion::new(classes, count)))
    }

    /// Adds small sections, as many side by side as fit.
    pub fn panels(self, panels: Vec<Self>) -> Self {
        self.with(Block::Panels(panels))
    }

    /// Adds a chart.
    pub fn chart(self, chart: Chart) -> Self {
        self.with(Block::Chart(Box::new(chart.draw())))
    }

    fn with(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }
}
