//! A model as a person reads it.

mod amounts;
pub(in crate::logic) mod entries;
mod grid;
mod lines;
mod sheet;
pub(super) mod target;
pub(in crate::logic) mod wrap;

pub use lines::{Line, Subject};
pub use sheet::{Sheet, SheetPart, SheetRow};
