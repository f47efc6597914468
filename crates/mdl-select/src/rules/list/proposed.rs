//! Lists that an errand proposes: small ones, and trees for many classes.

use std::f64::consts::LN_2;

use super::code::{self, Tallied, tally_all};
use super::{finish, grow_from, grown, resume};
use crate::code::{choice, count};
use crate::rules::description::Grown;
use crate::rules::errand::{Goal, Proposal, leaf_nats};
use crate::rules::feature::{Conjunction, conditions};
use crate::rules::interrupted::Interrupted;
use crate::rules::prices::Tariff;
use crate::rules::search::SearchState;
use crate::rules::tuning::list::{NAMED_CLASSES, SMALL_ROWS};
use crate::rules::tuning::{DRAFT_CELLS, MAX_LITERALS};

/// The most accurate list within a small cap, if one is shorter than "no rule". An `earlier` one,
/// found on fewer rows, is only revised.
pub(in crate::rules) fn small(
    search: &mut SearchState<'_>,
    earlier: Option<&Grown>,
) -> Result<Option<Grown>, Interrupted> {
    let lists = match earlier {
        Some(earlier) => {
            vec![earlier.rules(), rules_of(resume(search, earlier)?)]
        }
        None => proposed(search)?,
    };
    let mut lists = tally_all(search, lists)?;
    lists.retain(|list| is_informative(search, list));
    // Accuracy chooses, but only among lists that no smaller one beats by Q.
    let beats = |a: &Tallied, b: &Tallied| {
        a.conditions() < b.conditions() && a.length.objective <= b.length.objective
    };
    let unbeaten = (lists.iter()).filter(|list| !lists.iter().any(|other| beats(other, list)));
    let best = unbeaten.min_by(|a, b| charge(a).total_cmp(&charge(b)));
    best.map_or(Ok(None), |best| finish(search, best.clone()))
}

/// Lists within the cap that may be the most accurate.
fn proposed(search: &mut SearchState<'_>) -> Result<Vec<Vec<Conjunction>>, Interrupted> {
    // Rules that are grown whole find a concept that is a formula.
    let start = if search.totals.len() > NAMED_CLASSES {
        let mut rules = tree_proposal(search)?.map_or(Vec::new(), |tree| tree.rules);
        rules.retain(|when| when.literals().len() <= MAX_LITERALS);
        within(rules, search.cap)
    } else {
        rules_of(grow_from(search, None, true)?)
    };
    // Where no classes are much commoner than the others, a rule for any is as good as any other.
    if search.uncertainty() > NAMED_CLASSES as f64 && 2 * start.len() > search.cap {
        return Ok(vec![start]);
    }
    let goal = Goal::Small {
        cap: search.cap,
        directions: search.directions.clone(),
        start: start.clone(),
    };
    let proposals = search.errand(goal, SMALL_ROWS)?.into_iter();
    Ok(proposals.map(|it| it.rules).chain([start]).collect())
}

fn tree_proposal(search: &mut SearchState<'_>) -> Result<Option<Proposal>, Interrupted> {
    let most_rows = DRAFT_CELLS / search.space.attributes().len() as u64;
    Ok(search.errand(Goal::Tree, most_rows)?.pop())
}

/// The first `rules`, as far as they fit the `cap`.
fn within(mut rules: Vec<Conjunction>, cap: usize) -> Vec<Conjunction> {
    let mut conditions = 0;
    rules.retain(|when| {
        conditions += when.conditions();
        conditions <= cap
    });
    rules
}

/// The list of a tree, if that is shorter than "no rule". Only its first rules may fit the cap.
pub(in crate::rules) fn tree(search: &mut SearchState<'_>) -> Result<Option<Grown>, Interrupted> {
    let Some(Proposal {
        rules,
        tree: Some(mut outline),
    }) = tree_proposal(search)?
    else {
        return Ok(None);
    };
    let (whole, rules) = (rules.len(), within(rules, search.cap));
    if rules.len() < whole {
        // A part of a tree is sent rule by rule: its literals, their number and its class.
        let prices = search.prices(Tariff::LIST, &[], 0.0);
        let bits = |when: &Conjunction| {
            let literals = when.literals().iter().map(|&own| prices.literal(own));
            let framing = count(when.literals().len()) + choice(search.totals.len());
            literals.sum::<f64>() / prices.rate + framing.get()
        };
        outline.bits = rules.iter().map(bits).sum();
        outline.tests = conditions(&rules);
    }
    let counts = code::counts(&search.tally(std::slice::from_ref(&rules))?[0]);
    let list = Tallied::of_tree(search, rules, counts, outline);
    if !is_informative(search, &list) {
        return Ok(None);
    }
    let mut path = search.start();
    search.report(&mut path, list.conditions(), list.length)?;
    Ok(Some(grown(list, path)))
}

fn rules_of(grown: Option<Grown>) -> Vec<Conjunction> {
    grown.map_or(Vec::new(), |grown| grown.rules())
}

fn is_informative(search: &SearchState<'_>, list: &Tallied) -> bool {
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
