//! Files that are written whole or not at all, and CSV that is safe to open in a spreadsheet.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use crate::{Decimal, Error, Result, number};

/// A file that takes its place only when it is complete. Dropped before that, it leaves no trace.
///
/// `-`, `/dev/stdout`, a pipe or a device is written to directly. Only standard output ever fails
/// with the kind [`io::ErrorKind::BrokenPipe`], because its reader may leave early, as `head` does.
pub struct AtomicFile {
    name: String,
    sink: Sink,
}

enum Sink {
    Direct(BufWriter<Box<dyn Write + Send>>),
    Staged(BufWriter<File>, TempPath, PathBuf),
}

impl AtomicFile {
    /// Starts a file that will replace `path`, or what `path` links to, and keep its permissions.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let sink = Sink::open(path.as_ref()).map_err(|error| Error::io(&name, error))?;
        Ok(Self { name, sink })
    }

    /// Puts the file in its place, once the disk has all of it.
    pub fn commit(self) -> Result<()> {
        let finish = |sink| match sink {
            Sink::Direct(mut writer) => writer.flush(),
            Sink::Staged(writer, staged, path) => {
                writer.into_inner()?.sync_all()?;
                Ok(staged.persist(path)?)
            }
        };
        finish(self.sink).map_err(|error| Error::io(&self.name, error))
    }

    fn attempt<T>(&mut self, act: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let done = match &mut self.sink {
            Sink::Direct(writer) => act(writer),
            Sink::Staged(writer, ..) => act(writer),
        };
        done.map_err(|error| io::Error::new(error.kind(), Error::io(&self.name, error)))
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let direct = |writer| Ok(Self::Direct(BufWriter::new(writer)));
        let existing = fs::metadata(path).ok();
        let is_stdout = || {
            Handle::from_path(path)
                .ok()
                .is_some_and(|file| Handle::stdout().ok() == Some(file))
        };
        if path == Path::new("-")
            || path == Path::new("/dev/stdout")
            || path.is_file() && is_stdout()
        {
            return direct(Box::new(io::stdout()));
        }
        let is_descriptor = path.starts_with("/dev/fd") || path == Path::new("/dev/stderr");
        if is_descriptor || existing.as_ref().is_some_and(|file| !file.is_file()) {
            return direct(Box::new(Device(
                OpenOptions::new().append(true).open(path)?,
            )));
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let permissions = existing.map(|file| file.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "the file is read-only",
            ));
        }
        let staged = tempfile::Builder::new()
            .prefix(".weigh-")
            .make_in(path.parent().unwrap_or(&path), |name| {
                File::create_new(name)
            })?;
        let (file, staged) = staged.into_parts();
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        Ok(Self::Staged(BufWriter::new(file), staged, path))
    }
}

/// A named pipe or a device. It was asked for as a file, so a reader that leaves early is a failure.
struct Device(File);

impl Write for Device {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => io::Error::other("the reader of this pipe has closed it"),
            _ => error,
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|writer| writer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|writer| writer.flush())
    }
}

/// Writes `contents` to `path` as an [`AtomicFile`].
pub fn write_file(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    let written = match &mut file.sink {
        Sink::Direct(writer) => writer.write_all(contents.as_ref()),
        Sink::Staged(writer, ..) => writer.write_all(contents.as_ref()),
    };
    written.map_err(|error| Error::io(&file.name, error))?;
    file.commit()
}

/// Writes CSV, a cell at a time, with a buffer of its own.
pub struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    cell: Vec<u8>,
}

impl<W: Write> CsvWriter<W> {
    /// A writer with commas between cells and `\n` after rows.
    pub fn new(writer: W) -> Self {
        Self {
            writer: csv::WriterBuilder::new().flexible(true).from_writer(writer),
            cell: Vec::new(),
        }
    }

    /// Writes a text. One that a spreadsheet would run as a formula gets a `'` before it; a number
    /// such as `-1`, or a bare sign, does not.
    pub fn text(&mut self, text: &str) -> io::Result<()> {
        let harmless = || {
            text.bytes().all(|byte| matches!(byte, b'+' | b'-'))
                || [Decimal::Point, Decimal::Comma]
                    .iter()
                    .any(|&d| number::parse(text, d).is_some())
        };
        if text.trim_start().starts_with(['=', '+', '-', '@']) && !harmless() {
            return self.writer.write_field(format!("'{text}")).map_err(into_io);
        }
        self.writer.write_field(text).map_err(into_io)
    }

    /// Writes the shortest decimal that reads back as `number`, or an empty cell for NaN.
    pub fn number(&mut self, number: f64) -> io::Result<()> {
        self.cell.clear();
        match number.abs() {
            size if size.is_nan() => {}
            0.0 | 1e-6..1e16 => write!(self.cell, "{number}")?,
            _ => write!(self.cell, "{number:e}")?,
        }
        self.writer.write_field(&self.cell).map_err(into_io)
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> io::Result<()> {
        self.writer.write_record(None::<&[u8]>).map_err(into_io)
    }

    /// Sends on all that was written.
    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    /// Flushes, and gives the writer back.
    pub fn into_inner(self) -> io::Result<W> {
        self.writer
            .into_inner()
            .map_err(csv::IntoInnerError::into_error)
    }
}

/// The library's own conversion hides the kind, and with it a closed pipe.
fn into_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
