//! Drawing the curve of one attribute anew.
//!
//! Growth adds one feature at a time, and so builds a curve from steps and ramps that patch each
//! other. No single change undoes that. Here the histogram of an attribute gives a quadratic model
//! of Q for any curve over its bins, while the rest of the card stays as it is. Corners are chosen
//! on that model from nothing, and the exact Q then accepts the whole new curve or refuses it.

use std::collections::BTreeMap;
use std::iter::zip;

use itertools::{Itertools, chain};

use super::candidates::Pool;
use super::fit::{Prior, dot};
use super::growth::Growth;
use super::sweep::Sweep;
use crate::rules::card::{Card, Slot};
use crate::rules::feature::{Conjunction, Feature, Literal, Ramp, RampKind, Test};
use crate::rules::interrupted::Interrupted;
use crate::rules::knots::Knots;
use crate::rules::pair::Pair;
use crate::rules::prices::Prices;
use crate::rules::question::{Basis, Probe};
use crate::rules::search::SearchState;
use crate::rules::tuning::ramps::{REDRAWN_SCORES, WEIGHT_NATS};

/// A curve to take the place of what one attribute adds to one score.
struct Drawing {
    score: usize,
    attribute: usize,
    /// The features with their weights. The first always holds, and moves the starting score.
    features: Vec<(Feature, f64)>,
    /// The nats that it should save, after its price.
    worth: f64,
}

impl Growth {
    /// Replaces each curve that a shorter or closer one beats.
    pub fn redraw(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        if self.scores.len() > REDRAWN_SCORES {
            return Ok(());
        }
        let mut drawings = self.drawings(search)?;
        drawings.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        // All are tried together, and if that fails, each half.
        let mut batches = vec![&drawings[..]];
        while let Some(batch) = batches.pop().filter(|batch| !batch.is_empty()) {
            let card = redrawn(&self.now.card, batch);
            let before = self.length(search).objective;
            if card.conditions() <= self.cap {
                let next = self.fitted(search, card)?;
                let earlier = std::mem::replace(&mut self.now, next);
                if self.length(search).objective < before {
                    self.record(search)?;
                    continue;
                }
                self.now = earlier;
            }
            if batch.len() > 1 {
                let (first, second) = batch.split_at(batch.len() / 2);
                batches.extend([second, first]);
            }
        }
        Ok(())
    }

    fn drawings(&self, search: &mut SearchState<'_>) -> Result<Vec<Drawing>, Interrupted> {
        let (card, space, prices) = (&self.now.card, search.space, self.prices(search));
        let probes = Vec::from_iter(self.scores.iter().copied().map(Probe::gradient));
        let mut drawings = Vec::new();
        search.histograms(&Basis::Card(card.clone()), &probes, |index, histogram| {
            let score = self.scores[index];
            let mut curves = BTreeMap::<usize, Vec<(Feature, f64)>>::new();
            for (slot, weight) in card.entries().filter(|(slot, _)| slot.score == score) {
                let feature = &card.features[slot.feature];
                if let Some(attribute) = feature.attribute() {
                    let curve = curves.entry(attribute).or_default();
                    curve.push((feature.clone(), weight));
                }
            }
            drawings.extend(curves.into_iter().filter_map(|(attribute, now)| {
                let board = Board {
                    attribute,
                    knots: space.knots(attribute)?,
                    bins: &histogram[space.bins(attribute)],
                    now,
                    prices: &prices,
                    prior: self.prior,
                };
                let (worth, features) = board.best()?;
                Some(Drawing {
                    score,
                    attribute,
                    features,
                    worth,
                })
            }));
        })?;
        Ok(drawings)
    }
}

/// `card` with each of the `drawings` in the place of its curve.
fn redrawn(card: &Card, drawings: &[Drawing]) -> Card {
    let is_kept = |(slot, _): &(Slot, f64)| {
        let own = (slot.score, card.features[slot.feature].attribute());
        (drawings.iter()).all(|drawing| own != (drawing.score, Some(drawing.attribute)))
    };
    let mut weights: BTreeMap<Slot, f64> = card.entries().filter(is_kept).collect();
    let mut pool = Pool::of(card);
    for drawing in drawings {
        for (feature, weight) in &drawing.features {
            let (score, feature) = (drawing.score, pool.number(feature.clone()));
            *weights.entry(Slot { score, feature }).or_default() += weight;
        }
    }
    Card::of(&pool.features, Vec::from_iter(weights), card.noise.clone())
}

/// The histogram of one attribute, and the curve that it was taken under.
struct Board<'a> {
    attribute: usize,
    knots: &'a Knots,
    /// The gradient and the information of the unknown values, and then of each bin.
    bins: &'a [Pair],
    now: Vec<(Feature, f64)>,
    prices: &'a Prices<'a>,
    prior: Prior,
}

