//! `weigh stream`.

mod args;
mod columns;
mod doubts;
mod follow;
mod predictions;
mod state;

use weigh_io::saved::SavedModel;

pub use self::args::Args;
use super::{Context, WithInput};
use crate::failure::Failure;
use crate::{overwrite, terminal};

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    let outputs = [
        ("--predictions", &args.predictions),
        ("--state", &args.state),
        ("--out", &args.out),
        ("--report", &args.report),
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
    let Some((model, mut result)) = stream.model().zip(stream.standing()) else {
        // The first labels may come in a later run.
        if state.file.is_some() && stream.lateness().waiting > 0 {
            let (rows, late) = (stream.rows(), stream.lateness());
            late.sentences().into_iter().for_each(terminal::note);
            if cx.json {
                let waiting = serde_json::json!({ "rows": rows, "labelled_rows": 0, "late": late });
                cx.out.json(&waiting)?;
            }
            return ending.and_then(|()| state.save());
        }
        return ending.and(refuse(match stream.rows() {
            0 => "there are no rows under the header".into(),
            _ => format!("no row has a label in column {:?}", stream.target()),
        }));
    };
    if let Err(amounts) = stream.check_labels() {
        return ending.and(refuse(amounts.to_string()));
    }

    // A pipe cannot be read again, so what it has taught is given even after a bad row.
    let (input, mut document) = (&input, crate::input::document(&input));
    if let Some(path) = &args.out {
        result = result.with_model_in_use();
        let mut saved = SavedModel::new((*model).clone(), state.saved.missing.clone(), input);
        saved.promise = stream.model_promise();
        saved.save(path)?;
    }
    document.gap();
    result.tell(stream.rules().as_deref(), &mut document);
    if args.report.is_some() {
        stream.history().tell(&result, &mut document);
    }
    super::report("stream", &document, &args.report)?;
    if args.predicts_to_stdout() {
        terminal::note(result.verdict());
    } else {
        let printed = cx.print(&WithInput { result, input }, &document);
        printed.or_else(Failure::unless_closed_pipe)?;
    }
    // The state comes last, so that a run on a file that fails leaves it as it was.
    ending.and_then(|()| state.save())
}
