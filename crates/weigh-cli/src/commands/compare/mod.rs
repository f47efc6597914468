//! `weigh compare`.

mod args;
mod charts;
mod document;
mod follow;
mod values;
mod wording;

use weigh_io::Source;
use weigh_io::compare::Log;
use weigh_io::report::Page;

pub use args::{Args, parse_accuracy};

use super::Context;
use crate::failure::{Failure, as_option};

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    let request = args.request(cx.risk);
    (request.check()).map_err(|message| Failure::usage(message.worded(as_option)))?;
    crate::overwrite::check(&[&args.table], &[("--report", args.report.as_deref())])?;
    let options = args.input.options();
    let (log, reader) = Log::open(&Source::path(&args.table), &options, request)?;

    let (log, input, ending) = match crate::live::is_live(&args.table) {
        true => follow::pipe(reader, log)?,
        false => follow::file(reader, log)?,
    };
    let compared = match log.finish(input) {
        Ok(compared) => compared,
        Err(nothing) => return ending.and(Err(nothing.into())),
    };

    // A pipe cannot be read again, so what it has shown is given even after a bad row.
    let document = document::document(&compared);
    let saved = (args.report.as_deref()).map(|path| Page::new("compare", &document).save(path));
    if cx.json {
        cx.out.json(&compared)?;
    } else {
        cx.out.document(&document)?;
    }
    ending?;
    Ok(saved.unwrap_or(Ok(()))?)
}
