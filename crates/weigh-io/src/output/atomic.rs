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
    sink: Sink,
}

enum Sink {
    Direct(BufWriter<Box<dyn Write + Send>>),
    Staged(BufWriter<Draft>),
}

impl AtomicFile {
    /// Starts a file that will replace `path`, or what `path` links to, and keep its group and permissions.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let sink = Sink::open(path.as_ref()).map_err(|error| Error::io(&name, error))?;
        Ok(Self { name, sink })
    }

    /// Puts the file in its place, once the disk has all of it.
    pub fn commit(self) -> Result<()> {
        let finish = |sink| match sink {
            Sink::Direct(mut writer) => writer.flush(),
            Sink::Staged(writer) => writer.into_inner()?.commit(),
        };
        finish(self.sink).map_err(|error| Error::io(&self.name, error))
    }

    fn attempt<T>(&mut self, act: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let done = match &mut self.sink {
            Sink::Direct(writer) => act(writer),
            Sink::Staged(writer) => act(writer),
        };
        done.map_err(|error| io::Error::new(error.kind(), Error::io(&self.name, error)))
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let direct = |writer| Self::Direct(BufWriter::new(writer));
        Ok(match Destination::of(path) {
            Destination::Stdout => direct(Box::new(io::stdout())),
            Destination::Device => {
                let device = OpenOptions::new().append(true).open(path)?;
                direct(Box::new(Device(device)))
            }
            Destination::File => Self::Staged(BufWriter::new(Draft::new(path, Readers::Usual)?)),
        })
    }
}

enum Destination {
    Stdout,
    Device,
    File,
}

impl Destination {
    fn of(path: &Path) -> Self {
        let is_stdout = || {
            Handle::from_path(path)
                .ok()
                .is_some_and(|file| Handle::stdout().ok() == Some(file))
        };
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
        Sink::Staged(writer) => writer.write_all(contents.as_ref()),
    };
    written.map_err(|error| Error::io(&file.name, error))?;
    file.commit()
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
