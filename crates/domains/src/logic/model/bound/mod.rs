//! A model matched to the columns of a table, and read 64 rows at a time.

mod binding;
mod cells;
mod cursor;
mod mask;
mod scoring;
mod stretches;

pub(in crate::logic) use binding::BLOCK;
pub use binding::{BoundModel, PredictError, Predictions};
pub use cursor::Cursor;
pub use stretches::LentColumn;
