//! A model as a person reads it.

pub(super) mod entries;
mod grid;
mod lines;
mod sheet;
mod target;
pub(super) mod wrap;

pub use lines::{Line, Subject};
pub use sheet::{Sheet, SheetPart, SheetRow};
