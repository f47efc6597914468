//! Load profiles and the states of fleets, in files.
//!
//! The types here are the format. They change only with the format's version, and whatever the
//! learner renames or retunes is converted on the way.

mod database;
mod mirror;
mod profiles;
mod proposals;
mod record;
mod version_1;

pub(crate) use database::{FleetState, Head};
pub use profiles::{Habits, SavedProfiles};
