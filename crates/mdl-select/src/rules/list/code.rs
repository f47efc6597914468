//! The length of a rule list, and the probabilities that its code stands for.

use std::cmp::Reverse;
use std::f64::consts::LN_2;
use std::sync::Arc;

use itertools::Itertools;

use crate::code;
use crate::rules::description::Length;
use crate::rules::errand::Outline;
use crate::rules::feature::{Conjunction, conditions, spliced};
use crate::rules::interrupted::Interrupted;
use crate::rules::prices::Prices;
use crate::rules::question::{Basis, Listing};
use crate::rules::search::SearchState;
use crate::rules::tuning::CONDITION_SHARE;
use crate::rules::tuning::list::STRUCTURE_RATE;

/// Rules, with the rows that each takes.
#[derive(Clone, Debug)]
pub(super) struct Tallied {
    pub rules: Vec<Conjunction>,
    /// The labels of each rule's rows, then of the rest.
    pub counts: Vec<Vec<u64>>,
    /// How many of those, from the first, share one error rate. When the concept is a formula and
    /// the errors are noise, all of them do, and one number is cheaper than many.
    pooled: usize,
    pub length: Length,
    /// What is charged for the rules and their classes.
    pub structure_bits: f64,
}

/// The labels of each of some `parts` of the rows, from their weights.
pub(super) fn counts(parts: &[Vec<f64>]) -> Vec<Vec<u64>> {
    let whole = |weights: &Vec<f64>| weights.iter().map(|it| it.round() as u64).collect();
    parts.iter().map(whole).collect()
}

/// The commonest class, or the first of several.
pub(super) fn majority(counts: &[u64]) -> usize {
    let first = counts.iter().position_min_by_key(|&count| Reverse(count));
    first.unwrap_or(0)
}

/// The labels of the commonest class, and of the others.
pub(super) fn record(counts: &[u64]) -> [u64; 2] {
    let hits = counts[majority(counts)];
    [hits, counts.iter().sum::<u64>() - hits]
}

fn pooled_record(counts: &[Vec<u64>]) -> [u64; 2] {
    let records = counts.iter().map(|counts| record(counts));
    records.fold([0, 0], |a, b| [a[0] + b[0], a[1] + b[1]])
}

/// The prices of one more rule.
pub(super) fn prices<'a>(search: &SearchState<'a>, list: &Tallied) -> Prices<'a> {
    search.list_prices(&list.rules, list.length.labels * LN_2)
}

pub(super) fn tally(
    search: &mut SearchState<'_>,
    rules: Vec<Conjunction>,
) -> Result<Tallied, Interrupted> {
    Ok(tally_all(search, vec![rules])?.remove(0))
}

/// Tallies several lists in one round.
pub(super) fn tally_all(
    search: &mut SearchState<'_>,
    lists: Vec<Vec<Conjunction>>,
) -> Result<Vec<Tallied>, Interrupted> {
    let answers = search.tally(&lists)?;
    let tallied = |(rules, parts): (_, Vec<_>)| Tallied::new(search, rules, counts(&parts));
    Ok(lists.into_iter().zip(answers).map(tallied).collect())
}

impl Tallied {
    /// The list with no rule.
    pub fn empty(search: &SearchState<'_>) -> Self {
        let counts = counts(std::slice::from_ref(&search.totals));
        let labels = code::frequencies(&counts[0]).get();
        let objective = code::normalised_likelihood(&counts[0]).get();
        let length = Length {
            description: objective - labels,
            labels,
            objective,
        };
        Self {
            rules: Vec::new(),
            counts,
            pooled: 0,
            length,
            structure_bits: 0.0,
        }
    }

    pub fn new(search: &SearchState<'_>, rules: Vec<Conjunction>, counts: Vec<Vec<u64>>) -> Self {
        if rules.is_empty() {
            return Self::empty(search);
        }
        let classes: Vec<usize> = counts.iter().map(|counts| majority(counts)).collect();
        let runs = || classes[..rules.len()].chunk_by(|a, b| a == b);
        let named =
            code::choice(search.totals.len()) * (runs().count() + 1) as f64 + code::choice(3);
        let lengths = runs().map(|run| code::count(run.len() - 1).get() + 1.0);
        let bits = search.list_prices(&rules, 0.0).sent_bits + named.get() + lengths.sum::<f64>();
        // Rules that say the same thing in a row could come in any order.
        let refund: f64 = runs().map(|run| code::order(run.len()).get()).sum();
        let structure = |is_pooled| if is_pooled { bits - refund } else { bits };
        let conditions = conditions(&rules);
        Self::priced(search, rules, counts, structure, conditions)
    }

