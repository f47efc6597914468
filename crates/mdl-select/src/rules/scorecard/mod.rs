//! Growing a scorecard.
//!
//! Each round gathers candidate slots, picks among them on a quadratic model of Q, refits all
//! weights, and keeps the result only if the exact Q fell.

mod candidates;
mod changes;
mod curves;
mod finish;
mod fit;
mod growth;

mod pairs;
mod phases;
mod points;
mod ramps;
mod size;
mod stepwise;
mod sweep;

use itertools::{chain, iproduct};

use self::growth::Growth;
pub(super) use self::growth::Seed;
use super::card::{Card, Slot};
use super::description::Grown;
use super::feature::{Conjunction, Feature, Literal, Test};
use super::interrupted::Interrupted;
use super::search::SearchState;
use super::space::Attribute;
use super::tuning::card::{FIRST_WEIGHT, PRIOR_ROUNDS};

/// The card that has only its starting scores.
pub(super) fn bare(search: &mut SearchState<'_>) -> Result<Grown, Interrupted> {
    let mut growth = Growth::new(search, 0)?;
    growth.free_blend(search)?;
    let mut grown = growth.rounded(search)?;
    // It is what all else is measured against, so it has no discount.
    grown.length.objective = grown.length.total();
    grown.path[0].bits = grown.length.objective;
    Ok(grown)
}

/// The card of [`Form::Linear`](super::Form::Linear).
pub(super) fn linear(search: &mut SearchState<'_>) -> Result<Grown, Interrupted> {
    let bare = Growth::new(search, usize::MAX)?;
    let mut features = bare.now.card.features.clone();
    for (attribute, kind) in search.space.attributes().iter().enumerate() {
        let is = |level: usize| Conjunction::of(Literal::new(attribute, Test::In(2 << level)));
        match kind {
            Attribute::Ordered(own) => features.extend(own.line(attribute).map(Feature::Ramp)),
            Attribute::Nominal { levels, .. } => {
                features.extend((0..*levels).map(is).map(Feature::When))
            }
        }
    }
    let slots = iproduct!(1..features.len(), &bare.scores);
    let added = slots.map(|(feature, &score)| (Slot { score, feature }, FIRST_WEIGHT));
    let entries = bare.now.card.entries().chain(added).collect();
    let card = Card::of(&features, entries, bare.now.card.noise.clone());
    let mut growth = Growth::resume(search, card, bare.prior, usize::MAX)?;
    growth.free_blend(search)?;
    for _ in 0..PRIOR_ROUNDS {
        growth.adapt_prior(search)?;
    }
    growth.rounded(search)
}

/// The best scorecard found, if it is shorter than "no rule".
pub(super) fn grow(
    search: &mut SearchState<'_>,
    seed: Option<Seed>,
) -> Result<Option<(Grown, Seed)>, Interrupted> {
    let cap = search.cap;
    let earlier = |card| Seed {
        card: points::card(card, search.loss),
        prior: fit::Prior::default(),
        is_settled: false,
    };
    if let Some(seed) = seed.or_else(|| search.settings.start.as_deref().map(earlier)) {
        let mut growth = Growth::resume(search, seed.card, seed.prior, cap)?;
        growth.shrink(search, cap)?;
        if seed.is_settled {
            growth.is_settled = true;
            growth.revise(search, |_| true)?;
        } else {
            growth.run(search)?;
        }
        return growth.finish(search);
    }
    // Growing past the cap and cutting back finds features that only pay together; growing within
    // it finds features that do the work of several. Either can be the better.
    let mut roomy = Growth::new(search, cap.saturating_mul(3).saturating_add(6))?;
    roomy.run(search)?;
    if roomy.now.card.conditions() <= cap {
        return roomy.finish(search);
    }
    roomy.shrink(search, cap)?;
    roomy.run(search)?;
    let mut tight = Growth::new(search, cap)?;
    tight.run(search)?;
    let both = chain(roomy.finish(search)?, tight.finish(search)?);
    Ok(both.min_by(|a, b| a.0.length.objective.total_cmp(&b.0.length.objective)))
}
