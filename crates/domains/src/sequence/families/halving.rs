//! Rules that give a(2m) and a(2m + 1) from a(m), and the like in other bases: sums of digits,
//! Stern's sequence, the Josephus problem.

use std::sync::Arc;

use num_bigint::BigInt;

use super::equations::{self, Equation};
use super::residue::Residue;
use crate::sequence::pool::Pool;
use crate::sequence::rule::{Family, Formula, Rule, Values, unfold};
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

use crate::sequence::tuning::{HALVING_BASE, HALVING_SEEDS};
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

enum Operand {
    Position(usize),
    Number(i64),
}

impl Layout {
    /// What `source` means at `position`, unless it reads a term that is not before it.
    fn operand(self, source: Source, position: usize) -> Option<Operand> {
        let m = ((position + self.origin) / self.base) as i64;
        let read = match source {
            Parent(shift) => m + shift - self.origin as i64,
            Previous => position as i64 - 1,
            M => return Some(Operand::Number(m)),
            One => return Some(Operand::Number(1)),
        };
        usize::try_from(read)
            .ok()
            .filter(|&read| read < position)
            .map(Operand::Position)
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
                Operand::Position(read) => Some(&earlier[read] * c),
                Operand::Number(number) => Some(BigInt::from(number) * c),
            };
            case.parts.iter().map(part).sum()
        })
    }

    fn text(&self, _: usize) -> String {
        let term = |r: i64| {
            format!(
                "a({})",
                notation::shifted(&format!("{}m", self.layout.base), r)
            )
        };
        let cases = self.cases.iter().zip(0..).map(|(case, r)| {
            let name = |source| match source {
                Parent(shift) => format!("a({})", notation::shifted("m", shift)),
                Previous => term(r - 1),
                M => "m".into(),
                One => String::new(),
            };
            format!(
                "{} = {}",
                term(r),
                notation::sum(case.parts.iter().map(|&(c, source)| (c, name(source))))
            )
        });
        let seeds = self
            .seeds
            .iter()
            .zip(self.layout.origin..)
            .map(|(seed, n)| format!("a({n}) = {seed}"));
        format!("{}, from {}", notation::list(cases), notation::list(seeds))
    }
}

pub(super) fn propose(pool: &mut Pool) {
    let terms = equations::residues(pool.sample);
    for base in 2..=HALVING_BASE.min(terms.len() / 5) {
        for origin in 0..=2 {
            let layout = Layout { base, origin };
            let cases = (0..base).map(|remainder| best_case(layout, remainder, &terms));
            let Some(cases) = cases.collect::<Option<Vec<Case>>>() else {
                continue;
            };
            // Without a parent it is some other family's rule.
            if !cases
                .iter()
                .flat_map(|case| &case.parts)
                .any(|(_, source)| matches!(source, Parent(_)))
            {
                continue;
            }
            for count in 1..=HALVING_SEEDS {
                let Some(seeds) = pool.sample.head(count).iter().cloned().collect() else {
                    break;
                };
                pool.offer(Rule {
                    family: Family::Halving,
                    start: 0,
                    seeds: count,
                    fitted: count + cases.iter().map(|case| case.fitted).sum::<usize>(),
                    shape_bits: cost::count(base - 2)
                        + cost::choice(3)
                        + cost::count(count - 1)
                        + base as f64 * cost::choice(SHAPES.len()),
                    number_bits: cases.iter().map(|case| case.bits).sum(),
                    formula: Arc::new(Halving {
                        layout,
                        cases: cases.clone(),
                        seeds,
                    }),
                });
            }
        }
    }
}

/// The shortest case, counting a typo for each equation that it fails.
fn best_case(layout: Layout, remainder: usize, terms: &[Option<Residue>]) -> Option<Case> {
    const FAILURE_BITS: f64 = 8.0;
    let mut best: Option<(f64, Case)> = None;
    for shape in SHAPES {
        let equation = |position: usize| {
            let (mut values, mut reads) = (vec![terms[position]?], 1 << position);
            for &source in shape {
                values.push(match layout.operand(source, position)? {
                    Operand::Number(number) => number.into(),
                    Operand::Position(read) => {
                        reads |= 1 << read;
                        terms[read]?
                    }
                });
            }
            Some(Equation { values, reads })
        };
        let positions = (0..terms.len())
            .filter(|position| (position + layout.origin) % layout.base == remainder);
        let equations: Vec<Equation> = positions.clone().filter_map(equation).collect();
        if equations.len() <= shape.len() {
            continue;
        }
        for solution in equations::solve(&equations) {
            let [1, coefficients @ ..] = solution.coefficients.as_slice() else {
                continue;
            };
            let parts = coefficients
                .iter()
                .zip(shape)
                .filter(|(c, _)| **c != 0)
                .map(|(c, &source)| (-c, source));
            let case = Case {
                parts: parts.collect(),
                bits: cost::numbers(coefficients),
                fitted: shape.len(),
            };
            let bits =
                case.bits + FAILURE_BITS * (positions.clone().count() - solution.support()) as f64;
            if solution.support() > shape.len()
                && best.as_ref().is_none_or(|(least, _)| bits < *least)
            {
                best = Some((bits, case));
            }
        }
    }
    best.map(|(_, case)| case)
}
