//! The rounds of growth, and when they end.

use super::candidates::{self, Reach};
use super::fit::Prior;
use super::growth::{Growth, least_blend};
use crate::rules::beam::{self, Beam, Limits, NewtonStep};
use crate::rules::card::Card;
use crate::rules::interrupted::Interrupted;
use crate::rules::question::{Basis, Signal};
use crate::rules::search::SearchState;
use crate::rules::tuning::MAX_LITERALS;
use crate::rules::tuning::card::{LINEAR_ROUNDS, PAIRS_AGAIN_SHARE, Pace, STALLS, TRAP_BLEND};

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
    /// The last round gained little, so it revises every conjunction and looks further.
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
    /// Climbs to a peak, and on to another while the card has rows that it gives up on.
    pub fn run(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        self.climb(search)?;
        for _ in 0..Pace::of(search.effort).escapes {
            if !self.is_trapped(search)? {
                break;
            }
            // With the blend held near zero, every wrong row pulls on the weights again.
            let mut card = Card::clone(&self.now.card);
            card.weights.fill(0.0);
            card.noise.blend = least_blend(search);
            card.noise
                .parameters
                .clone_from(&search.baseline.parameters);
            let mut other = Self::resume(search, card, Prior::default(), self.cap)?;
            other.path.clone_from(&self.path);
            other.climb(search)?;
            if other.length(search).objective >= self.length(search).objective {
                break;
            }
            let both = other.best.into_iter().chain(self.best.take());
            other.best = both.min_by(|a, b| a.objective.total_cmp(&b.objective));
            *self = other;
        }
        Ok(())
    }

    /// Whether the labels that the card puts down to noise have a pattern. Where it is sure of
    /// them, the likelihood is flat, and no small step would mend that.
    fn is_trapped(&self, search: &mut SearchState<'_>) -> Result<bool, Interrupted> {
        // A card of one score looks among the wild rows in its deep rounds.
        let is_flat = search.loss.scores() > 1;
        if !is_flat || self.now.card.noise.blend < TRAP_BLEND || self.now.card.is_bare() {
            return Ok(false);
        }
        let beams = self
            .scores
            .iter()
            .map(|&score| Beam::new(Signal::Misfit(score)));
        let mut beams: Vec<_> = beams.collect();
        let (basis, prices) = (Basis::Card(self.now.card.clone()), self.prices(search));
        let limits = Limits {
            width: 1,
            longest: MAX_LITERALS,
            room: usize::MAX,
        };
        beam::run::<NewtonStep>(search, &basis, &prices, &mut beams, limits)?;
        // This is far more than chance gives, and more than a round must gain to go on.
        let enough = 10.0 + 0.01 * self.now.nats;
        Ok(beams
            .iter()
            .flat_map(|beam| &beam.found)
            .any(|found| found.worth > enough))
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
        Ok(())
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
