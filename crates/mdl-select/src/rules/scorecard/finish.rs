//! The last fit of a card, and its rounding to points.

use std::sync::Arc;

use super::growth::{Growth, Seed};
use super::{fit, points};
use crate::rules::card::Card;
use crate::rules::description::{Description, Grown};
use crate::rules::interrupted::Interrupted;
use crate::rules::question::{Fit, Screen};
use crate::rules::search::SearchState;
use crate::rules::tuning::card::SETTLED_NATS;

impl Growth {
    /// The best card that was within the cap and shorter than "no rule", in round points.
    pub fn finish(
        mut self,
        search: &mut SearchState<'_>,
    ) -> Result<Option<(Grown, Seed)>, Interrupted> {
        self.record(search)?;
        let Some(best) = self.best.take() else {
            return Ok(None);
        };
        (self.prior, self.path) = (best.prior, best.path);
        self.now = fit::refit(search, best.card, self.prior, 0.2 * self.tolerance())?;
        let seed = Seed {
            card: Card::clone(&self.now.card),
            prior: self.prior,
            is_settled: self.reading_price(search) >= SETTLED_NATS,
        };
        let grown = self.rounded(search)?;
        let bits = grown.length.total().max(grown.length.objective);
        Ok((bits < search.no_rule_bits).then_some((grown, seed)))
    }

    /// The card in round points, with the Q that it then has.
    pub fn rounded(mut self, search: &mut SearchState<'_>) -> Result<Grown, Interrupted> {
        let strengths = self.losses(search)?;
        let mut card = Card::clone(&self.now.card);
        let moments = search.ask(Screen {
            card: self.now.card.clone(),
            features: card.features.clone(),
        })?;
        let per_score = search.loss.points_per_score();
        // What rounding takes from a score on average goes to its start, which comes last.
        let mut owed = 0.0;
        for (slot, weight) in card.slots.iter().zip(&mut card.weights).rev() {
            let moment = |feature: usize| moments[slot.score][feature].first;
            let exact = match slot.feature {
                0 => *weight + std::mem::take(&mut owed),
                _ => *weight,
            };
            *weight = points::round_weight(&card.features[slot.feature], exact, per_score);
            if slot.feature > 0 && moment(0) > 0.0 {
                owed += (exact - *weight) * moment(slot.feature) / moment(0);
            }
        }
        card.noise.blend = points::round_blend(card.noise.blend);
        let description = Description::Scorecard(points::scorecard(&card, search.loss, &strengths));
        self.now.card = Arc::new(card);
        self.now.nats = search.ask(Fit(self.now.card.clone()))?.nats;
        let length = self.length(search);
        search.report(&mut self.path, self.now.card.conditions(), length)?;
        Ok(Grown {
            description,
            length,
            path: self.path,
        })
    }
}
