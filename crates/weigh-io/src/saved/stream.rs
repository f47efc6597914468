//! The state of a stream, in a file or in a pickle.

mod seen;
mod version_1;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use weigh::logic::stream::Stream;

pub use self::seen::{Diverged, Seen};
use super::envelope::{Kind, Saved, damaged, to_bytes};
use crate::Result;

/// The content of a [`Kind::StreamState`]: a learner, and what the next run must know of its inputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedStream {
    /// The learner.
    pub stream: Stream,
    /// The columns that were left out. A run that forgets to say so must not learn from them.
    pub ignored: Vec<String>,
    /// The column that names each row, if there is one.
    #[serde(default)]
    pub id: Option<String>,
    /// The [`Options::missing`](crate::Options::missing) that the rows were read with.
    pub missing: Option<Vec<String>>,
    /// Whether they were read with [`Options::keep_case`](crate::Options::keep_case).
    #[serde(default)]
    pub keep_case: bool,
    /// The [`Intake::units`](crate::cell::Intake::units) of its columns.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub units: BTreeMap<String, String>,
    /// The inputs that it has learned from.
    pub seen: Seen,
    /// The log of its predictions, if there is one.
    pub predictions: Option<Written>,
}

/// How much of a log belongs to the rows that a state has seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Written {
    /// The log's full path.
    pub path: String,
    /// Its length when the state was saved.
    pub bytes: u64,
}

impl SavedStream {
    /// The state of a `stream` that has read no file.
    pub fn new(stream: Stream) -> Self {
        Self {
            stream,
            ignored: Vec::new(),
            id: None,
            missing: None,
            keep_case: false,
            units: BTreeMap::new(),
            seen: Seen::default(),
            predictions: None,
        }
    }

    /// The state in a `saved` file of any version.
    pub fn load(saved: &Saved) -> Result<Self> {
        if saved.version > 1 {
            return saved.load(Kind::StreamState);
        }
        let mut state = saved.load(Kind::StreamState)?;
        let name = &saved.name;
        version_1::migrate(&mut state).ok_or_else(|| damaged(name, "a part of it is missing"))?;
        serde_json::from_value(state.into()).map_err(|error| damaged(name, error))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        to_bytes(Kind::StreamState, self)
    }
}
