//! Which slots to add and drop, judged on the quadratic model without asking the rows.

use std::cmp::Ordering;

use itertools::Itertools;

use super::candidates::Pool;
use super::size::Sheet;
use super::sweep::Sweep;
use crate::rules::card::{Card, Slot};
use crate::rules::directions::Directions;
use crate::rules::feature::Feature;
use crate::rules::prices::Prices;
use crate::rules::space::Space;
use crate::rules::tuning::card::{
    LOOKAHEAD, MAX_STEP, PRECISION_RATE, RESTATING_NOVELTY, SMALL_GAIN_SHARE, SWAP_CANDIDATES,
};

/// A state of one group that the model expects to beat all before it.
#[derive(Debug)]
pub(super) struct Checkpoint {
    group: usize,
    weights: Vec<(Slot, f64)>,
    /// How much dearer the card's bits are, over all checkpoints so far.
    pub price: f64,
    /// The slots added or dropped since the checkpoint before.
    pub changed: Vec<Slot>,
}

/// The price of slots, as features gain their first and lose their last.
#[derive(Clone)]
pub(super) struct Ledger<'a> {
    /// For each feature: its price with one slot, that of a further slot, and its conditions.
    tariffs: Vec<(f64, f64, usize)>,
    slots: Vec<usize>,
    conditions: usize,
    sheet: Sheet<'a>,
    /// The price of each thing that is printed.
    reading: f64,
    /// How much dearer the card's bits have become.
    price: f64,
}

/// The features of a card, of one kind, and their further slots: as used, and as possible.
pub(super) fn further_slots(card: &Card, ramps: bool, scores: usize) -> (usize, usize) {
    let of_kind = |feature: &Feature| feature.when().is_none() == ramps;
    let features = card.features[1..].iter().filter(|own| of_kind(own)).count();
    let slots = card.slots.iter().filter(|slot| slot.feature > 0);
    let slots = slots.filter(|slot| of_kind(&card.features[slot.feature]));
    (slots.count() - features, features * (scores - 1))
}

impl<'a> Ledger<'a> {
    /// `scores` is the number of scores that the card may move.
    pub fn new(
        space: &'a Space,
        card: &Card,
        pool: &'a Pool,
        prices: &Prices<'_>,
        scores: usize,
    ) -> Self {
        let further = [false, true].map(|ramps| {
            let (used, possible) = further_slots(card, ramps, scores);
            let odds = ((possible - used) as f64 + 2.0) / (used as f64 + 1.0);
            prices.rate * odds.log2().max(0.0)
        });
        // One more feature names a score, and has its place among the others refunded.
        let first = prices.rate * (scores as f64 / card.features.len() as f64).log2();
        let tariff = |feature: &Feature| {
            let further = further[usize::from(feature.when().is_none())];
            let first = (prices.structure(feature) + first).max(further);
            (first.max(prices.rate), further, feature.conditions())
        };
        let mut slots = vec![0; pool.features.len()];
        card.slots.iter().for_each(|slot| slots[slot.feature] += 1);
        Self {
            tariffs: pool.features.iter().map(tariff).collect(),
            slots,
            conditions: card.conditions(),
            sheet: Sheet::new(space, &pool.features, &card.slots),
            reading: prices.per_condition,
            price: 0.0,
        }
    }

    /// The price and conditions of a slot to `feature` that it has, or of one more.
    fn slot_price(&self, feature: usize, present: bool) -> (f64, usize) {
        let (first, further, conditions) = self.tariffs[feature];
        if self.slots[feature] == usize::from(present) {
            (first, conditions)
        } else {
            (further, 0)
        }
    }
}

/// One group's slots, as they are added and dropped.
#[derive(Clone)]
pub(super) struct Selection<'a> {
    pub slots: &'a [Slot],
    pub sweep: Sweep,
    /// Slots that must stay as they are.
    pub frozen: Vec<bool>,
    pub cap: usize,
    pub features: &'a [Feature],
    pub directions: &'a Directions,
    /// What each slot adds to the size of the others.
    pub sizes: Vec<usize>,
}

/// A slot to add, a slot to drop, or both, and the nats that this should save.
#[derive(Clone, Copy)]
struct Move {
    add: Option<usize>,
    drop: Option<usize>,
    worth: f64,
}

