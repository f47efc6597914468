//! `weigh predict`.

pub(super) mod rows;

use std::path::PathBuf;

use weigh_io::Source;
use weigh_io::saved::{ModelFile, SavedModel};

use super::{Context, profile};
use crate::failure::{Failure, in_file};
use crate::terminal::{self, Progress};
use crate::{input, overwrite};

const EXAMPLES: &str = "\
Examples:
  weigh predict model.json applications.csv > predictions.csv
  weigh predict model.json applications.csv --copy id,name --reasons 3
  weigh predict profile.json next-week.csv --time timestamp";

/// Predict each row of a table with a saved model
///
/// Prints CSV, a row for each row of the table: the class, the probability of each class, and the
/// numbers of the rules that fired. An amount comes with its low and high end in place of the
/// probabilities. Columns are matched by name. With a load profile, it gives the
/// load at each time.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A model saved by `learn`, `stream` or `profile`, or a text of rules
    model: PathBuf,

    /// The table, or - for standard input
    table: PathBuf,

    /// Columns of the table to print before each prediction, separated by commas
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    #[arg(conflicts_with = "ProfileColumns")]
    copy: Vec<String>,

    /// Also print a scorecard's total, and up to N columns or rules that speak for the prediction
    #[arg(long, value_name = "N", conflicts_with = "ProfileColumns", value_parser = clap::value_parser!(u16).range(..=1000))]
    reasons: Option<u16>,

    /// For a model of durations, predict the chance of the event by this time, and not the risk
    #[arg(long, value_name = "T", conflicts_with = "ProfileColumns")]
    within: Option<f64>,

    #[command(flatten)]
    profile: profile::ProfileColumns,

    #[command(flatten)]
    input: input::Flags,
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    overwrite::check(&[&args.model, &args.table], &[])?;
    let is_for_tables = !args.copy.is_empty() || args.reasons.is_some() || args.within.is_some();
    match ModelFile::open(&args.model)? {
        ModelFile::Table(_) if args.profile != Default::default() => Err(Failure::usage(
            "--time, --meter, --temperature, --holiday and --time-zone are for load profiles, and this is a model of a table",
        )),
        ModelFile::Profiles(_) if is_for_tables => Err(Failure::usage(
            "--copy, --reasons and --within are for models of tables, and this is a load profile",
        )),
        ModelFile::Table(saved) => classify(&args, &saved, cx),
        ModelFile::Profiles(saved) => {
            profile::predict(&saved, &args.table, &args.input, args.profile, cx)
        }
    }
}

fn classify(args: &Args, saved: &SavedModel, cx: &mut Context) -> Result<(), Failure> {
    let model = &match args.within {
        Some(time) => saved.model.clone().within(time)?,
        None => saved.model.clone(),
    };
    let (source, progress) = (Source::path(&args.table), Progress::new("Reading"));
    let (read, doubts) = saved.read(&source, args.input.options(), &args.copy)?;
    drop(progress);
    terminal::notes(&read.summary.notes);
    terminal::warnings(&doubts);
    let (table, count) = (&read.table, args.reasons.or(model.has_scale().then_some(0)));
    let reasons = count.map(|_| model.reasons());
    let rows = rows::Rows {
        model,
        bound: model.bind(table).map_err(in_file(source.name()))?,
        table,
        copied: Vec::from_iter(args.copy.iter().filter_map(|name| table.position(name))),
        reasons: reasons.as_ref().map(|it| it.bind(table)).transpose()?,
        count: count.unwrap_or(0).into(),
    };
    Ok(rows.print(&mut cx.out, cx.json)?)
}
