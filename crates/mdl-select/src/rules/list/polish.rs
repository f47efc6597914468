//! Small changes to a whole list.

use super::code::{Tallied, prices, tally, tally_all};
use crate::rules::feature::spliced;
use crate::rules::interrupted::Interrupted;
use crate::rules::revise;
use crate::rules::search::SearchState;

/// Revises and drops rules while Q falls.
pub(super) fn polish(
    search: &mut SearchState<'_>,
    mut list: Tallied,
) -> Result<Tallied, Interrupted> {
    for _ in 0..8 {
        let before = list.length.objective;
        list = pruned(search, list)?;
        list = revised(search, list)?;
        if list.length.objective == before {
            break;
        }
    }
    Ok(list)
}

/// Makes the best small change to each rule, where Q falls.
fn revised(search: &mut SearchState<'_>, mut list: Tallied) -> Result<Tallied, Interrupted> {
    let targets: Vec<_> = list.rules.iter().cloned().enumerate().collect();
    let (basis, prices) = (list.basis(), prices(search, &list));
    let room = search.cap - list.conditions();
    for revision in revise::revisions(search, &basis, &prices, &targets, Some(room))? {
        let mut rules = list.rules.clone();
        rules[revision.index] = revision.when;
        let revised = tally(search, rules)?;
        if revised.length.objective < list.length.objective {
            list = revised;
        }
    }
    Ok(list)
}

/// Drops each rule that does not pay, from the last to the first.
fn pruned(search: &mut SearchState<'_>, mut list: Tallied) -> Result<Tallied, Interrupted> {
    /// Most rules stay, so several are tried in a round.
    const BATCH: usize = 8;
    let mut untried = list.rules.len();
    while untried > 0 {
        let without = |index: usize| spliced(&list.rules, index..index + 1, &[]);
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
