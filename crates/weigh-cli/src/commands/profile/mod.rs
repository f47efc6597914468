//! `weigh profile`, and what `weigh predict` and `weigh show` do with a profile.

mod predict;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use serde::Serialize;
use weigh::evidence_math::Probability;
use weigh::power::{Outcome, Tolerance};
use weigh::wording::{Document, Medium};
use weigh_io::Source;
use weigh_io::meters::{self, Columns, Job, Read, Run};

pub use self::predict::{ProfileColumns, predict};
use super::Context;
use crate::failure::Failure;
use crate::figures::count;
use crate::terminal::{self, Progress, as_option, dim};
use crate::{input, overwrite, parse};

const EXAMPLES: &str = "Examples:
  weigh profile readings.csv
  weigh profile readings.csv --value kWh --tolerance 0.2 --report profile.html
  weigh profile year.csv --temperature celsius --holiday closed --out profile.json
  weigh profile fleet.csv --meter id --out profiles.json
  weigh profile today.csv --state meter.state";

/// Learn a daily load curve from meter readings
///
/// Finds the types of day and a small piecewise-linear curve for each, says how often readings fall
/// within the tolerance and whether enough days have been seen, and flags unusual days and lasting
/// changes. Times are the meter's wall clock, as written or in --time-zone. Rows may come in any order.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A table with a time and a load in each row, or a row for each day; `-` is standard input
    readings: PathBuf,

    /// The column of timestamps; give it twice for a date and a time [default: found]
    #[arg(long, value_name = "COL")]
    time: Vec<String>,

    /// The column of loads [default: the only numeric one]
    #[arg(long, value_name = "COL")]
    value: Option<String>,

    /// The column that names each row's meter, if there are many
    #[arg(long, value_name = "COL")]
    meter: Option<String>,

    /// The column of outdoor temperatures, for terms that follow the weather
    #[arg(long, value_name = "COL")]
    temperature: Option<String>,

    /// The column that marks holidays, with 1, yes or a name
    #[arg(long, value_name = "COL")]
    holiday: Option<String>,

    /// Turn times in UTC into the wall clock of this zone, such as Europe/Berlin
    #[arg(long, value_name = "NAME")]
    time_zone: Option<String>,

    /// Whether the values are a register's running total [default: found]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    register: Option<bool>,

    /// A reading is a hit within this share of the curve [default: 0.1]
    #[arg(long, value_name = "ALPHA", value_parser = parse_tolerance, allow_negative_numbers = true)]
    tolerance: Option<Tolerance>,

    /// The share of hits that makes a profile reliable [default: 0.75]
    #[arg(long, value_name = "SHARE", value_parser = parse::accuracy, allow_negative_numbers = true)]
    min_reliability: Option<Probability>,

    /// Stop learning on the day that the profile is shown to be reliable
    #[arg(long)]
    halt: bool,

    /// Save the profile, for `weigh predict` and `weigh show`
    #[arg(long, value_name = "MODEL")]
    out: Option<PathBuf>,

    /// Go on from this file if it exists, and save to it at the end
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,

    /// Also list the state's meters that have no readings in this table
    #[arg(long, requires = "state")]
    all: bool,

    /// Write a page with the curves over the readings
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    #[command(flatten)]
    input: input::Flags,
}

fn parse_tolerance(text: &str) -> Result<Tolerance, &'static str> {
    let tolerance = parse::number(text, Tolerance::new);
    tolerance.ok_or("give a share from 0.001 to below 1, such as 0.1 for 10%")
}

/// One meter's line of JSON.
#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    outcome: &'a Outcome,
    min_reliability: Probability,
    delta: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<&'a Read>,
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    let outputs = [
        ("--out", &args.out),
        ("--state", &args.state),
        ("--report", &args.report),
    ];
    overwrite::check(&[&args.readings], &outputs)?;
    let mut run = learn(&args, cx)?;
    let silent = run.silent_meters()?;
    let document = document(&args, &run, cx.json)?;
    if let Some(path) = &args.out {
        run.profiles()?.save(path)?;
        terminal::note(format_args!("Saved the profile to {}.", path.display()));
    }
    super::report("profile", &document, &args.report)?;
    terminal::notes(run.read.file.notes.iter().chain(&silent));
    terminal::warnings(&run.warnings());
    let printed = print(&args, &run, &document, cx).and_then(|()| Ok(cx.out.flush()?));
    printed.or_else(Failure::unless_closed_pipe)?;
    // The state comes last: if any output fails, the run can be made again as it was.
    Ok(run.commit()?)
}

fn print(args: &Args, run: &Run, document: &Document, cx: &mut Context) -> Result<(), Failure> {
    if !cx.json {
        return Ok(cx.out.document(document)?);
    }
    for outcome in &run.outcomes {
        cx.out.json(&Line {
            outcome,
            min_reliability: run.settings.wanted,
            delta: cx.risk.get(),
            input: args.meter.is_none().then_some(&run.read),
        })?;
    }
    Ok(())
}

fn learn(args: &Args, cx: &Context) -> Result<Run, Failure> {
    let job = Job {
        columns: Columns {
            time: args.time.clone(),
            value: args.value.clone(),
            meter: args.meter.clone(),
            temperature: args.temperature.clone(),
            holiday: args.holiday.clone(),
            time_zone: args.time_zone.clone(),
        },
        options: args.input.options(),
        tolerance: args.tolerance,
        min_reliability: args.min_reliability,
        risk: cx.risk,
        halt: args.halt,
        register: args.register,
        state: args.state.clone(),
    };
    let progress = Progress::new("Reading");
    let mut run = meters::learn_watched(&Source::path(&args.readings), &job, |rows| {
        progress.message(format_args!("Reading row {}", count(rows)));
        ControlFlow::Continue(())
    })?;
    if args.all {
        run.include_silent_meters()?;
    }
    run.check()?;
    Ok(run)
}

/// The result, and how the file was read. It is empty if only JSON is asked for.
fn document(args: &Args, run: &Run, json: bool) -> Result<Document, Failure> {
    if json && args.report.is_none() {
        return Ok(Document::default());
    }
    // The last line names the columns that matter, so the others are not counted.
    let mut file = run.read.file.clone();
    file.columns.iter_mut().for_each(|it| it.kind = None);
    let notes = [std::mem::take(&mut file.notes), run.warnings()].concat();
    let notes = notes.iter().map(|note| note.worded(as_option));
    let (mut document, path) = (input::document(&file), &args.readings);
    let name = path.file_name().unwrap_or(path.as_os_str()).display();
    document.title(format_args!("Load profile of {name}"), run.read.columns());
    document.only(Medium::Text, |text| text.line(dim(run.read.columns())));
    document.only(Medium::Page, |page| page.lines(notes));
    run.tell(&mut document, args.report.is_some())?;
    Ok(document)
}
