//! A card as it grows, and its Q.

use std::f64::consts::LN_2;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::fit::{self, Fitted, Prior};
use super::{size, stepwise};
use crate::code;
use crate::rules::card::Card;
use crate::rules::description::{Length, Step};
use crate::rules::feature::Feature;
use crate::rules::interrupted::Interrupted;
use crate::rules::prices::{Prices, Tariff};
use crate::rules::search::SearchState;
use crate::rules::tuning::card::{
    CLOSENESS, FIRST_BLEND, FIT_TOLERANCE, FORMULA_PREFERENCE, FULL_PREFERENCE_SIZE,
    PRECISION_RATE, PROOF_SHARE, READING_NATS, READING_SHARE, WORDS_READING,
};

/// A card, to start from on more rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::rules) struct Seed {
    pub(super) card: Card,
    pub(super) prior: Prior,
    /// Whether what it left out was too dear to read, rather than too weakly supported. That price
    /// grows with the rows as the gains do, so more rows would choose the same features.
    pub is_settled: bool,
}

#[derive(Clone)]
pub(super) struct Growth {
    pub now: Fitted,
    pub prior: Prior,
    pub cap: usize,
    /// The scores that the card may move.
    pub scores: Vec<usize>,
    /// The score and feature of each slot whose change the exact Q refused.
    pub refused: HashSet<(usize, Feature)>,
    /// The attributes that have lost their column to another reading of it.
    pub barred: Vec<usize>,
    /// Whether its features were settled on fewer rows, so that only their thresholds may move.
    pub is_settled: bool,
    pub best: Option<Best>,
    pub path: Vec<Step>,
}

/// The card with the least objective so far, of those that could be the result: within the
/// search's cap, and shorter than "no rule" with only a part of its discounts.
#[derive(Clone)]
pub(super) struct Best {
    pub card: Card,
    pub prior: Prior,
    pub objective: f64,
    pub path: Vec<Step>,
}

impl Growth {
    /// The card that has only its starting scores.
    pub fn new(search: &mut SearchState<'_>, cap: usize) -> Result<Self, Interrupted> {
        // The blend starts at about one wrong label in the whole table.
        let blend = (search.baseline.weight + 10.0).recip().max(1e-7);
        let card = Card::bare(&search.baseline, blend);
        Self::resume(search, card, Prior::default(), cap)
    }

    pub fn resume(
        search: &mut SearchState<'_>,
        card: Card,
        prior: Prior,
        cap: usize,
    ) -> Result<Self, Interrupted> {
        // An additive card bins its numbers, and does not pick out single ones.
        let space = search.space;
        let all = 0..space.attributes().len() * usize::from(search.settings.additive);
        let has_rival = |own| all.clone().any(|other| space.are_rivals(own, other));
        let is_code = |&own: &usize| space.ordered(own).is_none() && has_rival(own);
        let barred = all.clone().filter(is_code).collect();
        let starts = card.slots.iter().filter(|slot| slot.feature == 0);
        Ok(Self {
            scores: starts.map(|slot| slot.score).collect(),
            now: fit::refit(search, card, prior, FIT_TOLERANCE)?,
            prior,
            cap,
            refused: HashSet::default(),
            barred,
            is_settled: false,
            best: None,
            path: search.start(),
        })
    }

    /// The nats that each threshold, knot, category and number of the card must save.
    pub fn reading_price(&self, search: &SearchState<'_>) -> f64 {
        let rows = search.baseline.weight;
        let price = READING_SHARE * LN_2 * search.no_rule_bits.min(rows);
        if search.loss.scores() > 1 {
            return price;
        }
        // For normal errors, this is minus the logarithm of the share of the variance that is left.
        let closeness = 2.0 * (LN_2 * search.no_rule_bits - self.now.nats).max(0.0) / rows;
        (price + READING_NATS) * (CLOSENESS.0 * closeness).exp().min(CLOSENESS.1)
    }

