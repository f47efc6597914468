//! `weigh reliability`.

mod text;

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use weigh::evidence_math::{Error, Figures, Outlook, Probability, Record, Risk};
use weigh_io::{Reader, Row, Source};

use super::Context;
use crate::failure::Failure;

const EXAMPLES: &str = "\
Examples:
  weigh reliability 200 3
  weigh reliability 200 3 --delta 0.01 --min-accuracy 0.97
  weigh reliability --file records.csv --json";

/// Say how far a record of N predictions with R errors can be trusted
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// The number of predictions
    #[arg(required_unless_present = "file", value_parser = parse_count)]
    n: Option<f64>,

    /// How many of them were wrong; a partly wrong one counts as a fraction
    #[arg(required_unless_present = "file", value_parser = parse_count)]
    r: Option<f64>,

    /// A table of records: columns n, r and, in place of --delta, delta (- is standard input)
    #[arg(long, value_name = "TABLE", conflicts_with = "n")]
    file: Option<PathBuf>,

    /// Say how many more predictions it takes to show this accuracy, such as 0.95
    #[arg(long, value_name = "A", value_parser = super::compare::parse_accuracy)]
    min_accuracy: Option<Probability>,

    #[command(flatten)]
    input: crate::input::Flags,
}

fn parse_count(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .map_err(|_| "give a plain number, such as 1000 or 2.5")
}

/// What is printed for one record.
#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    figures: Figures,
    delta: f64,
    #[serde(flatten)]
    outlook: Option<Outlook>,
}

impl Args {
    fn answer(&self, record: Record, risk: Risk) -> Answer {
        let outlook = self
            .min_accuracy
            .map(|accuracy| record.outlook(accuracy, risk));
        Answer {
            figures: record.figures(risk),
            delta: risk.get(),
            outlook,
        }
    }
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    match (&args.file, args.n.zip(args.r)) {
        (Some(path), _) => run_file(path, &args, cx),
        (None, Some((n, r))) => {
            let answer = args.answer(Record::new(n, r)?, cx.risk);
            Ok(if cx.json {
                cx.out.json(&answer)
            } else {
                text::one(&answer, &mut cx.out)
            }?)
        }
        (None, None) => Err(Failure::usage("give N and R, or --file")),
    }
}

fn run_file(path: &Path, args: &Args, cx: &mut Context) -> Result<(), Failure> {
    let mut reader = Reader::open(&Source::path(path), &args.input.options())?;
    let columns = Columns::find(&reader)?;
    let mut table = text::table(args.min_accuracy.is_some());
    let mut is_empty = true;
    loop {
        if reader.would_block() {
            cx.out.flush()?;
        }
        let Some(row) = reader.next_row()? else { break };
        let answer = args.answer(
            columns.record(&row)?,
            columns.risk(&row)?.unwrap_or(cx.risk),
        );
        if cx.json {
            cx.out.json(&answer)?;
        } else {
            table.row(text::row(&answer));
        }
        is_empty = false;
    }
    crate::input::tell_notes(&reader.summary());
    if is_empty {
        return Err(Failure::data("there are no rows under the header").at(reader.file()));
    }
    if !cx.json {
        cx.out.table(&table)?;
    }
    Ok(())
}

/// Where a table keeps its records.
struct Columns {
    n: usize,
    r: usize,
    delta: Option<usize>,
}

impl Columns {
    fn find(reader: &Reader) -> Result<Self, weigh_io::Error> {
        Ok(Self {
            n: reader.column("n")?,
            r: reader.column("r")?,
            delta: reader.column("delta").ok(),
        })
    }

    fn record(&self, row: &Row) -> Result<Record, weigh_io::Error> {
        let count = |column| {
            row.number(column)?
                .ok_or_else(|| row.error(column, "the count is missing"))
        };
        Record::new(count(self.n)?, count(self.r)?).map_err(|error| match error {
            Error::Trials(_) => row.error(self.n, error),
            _ => row.error(self.r, error),
        })
    }

    /// The row's own risk, if it has one.
    fn risk(&self, row: &Row) -> Result<Option<Risk>, weigh_io::Error> {
        let Some(column) = self.delta else {
            return Ok(None);
        };
        row.number(column)?
            .map(Risk::new)
            .transpose()
            .map_err(|error| row.error(column, error))
    }
}
