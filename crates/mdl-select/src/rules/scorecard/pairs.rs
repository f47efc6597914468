//! Starts for a beam that find two attributes which matter together, though neither does alone.
//!
//! Within the half of the rows that one of them takes, the other stands out. Each half costs a
//! histogram of all attributes, so in a wide table only those are tried that go best with another half.

use std::iter::zip;
use std::sync::Arc;

use itertools::Itertools;

use crate::rules::beam::{self, Beam};
use crate::rules::card::Card;
use crate::rules::feature::{Conjunction, Feature};
use crate::rules::interrupted::Interrupted;
use crate::rules::question::{Basis, Products};
use crate::rules::search::SearchState;
use crate::rules::split;
use crate::rules::tuning::card::{LEAST_HALF, PAIRED_ATTRIBUTES, TRIED_HALVES};

/// Starts the `beams` of the least explained `scores` from a half of each attribute too.
pub(super) fn seed(
    search: &mut SearchState<'_>,
    card: &Arc<Card>,
    beams: &mut [Beam],
    scores: &[usize],
) -> Result<(), Interrupted> {
    let probes = Vec::from_iter(beams.iter().map(|beam| beam.probe(Conjunction::default())));
    let (space, mut roots) = (search.space, Vec::new());
    search.histograms(&Basis::Card(card.clone()), &probes, |index, root| {
        let weight = split::total(space, root).weight;
        roots.push((index, weight, beam::halves(space, root)));
    })?;
    roots.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (index, _, mut halves) in roots.into_iter().take(1 + beams.len() / 4) {
        if halves.len() > TRIED_HALVES {
            halves.retain(|&(_, share)| share >= LEAST_HALF);
            halves.truncate(PAIRED_ATTRIBUTES);
            let strengths = strengths(search, card, scores[index], &halves)?;
            let ranked = zip(strengths, halves).sorted_by(|a, b| b.0.total_cmp(&a.0));
            halves = ranked.take(TRIED_HALVES).map(|it| it.1).collect();
        }
        beams[index].seed(halves.into_iter().map(|(half, _)| half));
    }
    Ok(())
}

/// For each of the `halves`, which come with their shares of the rows, the greatest covariance of
/// the gradient with its product with another. Both are standardised, and the result is squared.
fn strengths(
    search: &mut SearchState<'_>,
    card: &Arc<Card>,
    score: usize,
    halves: &[(Conjunction, f64)],
) -> Result<Vec<f64>, Interrupted> {
    let features = halves.iter().map(|it| Feature::When(it.0.clone()));
    let sums = search.ask(Products {
        card: card.clone(),
        score,
        features: features.collect(),
    })?;
    let mut strengths = vec![0.0; halves.len()];
    for (j, &(_, q)) in halves.iter().enumerate() {
        for (i, &(_, p)) in halves[..j].iter().enumerate() {
            // The gradient of a fitted card adds up to zero over all rows.
            let covariance = sums[i][j] - q * sums[i][i] - p * sums[j][j];
            let strength = covariance.powi(2) / (p * (1.0 - p) * q * (1.0 - q));
            (strengths[i], strengths[j]) = (strength.max(strengths[i]), strength.max(strengths[j]));
        }
    }
    Ok(strengths)
}
