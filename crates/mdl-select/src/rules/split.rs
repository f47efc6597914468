//! The best way to split some rows on one attribute, read from their histogram.

use super::feature::{Literal, MAX_LEVELS, Test};
use super::pair::Pair;
use super::prices::Prices;
use super::space::{Attribute, Space};
use super::tuning::{GAIN_DAMPING, MAX_SET};

/// A literal, and the rows on either side of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    pub literal: Literal,
    sums: [Pair; 2],
    unknowns: bool,
    pub gain: f64,
    pub price: f64,
}

impl Split {
    /// Its gain less its price.
    pub fn worth(&self) -> f64 {
        self.gain - self.price
    }
    /// The literal and its opposite, each with the sums of its rows.
    pub fn sides(self, space: &Space) -> [(Literal, Pair); 2] {
        let opposite = space.opposite(self.literal, self.unknowns);
        [(self.literal, self.sums[0]), (opposite, self.sums[1])]
    }
}

/// The sums of all rows in a histogram of all attributes.
pub(super) fn total(space: &Space, histogram: &[Pair]) -> Pair {
    histogram[space.bins(0)].iter().copied().sum()
}

/// For each attribute that has one, the split whose `gain`, a function of either side, most exceeds
/// its price. Its literals have at most `room` conditions.
#[inline]
pub(super) fn each(
    prices: &Prices<'_>,
    histogram: &[Pair],
    room: usize,
    gain: impl Fn(Pair) -> f64 + Copy,
) -> impl DoubleEndedIterator<Item = Split> {
    let total = total(prices.space, histogram);
    let best = move |attribute| best(prices, attribute, histogram, total, room, gain);
    (0..prices.space.attributes().len()).filter_map(best)
}

#[inline]
fn best(
    prices: &Prices<'_>,
    attribute: usize,
    histogram: &[Pair],
    total: Pair,
    room: usize,
    gain: impl Fn(Pair) -> f64,
) -> Option<Split> {
    let space = prices.space;
    let bins = &histogram[space.bins(attribute)];
    let unknown = bins[0];
    let most = total.weight * (1.0 - 1e-9);
    let mut best = None;
    let mut best_worth = f64::NEG_INFINITY;
    let mut offer = |test: Test, inside: Pair, price: f64| {
        if inside.weight > total.weight - most && inside.weight < most {
            let gain = gain(inside);
            if gain - price > best_worth {
                (best_worth, best) = (gain - price, Some((test, inside, gain, price)));
            }
        }
    };
    let price = prices.set(attribute, 1);
    match space.attributes()[attribute] {
        Attribute::Ordered(ref ordered) => {
            let mut below = Pair::default();
            for (&cut, &bin) in ordered.cuts.iter().zip(&bins[1..]) {
                below += bin;
                offer(Test::AtMost(cut), below, price);
                if unknown.weight > 0.0 {
                    offer(Test::Above(cut), total - unknown - below, price);
                }
            }
            offer(Test::In(Test::UNKNOWN), unknown, price);
        }
        Attribute::Nominal {
            levels, has_other, ..
        } => {
            let mut ranked = [(0.0f32, 0u8); MAX_LEVELS + 1];
            let mut present = 0;
            let is_present = |&bin: &usize| bins[bin].weight > 0.0;
            for bin in (1..=levels).chain([0]).filter(is_present) {
                offer(Test::In(1 << bin), bins[bin], price);
                ranked[present].1 = bin as u8;
                present += 1;
            }
            // The best set is a run from one end of the levels in order of their means. A set of
            // more than half is dearer than the negation of the rest.
            let largest = (present / if has_other { 1 } else { 2 }).min(MAX_SET.min(room));
            if largest > 1 {
                let (ranked, mean) = (&mut ranked[..present], total.value / total.weight);
                for (key, bin) in ranked.iter_mut() {
                    let Pair { value, weight } = bins[usize::from(*bin)];
                    *key = ((value - mean * weight) / (weight + 1.0)) as f32;
                }
                ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
                for from_top in [false, true] {
                    let (mut set, mut inside) = (0, Pair::default());
                    for size in 1..=largest {
                        let bin = ranked[if from_top { present - size } else { size - 1 }].1;
                        (set, inside) = (set | 1 << bin, inside + bins[usize::from(bin)]);
                        offer(Test::In(set), inside, prices.set(attribute, size));
                    }
                }
            }
        }
    }
    let (test, inside, gain, price) = best?;
    Some(Split {
        literal: Literal::new(attribute, test),
        sums: [inside, total - inside],
        unknowns: unknown.weight > 0.0,
        gain,
        price,
    })
}

/// About the nats gained by moving a score to explain `excess`, whose variance is `variance`.
/// The square alone would promise far too much for a few surprising rows (Bernstein's bound).
#[inline]
pub(super) fn nats(excess: f64, variance: f64) -> f64 {
    0.5 * excess * excess / (variance + GAIN_DAMPING.0 * excess.abs() + GAIN_DAMPING.1)
}
