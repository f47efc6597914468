//! A [`Document`] as one HTML file with inline SVG, no script and no outside resource.
//!
//! Nobody writes markup but the templates, which escape whatever they print.

mod chart;
mod confusion;
mod ink;
mod section;
#[cfg(test)]
mod tests;

use std::path::Path;

use askama::Template;
use weigh::wording::{Block, Document, Figure, Medium, Span};

use self::ink::class_of;
use self::section::Section;
use crate::{Result, write_file};

/// A report. It is displayed as HTML.
#[derive(Default, Template)]
#[template(path = "page.html")]
pub struct Page<'a> {
    command: &'a str,
    title: &'a str,
    lead: &'a str,
    verdict: Option<&'a Span>,
    figures: Vec<&'a Figure>,
    sections: Vec<Section<'a>>,
}

impl<'a> Page<'a> {
    /// The page of a `document` that `weigh COMMAND` gives.
    pub fn new(command: &'a str, document: &'a Document) -> Self {
        let (mut page, mut body) = (Self::default(), Vec::new());
        for block in document.blocks(Medium::Page) {
            match block {
                Block::Title(title, lead) => (page.title, page.lead) = (title.text(), lead.text()),
                Block::Verdict(verdict) if page.verdict.is_none() => page.verdict = Some(verdict),
                Block::Figure(figure) => page.figures.push(figure),
                block => body.push(block),
            }
        }
        (page.command, page.sections) = (command, Section::all(body));
        page
    }

    /// Writes the page, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_file(path, self.to_string())
    }
}
