//! The envelope around every saved file: its format, version and kind.

use std::fmt::{self, Display};
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::quoted;
use crate::{Error, Result, Source, limits, write_file};

/// The version of the format that this release writes. It opens this one and all earlier ones.
pub const VERSION: u64 = 3;
const FORMAT: &str = "weigh";
/// How a fleet's state begins, which is a database and has its envelope inside.
pub(super) const DATABASE_MARK: &[u8] = b"redb\x1a";

/// What a saved file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Rules learned from a table or a stream.
    TableModel,
    /// Daily load curves.
    Profile,
    /// A stream learner, to be resumed.
    StreamState,
    /// A learner of load curves, to be resumed.
    ProfileState,
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TableModel => "a table model",
            Self::Profile => "a load profile",
            Self::StreamState => "the state of `weigh stream`",
            Self::ProfileState => "the state of `weigh profile`",
        })
    }
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    format: &'static str,
    version: u64,
    kind: Kind,
    content: &'a T,
}

/// What [`save`] would write. Models are indented, for people to read; states are not.
pub fn to_bytes<T: Serialize>(kind: Kind, content: &T) -> Result<Vec<u8>> {
    let envelope = Envelope {
        format: FORMAT,
        version: VERSION,
        kind,
        content,
    };
    let bytes = match kind {
        Kind::TableModel | Kind::Profile => serde_json::to_vec_pretty(&envelope),
        Kind::StreamState | Kind::ProfileState => serde_json::to_vec(&envelope),
    };
    let name = format!("cannot save {kind}");
    let mut bytes = bytes.map_err(|error| Error::new(&name, error))?;
    bytes.push(b'\n');
    check_size(&name, bytes.len() as u64)?;
    Ok(bytes)
}

/// Saves `content` at `path`, atomically.
pub fn save<T: Serialize>(path: impl AsRef<Path>, kind: Kind, content: &T) -> Result<()> {
    write_file(path, to_bytes(kind, content)?)
}

/// A saved file whose envelope has been checked.
#[derive(Clone, Debug)]
pub struct Saved {
    pub(super) name: String,
    json: String,
    /// The version of the format that it was saved in, which decides the type of its content.
    pub version: u64,
    /// What it holds.
    pub kind: Kind,
}

impl Saved {
    /// Opens the file at `path`; `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (name, bytes) = read(path)?;
        Self::from_bytes(&name, bytes)
    }

    /// Opens the contents of a file, which messages will call `name`.
    pub fn from_bytes(name: &str, bytes: impl AsRef<[u8]>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Label {
            format: Option<String>,
            version: Option<u64>,
            kind: Option<String>,
        }
        check_size(name, bytes.as_ref().len() as u64)?;
        // An editor or a shell may have added a byte-order mark, or made it UTF-16.
        let (json, _, malformed) = encoding_rs::UTF_8.decode(bytes.as_ref());
        let foreign = || Error::new(name, "this is not a model or a state saved by weigh");
        if json.trim().is_empty() {
            return Err(damaged(name, "it is empty"));
        } else if !json.trim_start().starts_with('{') {
            return Err(foreign());
        } else if malformed {
            return Err(damaged(name, "it is not UTF-8"));
        }
        let label: Label = serde_json::from_str(&json).map_err(|error| damaged(name, error))?;
        if label.format.as_deref() != Some(FORMAT) {
            return Err(foreign());
        }
        let (version, kind) = match (label.version, label.kind) {
            (Some(version @ 1..=VERSION), Some(kind)) => (version, kind),
            (Some(version), _) if version > VERSION => {
                let why = format!(
                    "a newer weigh saved this, in format version {version}, and this one reads up \
                     to version {VERSION}; update weigh"
                );
                return Err(Error::new(name, why));
            }
            _ => return Err(damaged(name, "its version or its kind is missing")),
        };
        let kind = serde_json::from_value(kind.as_str().into()).map_err(|_| {
            let why =
                "is no kind that this weigh knows: the file is damaged, or a newer weigh saved it";
            Error::new(name, format!("{} {why}", quoted(&kind)))
        })?;
        Ok(Self {
            name: name.into(),
            json: json.into_owned(),
            version,
            kind,
        })
    }

    /// The content, which must be of this `kind`. `T` checks itself as it is deserialized.
    pub fn load<T: DeserializeOwned>(&self, kind: Kind) -> Result<T> {
        #[derive(Deserialize)]
        struct Content<T> {
            content: T,
        }
        if kind != self.kind {
            let why = format!("this is {}, not {kind}", self.kind);
            return Err(Error::new(&self.name, why));
        }
        let read = serde_json::from_str::<Content<T>>(&self.json);
        Ok(read.map_err(|error| damaged(&self.name, error))?.content)
    }
}

/// What messages call the file at `path`, and its contents.
pub(super) fn read(path: impl AsRef<Path>) -> Result<(String, Vec<u8>)> {
    let source = Source::path(&path);
    let name = source.name();
    check_size(name, path.as_ref().metadata().map_or(0, |file| file.len()))?;
    let mut bytes = Vec::new();
    let mut reader = source.open()?.reader.take(limits::SAVED_BYTES as u64 + 1);
    (reader.read_to_end(&mut bytes)).map_err(|error| Error::io(name, error))?;
    check_size(name, bytes.len() as u64)?;
    if bytes.starts_with(DATABASE_MARK) {
        let kind = Kind::ProfileState;
        let why = format!("this is {kind}, which only that command opens");
        return Err(Error::new(name, why));
    }
    Ok((name.into(), bytes))
}

fn check_size(name: &str, bytes: u64) -> Result<()> {
    if bytes > limits::SAVED_BYTES as u64 {
        let limit = limits::SAVED_BYTES >> 20;
        let why = format!("larger than the limit of {limit} MiB for a model or a state");
        return Err(Error::new(name, why));
    }
    Ok(())
}

pub(super) fn damaged(name: &str, why: impl Display) -> Error {
    let (why, advice) = (why.to_string(), "restore it from a copy, or learn it again");
    Error::new(name, format!("the file is damaged ({why:.300}); {advice}"))
}
