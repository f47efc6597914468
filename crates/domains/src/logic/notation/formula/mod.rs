//! Formulas as text, and back.

mod parse;
mod print;
mod scan;

pub(super) use parse::{Name, Parser};
pub(super) use print::{Threshold, Vocabulary};
pub use scan::ParseError;
pub(super) use scan::{Parsed, Scanner};
