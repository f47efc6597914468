//! The options of `weigh stream`.

use std::path::PathBuf;

use weigh::evidence_math::Probability;

use crate::commands::learn::problem::Search;
use crate::input;

const EXAMPLES: &str = "\
Examples:
  weigh stream orders.csv --target returned --predictions said.csv --out model.json
  tail -n +1 -f orders.csv | weigh stream - --target returned --state orders.state --predictions -
  weigh stream events.csv --target returned --id order --predictions said.csv
  weigh stream orders.csv --target returned --min-accuracy 0.8 --report orders.html";

/// Predict each row of a stream, then learn from it
///
/// Keeps readable rules up to date in bounded memory, and says when the concept changes. A row with
/// no label is predicted, and nothing is learned from it. Ctrl-C ends the reading, not the program.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The rows, or - for standard input
    pub(super) table: PathBuf,

    /// The column that holds the labels
    #[arg(long, short, value_name = "COL")]
    pub(super) target: String,

    /// The column that names each row, so that its label can follow it and it counts once
    #[arg(long, value_name = "COL")]
    pub(super) id: Option<String>,

    /// Columns to leave out, separated by commas
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    pub(super) ignore: Vec<String>,

    /// Write each row's prediction as CSV, before its label is read; - is standard output
    #[arg(long, value_name = "FILE")]
    pub(super) predictions: Option<PathBuf>,

    /// Resume from this file if it exists, and keep it up to date
    #[arg(long, value_name = "FILE")]
    pub(super) state: Option<PathBuf>,

    /// With --state, take every row as new, even if the input begins as an earlier one did
    #[arg(long, requires = "state")]
    pub(super) new_rows: bool,

    /// Save the last rules that need no previous row as a model, for `predict` and `show`
    #[arg(long, short, value_name = "MODEL")]
    pub(super) out: Option<PathBuf>,

    /// Write a report, as one HTML page
    #[arg(long, value_name = "FILE")]
    pub(super) report: Option<PathBuf>,

    /// Stop once rules are shown to be at least this accurate, such as 0.9 or 90%
    #[arg(long, value_name = "A", value_parser = crate::parse::accuracy)]
    pub(super) min_accuracy: Option<Probability>,

    /// Name a row that cannot be read and go on, instead of stopping there
    #[arg(long)]
    pub(super) skip_bad_rows: bool,

    #[command(flatten)]
    pub(super) search: Search,

    #[command(flatten)]
    pub(super) input: input::Flags,
}

impl Args {
    pub(super) fn predicts_to_stdout(&self) -> bool {
        (self.predictions.as_deref()).is_some_and(|path| path == "-" || path == "/dev/stdout")
    }
}
