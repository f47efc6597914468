//! The predictions, as CSV. Classes can appear at any row, so there is no column for each.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use weigh::logic::stream::Said;
use weigh_io::saved::{SavedStream, Written};
use weigh_io::{AtomicFile, CsvWriter};

use super::args::Args;
use crate::commands::predict::rows::{numbers, six_digits};
use crate::failure::Failure;
use crate::terminal::Output;

enum Sink {
    Stdout(Output),
    Whole(AtomicFile),
    /// A file that is read, or resumed, before it is complete.
    Log(File),
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(out) => out,
            Self::Whole(file) => file,
            Self::Log(file) => file,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

pub struct Predictions {
    csv: CsvWriter<Sink>,
    /// A log's path, and a second handle on it.
    log: Option<(String, File)>,
    has_ids: bool,
    fired: String,
}

impl Predictions {
    /// Goes on from what the state has written, if that is this file. Any other file is replaced, unless
    /// rows will be passed over: it may hold their predictions, which cannot be made again.
    pub fn open(path: &Path, args: &Args, state: &SavedStream) -> Result<Self, Failure> {
        let is_regular = path.is_file() || !path.exists();
        let (sink, log, kept) = if args.predicts_to_stdout() {
            (Sink::Stdout(Output::stdout()), None, 0)
        } else if is_regular && (crate::live::is_live(&args.table) || args.state.is_some()) {
            let (name, file, kept) =
                open_log(path, state).map_err(|error| Failure::from(error).at(path.display()))?;
            (Sink::Log(file.try_clone()?), Some((name, file)), kept)
        } else {
            (Sink::Whole(AtomicFile::create(path)?), None, 0)
        };
        let mut csv = CsvWriter::new(sink);
        if kept == 0 {
            (state.id.as_deref().into_iter())
                .chain(["prediction", "probability", "rules"])
                .try_for_each(|name| csv.text(name))?;
            csv.end_row()?;
        }
        Ok(Self {
            csv,
            log,
            has_ids: state.id.is_some(),
            fired: String::new(),
        })
    }

    /// Writes what was `said` of the row with this `id`, by a stream with these `classes`.
    pub fn write(
        &mut self,
        id: Option<&str>,
        said: Option<&Said>,
        classes: &[String],
    ) -> io::Result<()> {
        let csv = &mut self.csv;
        if self.has_ids {
            csv.text(id.unwrap_or_default())?;
        }
        match said {
            Some(said) => {
                csv.text(&classes[said.class])?;
                csv.number(six_digits(said.probabilities[said.class]))?;
                csv.text(numbers(&said.fired, &mut self.fired))?;
            }
            None => (0..3).try_for_each(|_| csv.text(""))?,
        }
        csv.end_row()
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.csv.flush()
    }

    /// Puts a log on the disk, and says how long it is.
    pub fn written(&mut self) -> io::Result<Option<Written>> {
        let Some((path, file)) = &self.log else {
            return Ok(None);
        };
        self.csv.flush()?;
        file.sync_data()?;
        Ok(Some(Written {
            path: path.clone(),
            bytes: file.metadata()?.len(),
        }))
    }

    pub fn finish(self) -> Result<(), Failure> {
        match self.csv.into_inner()? {
            Sink::Whole(file) => Ok(file.commit()?),
            mut sink => Ok(sink.flush()?),
        }
    }
}

/// Its full path, the file, and the bytes that it keeps. Those beyond are of rows that came after
/// the last checkpoint, which will come again.
fn open_log(path: &Path, state: &SavedStream) -> io::Result<(String, File, u64)> {
    let file = OpenOptions::new().create(true).append(true).open(path)?;
    let (name, length) = (
        path.canonicalize()?.display().to_string(),
        file.metadata()?.len(),
    );
    let own = state
        .predictions
        .as_ref()
        .filter(|written| written.path == name && written.bytes <= length);
    let other = if state.seen.is_replaying() { length } else { 0 };
    let kept = own.map_or(other, |written| written.bytes);
    OpenOptions::new().write(true).open(path)?.set_len(kept)?;
    Ok((name, file, kept))
}
