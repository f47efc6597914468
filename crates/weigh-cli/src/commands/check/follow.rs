//! Runs a check over a file, or over a pipe that may never end.

use std::ops::ControlFlow;

use weigh_io::Source;
use weigh_io::check::{self, Checking, Request};
use weigh_io::saved::SavedModel;

use super::Args;
use crate::failure::Failure;
use crate::figures::count;
use crate::{live, terminal};

/// The check, and the bad row at which a pipe ended, if any. A bad row in a file gives no result,
/// since the file can be mended and read again.
pub fn follow(
    args: &Args,
    saved: &SavedModel,
    request: Request,
) -> Result<(Checking, Result<(), Failure>), Failure> {
    let (path, options, stop) = (args.table.clone(), args.input.options(), args.stop);
    let flow = move |checking: &Checking| match stop && checking.check.is_broken() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    if !live::is_live(&path) {
        return Ok((
            check::run(saved, &Source::path(path), &options, &request, flow)?,
            Ok(()),
        ));
    }
    let saved = saved.clone();
    let (latest, ending) = live::until_interrupted(None, move |latest| {
        let mut was_broken = false;
        let observer = |checking: &Checking| {
            let is_broken = checking.check.is_broken();
            if std::mem::replace(&mut was_broken, is_broken) != is_broken {
                let news = if is_broken {
                    "the promise is broken"
                } else {
                    "later rows have made up for that"
                };
                terminal::note(format!("by row {}, {news}", count(checking.check.rows())));
            }
            latest.with(|latest| *latest = Some(checking.clone()));
            flow(checking)
        };
        check::run(&saved, &Source::path(path), &options, &request, observer).map(drop)
    })?;
    let ending = ending.unwrap_or(Ok(())).map_err(Failure::from);
    match latest {
        Some(checking) => Ok((checking, ending)),
        None => ending.and(Err(Failure::data("no row has come"))),
    }
}
