//! A table model in a file.

use std::path::Path;

pub use weigh_io::saved::SavedModel;
use weigh_io::saved::{Kind, ModelFile, SavedProfiles};

use crate::failure::Failure;

/// What `predict` and `show` take.
pub enum AnyModel {
    Table(Box<SavedModel>),
    Profiles(SavedProfiles),
}

impl AnyModel {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        Ok(match ModelFile::open(path)? {
            ModelFile::Other(saved) if saved.kind() == Kind::Profile => {
                Self::Profiles(saved.load(Kind::Profile)?)
            }
            file => Self::Table(file.table()?.into()),
        })
    }
}
