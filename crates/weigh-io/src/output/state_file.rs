//! A file that runs resume from, one at a time.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
/// assert!(state.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct StateFile {
    path: PathBuf,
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
        match taken() {
            Ok(lock) => Ok(Self {
                path: path.into(),
                _lock: lock,
            }),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(Error::new(
                &name,
                "another run is using this state; run again when that one has ended",
            )),
            Err(error) => Err(Error::io(&name, error)),
        }
    }

    /// Where it is, as that was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether an earlier run has left a state.
    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Replaces the state with these `contents`, atomically.
    pub fn write(&self, contents: &[u8]) -> Result<()> {
        let mut draft = self.draft()?;
        (draft.draft.write_all(contents)).map_err(|error| Error::io(&draft.name, error))?;
        draft.commit()
    }

    /// An empty file in which to build the next state, such as a database.
    pub fn draft(&self) -> Result<StateDraft> {
        let name = self.path.display().to_string();
        match Draft::new(&self.path, Readers::Owner) {
            Ok(draft) => Ok(StateDraft { name, draft }),
            Err(error) => Err(Error::io(&name, error)),
        }
    }
}

/// The next contents of a [`StateFile`]. Dropped before it is committed, it leaves no trace.
pub struct StateDraft {
    name: String,
    draft: Draft,
}

impl StateDraft {
    /// A handle to read and write it. A library that locks its file must be given this.
    pub fn file(&self) -> Result<File> {
        let file = self.draft.sidecar.file.try_clone();
        file.map_err(|error| Error::io(&self.name, error))
    }

    /// Puts it in the state's place, once the disk has all of it.
    pub fn commit(self) -> Result<()> {
        (self.draft.commit()).map_err(|error| Error::io(&self.name, error))
    }
}
