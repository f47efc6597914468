//! The loop.

mod duel;
mod roster;
mod saved;
mod step;

use std::borrow::Borrow;
use std::cmp::Ordering;

use serde::Serialize;

pub(crate) use self::duel::Duel;
use crate::change::Watch;
use crate::share::Budget;
use crate::standing::{Gauge, Standard};
use crate::{Candidate, Entry, Error, Family, Field, Id, Retirement, Rules, Stop};

/// Laird's ACTIVE loop over the hypotheses of one [`Family`].
///
/// It can be saved through serde if the family, its hypotheses and its values can. A resumed race
/// goes on exactly as an unbroken one, given a format that keeps every bit of an `f64`.
#[derive(Clone, Debug, Serialize)]
#[serde(bound = "F: Serialize, F::Hypothesis: Serialize, F::Value: Serialize")]
pub struct Race<F: Family> {
    family: F,
    rules: Rules,
    field: Field<F::Hypothesis>,
    past: Vec<F::Value>,
    budget: Budget,
    watch: Watch,
    #[serde(skip)]
    gauge: Gauge,
    /// The divergences on the current example, kept apart until all are known to be valid.
    #[serde(skip)]
    scores: Vec<Option<f64>>,
}

impl<F: Family> Race<F> {
    /// Starts a race, with the family's first proposals in the field.
    ///
    /// # Errors
    /// If one of the rules is out of range.
    pub fn new(family: F, rules: Rules) -> Result<Self, Error> {
        rules.check()?;
        let mut race = Self {
            family,
            rules,
            field: Field {
                entries: Vec::new(),
                preferred: None,
                capacity: rules.capacity,
                admitted: 0,
                guests: None,
                examples: 0,
                former_dispersion: None,
            },
            past: Vec::new(),
            budget: Budget::WHOLE,
            watch: Watch::default(),
            gauge: Gauge::new(rules.risk),
            scores: Vec::new(),
        };
        race.introduce(&mut |_| {});
        Ok(race)
    }

    /// Steps through examples until there is a reason to stop.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn run<I: Borrow<F::Input>>(
        &mut self,
        examples: impl IntoIterator<Item = (I, F::Value)>,
    ) -> Result<Stop, Error> {
        for (input, value) in examples {
            if let Some(stop) = self.step(input.borrow(), &value)? {
                return Ok(stop);
            }
        }
        Ok(Stop::NoExamples)
    }

    /// The hypothesis that predicts: by default the most reliable, and of those the simplest.
    pub fn preferred(&self) -> Option<&Entry<F::Hypothesis>> {
        self.field.preferred()
    }

    /// The most reliable of the active hypotheses that have met the stopping rule.
    pub fn endorsed(&self) -> Option<&Entry<F::Hypothesis>> {
        self.rules.target_error?;
        let mut endorsed = (self.field.entries.iter()).filter(|entry| entry.endorsed_at.is_some());
        match self.preferred()? {
            leader if leader.endorsed_at.is_some() => Some(leader),
            _ => Some(self.best_of(endorsed.next()?, endorsed)),
        }
    }

    /// What the preferred hypothesis predicts for the next example, if it can.
    pub fn predict(&self, input: &F::Input) -> Option<F::Value> {
        let entry = self.preferred()?;
        let past = window(&self.past, entry.latency)?;
        self.family.predict(&entry.hypothesis, input, past)
    }

    /// The whole field, best first. This finds every p̂, so it is for reports, not for each step.
    pub fn ranking(&self) -> Vec<&Entry<F::Hypothesis>> {
        let mut ranking: Vec<_> = self.field.entries.iter().collect();
        // Both sorts are stable, so complexity breaks the ties of the second.
        ranking.sort_by(|a, b| self.by_complexity(a, b));
        ranking.sort_by_cached_key(|entry| {
            let follows = Some(entry.id) != self.field.preferred;
            (follows, entry.recent.error_bound(self.rules.risk))
        });
        ranking
    }

    /// Adds a hypothesis from outside the family's schedule, with an empty record.
    pub fn admit(&mut self, candidate: Candidate<F::Hypothesis>) -> Id {
        let id = self.seat(candidate, &mut |_| {});
        *self.field.guests.get_or_insert(0) += 1;
        self.rank(&mut |_| {});
        id
    }

    /// Hands a hypothesis to [`Family::retired`], and says whether it was in the field.
    pub fn retire(&mut self, id: Id) -> bool {
        let Some(at) = self.field.position(id) else {
            return false;
        };
        let entry = self.field.entries.remove(at);
        self.family.retired(entry, Retirement::Dismissed);
        self.rank(&mut |_| {});
        true
    }

    /// Empties every record, as a [`Change`](crate::Change) does. Each hypothesis begins a new
    /// test, at the [next](crate::Share::Next) share of the risk.
    pub fn restart(&mut self) {
        // The watch took its measure before the errors that a change has brought.
        let calm = std::mem::take(&mut self.watch).dispersion();
        self.field.former_dispersion = Some(calm.unwrap_or_else(|| self.field.usual_dispersion()));
        for entry in &mut self.field.entries {
            entry.restart(self.budget.risk(crate::Share::Next, self.rules.risk));
        }
        self.field.share_dispersion();
    }

    /// The active hypotheses.
    pub fn field(&self) -> &Field<F::Hypothesis> {
        &self.field
    }

    /// The latest values, oldest first: no more than the greatest latency in the field needs.
    pub fn past(&self) -> &[F::Value] {
        &self.past
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The family.
    pub fn family(&self) -> &F {
        &self.family
    }

    /// The family, to tell it what examples do not.
    pub fn family_mut(&mut self) -> &mut F {
        &mut self.family
    }

    /// The entry with the least p̂; of equals, the least complex; and of those, the earliest.
    ///
    /// It is quickest when `best`, which competes too, is the winner.
    fn best_of<'a>(
        &self,
        mut best: &'a Entry<F::Hypothesis>,
        entries: impl Iterator<Item = &'a Entry<F::Hypothesis>>,
    ) -> &'a Entry<F::Hypothesis> {
        let mut standard = Standard::new(best.recent, self.gauge);
        for entry in entries {
            let simpler = || self.by_complexity(entry, best).then(entry.id.cmp(&best.id));
            if standard.order_of(entry.recent).then_with(simpler).is_lt() {
                best = entry;
                standard = Standard::new(best.recent, self.gauge);
            }
        }
        best
    }

    /// Puts the simpler hypothesis first.
    fn by_complexity(&self, a: &Entry<F::Hypothesis>, b: &Entry<F::Hypothesis>) -> Ordering {
        let [a, b] = [a, b].map(|entry| self.family.complexity(&entry.hypothesis));
        a.total_cmp(&b)
    }
}

/// The last `latency` values, if there are that many.
fn window<V>(past: &[V], latency: usize) -> Option<&[V]> {
    past.get(past.len().checked_sub(latency)?..)
}
