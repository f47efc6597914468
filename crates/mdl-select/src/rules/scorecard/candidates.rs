//! The slots that one round of growth may add.

use std::f64::consts::LN_2;
use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;

use super::fit::Fitted;
use super::pairs;
use super::ramps::{ramps, ramps_within};
use crate::rules::beam::{self, Beam, NewtonStep};
use crate::rules::card::{Card, Slot};
use crate::rules::feature::{Feature, Ramp, RampKind};
use crate::rules::interrupted::Interrupted;
use crate::rules::prices::Prices;
use crate::rules::question::{Basis, Moments, Probe, Screen, Signal};
use crate::rules::search::SearchState;
use crate::rules::split;
use crate::rules::tuning::MAX_LITERALS;
use crate::rules::tuning::amounts::{CONDITIONS_FROM_BEAM, DOMINANCE};
use crate::rules::tuning::card::{NEGLIGIBLE_GRADIENT, Pace};

/// A card's features and slots, with more that it might have.
pub(super) struct Pool {
    pub features: Vec<Feature>,
    pub slots: Vec<Slot>,
    numbers: HashMap<Feature, usize>,
}

impl Pool {
    pub fn of(card: &Card) -> Self {
        let numbers = card.features.iter().cloned().zip(0..).collect();
        Self {
            features: card.features.clone(),
            slots: card.slots.clone(),
            numbers,
        }
    }

    pub fn number(&mut self, feature: Feature) -> usize {
        *self.numbers.entry(feature).or_insert_with_key(|feature| {
            self.features.push(feature.clone());
            self.features.len() - 1
        })
    }

    fn offer(&mut self, feature: Feature, score: usize) {
        let feature = self.number(feature);
        self.slots.push(Slot { score, feature });
    }
}

/// How far a round looks. Each reach includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// Single literals and whole ramps.
    Linear,
    /// Conjunctions, and ramps over part of a range.
    Beam,
    /// The card's own conjunctions, with a literal more, less or turned round.
    Deep,
    /// Pairs of attributes, which may matter together though neither does alone.
    Pairs,
}

