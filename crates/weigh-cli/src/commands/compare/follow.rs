//! Feeds a log to a comparison, from a file or from a pipe that may never end.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use weigh::learner_schema::compare::{Comparison, Milestone, MilestoneKind};
use weigh_io::Summary;

use super::log::{Line, Log};
use super::wording;
use crate::failure::Failure;
use crate::terminal;

/// The comparison, how the log was read, and the bad row at which reading ended, if any.
type Followed = (Comparison, Summary, Result<(), Failure>);

/// Reads a file. A bad row gives no result, since the file can be mended and read again.
pub fn file(mut log: Log, comparison: Comparison, stop: bool) -> Result<Followed, Failure> {
    let comparison = Mutex::new(comparison);
    feed(&mut log, &comparison, stop, |_| {})?;
    Ok((lock(&comparison).clone(), log.summary(), Ok(())))
}

/// Reads a pipe, and tells of each finding at once. Ctrl-C ends the reading, not the program.
pub fn pipe(mut log: Log, comparison: Comparison, stop: bool) -> Result<Followed, Failure> {
    let (sender, endings) = mpsc::channel();
    let interrupt = sender.clone();
    crate::interrupt::on_request(move || _ = interrupt.send(None))?;

    let comparison = Arc::new(Mutex::new(comparison));
    let (shared, opening) = (Arc::clone(&comparison), log.summary());
    // A read cannot be cancelled, so it has a thread that can be left behind.
    thread::spawn(move || {
        let ending = feed(&mut log, &shared, stop, |milestone| {
            if milestone.kind != MilestoneKind::Joined {
                terminal::note(wording::milestone(milestone));
            }
        });
        _ = sender.send(Some((log.summary(), ending)));
    });
    let ending = endings.recv()?;
    let comparison = lock(&comparison).clone();
    let rows = comparison.rows() as usize;
    let (summary, ending) = ending.unwrap_or((opening, Ok(())));
    Ok((comparison, Summary { rows, ..summary }, ending))
}

fn feed(
    log: &mut Log,
    comparison: &Mutex<Comparison>,
    stop: bool,
    announce: impl Fn(&Milestone),
) -> Result<(), Failure> {
    while let Some(line) = log.next_line()? {
        let mut comparison = lock(comparison);
        match line {
            Line::Judged(right) => comparison.observe(right)?.iter().for_each(&announce),
            Line::NoTruth => comparison.skip(),
        }
        if stop && comparison.is_decided() {
            break;
        }
    }
    Ok(())
}

fn lock(comparison: &Mutex<Comparison>) -> MutexGuard<'_, Comparison> {
    comparison.lock().unwrap_or_else(PoisonError::into_inner)
}
