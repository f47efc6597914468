//! Feeds rows to the learner, from a file or from a pipe that may never end.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use weigh::evidence_math::Risk;
use weigh::remedy::Message;
use weigh_io::saved::{self, Kind};
use weigh_io::{Reader, Row, Source, Summary};

use super::Args;
use super::columns::Columns;
use super::predictions::Predictions;
use super::seen::{self, Diverged};
use super::state::State;
use super::text::Announcer;
use crate::failure::Failure;
use crate::figures::counted;
use crate::{interrupt, terminal};

/// Checkpoints are at least this far apart, and far enough to take a twentieth of the time.
const CHECKPOINT: Duration = Duration::from_secs(1);

/// All that a row changes. A checkpoint or Ctrl-C finds it between two rows.
struct Run {
    state: State,
    state_path: Option<PathBuf>,
    columns: Columns,
    predictions: Option<Predictions>,
    announcer: Option<Announcer>,
    stops_when_endorsed: bool,
    skips_bad_rows: bool,
    /// The rows of this input: all, those seen in earlier runs, and those that could not be read.
    rows: usize,
    seen_rows: usize,
    bad_rows: usize,
    /// The rows of the stream at the last checkpoint.
    saved_rows: u64,
}

/// Empty once the run has been ended from outside the reading thread.
type Shared = Mutex<Option<Run>>;

/// The state at the end, how the input was read, and the failure that ended it, if any.
pub fn follow(args: &Args, risk: Risk) -> Result<(State, Summary, Result<(), Failure>), Failure> {
    let (mut reader, run) = open(args, risk)?;
    let (opening, run) = (reader.summary(), Arc::new(Mutex::new(Some(run))));
    let (sender, endings) = mpsc::channel();
    let interrupted = sender.clone();
    interrupt::on_request(move || _ = interrupted.send(None))?;
    // A read cannot be cancelled, so it has a thread that can be left behind.
    let shared = Arc::clone(&run);
    thread::spawn(move || {
        let ending = feed(&mut reader, &shared);
        _ = sender.send(Some((reader.summary(), ending)));
    });
    let mut wait = CHECKPOINT;
    let ending = loop {
        match endings.recv_timeout(wait) {
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                lock(&run).as_mut().map(Run::checkpoint).transpose()?;
                wait = CHECKPOINT.max(20 * start.elapsed());
            }
            ending => break ending.ok().flatten(),
        }
    };
    let mut run = lock(&run).take().expect("a run is ended once");
    run.checkpoint()?;
    let (mut summary, ending) = ending.unwrap_or_else(|| {
        terminal::note(format!("interrupted after {}", counted(run.rows, "row")));
        (opening, Ok(()))
    });
    run.describe(&mut summary);
    let written = run.predictions.map_or(Ok(()), Predictions::finish);
    Ok((run.state, summary, ending.and(written)))
}

fn open(args: &Args, risk: Risk) -> Result<(Reader, Run), Failure> {
    let saved = State::open(args, risk)?;
    let mut options = args.input.options();
    options.missing = options.missing.or_else(|| saved.as_ref()?.missing.clone());
    let reader = Reader::open(&Source::path(&args.table), &options)?;
    let target = &reader.names()[reader.column(&args.target)?];
    let mut state = saved.map_or_else(|| State::new(args, target, risk), Ok)?;
    let columns = Columns::new(&reader, args, &mut state)?;

    let file = args.table.canonicalize().ok().filter(|_| !args.is_live());
    let first = reader
        .upcoming()
        .take(if args.new_rows { 0 } else { seen::OPENING });
    let opening: Vec<u64> = first.map(|row| hash(&row, reader.names().len())).collect();
    state
        .seen
        .begin(file.map(|path| path.display().to_string()), &opening);
    let predictions = args
        .predictions
        .as_deref()
        .map(|path| Predictions::open(path, args, &state));
    let run = Run {
        predictions: predictions.transpose()?,
        announcer: args.is_live().then(|| Announcer::new(&state.stream)),
        saved_rows: state.stream.rows(),
        state,
        state_path: args.state.clone(),
        columns,
        stops_when_endorsed: args.min_accuracy.is_some(),
        skips_bad_rows: args.skip_bad_rows,
        rows: 0,
        seen_rows: 0,
        bad_rows: 0,
    };
    Ok((reader, run))
}