/// Searches for slots for each of `scores`, of at most `room` conditions.
pub(super) fn gather(
    search: &mut SearchState<'_>,
    now: &Fitted,
    prices: &Prices<'_>,
    scores: &[usize],
    reach: Reach,
    room: usize,
) -> Result<Pool, Interrupted> {
    let (card, deep) = (&now.card, reach >= Reach::Deep);
    let (space, basis) = (search.space, Basis::Card(card.clone()));
    let conjunctions_of = |score: usize| {
        let slots = (card.slots.iter()).filter(move |it| it.score == score && it.feature > 0);
        slots.filter_map(|slot| card.features[slot.feature].when())
    };
    let width = if scores.len() > 2 || search.settings.has_words {
        2
    } else {
        3
    };
    // Most rows are soon explained, and say nothing of what to add.
    let unexplained = now.nats / (search.no_rule_bits * LN_2);
    let start = |&score: &usize| {
        let start = search.baseline.starts.iter().find(|it| it.score == score);
        let usual = start.map_or(0.0, |start| start.usual_gradient);
        let least = (NEGLIGIBLE_GRADIENT * unexplained * usual) as f32;
        let mut beam = Beam::new(Signal::Gradient { score, least });
        beam.seed(conjunctions_of(score).filter(|_| deep).cloned());
        beam
    };
    let mut beams: Vec<Beam> = scores.iter().map(start).collect();
    let is_additive = search.settings.additive;
    if reach == Reach::Pairs && !is_additive {
        pairs::seed(search, card, &mut beams, scores)?;
    }
    let longest = if reach == Reach::Linear || is_additive {
        1
    } else {
        MAX_LITERALS
    };
    beam::run::<NewtonStep>(search, &basis, prices, &mut beams, (width, longest), room)?;

    let mut pool = Pool::of(card);
    // The curvature takes time in the square of the number of slots.
    let pooled = Pace::of(search.settings.effort).pooled_conjunctions;
    let share = (pooled / scores.len()).clamp(pooled.div_ceil(10), pooled / 2);
    for (beam, &score) in beams.iter().zip(scores) {
        for found in beam.found.iter().take(share) {
            pool.offer(Feature::When(found.when.clone()), score);
        }
        let ramps = ramps(space, prices, &beam.root, reach > Reach::Linear);
        for (_, ramp) in ramps.into_iter().take(share * 3 / 2) {
            pool.offer(Feature::Ramp(ramp), score);
        }
        for slot in card.slots.iter().filter(|slot| deep && slot.score == score) {
            // Another line gains little beside the card's own, but may do better in its place.
            if let Feature::Ramp(own) = card.features[slot.feature]
                && own.kind != RampKind::Part
                && let Some(knots) = space.knots(own.attribute)
            {
                for &(line, _) in &knots.lines {
                    let attribute = own.attribute;
                    pool.offer(Feature::Ramp(Ramp { attribute, ..line }), score);
                }
            }
        }
        for when in conjunctions_of(score).filter(|when| deep && when.literals().len() > 1) {
            for position in 0..when.literals().len() {
                let (others, literal) = (when.without(position), when.literals()[position]);
                let turned = others.with(space.negation(literal));
                pool.offer(Feature::When(turned), score);
                pool.offer(Feature::When(others), score);
            }
        }
    }
    if search.loss.scores() == 1 && !is_additive {
        if reach > Reach::Linear {
            for feature in ramps_within(search, card, &beams[0], prices, deep)? {
                pool.offer(feature, 0);
            }
        }
        let mut search_for =
            |signal| beam::conjunctions(search, (&basis, prices), (signal, 2), room);
        let mut more = Vec::new();
        if deep {
            // Rows that are all far off in one direction hardly pull, so the gradient misses them.
            more = search_for(Signal::Misfit(0))?;
            more.retain(|found| found.worth > 0.0);
            more.truncate(CONDITIONS_FROM_BEAM);
        } else if reach == Reach::Linear && card.is_bare() {
            // A conjunction that is worth far more than any single literal must come first. Once its
            // literals have taken their own shares, no single step leads to it.
            let single = beams[0].found.first().map_or(0.0, |it| it.worth.max(0.0));
            more = search_for(Probe::gradient(0).signal)?;
            more.retain(|found| found.worth > DOMINANCE * single);
            more.truncate(1);
        }
        for found in more {
            pool.offer(Feature::When(found.when), 0);
        }
    }
    if search.baseline.starts.len() > 1 {
        share_features(search, card, prices, &mut pool, scores, share * 3 / 2)?;
    }
    pool.slots.sort_unstable();
    pool.slots.dedup();
    Ok(pool)
}

/// Gives each of `scores` the `count` most promising slots with features found for other scores.
fn share_features(
    search: &mut SearchState<'_>,
    card: &Arc<Card>,
    prices: &Prices<'_>,
    pool: &mut Pool,
    scores: &[usize],
    count: usize,
) -> Result<(), Interrupted> {
    let (card, features) = (card.clone(), pool.features.clone());
    let known = card.features.len();
    let moments = search.ask(Screen { card, features })?;
    // A new feature's price would be shared by at least two slots.
    let price = |(number, feature)| match number < known {
        true => 0.0,
        false => 0.5 * prices.feature(feature),
    };
    let prices: Vec<f64> = pool.features.iter().enumerate().map(price).collect();
    pool.slots.sort_unstable();
    let mut added = Vec::new();
    for &score in scores {
        let all = moments[score][0];
        let worth = |(feature, own): (usize, &Moments)| {
            let mean = own.first / all.first;
            let excess = own.gradient - all.gradient * mean;
            let nats = split::nats(excess, own.second - own.first * mean);
            (nats - prices[feature], Slot { score, feature })
        };
        let ranked = (moments[score].iter().enumerate().map(worth))
            .filter(|(_, slot)| pool.slots.binary_search(slot).is_err())
            .sorted_by(|a, b| b.0.total_cmp(&a.0));
        added.extend(ranked.take(count).map(|(_, slot)| slot));
    }
    pool.slots.extend(added);
    Ok(())
}
