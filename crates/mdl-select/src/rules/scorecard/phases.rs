//! The rounds of growth, and when they end.

use super::candidates::{self, Reach};
use super::growth::Growth;
use crate::rules::card::Card;
use crate::rules::interrupted::Interrupted;
use crate::rules::search::SearchState;
use crate::rules::settings::Effort;
use crate::rules::tuning::card::{LINEAR_ROUNDS, PAIRS_AGAIN_SHARE, Pace, STALLS};

/// What the next round of a climb does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    /// It adds only single literals and whole ramps, since conjunctions that came first would take
    /// the place of ramps that do better.
    Linear {
        rounds_left: usize,
    },
    /// It adds what a beam finds.
    Growing,
    /// The last round gained little, so it redraws every curve, revises every conjunction and
    /// looks further.
    Stalled,
    Done,
}

impl Phase {
    /// The phase after a round that `gained` enough or not, when growth has had this many `stalls`.
    fn next(self, gained: bool, stalls: usize) -> Self {
        match self {
            Self::Linear { rounds_left } if gained && rounds_left > 1 => Self::Linear {
                rounds_left: rounds_left - 1,
            },
            Self::Linear { .. } => Self::Growing,
            Self::Growing if !gained => Self::Stalled,
            Self::Growing => Self::Growing,
            Self::Stalled if gained && stalls < STALLS => Self::Growing,
            Self::Stalled | Self::Done => Self::Done,
        }
    }
}

impl Growth {
    /// Climbs with every reading of each column. Where the card then has two, it tries each
    /// alone, and keeps the better. The one that came first is often not that one.
    pub fn run(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        self.climb(search)?;
        // A sketch needs no more than a round with each, and nor does a card that fewer rows have shaped.
        let is_thorough = search.is_first_stage() && search.effort != Effort::Sketch;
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
        let kept = card
            .entries()
            .filter(|(slot, _)| !self.is_barred(&card.features[slot.feature]));
        let kept = Card::of(&card.features, kept.collect(), card.noise.clone());
        self.now = self.fitted(search, kept)?;
        self.refused.clear();
        if is_thorough {
            return self.climb(search);
        }
        self.round(search, &self.scores.clone(), Reach::Beam)?;
        self.redraw(search)
    }

    /// Adds, drops and revises features until a search of every kind finds little.
    fn climb(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        let mut phase = if self.now.card.is_bare() {
            Phase::Linear {
                rounds_left: LINEAR_ROUNDS,
            }
        } else if self.prior.free_blend {
            // The card comes from an earlier climb, which had stalled.
            Phase::Stalled
        } else {
            Phase::Growing
        };
        let (mut searched, mut stalls) = (self.scores.clone(), 0);
        let mut objective_at_pairs = f64::INFINITY;
        let Pace { rounds, stall, .. } = Pace::of(search.effort);
        for round in 0..rounds {
            if phase == Phase::Stalled {
                self.redraw(search)?;
                self.revise(search, |_| true)?;
            }
            let objective = self.length(search).objective;
            let reach = match phase {
                Phase::Linear { .. } => Reach::Linear,
                Phase::Growing => Reach::Beam,
                Phase::Stalled if objective > PAIRS_AGAIN_SHARE * objective_at_pairs => Reach::Deep,
                Phase::Stalled => {
                    objective_at_pairs = objective;
                    Reach::Pairs
                }
                Phase::Done => break,
            };
            let changed = self.round(search, &searched, reach)?;
            let gain = objective - self.length(search).objective;
            let gained = !changed.is_empty() && gain >= stall.0 * objective + stall.1;
            phase = phase.next(gained, stalls);
            stalls += usize::from(phase == Phase::Stalled);
            if !self.prior.free_blend && !self.now.card.is_bare() && (!gained || round > 0) {
                self.free_blend(search)?;
            }
            // Among many scores, those that did not change in this round wait for a stall.
            let narrows = phase == Phase::Growing && reach != Reach::Linear && searched.len() > 4;
            searched = if narrows {
                changed
            } else {
                self.scores.clone()
            };
        }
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
