//! Triangles read by rows, where each entry follows from its neighbours above and to the left, or
//! is a product of two sequences.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use num_bigint::BigInt;

use super::equations::{self, Equation, exact_quotient};
use super::{classics, known, periodic, polynomial, shapes};
use crate::figures::when;
use crate::sequence::fit::Fit;
use crate::sequence::pool::{Pool, Propose, best_among};
use crate::sequence::rule::{Family, Formula, Rule, Values, unfold};
use crate::sequence::tuning::TRIANGLE_WINDOW;
use crate::sequence::{cost, notation};

/// What multiplies an entry: the powers of the row n and of the column k.
type Weight = (u32, u32);
/// How many rows up, and how many columns to the left.
type Offset = (i64, i64);

const PLAIN: &[Weight] = &[(0, 0)];
const LINEAR: &[Weight] = &[(1, 0), (0, 1), (0, 0)];
const QUADRATIC: &[Weight] = &[(2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0)];
const HERE: Offset = (0, 0);

/// Each is groups of neighbours that have the same kind of weight. The entry itself comes first.
const SHAPES: [&[(&[Offset], &[Weight])]; 8] = [
    &[(&[HERE, (1, 1), (1, 0)], PLAIN)],
    &[(&[HERE, (1, 1), (1, 0), (1, -1)], PLAIN)],
    &[(&[HERE, (0, 1), (1, 1), (1, 0)], PLAIN)],
    &[(&[HERE, (1, 1), (1, 0), (2, 2), (2, 1), (2, 0)], PLAIN)],
    &[(&[HERE], PLAIN), (&[(1, 1), (1, 0)], LINEAR)],
    &[(&[HERE, (1, 1), (1, 0)], LINEAR)],
    &[(&[HERE, (1, 1)], PLAIN), (&[(1, 0), (1, -1)], LINEAR)],
    &[(&[HERE, (0, 1)], QUADRATIC)],
];

/// The row and the column of each position, from 0.
fn cells() -> impl Iterator<Item = (i64, i64)> + Clone {
    (0..).flat_map(|n| (0..=n).map(move |k| (n, k)))
}

/// The position of a neighbour, if it is inside the triangle.
fn neighbour((n, k): (i64, i64), (up, left): Offset) -> Option<usize> {
    let (n, k) = (n - up, k - left);
    (0..=n).contains(&k).then(|| (n * (n + 1) / 2 + k) as usize)
}

fn weigh((n, k): (i64, i64), (of_n, of_k): Weight) -> i64 {
    n.pow(of_n) * k.pow(of_k)
}

struct Triangle {
    parts: Vec<(i64, (Offset, Weight))>,
    /// The entries of the first rows.
    seeds: Vec<BigInt>,
    /// Whether the first column repeats its last seed, whatever the recurrence says.
    fixed_edge: bool,
}

impl Formula for Triangle {
    fn values(self: Arc<Self>) -> Values {
        let mut cells = cells();
        unfold(move |earlier| {
            let cell = cells.next()?;
            if let Some(seed) = self.seeds.get(earlier.len()) {
                return Some(seed.clone());
            }
            if self.fixed_edge && cell.1 == 0 {
                return Some(earlier[neighbour(cell, (1, 0))?].clone());
            }
            let (mut factor, mut rest) = (BigInt::ZERO, BigInt::ZERO);
            for &(coefficient, (offset, weight)) in &self.parts {
                let weight = BigInt::from(coefficient) * weigh(cell, weight);
                if offset == HERE {
                    factor += weight;
                } else if let Some(position) = neighbour(cell, offset) {
                    rest += weight * &earlier[position];
                }
            }
            equations::root(&factor, &rest)
        })
    }

    fn text(&self, _: usize) -> String {
        let (mut numerator, mut denominator) = (Vec::new(), String::new());
        for group in self.parts.chunk_by(|a, b| a.1.0 == b.1.0) {
            let (lead, (up, left)) = (group[0].0.signum(), group[0].1.0);
            let weight = notation::sum(group.iter().map(|&(c, (_, (n, k)))| {
                let powers = [("n", n), ("k", k)].map(|(it, e)| notation::power(it, e as usize));
                (lead * c, notation::product(powers))
            }));
            let (row, column) = (notation::shifted("n", -up), notation::shifted("k", -left));
            let entry = format!("T({row},{column})");
            match weight.as_str() {
                _ if (up, left) == HERE => denominator = weight,
                "1" => numerator.push((-lead, entry)),
                _ => numerator.push((-lead, format!("{}*{entry}", notation::grouped(weight)))),
            }
        }
        let formula = notation::quotient(notation::sum(numerator), denominator);
        let edge = when(self.fixed_edge, "T(n,0) = T(n-1,0) and otherwise ");
        format!("a triangle by rows, 0 <= k <= n: {edge}T(n,k) = {formula}")
    }
}

