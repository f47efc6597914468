//! Feeds a comparison from a pipe that may never end.

use weigh::learner_schema::compare::MilestoneKind;
use weigh_io::compare::Log;
use weigh_io::{Reader, Row, Summary};

use super::wording;
use crate::failure::Failure;
use crate::live::{self, Gathered};
use crate::terminal;

/// Reads a pipe, and tells of each finding at once. Ctrl-C ends the reading, not the program. Gives
/// the log, how it was read, and the bad row at which reading ended, if any.
pub fn pipe(mut reader: Reader, log: Log) -> Result<(Log, Summary, Result<(), Failure>), Failure> {
    terminal::notes(&log.delay());
    let opening = reader.summary();
    let read = move |state: &Gathered<(Log, usize)>| {
        let mut feed = || {
            while let Some(row) = reader.next_row()?
                && state.with(|state| take(&row, state)).transpose()? == Some(true)
            {}
            Ok(())
        };
        (feed(), reader.summary())
    };
    let ((log, rows), ending) = live::until_interrupted((log, 0), read, |_| Ok(()))?;
    let (ending, summary) = ending.unwrap_or((Ok(()), opening));
    Ok((log, Summary { rows, ..summary }, ending))
}

/// Takes a row and counts it, and says whether more are wanted.
fn take(row: &Row, (log, rows): &mut (Log, usize)) -> weigh_io::Result<bool> {
    let milestones = log.take(row)?.iter();
    for milestone in milestones.filter(|it| it.kind != MilestoneKind::Joined) {
        terminal::note(wording::milestone(milestone));
    }
    *rows += 1;
    Ok(!log.is_over())
}
