//! `weigh reliability`.

mod text;

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use weigh::evidence_math::{Error, Figures, Outlook, Probability, Record, Risk};
use weigh::wording::Document;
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
    #[arg(long, value_name = "A", value_parser = crate::parse::accuracy)]
    min_accuracy: Option<Probability>,

    #[command(flatten)]
    input: crate::input::Flags,
}

fn parse_count(text: &str) -> Result<f64, &'static str> {
    (text.parse()).map_err(|_| "give a plain number, such as 1000 or 2.5")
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
        Answer {
            figures: record.figures(risk),
            delta: risk.get(),
            outlook: self.min_accuracy.map(|least| record.outlook(least, risk)),
        }
    }
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    match (&args.file, args.n.zip(args.r)) {
        (Some(path), _) => run_file(path, &args, cx),
        (None, Some((n, r))) => {
            let answer = args.answer(Record::new(n, r)?, cx.risk);
            cx.print(&answer, &text::one(&answer))
        }
        (None, None) => Err(Failure::usage("give N and R, or --file")),
    }
}

fn run_file(path: &Path, args: &Args, cx: &mut Context) -> Result<(), Failure> {
    let mut reader = Reader::open(&Source::path(path), &args.input.options())?;
    let (counts, delta) = (
        [reader.column("n")?, reader.column("r")?],
        reader.column("delta").ok(),
    );
    let mut table = text::table(args.min_accuracy.is_some());
    while let Some(row) = reader.next_row()? {
        let record = record(&row, counts)?;
        let own_risk = delta.map_or(Ok(None), |column| risk(&row, column))?;
        let answer = args.answer(record, own_risk.unwrap_or(cx.risk));
        match cx.json {
            true => cx.out.json(&answer)?,
            false => table.row(text::row(&answer)),
        }
        if reader.would_block() {
            cx.out.flush()?;
        }
    }
    crate::terminal::notes(&reader.summary().notes);
    if reader.rows() == 0 {
        return Err(reader.error("there are no rows under the header").into());
    }
    let mut document = Document::default();
    document.table(table);
    if !cx.json {
        cx.out.document(&document)?;
    }
    Ok(())
}

/// The record of a row that has its predictions in column `n`, and its errors in `r`.
fn record(row: &Row, [n, r]: [usize; 2]) -> weigh_io::Result<Record> {
    let count = |it| (row.number(it)?).ok_or_else(|| row.error(it, "the count is missing"));
    Record::new(count(n)?, count(r)?).map_err(|error| match error {
        Error::Trials(_) => row.error(n, error),
        _ => row.error(r, error),
    })
}

/// The row's own risk, if it has one.
fn risk(row: &Row, column: usize) -> weigh_io::Result<Option<Risk>> {
    let risk = row.number(column)?.map(Risk::new).transpose();
    risk.map_err(|error| row.error(column, error))
}
