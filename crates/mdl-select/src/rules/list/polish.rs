//! Small changes to a whole list.

use std::sync::Arc;

use super::code::{self, Tallied, prices, tally, tally_all};
use crate::rules::feature::Conjunction;
use crate::rules::interrupted::Interrupted;
use crate::rules::question::Basis;
use crate::rules::revise;
use crate::rules::search::SearchState;
use crate::rules::tuning::MAX_LITERALS;
use crate::rules::tuning::list::{PATCH_SHARE, PATCHED_RULES};

/// Revises and drops rules while Q falls.
pub(super) fn polish(
    search: &mut SearchState<'_>,
    mut list: Tallied,
) -> Result<Tallied, Interrupted> {
    for _ in 0..8 {
        let before = list.length.objective;
        list = pruned(search, list)?;
        if let Some(rules) = without_exception(search, &list) {
            let plainer = tally(search, rules)?;
            if plainer.length.objective < list.length.objective {
                list = plainer;
            }
        }
        list = revised(search, list)?;
        if list.length.objective == before {
            list = without_patch(search, list)?;
        }
        if list.length.objective == before {
            break;
        }
    }
    Ok(list)
}

/// Makes the best small change to each rule, where Q falls.
fn revised(search: &mut SearchState<'_>, mut list: Tallied) -> Result<Tallied, Interrupted> {
    let targets: Vec<_> = list.rules.iter().cloned().enumerate().collect();
    let (basis, prices) = (Basis::List(Arc::new(list.listing())), prices(search, &list));
    let room = search.cap - list.conditions();
    for revision in revise::revisions(search, &basis, &prices, &targets, room)? {
        let mut rules = list.rules.clone();
        rules[revision.index] = revision.when;
        let revised = tally(search, rules)?;
        if revised.length.objective < list.length.objective {
            list = revised;
        }
    }
    Ok(list)
}

/// A rule that takes few rows may only patch a misplaced threshold of another. Neither dropping it
/// nor moving the threshold pays alone, so both are tried together.
fn without_patch(search: &mut SearchState<'_>, list: Tallied) -> Result<Tallied, Interrupted> {
    let rows = |index: usize| list.counts[index].iter().sum::<u64>();
    let smallest = (0..list.rules.len()).min_by_key(|&index| rows(index));
    let is_patch = |&index: &usize| {
        (2..=PATCHED_RULES).contains(&list.rules.len())
            && rows(index) as f64 <= PATCH_SHARE * search.baseline.weight
    };
    let Some(index) = smallest.filter(is_patch) else {
        return Ok(list);
    };
    let shorter = tally(
        search,
        [&list.rules[..index], &list.rules[index + 1..]].concat(),
    )?;
    let shorter = revised(search, shorter)?;
    let is_better = shorter.length.objective < list.length.objective;
    Ok(if is_better { shorter } else { list })
}

/// Drops each rule that does not pay, from the last to the first.
fn pruned(search: &mut SearchState<'_>, mut list: Tallied) -> Result<Tallied, Interrupted> {
    /// Most rules stay, so several are tried in a round.
    const BATCH: usize = 8;
    let mut untried = list.rules.len();
    while untried > 0 {
        let without = |index: usize| [&list.rules[..index], &list.rules[index + 1..]].concat();
        let lists = (0..untried).rev().take(BATCH).map(without).collect();
        for shorter in tally_all(search, lists)? {
            untried -= 1;
            if shorter.length.objective < list.length.objective {
                list = shorter;
                break;
            }
        }
    }
    Ok(list)
}

/// For a list that ends "no if a, else yes if b, else no", the rules that end "yes if b AND NOT a".
fn without_exception(search: &SearchState<'_>, list: &Tallied) -> Option<Vec<Conjunction>> {
    let [earlier @ .., exception, last] = &list.rules[..] else {
        return None;
    };
    let &[literal] = exception.literals() else {
        return None;
    };
    let class = |index: usize| code::majority(&list.counts[index]);
    let unknowns = search.space.attributes()[literal.attribute].has_unknown();
    let joined = last.with(search.space.opposite(literal, unknowns));
    (class(earlier.len()) == class(list.rules.len()) && joined.literals().len() <= MAX_LITERALS)
        .then(|| [earlier, &[joined]].concat())
}
