//! Segen's method, as published, on a table: each class is described against the rest by
//! c-descriptors, which are weighted by their frequencies and combined by equation 7.

mod card;
mod cover;
mod space;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use mdl_select::rules::{Observer, Step};
use mdl_select::segen::{ConceptCriterion, Criterion, DescriptorSpace, Search};
use mdl_select::{Bits, RowSet};

use self::card::Card;
use self::space::{Formulas, Tests};
use super::error::{DirectionError, LearnError};
use super::layout::Levels;
use super::learned::{Learned, Nearest};
use super::partition::Part;
use super::plan::Plan;
use super::settings::ClassWeights;
use super::settings::Settings;
use crate::logic::Model;

/// Wider or more patient beams take longer in proportion, and predict no better.
const SEARCH: Search = Search::Beam {
    width: 1,
    patience: 0,
};

/// Learns from the rows that have a class. The result's bits are sums of Q over the concepts.
pub(super) fn learn(
    plan: &Plan,
    part: &Part<'_>,
    settings: &Settings,
    observer: &mut Observer<'_>,
) -> Result<Learned, LearnError> {
    if part.labels.amounts().is_some() {
        return Err(LearnError::NeedsClasses("Segen's method as published is"));
    } else if part.labels.weights().is_some() || settings.class_weights != ClassWeights::Equal {
        return Err(LearnError::SegenNeedsPlainTable);
    } else if settings.has_directions() {
        return Err(DirectionError::Segen.into());
    }
    let levels = Levels::new(&plan.layout, part.table);
    let tests = Tests::new(plan, &levels.values(&plan.layout, part.table), &part.rows);
    let labels = Vec::from_iter(part.rows.iter().map(|row| part.labels.class(row)));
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
    let cap = settings
        .max_conditions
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
                let near = findings.nearest;
                misses.extend(near.map(|near| (near.q - criterion.q(), near.descriptor)));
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
        description_bits: stated.get(),
        label_bits: (q - stated).get(),
        no_rule_bits: no_rule.get(),
        path,
        nearest,
        ..plan.learned(plan.model(plan.scorecard(card.finish()).into()))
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
