//! A description of a table's classes, which predicts and can be printed.

mod amounts;
mod bound;
mod card;
mod check;
mod costs;
mod curve;
mod description;
mod list;
mod notation;
mod predict;
mod rules_text;
mod saved;
mod tally;
#[cfg(test)]
pub(super) mod tests;
mod text;
mod typical;

pub use amounts::{Amounts, Effects, Estimate, Margin, Margins, tidy};
pub(super) use amounts::{margin_unit, power_below, to_step};
pub(super) use bound::{BLOCK, WORD, bits};
pub use bound::{BoundModel, Cursor, LentColumn, PredictError, Predictions, Reason};
pub(super) use card::points_of;
pub use card::{Choice, Link, Odds, Points, Scorecard, Shape, Term};
pub use check::ModelError;
pub(super) use costs::costs_by_class;
pub use curve::{Curve, Ramp};
pub use description::{Body, Model, ModelForm};
pub use list::{Rule, RuleList, Verdict};
pub use notation::{DateOrder, Notation};
pub use predict::Prediction;
pub(super) use tally::{Descriptor, Facts, Tally};
pub use text::{Line, Sheet, SheetPart, SheetRow, Subject};
pub use typical::Typical;
