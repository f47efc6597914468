//! `weigh check`.

mod follow;

use std::path::PathBuf;

use weigh::logic::check::Finding;
use weigh_io::check::{Checking, Request};
use weigh_io::saved::SavedModel;

use super::{Context, WithInput, report, tell_saved};
use crate::failure::{Failure, in_file};
use crate::terminal::as_option;
use crate::{input, overwrite};

const EXAMPLES: &str = "\
Examples:
  weigh check model.json this-month.csv
  weigh check model.json last-night.csv --strict --json
  weigh check model.json this-year.csv --by region --report check.html
  weigh check my-rule.txt loans.csv --out model.json
  tail -n +1 -f outcomes.csv | weigh check model.json - --stop";

/// Check a model against new rows
///
/// Says whether the model keeps the accuracy and the skill that it promised, from which row it
/// failed, which rules or bands gave way, and which columns have drifted. For amounts it also states
/// the change of the total. Without labels it looks for drift alone. A rule that you wrote gets its
/// record. The verdict holds however often you look. On a pipe, Ctrl-C prints the result so far.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A model saved by `learn` or `stream`, or a text of rules
    model: PathBuf,

    /// The table, or - for standard input
    table: PathBuf,

    /// The column of labels [default: the one that the model predicts]
    #[arg(long, value_name = "COL")]
    target: Option<String>,

    /// Rows with the same value in this column, such as a person, count as one trial
    #[arg(long, value_name = "COL")]
    group: Option<String>,

    /// Count every row as a trial of its own
    #[arg(long, conflicts_with = "group")]
    independent: bool,

    /// Also give the figures for each value of this column, and name those that are worse
    #[arg(long, value_name = "COL")]
    by: Option<String>,

    /// Write a report with the record over time, as one HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// Save the same rules with their probabilities, and a new promise, from this table
    #[arg(long, short, value_name = "MODEL")]
    out: Option<PathBuf>,

    /// Exit with status 3 if the promise is broken or the latest rows are far from it, and 1 if no row has a label
    #[arg(long)]
    strict: bool,

    /// Stop reading once the promise is broken
    #[arg(long)]
    stop: bool,

    #[command(flatten)]
    input: input::Flags,
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    let outputs = [("--out", &args.out), ("--report", &args.report)];
    overwrite::check(&[&args.model, &args.table], &outputs)?;
    let saved = SavedModel::open(&args.model)?;
    let request = Request {
        target: args.target.clone(),
        group: args.group.clone(),
        independent: args.independent,
        by: args.by.clone(),
        risk: cx.risk,
    };
    let (Checking { check, input }, ending) = follow::follow(&args, &saved, request)?;
    let (checked, input, mut document) = (check.report(), &input, input::document(&input));
    let refitted = args.out.iter().try_for_each(|path| -> Result<(), Failure> {
        Ok((saved.refitted(&check).map_err(in_file(&input.file))?).save(path)?)
    });
    checked.tell(as_option, &mut document);
    let (result, reported) = (&checked, report("check", &document, &args.report));
    // The verdict is worth more than the report of it, if the reader of a pipe has seen enough.
    let printed = cx.print(&WithInput { result, input }, &document);
    ending?;
    reported.map(|()| tell_saved("report", &args.report))?;
    refitted.map(|()| tell_saved("model", &args.out))?;
    if args.strict && checked.labelled_rows == 0 {
        let why = "no row has a label, so --strict has nothing to check; give --target if the labels have another name";
        return Err(Failure::data(why).at(&input.file));
    }
    if args.strict && checked.failing {
        return Err(Failure::broken(match checked.verdict {
            Finding::Broken => "the model has broken its promise",
            _ => "the model is far from its promise",
        }));
    }
    printed
}
