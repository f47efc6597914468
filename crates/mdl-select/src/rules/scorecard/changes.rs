//! Changes to the structure of a card. The exact Q accepts each, or refuses it.

use foldhash::HashSet;
use itertools::Itertools;

use super::candidates::Pool;
use super::fit::{self, Fitted};
use super::growth::Growth;
use super::size;
use super::stepwise::{self, Ledger, Selection};
use crate::rules::card::{Card, Slot};
use crate::rules::feature::Conjunction;
use crate::rules::feature::Feature;
use crate::rules::interrupted::Interrupted;
use crate::rules::prices::Prices;
use crate::rules::question::{Basis, Curvature};
use crate::rules::revise::{self, Revision};
use crate::rules::search::SearchState;
use crate::rules::space::Space;
use crate::rules::tuning::card::{CANCELLED_SHARE, OPTIMISM, REVISIONS, SELECTIONS};

impl Growth {
    /// Refits `card`, and keeps it if it saves more than the `price` of its bits and of its size.
    fn attempt(
        &mut self,
        search: &mut SearchState<'_>,
        card: Card,
        price: f64,
    ) -> Result<bool, Interrupted> {
        let next = self.fitted(search, card)?;
        let objective = |fitted: &Fitted| fitted.nats + self.prior.penalty(&fitted.card);
        let [before, after] =
            [&self.now, &next].map(|fitted| size::of(search.space, &fitted.card) as f64);
        let price = price + (after - before) * self.prices(search).per_condition;
        let better = objective(&next) + price < objective(&self.now);
        if better {
            self.now = next;
        }
        Ok(better)
    }

