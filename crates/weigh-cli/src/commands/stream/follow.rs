//! Feeds rows to the learner, from a file or from a pipe that may never end.

use std::ops::ControlFlow;

use weigh::logic::stream::{Announcer, Event, EventKind, Found, Key, News, Said};
use weigh::remedy::Message;
use weigh_io::saved::{Diverged, Seen};
use weigh_io::{Reader, Row, Source, StateFile, Summary};

use super::args::Args;
use super::columns::Columns;
use super::predictions::Predictions;
use super::state::{self, State};
use crate::commands::Context;
use crate::failure::Failure;
use crate::figures::counted;
use crate::live::{self, Gathered};
use crate::terminal::{self, as_option};

/// All that a row changes. A checkpoint or Ctrl-C finds it between two rows.
struct Run {
    state: State,
    columns: Columns,
    predictions: Option<Predictions>,
    /// On a pipe, news is told as it happens, in words or else in JSON.
    announcer: Option<Announcer>,
    tells_in_json: bool,
    stops_when_endorsed: bool,
    is_done: bool,
    skips_bad_rows: bool,
    /// The rows of this input: all, those seen in earlier runs, and those that could not be read.
    rows: usize,
    seen_rows: usize,
    bad_rows: usize,
}

/// The state at the end, how the input was read, and the failure that ended it, if any.
///
/// Rows from a pipe cannot be read again, so the state is saved as they come. After a file, saving it
/// is left to the caller.
pub fn follow(args: &Args, cx: &Context) -> Result<(State, Summary, Result<(), Failure>), Failure> {
    let (mut reader, run) = open(args, cx)?;
    let (opening, is_live) = (reader.summary(), live::is_live(&args.table));
    let read = move |run: &Gathered<Run>| {
        let ending = feed(&mut reader, run);
        (reader.summary(), ending)
    };
    let checkpoint = |run: &mut Run| if is_live { run.checkpoint() } else { Ok(()) };
    let (mut run, ending) = live::until_interrupted(run, read, checkpoint)?;
    run.mark_predictions()?;
    checkpoint(&mut run)?;
    let (mut summary, ending) = ending.unwrap_or_else(|| {
        terminal::note(format!("interrupted after {}", counted(run.rows, "row")));
        (opening, Ok(()))
    });
    run.describe(&mut summary);
    let written = run.predictions.map_or(Ok(()), Predictions::finish);
    Ok((run.state, summary, ending.and(written)))
}

fn open(args: &Args, cx: &Context) -> Result<(Reader, Run), Failure> {
    let file = args.state.as_deref().map(StateFile::take).transpose()?;
    let existing = file.as_ref().filter(|file| file.path.exists());
    let saved = existing.map(|file| state::resume(&file.path, args, cx.risk));
    let saved = saved.transpose()?;
    let mut options = args.input.options();
    options.missing = options.missing.or_else(|| saved.as_ref()?.missing.clone());
    let mut reader = Reader::open(&Source::path(&args.table), &options)?;
    let target = &reader.names()[reader.column(&args.target)?];
    let mut saved = saved.map_or_else(|| state::begin(args, target, cx.risk), Ok)?;
    let columns = Columns::new(&mut reader, args, &mut saved)?;

    let is_live = live::is_live(&args.table);
    let input = args.table.canonicalize().ok().filter(|_| !is_live);
    let upcoming = reader.upcoming().take_while(|_| !args.new_rows);
    let input = input.map(|path| path.display().to_string());
    saved.seen.begin(input, upcoming.map(|row| hash(&row)));
    let predictions = (args.predictions.as_ref()).map(|path| Predictions::open(path, args, &saved));
    let run = Run {
        predictions: predictions.transpose()?,
        announcer: is_live.then(|| Announcer::new(&saved.stream)),
        tells_in_json: cx.json,
        is_done: args.min_accuracy.is_some() && saved.stream.is_endorsed(),
        state: State::new(saved, file),
        columns,
        stops_when_endorsed: args.min_accuracy.is_some(),
        skips_bad_rows: args.skip_bad_rows,
        rows: 0,
        seen_rows: 0,
        bad_rows: 0,
    };
    Ok((reader, run))
}

fn hash(row: &Row<'_>) -> u64 {
    Seen::hash(row.cells())
}

