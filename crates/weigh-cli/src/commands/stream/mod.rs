//! `weigh stream`.

mod args;
mod columns;
mod doubts;
mod follow;
mod predictions;
mod state;

use std::io::Write;

use weigh::logic::stream::Standing;
use weigh::wording::Document;
use weigh_io::Summary;
use weigh_io::report::Page;
use weigh_io::saved::SavedModel;

pub use self::args::Args;
use super::Context;
use crate::failure::Failure;
use crate::{overwrite, terminal};

/// The result, as `--json` prints it.
#[derive(serde::Serialize)]
struct Outcome {
    #[serde(flatten)]
    standing: Standing,
    input: Summary,
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    let outputs = [
        ("--predictions", args.predictions.as_deref()),
        ("--state", args.state.as_deref()),
        ("--out", args.out.as_deref()),
        ("--report", args.report.as_deref()),
    ];
    overwrite::check(&[&args.table], &outputs)?;
    if cx.json && args.predicts_to_stdout() {
        return Err(Failure::usage(
            "--json and --predictions would both go to standard output; give --predictions a file",
        ));
    }
    let (mut state, input, ending) = follow::follow(&args, cx)?;
    let stream = &state.saved.stream;
    let refuse = |why: String| Err(Failure::data(why).at(&input.file));
    let Some((model, standing)) = stream.model().zip(stream.standing()) else {
        // The first labels may come in a later run.
        if state.has_file() && stream.lateness().waiting > 0 {
            let (rows, late) = (stream.rows(), stream.lateness());
            late.sentences().into_iter().for_each(terminal::note);
            if cx.json {
                cx.out
                    .json(&serde_json::json!({ "rows": rows, "labelled_rows": 0, "late": late }))?;
            }
            return ending.and_then(|()| state.save());
        }
        return ending.and(match stream.rows() {
            0 => refuse("there are no rows under the header".into()),
            _ => refuse(format!(
                "no row has a label in column {:?}",
                stream.target()
            )),
        });
    };
    if let Err(amounts) = stream.check_labels() {
        return ending.and(refuse(amounts.to_string()));
    }

    // A pipe cannot be read again, so what it has taught is given even after a bad row.
    let standing = match args.out {
        Some(_) => standing.with_model_in_use(),
        None => standing,
    };
    let outcome = Outcome { standing, input };
    if let Some(path) = &args.out {
        let missing = state.saved.missing.clone();
        let saved = SavedModel {
            promise: stream.model_promise(),
            ..SavedModel::new((*model).clone(), missing, &outcome.input)
        };
        saved.save(path)?;
    }
    let mut document = Document::default();
    crate::input::tell(&outcome.input, &mut document);
    document.gap();
    outcome
        .standing
        .tell(stream.rules().as_deref(), &mut document);
    if let Some(path) = &args.report {
        stream.history().tell(&outcome.standing, &mut document);
        Page::new("stream", &document).save(path)?;
    }
    let printed = if cx.json {
        cx.out.json(&outcome)
    } else if args.predicts_to_stdout() {
        terminal::note(outcome.standing.verdict());
        Ok(())
    } else {
        cx.out.document(&document)
    };
    let printed = printed.and_then(|()| cx.out.flush());
    printed.or_else(|error| Failure::from(error).unless_closed_pipe())?;
    // The state comes last, so that a run on a file that fails leaves it as it was.
    ending.and_then(|()| state.save())
}
