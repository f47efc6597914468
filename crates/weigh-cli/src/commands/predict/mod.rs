//! `weigh predict`.

pub(super) mod rows;

use std::path::PathBuf;

use weigh::logic::{Field, Kind};
use weigh_io::Source;

use super::learn::saved::{AnyModel, SavedModel};
use super::{Context, profile};
use crate::failure::{Failure, as_option};
use crate::{input, overwrite, terminal};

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
    #[arg(
        long,
        value_name = "COLS",
        value_delimiter = ',',
        conflicts_with = "ProfileColumns"
    )]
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
    match AnyModel::open(&args.model)? {
        AnyModel::Table(_) if args.profile != Default::default() => Err(Failure::usage(
            "--time, --meter, --temperature, --holiday and --time-zone are for load profiles, and this is a model of a table",
        )),
        AnyModel::Profiles(_)
            if !args.copy.is_empty() || args.reasons.is_some() || args.within.is_some() =>
        {
            Err(Failure::usage(
                "--copy, --reasons and --within are for models of tables, and this is a load profile",
            ))
        }
        AnyModel::Table(saved) => classify(&args, &saved, cx),
        AnyModel::Profiles(profiles) => {
            profile::predict(&profiles, &args.table, &args.input, &args.profile, cx)
        }
    }
}

fn classify(args: &Args, saved: &SavedModel, cx: &mut Context) -> Result<(), Failure> {
    let within = args
        .within
        .map(|time| saved.model.clone().within(time))
        .transpose()?;
    let (model, options) = (
        within.as_ref().unwrap_or(&saved.model),
        saved.options(args.input.options()),
    );
    let mut fields = model.used_fields();
    for name in &args.copy {
        if fields.iter().all(|field| field.name != *name) {
            fields.push(Field::new(name, Kind::Categorical));
        }
    }
    let read = weigh_io::read_fields(&Source::path(&args.table), &options, &fields)?;
    input::tell_notes(&read.summary);
    let table = read.table;
    for note in saved
        .other_units(&read.summary)
        .into_iter()
        .chain(saved.doubts(&table))
    {
        terminal::warning(note.worded(as_option));
    }
    let bound = model
        .bind(&table)
        .map_err(|error| Failure::from(error).at(&read.summary.file))?;
    let copied = args
        .copy
        .iter()
        .filter_map(|name| table.position(name))
        .collect();
    let reasons = args
        .reasons
        .or(model.has_scale().then_some(0))
        .map(|count| (model.reasons(), usize::from(count)));
    let rows = rows::Rows {
        model,
        bound,
        table: &table,
        copied,
        reasons: reasons
            .as_ref()
            .map(|(reasons, count)| reasons.bind(&table).map(|bound| (bound, *count)))
            .transpose()?,
    };
    Ok(rows.print(&mut cx.out, cx.json)?)
}
