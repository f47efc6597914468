//! A model as it is stored: in a file, a stream's state, a pickle or a request to a cluster.
//!
//! The stored types are the format, so the model's own can change freely. Those of version 1 are
//! still read, and no tag of theirs has another meaning in version 2.

mod version_1;
mod version_2;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::version_2::Stored;
use super::description::Model;

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        (Stored::deserialize(deserializer)?.try_into()).map_err(serde::de::Error::custom)
    }
}
