//! The most promising ramps, read from a histogram.

use crate::rules::feature::{Feature, Ramp};
use crate::rules::pair::Pair;
use crate::rules::prices::Prices;
use crate::rules::space::Space;
use crate::rules::split;

/// Each ordered attribute's whole ramp, and its best part if `parts`. Each comes with about the nats
/// that it would save after its price, and the most promising is first.
pub(super) fn ramps(
    space: &Space,
    prices: &Prices<'_>,
    root: &[Pair],
    parts: bool,
) -> Vec<(f64, Ramp)> {
    let total = split::total(space, root);
    let mut ranked = Vec::new();
    for attribute in 0..space.attributes().len() {
        let Some(ordered) = space
            .ordered(attribute)
            .filter(|ordered| !ordered.knots.is_empty())
        else {
            continue;
        };
        let bins = &root[space.bins(attribute)];
        let origin = ordered.knots[0].0;
        // Up to each knot: the sums of the bins times 1, times x and times x².
        let mut moments = vec![[Pair::default(); 3]];
        for ends in ordered.knots.windows(2) {
            let mut sums = moments[moments.len() - 1];
            for bin in ends[0].1..ends[1].1 {
                let (pair, x) = (bins[bin + 1], ordered.means[bin] - origin);
                sums[0] += pair;
                sums[1] += pair * x;
                sums[2] += pair * (x * x);
            }
            moments.push(sums);
        }
        let last = moments.len() - 1;
        let nats = |from: usize, to: usize| {
            let ramp = &ordered.ramps[to * (to - 1) / 2 + from];
            let (low, span, unknown) = (
                ramp.low - origin,
                ramp.high - ramp.low,
                ramp.unknown - ramp.low,
            );
            let [ones, xs, squares] =
                [0, 1, 2].map(|power| moments[to][power] - moments[from][power]);
            let above = moments[last][0] - moments[to][0];
            let first = xs - ones * low + above * span + bins[0] * unknown;
            let second = squares - xs * (2.0 * low)
                + ones * (low * low)
                + above * (span * span)
                + bins[0] * (unknown * unknown);
            let mean = first.weight / total.weight;
            let variance = (second.weight - mean * first.weight).max(0.0);
            let nats = split::nats(
                (first.value - mean * total.value) / ramp.unit,
                variance / (ramp.unit * ramp.unit),
            );
            let ramp = Ramp { attribute, ..*ramp };
            (nats, ramp)
        };
        let partial = (1..=last)
            .flat_map(|to| (0..to).map(move |from| (from, to)))
            .filter(|&ends| parts && ends != (0, last));
        let partial = partial
            .map(|(from, to)| nats(from, to))
            .filter(|(_, ramp)| !ordered.is_step(ramp))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let priced = |(nats, ramp)| (nats - prices.feature(&Feature::Ramp(ramp)), ramp);
        ranked.extend([nats(0, last)].into_iter().chain(partial).map(priced));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked
}
