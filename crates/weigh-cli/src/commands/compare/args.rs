//! The arguments of `weigh compare`.

use std::path::PathBuf;

use weigh::evidence_math::{Interval, Probability, Risk};
use weigh::learner_schema::compare::Tolerance;
use weigh_io::compare::Request;

use crate::parse;

const EXAMPLES: &str = "\
Examples:
  weigh compare log.csv --truth actual
  weigh compare log.csv --truth actual --min-accuracy 0.9 --ignore id,time --report race.html
  weigh compare prices.csv --truth paid --tolerance 5%
  weigh compare forecasts.csv --truth rained
  weigh compare evaluation.csv --scores --ignore id
  weigh compare runs.csv --by model --value score --item task,question --once
  weigh compare ab-test.csv --by variant --value bought --group visitor
  tail -n +1 -f log.csv | weigh compare - --truth actual --min-accuracy 0.95 --stop";

/// Weigh predictors against the truth, or by their scores
///
/// Each column other than the truth is a predictor: a model, a rule or a vendor. Classes are judged
/// by accuracy, probabilities by the Brier score, and amounts by their errors. An empty cell means
/// that no prediction was made. The bounds hold however often you look, so you may stop as soon as
/// there is an answer. On a pipe, Ctrl-C prints the result so far.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The log, or - for standard input
    pub(super) table: PathBuf,

    /// The column of true values
    #[arg(long, value_name = "COL")]
    truth: Option<String>,

    /// Each cell is a score, of which more is better; no truth is needed
    #[arg(long)]
    scores: bool,

    /// Each cell is a loss, of which less is better; no truth is needed
    #[arg(long)]
    losses: bool,

    /// The least and the greatest possible score or loss [default: 0,1]
    #[arg(long, value_name = "LOW,HIGH", value_parser = parse_range, allow_hyphen_values = true)]
    range: Option<Interval>,

    /// The class that probabilities are of, if it is not 1, true or yes
    #[arg(long, value_name = "CLASS", allow_hyphen_values = true)]
    event: Option<String>,

    /// What it costs to miss a row of a class, such as fraud=10; other classes cost 1
    #[arg(long, value_name = "CLASS=COST", value_delimiter = ',', value_parser = parse_cost)]
    costs: Vec<(String, f64)>,

    /// In a long log, the column that names each row's predictor
    #[arg(long, value_name = "COL")]
    by: Option<String>,

    /// In a long log, the column of scores, losses or predictions
    #[arg(long, value_name = "COL")]
    value: Option<String>,

    /// In a long log, the columns that pair the rows; without any, predictors share no rows
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    item: Vec<String>,

    /// Rows with the same value in this column, such as a person, count as one trial
    #[arg(long, value_name = "COL")]
    group: Option<String>,

    /// Count every row as a trial of its own, even if errors come in runs
    #[arg(long)]
    independent: bool,

    /// Endorse a predictor once it is shown to be more accurate than this, such as 0.9 or 90%
    #[arg(long, value_name = "A", value_parser = parse::accuracy, allow_negative_numbers = true)]
    min_accuracy: Option<Probability>,

    /// How far a number may be from the truth: a distance such as 0.5, or a share such as 5%
    #[arg(long, value_name = "T", value_parser = parse_tolerance, allow_negative_numbers = true)]
    tolerance: Option<Tolerance>,

    /// Columns that are not predictors; with --by, predictors to leave out
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    ignore: Vec<String>,

    /// The predictors, if not all the others
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    #[arg(conflicts_with = "ignore")]
    predictors: Vec<String>,

    /// Stop reading once one is endorsed or all are ruled out; without --min-accuracy, once one
    /// is shown to be the best
    #[arg(long)]
    stop: bool,

    /// The log is finished and you look only this once, as at a benchmark; the bounds are then closer
    #[arg(long, conflicts_with = "stop")]
    once: bool,

    /// Also write a page with the bounds over time
    #[arg(long, value_name = "FILE.html")]
    pub(super) report: Option<PathBuf>,

    #[command(flatten)]
    pub(super) input: crate::input::Flags,
}

impl Args {
    pub(super) fn request(&self, risk: Risk) -> Request {
        Request {
            truth: self.truth.clone(),
            scores: self.scores,
            losses: self.losses,
            range: self.range,
            tolerance: self.tolerance,
            event: self.event.clone(),
            costs: self.costs.clone(),
            predictors: self.predictors.clone(),
            ignore: self.ignore.clone(),
            by: self.by.clone(),
            value: self.value.clone(),
            item: self.item.clone(),
            group: self.group.clone(),
            independent: self.independent,
            min_accuracy: self.min_accuracy,
            stop: self.stop,
            once: self.once,
            risk,
        }
    }
}

fn parse_range(text: &str) -> Result<Interval, &'static str> {
    let end = |text: &str| parse::share(text.trim(), Ok::<f64, ()>);
    (text.split_once(','))
        .and_then(|(low, high)| Interval::new(end(low)?, end(high)?).ok())
        .filter(|range| range.width() > 0.0)
        .ok_or("give the least and then the greatest value, such as 0,100 or -1,1")
}

fn parse_cost(text: &str) -> Result<(String, f64), &'static str> {
    parse::class_and_number(text)
        .ok_or("give a class and what it costs to miss it, such as fraud=10")
}

fn parse_tolerance(text: &str) -> Result<Tolerance, &'static str> {
    let tolerance = parse::number(text, Tolerance::absolute);
    (tolerance.or_else(|| parse::share(text, Tolerance::relative)))
        .ok_or("give a distance such as 0.5, or a share of the true value such as 5%")
}
