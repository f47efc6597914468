//! One example: Laird's steps 2 to 4, and step 1 for the next.

use evidence_math::{Probability, Record};
use rayon::prelude::*;

use super::{Race, window};
use crate::tuning::{DISPERSION_RENEWAL, MAX_LENGTH};
use crate::{Counting, Entry, Error, Event, Family, Id, Preference, Stop, Stopping};

impl<F: Family> Race<F> {
    /// Scores the field on one example, renews it, and says if there is a reason to stop.
    ///
    /// # Errors
    /// If the example's length or a divergence is out of range. The race is then unchanged.
    pub fn step(&mut self, input: &F::Input, value: &F::Value) -> Result<Option<Stop>, Error> {
        self.step_observed(input, value, |_| {})
    }

    /// As [`step`](Self::step), telling `observer` what happens.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn step_observed(
        &mut self,
        input: &F::Input,
        value: &F::Value,
        mut observer: impl FnMut(Event<'_, F::Hypothesis>),
    ) -> Result<Option<Stop>, Error> {
        let observer = &mut observer;
        let length = self.family.length(value);
        self.score(input, value, length)?;
        self.credit(input, value, length);
        if let Preference::HeadToHead { risk } | Preference::Nimble { risk } = self.rules.preference
            && let Some(winner) = self.hold_duels(risk)
        {
            self.hand_lead(winner, observer);
        }
        self.rank(observer);
        self.family.observe(input, value, &self.field);
        if self.rules.detect_change {
            self.look_for_change(observer);
        }
        self.endorse(observer);
        self.thin_out(observer);
        self.remember(value);
        self.introduce(observer);
        Ok(match self.endorsed() {
            Some(entry) => Some(Stop::Endorsed(entry.id)),
            None => self.is_exhausted().then_some(Stop::Exhausted),
        })
    }

    fn is_large(&self) -> bool {
        self.field.entries.len() >= F::PARALLEL_FROM
    }

    /// Step 3.1. Changes nothing but the scratch space.
    fn score(&mut self, input: &F::Input, value: &F::Value, length: f64) -> Result<(), Error> {
        if !(0.0..=MAX_LENGTH).contains(&length) {
            return Err(Error::Length(length));
        }
        let (family, entries, past) = (&self.family, &self.field.entries, &self.past);
        let score = |entry: &Entry<F::Hypothesis>| {
            let past = window(past, entry.latency).filter(|_| length > 0.0)?;
            family.score(&entry.hypothesis, input, value, past)
        };
        self.scores.clear();
        if self.is_large() {
            self.scores.par_extend(entries.par_iter().map(score));
        } else {
            self.scores.extend(entries.iter().map(score));
        }
        for (entry, score) in entries.iter().zip(&self.scores) {
            if let Some(divergence) = score.filter(|score| !(0.0..=length).contains(score)) {
                return Err(Error::Divergence {
                    id: entry.id,
                    divergence,
                    length,
                });
            }
        }
        Ok(())
    }

    /// Step 3.2.
    fn credit(&mut self, input: &F::Input, value: &F::Value, length: f64) {
        let family = &self.family;
        let fading = (self.rules.half_life)
            .and_then(|examples| Probability::new((-examples.recip()).exp2()).ok());
        let by_bits = self.rules.counting == Counting::Bits;
        let credit = |(entry, &score): (&mut Entry<F::Hypothesis>, &Option<f64>)| {
            if let Some(keep) = fading {
                entry.fade(keep);
            }
            entry.last_error = score.map(|divergence| divergence / length);
            if by_bits {
                if let Some(Ok(bits)) = score.map(|divergence| Record::new(length, divergence)) {
                    entry.record += bits;
                    entry.recent += bits;
                }
            } else if let Some(Ok(error)) = entry.last_error.map(Probability::new) {
                entry.record.observe(error);
                entry.recent.observe(error);
                entry.runs.observe(error.get());
            }
            family.update(&mut entry.hypothesis, input, value, score);
        };
        if self.is_large() {
            let entries = self.field.entries.par_iter_mut();
            entries.zip(&self.scores).for_each(credit);
        } else {
            let entries = self.field.entries.iter_mut();
            entries.zip(&self.scores).for_each(credit);
        }
        self.field.examples += 1;
        if self.field.examples.is_multiple_of(DISPERSION_RENEWAL) {
            self.field.share_dispersion();
        }
    }

    /// Step 4.
    pub(super) fn rank(&mut self, observer: &mut impl FnMut(Event<'_, F::Hypothesis>)) {
        let (entries, leader) = (&self.field.entries, self.preferred());
        if leader.is_some() && self.rules.preference != Preference::Reliability {
            return;
        }
        let first = leader.or(entries.first());
        match first.map(|first| self.best_of(first, entries.iter()).id) {
            Some(best) if Some(best) != self.field.preferred => self.hand_lead(best, observer),
            best => self.field.preferred = best,
        }
    }

    /// Hands the lead to a hypothesis, and says whether it is in the field. Under
    /// [`Preference::Reliability`] the next example may hand it back.
    pub fn prefer(&mut self, id: Id) -> bool {
        let is_active = self.field.get(id).is_some();
        if is_active && self.field.preferred != Some(id) {
            self.hand_lead(id, &mut |_| {});
        }
        is_active
    }

    fn hand_lead(&mut self, id: Id, observer: &mut impl FnMut(Event<'_, F::Hypothesis>)) {
        if self.rules.preference != Preference::Reliability {
            self.begin_duels(id);
        }
        self.field.preferred = Some(id);
        if let Some(entry) = self.preferred() {
            observer(Event::Preferred(entry));
        }
    }

    fn look_for_change(&mut self, observer: &mut impl FnMut(Event<'_, F::Hypothesis>)) {
        match self.watch.settle(&self.field, self.rules.risk) {
            Some(change) => {
                observer(Event::Changed(change));
                self.family.changed(change, &self.field);
                self.restart();
            }
            None => self.watch.renew(&self.field),
        }
    }

    fn endorse(&mut self, observer: &mut impl FnMut(Event<'_, F::Hypothesis>)) {
        let Some(target) = self.rules.target_error else {
            return;
        };
        let (stopping, mut is_renewed) = (self.rules.stopping, false);
        for at in 0..self.field.entries.len() {
            if !self.field.entries[at].is_up_for_endorsement(target, stopping, self.gauge) {
                continue;
            }
            if !std::mem::replace(&mut is_renewed, true) {
                self.field.share_dispersion();
            }
            let entry = &mut self.field.entries[at];
            if stopping == Stopping::Laird || entry.is_proven_below(target) {
                entry.endorsed_at = Some(self.field.examples);
                observer(Event::Endorsed(entry));
            }
        }
    }

    /// Keeps as many values as the greatest latency needs. A newcomer that needs more must wait.
    fn remember(&mut self, value: &F::Value) {
        let latencies = self.field.entries.iter().map(|entry| entry.latency);
        let needed = latencies.max().unwrap_or(0);
        if needed > 0 {
            self.past.push(value.clone());
        }
        self.past.drain(..self.past.len().saturating_sub(needed));
    }
}
