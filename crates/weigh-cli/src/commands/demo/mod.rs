//! `weigh demo`.

use weigh::logic::learn::{Form, Settings};
use weigh::wording::Document;
use weigh_io::{Options, Source, Task};

use super::Context;
use super::learn::Results;
use super::learn::problem::{Problem, Search};
use crate::failure::Failure;
use crate::terminal::dim;

const PENGUINS: &[u8] = include_bytes!("penguins.csv");
/// With no option given, the demo shows rules that can be taken in at a glance.
const CONDITIONS: usize = 3;
const CREDIT: &str = "Palmer penguins (CC0): data by Kristen Gorman and the Palmer Station LTER, \
    packaged by Horst, Hill and Gorman";

const EXAMPLES: &str = "\
Examples:
  weigh demo
  weigh demo --form scorecard --report penguins.html";

/// Learn the species of 344 penguins, from a table that is built in
///
/// With no option given, it gives a formula of at most three conditions.
///
/// The table is the Palmer penguins (CC0), collected by Kristen Gorman and the Palmer Station Long
/// Term Ecological Research Program, and packaged by Allison Horst, Alison Hill and Kristen Gorman.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    results: Results,

    #[command(flatten)]
    search: Search,
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    args.results.check(&[])?;
    let source = Source::bytes("penguins.csv", PENGUINS);
    let task = Task {
        target: "species".into(),
        ..Task::default()
    };
    let mut settings = args.search.settings();
    if settings == Settings::default() {
        (settings.form, settings.max_conditions) = (Form::Formula, Some(CONDITIONS));
    }
    let problem = Problem::read(&source, Options::default(), task, settings)?;
    if !cx.json {
        let mut credit = Document::default();
        credit.line(dim(CREDIT));
        cx.out.document(&credit)?;
    }
    args.results.learn(&problem, cx)
}
