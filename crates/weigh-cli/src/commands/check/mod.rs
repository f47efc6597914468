//! `weigh check`.

mod follow;

use std::path::PathBuf;

use serde::Serialize;
use weigh::logic::check::{Checked, Finding};
use weigh::wording::Document;
use weigh_io::Summary;
use weigh_io::check::{Checking, Request};
use weigh_io::report::Page;
use weigh_io::saved::SavedModel;

use super::Context;
use crate::failure::{Failure, as_option};
use crate::{input, overwrite, terminal};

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

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    checked: &'a Checked,
    input: &'a Summary,
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    overwrite::check(
        &[&args.model, &args.table],
        &[
            ("--out", args.out.as_deref()),
            ("--report", args.report.as_deref()),
        ],
    )?;
    let saved = SavedModel::open(&args.model)?;
    let request = Request {
        target: args.target.clone(),
        group: args.group.clone(),
        independent: args.independent,
        by: args.by.clone(),
        risk: cx.risk,
    };
    let (Checking { check, input }, ending) = follow::follow(&args, &saved, request)?;
    let checked = check.report();
    let refitted = args.out.as_deref().map(|path| -> Result<_, Failure> {
        let refitted = saved.refitted(&check);
        refitted
            .map_err(|error| Failure::from(error).at(&input.file))?
            .save(path)?;
        Ok(path)
    });
    let mut document = Document::default();
    input::tell(&input, &mut document);
    checked.tell(as_option, &mut document);
    let reported = (args.report.as_deref())
        .map(|path| Page::new("check", &document).save(path).map(|()| path));
    // The verdict is worth more than the report of it, if the reader of a pipe has seen enough.
    let printed = print(&checked, &input, &document, cx);
    ending?;
    if let Some(path) = reported.transpose()? {
        terminal::note(format!("saved the report to {}", path.display()));
    }
    if let Some(path) = refitted.transpose()? {
        terminal::note(format!("saved the model to {}", path.display()));
    }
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

fn print(
    checked: &Checked,
    input: &Summary,
    document: &Document,
    cx: &mut Context,
) -> Result<(), Failure> {
    if cx.json {
        cx.out.json(&Json { checked, input })?;
    } else {
        cx.out.document(document)?;
    }
    Ok(std::io::Write::flush(&mut cx.out)?)
}
