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

/// Puts a `question` to every partition, and gives the contents of the reply that it must have.
pub(super) fn put<T: TryFrom<Reply>>(ask: &mut Asker<'_>, question: Ask) -> Result<T, Interrupted> {
    contents(ask(&Request(question)).map_err(Interrupted::Unanswered)?.0)
}

fn contents<T: TryFrom<Reply>>(reply: Reply) -> Result<T, Interrupted> {
    T::try_from(reply).map_err(|_| Interrupted::Unanswered(LearnError::mismatch().to_string()))
}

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
        let asked = Ask::Draft(
            self.layout.clone(),
            thinning,
            space.clone(),
            settings.clone(),
        );
        Ok(*put::<Box<Draft>>(self.ask, asked)?)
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
        let asked = Ask::Errand(self.layout.clone(), errand.clone(), space.clone());
        match put(self.ask, asked)? {
            // The rows of a single table are here already, where the errand can be stopped.
            Reply::Excerpt(excerpt) => errand.run(space, &excerpt, pulse),
            reply => contents(reply),
        }
    }

    fn answer(&mut self, query: Query) -> Result<Answers, Interrupted> {
        let is_first = !std::mem::replace(&mut self.has_sent_layout, true);
        let asked = |with_layout: bool| Ask::Sums {
            search: self.search,
            layout: with_layout.then(|| Arc::clone(self.layout)),
            query: query.clone(),
        };
        match put(self.ask, asked(is_first))? {
            Reply::NeedsLayout => put(self.ask, asked(true)),
            reply => contents(reply),
        }
    }
}
