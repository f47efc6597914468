//! `weigh suspects`.

use serde::Serialize;
use serde_json::Value;
use weigh::logic::{Claims, Suspect, UnitSummary};
use weigh_io::Summary;

use super::Context;
use super::learn::problem::Data;
use crate::failure::Failure;
use crate::terminal::{as_option, dim};
use crate::{input, overwrite};

const EXAMPLES: &str = "\
Examples:
  weigh suspects loans.csv --target repaid
  weigh suspects loans.csv --target repaid --top 20
  weigh suspects loans.csv --target repaid --all --json";

/// List the rows whose labels or amounts are probably wrong, worst first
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
    rows: Vec<JsonRow>,
    /// How many rows are doubted, listed or not.
    doubted: usize,
    /// The model whose rules the rows name.
    text: String,
    /// The classes that the rules recognise too seldom to doubt a label.
    too_weak_for: &'a [String],
    units: UnitSummary,
    input: &'a Summary,
}

#[derive(Serialize)]
struct JsonRow {
    row: usize,
    /// A class, or an amount.
    label: Value,
    probability: f64,
    likely: Value,
    /// What an amount was probably multiplied by, if its decimal point slipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    factor: Option<f64>,
    doubted: bool,
    rules: Vec<usize>,
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    overwrite::check(&[&args.data.table], &[])?;
    let problem = args.data.read(None)?;
    let (found, model) = problem.learn(|fit| Ok((fit.suspects()?, fit.into_model())))?;
    let listed = found.rows.iter().filter(|it| args.all || it.doubted);
    let listed = listed.take(args.top.unwrap_or(usize::MAX));
    let (input, units) = (&problem.read.summary, problem.read.dataset.unit_summary());
    let number = |row| problem.read.places.of(row).row;
    if !cx.json {
        let mut document = input::document(input);
        document.lines(units.messages().map(|it| dim(it.worded(as_option) + ".")));
        document.gap();
        if model.rules() == 0 && !model.classes().is_empty() {
            document.line("No rule found, so there is nothing to judge the labels by.");
        }
        document.table(Claims::default().table(&model));
        document.gap();
        found.tell(&model, listed, number, &mut document);
        return Ok(cx.out.document(&document)?);
    }
    let class = |class: usize| Value::from(model.classes()[class].as_str());
    let row = |suspect: &Suspect| JsonRow {
        row: number(suspect.row),
        label: suspect
            .amount
            .map_or_else(|| class(suspect.label), |it| it.label.into()),
        probability: suspect.probability,
        likely: suspect
            .amount
            .map_or_else(|| class(suspect.likely), |it| it.likely.into()),
        factor: suspect.amount.and_then(|amount| amount.factor),
        doubted: suspect.doubted,
        rules: suspect.rules.iter().map(|index| index + 1).collect(),
    };
    Ok(cx.out.json(&Json {
        rows: listed.map(row).collect(),
        doubted: found.doubted().count(),
        too_weak_for: &found.too_weak_for,
        units,
        text: model.to_string(),
        input,
    })?)
}