pub(super) fn propose(pool: &mut Pool) {
    let terms = equations::residues(pool.sample);
    for (index, shape) in SHAPES.into_iter().enumerate() {
        let mut all: Vec<(Offset, Weight)> = Vec::new();
        for &(offsets, weights) in shape {
            all.extend(iproduct!(offsets.iter().copied(), weights.iter().copied()));
        }
        let equation = |cell: (i64, i64)| {
            let products = all.iter().map(|&(offset, weight)| {
                let read = neighbour(cell, offset);
                (read.map_or(0, |_| weigh(cell, weight)).into(), read)
            });
            Equation::new(&terms, products)
        };
        // The first column often has a rule of its own, so it is left out of the fit.
        let inside = cells().take(terms.len()).filter(|&(_, k)| k > 0);
        for solution in equations::solve(&inside.filter_map(equation).collect_vec()) {
            let shape_bits = cost::count(index) + 2.0;
            let number_bits = cost::numbers(&solution.coefficients);
            for (count, fixed_edge) in iproduct!([1, 3], [false, true]) {
                let Some(seeds) = pool.sample.seeds(count) else {
                    break;
                };
                let parts = solution.parts(&all);
                let formula = Triangle {
                    parts,
                    seeds,
                    fixed_edge,
                };
                let rule = Rule::new(Family::Triangle, formula, count + all.len() - 1);
                pool.offer(rule.starting(0, count).paying(shape_bits, number_bits));
            }
        }
    }
}

/// T(n,k) = f(n − k)·g(k), from the rules of f and g.
struct Products([Fit; 2]);

impl Formula for Products {
    fn values(self: Arc<Self>) -> Values {
        let [mut left, mut right] = self.0.each_ref().map(|edge| edge.rule.values());
        let (mut cells, mut f, mut g) = (cells(), Vec::new(), Vec::new());
        unfold(move |_| {
            let (n, k) = cells.next()?;
            if k == 0 {
                f.push(left.next()?);
                g.push(right.next()?);
            }
            Some(&f[(n - k) as usize] * &g[k as usize])
        })
    }

    fn text(&self, _: usize) -> String {
        let [f, g] = self.0.each_ref().map(Fit::quoted);
        format!(
            "a triangle by rows, 0 <= k <= n: T(n,k) = f(n-k)*g(k), \
             where f(0), f(1), ... are {f} and g(0), g(1), ... are {g}"
        )
    }
}

/// The families that are tried on f and on g.
const EDGES: [Propose; 5] = [
    periodic::propose,
    known::propose,
    polynomial::propose,
    classics::propose,
    shapes::propose_linear,
];

/// With g(0) = 1, the left edge of a triangle of products is f, and the right edge is f(0) times g.
pub(super) fn propose_products(pool: &mut Pool) {
    let terms = pool.sample.head(TRIANGLE_WINDOW);
    let (mut f, mut g, mut inside) = (Vec::new(), Vec::new(), Vec::new());
    for ((n, k), term) in cells().zip(terms) {
        f.extend((k == 0).then(|| term.clone()));
        g.extend((k == n).then(|| exact_quotient(term, terms[0].as_ref())));
        if 0 < k && k < n {
            let factors = f[(n - k) as usize].as_ref().zip(g[k as usize].as_ref());
            inside.push(factors.map(|(f, g)| f * g) == *term);
        }
    }
    let agreeing = inside.iter().filter(|&&agrees| agrees).count();
    let edge = |terms| best_among(&EDGES, terms).filter(|fit| fit.rule.start == 0);
    if 2 * agreeing >= inside.len().max(1)
        && let Some(f) = edge(&f)
        && let Some(g) = edge(&g)
    {
        let rule = Rule::new(Family::Triangle, Products([f.clone(), g.clone()]), 0);
        pool.offer(g.within(f.within(rule.paying(1.0, 0.0))));
    }
}
