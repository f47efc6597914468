//! What a cell means, whether it comes from a file, from Arrow or from a stream of named cells.

mod judge;
mod spellings;

pub use judge::Judge;
pub use spellings::Spellings;
