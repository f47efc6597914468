//! Constants and repeating blocks.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::sequence::pool::Pool;
use crate::sequence::rule::{Family, Formula, Rule, Values};
use crate::sequence::{cost, notation};

struct Periodic(Vec<BigInt>);

impl Formula for Periodic {
    fn values(self: Arc<Self>) -> Values {
        Box::new(self.0.clone().into_iter().cycle())
    }

    fn text(&self, skipped: usize) -> String {
        match self.0.as_slice() {
            [constant] => format!("a(n) = {constant}"),
            block => {
                let rotated = block.iter().cycle().skip(skipped).take(block.len());
                format!("repeat {}", notation::list(rotated))
            }
        }
    }

    fn characteristic(&self) -> Option<Vec<i128>> {
        let between = std::iter::repeat_n(0, self.0.len() - 1);
        Some([1].into_iter().chain(between).chain([-1]).collect())
    }
}

/// Each place in the block takes its commonest value. A tie is tried both ways.
pub(super) fn propose(pool: &mut Pool) {
    let terms = pool.sample.terms;
    for period in 1..=terms.len() * 4 / 5 {
        let repeats = terms
            .iter()
            .zip(&terms[period..])
            .filter(|(a, b)| a == b || a.is_none() || b.is_none());
        if 2 * repeats.count() + 4 < terms.len() - period {
            continue;
        }
        let votes = (0..period).map(|place| commonest(terms[place..].iter().step_by(period)));
        let Some(votes) = votes.collect::<Option<Vec<_>>>() else {
            continue;
        };
        let tied = votes.iter().filter(|[early, late]| early != late).count();
        for choices in 0..1 << tied.min(2) {
            let mut choices: usize = choices;
            let block = votes.iter().map(|&[early, late]| {
                let take_early = early != late && choices & 1 == 1;
                choices >>= usize::from(early != late);
                if take_early {
                    early.clone()
                } else {
                    late.clone()
                }
            });
            pool.offer(rule(
                block.collect(),
                pool.sample.surprises.iter().take(period).sum(),
            ));
        }
    }
}

/// The block is coded as a list, or as seeds if those are shorter (`listed` bits).
fn rule(block: Vec<BigInt>, listed: f64) -> Rule {
    let period = block.len();
    let number_bits = cost::numbers(&block);
    let as_seeds = listed < number_bits;
    Rule {
        family: if period == 1 {
            Family::Constant
        } else {
            Family::Periodic
        },
        formula: Arc::new(Periodic(block)),
        start: 0,
        seeds: if as_seeds { period } else { 0 },
        fitted: period,
        shape_bits: period.checked_sub(2).map_or(0.0, cost::count),
        number_bits: 1.0 + if as_seeds { 0.0 } else { number_bits },
    }
}

/// The first and the last of the values that occur most often.
fn commonest<'a>(terms: impl Iterator<Item = &'a Option<BigInt>>) -> Option<[&'a BigInt; 2]> {
    let known: Vec<&BigInt> = terms.flatten().collect();
    let votes = |value: &&&BigInt| known.iter().filter(|other| other == value).count();
    Some([
        known.iter().rev().max_by_key(votes)?,
        known.iter().max_by_key(votes)?,
    ])
}
