//! The best literals for one place in a small list, read from a histogram of all classes.

use super::gathered::{Gathered, leaf_nats};
use crate::RowSet;
use crate::rules::feature::{Literal, Test};
use crate::rules::space::Attribute;
use crate::rules::tuning::list::{LITERALS_PER_PLACE, SMALL_SET};

/// What becomes of the rows that a rule does not take.
#[derive(Clone, Copy)]
pub(super) enum Others<'a> {
    /// Later rules take them, at this cost for each row.
    Ruled(&'a [f32]),
    /// They are the rest. These are the weights of the classes of all rows that reach the rule.
    Rest(&'a [f32]),
}

/// The literals of at most `room` conditions that promise most, if a rule takes those of the rows
/// `within` for which one holds.
pub(super) fn best(
    rows: &Gathered<'_>,
    within: &RowSet,
    others: Others<'_>,
    room: usize,
) -> Vec<Literal> {
    let (space, stride) = (rows.space, rows.width + 1);
    let attributes = space.attributes().len();
    // Each bin has the weight of each class, and then what its rows cost under later rules.
    let mut histogram = vec![0.0_f32; space.all_bins() * stride];
    let starts: Vec<usize> = (0..attributes).map(|a| space.bins(a).start).collect();
    let mut total = vec![0.0; stride];
    for row in within.iter() {
        let (class, weight) = (usize::from(rows.classes[row]), rows.weights[row]);
        let cost = match others {
            Others::Ruled(costs) => costs[row],
            Others::Rest(_) => 0.0,
        };
        total[class] += weight;
        total[rows.width] += cost;
        for (&bin, start) in rows.bins[row * attributes..].iter().zip(&starts) {
            let sums = &mut histogram[(start + usize::from(bin)) * stride..][..stride];
            sums[class] += weight;
            sums[rows.width] += cost;
        }
    }
    let mut scan = Scan {
        rows,
        others,
        total: &total,
        side: vec![0.0; stride],
        best: None,
    };
    let mut found = Vec::new();
    for (attribute, start) in starts.into_iter().enumerate() {
        let bins = &histogram[start * stride..space.bins(attribute).end * stride];
        scan.attribute(attribute, bins, room);
        if let Some((nats, test, is_opposite)) = scan.best.take() {
            let literal = Literal::new(attribute, test);
            let unknowns = !is_empty(&bins[..stride]);
            let opposite = is_opposite.then(|| space.opposite(literal, unknowns));
            found.push((nats, opposite.unwrap_or(literal)));
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.truncate(LITERALS_PER_PLACE);
    found.into_iter().map(|(_, literal)| literal).collect()
}

fn is_empty(sums: &[f32]) -> bool {
    sums.iter().all(|&sum| sum == 0.0)
}

fn add(sums: &mut [f32], more: &[f32]) {
    (sums.iter_mut().zip(more)).for_each(|(sum, more)| *sum += more);
}

/// Goes through the tests of one attribute after another.
struct Scan<'a> {
    rows: &'a Gathered<'a>,
    others: Others<'a>,
    total: &'a [f32],
    /// Room for the sums of one side of a test.
    side: Vec<f32>,
    /// The least cost so far, its test, and whether the rule takes the rows that fail it.
    best: Option<(f32, Test, bool)>,
}

impl Scan<'_> {
    fn attribute(&mut self, attribute: usize, bins: &[f32], room: usize) {
        let (rows, stride) = (self.rows, self.total.len());
        let bin = |bin: usize| &bins[bin * stride..][..stride];
        let price = |size| rows.prices.set(attribute, size) as f32;
        let mut sums = vec![0.0; stride];
        match &rows.space.attributes()[attribute] {
            Attribute::Ordered(ordered) => {
                let (price, has_unknown) = (price(1), !is_empty(bin(0)));
                let cuts = || ordered.cuts.iter().zip(1..ordered.cuts.len() + 1);
                for (&cut, below) in cuts().filter(|&(_, below)| !is_empty(bin(below))) {
                    add(&mut sums, bin(below));
                    self.offer_both(Test::AtMost(cut), &sums, price);
                }
                if has_unknown {
                    sums.fill(0.0);
                    for (&cut, below) in cuts().rev() {
                        add(&mut sums, bin(below + 1));
                        self.offer_both(Test::Above(cut), &sums, price);
                    }
                    self.offer_both(Test::In(Test::UNKNOWN), bin(0), price);
                }
            }
            &Attribute::Nominal {
                levels, has_other, ..
            } => {
                let present: Vec<usize> = (0..=levels).filter(|&at| !is_empty(bin(at))).collect();
                let largest = (present.len() / if has_other { 1 } else { 2 }).min(SMALL_SET);
                // A set grows by the level that helps most, once for each side that the rule may take.
                for is_opposite in [false, true] {
                    let (mut set, mut members) = (0_u64, vec![0.0; stride]);
                    for size in 1..=largest.min(room) {
                        let offer = |&level: &usize| {
                            sums.copy_from_slice(&members);
                            add(&mut sums, bin(level));
                            let test = Test::In(set | 1 << level);
                            (self.offer(test, is_opposite, &sums, price(size)), level)
                        };
                        let outside = present.iter().filter(|&level| set >> level & 1 == 0);
                        let best = outside.map(offer).min_by(|a, b| a.0.total_cmp(&b.0));
                        if let Some((_, level)) = best {
                            set |= 1 << level;
                            add(&mut members, bin(level));
                        }
                    }
                }
            }
        }
    }

    fn offer_both(&mut self, test: Test, passing: &[f32], price: f32) {
        self.offer(test, false, passing, price);
        self.offer(test, true, passing, price);
    }

    /// The cost if the rule takes the rows that pass `test`, or else those that fail it.
    #[inline]
    fn offer(&mut self, test: Test, is_opposite: bool, passing: &[f32], price: f32) -> f32 {
        let (width, named) = (self.rows.width, self.rows.named);
        for ((side, &passing), total) in self.side.iter_mut().zip(passing).zip(self.total) {
            *side = if is_opposite {
                total - passing
            } else {
                passing
            };
        }
        if self.side[..width].iter().all(|&weight| weight < 1e-3) {
            return f32::INFINITY;
        }
        let own = price + leaf_nats(&self.side[..width], named);
        let nats = match self.others {
            Others::Ruled(_) => own - self.side[width],
            Others::Rest(reaching) => {
                (self.side.iter_mut().zip(reaching)).for_each(|(side, all)| *side = all - *side);
                own + leaf_nats(&self.side[..width], named)
            }
        };
        if self.best.is_none_or(|best| nats < best.0) {
            self.best = Some((nats, test, is_opposite));
        }
        nats
    }
}
