//! The commands. Each module has its `Args`, which carry its help text, and its `run`.

mod check;
mod compare;
mod completions;
mod demo;
mod learn;
mod predict;
mod profile;
mod reliability;
mod sequence;
mod show;
mod stream;
mod suspects;

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use weigh::evidence_math::Risk;
use weigh::wording::Document;
use weigh_io::Summary;
use weigh_io::report::Page;

use crate::failure::Failure;
use crate::terminal::{self, Output};

pub use sequence::shield_terms;

/// What every command is given: the common options, and standard output.
pub struct Context {
    /// Print JSON in place of text.
    pub json: bool,
    /// The risk that a stated bound is wrong.
    pub risk: Risk,
    pub out: Output,
}

impl Context {
    /// Prints a result in the form that was asked for: as `json`, or as a `document`.
    fn print(&mut self, json: &impl Serialize, document: &Document) -> Result<(), Failure> {
        match self.json {
            true => self.out.json(json)?,
            false => self.out.document(document)?,
        }
        Ok(self.out.flush()?)
    }
}

/// A result, and how its table was read, as `--json` prints them.
#[derive(Serialize)]
struct WithInput<'a, T> {
    #[serde(flatten)]
    result: T,
    input: &'a Summary,
}

/// Writes the page of a `command`, if a `path` was given for it.
fn report(command: &str, document: &Document, path: &Option<PathBuf>) -> weigh_io::Result<()> {
    (path.iter()).try_for_each(|path| Page::new(command, document).save(path))
}

/// Says where `what` was saved, if it was.
fn tell_saved(what: &str, path: &Option<PathBuf>) {
    if let Some(path) = path {
        terminal::note(format!("saved the {what} to {}", path.display()));
    }
}

// A doc comment on a variant would replace the help text on its `Args`.
#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one value in a run")]
pub enum Command {
    Demo(demo::Args),
    Learn(learn::Args),
    Predict(predict::Args),
    Check(check::Args),
    Show(show::Args),
    Suspects(suspects::Args),
    Stream(stream::Args),
    Compare(compare::Args),
    Sequence(sequence::Args),
    Profile(profile::Args),
    Reliability(reliability::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, cx: &mut Context) -> Result<(), Failure> {
        match self {
            Self::Demo(args) => demo::run(args, cx),
            Self::Learn(args) => learn::run(args, cx),
            Self::Predict(args) => predict::run(args, cx),
            Self::Check(args) => check::run(args, cx),
            Self::Show(args) => show::run(args, cx),
            Self::Suspects(args) => suspects::run(args, cx),
            Self::Stream(args) => stream::run(args, cx),
            Self::Compare(args) => compare::run(args, cx),
            Self::Sequence(args) => sequence::run(args, cx),
            Self::Profile(args) => profile::run(args, cx),
            Self::Reliability(args) => reliability::run(args, cx),
            Self::Completions(args) => completions::run(args, cx),
        }
    }
}
