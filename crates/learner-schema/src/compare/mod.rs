//! Weighs a fixed set of predictors, row by row: by whether they are right, or by any [`Measure`].
//!
//! Every statement stays valid however often it is looked at, so a comparison may stop at any row.
//!
//! ```
//! use learner_schema::compare::Comparison;
//! use learner_schema::{Probability, Risk};
//!
//! let min_accuracy = Probability::new(0.9)?;
//! let mut comparison = Comparison::new(["old", "new"], Some(min_accuracy), Risk::default())?;
//! for row in 1..=500 {
//!     comparison.observe(&[Some(row % 4 != 0), Some(row % 50 != 0)])?;
//! }
//! let board = comparison.leaderboard();
//! assert_eq!(board.endorsed.as_deref(), Some("new"));
//! assert_eq!(board.best.as_deref(), Some("new"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod comparison;
mod course;
mod findings;
mod leaderboard;
mod measure;
mod predictor;
mod tallies;
mod tolerance;

pub use comparison::Comparison;
pub use course::{Snapshot, Span};
pub use findings::{Milestone, MilestoneKind};
pub use leaderboard::{Duel, Leaderboard, Standing};
pub use measure::Measure;
pub use predictor::Verdict;
pub use tallies::Terms;
pub use tolerance::Tolerance;

pub use crate::detector::Decline;