impl Board<'_> {
    /// The best curve, if it is another than the present one and should save some nats.
    fn best(&self) -> Option<(f64, Vec<(Feature, f64)>)> {
        let (knots, attribute, last) = (self.knots, self.attribute, self.knots.all.len() - 1);
        let present = || self.now.iter().map(|(feature, _)| feature.clone());
        let ramp = |ramp: Ramp| Feature::Ramp(Ramp { attribute, ..ramp });
        let hinges = (1..last).flat_map(|knot| [knots.ramp(0, knot), knots.ramp(knot, last)]);
        let parts = present().filter_map(|feature| feature.ramp().copied());
        let parts = parts.filter(|ramp| ramp.kind == RampKind::Part);
        // A histogram hardly tells two straight lines apart, so the present one stays.
        let lines = || knots.lines.iter().map(|line| line.0);
        let is_doublings = |line: &Ramp| line.kind == RampKind::Doublings;
        let straight =
            lines().find(|line| !is_doublings(line) && present().any(|own| own == ramp(*line)));
        let straight = straight.unwrap_or(knots.lines[0].0);
        let plain = [straight].into_iter().chain(parts).chain(hinges).collect();
        let doublings = lines().filter(is_doublings).map(|line| vec![line]);
        let unknown = Conjunction::of(Literal::new(attribute, Test::In(Test::UNKNOWN)));
        let draw = |ramps: Vec<Ramp>| {
            let steps = present().filter(|feature| feature.when().is_some());
            let tests = [Conjunction::default(), unknown.clone()].map(Feature::When);
            let features = chain!(tests, steps, ramps.into_iter().map(ramp));
            self.drawn(features.unique().collect())
        };
        let drawn = doublings.chain([plain]).map(draw);
        let (worth, curve) = drawn.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let is_same = curve.len() == self.now.len() + 1
            && present().all(|feature| curve.iter().any(|own| own.0 == feature));
        (worth > 0.0 && !is_same).then_some((worth, curve))
    }

    /// The value of a feature for the unknown values, and its mean in each bin.
    fn values(&self, feature: &Feature) -> Vec<f64> {
        let attribute = self.attribute;
        let is_own = |it: &&(Ramp, _)| feature.ramp() == Some(&Ramp { attribute, ..it.0 });
        if let Some((line, means)) = self.knots.lines.iter().find(is_own) {
            let units = chain([line.units(f64::NAN)], means.iter().copied());
            return units.map(|units| units / line.unit).collect();
        }
        let value = |number: f64| match feature {
            Feature::When(when) => {
                f64::from(when.literals().iter().all(|own| own.holds_for(number)))
            }
            Feature::Ramp(ramp) | Feature::RampWithin(ramp, _) => ramp.units(number) / ramp.unit,
        };
        let means = chain(&[f64::NAN], &self.knots.means);
        means.map(|&mean| value(mean)).collect()
    }

    /// The price of a feature with its weight. A step or a corner prints a knot and a number.
    fn price(&self, feature: &Feature) -> f64 {
        let reading = self.prices.per_condition * feature.conditions() as f64;
        self.prices.feature(feature) + reading + WEIGHT_NATS
    }

    /// The best curve of some of these `features`, and the nats that it saves over the present one.
    fn drawn(&self, features: Vec<Feature>) -> (f64, Vec<(Feature, f64)>) {
        let (mut heights, mut worth) = (vec![0.0; self.bins.len()], 0.0);
        for (feature, weight) in &self.now {
            let values = self.values(feature);
            (heights.iter_mut().zip(values)).for_each(|(height, value)| *height += weight * value);
            worth += self.price(feature) + 0.5 * self.prior.ridge(feature) * weight * weight;
        }
        // The model is taken at the curve that is zero everywhere.
        let pull = |(bin, height): (&Pair, &f64)| bin.value + bin.weight * height;
        let pulls: Vec<f64> = self.bins.iter().zip(&heights).map(pull).collect();
        for (bin, height) in self.bins.iter().zip(&heights) {
            worth -= height * (bin.value + 0.5 * bin.weight * height);
        }
        let values = features.iter().map(|own| self.values(own)).collect_vec();
        let gradient: Vec<f64> = values.iter().map(|own| dot(own, &pulls)).collect();
        let mut triangle = Vec::new();
        for (index, own) in values.iter().enumerate() {
            let weighted = Vec::from_iter(own.iter().zip(self.bins).map(|(x, bin)| x * bin.weight));
            triangle.extend(values[index..].iter().map(|other| dot(&weighted, other)));
        }
        let ridges = features.iter().map(|own| self.prior.ridge(own)).collect();
        let mut sweep = Sweep::new(&gradient, &triangle, &vec![0.0; features.len()], ridges);
        let mut prices: Vec<f64> = features.iter().map(|feature| self.price(feature)).collect();
        prices[0] = 0.0;
        worth += choose(&mut sweep, &prices);
        let chosen = zip(0.., features).filter(|own| sweep.active[own.0]);
        let weighted = chosen.map(|(index, feature)| (feature, sweep.solution(index)));
        (worth, weighted.collect())
    }
}

/// Makes the first variable active, and then adds, drops and swaps others while that gains more
/// than their `prices`. Returns all that is gained.
fn choose(sweep: &mut Sweep, prices: &[f64]) -> f64 {
    let worth = |sweep: &Sweep, index: usize| {
        let (solution, curvature) = (sweep.solution(index), sweep.curvature(index));
        match sweep.active[index] {
            true => prices[index] - 0.5 * solution * solution * curvature,
            false => 0.5 * solution * solution / curvature - prices[index],
        }
    };
    let toggle = |sweep: &mut Sweep, index: usize| {
        let gain = worth(sweep, index);
        sweep.toggle(index);
        gain
    };
    let add_best = |sweep: &mut Sweep| {
        let free = (1..prices.len()).filter(|&index| !sweep.active[index]);
        let best = (free.rev()).max_by(|&a, &b| worth(sweep, a).total_cmp(&worth(sweep, b)));
        best.filter(|&index| worth(sweep, index) > 0.0)
            .map_or(0.0, |index| toggle(sweep, index))
    };
    let mut gained = toggle(sweep, 0);
    for _ in 0..prices.len() {
        let before = gained;
        gained += add_best(sweep);
        for index in 1..prices.len() {
            if sweep.active[index] {
                gained += toggle(sweep, index) + add_best(sweep);
            }
        }
        if gained < before + WEIGHT_NATS {
            break;
        }
    }
    gained
}
