//! A search of rows that are held in several places.
//!
//! The search sees rows only through the sums that a [`Query`] asks for. To serve it from several
//! places, implement [`Rows`]: let a [`Shard`] answer each query in each place, and add up their
//! [`Answers`]. Queries and answers can be serialised, and none depends on an earlier one, so a
//! place that is lost can be rebuilt from its rows.
//!
//! Two kinds of work take many rounds on few rows, and are better done on a [`Thinning`] of the
//! rows that is gathered in one place: the first stages of a search, which make a [`Draft`], and
//! the [`Errand`]s that propose small lists and trees.

pub use super::errand::{Errand, Proposal};
pub use super::interrupted::Pulse;
pub use super::question::{Answers, Query};
pub use super::rows::Rows;
pub use super::shard::Shard;
pub use super::space::Binning;
pub use super::stages::Draft;
pub use super::table::Part;
pub use super::thinning::Thinning;