    /// For rules that are sent as the tree that they spell out.
    pub fn of_tree(
        search: &SearchState<'_>,
        rules: Vec<Conjunction>,
        counts: Vec<Vec<u64>>,
        outline: Outline,
    ) -> Self {
        let bits = outline.bits + code::choice(3).get();
        Self::priced(search, rules, counts, |_| bits, outline.tests)
    }

    /// `structure` gives the bits of the rules, which depend on whether they share an error rate.
    fn priced(
        search: &SearchState<'_>,
        rules: Vec<Conjunction>,
        counts: Vec<Vec<u64>>,
        structure: impl Fn(bool) -> f64,
        conditions: usize,
    ) -> Self {
        // A label is sent as a hit or a miss, and a miss as one of the other classes.
        let sent = |counts: &[u64]| {
            [code::frequencies, code::krichevsky_trofimov].map(|code| code(counts).get())
        };
        let sum = |a: [f64; 2], b: [f64; 2]| [a[0] + b[0], a[1] + b[1]];
        let misses = counts.iter().filter(|own| own.len() > 2).map(|own| {
            let class = majority(own);
            sent(&spliced(own, class..class + 1, &[]))
        });
        let misses = misses.fold([0.0; 2], sum);
        let lengths = [0, rules.len(), counts.len()].map(|pooled| {
            let own = counts[pooled..].iter().map(|counts| sent(&record(counts)));
            let shared = sent(&pooled_record(&counts[..pooled]));
            let [labels, total] = own.fold(sum(misses, shared), sum);
            let structure = structure(pooled > 0);
            let discounted =
                STRUCTURE_RATE * structure + CONDITION_SHARE * labels * conditions as f64;
            let length = Length {
                description: structure + total - labels,
                labels,
                objective: discounted + total,
            };
            (pooled, length)
        });
        let shortest = (lengths.into_iter()).min_by(|a, b| a.1.objective.total_cmp(&b.1.objective));
        let (pooled, length) = shortest.expect("there are three");
        let mut list = Self {
            rules,
            counts,
            pooled,
            length,
            structure_bits: STRUCTURE_RATE * structure(pooled > 0),
        };
        let is_riskiest_first =
            |at: usize| list.probabilities().is_sorted_by(|a, b| a[at] >= b[at]);
        if !search.settings.event.is_none_or(is_riskiest_first)
            || !(search.directions).admit_list(&list.rules, || list.probabilities())
        {
            list.length.objective = f64::INFINITY;
        }
        list
    }

    pub fn conditions(&self) -> usize {
        conditions(&self.rules)
    }

    /// The probability of each class, for each rule and then for the rest.
    pub fn probabilities(&self) -> Vec<Vec<f64>> {
        let shared = pooled_record(&self.counts[..self.pooled]);
        let each = self.counts.iter().enumerate().map(|(index, counts)| {
            let (class, own) = (majority(counts), record(counts));
            let [hits, misses] =
                if index < self.pooled { shared } else { own }.map(|n| n as f64 + 0.5);
            let miss = misses / (hits + misses);
            let spread = own[1] as f64 + 0.5 * (counts.len() - 1) as f64;
            let share = |&count: &u64| miss * (count as f64 + 0.5) / spread;
            let mut shares = counts.iter().map(share).collect_vec();
            shares[class] = 1.0 - miss;
            shares
        });
        each.collect()
    }

    /// The list as the rows see it.
    pub fn basis(&self) -> Basis {
        let logs = |shares: Vec<f64>| shares.iter().map(|share| share.ln() as f32).collect();
        Basis::List(Arc::new(Listing {
            rules: self.rules.clone(),
            verdicts: self.probabilities().into_iter().map(logs).collect(),
        }))
    }
}
