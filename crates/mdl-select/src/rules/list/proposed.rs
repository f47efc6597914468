//! Lists that an errand proposes: small ones, and trees for many classes.

use std::f64::consts::LN_2;

use super::code::{self, Tallied, tally_all};
use super::{finish, grow_from, grown, resume};
use crate::rules::description::{Description, Grown};
use crate::rules::errand::{Goal, Proposal, leaf_nats};
use crate::rules::feature::Conjunction;
use crate::rules::question::Tally;
use crate::rules::rows::Interrupted;
use crate::rules::search::Search;
use crate::rules::tuning::DRAFT_CELLS;
use crate::rules::tuning::list::{NAMED_CLASSES, SMALL_ROWS};

/// The most accurate list within a small cap, if one is shorter than "no rule". An `earlier` one,
/// found on fewer rows, is only revised.
pub(in crate::rules) fn small(
    search: &mut Search<'_>,
    earlier: Option<&Grown>,
) -> Result<Option<Grown>, Interrupted> {
    let lists = match earlier {
        Some(earlier) => {
            let revised = resume(search, earlier)?;
            vec![rules_of(Some(earlier)), rules_of(revised.as_ref())]
        }
        None => {
            // Rules that are grown whole, one at a time, find a concept that is a formula.
            let start = match search.totals.len() > NAMED_CLASSES {
                true => None,
                false => grow_from(search, None, true)?,
            };
            let goal = Goal::Small {
                cap: search.cap,
                directions: search.directions.clone(),
                start: rules_of(start.as_ref()),
            };
            let proposals = search.errand(goal, SMALL_ROWS)?.into_iter();
            let lists = proposals.map(|proposal| proposal.rules);
            lists.chain([rules_of(start.as_ref())]).collect()
        }
    };
    let mut lists = tally_all(search, lists)?;
    lists.retain(|list| is_informative(search, list));
    // Accuracy chooses, but only among lists that no smaller one beats by Q.
    let sizes: Vec<_> = lists
        .iter()
        .map(|list| (list.conditions(), list.length.objective))
        .collect();
    lists.retain(|list| {
        let beats = |&(size, bits): &(usize, f64)| {
            size < list.conditions() && bits <= list.length.objective
        };
        !sizes.iter().any(beats)
    });
    let charged = lists.into_iter().map(|list| (charge(&list), list));
    match charged.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, best)) => finish(search, best),
        None => Ok(None),
    }
}

/// The list of a tree, if that is shorter than "no rule". Only its first rules may fit the cap.
pub(in crate::rules) fn tree(search: &mut Search<'_>) -> Result<Option<Grown>, Interrupted> {
    let most_rows = DRAFT_CELLS / search.space.attributes().len() as u64;
    let Some(Proposal {
        mut rules,
        tree: Some(outline),
    }) = search.errand(Goal::Tree, most_rows)?.pop()
    else {
        return Ok(None);
    };
    let mut conditions = 0;
    rules.retain(|when| {
        conditions += when.conditions();
        conditions <= search.cap
    });
    let tallies = search.ask(Tally {
        rules: rules.clone(),
        candidates: Vec::new(),
    })?;
    let list = Tallied::of_tree(search, rules, code::counts(&tallies), outline);
    if !is_informative(search, &list) {
        return Ok(None);
    }
    let mut path = search.start();
    search.report(&mut path, list.conditions(), list.length)?;
    Ok(Some(grown(list, path)))
}

fn rules_of(grown: Option<&Grown>) -> Vec<Conjunction> {
    match grown.map(|grown| &grown.description) {
        Some(Description::List(list)) => list.rules.iter().map(|rule| rule.when.clone()).collect(),
        _ => Vec::new(),
    }
}

fn is_informative(search: &Search<'_>, list: &Tallied) -> bool {
    !list.rules.is_empty() && list.length.total().max(list.length.objective) < search.no_rule_bits
}

/// The nats by which small lists are compared.
fn charge(list: &Tallied) -> f64 {
    let nats = |counts: &Vec<u64>| {
        let weights: Vec<f32> = counts.iter().map(|&count| count as f32).collect();
        f64::from(leaf_nats(&weights, weights.len()))
    };
    list.counts.iter().map(nats).sum::<f64>() + LN_2 * list.structure_bits
}
