//! How far a model of amounts can be trusted.

mod figures;
mod margins;
mod pilot;
mod suspects;
mod totals;
mod widenings;

pub use self::figures::{AmountFigures, AmountPerformance};
pub(in crate::logic) use self::margins::{Errors, Stretch};
pub(in crate::logic) use self::pilot::Pilot;
pub use self::suspects::SuspectAmount;
pub use self::totals::{RateBand, Totals};
