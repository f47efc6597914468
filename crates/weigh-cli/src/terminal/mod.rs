//! Everything that reaches a terminal or a pipe. Text is made safe here, as it is printed.

mod message;
mod output;
mod progress;

pub use message::{as_option, error, event, note, notes, warning, warnings};
pub use output::Output;
pub use progress::Progress;
pub use weigh::wording::{dim, safe};
