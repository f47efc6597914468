//! A model in use, weighed on new rows: whether it keeps its promise, and which columns have drifted.

mod amounts;
mod classes;
mod drift;
mod order;
mod parts;
mod profile;
mod promise;
mod refit;
mod report;
mod sample;
mod tally;
mod units;

pub use amounts::ErrorRecord;
pub use classes::ClassRecord;
pub use drift::{Drift, DriftKind};
pub use learner_schema::{Breach, Finding};
pub use parts::{Division, PartRecord};
pub use promise::Promise;
pub use report::{Checked, TargetRecord};
pub use tally::{Check, CheckError};
