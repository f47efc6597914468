//! The rounds of growth, and when they end.

use foldhash::HashSet;

use super::Seed;
use super::candidates::{self, Reach};
use super::fit::{self, Fitted, Prior};
use crate::rules::beam::{self, Beam, Limits};
use crate::rules::feature::{Conjunction, Feature};
use crate::rules::prices::{MAX_LITERALS, Prices};
use crate::rules::query::{Basis, Card, Interrupted, Signal, Slot};
use crate::rules::search::{Search, Step};

/// The first rounds, which add only single literals and whole slopes.
const LINEAR_ROUNDS: usize = 4;
/// Growth stalls when a round gains less than a bit and this share of Q.
const SLIGHT: f64 = 0.002;
/// It ends after this many stalls.
const STALLS: usize = 2;
/// A smaller blend cannot hide a pattern.
const TRAP_BLEND: f64 = 0.03;
/// The nats to which a small card is fitted.
const TOLERANCE: f64 = 0.3;
/// Growth ends long before this, unless rounding lets two changes undo each other.
const MAX_ROUNDS: usize = 200;
/// The most times that growth starts again from a softer card.
const ESCAPES: usize = 3;

/// About one label among all.
fn least_blend(search: &Search<'_>) -> f64 {
    (search.weight() + 10.0).recip().max(1e-7)
}

pub(super) struct Growth {
    pub now: Fitted,
    pub prior: Prior,
    pub cap: usize,
    /// The classes that have scores. Of two, only the rarer needs one.
    pub scored: Vec<usize>,
    /// Links whose change the exact Q refused.
    pub refused: HashSet<(usize, Feature)>,
    /// The latest card within the search's cap that was shorter than "no rule".
    pub informative: Option<(Fitted, Prior)>,
    pub path: Vec<Step>,
}

impl Growth {
    pub fn new(search: &mut Search<'_>, cap: usize) -> Result<Self, Interrupted> {
        let totals = &search.totals;
        let scored = match totals[..] {
            [first, second] => vec![usize::from(second <= first)],
            _ => (0..totals.len()).collect(),
        };
        let usual = if let [class] = scored[..] {
            totals[1 - class]
        } else {
            search.weight() / totals.len() as f64
        };
        let start = |&class: &usize| {
            (
                Slot { class, feature: 0 },
                ((totals[class] + 0.5) / (usual + 0.5)).ln(),
            )
        };
        let blend = least_blend(search);
        let card = Card::of(
            &[Feature::When(Conjunction::default())],
            scored.iter().map(start).collect(),
            blend,
        );
        Self::from(search, Seed(card, Prior::default()), cap)
    }

    pub fn from(
        search: &mut Search<'_>,
        Seed(card, prior): Seed,
        cap: usize,
    ) -> Result<Self, Interrupted> {
        let starts = card.slots.iter().filter(|slot| slot.feature == 0);
        let scored = starts.map(|slot| slot.class).collect();
        let now = fit::refit(search, card, prior, TOLERANCE)?;
        Ok(Self {
            now,
            prior,
            cap,
            scored,
            refused: HashSet::default(),
            informative: None,
            path: search.start(),
        })
    }

    /// Climbs to a peak, and on to another while the card has rows that it gives up on.
    pub fn run(&mut self, search: &mut Search<'_>) -> Result<(), Interrupted> {
        self.climb(search)?;
        for _ in 0..ESCAPES {
            if !self.is_trapped(search)? {
                break;
            }
            // With the blend held near zero, every wrong row pulls on the weights again.
            let mut card = Card::clone(&self.now.card);
            card.weights.fill(0.0);
            card.blend = least_blend(search);
            let mut other = Self::from(search, Seed(card, Prior::default()), self.cap)?;
            other.path.clone_from(&self.path);
            other.climb(search)?;
            if other.length(search).objective >= self.length(search).objective {
                break;
            }
            other.informative = other.informative.or(self.informative.take());
            *self = other;
        }
        Ok(())
    }

