//! Linear equations of which a few are spoilt by typos.
//!
//! Each equation says that some unknown coefficients, times numbers made from a few terms, add up
//! to zero. They are eliminated from the last to the first, since irregular terms come first. At
//! each term that an equation brings in, the search also tries the alternative that it is wrong.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

use super::residue::Residue;
use crate::sequence::sample::Sample;
use crate::sequence::tuning::{KEPT_SOLUTIONS, RESTART};

/// The number of terms that equations may read: one bit of a mask each.
pub(super) const WINDOW: usize = 96;

/// The terms that equations may read.
pub(super) fn residues(sample: &Sample) -> Vec<Option<Residue>> {
    let residue = |term: &Option<BigInt>| term.as_ref().map(Residue::from);
    sample.head(WINDOW).iter().map(residue).collect()
}

/// The x for which `factor`·x + `rest` = 0, if there is just one and it is an integer.
pub(super) fn root(factor: &BigInt, rest: &BigInt) -> Option<BigInt> {
    let (quotient, remainder) = (!factor.is_zero()).then(|| rest.div_rem(factor))?;
    remainder.is_zero().then(|| -quotient)
}

/// `dividend`/`divisor`, if both are known and that is an integer.
pub(super) fn exact_quotient(
    dividend: &Option<BigInt>,
    divisor: Option<&BigInt>,
) -> Option<BigInt> {
    root(divisor?, &-dividend.clone()?)
}

pub(super) struct Equation {
    values: Vec<Residue>,
    /// The positions of the terms that went into the values.
    reads: u128,
}

impl Equation {
    /// Each of `products` belongs to one coefficient: a number, times the terms at some positions.
    /// `None` if one of those terms is unknown.
    pub fn new(
        terms: &[Option<Residue>],
        products: impl Iterator<Item = (Residue, impl IntoIterator<Item = usize>)>,
    ) -> Option<Self> {
        let (mut values, mut reads) = (Vec::with_capacity(products.size_hint().0), 0);
        for (mut value, positions) in products {
            for position in positions {
                value = value * terms[position]?;
                reads |= 1 << position;
            }
            values.push(value);
        }
        Some(Self { values, reads })
    }
}

pub(super) struct Solution {
    pub coefficients: Vec<i64>,
    /// The positions that are read by an equation that holds.
    pub vouched: u128,
    /// The positions that were read to find it.
    pub trusted: u128,
    /// The equations that hold, a bit each.
    holding: u128,
}

impl Solution {
    /// The number of equations that hold.
    pub fn support(&self) -> usize {
        self.holding.count_ones() as usize
    }

    /// Each coefficient that is not zero, with the one of `all` that it belongs to.
    pub fn parts<T: Clone>(&self, all: &[T]) -> Vec<(i64, T)> {
        let parts = self.coefficients.iter().copied().zip(all.iter().cloned());
        parts.filter(|(c, _)| *c != 0).collect()
    }
}

/// The few solutions that satisfy the most equations, best first.
pub(super) fn solve(equations: &[Equation]) -> Vec<Solution> {
    let Some(first) = equations.first() else {
        return Vec::new();
    };
    let width = first.values.len();
    let mut readers = [0; WINDOW];
    for (index, equation) in equations.iter().enumerate() {
        members(equation.reads).for_each(|position| readers[position] |= 1 << index);
    }
    // Room for a basis of each size from `width` down to one vector.
    let mut bases = vec![Residue::ZERO; width * width * (width + 1) / 2];
    (0..width).for_each(|i| bases[i * (width + 1)] = Residue::ONE);
    let (identity, room) = bases.split_at_mut(width * width);
    let mut search = Search {
        equations,
        readers,
        width,
        best: Vec::new(),
    };
    let doubts = 1 + u32::from(width <= 16 && equations.len() > 6);
    for count in (1..=equations.len()).rev().step_by(RESTART) {
        search.descend(identity, room, (1 << count) - 1, 0, doubts);
    }
    search.best
}

/// The members of a set, from the highest down.
fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let highest = set.checked_ilog2()?;
        set ^= 1 << highest;
        Some(highest as usize)
    })
}

