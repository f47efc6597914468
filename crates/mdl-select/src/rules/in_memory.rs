//! Rows that are all in one table.

use super::errand::{Errand, Proposal, Pulse};
use super::loss::Loss;
use super::rows::{Answers, Interrupted, Query, Rows, Thinning};
use super::sample::Sample;
use super::space::{Binning, Space};
use super::table::Table;

/// The [`Rows`] of a [`Table`].
#[derive(Debug)]
pub struct InMemory<'a> {
    table: &'a Table,
    binnings: Vec<Binning>,
    loss: &'a dyn Loss,
    sample: Option<Sample>,
}

impl<'a> InMemory<'a> {
    /// The rows of `table`, for a search with this `space` and `loss`.
    pub fn new(table: &'a Table, space: &Space, loss: &'a dyn Loss) -> Self {
        Self {
            table,
            binnings: space.binnings(),
            loss,
            sample: None,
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
        self.sample
            .take_if(|sample| sample.thinning() != query.thinning);
        let (binnings, loss, table) = (&self.binnings, self.loss, self.table);
        let sample = self.sample.get_or_insert_with(|| match query.thinning {
            Thinning::NONE => {
                table.as_part(|part| Sample::new(binnings, loss, part, Thinning::NONE))
            }
            thinning => Sample::of_excerpt(binnings, loss, table.excerpt(thinning), thinning),
        });
        Ok(sample.answer(&query, &self.table.values()))
    }
}
