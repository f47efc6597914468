//! How rows become independent trials, and what those show about a mean.
//!
//! Every bound counts trials, and rows that err together are fewer trials than rows. There are three
//! ways to count them.
//!
//! | the rows | type | a bound holds |
//! | --- | --- | --- |
//! | are all at hand, each with its unit | [`FixedSample`] | for new units like these, if it is read once |
//! | keep coming | [`Series`] | however often it is read |
//! | were predicted period by period, each from its past | [`Backtest`] | for the next period |

mod backtest;
pub(crate) mod estimate;
mod fixed;
mod series;
mod tuning;

pub use backtest::Backtest;
pub use estimate::Estimate;
pub use fixed::{Caution, FixedSample, OneLook, Score};
pub use series::{Dependence, Group, Groups, Scale, Series};
