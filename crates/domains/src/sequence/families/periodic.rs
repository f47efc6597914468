//! Constants and repeating blocks.

use std::sync::Arc;

use itertools::Itertools;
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
        let pairs = terms.iter().zip(&terms[period..]);
        let repeats = pairs.filter(|(a, b)| a == b || a.is_none() || b.is_none());
        if 2 * repeats.count() + 4 < terms.len() - period {
            continue;
        }
        let votes = (0..period).map(|place| commonest(terms[place..].iter().step_by(period)));
        let Some(votes) = votes.collect::<Option<Vec<_>>>() else {
            continue;
        };
        let tied = votes.iter().positions(|[early, late]| early != late);
        let listed = pool.sample.surprises[..period].iter().sum();
        for early in tied.take(2).powerset() {
            let value = |place| votes[place][usize::from(!early.contains(&place))].clone();
            pool.offer(rule((0..period).map(value).collect(), listed));
        }
    }
}

/// The block is coded as a list, or as seeds if those are shorter (`listed` bits).
fn rule(block: Vec<BigInt>, listed: f64) -> Rule {
    let period = block.len();
    let number_bits = cost::numbers(&block);
    let family = if period == 1 {
        Family::Constant
    } else {
        Family::Periodic
    };
    let shape_bits = period.checked_sub(2).map_or(0.0, cost::count);
    let rule = Rule::new(family, Periodic(block), period).paying(shape_bits, 1.0);
    match listed < number_bits {
        true => rule.starting(0, period),
        false => rule.paying(0.0, number_bits),
    }
}

/// The first and the last of the values that occur most often.
fn commonest<'a>(terms: impl Iterator<Item = &'a Option<BigInt>>) -> Option<[&'a BigInt; 2]> {
    let known: Vec<&BigInt> = terms.flatten().collect();
    let votes = |value: &&&BigInt| known.iter().filter(|other| other == value).count();
    let last = known.iter().max_by_key(votes)?;
    Some([known.iter().rev().max_by_key(votes)?, last])
}
