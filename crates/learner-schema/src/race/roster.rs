//! Who enters the field and who leaves it: Laird's steps 1 and 3.3.

use evidence_math::{Probability, Record, Runs};

use super::{Duel, Race};
use crate::standing::{is_clearly_above, plausible};
use crate::tuning::TURN;
use crate::{Candidate, Entry, Event, Family, Id, Retention, Retirement};

impl<F: Family> Race<F> {
    pub(super) fn introduce(&mut self, observer: &mut impl FnMut(Event<'_, F::Hypothesis>)) {
        if self.field.vacancies() == 0 && self.has_waiting() {
            self.displace(self.worst_after_its_turn(), observer);
        }
        let mut fresh = Vec::new();
        self.family.introduce(&self.field, &mut fresh);
        if !fresh.is_empty() {
            for candidate in fresh {
                self.seat(candidate, observer);
            }
            self.rank(observer);
        }
    }

    pub(super) fn seat(
        &mut self,
        Candidate { hypothesis, share }: Candidate<F::Hypothesis>,
        observer: &mut impl FnMut(Event<'_, F::Hypothesis>),
    ) -> Id {
        if self.field.vacancies() == 0 {
            self.displace(self.least_promising(), observer);
        }
        let id = Id(self.field.admitted);
        let entry = Entry {
            id,
            latency: self.family.latency(&hypothesis),
            hypothesis,
            admitted_at: self.field.examples,
            risk: self.budget.risk(share, self.rules.risk),
            record: Record::EMPTY,
            recent: Record::EMPTY,
            runs: Runs::default(),
            usual: (self.field.entries.first())
                .map_or_else(|| self.field.usual_dispersion(), |one| one.usual),
            last_error: None,
            endorsed_at: None,
            duel: Duel::default(),
        };
        observer(Event::Admitted(&entry));
        self.field.entries.push(entry);
        self.field.admitted += 1;
        id
    }

    fn displace(&mut self, at: Option<usize>, observer: &mut impl FnMut(Event<'_, F::Hypothesis>)) {
        if let Some(entry) = at.map(|at| self.field.entries.remove(at)) {
            observer(Event::Retired(&entry, Retirement::Displaced));
            self.family.retired(entry, Retirement::Displaced);
        }
    }

    /// Whether the family's list has a hypothesis that has not been admitted yet.
    fn has_waiting(&self) -> bool {
        self.family.nth(self.field.proposed()).is_some()
    }

    /// The entry that errs most among those that have had their turn, if they fill over half of the
    /// field. Hypotheses that are nearly alike are never shown to be worse than the leader, so
    /// without this they would keep the rest of the list out for ever.
    fn worst_after_its_turn(&self) -> Option<usize> {
        let entries = self.field.entries.iter().enumerate();
        let tried = entries.filter(|(_, entry)| {
            self.field.examples - entry.admitted_at >= TURN.saturating_add(entry.latency as u64)
        });
        if 2 * tried.clone().count() <= self.field.capacity {
            return None;
        }
        let rates = tried
            .filter(|(_, entry)| !self.is_protected(entry) && !self.is_wanted(entry))
            .map(|(at, entry)| (at, entry.recent.error_rate().unwrap_or(Probability::ONE)));
        rates.max_by_key(|&(_, rate)| rate).map(|(at, _)| at)
    }

    fn is_wanted(&self, entry: &Entry<F::Hypothesis>) -> bool {
        self.family.retain(entry, &self.field) == Some(true)
    }

    /// Whether the loop's own policies leave this entry alone.
    fn is_protected(&self, entry: &Entry<F::Hypothesis>) -> bool {
        [self.field.preferred, self.watch.watched()].contains(&Some(entry.id))
    }

    /// The entry whose error is greatest even at best. That spares newcomers.
    fn least_promising(&self) -> Option<usize> {
        let entries = self.field.entries.iter().enumerate();
        let prospects = entries.map(|(at, entry)| {
            let (at_best, _) = plausible(entry.recent, self.rules.risk);
            let may_go = (!self.is_protected(entry), !self.is_wanted(entry));
            (at, may_go, at_best)
        });
        let worst = prospects.max_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2)));
        worst.map(|(at, ..)| at)
    }

    pub(super) fn thin_out(&mut self, observer: &mut impl FnMut(Event<'_, F::Hypothesis>)) {
        let Some(leader) = self.preferred() else {
            return;
        };
        let risk = self.rules.risk;
        let (_, leader_at_worst) = plausible(leader.recent, risk);
        let bar = leader_at_worst.min(self.rules.target_error.map_or(1.0, |target| target.get()));
        let fails = |entry: &Entry<F::Hypothesis>| match self.rules.retention {
            Retention::Plausible => {
                (entry.duel.is_lost() || is_clearly_above(entry.recent, bar, risk))
                    && !self.is_protected(entry)
            }
            Retention::KeepAll => false,
            Retention::Laird { threshold, grace } => {
                entry.record.trials() >= f64::from(grace)
                    && !self.gauge.is_below(entry.recent, threshold)
            }
        };
        let mut leaving = Vec::new();
        for entry in &self.field.entries {
            match self.family.retain(entry, &self.field) {
                Some(false) => leaving.push((entry.id, Retirement::Dismissed)),
                None if fails(entry) => leaving.push((entry.id, Retirement::Failed)),
                _ => {}
            }
        }
        if leaving.is_empty() {
            return;
        }
        let listed = |entry: &mut Entry<F::Hypothesis>| {
            let place = leaving.binary_search_by_key(&entry.id, |&(id, _)| id);
            place.is_ok()
        };
        for (entry, &(_, reason)) in self.field.entries.extract_if(.., listed).zip(&leaving) {
            observer(Event::Retired(&entry, reason));
            self.family.retired(entry, reason);
        }
        self.rank(observer);
    }

    /// Whether nothing in the field can still reach the target, and nothing waits for a place.
    pub(super) fn is_exhausted(&self) -> bool {
        self.field.entries.iter().all(|entry| {
            self.rules.target_error.is_some_and(|target| {
                let is_out = |record| is_clearly_above(record, target.get(), self.rules.risk);
                is_out(entry.recent) && is_out(entry.recent.discounted(entry.dispersion()))
            })
        }) && !self.has_waiting()
    }
}
