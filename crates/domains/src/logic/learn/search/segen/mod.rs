//! Segen's method, as published, on a table: each class is described against the rest by
//! c-descriptors, which are weighted by their frequencies and combined by equation 7.

mod card;
mod cover;
mod space;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use mdl_select::rules::{Observer, Step, Values};
use mdl_select::segen::{ConceptCriterion, Criterion, DescriptorSpace, Search};
use mdl_select::{Bits, RowSet};

use self::card::Card;
use self::space::{Formulas, Tests};
use super::error::LearnError;
use super::layout::Plan;
use super::learned::{Learned, Nearest};
use crate::logic::{Body, Model};

/// Wider or more patient beams take longer in proportion, and predict no better.
const SEARCH: Search = Search::Beam {
    width: 1,
    patience: 0,
};

/// Learns from the rows that have a class. The result's bits are sums of Q over the concepts.
pub(super) fn learn(
    plan: &Plan,
    values: &[Values<'_>],
    classes: &[Option<usize>],
    max_conditions: Option<usize>,
    observer: &mut Observer<'_>,
) -> Result<Learned, LearnError> {
    let tests = Tests::new(
        plan,
        values,
        &RowSet::from_values(classes, |class| class.is_some()),
    );
    let labels: Vec<usize> = classes.iter().flatten().copied().collect();
    let members = |class| RowSet::from_values(&labels, |label| label == class);
    let concepts = concepts(&plan.class_rows);

    let no_rule: Bits = concepts
        .iter()
        .map(|&class| ConceptCriterion::new(&members(class)).q())
        .sum();
    let (mut q, mut stated) = (no_rule, Bits::ZERO);
    let mut card = Card::new(plan.class_rows.len());
    let mut path = vec![Step {
        conditions: 0,
        bits: q.get(),
    }];
    let mut misses = Vec::new();
    let cap = max_conditions
        .unwrap_or(usize::MAX)
        .min(Model::MAX_CONDITIONS);

    for (done, &class) in concepts.iter().enumerate() {
        // Each concept has an equal share of the conditions that those before it have left.
        let limit = card.conditions + (cap - card.conditions).div_ceil(concepts.len() - done);
        let members = members(class);
        let others = !&members;
        let mut criterion = ConceptCriterion::new(&members);
        card.shift(class, criterion.prior_log_odds());
        // The first descriptor may say where the concept is, or where it is not.
        let propose = |wanted| cover::propose(&tests, &criterion, wanted, limit - card.conditions);
        let mut seeds = [&members, &others]
            .into_iter()
            .filter_map(propose)
            .collect();
        loop {
            let space = Formulas {
                tests: &tests,
                seeds: std::mem::take(&mut seeds),
                most_conditions: limit - card.conditions,
            };
            let mut findings = SEARCH.run(&space, &criterion, 1);
            let Some(best) = findings.informative.pop() else {
                misses.extend(
                    findings
                        .nearest
                        .map(|near| (near.q - criterion.q(), near.descriptor)),
                );
                break;
            };
            let (length, saved) = (tests.length(&best.descriptor), criterion.q() - best.q);
            let likelihoods =
                criterion.accept(length, &tests.predicates.outcomes(&best.descriptor));
            let weights = [false, true].map(|holds| likelihoods.weight(holds.into()));
            card.add(class, tests.formula(&best.descriptor), weights, saved);

            q -= saved;
            let step = Step {
                conditions: card.conditions,
                bits: q.get(),
            };
            path.push(step);
            if observer(step).is_break() {
                return Err(LearnError::Stopped);
            }
        }
        stated += criterion.stated();
    }

    let nearest = (misses.into_iter().min_by_key(|&(short, _)| short))
        .filter(|_| card.conditions == 0)
        .map(|(short, when)| Nearest {
            when: tests.formula(&when),
            bits_short: short.get(),
        });
    Ok(Learned {
        model: plan.model(Body::from(plan.scorecard(card.finish()))),
        description_bits: stated.get(),
        label_bits: (q - stated).get(),
        no_rule_bits: no_rule.get(),
        path,
        nearest,
        left_out: plan.left_out.clone(),
        crowded: plan.crowded.values().cloned().collect(),
        class_rows: plan.class_rows.clone(),
        start: None,
        smaller: Vec::new(),
    })
}

/// The classes to describe, the largest first. Of two classes, each describes the other.
fn concepts(class_rows: &[u64]) -> Vec<usize> {
    let mut classes: Vec<usize> = (0..class_rows.len()).collect();
    classes.sort_by_key(|&class| Reverse(class_rows[class]));
    if classes.len() == 2 {
        classes.remove(0);
    }
    classes
}