    /// Whether the labels that the card puts down to noise have a pattern. Where it is sure of
    /// them, the likelihood is flat, and no small step would mend that.
    fn is_trapped(&self, search: &mut Search<'_>) -> Result<bool, Interrupted> {
        if self.now.card.blend < TRAP_BLEND || self.now.card.features.len() == 1 {
            return Ok(false);
        }
        let mut beams: Vec<_> = self
            .scored
            .iter()
            .map(|&class| Beam::reading(class, Signal::Misfit(class)))
            .collect();
        let (basis, prices) = (Basis::Card(self.now.card.clone()), self.prices(search));
        let limits = Limits {
            width: 1,
            longest: MAX_LITERALS,
            room: usize::MAX,
        };
        beam::run(search, &basis, &prices, &mut beams, limits)?;
        // Far more than chance gives, or than a round of growth would call slight.
        let enough = 10.0 + 0.01 * self.now.loss;
        Ok(beams
            .iter()
            .flat_map(|beam| &beam.found)
            .any(|found| found.worth > enough))
    }

    /// Adds, drops and revises links until a search of every kind finds little.
    fn climb(&mut self, search: &mut Search<'_>) -> Result<(), Interrupted> {
        let mut awake = self.scored.clone();
        // Conjunctions that come first take the place of slopes that would have done better.
        let mut linear_rounds = if self.now.card.features.len() == 1 {
            LINEAR_ROUNDS
        } else {
            0
        };
        // A card that is resumed had stalled.
        let (mut stalled, mut stalls) = (self.prior.free_blend, 0);
        if stalled {
            self.revise(search, |_| true)?;
        }
        // The objective when pairs of attributes were last tried.
        let mut paired_at = f64::INFINITY;
        for round in 0..MAX_ROUNDS {
            let before = self.now.card.clone();
            let objective = self.length(search).objective;
            let reach = match stalled {
                _ if linear_rounds > 0 => Reach::Linear,
                false => Reach::Beam,
                true if objective > 0.95 * paired_at => Reach::Deep,
                true => {
                    paired_at = objective;
                    Reach::Pairs
                }
            };
            let prices = self.prices(search);
            let pool = candidates::gather(search, &self.now, &prices, &awake, reach, self.cap)?;
            let changed = self.select(search, &pool, &prices, stalled)?;
            if reach != Reach::Linear {
                self.revise(search, |feature| !before.features.contains(feature))?;
            }
            self.adapt_prior(search)?;
            self.record(search)?;
            let gain = objective - self.length(search).objective;
            let slight = changed.is_empty() || gain < SLIGHT * objective + 1.0;
            if stalled && (slight || stalls >= STALLS) {
                break;
            }
            if !self.prior.free_blend && self.now.card.features.len() > 1 && (slight || round > 0) {
                self.free_blend(search)?;
            }
            if linear_rounds > 0 {
                linear_rounds = if slight { 0 } else { linear_rounds - 1 };
                continue;
            }
            stalled = slight;
            awake = if stalled || awake.len() <= 4 {
                self.scored.clone()
            } else {
                changed
            };
            if stalled {
                stalls += 1;
                self.revise(search, |_| true)?;
            }
        }
        Ok(())
    }

    pub fn prices<'a>(&self, search: &Search<'a>) -> Prices<'a> {
        Prices::new(
            search.space,
            &search.design_effects,
            &self.now.card.features[1..],
            true,
            self.now.loss,
        )
    }

    pub fn tolerance(&self) -> f64 {
        TOLERANCE * (1.0 + 0.1 * self.now.card.slots.len() as f64)
    }

    /// Sets the prior's variances to those of the weights.
    fn adapt_prior(&mut self, search: &mut Search<'_>) -> Result<(), Interrupted> {
        if let Some(prior) = self.prior.adapted(&self.now) {
            self.prior = prior;
            self.now = fit::refit(search, Card::clone(&self.now.card), prior, self.tolerance())?;
        }
        Ok(())
    }

    fn free_blend(&mut self, search: &mut Search<'_>) -> Result<(), Interrupted> {
        self.prior.free_blend = true;
        let card = Card {
            blend: 0.05,
            ..Card::clone(&self.now.card)
        };
        self.now = fit::refit(search, card, self.prior, self.tolerance())?;
        Ok(())
    }

    pub fn record(&mut self, search: &mut Search<'_>) -> Result<(), Interrupted> {
        let (length, conditions) = (self.length(search), self.now.card.conditions());
        if length.total() < search.no_rule_bits && (1..=search.cap).contains(&conditions) {
            self.informative = Some((self.now.clone(), self.prior));
        }
        search.report(&mut self.path, conditions, length)
    }
}
