//! `weigh suspects`.

use serde::Serialize;
use weigh::logic::{Model, Suspect, Word, suspects};
use weigh_io::Summary;

use super::Context;
use super::learn::problem::{Data, Problem, refit_bar};
use crate::failure::Failure;
use crate::figures::{count, counted, percent};
use crate::terminal::{Output, Table, bold, dim};
use crate::{input, overwrite};

const EXAMPLES: &str = "\
Examples:
  weigh suspects loans.csv --target repaid
  weigh suspects loans.csv --target repaid --top 20
  weigh suspects loans.csv --target repaid --all --json";

/// List the rows whose labels are probably wrong, worst first
///
/// Each comes with its likely label, and the rules that say so. Rows count from 1, after the header.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// List at most this many rows
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Rank every labelled row, not only the doubted ones
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    data: Data,
}

#[derive(Serialize)]
struct Json<'a> {
    rows: Vec<JsonRow<'a>>,
    /// How many rows are doubted, listed or not.
    doubted: usize,
    /// The model whose rules the rows name.
    text: String,
    input: &'a Summary,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    row: usize,
    label: &'a str,
    probability: f64,
    likely: &'a str,
    doubted: bool,
    rules: Vec<usize>,
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    overwrite::check(&[&args.data.table], &[])?;
    let problem = args.data.read()?;
    let model = problem.learn()?.model;
    let found = find(&problem, &model, args.all)?;
    let listed = &found[..args.top.map_or(found.len(), |top| top.min(found.len()))];
    if !cx.json {
        return Ok(print(&mut cx.out, &problem, &model, &found, listed)?);
    }
    let row = |suspect: &Suspect| JsonRow {
        row: problem.places.of(suspect.row).row,
        label: &model.classes()[suspect.label],
        probability: suspect.probability,
        likely: &model.classes()[suspect.likely],
        doubted: suspect.doubted,
        rules: suspect.rules.iter().map(|index| index + 1).collect(),
    };
    let (rows, text) = (listed.iter().map(row).collect(), model.to_string());
    Ok(cx.out.json(&Json {
        rows,
        doubted: doubted(&found),
        text,
        input: &problem.summary,
    })?)
}

pub fn find(problem: &Problem, model: &Model, all: bool) -> Result<Vec<Suspect>, Failure> {
    let Problem {
        table,
        labels,
        settings,
        ..
    } = problem;
    suspects(
        model,
        table,
        labels,
        settings,
        all,
        &mut refit_bar("Judging the labels"),
    )
    .map_err(|error| problem.failure(error))
}

fn print(
    out: &mut Output,
    problem: &Problem,
    model: &Model,
    found: &[Suspect],
    listed: &[Suspect],
) -> std::io::Result<()> {
    for line in input::describe(&problem.summary) {
        out.line(dim(line))?;
    }
    out.blank()?;
    if model.rules() == 0 {
        out.line("No rule found, so there is nothing to judge the labels by.")?;
    }
    for line in model.lines() {
        out.line(format!("  {}", line.text))?;
    }
    out.blank()?;
    out.line(bold(headline(problem, found)))?;
    if listed.is_empty() {
        return Ok(());
    }
    let mut table = Table::new()
        .right("row")
        .left("label")
        .right("its probability")
        .left("likely")
        .left("rules");
    let class = |class: usize| Word(&model.classes()[class]).to_string();
    for suspect in listed {
        let row = problem.places.of(suspect.row).row.to_string();
        table.row([
            row,
            class(suspect.label),
            percent(suspect.probability),
            class(suspect.likely),
            reasons(suspect),
        ]);
    }
    out.blank()?;
    out.table(&table)
}

fn doubted(found: &[Suspect]) -> usize {
    found.iter().filter(|suspect| suspect.doubted).count()
}

pub fn headline(problem: &Problem, found: &[Suspect]) -> String {
    let rows = counted(problem.table.rows(), "row");
    match doubted(found) {
        0 => format!("No label in {rows} is in doubt."),
        doubted => format!(
            "The rules speak against the label in {} of {rows}.",
            count(doubted)
        ),
    }
}

/// The numbers of the rules that speak against a row's label.
pub fn reasons(suspect: &Suspect) -> String {
    if suspect.rules.is_empty() && suspect.likely != suspect.label {
        return "the default".into();
    }
    let numbers: Vec<_> = suspect
        .rules
        .iter()
        .map(|index| (index + 1).to_string())
        .collect();
    numbers.join(", ")
}
