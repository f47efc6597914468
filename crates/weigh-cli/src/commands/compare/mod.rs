//! `weigh compare`.

mod args;
mod charts;
mod follow;
mod log;
mod page;
mod text;
mod wording;

use serde::Serialize;
use weigh::learner_schema::compare::{Comparison, Leaderboard};
use weigh_io::Summary;

pub use args::{Args, parse_accuracy};
use log::Log;

use super::Context;
use crate::failure::Failure;

/// The result, as `--json` prints it.
#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    board: Leaderboard,
    input: Summary,
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    crate::overwrite::check(&[&args.table], &[("--report", args.report.as_deref())])?;
    let log = Log::open(&args)?;
    let comparison = Comparison::new(log.predictors(), args.min_accuracy, cx.risk)
        .map_err(|error| Failure::from(error).at(log.file()))?;

    let is_live = args.table.as_os_str() == "-" || !args.table.is_file();
    let (comparison, input, ending) = if is_live {
        follow::pipe(log, comparison, args.stop)?
    } else {
        follow::file(log, comparison, args.stop)?
    };
    let outcome = Outcome {
        board: comparison.leaderboard(),
        input,
    };
    if outcome.board.rows == outcome.board.rows_without_truth {
        ending?;
        let message = format!("no row has a value in column {:?}", args.truth);
        return Err(Failure::data(message).at(&outcome.input.file));
    }

    // A pipe cannot be read again, so what it has shown is given even after a bad row.
    let saved = (args.report.as_deref()).map(|path| page::page(&outcome, &comparison).save(path));
    if cx.json {
        cx.out.json(&outcome)?;
    } else {
        text::print(&outcome, &mut cx.out)?;
    }
    ending.and(saved.unwrap_or(Ok(())))
}
