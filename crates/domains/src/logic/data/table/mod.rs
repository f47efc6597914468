//! Typed columns, and the ways in which rules read them.

mod columns;
mod far_codes;
mod field;
mod limits;
mod rarity;
mod reading;
pub mod spelling;
pub mod time;
pub(in crate::logic) mod words;

pub use columns::{Categories, Cell, Column, Kind, Meaning, Table, TableError, Values};
pub(in crate::logic) use far_codes::far_codes;
pub use field::{Field, Misfit};
pub(in crate::logic) use rarity::Rarity;
pub use reading::{Cycle, Reading};