impl Selection<'_> {
    /// Appends this group's checkpoints. With `optimism` above 1, gains are taken to be that much more
    /// than the model says, and only one checkpoint is made.
    pub fn extend(
        mut self,
        group: usize,
        ledger: &mut Ledger<'_>,
        optimism: f64,
        checkpoints: &mut Vec<Checkpoint>,
    ) {
        let mut trial = ledger.clone();
        self.sizes = Vec::from_iter(self.slots.iter().map(|&slot| trial.sheet.size(slot, None)));
        let (mut changed, mut worth, mut best_step) = (Vec::new(), 0.0, 0.0f64);
        for _ in 0..self.slots.len() {
            let Some(step) = self.best_move(&trial, optimism) else {
                break;
            };
            // Small gains wait for the next round, which may find better candidates.
            if step.add.is_some() && step.worth < SMALL_GAIN_SHARE * best_step && best_step > 10.0 {
                break;
            }
            best_step = best_step.max(step.worth);
            for index in step.add.into_iter().chain(step.drop) {
                self.toggle(index, &mut trial);
                changed.push(self.slots[index]);
            }
            worth += step.worth;
            if worth > 0.0 {
                checkpoints.push(self.checkpoint(group, &trial, std::mem::take(&mut changed)));
                (*ledger, worth) = (trial.clone(), 0.0);
                if optimism > 1.0 {
                    break;
                }
            } else if changed.len() > LOOKAHEAD {
                break;
            }
        }
    }

    /// For each feature, the nats lost by dropping its slots in this group, one at a time.
    pub fn add_losses(&self, losses: &mut [f64]) {
        for index in (0..self.slots.len()).filter(|&index| self.sweep.active[index]) {
            losses[self.slots[index].feature] +=
                0.5 * self.sweep.solution(index).powi(2) * self.sweep.curvature(index);
        }
    }

    pub fn freeze(&mut self, slot: Slot) {
        if let Ok(index) = self.slots.binary_search(&slot) {
            self.frozen[index] = true;
        }
    }

    fn checkpoint(&self, group: usize, ledger: &Ledger<'_>, changed: Vec<Slot>) -> Checkpoint {
        let active = self.sweep.active.iter().positions(|&is_active| is_active);
        let weights = Vec::from_iter(active.map(|own| (self.slots[own], self.sweep.solution(own))));
        Checkpoint {
            group,
            weights,
            price: ledger.price,
            changed,
        }
    }

    /// What the search charges for sending a weight that has this curvature.
    fn precision(&self, index: usize, curvature: f64) -> f64 {
        PRECISION_RATE * self.sweep.precision(index, curvature)
    }

    fn toggle(&mut self, index: usize, ledger: &mut Ledger<'_>) {
        let (feature, present) = (self.slots[index].feature, self.sweep.active[index]);
        let (price, conditions) = ledger.slot_price(feature, present);
        let price = price + self.precision(index, self.sweep.curvature(index));
        if present {
            ledger.price -= price;
            ledger.conditions -= conditions;
            ledger.slots[feature] -= 1;
        } else {
            ledger.price += price;
            ledger.conditions += conditions;
            ledger.slots[feature] += 1;
        }
        self.sweep.toggle(index);
        self.frozen[index] = present;
        ledger.sheet.toggle(self.slots[index]);
        let place = ledger.sheet.place(self.slots[index]);
        for (size, &slot) in self.sizes.iter_mut().zip(self.slots) {
            if ledger.sheet.place(slot) == place {
                *size = ledger.sheet.size(slot, None);
            }
        }
    }

    /// Whether the weights keep to the directions once slot `added` comes and slot `dropped` goes.
    fn keeps_directions(&self, added: usize, dropped: Option<usize>) -> bool {
        let sweep = &self.sweep;
        let admits = |index: usize, weight: f64| {
            let Slot { score, feature } = self.slots[index];
            self.directions
                .admit(&self.features[feature], score, weight)
        };
        let weight = sweep.solution(added) / sweep.curvature(added);
        let mut others = (0..self.slots.len()).filter(|&i| sweep.active[i] && Some(i) != dropped);
        self.directions.attributes.is_empty()
            || admits(added, weight)
                && others.all(|i| admits(i, sweep.solution(i) - sweep.cell(i, added) * weight))
    }

    fn best_move(&self, ledger: &Ledger<'_>, optimism: f64) -> Option<Move> {
        let sweep = &self.sweep;
        let movable = |active: bool| {
            (0..self.slots.len()).filter(move |&i| {
                sweep.active[i] == active && !self.frozen[i] && self.slots[i].feature > 0
            })
        };
        let drop_worth = |index: usize, size: usize, weight: f64, curvature: f64| {
            ledger.reading * size as f64
                + ledger.slot_price(self.slots[index].feature, true).0
                + self.precision(index, curvature)
                - 0.5 * weight * weight * curvature
        };
        let best = |a: &Move, b: &Move| a.worth.total_cmp(&b.worth).then(Ordering::Greater);
        let drops = movable(true).map(|i| Move {
            add: None,
            drop: Some(i),
            worth: drop_worth(i, self.sizes[i], sweep.solution(i), sweep.curvature(i)),
        });
        if let Some(drop) = drops.max_by(best).filter(|drop| drop.worth > 0.0) {
            return Some(drop);
        }
        let add = |j: usize| {
            let (gradient, curvature) = (sweep.solution(j), sweep.curvature(j));
            let gain = optimism * 0.5 * gradient * gradient / (curvature + 0.1 * gradient.abs());
            let price = ledger.slot_price(self.slots[j].feature, false).0;
            let reading = ledger.reading * self.sizes[j] as f64;
            let worth = gain - price - reading - self.precision(j, curvature);
            (j, gain, worth)
        };
        let mut adds = movable(false).map(add).collect_vec();
        let room = self.cap.saturating_sub(ledger.conditions);
        let conditions =
            |index: usize, present| ledger.slot_price(self.slots[index].feature, present).1;
        let fitting = adds
            .iter()
            .filter(|&&(j, ..)| conditions(j, false) <= room && self.keeps_directions(j, None));
        let mut moves = Vec::from_iter(fitting.map(|&(j, _, worth)| Move {
            add: Some(j),
            drop: None,
            worth,
        }));
        adds.sort_by(|a, b| b.1.total_cmp(&a.1));
        // A slot that the others all but make up gains nothing, but may say the same more briefly.
        let mut others = adds.split_off(SWAP_CANDIDATES.min(adds.len()));
        others.retain(|&(j, ..)| sweep.novelty(j) < RESTATING_NOVELTY);
        others.sort_by(|a, b| sweep.novelty(a.0).total_cmp(&sweep.novelty(b.0)));
        for &(j, _, worth) in adds.iter().chain(others.iter().take(SWAP_CANDIDATES)) {
            let (gradient, curvature) = (sweep.solution(j), sweep.curvature(j));
            for i in movable(true).filter(|&i| self.slots[i].feature != self.slots[j].feature) {
                let along = sweep.cell(i, j);
                // Only a slot that the new one can stand in for is worth swapping.
                let variance = 1.0 / sweep.curvature(i) + along * along / curvature;
                let fits = conditions(j, false) <= room.saturating_add(conditions(i, true));
                if fits
                    && (variance * sweep.curvature(i) > 1.2 || conditions(j, false) > room)
                    && self.keeps_directions(j, Some(i))
                {
                    let (old, new) = (self.slots[i], self.slots[j]);
                    let size = if ledger.sheet.place(old) == ledger.sheet.place(new) {
                        ledger.sheet.size(old, Some(new))
                    } else {
                        self.sizes[i]
                    };
                    let weight = sweep.solution(i) - along * gradient / curvature;
                    moves.push(Move {
                        add: Some(j),
                        drop: Some(i),
                        worth: worth + drop_worth(i, size, weight, 1.0 / variance),
                    });
                }
            }
        }
        moves.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let slot = |index: usize| self.slots[index];
        let is_barred = |step: &Move| {
            (step.add).is_some_and(|added| ledger.sheet.bars(slot(added), step.drop.map(slot)))
        };
        moves.into_iter().find(|step| !is_barred(step))
    }
}

