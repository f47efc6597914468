//! Head-to-head preference: each hypothesis against the preferred one, on the same examples.

use evidence_math::{Dispersion, Probability, Record, Risk, Runs};
use serde::{Deserialize, Serialize};

use super::Race;
use crate::tuning::LEVEL_AFTER;
use crate::{Entry, Family, Id, Preference};

/// One hypothesis against the preferred one, since that became so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Duel {
    /// The examples on which both were scored.
    shared: u64,
    /// The difference of their errors: a hit where this one erred less.
    record: Record,
    /// Those differences in order.
    #[serde(default)]
    runs: Runs,
    /// Whether it has been shown to be the better, or the worse.
    is_better: Option<bool>,
}

impl Duel {
    pub(crate) fn is_new(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.is_better == Some(false)
    }

    /// `lead` is the preferred hypothesis's error less this one's. The evidence is convex in it on
    /// either side of 0, so the anytime test holds for fractions too. Runs are counted if the
    /// `usual` dispersion is given.
    fn observe(&mut self, lead: f64, usual: Option<Dispersion>, risk: Risk) {
        self.runs.observe(lead);
        self.shared = self.shared.saturating_add(1);
        if lead == 0.0 {
            return;
        }
        self.record += Record::new(lead.abs(), (-lead).max(0.0)).unwrap_or_default();
        let winner = match lead > 0.0 {
            true => self.record,
            false => self.record.mirror(),
        };
        let wins = |record: Record| record.proves_below(Probability::HALF, risk);
        let wins_by_runs = |usual| wins(winner.discounted(self.runs.dispersion_given(usual)));
        if wins(winner) && usual.is_none_or(wins_by_runs) {
            self.is_better = Some(lead > 0.0);
        }
    }

    fn lead(&self) -> f64 {
        self.record.hits() - self.record.errors()
    }
}

impl<F: Family> Race<F> {
    /// Adds the example just scored to each duel, and hands the lead to a winner.
    pub(super) fn hold_duels(&mut self, risk: Risk) -> Option<Id> {
        let leader = self.preferred()?;
        let (id, error) = (leader.id, leader.last_error?);
        let counts_runs = matches!(self.rules.preference, Preference::HeadToHead { .. });
        for entry in self.field.entries.iter_mut().filter(|entry| entry.id != id) {
            if let Some(own) = entry.last_error {
                let usual = counts_runs.then_some(entry.usual);
                entry.duel.observe(error - own, usual, risk);
            }
        }
        let leader = self.preferred()?;
        let winners = (self.field.entries.iter()).filter(|entry| self.succeeds(entry, leader));
        let winner = winners.max_by(|a, b| a.duel.lead().total_cmp(&b.duel.lead()))?;
        Some(winner.id)
    }

    /// Whether `entry` is shown to be better, or is newer and simpler, and has kept level over
    /// half of the leader's record.
    fn succeeds(&self, entry: &Entry<F::Hypothesis>, leader: &Entry<F::Hypothesis>) -> bool {
        let duel = entry.duel;
        duel.is_better.unwrap_or_else(|| {
            entry.id > leader.id
                && duel.shared >= LEVEL_AFTER
                && 2.0 * duel.shared as f64 >= leader.record.trials()
                && duel.lead() >= 0.0
                && self.by_complexity(entry, leader).is_lt()
        })
    }

    /// Starts the duels against `winner`. The one that it replaces keeps their record.
    pub(super) fn begin_duels(&mut self, winner: Id) {
        let won = self.field.get(winner).map(|it| it.duel).unwrap_or_default();
        for entry in &mut self.field.entries {
            entry.duel = Duel::default();
            if Some(entry.id) == self.field.preferred {
                entry.duel = Duel {
                    record: won.record.mirror(),
                    runs: won.runs.mirror(),
                    is_better: won.is_better.map(|better| !better),
                    ..won
                };
            }
        }
    }
}
