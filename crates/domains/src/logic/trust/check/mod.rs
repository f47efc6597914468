//! A model in use, weighed on new rows: whether it keeps its promise, and which columns have drifted.
//!
//! A model promises two figures: its accuracy and its skill, or for amounts its coverage and its mean
//! error. Each is followed by an anytime test at half of the risk, and the promise is broken if either
//! fails. Drift, and the refit of `--out`, work on a sample of the rows.

mod amounts;
mod classes;
mod drift;
mod durations;
mod error;
mod history;
mod order;
pub(super) mod outside;
mod parts;
mod profile;
mod promise;
mod ranking;
mod refit;
mod report;
mod sample;
mod tally;
mod tracked;
mod tuning;
mod units;

pub use amounts::ErrorRecord;
pub use classes::ClassRecord;
pub use drift::{Drift, DriftKind};
pub use durations::EventRecord;
pub use error::CheckError;
pub use learner_schema::{Breach, Finding};
pub use outside::Outside;
pub use parts::{Division, PartRecord};
pub use promise::Promise;
pub use report::{Checked, TargetRecord};
pub use tally::Check;
pub use tracked::{Shortfall, Standing};
