//! Laird's set ACTIVE.

use evidence_math::Dispersion;
use serde::{Deserialize, Serialize};

use crate::tuning::FORMER_WEIGHT;
use crate::{Entry, Error, Id};

/// The active hypotheses, in order of admission.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field<H> {
    pub(crate) entries: Vec<Entry<H>>,
    pub(crate) preferred: Option<Id>,
    pub(crate) capacity: usize,
    pub(crate) admitted: u64,
    /// How many of those came by [`Race::admit`](crate::Race::admit), and not from the family.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) guests: Option<u64>,
    pub(crate) examples: u64,
    /// The dispersion from before the records last started afresh.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) former_dispersion: Option<Dispersion>,
}

impl<H> Field<H> {
    /// The entries, in order of admission.
    pub fn entries(&self) -> &[Entry<H>] {
        &self.entries
    }

    /// The entry with this id, if it is still active.
    pub fn get(&self, id: Id) -> Option<&Entry<H>> {
        self.position(id).map(|at| &self.entries[at])
    }

    /// The entry with the least p̂, and of those the simplest (Laird's step 4).
    pub fn preferred(&self) -> Option<&Entry<H>> {
        self.get(self.preferred?)
    }

    /// How many can be admitted without displacing another.
    pub fn vacancies(&self) -> usize {
        self.capacity - self.entries.len()
    }

    /// How many have been admitted so far.
    pub fn admitted(&self) -> u64 {
        self.admitted
    }

    /// How many of those the family has proposed, which is the place in its list of the next.
    pub fn proposed(&self) -> u64 {
        self.admitted.saturating_sub(self.guests.unwrap_or(0))
    }

    /// How many examples have gone by.
    pub fn examples(&self) -> u64 {
        self.examples
    }

    /// How many examples usually make one independent trial for the hypotheses of this race.
    pub fn usual_dispersion(&self) -> Dispersion {
        let active = self.entries.iter().map(|entry| entry.runs.testimony());
        let former = self.former_dispersion.map(|one| (one, FORMER_WEIGHT));
        Dispersion::pooled(active.chain(former))
    }

    /// Tells each entry the usual dispersion.
    pub(crate) fn share_dispersion(&mut self) {
        let usual = self.usual_dispersion();
        for entry in &mut self.entries {
            entry.usual = usual;
        }
    }

    pub(crate) fn position(&self, id: Id) -> Option<usize> {
        self.entries.binary_search_by_key(&id, Entry::id).ok()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let entries = &self.entries;
        let possible = |entry: &Entry<H>| {
            entry.admitted_at.max(entry.endorsed_at.unwrap_or(0)) <= self.examples
                && (0.0..=1.0).contains(&entry.last_error.unwrap_or(0.0))
        };
        let fits = self.examples.max(self.admitted) < 1 << 62 && self.guests <= Some(self.admitted);
        let ordered = entries.is_sorted_by(|a, b| a.id < b.id)
            && entries.iter().all(|entry| entry.id.0 < self.admitted);
        let is_led = self.preferred().is_some() != entries.is_empty();
        Error::intact(entries.len() <= self.capacity, "the field is overfull")?;
        Error::intact(fits, "a count is too large")?;
        Error::intact(ordered, "the hypotheses are out of order")?;
        Error::intact(is_led, "the preferred hypothesis is missing")?;
        Error::intact(entries.iter().all(possible), "a record is impossible")
    }
}
