//! The products of two sequences in all pairs, read as a triangle: T(n,k) = f(n − k)·g(k).
//!
//! With g(0) = 1, the left edge of the triangle is f, and the right edge is f(0) times g.

use std::sync::Arc;

use num_bigint::BigInt;

use super::{classics, equations, known, periodic, polynomial, shapes};
use crate::sequence::fit::Fit;
use crate::sequence::pool::{Pool, Propose, best_among};
use crate::sequence::rule::{Family, Formula, Rule, Values, unfold};
use crate::sequence::tuning::TRIANGLE_WINDOW;

const EDGES: [Propose; 5] = [
    periodic::propose,
    known::propose,
    polynomial::propose,
    classics::propose,
    shapes::propose_linear,
];

/// The n and k of each entry of a triangle, by rows.
fn entries() -> impl Iterator<Item = (usize, usize)> {
    (0..).flat_map(|n| (0..=n).map(move |k| (n, k)))
}

struct Outer([Fit; 2]);

impl Formula for Outer {
    fn values(self: Arc<Self>) -> Values {
        let [mut left, mut right] = self.0.each_ref().map(|edge| edge.rule.values());
        let (mut entries, mut f, mut g) = (entries(), Vec::new(), Vec::new());
        unfold(move |_| {
            let (n, k) = entries.next()?;
            if k == 0 {
                f.push(left.next()?);
                g.push(right.next()?);
            }
            Some(&f[n - k] * &g[k])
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

pub(super) fn propose(pool: &mut Pool) {
    if let Some(rule) = rule(pool.sample.head(TRIANGLE_WINDOW)) {
        pool.offer(rule);
    }
}

fn rule(terms: &[Option<BigInt>]) -> Option<Rule> {
    let corner = terms.first()?.as_ref()?;
    let (mut f, mut g) = (Vec::new(), Vec::new());
    let (mut inside, mut agreeing) = (0, 0);
    for ((n, k), term) in entries().zip(terms) {
        if k == 0 {
            f.push(term.clone());
        }
        if k == n {
            g.push(
                term.as_ref()
                    .and_then(|term| equations::root(corner, &-term)),
            );
        }
        if 0 < k && k < n {
            let product = f[n - k].as_ref().zip(g[k].as_ref()).map(|(f, g)| f * g);
            inside += 1;
            agreeing += usize::from(product == *term);
        }
    }
    if inside == 0 || 2 * agreeing < inside {
        return None;
    }
    let edge = |terms| best_among(&EDGES, terms).filter(|fit| fit.rule.start == 0);
    let edges = [edge(&f)?, edge(&g)?];
    let [f, g] = edges.each_ref().map(Fit::as_part);
    Some(Rule {
        family: Family::Triangle,
        start: 0,
        seeds: 0,
        fitted: f.fitted + g.fitted,
        shape_bits: 1.0 + f.search_bits() + g.search_bits(),
        number_bits: f.number_bits + g.number_bits,
        formula: Arc::new(Outer(edges)),
    })
}
