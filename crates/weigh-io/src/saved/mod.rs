//! Saved models and states: JSON in an envelope that says what it holds.
//!
//! ```json
//! { "format": "weigh", "version": 3, "kind": "table-model", "content": { } }
//! ```
//!
//! Each kind has a module with the type of its content, and the migrations from earlier versions.

mod envelope;
mod meters;
mod model;
mod stream;

pub use envelope::{Kind, Saved, VERSION, save, to_bytes};
pub(crate) use meters::{FleetState, Head};
pub use meters::{Habits, SavedProfiles};
pub use model::{ModelFile, SavedModel};
pub use stream::{Diverged, SavedStream, Seen, Written};
