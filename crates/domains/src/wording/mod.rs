//! Results in words. A result is worded once, as a [`Document`]. The terminal, the page and the
//! notebook only render it.

mod axis;
mod chart;
mod document;
mod span;
mod table;

pub use axis::{Axis, Unit};
pub use chart::{Chart, Series, Shape};
pub use document::{Block, Confusion, Document, Figure, Medium};
pub use span::{Ink, Look, Span, Tone, bad, bold, dim, good, plain, safe, warn};
pub use table::Table;