    fn selections<'g, 's: 'g>(
        &self,
        search: &mut SearchState<'s>,
        pool: &'g Pool,
        groups: &'g [Vec<Slot>],
    ) -> Result<Vec<Selection<'g>>, Interrupted> {
        let question = Curvature {
            card: self.now.card.clone(),
            features: pool.features.clone(),
            groups: groups.to_vec(),
        };
        let sums = search.ask(question.clone())?;
        let (sweeps, _) = fit::sweeps(&question, &sums, self.prior);
        let refused = |slot: &Slot| {
            let feature = &pool.features[slot.feature];
            self.refused.contains(&(slot.score, feature.clone())) || self.is_barred(feature)
        };
        let selection = |(slots, sweep): (&'g Vec<Slot>, _)| Selection {
            slots,
            sweep,
            frozen: slots.iter().map(refused).collect(),
            cap: self.cap,
            features: &pool.features,
            directions: search.directions,
            sizes: Vec::new(),
        };
        Ok(groups.iter().zip(sweeps).map(selection).collect())
    }

    /// Adds and drops slots of `pool`. Returns the scores whose slots changed.
    pub fn select(
        &mut self,
        search: &mut SearchState<'_>,
        pool: &Pool,
        prices: &Prices<'_>,
        deep: bool,
    ) -> Result<Vec<usize>, Interrupted> {
        let card = self.now.card.clone();
        let groups = fit::groups(&pool.slots);
        let mut selections = self.selections(search, pool, &groups)?;
        let mut optimism = 1.0;
        for _ in 0..SELECTIONS {
            let mut ledger = Ledger::new(search.space, &card, pool, prices, self.scores.len());
            let mut checkpoints = Vec::new();
            for (group, selection) in selections.iter().enumerate() {
                (selection.clone()).extend(group, &mut ledger, optimism, &mut checkpoints);
            }
            if checkpoints.is_empty() {
                if optimism > 1.0 || !deep {
                    break;
                }
                optimism = OPTIMISM;
            }
            while let Some(last) = checkpoints.last() {
                let next = stepwise::card_after(&card, pool, &groups, &checkpoints);
                if self.attempt(search, next, last.price)? {
                    let changed = checkpoints.iter().flat_map(|own| &own.changed);
                    return Ok(changed.map(|slot| slot.score).sorted().dedup().collect());
                }
                if let [only] = &checkpoints[..] {
                    for slot in &only.changed {
                        let feature = pool.features[slot.feature].clone();
                        self.refused.insert((slot.score, feature));
                        selections.iter_mut().for_each(|own| own.freeze(*slot));
                    }
                }
                checkpoints.truncate(checkpoints.len() / 2);
            }
        }
        Ok(Vec::new())
    }

    /// Makes small changes to the conjunctions that `chosen` picks.
    pub fn revise(
        &mut self,
        search: &mut SearchState<'_>,
        chosen: impl Fn(&Feature) -> bool,
    ) -> Result<(), Interrupted> {
        let features = self.now.card.features.iter().enumerate().skip(1);
        let mut targets = features
            .filter(|(_, feature)| chosen(feature))
            .filter_map(|(index, feature)| Some((index, feature.when()?.clone())))
            .collect_vec();
        for _ in 0..REVISIONS {
            let (card, prices) = (self.now.card.clone(), self.prices(search));
            let room = (!self.is_settled).then(|| self.cap.saturating_sub(card.conditions()));
            let mut revisions =
                revise::revisions(search, &Basis::Card(card.clone()), &prices, &targets, room)?;
            let mut known: HashSet<Feature> = card.features.iter().cloned().collect();
            revisions.retain(|revision| {
                let feature = Feature::When(revision.when.clone());
                let mut own = card.entries().filter(|own| own.0.feature == revision.index);
                let clashes = |other: &Feature| {
                    let is_rival = |a| other.attributes().any(|b| search.space.are_rivals(a, b));
                    feature.attributes().any(is_rival)
                };
                own.all(|(slot, weight)| search.directions.admit(&feature, slot.score, weight))
                    && !card.features.iter().chain([&feature]).any(clashes)
                    && !self.is_barred(&feature)
                    && (!search.settings.additive || feature.attribute().is_some())
                    && known.insert(feature)
            });
            while !revisions.is_empty() {
                let (mut next, mut price) = (Card::clone(&card), 0.0);
                for revision in &revisions {
                    next.features[revision.index] = Feature::When(revision.when.clone());
                    price += prices.structure(&next.features[revision.index])
                        - prices.structure(&card.features[revision.index]);
                }
                if self.attempt(search, next, price)? {
                    break;
                }
                revisions.truncate(revisions.len() / 2);
            }
            let features = &self.now.card.features;
            let placed = |Revision { when, .. }| {
                let index = features.iter().position(|own| own.when() == Some(&when))?;
                Some((index, when))
            };
            targets = revisions.into_iter().filter_map(placed).collect();
            if targets.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Writes "A, but not where B too" as one conjunction, where the card has it as two that cancel.
    /// Selection seldom finds that, since the new conjunction gains nothing until both others are gone.
    pub fn join_cancelling(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        let (card, prices) = (self.now.card.clone(), self.prices(search));
        let bits = |card: &Card| {
            card.features
                .iter()
                .map(|own| prices.structure(own))
                .sum::<f64>()
        };
        for (slot, _) in card.entries() {
            let both = card.features[slot.feature].when();
            for position in 0..both.map_or(0, |both| both.literals().len()) {
                let Some(next) = joined(search.space, &card, slot, position) else {
                    continue;
                };
                let price = bits(&next) - bits(&card);
                if self.attempt(search, next, price)? {
                    self.record(search)?;
                    return self.join_cancelling(search);
                }
            }
        }
        Ok(())
    }

    /// For each feature, about the nats lost by dropping it.
    pub fn losses(&self, search: &mut SearchState<'_>) -> Result<Vec<f64>, Interrupted> {
        let pool = Pool::of(&self.now.card);
        let mut losses = vec![0.0; pool.features.len()];
        for selection in self.selections(search, &pool, &fit::groups(&pool.slots))? {
            selection.add_losses(&mut losses);
        }
        Ok(losses)
    }

    /// Drops the features that do least for their conditions, until at most `cap` remain.
    pub fn shrink(&mut self, search: &mut SearchState<'_>, cap: usize) -> Result<(), Interrupted> {
        self.cap = cap;
        self.refused.clear();
        while self.now.card.conditions() > cap {
            let (card, losses) = (self.now.card.clone(), self.losses(search)?);
            let value =
                |&feature: &usize| losses[feature] / card.features[feature].conditions() as f64;
            let weakest = (1..card.features.len()).sorted_by(|a, b| value(a).total_cmp(&value(b)));
            let weakest = Vec::from_iter(weakest.take(1 + (card.conditions() - cap) / 16));
            let kept = card.only(|slot, _| !weakest.contains(&slot.feature));
            self.now = self.fitted(search, kept)?;
            self.record(search)?;
        }
        Ok(())
    }
}

/// The `card` with the conjunction "A and B" of `slot` written as "A" less "A and not B", if another
/// line then cancels the "A". B is the literal at `position`.
fn joined(space: &Space, card: &Card, slot: Slot, position: usize) -> Option<Card> {
    let (both, weight) = (card.features[slot.feature].when()?, card.weight(slot)?);
    let wider = both.without(position);
    let opposite = wider.literals().iter().exactly_one().ok();
    let opposite = opposite.map(|&only| Conjunction::default().with(space.negation(only)));
    let place = |when: &Conjunction| {
        card.features
            .iter()
            .position(|own| own.when() == Some(when))
    };
    // "A" is also the starting score less "not A".
    let (feature, left, start) = match place(&wider) {
        Some(feature) => (feature, weight, 0.0),
        None => (place(&opposite?)?, -weight, weight),
    };
    let left = left + card.weight(Slot { feature, ..slot })?;
    let new = Feature::When(wider.with(space.negation(both.literals()[position])));
    if feature == 0 || left.abs() >= CANCELLED_SHARE * weight.abs() || card.features.contains(&new)
    {
        return None;
    }
    let mut next = card.clone();
    next.features[slot.feature] = new;
    for (own, value) in next.slots.iter().zip(&mut next.weights) {
        if own.feature == slot.feature {
            *value = -*value;
        } else if *own == (Slot { feature: 0, ..slot }) {
            *value += start;
        }
    }
    Some(next.only(|own, _| own.feature != feature))
}
