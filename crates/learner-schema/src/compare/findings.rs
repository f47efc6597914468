//! What has been shown so far, and at which row.

use evidence_math::{Dispersion, Risk};
use serde::Serialize;

use super::predictor::Shown;
use super::tallies::Tallies;
use crate::tuning::DISCREDITING_GROWTH;

/// The first time that something became true of a predictor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Milestone {
    /// The row, counted from 1.
    pub row: u64,
    /// The predictor.
    pub name: String,
    /// What became true.
    pub kind: MilestoneKind,
}

/// What a [`Milestone`] marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MilestoneKind {
    /// It made a prediction.
    Joined,
    /// Its accuracy was shown to be above the minimum.
    Endorsed,
    /// Its accuracy was shown to be below the minimum.
    RuledOut,
    /// It was shown to be better than each of the others.
    Best,
    /// It was shown to have become worse.
    Declined,
}

#[derive(Clone, Debug)]
pub(super) struct Findings {
    pub(super) names: Vec<String>,
    pub(super) shown: Vec<Shown>,
    pub(super) milestones: Vec<Milestone>,
    /// δ/2m: each of the m predictors has a bound on either side.
    pub(super) risk_each: Risk,
    /// The leader is chosen by the data, so every ordered pair takes a share of δ.
    pub(super) risk_of_pair: Risk,
    /// The rival that last kept a leader from beating all, and is likely to again.
    obstacle: usize,
}

impl Findings {
    pub(super) fn new(names: Vec<String>, risk: Risk) -> Self {
        let count = names.len() as u64;
        Self {
            shown: vec![Shown::default(); names.len()],
            names,
            milestones: Vec::new(),
            risk_each: risk.split(2 * count),
            risk_of_pair: risk.split(count * (count - 1)),
            obstacle: 0,
        }
    }

    /// Adds a milestone, and gives its row.
    pub(super) fn mark(&mut self, row: u64, column: usize, kind: MilestoneKind) -> Option<u64> {
        let name = self.names[column].clone();
        self.milestones.push(Milestone { row, name, kind });
        Some(row)
    }

    /// Takes back what was shown before it was known how long the runs are, unless it still holds.
    fn review(&mut self, tallies: &Tallies, usual: Dispersion) {
        let (count, risk, of_pair) = (self.shown.len(), self.risk_each, self.risk_of_pair);
        for (column, shown) in self.shown.iter_mut().enumerate() {
            if [shown.endorsed_at, shown.ruled_out_at, shown.best_at] == [None; 3] {
                shown.dispersion = None;
                continue;
            }
            let merit = tallies.estimate(column, usual);
            let now = (tallies.merits[column].count() as f64 / merit.trials()).max(usual.get());
            if now <= DISCREDITING_GROWTH * *shown.dispersion.get_or_insert(now) {
                continue;
            }
            // A mean that has crossed the minimum is a reversal, which the verdict reports.
            if let Some((level, mean)) = tallies.terms.minimum().zip(merit.mean()) {
                (shown.endorsed_at).take_if(|_| mean > level && !merit.proves_above(level, risk));
                (shown.ruled_out_at).take_if(|_| mean < level && !merit.proves_below(level, risk));
            }
            let beats = |rival| tallies.contest(column, rival, usual).is_won(of_pair);
            (shown.best_at).take_if(|_| !(0..count).all(|rival| rival == column || beats(rival)));
            shown.dispersion = Some(now);
        }
    }

    /// Makes every test that has not yet passed, and reviews those that have.
    pub(super) fn look(&mut self, tallies: &Tallies, row: u64, leader: usize, usual: Dispersion) {
        self.test(tallies, row, leader, usual);
        self.review(tallies, usual);
    }

    fn test(&mut self, tallies: &Tallies, row: u64, leader: usize, usual: Dispersion) {
        let (terms, risk) = (tallies.terms, self.risk_each);
        if let Some(minimum) = terms.minimum() {
            for column in 0..self.names.len() {
                let (shown, merit) = (self.shown[column], tallies.estimate(column, usual));
                if shown.endorsed_at.is_none() && terms.shows_above(&merit, minimum, risk) {
                    self.shown[column].endorsed_at =
                        self.mark(row, column, MilestoneKind::Endorsed);
                }
                if shown.ruled_out_at.is_none() && terms.shows_below(&merit, minimum, risk) {
                    self.shown[column].ruled_out_at =
                        self.mark(row, column, MilestoneKind::RuledOut);
                }
            }
        }
        let count = self.names.len();
        if count == 1 || self.shown[leader].best_at.is_some() {
            return;
        }
        let of_pair = self.risk_of_pair;
        let beats = |rival| tallies.contest(leader, rival, usual).is_won(of_pair);
        let mut rivals = (self.obstacle..count).chain(0..self.obstacle);
        match rivals.find(|&rival| rival != leader && !beats(rival)) {
            Some(unbeaten) => self.obstacle = unbeaten,
            None => self.shown[leader].best_at = self.mark(row, leader, MilestoneKind::Best),
        }
    }
}