fn hash(row: &Row<'_>, width: usize) -> u64 {
    seen::hash((0..width).map(|column| row.raw(column)))
}

fn lock(run: &Shared) -> MutexGuard<'_, Option<Run>> {
    run.lock().unwrap_or_else(PoisonError::into_inner)
}

fn feed(reader: &mut Reader, shared: &Shared) -> Result<(), Failure> {
    let (file, width) = (reader.file().to_owned(), reader.names().len());
    loop {
        match lock(shared).as_mut().filter(|run| !run.is_done()) {
            None => return Ok(()),
            Some(Run {
                predictions: Some(predictions),
                ..
            }) if reader.would_block() => predictions.flush()?,
            Some(_) => {}
        }
        let before = reader.rows();
        let row = match reader.next_row() {
            Ok(None) => return Ok(()),
            Ok(Some(row)) => row,
            Err(error) => {
                // After any error but that of one row, there is no telling where the next begins.
                if reader.rows() == before {
                    return Err(error.into());
                }
                lock(shared)
                    .as_mut()
                    .map(|run| run.take(Err(error), width, &file))
                    .transpose()?;
                continue;
            }
        };
        lock(shared)
            .as_mut()
            .map(|run| run.take(Ok(row), width, &file))
            .transpose()?;
    }
}

impl Run {
    fn is_done(&self) -> bool {
        self.stops_when_endorsed && self.state.stream.is_endorsed()
    }

    fn take(
        &mut self,
        row: weigh_io::Result<Row<'_>>,
        width: usize,
        file: &str,
    ) -> Result<(), Failure> {
        let hash = match &row {
            Ok(row) if self.state_path.is_some() => hash(row, width),
            _ => 0,
        };
        let bad_rows = self.bad_rows;
        if self.state.seen.is_replaying() {
            self.seen_rows += 1;
        } else {
            self.weigh(row)?;
        }
        self.rows += 1;
        self.state.seen.pass((self.bad_rows == bad_rows).then_some(hash)).map_err(|Diverged| {
            let why = format!(
                "it begins as an input that the state has learned from, but its first {} are not \
                 the same; give --new-rows if they are all new, or begin another state",
                counted(self.rows, "row")
            );
            Failure::data(why).at(file)
        })
    }

    /// Predicts a row, then learns from it.
    fn weigh(&mut self, row: weigh_io::Result<Row<'_>>) -> Result<(), Failure> {
        let stream = &mut self.state.stream;
        let read = match row.and_then(|row| Ok((self.columns.cells(&row, stream)?, row))) {
            Ok(read) => Some(read),
            Err(error) if self.skips_bad_rows => {
                terminal::warning(error);
                None
            }
            Err(error) => return Err(error.into()),
        };
        if let Some(predictions) = &mut self.predictions {
            predictions.write(stream, read.as_ref().map(|(cells, _)| &cells[..]))?;
        }
        let Some((cells, row)) = read else {
            stream.skip_one();
            self.bad_rows += 1;
            return Ok(());
        };
        let events = self.columns.learn(&row, &cells, stream)?.to_vec();
        if let Some(announcer) = &mut self.announcer {
            announcer.tell(&events, stream);
        }
        Ok(())
    }

    fn checkpoint(&mut self) -> Result<(), Failure> {
        let rows = self.state.stream.rows();
        if let Some(path) = self.state_path.as_ref().filter(|_| rows != self.saved_rows) {
            self.state.predictions = self
                .predictions
                .as_mut()
                .map(Predictions::written)
                .transpose()?
                .flatten();
            saved::save(path, Kind::StreamState, &self.state)?;
            self.saved_rows = rows;
        }
        Ok(())
    }

    fn describe(&self, summary: &mut Summary) {
        summary.rows = self.rows;
        self.columns.describe(summary);
        for (rows, what) in [
            (self.seen_rows, "that the state had learned from already"),
            (self.bad_rows, "that could not be read"),
        ] {
            if rows > 0 {
                summary.notes.push(Message::new(format!(
                    "passed over {} {what}",
                    counted(rows, "row")
                )));
            }
        }
    }
}
