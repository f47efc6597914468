//! The rounds of growth, and when they end.

use super::candidates::{self, Reach};
use super::growth::Growth;
use crate::rules::interrupted::Interrupted;
use crate::rules::search::SearchState;
use crate::rules::settings::Effort;
use crate::rules::tuning::card::{LINEAR_ROUNDS, PAIRS_AGAIN_SHARE, Pace, STALLS};

impl Growth {
    /// Climbs with every reading of each column. Where the card then has two, it tries each
    /// alone, and keeps the better. The one that came first is often not that one.
    pub fn run(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        self.climb(search)?;
        // A sketch needs no more than a round with each, and nor does a card that fewer rows have shaped.
        let is_thorough = search.is_first_stage && search.settings.effort != Effort::Sketch;
        while let Some([first, second]) = self.rival_readings(search) {
            let mut other = self.clone();
            self.keep_only(search, first, is_thorough)?;
            other.keep_only(search, second, is_thorough)?;
            if other.length(search).objective < self.length(search).objective {
                *self = other;
            }
            if !is_thorough {
                self.climb(search)?;
            }
        }
        Ok(())
    }

    /// Makes one `attribute` the only kind of reading of its column, and lets it make up for the other.
    fn keep_only(
        &mut self,
        search: &mut SearchState<'_>,
        attribute: usize,
        is_thorough: bool,
    ) -> Result<(), Interrupted> {
        let (space, card) = (search.space, self.now.card.clone());
        let all = 0..space.attributes().len();
        self.barred
            .extend(all.filter(|&other| space.are_rivals(attribute, other)));
        let kept = card.only(|slot, _| !self.is_barred(&card.features[slot.feature]));
        self.now = self.fitted(search, kept)?;
        self.refused.clear();
        if is_thorough {
            return self.climb(search);
        }
        self.round(search, &self.scores.clone(), Reach::Beam)?;
        self.redraw(search)
    }

    /// Adds, drops and revises features until a search of every kind finds little.
    ///
    /// The first rounds add only single literals and whole ramps, since conjunctions that came first
    /// would take the place of ramps that do better. Later ones add what a beam finds. When that gains
    /// little, growth has stalled, and the next round redraws, revises and looks further.
    fn climb(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        let mut reach = match self.now.card.is_bare() {
            true => Reach::Linear,
            // The card comes from an earlier climb, which had stalled.
            false if self.prior.free_blend => Reach::Deep,
            false => Reach::Beam,
        };
        let (mut searched, mut stalls) = (self.scores.clone(), 0);
        let mut objective_at_pairs = f64::INFINITY;
        let Pace { rounds, stall, .. } = Pace::of(search.settings.effort);
        for round in 0..rounds {
            if reach == Reach::Deep {
                self.redraw(search)?;
                self.revise(search, |_| true)?;
            }
            let objective = self.length(search).objective;
            if reach == Reach::Deep && objective <= PAIRS_AGAIN_SHARE * objective_at_pairs {
                (reach, objective_at_pairs) = (Reach::Pairs, objective);
            }
            let changed = self.round(search, &searched, reach)?;
            let gain = objective - self.length(search).objective;
            let gained = !changed.is_empty() && gain >= stall.0 * objective + stall.1;
            if !self.prior.free_blend && !self.now.card.is_bare() && (!gained || round > 0) {
                self.free_blend(search)?;
            }
            // Among many scores, those that did not change in this round wait for a stall.
            searched = match gained && reach != Reach::Linear && searched.len() > 4 {
                true => changed,
                false => self.scores.clone(),
            };
            reach = match reach {
                Reach::Linear if gained && round + 1 < LINEAR_ROUNDS => Reach::Linear,
                Reach::Beam if !gained => Reach::Deep,
                Reach::Deep | Reach::Pairs if !gained || stalls >= STALLS => break,
                _ => Reach::Beam,
            };
            stalls += usize::from(reach == Reach::Deep);
        }
        self.join_cancelling(search)?;
        self.redraw(search)
    }

    /// One round of growth for these `scores`. Returns those whose slots changed.
    fn round(
        &mut self,
        search: &mut SearchState<'_>,
        scores: &[usize],
        reach: Reach,
    ) -> Result<Vec<usize>, Interrupted> {
        let (before, prices) = (self.now.card.clone(), self.prices(search));
        let pool = candidates::gather(search, &self.now, &prices, scores, reach, self.cap)?;
        let changed = self.select(search, &pool, &prices, reach >= Reach::Deep)?;
        if reach != Reach::Linear {
            self.revise(search, |feature| !before.features.contains(feature))?;
        }
        self.adapt_prior(search)?;
        self.record(search)?;
        Ok(changed)
    }
}