    pub fn prices<'a>(&self, search: &SearchState<'a>) -> Prices<'a> {
        let mut prices = search.prices(Tariff::CARD, &self.now.card.features[1..], self.now.nats);
        prices.per_condition = self.reading_price(search);
        if search.settings.has_words {
            prices.per_condition *= WORDS_READING;
        }
        prices
    }

    /// Its description is at the price that decides whether there is a rule at all.
    pub fn length(&self, search: &SearchState<'_>) -> Length {
        let (card, prices, scores) = (&self.now.card, self.prices(search), self.scores.len());
        let count = card.features.len() - 1;
        let further = [false, true].map(|ramps| {
            let (used, possible) = stepwise::further_slots(card, ramps, scores);
            code::krichevsky_trofimov(&[used as u64, (possible - used) as u64]).get()
        });
        let framing = further[0]
            + further[1]
            + (code::count(count) + code::choice(scores) * count as f64 - code::order(count)).get();
        // The blend is known about as well as a share among the rows that it affects.
        let blend = 1.0 + 0.25 * (1.0 + card.noise.blend * search.baseline.weight.round()).log2();
        let numbers = search.baseline.bits + blend + self.prior.weight_nats(card) / LN_2;
        let (labels, precision) = (self.now.nats / LN_2, self.now.precision / LN_2);
        let size = size::of(search.space, card) as f64;
        let charged = (prices.rate * (prices.charged_bits + framing) + prices.per_condition * size)
            / LN_2
            + numbers
            + PRECISION_RATE * precision;
        let saved = (search.no_rule_bits - charged - labels).max(0.0);
        let premium = FORMULA_PREFERENCE.0 * saved * (size / FULL_PREFERENCE_SIZE).min(1.0)
            + FORMULA_PREFERENCE.1;
        let plain = prices.sent_bits + framing + numbers + precision;
        let share = match search.loss.scores() {
            _ if card.is_bare() => 1.0,
            1 => PROOF_SHARE.1,
            _ => PROOF_SHARE.0,
        };
        // Chance explains any labels among as many attributes as rows, or among a few units of related
        // rows, unless each line is paid for in full.
        let offered = search.space.attributes().len() + search.space.screened_out();
        let room = (1.0 - offered as f64 / search.baseline.weight).max(0.0);
        let independence = (2.0 - prices.greatest_design_effect()).max(0.0);
        let share = 1.0 - (1.0 - share) * room * independence;
        Length {
            description: charged + share * (plain - charged),
            labels,
            objective: charged + labels + premium.min(saved / 2.0),
        }
    }

    pub fn is_barred(&self, feature: &Feature) -> bool {
        feature.attributes().any(|own| self.barred.contains(&own))
    }

    /// Two attributes by which the card reads one column, as numbers and as levels.
    pub fn rival_readings(&self, search: &SearchState<'_>) -> Option<[usize; 2]> {
        let read = || self.now.card.features.iter().flat_map(Feature::attributes);
        read().find_map(|a| Some([a, read().find(|&b| search.space.are_rivals(a, b))?]))
    }

    /// The nats to which the card is fitted. A large card can bear more.
    pub fn tolerance(&self) -> f64 {
        FIT_TOLERANCE * (1.0 + 0.1 * self.now.card.slots.len() as f64)
    }

    pub fn fitted(&self, search: &mut SearchState<'_>, card: Card) -> Result<Fitted, Interrupted> {
        fit::refit(search, card, self.prior, self.tolerance())
    }

    /// Sets the prior's variances to those of the weights.
    pub fn adapt_prior(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        if let Some(prior) = self.prior.adapted(&self.now) {
            self.prior = prior;
            self.now = self.fitted(search, Card::clone(&self.now.card))?;
        }
        Ok(())
    }

    pub fn free_blend(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        if search.settings.exact_odds {
            return Ok(());
        }
        self.prior.free_blend = true;
        let mut card = Card::clone(&self.now.card);
        card.noise.blend = FIRST_BLEND;
        self.now = self.fitted(search, card)?;
        Ok(())
    }

    /// Adds the card to the path, and remembers it if it could be the result.
    pub fn record(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        let (length, conditions) = (self.length(search), self.now.card.conditions());
        search.report(&mut self.path, conditions, length)?;
        if length.total().max(length.objective) < search.no_rule_bits
            && self.rival_readings(search).is_none()
            && (1..=search.cap).contains(&conditions)
            && (self.best.as_ref()).is_none_or(|best| length.objective <= best.objective)
        {
            self.best = Some(Best {
                card: Card::clone(&self.now.card),
                prior: self.prior,
                objective: length.objective,
                path: self.path.clone(),
            });
        }
        Ok(())
    }
}
