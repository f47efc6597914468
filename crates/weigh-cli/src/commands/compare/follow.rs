//! Feeds a log to a comparison, from a file or from a pipe that may never end.

use weigh::learner_schema::compare::MilestoneKind;
use weigh_io::compare::Log;
use weigh_io::{Reader, Row, Summary};

use super::wording;
use crate::failure::{Failure, as_option};
use crate::{live, terminal};

/// The log, how it was read, and the bad row at which reading ended, if any.
type Followed = (Log, Summary, Result<(), Failure>);

/// Reads a file. A bad row gives no result, since the file can be mended and read again.
pub fn file(mut reader: Reader, mut log: Log) -> Result<Followed, Failure> {
    feed(&mut reader, |row| {
        log.take(row)?;
        Ok(log.is_over())
    })?;
    Ok((log, reader.summary(), Ok(())))
}

/// Reads a pipe, and tells of each finding at once. Ctrl-C ends the reading, not the program.
pub fn pipe(mut reader: Reader, log: Log) -> Result<Followed, Failure> {
    if let Some(delay) = log.delay() {
        terminal::note(delay.worded(as_option));
    }
    let opening = reader.summary();
    let ((log, rows), ending) = live::until_interrupted((log, 0), move |state| {
        let ending = feed(&mut reader, |row| {
            let take = |(log, rows): &mut (Log, usize)| {
                for milestone in log
                    .take(row)?
                    .iter()
                    .filter(|it| it.kind != MilestoneKind::Joined)
                {
                    terminal::note(wording::milestone(milestone));
                }
                *rows += 1;
                Ok(log.is_over())
            };
            state.with(take).unwrap_or(Ok(true))
        });
        (reader.summary(), ending)
    })?;
    let (summary, ending) = ending.unwrap_or((opening, Ok(())));
    Ok((log, Summary { rows, ..summary }, ending))
}

/// Gives each row to `take`, until that says that it has had enough.
fn feed(
    reader: &mut Reader,
    mut take: impl FnMut(&Row) -> weigh_io::Result<bool>,
) -> Result<(), Failure> {
    while let Some(row) = reader.next_row()?
        && !take(&row)?
    {}
    Ok(())
}
