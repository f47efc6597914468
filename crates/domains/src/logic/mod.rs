//! Readable rules over tables of numbers, categories and empty cells.

mod export;
mod formula;
pub mod learn;
mod model;
pub mod stream;
mod table;
mod trust;

pub use export::Notation;
pub use formula::{Decimal, Formula, ParseError, Test, Word};
pub use model::*;
pub use table::{
    Categories, Cell, Column, Field, Kind, Meaning, Misfit, Reading, Table, TableError, Values,
    spelling, time,
};
pub use trust::*;
