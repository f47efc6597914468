//! How far a model of amounts can be trusted.

mod account;
mod figures;
mod margins;
mod pilot;
mod suspects;

pub use self::figures::AmountFigures;
pub(in crate::logic) use self::margins::{Errors, TrialMargins};
pub(in crate::logic) use self::pilot::Pilot;
pub use self::suspects::SuspectAmount;
