//! The search's side of the messages: rows that are reached by asking their partitions.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use mdl_select::rules::cluster::{Answers, Draft, Errand, Proposal, Pulse, Query, Rows};
use mdl_select::rules::{Interrupted, Settings, Space};

use super::error::LearnError;
use super::layout::Layout;
use super::partition::{Answer, Ask, Reply, Request};

/// Puts a request to every partition, and gives their merged answer.
pub(super) type Asker<'a> = dyn FnMut(&Request) -> Result<Answer, String> + 'a;

pub(super) struct Remote<'a, 'b> {
    layout: &'a Arc<Layout>,
    ask: &'a mut Asker<'b>,
    /// It tells this search from others that the partitions have answered.
    search: u64,
    has_sent_layout: bool,
}

impl<'a, 'b> Remote<'a, 'b> {
    pub fn new(layout: &'a Arc<Layout>, ask: &'a mut Asker<'b>) -> Self {
        Self {
            layout,
            ask,
            search: RandomState::new().hash_one(()),
            has_sent_layout: false,
        }
    }

    /// Has the first stages of the search done in one place, which takes one round.
    pub fn draft(&mut self, space: &Space, settings: &Settings) -> Result<Draft, LearnError> {
        let Some(thinning) = Draft::thinning(space, self.count(), self.layout.loss(), settings)
        else {
            return Ok(Draft::default());
        };
        let request = Request(Ask::Draft {
            layout: Arc::clone(self.layout),
            thinning,
            space: space.clone(),
            settings: settings.clone(),
        });
        match (self.ask)(&request).map_err(LearnError::Partitions)? {
            Answer(Reply::Draft(draft)) => Ok(*draft),
            _ => Err(LearnError::mismatch()),
        }
    }
}

impl Rows for Remote<'_, '_> {
    fn count(&self) -> u64 {
        self.layout.partition_rows.iter().sum()
    }

    fn run(
        &mut self,
        errand: &Errand,
        space: &Space,
        pulse: &mut Pulse<'_>,
    ) -> Result<Vec<Proposal>, Interrupted> {
        let request = Request(Ask::Errand {
            layout: Arc::clone(self.layout),
            errand: errand.clone(),
            space: space.clone(),
        });
        match (self.ask)(&request).map_err(Interrupted::Unanswered)? {
            Answer(Reply::Proposals(proposals)) => Ok(proposals),
            // The rows of a single table are here already, where the errand can be stopped.
            Answer(Reply::Excerpt(excerpt)) => errand.run(space, &excerpt, pulse),
            _ => Err(Interrupted::Unanswered(LearnError::mismatch().to_string())),
        }
    }

    fn answer(&mut self, query: Query) -> Result<Answers, Interrupted> {
        let mut ask = |with_layout: bool| {
            let request = Request(Ask::Sums {
                search: self.search,
                layout: with_layout.then(|| Arc::clone(self.layout)),
                query: query.clone(),
            });
            (self.ask)(&request).map_err(Interrupted::Unanswered)
        };
        let Answer(reply) = match ask(!self.has_sent_layout)? {
            Answer(Reply::NeedsLayout) => ask(true)?,
            answer => answer,
        };
        self.has_sent_layout = true;
        match reply {
            Reply::Sums(answers) => Ok(answers),
            _ => Err(Interrupted::Unanswered(LearnError::mismatch().to_string())),
        }
    }
}
