//! Runs a check over a file, or over a pipe that may never end.

use std::ops::ControlFlow;

use weigh_io::Source;
use weigh_io::check::{self, Checking, Request};
use weigh_io::saved::SavedModel;

use super::Args;
use crate::failure::Failure;
use crate::figures::count;
use crate::live::{self, Gathered};
use crate::terminal::note;

/// The check, and the bad row at which a pipe ended, if any. A bad row in a file gives no result,
/// since the file can be mended and read again.
pub fn follow(
    args: &Args,
    saved: &SavedModel,
    request: Request,
) -> Result<(Checking, Result<(), Failure>), Failure> {
    let (source, options, stop) = (Source::path(&args.table), args.input.options(), args.stop);
    let flow = move |checking: &Checking| match stop && checking.check.is_broken() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    if !live::is_live(&args.table) {
        return Ok((
            check::run(saved, &source, &options, &request, flow)?,
            Ok(()),
        ));
    }
    let (saved, mut was_broken) = (saved.clone(), false);
    let read = move |latest: &Gathered<Option<Checking>>| {
        let observer = |checking: &Checking| {
            let (is_broken, rows) = (checking.check.is_broken(), count(checking.check.rows()));
            match (std::mem::replace(&mut was_broken, is_broken), is_broken) {
                (false, true) => note(format!("by row {rows}, the promise is broken")),
                (true, false) => note(format!("by row {rows}, later rows have made up for that")),
                _ => {}
            }
            latest.with(|latest| *latest = Some(checking.clone()));
            flow(checking)
        };
        check::run(&saved, &source, &options, &request, observer).map(drop)
    };
    let (latest, ending) = live::until_interrupted(None, read, |_| Ok(()))?;
    let ending = ending.unwrap_or(Ok(())).map_err(Failure::from);
    match latest {
        Some(checking) => Ok((checking, ending)),
        None => ending.and(Err(Failure::data("no row has come"))),
    }
}
