//! Undoing a transform in spite of typos.
//!
//! In the transforms here, term n is c(n) plus something that the earlier c determine. So each term
//! gives the next c, and one typo garbles all that follow. A beam search reads the terms in order,
//! and wherever c leaves its pattern it tries both explanations: a step in c, or a typo.

use std::sync::LazyLock;

use itertools::Itertools;
use num_integer::Integer;

use crate::sequence::cost;
use crate::sequence::tuning::DECODED_BITS;

/// The most terms that are read.
pub(super) const WINDOW: usize = 32;
const MAX_STEP: i64 = 500;
/// The places in the beam for each number of typos. Readings with fewer would crowd out the rest.
const WIDTHS: [usize; 4] = [4, 8, 6, 1];

/// The divisors of each n up to [`WINDOW`], but for n itself.
pub(super) static PROPER_DIVISORS: LazyLock<[Vec<usize>; WINDOW + 1]> =
    LazyLock::new(|| std::array::from_fn(|n| (1..n).filter(|&d| n.is_multiple_of(d)).collect()));

/// What c(n) is expected to be, from the c before it. A step is a departure from that.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pattern {
    /// Zero.
    Finite,
    /// The sum of the steps at the divisors of n.
    Multiples,
    /// The same as one period before.
    Repeating(usize),
    /// Repeating, and the same at n as at the period minus n.
    Mirrored(usize),
    /// On a polynomial with this many coefficients.
    Polynomial(usize),
}

impl Pattern {
    /// `inner` holds c(1) to c(n − 1).
    fn expected(self, inner: &[i64], steps: &[i64]) -> i64 {
        let n = inner.len() + 1;
        let back = |lag: usize| inner.len().checked_sub(lag).map_or(0, |i| inner[i]);
        match self {
            Self::Finite => 0,
            Self::Multiples => {
                let is_taken = |(d, step): &(usize, &i64)| **step != 0 && n.is_multiple_of(*d);
                let taken = (1..=n / 2).zip(steps).filter(is_taken);
                taken.map(|(_, step)| step).sum()
            }
            Self::Mirrored(period) if n < period && 2 * n > period => inner[period - n - 1],
            Self::Repeating(period) | Self::Mirrored(period) => back(period),
            Self::Polynomial(2) => 2 * back(1) - back(2),
            Self::Polynomial(_) => 3 * (back(1) - back(2)) + back(3),
        }
    }

    /// Whether the pattern leaves c(n) open.
    fn is_free(self, n: usize) -> bool {
        match self {
            Self::Finite | Self::Multiples => n == 1,
            Self::Repeating(count) | Self::Polynomial(count) => n <= count,
            Self::Mirrored(period) => 2 * n <= period || n == period,
        }
    }

    pub fn bits(self) -> f64 {
        match self {
            Self::Finite | Self::Multiples => 2.0,
            Self::Repeating(period) => 2.0 + cost::count(period - 1),
            Self::Mirrored(_) => 8.0,
            Self::Polynomial(_) => 4.0,
        }
    }
}

/// A sequence c(1), c(2), … that follows a pattern but for a few steps.
#[derive(Clone)]
pub(super) struct Inner {
    pub pattern: Pattern,
    /// The last is not zero.
    pub steps: Vec<i64>,
}

impl Inner {
    pub fn values(&self) -> impl Iterator<Item = i64> + use<> {
        let (Self { pattern, steps }, mut inner) = (self.clone(), Vec::new());
        std::iter::repeat_with(move || {
            let value = pattern.expected(&inner, &steps) + steps.get(inner.len()).unwrap_or(&0);
            inner.push(value);
            value
        })
    }

    /// The step at `n`.
    fn step(&self, n: usize) -> i64 {
        self.steps.get(n - 1).copied().unwrap_or(0)
    }

    /// Each n that has a step, with the step.
    pub fn taken(&self) -> impl Iterator<Item = (usize, i64)> + '_ {
        let steps = (1..).zip(self.steps.iter().copied());
        steps.filter(|(_, step)| *step != 0)
    }

    /// The least common multiple of the n that have a step.
    pub fn level(&self) -> usize {
        self.taken().fold(1, |level, (n, _)| level.lcm(&n))
    }

    /// The length and the number of free values, when the steps are named among the divisors of
    /// the level.
    pub fn by_level(&self) -> (f64, usize) {
        let level = self.level();
        let divisors = (1..=level).filter(|&d| level.is_multiple_of(d));
        let steps = divisors.map(|d| self.step(d)).collect_vec();
        (cost::count(level - 1) + cost::numbers(&steps), steps.len())
    }

    /// The same when the free values are listed, and then the steps up to the last.
    pub fn by_place(&self) -> (f64, usize) {
        let steps = |free: bool| {
            let places = (1..=WINDOW).filter(|&n| self.pattern.is_free(n) == free);
            places.map(|n| self.step(n)).collect_vec()
        };
        let (free, others) = (steps(true), steps(false));
        let others = cost::trimmed(&others);
        let bits = cost::numbers(&free) + cost::count(others.len()) + cost::numbers(others);
        (bits, free.len() + others.len())
    }

    /// `c(k) = …`, for a pattern that repeats or is a polynomial.
    pub fn text(&self) -> String {
        let listed = |from, count| self.values().skip(from).take(count).join(", ");
        let (Pattern::Repeating(period) | Pattern::Mirrored(period)) = self.pattern else {
            let is_line = self.pattern == Pattern::Polynomial(2);
            let order = if is_line { "first" } else { "second" };
            let values = listed(0, self.steps.len().max(3) + 1);
            return format!("c(1), c(2), ... are {values}, ... with constant {order} differences");
        };
        let opening = self.steps.len().saturating_sub(period);
        let (first, block) = (listed(0, opening), listed(opening, period));
        match (opening, period) {
            (0, 1) => format!("c(k) = {block}"),
            (0, _) => format!("c(1), c(2), ... repeat {block}"),
            _ => format!("c(1), c(2), ... are {first} and then repeat {block}"),
        }
    }
}

