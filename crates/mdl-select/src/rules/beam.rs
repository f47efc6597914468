//! A beam search for conjunctions, for several signals in the same passes over the rows.

use super::feature::{Conjunction, Literal, Test};
use super::interrupted::Interrupted;
use super::pair::Pair;
use super::prices::Prices;
use super::question::{Basis, Probe, Signal};
use super::search::SearchState;
use super::space::{Attribute, Space};
use super::split;
use super::tuning::{MAX_LITERALS, MIN_GAIN_TO_PRICE};

/// How the sums of a signal are judged.
pub(super) trait Merit {
    /// The variance of a row's value for each unit of its weight, among rows with this `mean`.
    fn variance(mean: f64) -> f64;

    /// About the nats saved by treating the rows of `sum` apart from the others of `root`.
    fn saving(sum: Pair, root: Pair) -> f64;
}

/// Rows are given a weight of their own by one Newton step, with the starting score refitted.
pub(super) struct NewtonStep;

impl Merit for NewtonStep {
    fn variance(_: f64) -> f64 {
        1.0
    }

    fn saving(sum: Pair, root: Pair) -> f64 {
        let share = sum.weight / root.weight;
        split::nats(sum.value - share * root.value, sum.weight * (1.0 - share))
    }
}

/// A conjunction that may be worth having.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub when: Conjunction,
    pub sum: Pair,
    /// About the nats that it would save, less its price.
    pub worth: f64,
}

/// The search for one signal.
#[derive(Debug)]
pub(super) struct Beam {
    signal: Signal,
    /// The histogram of all rows.
    pub root: Vec<Pair>,
    /// The best first.
    pub found: Vec<Found>,
    frontier: Vec<Conjunction>,
}

impl Beam {
    /// A search that extends the empty conjunction.
    pub fn new(signal: Signal) -> Self {
        Self {
            signal,
            root: Vec::new(),
            found: Vec::new(),
            frontier: vec![Conjunction::default()],
        }
    }

    /// Makes it extend each of `seeds` too.
    pub fn seed(&mut self, seeds: impl Iterator<Item = Conjunction>) {
        self.frontier.extend(seeds);
    }

    pub fn probe(&self, within: Conjunction) -> Probe {
        Probe::new(self.signal, within)
    }
}

/// Runs `beams` until no conjunction is worth extending. Each extends `width` conjunctions of each
/// length, to at most `longest` literals and `room` conditions.
pub(super) fn run<M: Merit>(
    search: &mut SearchState<'_>,
    basis: &Basis,
    prices: &Prices<'_>,
    beams: &mut [Beam],
    (width, longest): (usize, usize),
    room: usize,
) -> Result<(), Interrupted> {
    let space = search.space;
    loop {
        let (mut probes, mut owners) = (Vec::new(), Vec::new());
        for (index, beam) in beams.iter_mut().enumerate() {
            let open = |parent: &Conjunction| {
                parent.conditions() < room && parent.literals().len() < longest
            };
            for within in std::mem::take(&mut beam.frontier).into_iter().filter(open) {
                probes.push(beam.probe(within));
                owners.push(index);
            }
        }
        if probes.is_empty() {
            break;
        }
        // For each beam: a worth, a parent, one more literal, and the sums of their rows.
        let mut children = vec![Vec::<(f64, usize, Literal, Pair)>::new(); beams.len()];
        search.histograms(basis, &probes, |parent, histogram| {
            let (beam, when) = (&mut beams[owners[parent]], &probes[parent].within);
            let length = when.literals().len();
            if length == 0 {
                beam.root = histogram.to_vec();
            }
            let [root, total] = [&beam.root, histogram].map(|bins| split::total(space, bins));
            let mean = total.value / total.weight;
            let spread = M::variance(mean);
            let gain = |inside: Pair| {
                let variance = spread * inside.weight * (1.0 - inside.weight / total.weight);
                split::nats(inside.value - mean * inside.weight, variance)
            };
            let price = prices.conjunction(when) - prices.shape(length) + prices.shape(length + 1);
            let room = room - when.conditions();
            for split in split::each(prices, histogram, room, gain) {
                if length > 0 && split.gain < MIN_GAIN_TO_PRICE * split.price {
                    continue;
                }
                for (literal, sum) in split.sides(space) {
                    let merit = M::saving(sum, root);
                    if merit > 0.0 {
                        let worth = merit - price - split.price;
                        children[owners[parent]].push((worth, parent, literal, sum));
                    }
                }
            }
        })?;
        for (beam, mut children) in beams.iter_mut().zip(children) {
            children.sort_by(|a, b| b.0.total_cmp(&a.0));
            if children.is_empty() {
                continue;
            }
            let (root, mut kept) = (split::total(space, &beam.root), 0);
            for (worth, parent, literal, sum) in children {
                // Equal sums mean the same rows, reached another way.
                let is_same = |found: &Found| found.sum == sum && found.worth >= worth - 1e-9;
                if beam.found.iter().any(is_same) {
                    continue;
                }
                let when = probes[parent].within.with(literal);
                let excess = sum.value - root.value * sum.weight / root.weight;
                if !search.directions.admit_excess(&when, beam.signal, excess) {
                    continue;
                }
                if kept < width {
                    beam.frontier.push(when.clone());
                }
                beam.found.push(Found { when, sum, worth });
                kept += 1;
                if kept == 3 * width {
                    break;
                }
            }
        }
    }
    for beam in beams {
        beam.found.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    }
    Ok(())
}

/// What one beam of this `width` finds for a `signal`, the best first.
pub(super) fn conjunctions(
    search: &mut SearchState<'_>,
    (basis, prices): (&Basis, &Prices<'_>),
    (signal, width): (Signal, usize),
    room: usize,
) -> Result<Vec<Found>, Interrupted> {
    let (mut beams, size) = ([Beam::new(signal)], (width, MAX_LITERALS));
    run::<NewtonStep>(search, basis, prices, &mut beams, size, room)?;
    Ok(std::mem::take(&mut beams[0].found))
}

/// For each attribute, one literal that about halves the rows of `root`, whatever their labels.
/// Each comes with its share of them.
pub(super) fn halves(space: &Space, root: &[Pair]) -> Vec<(Conjunction, f64)> {
    let half = split::total(space, root).weight / 2.0;
    let halve = |(attribute, kind): (usize, &Attribute)| {
        let bins = &root[space.bins(attribute)];
        let mut below = 0.0;
        let tests: Vec<(Test, f64)> = match kind {
            Attribute::Ordered(ordered) => (ordered.cuts.iter().zip(&bins[1..]))
                .map(|(&cut, bin)| {
                    below += bin.weight;
                    (Test::AtMost(cut), below)
                })
                .collect(),
            Attribute::Nominal { levels, .. } => (1..=*levels)
                .map(|bin| (Test::In(1 << bin), bins[bin].weight))
                .collect(),
        };
        let distance = |(_, weight): &(Test, f64)| (weight - half).abs();
        let &(test, weight) = (tests.iter()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let literal = Literal::new(attribute, test);
        // The smaller side is quicker to count.
        let smaller = if weight > half {
            space.negation(literal)
        } else {
            literal
        };
        let share = 0.5 - 0.5 * (weight / half - 1.0).abs();
        Some((Conjunction::of(smaller), share))
    };
    let attributes = space.attributes().iter().enumerate();
    attributes.filter_map(halve).collect()
}
