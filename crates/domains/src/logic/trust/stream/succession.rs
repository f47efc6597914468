//! Letting the rules that a search has found into the race.

use std::ops::ControlFlow;

use learner_schema::{Candidate, Entry, Id};

use super::description::{Description, Predictor, Rules};
use super::history::{Event, EventKind};
use super::search::{Found, Search};
use super::settings::StreamError;
use super::state::Stream;
use crate::logic::Cell;
use crate::logic::learn::search::Form;

impl Stream {
    /// Scores the descriptions on a row, learns from it, and says what happened. A short row ends
    /// in empty cells.
    pub fn learn_one(&mut self, row: &[Cell<'_>], label: &str) -> Result<&[Event], StreamError> {
        self.take_one(row, label)?;
        Ok(self.search_if_due())
    }

    /// Makes the search that is due, if one is, and says what has happened since the latest label came.
    pub fn search_if_due(&mut self) -> &[Event] {
        let search = self.due_search();
        if let Some(found) = search.and_then(|search| search.run(&|| ControlFlow::Continue(()))) {
            self.race_with(found);
        }
        &self.events
    }

    /// Whether a search for better rules is due.
    pub fn is_search_due(&self) -> bool {
        self.race.family().is_due()
    }

    /// The search for better rules that is due now, if one is.
    pub fn due_search(&self) -> Option<Search> {
        let proposer = Some(self.race.family()).filter(|proposer| proposer.is_due())?;
        let (leader, mut settings) = (self.leader(), self.settings);
        if settings.form == Form::Auto && proposer.has_settled_on_a_card(leader.hypothesis()) {
            settings.form = Form::Scorecard;
        }
        Some(Search {
            window: proposer.window.clone(),
            settings,
            part: proposer.part(leader),
        })
    }

    /// Lets the rules that its search has `found` into the race, and says what happened.
    pub fn adopt(&mut self, found: Found) -> &[Event] {
        self.events.clear();
        self.race_with(found);
        &self.events
    }

    fn race_with(&mut self, found: Found) {
        let (proposer, leader) = (self.race.family(), self.leader());
        let recalled = proposer.recall(leader.hypothesis());
        let informed = (leader.hypothesis().conditions() > 0).then(|| leader.id());
        let reads_past = leader.hypothesis().reads_past();
        self.race.family_mut().schedule(informed, reads_past);

        let recalled = recalled.and_then(|rules| self.admit(rules));
        found.of_part.and_then(|rules| self.admit(rules));
        let plain = found.plain.and_then(|rules| self.admit(rules));
        let newcomer = plain.and_then(|id| self.race.field().get(id));
        let (proposer, incumbent) = (self.race.family(), self.for_tables());
        let errs_less = |newcomer: &&Entry<Description>| {
            let (wins, losses) = proposer.compare(newcomer.hypothesis(), incumbent.hypothesis());
            wins > losses
        };
        let newcomer = newcomer.or(self.baseline(Predictor::Commonest));
        let stand_in = newcomer.filter(errs_less).unwrap_or(incumbent).id();
        self.race.family_mut().stand_in = Some(stand_in);
        let with_past = found.with_past.and_then(|rules| self.admit(rules));

        // Waiting for a duel would cost most where rows are few: at the start, and after a change.
        for id in [recalled, plain, with_past].into_iter().flatten() {
            let (proposer, leader) = (self.race.family(), self.leader().hypothesis());
            let is_better =
                |entry: &Entry<_>| proposer.is_clearly_better(entry.hypothesis(), leader);
            if self.race.field().get(id).is_some_and(is_better) && self.race.prefer(id) {
                self.tell(EventKind::Preferred, id);
            }
        }
    }

    /// The entry that has these `rules`, which is a new one unless they are in the race already.
    fn admit(&mut self, mut rules: Rules) -> Option<Id> {
        if !rules.fits(self.window()) {
            return None;
        }
        let entries = self.race.field().entries();
        let is_alike = |entry: &&Entry<Description>| {
            (entry.hypothesis().rules()).is_some_and(|known| known.decides_as(&rules))
        };
        if let Some(id) = entries.iter().find(is_alike).map(Entry::id) {
            self.race.family_mut().recounts.insert(0, rules);
            return Some(id);
        }
        let before: Vec<Id> = entries.iter().map(Entry::id).collect();
        rules.admitted_after = self.rows();
        let id = self.race.admit(Candidate::new(Description::Rules(rules)));
        if let Some(left) = before
            .into_iter()
            .find(|&it| self.race.field().get(it).is_none())
        {
            self.tell(EventKind::Retired, left);
        }
        self.tell(EventKind::Admitted, id);
        Some(id)
    }
}
