//! Results in words. A result is worded once, as an [`Account`], and each front end only renders it.

mod account;
mod span;
mod table;

pub use account::{Account, Block};
pub use span::{Span, Tone, bad, bold, dim, good, plain, safe, warn};
pub use table::Table;
