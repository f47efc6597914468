//! The shapes of recurrence that are tried, simplest first.

use std::sync::LazyLock;

use itertools::{Itertools, iproduct};

use super::equations;
use super::recurrence::{Monomial, Shape};
use crate::sequence::cost;
use crate::sequence::pool::Pool;
use crate::sequence::rule::Family;
use crate::sequence::tuning::{MAX_ORDER, MAX_SPARSE_ORDER, MAX_STRIDE};

/// Each is the lags of its products, with a(n) in the first.
const NONLINEAR: [&[&[usize]]; 8] = [
    &[&[0], &[1, 1], &[]],
    &[&[0], &[1, 1], &[1], &[]],
    &[&[0], &[1, 2], &[]],
    &[&[0], &[1, 1, 1], &[1, 1], &[1], &[]],
    &[&[0], &[1, 1], &[1, 2], &[2, 2], &[1], &[2], &[]],
    &[&[0, 2], &[1, 1], &[1], &[]],
    &[&[0, 4], &[1, 3], &[2, 2]],
    &[&[0, 5], &[1, 4], &[2, 3]],
];

/// The order and the degree of the coefficients.
const HOLONOMIC: [(usize, usize); 12] = [
    (1, 1),
    (1, 2),
    (2, 1),
    (1, 3),
    (3, 1),
    (2, 2),
    (1, 4),
    (4, 1),
    (2, 3),
    (3, 2),
    (5, 1),
    (4, 2),
];

fn monomial(power: usize, lags: &[usize]) -> Monomial {
    let lags = lags.to_vec();
    Monomial { power, lags }
}

/// a(n), the terms at `lags`, and a polynomial with `added` coefficients.
fn linear(lags: impl IntoIterator<Item = usize>, added: usize, bits: f64) -> Shape {
    let terms = [0].into_iter().chain(lags).map(|lag| monomial(0, &[lag]));
    let polynomial = (0..added).rev().map(|power| monomial(power, &[]));
    Shape {
        family: Family::Linear,
        monomials: terms.chain(polynomial).collect(),
        bits,
    }
}

static LINEAR: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let dense = (1..=MAX_ORDER).flat_map(|order| {
        let most_added = match order {
            ..=3 => 3,
            4 | 5 => 1,
            _ => 0,
        };
        let bits = move |added| cost::count(order - 1) + cost::count(added);
        (0..=most_added).map(move |added| linear(1..=order, added, bits(added)))
    });
    // These two kinds take the place in the code of the added polynomials that are not tried.
    let strides = (2..=MAX_STRIDE)
        .flat_map(|lag| (1..=2).map(move |added| linear([lag], added, cost::count(lag - 2) + 4.0)));
    let sparse = (5..=MAX_SPARSE_ORDER)
        .map(|order| linear([1, 2, order - 1, order], 0, cost::count(order - 5) + 4.0));
    let mut shapes: Vec<Shape> = dense.chain(strides).chain(sparse).collect();
    shapes.sort_by_key(|shape| shape.monomials.len());
    shapes
});

static OTHERS: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let nonlinear = NONLINEAR.iter().map(|products| Shape {
        family: Family::Nonlinear,
        monomials: products.iter().map(|lags| monomial(0, lags)).collect(),
        bits: cost::choice(NONLINEAR.len()),
    });
    let holonomic = |(index, monomials)| Shape {
        family: Family::Holonomic,
        monomials,
        bits: cost::count(index),
    };
    // a(n) = (c·n + d)·a(n−1), and that plus a constant, show in fewer terms than the full shapes.
    let factorial = vec![monomial(0, &[0]), monomial(1, &[1]), monomial(0, &[1])];
    let with_constant = [factorial.clone(), vec![monomial(0, &[])]].concat();
    let full = HOLONOMIC.iter().map(|&(order, degree)| {
        let all = iproduct!(0..=order, (0..=degree).rev());
        all.map(|(lag, power)| monomial(power, &[lag])).collect()
    });
    let all = [factorial, with_constant].into_iter().chain(full);
    nonlinear.chain(all.enumerate().map(holonomic)).collect()
});

pub(super) fn propose_linear(pool: &mut Pool) {
    // The table of differences has no zeros to show a polynomial if too many terms are unknown.
    if pool.sample.terms.contains(&None) {
        let polynomial = |added| linear([], added, cost::count(added - 2) + 3.0);
        propose(pool, &(2..=6).map(polynomial).collect_vec());
    }
    propose(pool, &LINEAR);
}

pub(super) fn propose_others(pool: &mut Pool) {
    propose(pool, &OTHERS);
}

fn propose(pool: &mut Pool, shapes: &[Shape]) {
    let terms = equations::residues(pool.sample);
    // With fewer terms, a large shape that is not linear could not be confirmed beside a typo.
    let most = (terms.len() * 2 / 5).max(7);
    let is_tried = |it: &&Shape| it.family == Family::Linear || it.monomials.len() <= most;
    for shape in shapes.iter().filter(is_tried) {
        shape.propose(pool, &terms);
        if pool.is_settled {
            break;
        }
    }
}