fn feed(reader: &mut Reader, shared: &Gathered<Run>) -> Result<(), Failure> {
    let file = reader.file().to_owned();
    let go_on = |run: &mut Run| (!run.is_done).then(|| run.state.saved.stream.due_search());
    while let Some(Some(search)) = shared.with(go_on) {
        if reader.would_block() {
            let flush = |run: &mut Run| run.predictions.as_mut().map(Predictions::flush);
            shared.with(flush).flatten().transpose()?;
        }
        // The run is not locked meanwhile, so neither Ctrl-C nor a checkpoint waits for a search.
        if let Some(found) = search.and_then(|search| search.run(&|| ControlFlow::Continue(()))) {
            shared.with(|run| run.adopt(found));
        }
        let before = reader.rows();
        let taken = match reader.next_row() {
            Ok(None) => break,
            Ok(Some(row)) => shared.with(|run| run.take(Ok(row), &file)),
            // After any error but that of one row, there is no telling where the next begins.
            Err(error) => match reader.rows() == before {
                true => return Err(error.into()),
                false => shared.with(|run| run.take(Err(error), &file)),
            },
        };
        taken.transpose()?;
    }
    Ok(())
}

impl Run {
    fn adopt(&mut self, found: Found) {
        let events = self.state.saved.stream.adopt(found).to_vec();
        self.heed(&events);
    }

    fn heed(&mut self, events: &[Event]) {
        let is_endorsed = events.iter().any(|event| event.kind == EventKind::Endorsed);
        self.is_done |= self.stops_when_endorsed && is_endorsed;
        if let Some(announcer) = &mut self.announcer {
            let news = announcer.news(events, &self.state.saved.stream);
            news.iter().for_each(|news| self.tell(news));
        }
    }

    fn tell(&self, news: &News) {
        match self.tells_in_json {
            true => terminal::event(news),
            false => news.lines().into_iter().for_each(terminal::note),
        }
    }

    fn tell_of_columns(&self) {
        let columns = self.state.saved.stream.column_news().iter();
        let told = columns.filter(|_| self.announcer.is_some());
        told.for_each(|column| self.tell(&column.clone().into()));
    }

    fn take(&mut self, row: weigh_io::Result<Row<'_>>, file: &str) -> Result<(), Failure> {
        let has_file = self.state.file.is_some();
        let hash = row.as_ref().ok().filter(|_| has_file).map_or(0, hash);
        let bad_rows = self.bad_rows;
        if self.state.saved.seen.is_replaying() {
            self.seen_rows += 1;
        } else {
            self.weigh(row)?;
        }
        self.rows += 1;
        self.state.saved.seen.pass((self.bad_rows == bad_rows).then_some(hash)).map_err(|Diverged| {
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
        let (stream, columns) = (&mut self.state.saved.stream, &mut self.columns);
        let read = row.and_then(|row| Ok((columns.id(&row)?, columns.cells(&row, stream)?, row)));
        let (id, arranged, row) = match read {
            Ok(read) => read,
            Err(error) if self.skips_bad_rows => {
                terminal::warning(weigh_io::message_of(&error).worded(as_option));
                stream.skip_one();
                self.bad_rows += 1;
                return self.write(None, None);
            }
            Err(error) => return Err(error.into()),
        };
        let (key, cells) = (id.map(Key::id), arranged.cells());
        let said = match key {
            Some(key) => stream.ask(key, &cells)?.cloned(),
            None if self.predictions.is_some() => stream.say(&cells),
            None => None,
        };
        self.write(id, said)?;
        if key.is_some() {
            self.tell_of_columns();
        }
        let stream = &mut self.state.saved.stream;
        let events = self.columns.learn(&row, key, &cells, stream)?.to_vec();
        if key.is_none() {
            self.tell_of_columns();
        }
        self.heed(&events);
        Ok(())
    }

    fn write(&mut self, id: Option<&str>, said: Option<Said>) -> Result<(), Failure> {
        if let Some(predictions) = &mut self.predictions {
            predictions.write(id, said.as_ref(), self.state.saved.stream.classes())?;
        }
        Ok(())
    }

    fn checkpoint(&mut self) -> Result<(), Failure> {
        self.mark_predictions()?;
        self.state.save()
    }

    /// Notes in the state how much of the log of predictions belongs to its rows.
    fn mark_predictions(&mut self) -> Result<(), Failure> {
        if self.state.is_behind() {
            let written = self.predictions.as_mut().map(Predictions::written);
            self.state.saved.predictions = written.transpose()?.flatten();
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
            let note = format!("passed over {} {what}", counted(rows, "row"));
            summary.notes.extend((rows > 0).then(|| Message::new(note)));
        }
    }
}
