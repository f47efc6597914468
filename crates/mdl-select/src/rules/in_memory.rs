//! Rows that are all in one table.

use super::errand::{Errand, Proposal};
use super::interrupted::{Interrupted, Pulse};
use super::loss::Loss;
use super::question::{Answers, Query};
use super::rows::Rows;
use super::shard::Shard;
use super::space::{Binning, Space};
use super::table::Table;
use super::thinning::Thinning;

/// The [`Rows`] of a [`Table`].
#[derive(Debug)]
pub struct InMemory<'a> {
    table: &'a Table,
    binnings: Vec<Binning>,
    loss: &'a dyn Loss,
    shard: Option<Shard>,
}

impl<'a> InMemory<'a> {
    /// The rows of `table`, for a search with this `space` and `loss`.
    pub fn new(table: &'a Table, space: &Space, loss: &'a dyn Loss) -> Self {
        Self {
            table,
            binnings: space.binnings(),
            loss,
            shard: None,
        }
    }
}

impl Rows for InMemory<'_> {
    fn count(&self) -> u64 {
        self.table.labels().len() as u64
    }

    fn run(
        &mut self,
        errand: &Errand,
        space: &Space,
        pulse: &mut Pulse<'_>,
    ) -> Result<Vec<Proposal>, Interrupted> {
        errand.run(space, &self.table.excerpt(errand.thinning), pulse)
    }

    fn answer(&mut self, query: Query) -> Result<Answers, Interrupted> {
        self.shard
            .take_if(|shard| shard.thinning() != query.thinning);
        let (binnings, loss, table) = (&self.binnings, self.loss, self.table);
        let shard = self.shard.get_or_insert_with(|| match query.thinning {
            Thinning::NONE => {
                table.as_part(|part| Shard::new(binnings, loss, part, Thinning::NONE))
            }
            thinning => Shard::of_excerpt(binnings, loss, table.excerpt(thinning), thinning),
        });
        Ok(shard.answer(&query, &self.table.values()))
    }
}
