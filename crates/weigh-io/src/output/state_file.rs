//! A file that runs resume from, one at a time.

use std::io;
use std::path::{Path, PathBuf};

use super::atomic::AtomicFile;
use super::draft::{Draft, Readers, resolve};
use super::sidecar::{IfTaken, Sidecar};
use crate::{Error, Result};

/// The sole right to read and change a state, for as long as this value lives.
///
/// A state changes only when it is replaced whole, so a run that fails or is killed before then
/// leaves it as it was. It holds the user's data, so it is written for its owner alone to read.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("orders.state");
/// use weigh_io::StateFile;
///
/// let state = StateFile::take(&path)?;
/// assert!(StateFile::take(&path).is_err());
/// state.write(b"all that was learned")?;
/// assert!(path.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct StateFile {
    /// Where it is, as that was given. No file is there until a run has left a state.
    pub path: PathBuf,
    _lock: Sidecar,
}

impl StateFile {
    /// Takes the state at `path`, which need not exist yet, and removes what a killed run left.
    ///
    /// # Errors
    ///
    /// If another run has it, or it could not be written.
    pub fn take(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.display().to_string();
        if path == "-" || path.exists() && !path.is_file() {
            return Err(Error::new(&name, "a state must be an ordinary file"));
        }
        let taken = || {
            let lock = Sidecar::take(&resolve(path)?, "lock", false, IfTaken::Refuse)?;
            Draft::new(path, Readers::Owner).map(|_| lock)
        };
        let busy = "another run is using this state; run again when that one has ended";
        let _lock = taken().map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock => Error::new(&name, busy),
            _ => Error::io(&name, error),
        })?;
        let path = path.into();
        Ok(Self { path, _lock })
    }

    /// Replaces the state with these `contents`, atomically.
    pub fn write(&self, contents: &[u8]) -> Result<()> {
        self.draft()?.commit_with(contents)
    }

    /// An empty file in which to build the next state, such as a database.
    pub(crate) fn draft(&self) -> Result<AtomicFile> {
        AtomicFile::for_readers(&self.path, Readers::Owner)
    }
}