/// The terms read so far under one explanation. Index 0 is n = 1.
#[derive(Clone, Default)]
pub(super) struct Reading {
    pub terms: [i64; WINDOW],
    pub inner: [i64; WINDOW],
    /// Whatever the transform wants to remember of each n.
    pub notes: [i64; WINDOW],
    steps: [i64; WINDOW],
}

pub(super) trait Transform {
    /// What term `n` would be if c(n) were zero, or `None` if that overflows.
    fn rest(&self, reading: &Reading, n: usize) -> Option<i64>;

    /// The note on `n`, once c(n) is known.
    fn note(&self, _reading: &Reading, _n: usize) -> i64 {
        0
    }
}

/// One way to read the next term, after the reading of its `parent`.
#[derive(Clone, Copy, Default)]
struct Branch {
    parent: usize,
    typos: usize,
    /// A rough length, in quarters of a bit, that only steers the search.
    quarters: u32,
    step: i64,
    inner: i64,
    term: i64,
}

fn step_quarters(step: i64, free: bool) -> u32 {
    let size = 6 * (i64::BITS - step.unsigned_abs().leading_zeros());
    match (step, free) {
        (0, true) => 4,
        (0, false) => 0,
        (_, true) => 3 + size,
        (_, false) => 14 + size,
    }
}

/// The likeliest inner sequences behind `terms`, of no more than about `budget` bits.
pub(super) fn decode(
    transform: &impl Transform,
    pattern: Pattern,
    terms: &[Option<i64>],
    budget: f64,
) -> Vec<Inner> {
    let budget = (4.0 * budget.min(DECODED_BITS)) as u32;
    let (mut readings, mut beam) = (vec![Reading::default()], vec![Branch::default()]);
    let (mut shortlists, mut next) = (WIDTHS.map(Vec::<Branch>::with_capacity), Vec::new());
    for (index, &typed) in terms.iter().enumerate().take(WINDOW) {
        let (n, free) = (index + 1, pattern.is_free(index + 1));
        for (parent, (reading, from)) in readings.iter().zip(&beam).enumerate() {
            let Some(rest) = transform.rest(reading, n) else {
                continue;
            };
            let expected = pattern.expected(&reading.inner[..index], &reading.steps);
            let mut branch = |step: i64| {
                let term = rest + expected + step;
                let typo = match typed.map(|typed| (typed - term).abs()) {
                    None | Some(0) => 0,
                    Some(1) => 34,
                    Some(_) => 44,
                };
                let quarters = from.quarters + step_quarters(step, free) + typo;
                let typos = from.typos + usize::from(typo > 0);
                let Some(list) = shortlists.get_mut(typos).filter(|_| quarters <= budget) else {
                    return;
                };
                if list.len() == WIDTHS[typos]
                    && list.pop_if(|worst| worst.quarters > quarters).is_none()
                {
                    return;
                }
                let place = list.partition_point(|other| other.quarters <= quarters);
                let branch = Branch {
                    parent,
                    typos,
                    quarters,
                    step,
                    inner: expected + step,
                    term,
                };
                list.insert(place, branch);
            };
            // A typo may fall on a step, which then has to be guessed.
            let reach = match (n, from.typos) {
                (..=4, 0) => 8,
                (_, 0 | 1) if free || n <= 6 => 2,
                _ => 0,
            };
            (-reach..=reach).for_each(&mut branch);
            let as_typed = typed.map(|typed| typed - rest - expected);
            let is_new = |step: &i64| (reach + 1..=MAX_STEP).contains(&step.abs());
            as_typed.filter(is_new).map(branch);
        }
        beam.clear();
        shortlists.iter_mut().for_each(|list| beam.append(list));
        if beam.is_empty() {
            return Vec::new();
        }
        next.resize(next.len().max(beam.len()), Reading::default());
        for (branch, reading) in beam.iter().zip(&mut next) {
            reading.clone_from(&readings[branch.parent]);
            (reading.terms[index], reading.inner[index]) = (branch.term, branch.inner);
            reading.steps[index] = branch.step;
            reading.notes[index] = transform.note(reading, n);
        }
        std::mem::swap(&mut readings, &mut next);
    }
    let mut ranked: Vec<_> = beam.iter().zip(&readings).collect();
    ranked.sort_by_key(|(branch, _)| branch.quarters);
    let inner = |(_, reading): (_, &Reading)| {
        let steps = cost::trimmed(&reading.steps).to_vec();
        (!steps.is_empty()).then_some(Inner { pattern, steps })
    };
    ranked.into_iter().take(3).filter_map(inner).collect()
}
