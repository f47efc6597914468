//! `weigh compare`.

mod args;
mod charts;
mod follow;
mod page;
mod text;
mod values;
mod wording;

use weigh_io::compare::Log;
use weigh_io::{Reader, Source};

pub use args::{Args, parse_accuracy};

use super::Context;
use crate::failure::{Failure, as_option};

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    let request = args.request(cx.risk);
    (request.check()).map_err(|message| Failure::usage(message.worded(as_option)))?;
    crate::overwrite::check(&[&args.table], &[("--report", args.report.as_deref())])?;
    let options = args.input.options();
    let reader = Reader::open(&Source::path(&args.table), &options)?;
    let log = Log::new(&reader, &options, request)?;

    let (log, input, ending) = match crate::live::is_live(&args.table) {
        true => follow::pipe(reader, log)?,
        false => follow::file(reader, log)?,
    };
    let compared = match log.finish(input) {
        Ok(compared) => compared,
        Err(nothing) => return ending.and(Err(nothing.into())),
    };

    // A pipe cannot be read again, so what it has shown is given even after a bad row.
    let saved = (args.report.as_deref()).map(|path| page::page(&compared).save(path));
    if cx.json {
        cx.out.json(&compared)?;
    } else {
        text::print(&compared, &mut cx.out)?;
    }
    ending?;
    Ok(saved.unwrap_or(Ok(()))?)
}
