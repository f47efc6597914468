//! Files that are written whole or not at all.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use same_file::Handle;

use super::draft::{Draft, Readers};
use crate::{Error, Result};

/// A file that takes its place only when it is complete. Dropped before that, it leaves no trace,
/// and what a killed process left of one is removed when the file is next written.
///
/// `-`, `/dev/stdout`, a pipe or a device is written to directly. Only standard output ever fails
/// with the kind [`io::ErrorKind::BrokenPipe`], because its reader may leave early, as `head` does.
pub struct AtomicFile {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    /// What the writer writes to, unless it writes directly.
    draft: Option<Draft>,
}

impl AtomicFile {
    /// Starts a file that will replace `path`, or what `path` links to, and keep its group and permissions.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::for_readers(path.as_ref(), Readers::Usual)
    }

    pub(super) fn for_readers(path: &Path, readers: Readers) -> Result<Self> {
        let (name, mut draft) = (path.display().to_string(), None);
        let mut open = || -> io::Result<Box<dyn Write + Send>> {
            Ok(match Destination::of(path) {
                Destination::Stdout => Box::new(io::stdout()),
                Destination::Device => {
                    Box::new(Device(OpenOptions::new().append(true).open(path)?))
                }
                Destination::File => Box::new(draft.insert(Draft::new(path, readers)?).file()?),
            })
        };
        let writer = BufWriter::new(open().map_err(|error| Error::io(&name, error))?);
        Ok(Self {
            name,
            writer,
            draft,
        })
    }

    /// A handle to read and write the file in the making, for a library that needs one of its own.
    pub(crate) fn file(&self) -> io::Result<File> {
        self.draft
            .as_ref()
            .ok_or(io::ErrorKind::NotSeekable)?
            .file()
    }

    /// Puts the file in its place, once the disk has all of it.
    pub fn commit(self) -> Result<()> {
        self.commit_with(&[])
    }

    /// The same, after these last `contents`.
    pub(super) fn commit_with(mut self, contents: &[u8]) -> Result<()> {
        let written = (self.writer.write_all(contents)).and_then(|()| self.writer.flush());
        let placed = written.and_then(|()| self.draft.map_or(Ok(()), Draft::commit));
        placed.map_err(|error| Error::io(&self.name, error))
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), Error::io(&self.name, error))
    }
}

enum Destination {
    Stdout,
    Device,
    File,
}

impl Destination {
    fn of(path: &Path) -> Self {
        let is_stdout =
            || Handle::from_path(path).is_ok_and(|it| Handle::stdout().ok() == Some(it));
        let is_descriptor = path.starts_with("/dev/fd") || path == "/dev/stderr";
        if path == "-" || path == "/dev/stdout" || path.is_file() && is_stdout() {
            Self::Stdout
        } else if is_descriptor || path.exists() && !path.is_file() {
            Self::Device
        } else {
            Self::File
        }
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
        self.writer.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(error))
    }
}

/// Writes `contents` to `path` as an [`AtomicFile`].
pub fn write_file(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
    AtomicFile::create(path)?.commit_with(contents.as_ref())
}

/// Finds out, before any work is done, whether an [`AtomicFile`] can be written at `path`.
///
/// Nothing is changed. A pipe or a device is not tried, since its reader would notice.
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    match Destination::of(path.as_ref()) {
        Destination::File => AtomicFile::create(path).map(drop),
        Destination::Stdout | Destination::Device => Ok(()),
    }
}
