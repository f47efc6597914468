//! A description of a table's target, which predicts and can be printed.

pub(super) mod amounts;
mod bound;
pub(super) mod card;
mod check;
pub(super) mod costs;
pub(super) mod curve;
pub(super) mod description;
mod durations;
mod error;
pub(super) mod formula;
pub(super) mod kept;
pub(super) mod list;
pub(super) mod notation;
mod predict;
mod prediction;
mod reasons;
mod saved;
mod scale;
pub(super) mod slope;
mod tally;
mod target;
#[cfg(test)]
pub(super) mod tests;
mod typical;
mod widening;
pub(super) mod word;

pub use amounts::{Amounts, Effects, Estimate, Law, Margin, Margins, Widening, tidy};
pub(super) use amounts::{margin_unit, power_below, to_step};
pub(super) use bound::BLOCK;
pub use bound::{BoundModel, Cursor, LentColumn, PredictError, Predictions};
pub(super) use card::points_of;
pub use card::{Choice, Link, Odds, Points, Scorecard, Shape, Term};
pub(super) use costs::costs_by_class;
pub use curve::{Curve, Ramp};
pub use description::{Body, Model, ModelForm};
pub use durations::{Durations, Hazard};
pub use error::ModelError;
pub use list::{Rule, RuleList, Verdict};
pub use notation::{DateOrder, Notation};
pub use prediction::Prediction;
pub use reasons::{BoundReasons, Reason, Reasons};
pub use scale::Scale;
pub use slope::{Per, Slope};
pub(super) use tally::{Descriptor, Facts, Tally};
pub use target::Target;
pub use typical::Typical;
