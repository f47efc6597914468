//! The parts in a folder, as Spark, Dask and Arrow write them.

use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

/// The files in `folder` and below it, with `part.2` before `part.10`. Writers keep their own notes
/// in files such as `_SUCCESS`, which are left out.
pub(super) fn parts(folder: &Path) -> io::Result<Vec<PathBuf>> {
    refuse_versioned(folder)?;
    let mut entries = folder.read_dir()?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(|entry| in_order(&entry.file_name().to_string_lossy()));
    let mut files = Vec::new();
    for entry in entries {
        if let [b'_' | b'.', ..] = entry.file_name().as_encoded_bytes() {
            continue;
        }
        match entry.file_type()?.is_dir() {
            true => files.extend(parts(&entry.path())?),
            false => files.push(entry.path()),
        }
    }
    Ok(files)
}

/// Refuses a table that keeps its deleted rows among its files, and any part of one. Only its log
/// says which files count.
fn refuse_versioned(folder: &Path) -> io::Result<()> {
    let is_part = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        name == "data" || name.contains('=')
    };
    let folder = folder.canonicalize()?;
    let mut upwards = std::iter::successors(Some(&*folder), |part| {
        part.parent().filter(|_| is_part(part))
    });
    match upwards.find_map(versioned_format) {
        None => Ok(()),
        Some(format) => Err(io::Error::other(format!(
            "this is {format} table, whose files include deleted rows; export it as plain Parquet"
        ))),
    }
}

fn versioned_format(folder: &Path) -> Option<&'static str> {
    let metadata = folder.join("metadata").read_dir();
    let mut metadata = metadata.into_iter().flatten().flatten();
    if folder.join("_delta_log").is_dir() {
        Some("a Delta")
    } else if folder.join(".hoodie").is_dir() {
        Some("a Hudi")
    } else {
        let is_log = |name: &str| name.contains(".metadata.json");
        (metadata.any(|file| is_log(&file.file_name().to_string_lossy()))).then_some("an Iceberg")
    }
}

/// A key by which runs of digits sort as numbers.
fn in_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = (name.as_bytes()).chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let digits = |run: &[u8]| run.iter().filter(|byte| byte.is_ascii_digit()).count();
    runs.map(|run| (digits(run), run.to_vec())).collect()
}

/// The columns that folders such as `year=2024` give to a `file` below `top`.
pub(super) fn keys(top: &Path, file: &Path) -> Vec<(String, String)> {
    let folders = file.parent().and_then(|path| path.strip_prefix(top).ok());
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let pairs = folders.into_iter().flatten();
    let pairs = pairs.filter_map(|name| name.to_str()?.split_once('='));
    (pairs.map(|(key, value)| (decoded(key), decoded(value)))).collect()
}
