//! The most promising ramps, read from a histogram.

use std::iter::zip;
use std::sync::Arc;

use itertools::Itertools;

use crate::rules::beam::{self, Beam};
use crate::rules::card::Card;
use crate::rules::feature::{Conjunction, Feature, Ramp};
use crate::rules::interrupted::Interrupted;
use crate::rules::knots::{self, Knots};
use crate::rules::ordered::Ordered;
use crate::rules::pair::Pair;
use crate::rules::prices::Prices;
use crate::rules::question::Basis;
use crate::rules::search::SearchState;
use crate::rules::space::Space;
use crate::rules::split;
use crate::rules::tuning::amounts::{CONDITIONS_FROM_BEAM, POOLED_RAMPS_WITHIN, TRIED_CONDITIONS};

/// Each ordered attribute's best line, and its best part if `parts`. Each comes with about
/// the nats that it would save after its price, and the most promising is first.
pub(super) fn ramps(
    space: &Space,
    prices: &Prices<'_>,
    root: &[Pair],
    parts: bool,
) -> Vec<(f64, Ramp)> {
    let mut ranked = Vec::new();
    for attribute in 0..space.attributes().len() {
        let Some(profile) = Profile::new(space, attribute, root) else {
            continue;
        };
        let priced = |(nats, ramp): (f64, Ramp)| {
            let ramp = Ramp { attribute, ..ramp };
            (nats - prices.feature(&Feature::Ramp(ramp)), ramp)
        };
        let lines = profile.lines().map(priced);
        ranked.extend(lines.max_by(|a, b| a.0.total_cmp(&b.0)));
        ranked.extend(parts.then(|| profile.best_part()).flatten().map(priced));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked
}

/// The histogram of one attribute that has ramps.
struct Profile<'a> {
    ordered: &'a Ordered,
    knots: &'a Knots,
    unknown: Pair,
    bins: &'a [Pair],
    total: Pair,
}

impl<'a> Profile<'a> {
    fn new(space: &'a Space, attribute: usize, root: &'a [Pair]) -> Option<Self> {
        let (ordered, bins) = (space.ordered(attribute)?, &root[space.bins(attribute)]);
        Some(Self {
            ordered,
            knots: ordered.knots.as_ref()?,
            unknown: bins[0],
            bins: &bins[1..],
            total: bins.iter().copied().sum(),
        })
    }

    /// About the nats saved by a feature x that rises by `span`, from the sums of the bins times x
    /// and times x².
    fn nats(&self, first: Pair, second: Pair, span: f64) -> f64 {
        let (mean, all) = (first.weight / self.total.weight, self.total);
        let unit = knots::unit(mean, second.weight / all.weight, span);
        let variance = (second.weight - mean * first.weight).max(0.0);
        let excess = first.value - mean * all.value;
        split::nats(excess / unit, variance / (unit * unit))
    }

    /// Each line, with about the nats that it would save. Of equals, the last is the plainest.
    fn lines(&self) -> impl Iterator<Item = (f64, Ramp)> {
        self.knots.lines.iter().rev().map(|(ramp, means)| {
            let (mut first, mut second) = (Pair::ZERO, Pair::ZERO);
            let unknown = (&self.unknown, &ramp.units(f64::NAN));
            for (&bin, &x) in self.bins.iter().zip(means).chain([unknown]) {
                (first, second) = (first + bin * x, second + bin * (x * x));
            }
            (self.nats(first, second, ramp.units(ramp.high)), *ramp)
        })
    }

    /// The best ramp between two main knots, but for the line.
    fn best_part(&self) -> Option<(f64, Ramp)> {
        let Knots {
            all, main, means, ..
        } = self.knots;
        let line = self.knots.lines[0].0;
        // Up to each main knot: the sums of the bins times 1, times x and times x².
        let mut moments = vec![[Pair::ZERO; 3]];
        for ends in main.windows(2) {
            let mut sums = moments[moments.len() - 1];
            let between = all[ends[0]].1..all[ends[1]].1;
            for (&pair, mean) in self.bins[between.clone()].iter().zip(&means[between]) {
                let x = mean - line.low;
                sums = [sums[0] + pair, sums[1] + pair * x, sums[2] + pair * (x * x)];
            }
            moments.push(sums);
        }
        let last = main.len() - 1;
        let nats = |from: usize, to: usize| {
            let [low, high] = [from, to].map(|end| all[main[end]].0 - line.low);
            let (span, unknown) = (high - low, (line.unknown - line.low).clamp(low, high) - low);
            let [ones, xs, squares] =
                [0, 1, 2].map(|power| moments[to][power] - moments[from][power]);
            let above = moments[last][0] - moments[to][0];
            let first = xs - ones * low + above * span + self.unknown * unknown;
            let second = squares - xs * (2.0 * low)
                + ones * (low * low)
                + above * (span * span)
                + self.unknown * (unknown * unknown);
            self.nats(first, second, span)
        };
        let spans = (1..=last).flat_map(|to| (0..to).map(move |from| (from, to)));
        let parts = spans.filter(|&ends| ends != (0, last));
        let parts = parts.map(|(from, to)| (nats(from, to), main[from], main[to]));
        let ranked = parts.sorted_by(|a, b| b.0.total_cmp(&a.0));
        let mut ramps = ranked.map(|(nats, from, to)| (nats, self.knots.ramp(from, to)));
        ramps.find(|(_, ramp)| !self.ordered.is_step(ramp))
    }
}

/// The most promising ramps within a condition, and their conditions. The conditions are either
/// side of the tests that `beam` has found and, in a `deep` search, of those that `card` has.
pub(super) fn ramps_within(
    search: &mut SearchState<'_>,
    card: &Arc<Card>,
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
    let tests = sources.iter().flat_map(Conjunction::literals).unique();
    let tests = tests.take(TRIED_CONDITIONS).copied().collect_vec();
    let probes = Vec::from_iter(tests.iter().map(|&test| beam.probe(Conjunction::of(test))));
    let mut ranked = Vec::new();
    search.histograms(&Basis::Card(card.clone()), &probes, |index, inside| {
        let test = tests[index];
        let outside = Vec::from_iter(zip(&beam.root, inside).map(|(&all, &own)| all - own));
        for (when, histogram) in [(test, inside), (space.negation(test), &outside)] {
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
