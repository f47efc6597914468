//! The predictions, as CSV. Classes can appear at any row, so there is no column for each.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use weigh::logic::stream::Said;
use weigh_io::saved::{SavedStream, Written};
use weigh_io::{AtomicFile, CsvWriter};

use super::args::Args;
use crate::commands::predict::rows::{numbers, six_digits};
use crate::failure::{Failure, in_file};
use crate::terminal::Output;

/// Where the predictions go.
trait Sink: Write + Send {
    fn finish(mut self: Box<Self>) -> Result<(), Failure> {
        Ok(self.flush()?)
    }
}

impl Sink for Output {}

/// A log, which is read, or resumed, before it is complete.
impl Sink for File {}

impl Sink for AtomicFile {
    fn finish(self: Box<Self>) -> Result<(), Failure> {
        Ok(self.commit()?)
    }
}

pub struct Predictions {
    csv: CsvWriter<Box<dyn Sink>>,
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
        let mut log = None;
        let sink: Box<dyn Sink> = if args.predicts_to_stdout() {
            Box::new(Output::stdout())
        } else if is_regular && (crate::live::is_live(&args.table) || args.state.is_some()) {
            let (_, file) = log.insert(open_log(path, state).map_err(in_file(path.display()))?);
            Box::new(file.try_clone()?)
        } else {
            Box::new(AtomicFile::create(path)?)
        };
        let mut csv = CsvWriter::new(sink);
        let kept = log.as_ref().map(|(_, file)| file.metadata()).transpose()?;
        if kept.is_none_or(|kept| kept.len() == 0) {
            csv.texts(&state.id)?;
            csv.texts(["prediction", "probability", "rules"])?;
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
        csv.texts(self.has_ids.then(|| id.unwrap_or_default()))?;
        match said {
            Some(said) => {
                csv.text(&classes[said.class])?;
                csv.number(six_digits(said.probabilities[said.class]))?;
                csv.text(numbers(&said.fired, &mut self.fired))?;
            }
            None => csv.texts([""; 3])?,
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
        let (path, bytes) = (path.clone(), file.metadata()?.len());
        Ok(Some(Written { path, bytes }))
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.csv.into_inner()?.finish()
    }
}

/// A log's full path, and the file. What it has beyond the state's length is cut off: those rows came
/// after the last checkpoint, and will come again.
fn open_log(path: &Path, state: &SavedStream) -> io::Result<(String, File)> {
    let file = OpenOptions::new().create(true).append(true).open(path)?;
    let name = path.canonicalize()?.display().to_string();
    let length = file.metadata()?.len();
    let kept = match &state.predictions {
        Some(written) if written.path == name && written.bytes <= length => written.bytes,
        _ if state.seen.is_replaying() => length,
        _ => 0,
    };
    OpenOptions::new().write(true).open(path)?.set_len(kept)?;
    Ok((name, file))
}
