//! Sequences that take turns.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigInt;

use super::{classics, known, periodic, polynomial, shapes};
use crate::sequence::cost;
use crate::sequence::fit::Fit;
use crate::sequence::pool::{Pool, Propose, best_among};
use crate::sequence::rule::{Family, Formula, Rule, Values};
use crate::sequence::tuning::MAX_STRANDS;

/// The values of `fit`, with zeros in place of an opening that its formula does not reach.
fn padded(fit: &Fit) -> Values {
    Box::new(std::iter::repeat_n(BigInt::ZERO, fit.rule.start).chain(fit.rule.values()))
}

struct Interleaved {
    strands: Vec<Fit>,
    start: usize,
}

impl Formula for Interleaved {
    fn values(self: Arc<Self>) -> Values {
        let mut strands: Vec<Values> = self.strands.iter().map(padded).collect();
        let turns = (0..strands.len()).cycle();
        let values = turns.map_while(move |turn| strands[turn].next());
        Box::new(values.skip(self.start).fuse())
    }

    fn text(&self, _: usize) -> String {
        let strands = self.strands.iter().map(Fit::quoted).join(" and ");
        format!("in turn: {strands}")
    }

    fn words(&self) -> Option<String> {
        Some(format!("{} sequences take turns", self.strands.len()))
    }
}

pub(super) fn propose(pool: &mut Pool) {
    let families: [Propose; 6] = [
        periodic::propose,
        polynomial::propose,
        shapes::propose_linear,
        known::propose,
        classics::propose,
        shapes::propose_others,
    ];
    let terms = pool.sample.terms;
    for count in 2..=MAX_STRANDS.min(terms.len() / 3) {
        // Some well-known sequence comes near any three small terms.
        let families = &families[..if count == 2 && terms.len() >= 8 { 6 } else { 3 }];
        let mut bits = 0.0;
        let strand = |first: usize| {
            let terms: Vec<_> = terms[first..].iter().step_by(count).cloned().collect();
            best_among(families, &terms).filter(|fit| {
                bits += fit.rule_bits;
                bits < pool.bar() && fit.typos.len() <= 2 + terms.len() / 8
            })
        };
        let Some(strands) = (0..count).map(strand).collect::<Option<Vec<Fit>>>() else {
            continue;
        };
        let end = |(fit, turn): (&Fit, usize)| Some(fit.rule.start.checked_sub(1)? * count + turn);
        let start = strands.iter().zip(1..).filter_map(end).max().unwrap_or(0);
        let formula = Interleaved {
            strands: strands.clone(),
            start,
        };
        let rule = Rule::new(Family::Interleaved, formula, 0).starting(start, 0);
        let rule = strands.iter().fold(rule, |rule, it| it.within(rule));
        pool.offer(rule.paying(cost::count(count - 2), 0.0));
    }
}
