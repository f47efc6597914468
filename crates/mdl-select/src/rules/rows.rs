//! Rows, as a search sees them. Every answer is a sum over rows, and no query depends on an
//! earlier one, so the rows can be in any number of places and a lost place can be rebuilt.

use super::errand::{Errand, Proposal};
use super::interrupted::{Interrupted, Pulse};
use super::question::{Answers, Query};
use super::space::Space;

/// Rows that answer queries.
pub trait Rows {
    /// How many there are.
    fn count(&self) -> u64;

    /// The sum of `Shard::answer` over all parts of the rows.
    fn answer(&mut self, query: Query) -> Result<Answers, Interrupted>;

    /// Gathers the rows that `errand` needs in one place, and [runs](Errand::run) it there. Rows
    /// that cannot be gathered propose nothing, and are searched by their sums alone.
    fn run(
        &mut self,
        _errand: &Errand,
        _space: &Space,
        _pulse: &mut Pulse<'_>,
    ) -> Result<Vec<Proposal>, Interrupted> {
        Ok(Vec::new())
    }
}
