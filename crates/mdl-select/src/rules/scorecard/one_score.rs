//! Candidates that only a card of one score has: ramps that count only where a condition holds, a
//! conjunction that explains most of the amounts, and groups of rows that are put down as wild.

use super::ramps::ramps;
use crate::rules::beam::{self, Beam, Found, NewtonStep};
use crate::rules::card::Card;
use crate::rules::feature::{Conjunction, Feature, Literal};
use crate::rules::interrupted::Interrupted;
use crate::rules::pair::Pair;
use crate::rules::prices::Prices;
use crate::rules::question::{Basis, Signal};
use crate::rules::search::SearchState;
use crate::rules::tuning::MAX_LITERALS;
use crate::rules::tuning::amounts::{
    CONDITIONS_FROM_BEAM, DOMINANCE, POOLED_RAMPS_WITHIN, TRIED_CONDITIONS,
};

/// The most promising ramps within a condition, and their conditions. The conditions are either
/// side of the tests that `beam` has found and, in a `deep` search, of those that `card` has.
pub(super) fn ramps_within(
    search: &mut SearchState<'_>,
    (basis, card): (&Basis, &Card),
    beam: &Beam,
    prices: &Prices<'_>,
    deep: bool,
) -> Result<Vec<Feature>, Interrupted> {
    let space = search.space;
    let found = beam.found.iter().take(CONDITIONS_FROM_BEAM);
    let mut sources: Vec<Conjunction> = found.map(|found| found.when.clone()).collect();
    if deep {
        let has_ramp = |half: &Conjunction| {
            let mut ramps = card.features.iter().filter_map(Feature::ramp);
            ramps.any(|ramp| ramp.attribute == half.literals()[0].attribute)
        };
        sources.extend(card.features.iter().filter_map(Feature::condition).cloned());
        let halves = beam::halves(space, &beam.root).into_iter();
        sources.extend(halves.map(|(half, _)| half).filter(has_ramp));
    }
    let mut tests: Vec<Literal> = Vec::new();
    for literal in sources.iter().flat_map(Conjunction::literals) {
        if !tests.contains(literal) && tests.len() < TRIED_CONDITIONS {
            tests.push(*literal);
        }
    }
    let probes: Vec<_> = tests
        .iter()
        .map(|&test| beam.probe(Conjunction::of(test)))
        .collect();
    let mut ranked = Vec::new();
    search.histograms(basis, &probes, |index, inside| {
        let test = tests[index];
        let opposite = space.opposite(test, space.attributes()[test.attribute].has_unknown());
        let outside: Vec<Pair> = (beam.root.iter().zip(inside))
            .map(|(&all, &own)| all - own)
            .collect();
        for (when, histogram) in [(test, inside), (opposite, &outside)] {
            let (when, mut ramps) = (Conjunction::of(when), ramps(space, prices, histogram, true));
            ramps.retain(|(worth, ramp)| worth.is_finite() && ramp.attribute != test.attribute);
            for (worth, ramp) in ramps.into_iter().take(2) {
                ranked.push((worth - prices.conjunction(&when), ramp, when.clone()));
            }
        }
    })?;
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(POOLED_RAMPS_WITHIN);
    let both = |(_, ramp, when): (f64, _, Conjunction)| {
        [Feature::When(when.clone()), Feature::RampWithin(ramp, when)]
    };
    Ok(ranked.into_iter().flat_map(both).collect())
}

/// The best conjunction, if it is worth far more than any that `singles` has found. It must come
/// first: once its literals have taken their own shares, no single step leads to it.
pub(super) fn dominant(
    search: &mut SearchState<'_>,
    basis: &Basis,
    singles: &Beam,
    prices: &Prices<'_>,
    room: usize,
) -> Result<Option<Feature>, Interrupted> {
    let mut beams = [Beam::new(Signal::Gradient {
        score: 0,
        least: 0.0,
    })];
    beam::run::<NewtonStep>(search, basis, prices, &mut beams, (2, MAX_LITERALS), room)?;
    let single = singles
        .found
        .first()
        .map_or(0.0, |found| found.worth.max(0.0));
    let best = beams[0]
        .found
        .first()
        .filter(|found| found.worth > DOMINANCE * single);
    Ok(best.map(|found| Feature::When(found.when.clone())))
}

/// Conjunctions whose rows are all far off in one direction. Such rows hardly pull, so the
/// gradient does not lead to them.
pub(super) fn wild_groups(
    search: &mut SearchState<'_>,
    basis: &Basis,
    prices: &Prices<'_>,
    room: usize,
) -> Result<Vec<Feature>, Interrupted> {
    let mut beams = [Beam::new(Signal::Misfit(0))];
    beam::run::<NewtonStep>(search, basis, prices, &mut beams, (2, MAX_LITERALS), room)?;
    let found = beams[0].found.iter().take_while(|found| found.worth > 0.0);
    let feature = |found: &Found| Feature::When(found.when.clone());
    Ok(found.take(CONDITIONS_FROM_BEAM).map(feature).collect())
}
