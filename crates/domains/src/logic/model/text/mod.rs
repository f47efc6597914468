//! A model as a person reads it.

mod amounts;
pub(super) mod entries;
mod grid;
mod lines;
mod sheet;
pub(super) mod wrap;

pub use lines::{Line, Subject};
pub use sheet::{Sheet, SheetPart, SheetRow};
