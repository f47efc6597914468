//! The next contents of a file, until they take its place.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use super::sidecar::{IfTaken, Sidecar};

/// Who may read a file that is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Readers {
    /// Those who could read the file before, or could read any new file.
    Usual,
    /// Its owner, and a group if the owner has opened it to that group alone.
    Owner,
}

/// Dropped before it is committed, it leaves the file as it was.
pub(super) struct Draft {
    sidecar: Sidecar,
    target: PathBuf,
}

impl Draft {
    /// Starts to replace `path`, or what `path` links to.
    pub fn new(path: &Path, readers: Readers) -> io::Result<Self> {
        let target = resolve(path)?;
        let before = fs::metadata(&target).ok();
        if before.iter().any(|file| file.permissions().readonly()) {
            let why = "the file is read-only";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, why));
        }
        // Nobody else may open the draft before it has the permissions of the file.
        let is_private = readers == Readers::Owner || before.is_some();
        let sidecar = Sidecar::take(&target, "draft", is_private, IfTaken::Wait)?;
        if let Some(kept) = before.filter(|it| readers == Readers::Usual || !is_public(it)) {
            inherit(&sidecar.file, &kept)?;
        }
        Ok(Self { sidecar, target })
    }

    pub fn file(&self) -> io::Result<File> {
        self.sidecar.file.try_clone()
    }

    /// Puts it in its place, once the disk has all of it.
    pub fn commit(self) -> io::Result<()> {
        self.sidecar.file.sync_all()?;
        fs::rename(&self.sidecar.path, &self.target)
    }
}

/// The file that `path` names or links to, which may not exist yet.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    // A circle of links is another error than `NotFound`, so this ends.
    loop {
        match (path.canonicalize(), path.read_link()) {
            (Err(error), Ok(target)) if error.kind() == io::ErrorKind::NotFound => {
                path = path.with_file_name("").join(target);
            }
            (Err(error), Ok(_)) => return Err(error),
            (found, _) => return Ok(found.unwrap_or(path)),
        }
    }
}

/// Gives a `draft` the owner, the group and the permissions of the file `before` it.
fn inherit(draft: &File, before: &Metadata) -> io::Result<()> {
    cfg_select! {
        unix => {
            use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
            // Only a privileged user can give a file away, and only a member can give it to a group.
            let group = Some(before.gid());
            let kept = fchown(draft, Some(before.uid()), group).or_else(|_| fchown(draft, None, group));
            let mode = match kept {
                Ok(()) => before.mode(),
                // Another group may do no more than everyone else.
                Err(_) => before.mode() & (!0o070 | (before.mode() & 0o007) << 3),
            };
            draft.set_permissions(fs::Permissions::from_mode(mode))
        }
        _ => draft.set_permissions(before.permissions()),
    }
}

/// Whether every user of the machine has some access.
fn is_public(file: &Metadata) -> bool {
    cfg_select! {
        unix => std::os::unix::fs::MetadataExt::mode(file) & 0o007 != 0,
        _ => false,
    }
}
