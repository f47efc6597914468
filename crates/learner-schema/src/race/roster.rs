//! Who enters the field and who leaves it: Laird's steps 1 and 3.3.

use evidence_math::{Record, Runs};

use super::{Duel, Race};
use crate::standing::{Gate, is_clearly_above, plausible};
use crate::{Candidate, Entry, Event, Family, Id, Retention, Retirement};

impl<F: Family> Race<F> {
    pub(super) fn introduce(&mut self, observer: &mut impl FnMut(Event<'_, F::Hypothesis>)) {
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
        if self.field.vacancies() == 0
            && let Some(at) = self.least_promising()
        {
            let entry = self.field.entries.remove(at);
            observer(Event::Retired(&entry, Retirement::Displaced));
            self.family.retired(entry, Retirement::Displaced);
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
            gate: Gate::default(),
        };
        observer(Event::Admitted(&entry));
        self.field.entries.push(entry);
        self.field.admitted += 1;
        id
    }

    /// Whether the loop's own policies leave this entry alone.
    fn is_protected(&self, entry: &Entry<F::Hypothesis>) -> bool {
        [self.field.preferred, self.watch.watched()].contains(&Some(entry.id))
    }

    /// The entry whose error is greatest even at best. That spares newcomers.
    fn least_promising(&self) -> Option<usize> {
        let entries = self.field.entries.iter().enumerate();
        let prospects = entries.map(|(at, entry)| {
            let wanted = self.family.retain(entry, &self.field) == Some(true);
            let (at_best, _) = plausible(entry.recent, self.rules.risk);
            (at, (!self.is_protected(entry), !wanted), at_best)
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

    /// Whether nothing in the field can still reach the target.
    pub(super) fn is_exhausted(&self) -> bool {
        self.field.entries.iter().all(|entry| {
            self.rules.target_error.is_some_and(|target| {
                let is_out = |record| is_clearly_above(record, target.get(), self.rules.risk);
                is_out(entry.recent) && is_out(entry.recent.discounted(entry.dispersion()))
            })
        })
    }
}
