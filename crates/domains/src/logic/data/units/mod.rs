//! Which rows err together, and so count as one trial: the visits of a patient, a row and its
//! copies, a stretch of time. Units decide the folds, the bounds, and how much the labels weigh in Q.

mod assigned;
mod detect;
mod fixed;
mod groups;
mod hints;
mod keys;
mod leaks;
mod link;
pub(in crate::logic) mod names;
mod near;
mod order;
mod overlap;
mod pairs;
mod ranked;
mod signal;
mod summary;
mod survey;
mod tuning;

pub use assigned::Units;
pub(in crate::logic) use groups::{is_within_share, scramble};
pub use hints::{HintError, Hints};
pub(in crate::logic) use overlap::repeats;
pub(in crate::logic) use signal::Signal;
pub(in crate::logic) use summary::listed;
pub use summary::{Relation, UnitSummary};
pub(in crate::logic) use survey::{Sampling, Survey};