/// The card after `checkpoints`, with weights to start a fit from.
pub(super) fn card_after(
    card: &Card,
    pool: &Pool,
    groups: &[Vec<Slot>],
    checkpoints: &[Checkpoint],
) -> Card {
    let now = |slot: &Slot| card.weight(*slot);
    let mut entries = Vec::new();
    for (number, group) in groups.iter().enumerate() {
        let Some(Checkpoint { weights, .. }) = checkpoints.iter().rfind(|it| it.group == number)
        else {
            entries.extend(group.iter().filter_map(|slot| Some((*slot, now(slot)?))));
            continue;
        };
        // The model does not hold far from where it was made.
        let fresh = weights.iter().filter(|(slot, _)| now(slot).is_none());
        let longest = fresh.fold(0.0, |longest: f64, (_, weight)| longest.max(weight.abs()));
        let is_dropped = |slot: &&Slot| weights.iter().all(|(kept, _)| kept != *slot);
        let dropped = group.iter().filter(is_dropped).filter_map(now);
        let reach = dropped.fold(MAX_STEP, |reach, weight| reach.max(weight.abs()));
        let scale = (reach / longest).min(1.0);
        entries.extend(weights.iter().map(|&(slot, weight)| {
            let from = now(&slot).unwrap_or(0.0);
            (slot, from + scale * (weight - from))
        }));
    }
    Card::of(&pool.features, entries, card.noise.clone())
}
