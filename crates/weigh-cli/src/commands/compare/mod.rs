//! `weigh compare`.

mod args;
mod charts;
mod document;
mod follow;
mod values;
mod wording;

use weigh_io::Source;
use weigh_io::compare::Log;

pub use args::Args;

use super::Context;
use crate::failure::Failure;
use crate::terminal::as_option;

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    let request = args.request(cx.risk);
    (request.check()).map_err(|message| Failure::usage(message.worded(as_option)))?;
    crate::overwrite::check(&[&args.table], &[("--report", &args.report)])?;
    let (source, options) = (Source::path(&args.table), args.input.options());
    let (mut log, mut reader) = Log::open(&source, &options, request)?;
    let (log, input, ending) = if crate::live::is_live(&args.table) {
        follow::pipe(reader, log)?
    } else {
        // A bad row in a file gives no result, since the file can be mended and read again.
        log.take_all(&mut reader, || true)?;
        (log, reader.summary(), Ok(()))
    };
    let compared = match log.finish(input) {
        Ok(compared) => compared,
        Err(nothing) => return ending.and(Err(nothing.into())),
    };

    // A pipe cannot be read again, so what it has shown is given even after a bad row.
    let document = document::document(&compared);
    let saved = super::report("compare", &document, &args.report);
    cx.print(&compared, &document).and(ending)?;
    Ok(saved?)
}
