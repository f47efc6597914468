//! Proposes long formulas, which a beam that adds one test at a time would not reach.

use mdl_select::segen::{ConceptCriterion, Criterion, DescriptorSpace, Dnf, Literal};
use mdl_select::{Bits, RowSet, code};

use super::space::Tests;

/// The most tests in a conjunction, and the most conjunctions in a formula.
const MOST_LITERALS: usize = 8;
const MOST_CONJUNCTIONS: usize = 32;

/// How many of some rows are to be covered, and how many are not.
#[derive(Clone, Copy)]
struct Tally {
    wanted: u64,
    unwanted: u64,
}

impl Tally {
    fn of(rows: &RowSet, wanted: &RowSet) -> Self {
        let wanted = rows.count_and(wanted) as u64;
        Self {
            wanted,
            unwanted: rows.count() as u64 - wanted,
        }
    }

    fn without(self, part: Self) -> Self {
        Self {
            wanted: self.wanted - part.wanted,
            unwanted: self.unwanted - part.unwanted,
        }
    }

    fn log_precision(self) -> f64 {
        ((self.wanted as f64 + 0.5) / ((self.wanted + self.unwanted) as f64 + 1.0)).log2()
    }

    fn length(self) -> Bits {
        code::normalised_likelihood(&[self.wanted, self.unwanted])
    }
}

/// A formula for the `wanted` rows, cut back until Q is least and it fits the cap.
pub(super) fn propose(
    tests: &Tests,
    criterion: &ConceptCriterion,
    wanted: &RowSet,
    most_conditions: usize,
) -> Option<Dnf> {
    let (mut conjunctions, mut among) = (Vec::new(), RowSet::full(wanted.rows()));
    while conjunctions.len() < MOST_CONJUNCTIONS {
        let literals = conjunction(tests, wanted, &among);
        if literals.is_empty() {
            break;
        }
        let mut covered = among.clone();
        for &literal in &literals {
            tests.predicates.narrow(&mut covered, literal);
        }
        among -= &covered;
        conjunctions.push(literals);
    }

    let rated = |formula: Dnf| {
        let q = criterion.q_with(tests.length(&formula), &tests.predicates.outcomes(&formula));
        (q, formula)
    };
    let prefixes = (1..=conjunctions.len()).map(|kept| Dnf::new(conjunctions[..kept].to_vec()));
    let (mut q, mut formula) = prefixes.map(rated).min_by_key(|&(q, _)| q)?;
    while let Some(next) = shortenings(&formula)
        .into_iter()
        .map(rated)
        .min_by_key(|&(q, _)| q)
        && (next.0 < q || formula.size() > most_conditions)
    {
        (q, formula) = next;
    }
    Some(formula)
}

/// Narrows the rows `among` until only `wanted` ones are left, and keeps the steps that pay.
fn conjunction(tests: &Tests, wanted: &RowSet, among: &RowSet) -> Vec<Literal> {
    let (mut rows, mut literals) = (among.clone(), Vec::new());
    let mut tally = Tally::of(&rows, wanted);
    let (mut saved, mut most_saved, mut kept) = (Bits::ZERO, Bits::ZERO, 0);
    while literals.len() < MOST_LITERALS
        && let Some((literal, passing)) = sharpest(tests, wanted, &rows, tally)
    {
        saved += tally.length() - passing.length() - tally.without(passing).length();
        saved -= tests.literal_length(literal);
        literals.push(literal);
        if saved > most_saved {
            (most_saved, kept) = (saved, literals.len());
        }
        tests.predicates.narrow(&mut rows, literal);
        tally = passing;
    }
    literals.truncate(kept);
    literals
}

/// The literal that most shortens the labels of the wanted rows that pass it (Quinlan's gain).
fn sharpest(tests: &Tests, wanted: &RowSet, rows: &RowSet, all: Tally) -> Option<(Literal, Tally)> {
    let (wanted_rows, unwanted_rows) = (rows & wanted, rows - wanted);
    let before = all.log_precision();
    let (mut best, mut best_gain) = (None, 0.0);
    for (predicate, holds) in tests.predicates.instances().iter().enumerate() {
        let [wanted, unwanted] = [&wanted_rows, &unwanted_rows].map(|r| r.count_and(holds) as u64);
        let passing = Tally { wanted, unwanted };
        for (negated, tally) in [(false, passing), (true, all.without(passing))] {
            let gain = tally.wanted as f64 * (tally.log_precision() - before);
            if gain > best_gain {
                (best, best_gain) = (Some((Literal { predicate, negated }, tally)), gain);
            }
        }
    }
    best
}

/// `formula` without one of its conjunctions, or without one literal of a conjunction.
fn shortenings(formula: &Dnf) -> Vec<Dnf> {
    let conjunctions = formula.conjunctions();
    let mut shorter = Vec::new();
    for (place, literals) in conjunctions.iter().enumerate() {
        if conjunctions.len() > 1 {
            shorter.push(Dnf::new(
                [&conjunctions[..place], &conjunctions[place + 1..]].concat(),
            ));
        }
        for dropped in (0..literals.len()).filter(|_| literals.len() > 1) {
            let mut conjunctions = conjunctions.to_vec();
            conjunctions[place].remove(dropped);
            shorter.push(Dnf::new(conjunctions));
        }
    }
    shorter
}
