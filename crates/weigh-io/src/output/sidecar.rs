//! A hidden file that belongs to one process, beside the file that it serves.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::limits::SIDECAR_NAME_BYTES;

/// What to do while another process has the sidecar.
#[derive(Clone, Copy)]
pub(super) enum IfTaken {
    Wait,
    /// Fail with [`ErrorKind::WouldBlock`].
    Refuse,
}

/// It is locked while it lives, and removed when it is dropped.
///
/// Its name is fixed, and the system ends a lock with its process. So one that a killed process
/// left behind is known by having no lock, and the next to want it removes it.
pub(super) struct Sidecar {
    pub file: File,
    pub path: PathBuf,
}

impl Sidecar {
    /// Makes the empty file `.NAME.weigh-ROLE` beside `target`.
    pub fn take(target: &Path, role: &str, private: bool, if_taken: IfTaken) -> io::Result<Self> {
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let name = &name[..name.floor_char_boundary(SIDECAR_NAME_BYTES)];
        let path = target.with_file_name(format!(".{name}.weigh-{role}"));
        loop {
            let (file, is_new) = match create(&path, private) {
                Ok(file) => (file, true),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => match reopen(&path) {
                    Err(error) if error.kind() == ErrorKind::NotFound => continue,
                    file => (file?, false),
                },
                Err(error) => return Err(error),
            };
            lock(&file, if_taken)?;
            // Whoever had the lock before may have moved or removed the file.
            if is_at(&file, &path)? {
                if is_new {
                    return Ok(Self { file, path });
                }
                fs::remove_file(&path)?;
            }
        }
    }
}

impl Drop for Sidecar {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path).unwrap_or(false) {
            _ = fs::remove_file(&self.path);
        }
    }
}

fn create(path: &Path, is_private: bool) -> io::Result<File> {
    let mut options = OpenOptions::new();
    if is_private {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options.read(true).write(true).create_new(true).open(path)
}

/// Opens another process's sidecar, to try its lock. A link is never followed.
fn reopen(path: &Path) -> io::Result<File> {
    if !path.symlink_metadata()?.is_file() {
        let why = format!("{} is in the way; remove it", path.display());
        return Err(io::Error::other(why));
    }
    OpenOptions::new().write(true).open(path)
}

fn lock(file: &File, if_taken: IfTaken) -> io::Result<()> {
    match (file.try_lock(), if_taken) {
        (Err(TryLockError::WouldBlock), IfTaken::Wait) => file.lock(),
        // Some network file systems have no locks, and files must still be written there.
        (Err(TryLockError::Error(error)), _) if error.kind() == ErrorKind::Unsupported => Ok(()),
        (tried, _) => Ok(tried?),
    }
}

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    match Handle::from_path(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        there => Ok(there? == Handle::from_file(file.try_clone()?)?),
    }
}
