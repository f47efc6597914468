//! The descriptor space of a table: ORs of ANDs of tests on its columns.

use mdl_select::rules::{self, Attribute, Test, Values};
use mdl_select::segen::{DescriptorSpace, Dnf, Literal, Outcomes, Predicates};
use mdl_select::{Bits, RowSet, code};
use rayon::prelude::*;

use crate::logic::Formula;
use crate::logic::learn::search::plan::Plan;

/// Formulas are refined up to this many tests, since a step takes time as the square of the size.
const MOST_REFINED: usize = 12;

/// The tests that a formula may use, each of one condition.
pub(super) struct Tests {
    pub predicates: Predicates,
    formulas: Vec<Formula>,
    /// Of a literal of each test: which attribute, which of its tests, and whether it is negated.
    lengths: Vec<Bits>,
}

impl Tests {
    /// The tests of the plan's attributes, over the table's rows that are `taking_part`.
    pub fn new(plan: &Plan, values: &[Values<'_>], taking_part: &RowSet) -> Self {
        let attributes = plan.space.attributes();
        let (mut literals, mut lengths) = (Vec::new(), Vec::new());
        for (attribute, kind) in attributes.iter().enumerate() {
            let literal = |test| rules::Literal {
                attribute,
                test,
                negated: false,
            };
            let tests = tests_of(kind);
            let length = code::choice(attributes.len()) + code::choice(2 * tests.len());
            literals.extend(tests.into_iter().map(literal));
            lengths.resize(literals.len(), length);
        }
        let rows: Vec<usize> = taking_part.iter().collect();
        let passing = |literal: &rules::Literal| match literal.rows(values) {
            all if all.rows() == rows.len() => all,
            all => RowSet::from_values(&rows, |row| all.contains(row)),
        };
        Self {
            predicates: Predicates::new(literals.par_iter().map(passing).collect()),
            formulas: literals
                .iter()
                .map(|&literal| plan.literal(literal))
                .collect(),
            lengths,
        }
    }

    pub fn literal_length(&self, literal: Literal) -> Bits {
        self.lengths[literal.predicate]
    }

    /// S(f): the conjunctions as a set, and each as a set of literals.
    pub fn length(&self, descriptor: &Dnf) -> Bits {
        let set = |size: usize| code::count(size.saturating_sub(1)) - code::order(size);
        let conjunction = |literals: &Vec<Literal>| {
            set(literals.len())
                + literals
                    .iter()
                    .map(|&literal| self.literal_length(literal))
                    .sum()
        };
        let conjunctions = descriptor.conjunctions();
        set(conjunctions.len()) + conjunctions.iter().map(conjunction).sum()
    }

    pub fn formula(&self, descriptor: &Dnf) -> Formula {
        let literal = |literal: &Literal| {
            let test = self.formulas[literal.predicate].clone();
            if literal.negated { !test } else { test }
        };
        let conjunction = |literals: &Vec<_>| Formula::And(literals.iter().map(literal).collect());
        Formula::Or(descriptor.conjunctions().iter().map(conjunction).collect()).simplified()
    }
}

/// The tests of one attribute, without any that is the negation of another.
fn tests_of(attribute: &Attribute) -> Vec<Test> {
    let mut tests = Vec::new();
    match *attribute {
        Attribute::Ordered(ref ordered) => {
            tests.extend(ordered.cuts().iter().map(|&cut| Test::Above(cut)));
            if attribute.has_unknown() {
                tests.extend(ordered.cuts().iter().map(|&cut| Test::AtMost(cut)));
            }
        }
        Attribute::Nominal { levels, .. } => {
            tests.extend((0..levels).map(|level| Test::In(2 << level)));
        }
    }
    tests.extend(attribute.has_unknown().then_some(Test::In(Test::UNKNOWN)));
    if attribute.all_levels().is_some() && tests.len() == 2 {
        tests.pop();
    }
    tests
}

/// The formulas of at most `most_conditions` tests, searched from single tests and from `seeds`.
pub(super) struct Formulas<'a> {
    pub tests: &'a Tests,
    pub seeds: Vec<Dnf>,
    pub most_conditions: usize,
}

impl DescriptorSpace for Formulas<'_> {
    type Descriptor = Dnf;

    fn primitives(&self) -> Vec<Dnf> {
        let mut primitives = self.tests.predicates.primitives();
        primitives.extend_from_slice(&self.seeds);
        primitives.retain(|descriptor| descriptor.size() <= self.most_conditions);
        primitives
    }

    fn refinements(&self, descriptor: &Dnf) -> Vec<Dnf> {
        if descriptor.size() < self.most_conditions.min(MOST_REFINED) {
            self.tests.predicates.refinements(descriptor)
        } else {
            Vec::new()
        }
    }

    fn length(&self, descriptor: &Dnf) -> Bits {
        self.tests.length(descriptor)
    }

    fn outcomes(&self, descriptor: &Dnf) -> Outcomes {
        self.tests.predicates.outcomes(descriptor)
    }
}
