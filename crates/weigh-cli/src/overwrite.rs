//! Refuses, before any work is done, output paths that would destroy an input or cannot be written.

use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::failure::Failure;

/// Checks the files that a command will write, each with its flag, against those that it reads.
///
/// Links, other spellings of a path and redirected standard streams all count as the same file.
pub fn check(inputs: &[&Path], outputs: &[(&str, &Option<PathBuf>)]) -> Result<(), Failure> {
    let handle = |&path: &&Path| match path == "-" {
        true => regular(Handle::stdin().ok()),
        false => open(path),
    };
    let read: Vec<Handle> = inputs.iter().filter_map(handle).collect();
    if regular(Handle::stdout().ok()).is_some_and(|stdout| read.contains(&stdout)) {
        let why = "standard output goes to an input file; send it to another file";
        return Err(Failure::usage(why));
    }
    let mut written: Vec<(&str, PathBuf)> = Vec::new();
    for &(flag, path) in outputs {
        let Some(path) = path else { continue };
        let refuse = |why: &str| Failure::usage(format!("{flag} {}: {why}", path.display()));
        let taken = |why: &str| Err(refuse(&format!("{why}; choose another name")));
        if open(path).is_some_and(|file| read.contains(&file)) {
            return taken("this would overwrite an input file");
        }
        let place = resolve(path).map_err(refuse)?;
        if let Some((other, _)) = written.iter().find(|(_, known)| *known == place) {
            return taken(&format!("{other} writes this file too"));
        }
        weigh_io::check_writable(path)?;
        written.push((flag, place));
    }
    Ok(())
}

/// Opening a named pipe would block, or take its writer away, so only regular files are opened.
fn open(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn regular(handle: Option<Handle>) -> Option<Handle> {
    handle.filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
}

/// The one spelling of a path to a file that may not exist yet.
fn resolve(path: &Path) -> Result<PathBuf, &'static str> {
    let name = path.file_name().filter(|_| !path.is_dir());
    let name = name.ok_or("this is a folder; give the name of a file")?;
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    let folder = folder.canonicalize().ok().filter(|folder| folder.is_dir());
    let place = folder.ok_or("its folder does not exist")?.join(name);
    Ok(place.canonicalize().unwrap_or(place))
}
