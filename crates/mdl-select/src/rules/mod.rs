//! Rule lists and scorecards, chosen by Q.
//!
//! The caller describes its attributes as a [`Space`] and its labels by a [`Loss`], and supplies
//! the rows, most simply as a [`Table`] that is [`InMemory`]. [`learn`] grows a scorecard and a rule
//! list, and keeps the better. The [`Description`] that it returns predicts and prints, as the
//! crate's front page shows. For rows in several places, see [`cluster`].

mod amounts;
mod beam;
mod card;
mod choice;
mod classes;
pub mod cluster;
mod decimal;
mod description;
mod directions;
mod errand;
mod feature;
mod in_memory;
mod interrupted;
mod kernel;
mod knots;
mod list;
mod loss;
mod ordered;
mod pair;
mod predict;
mod prices;
mod question;
mod revise;
mod row_loss;
mod rows;
mod scorecard;
mod screening;
mod search;
mod segments;
mod settings;
mod shard;
mod space;
mod split;
mod stages;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod thinning;
mod tuning;

pub use amounts::{Amounts, Counts, Effects};
pub use classes::{Classes, POINTS_PER_BIT};
pub use decimal::shortest_decimal;
pub use description::{
    Description, Length, Line, Nearest, Outcome, Rule, RuleList, Scorecard, Segments, Step,
};
pub use directions::{Direction, Directions};
pub use feature::{Conjunction, Cut, Feature, Literal, MAX_LEVELS, Ramp, RampKind, Test};
pub use in_memory::InMemory;
pub use interrupted::Interrupted;
pub use loss::{
    Baseline, Label, Labels, LevelFit, Likelihood, Lists, Loss, Noise, SegmentLevels, Start, Total,
};
pub use ordered::{Ordered, Shape};
pub use pair::Pair;
pub use row_loss::{RowCost, RowLoss};
pub use screening::screen;
pub use search::Observer;
pub use settings::{Effort, Form, Settings};
pub use space::{Attribute, Space};
pub use stages::{cut_back, learn, learn_observed, unobserved};
pub use table::{Column, Derive, Table, Values};
pub use text::Names;