struct Search<'a> {
    equations: &'a [Equation],
    /// The equations that read each position.
    readers: [u128; WINDOW],
    width: usize,
    best: Vec<Solution>,
}

impl Search<'_> {
    /// `basis` spans the solutions of the equations used so far, one vector after the other. The
    /// equations that are `usable` are still to be used, and read no term that is in doubt. The terms
    /// that are `trusted` have been read, and so many more `doubts` are allowed.
    fn descend(
        &mut self,
        basis: &[Residue],
        room: &mut [Residue],
        mut usable: u128,
        mut trusted: u128,
        doubts: u32,
    ) {
        let width = self.width;
        if basis.len() == width {
            return self.consider(basis, usable, trusted);
        }
        let is_perfect = |best: &Solution| best.support() == self.equations.len();
        let too_few = (usable.count_ones() as usize + 1) * width < basis.len();
        if too_few || self.best.first().is_some_and(is_perfect) {
            return;
        }
        for index in members(usable) {
            let Equation { values, reads } = &self.equations[index];
            usable ^= 1 << index;
            let (narrowed, deeper) = room.split_at_mut(basis.len() - width);
            if !narrow(basis, values, narrowed) {
                trusted |= reads;
                continue;
            }
            self.descend(narrowed, deeper, usable, trusted | reads, doubts);
            let Some(doubts) = doubts.checked_sub(1) else {
                return;
            };
            for suspect in members(reads & !trusted) {
                let without = usable & !self.readers[suspect];
                self.descend(basis, room, without, trusted, doubts);
                trusted |= 1 << suspect;
            }
            return;
        }
    }

    fn consider(&mut self, vector: &[Residue], usable: u128, trusted: u128) {
        let holds =
            |&index: &usize| Residue::dot(vector, &self.equations[index].values) == Residue::ZERO;
        if usable != 0 && !members(usable).take(2).any(|index| holds(&index)) {
            return;
        }
        let (mut holding, mut vouched) = (0u128, 0);
        for index in (0..self.equations.len()).filter(holds) {
            holding |= 1 << index;
            vouched |= self.equations[index].reads;
        }
        let support = holding.count_ones() as usize;
        let confirmed = support >= self.width;
        let place = self.best.partition_point(|best| best.support() >= support);
        if place >= KEPT_SOLUTIONS || self.best.iter().any(|best| best.holding == holding) {
            return;
        }
        // With no equation left to confirm it, a solution must at least be in whole numbers.
        if let Some(coefficients) = Residue::lift(vector, if confirmed { 1 << 22 } else { 1 }) {
            let solution = Solution {
                coefficients,
                vouched,
                trusted,
                holding,
            };
            self.best.insert(place, solution);
            self.best.truncate(KEPT_SOLUTIONS);
        }
    }
}

/// Writes the part of `basis` that satisfies `equation` to `narrowed`, unless all of it does.
///
/// A vector is combined only with earlier ones, so it stays zero in as many last places as there are
/// vectors after it. Those places are left alone: they are zero in `narrowed` too.
fn narrow(basis: &[Residue], equation: &[Residue], narrowed: &mut [Residue]) -> bool {
    let width = equation.len();
    let (mut at, mut length) = (0, width + 1 - basis.len() / width);
    let (pivot, scale) = loop {
        let Some(vector) = basis.get(at..at + length).filter(|_| at < basis.len()) else {
            return false;
        };
        match Residue::dot(vector, equation) {
            Residue::ZERO => (at, length) = (at + width, length + 1),
            scale => break (&basis[at..at + width], scale),
        }
    };
    if at > 0 {
        narrowed[..at].copy_from_slice(&basis[..at]);
    }
    while at < narrowed.len() {
        length += 1;
        let vector = &basis[at + width..][..length];
        let excess = -Residue::dot(vector, equation);
        for ((entry, own), &other) in narrowed[at..].iter_mut().zip(vector).zip(pivot) {
            *entry = own.combine(scale, other, excess);
        }
        at += width;
    }
    true
}
