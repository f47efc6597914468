//! Rules that give a(2m) and a(2m + 1) from a(m), and the like in other bases: sums of digits,
//! Stern's sequence, the Josephus problem.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use num_bigint::BigInt;

use super::equations::{self, Equation};
use super::residue::Residue;
use crate::sequence::pool::Pool;
use crate::sequence::rule::{Family, Formula, Rule, Values, unfold};
use crate::sequence::tuning::{HALVING_BASE, HALVING_SEEDS};
use crate::sequence::{cost, notation};

/// What a(base·m + r) may be made of.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// a(m + shift).
    Parent(i64),
    Previous,
    M,
    One,
}

use Source::{M, One, Parent, Previous};

const SHAPES: [&[Source]; 6] = [
    &[Parent(0), One],
    &[Parent(0), M, One],
    &[Parent(0), Parent(1), One],
    &[Previous, Parent(0), One],
    &[Parent(0), Parent(1), M, One],
    &[Parent(-1), Parent(0), M, One],
];

#[derive(Clone, Copy)]
struct Layout {
    base: usize,
    /// The n of the first term.
    origin: usize,
}

impl Layout {
    /// What `source` means at `position`: a number, times the term at a position if one is given.
    /// `None` if that term is not before it.
    fn operand(self, source: Source, position: usize) -> Option<(i64, Option<usize>)> {
        let m = ((position + self.origin) / self.base) as i64;
        let read = match source {
            Parent(shift) => m + shift - self.origin as i64,
            Previous => position as i64 - 1,
            M => return Some((m, None)),
            One => return Some((1, None)),
        };
        let is_before = (0..position as i64).contains(&read);
        is_before.then_some((1, Some(read as usize)))
    }
}

/// The rule for one remainder.
#[derive(Clone)]
struct Case {
    parts: Vec<(i64, Source)>,
    bits: f64,
    fitted: usize,
}

struct Halving {
    layout: Layout,
    cases: Vec<Case>,
    seeds: Vec<BigInt>,
}

impl Formula for Halving {
    fn values(self: Arc<Self>) -> Values {
        unfold(move |earlier| {
            let position = earlier.len();
            if let Some(seed) = self.seeds.get(position) {
                return Some(seed.clone());
            }
            let case = &self.cases[(position + self.layout.origin) % self.layout.base];
            let part = |&(c, source): &(i64, Source)| match self.layout.operand(source, position)? {
                (_, Some(read)) => Some(&earlier[read] * c),
                (number, None) => Some(BigInt::from(number) * c),
            };
            case.parts.iter().map(part).sum()
        })
    }

    fn text(&self, _: usize) -> String {
        let Layout { base, origin } = self.layout;
        let term = |index: &str, shift| format!("a({})", notation::shifted(index, shift));
        let child = |r| term(&format!("{base}m"), r);
        let cases = self.cases.iter().zip(0..).map(|(case, r)| {
            let part = |&(c, source): &(i64, Source)| match source {
                Parent(shift) => (c, term("m", shift)),
                Previous => (c, child(r - 1)),
                M => (c, "m".into()),
                One => (c, String::new()),
            };
            let sum = notation::sum(case.parts.iter().map(part));
            format!("{} = {sum}", child(r))
        });
        let seeds = (origin..).zip(&self.seeds);
        let seeds = seeds.map(|(n, seed)| format!("a({n}) = {seed}"));
        format!("{}, from {}", notation::list(cases), notation::list(seeds))
    }
}

pub(super) fn propose(pool: &mut Pool) {
    let terms = equations::residues(pool.sample);
    for (base, origin) in iproduct!(2..=HALVING_BASE.min(terms.len() / 5), 0..=2) {
        let layout = Layout { base, origin };
        let cases = (0..base).map(|remainder| best_case(layout, remainder, &terms));
        let cases = cases.collect::<Option<Vec<Case>>>().unwrap_or_default();
        // Without a parent it is some other family's rule.
        let mut parts = cases.iter().flat_map(|case| &case.parts);
        if !parts.any(|(_, source)| matches!(source, Parent(_))) {
            continue;
        }
        let fitted: usize = cases.iter().map(|case| case.fitted).sum();
        let number_bits = cases.iter().map(|case| case.bits).sum();
        let layout_bits = cost::count(base - 2) + cost::choice(3);
        let shape_bits = layout_bits + base as f64 * cost::choice(SHAPES.len());
        for seeds in (1..=HALVING_SEEDS).map_while(|count| pool.sample.seeds(count)) {
            let (count, cases) = (seeds.len(), cases.clone());
            let formula = Halving {
                layout,
                cases,
                seeds,
            };
            let rule = Rule::new(Family::Halving, formula, count + fitted).starting(0, count);
            pool.offer(rule.paying(shape_bits + cost::count(count - 1), number_bits));
        }
    }
}

/// The shortest case, counting a typo for each equation that it fails.
fn best_case(layout: Layout, remainder: usize, terms: &[Option<Residue>]) -> Option<Case> {
    const FAILURE_BITS: f64 = 8.0;
    let positions = (0..terms.len()).filter(|at| (at + layout.origin) % layout.base == remainder);
    let mut cases = Vec::new();
    for shape in SHAPES {
        let equation = |position: usize| {
            let mut products = vec![(Residue::ONE, Some(position))];
            for &source in shape {
                let (number, read) = layout.operand(source, position)?;
                products.push((number.into(), read));
            }
            Equation::new(terms, products.into_iter())
        };
        let equations = positions.clone().filter_map(equation).collect_vec();
        for solution in equations::solve(&equations) {
            if let [1, coefficients @ ..] = &solution.coefficients[..]
                && solution.support() > shape.len()
            {
                let parts = coefficients.iter().map(|c| -c).zip(shape.iter().copied());
                let case = Case {
                    parts: parts.filter(|(c, _)| *c != 0).collect(),
                    bits: cost::numbers(coefficients),
                    fitted: shape.len(),
                };
                let failures = positions.clone().count() - solution.support();
                cases.push((case.bits + FAILURE_BITS * failures as f64, case));
            }
        }
    }
    Some(cases.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?.1)
}
