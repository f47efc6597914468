//! Difference equations: sums of products of n and of recent terms that come to zero.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Num, ToPrimitive, Zero};

use super::equations::{self, Equation, Solution};
use super::polynomial::differenced;
use super::residue::Residue;
use crate::sequence::number::Fraction;
use crate::sequence::pool::Pool;
use crate::sequence::rule::{Family, Formula, Fractions, Rule, Values, unfold, within_limits};
use crate::sequence::{cost, notation};

/// A power of n times the terms at some lags. The lag 0 is a(n) itself.
#[derive(Clone)]
pub(super) struct Monomial {
    pub power: usize,
    pub lags: Vec<usize>,
}

pub(super) struct Recurrence {
    parts: Vec<(i64, Monomial)>,
    seeds: Vec<Fraction>,
    /// The n of the first term of the input, and of the first seed.
    origin: i64,
    first: i64,
}

impl Recurrence {
    pub fn new(parts: Vec<(i64, Monomial)>, seeds: Vec<BigInt>, origin: i64, first: i64) -> Self {
        Self {
            parts,
            seeds: seeds.into_iter().map(Fraction::from_integer).collect(),
            origin,
            first,
        }
    }

    fn fraction_after(&self, earlier: &[Fraction]) -> Option<Fraction> {
        if let Some(seed) = self.seeds.get(earlier.len()) {
            return Some(seed.clone());
        }
        within_limits(earlier.last().cloned().unwrap_or_default())?;
        let n = self.first + earlier.len() as i64;
        let (factor, rest) = sides(&self.parts, 0, n, |lag| &earlier[earlier.len() - lag])?;
        within_limits((!factor.is_zero()).then(|| -rest / factor)?)
    }
}

impl Formula for Recurrence {
    fn values(self: Arc<Self>) -> Values {
        unfold(move |earlier| match self.seeds.get(earlier.len()) {
            Some(seed) => seed.is_integer().then(|| seed.numer().clone()),
            None => {
                let n = self.first + earlier.len() as i64;
                solve_for(&self.parts, 0, n, |lag| &earlier[earlier.len() - lag])
            }
        })
    }

    /// Integers are far quicker, so they are used for as long as they last.
    fn fractions(self: Arc<Self>) -> Fractions {
        let mut whole = Arc::clone(&self).values().map(Fraction::from_integer);
        let mut earlier = Vec::new();
        let values = std::iter::from_fn(move || {
            let value = whole.next().or_else(|| self.fraction_after(&earlier))?;
            earlier.push(value.clone());
            Some(value)
        });
        Box::new(values.fuse())
    }

    fn origin(&self) -> Option<i64> {
        let counts = self.parts.iter().any(|(_, monomial)| monomial.power > 0);
        counts.then_some(self.origin)
    }

    fn order(&self) -> usize {
        self.seeds.len()
    }

    /// An added polynomial vanishes in differences of one order more than its degree.
    fn characteristic(&self) -> Option<Vec<i128>> {
        let (mut coefficients, mut differences) = (vec![0; self.order() + 1], 0);
        for (c, Monomial { power, lags }) in &self.parts {
            match (power, lags.as_slice()) {
                (_, []) => differences = differences.max(power + 1),
                (0, &[lag]) => coefficients[lag] = (*c).into(),
                _ => return None,
            }
        }
        Some(differenced(coefficients, differences))
    }

    fn divided(&self, divisor: &BigInt) -> Option<Arc<dyn Formula>> {
        let scaled = |(c, monomial): &(i64, Monomial)| divisor.pow(monomial.lags.len() as u32) * c;
        let scaled: Vec<BigInt> = self.parts.iter().map(scaled).collect();
        let common = scaled.iter().fold(BigInt::ZERO, |common, c| common.gcd(c));
        let parts = scaled.iter().zip(&self.parts);
        let parts = parts
            .map(|(c, (_, monomial))| Some(((c / &common).to_i32()?.into(), monomial.clone())));
        Some(Arc::new(Self {
            parts: parts.collect::<Option<_>>()?,
            seeds: self.seeds.iter().map(|seed| seed / divisor).collect(),
            ..*self
        }))
    }

    fn text(&self, _: usize) -> String {
        let parts = self.parts.iter();
        let (left, right): (Vec<_>, Vec<_>) = parts.partition(|(_, it)| it.lags.contains(&0));
        let formula = notation::quotient(side(&right, -1), side(&left, 1));
        match self.origin() {
            None => format!("a(n) = {formula}"),
            Some(n) => format!("a(n) = {formula}, counting {}", notation::counted_from(n)),
        }
    }

    fn words(&self) -> Option<String> {
        if self.origin().is_some() {
            return None;
        }
        let plain = self.parts.iter().map(|(c, it)| (-c, it.lags.as_slice()));
        let plain = plain.collect_vec();
        let times = |factor: i64| match factor {
            1 => "the one before".into(),
            2 => "twice the one before".into(),
            _ => format!("{factor} times the one before"),
        };
        if let [(-2, [0]), (1, [1])] = plain[..] {
            return Some("each term is half the one before".into());
        }
        let what = match plain.strip_prefix(&[(-1, &[0][..])])? {
            [(factor, [1])] => times(*factor),
            [(factor, [1]), (add @ 1.., [])] => format!("{}, plus {add}", times(*factor)),
            [(factor, [1]), (add, [])] => format!("{}, minus {}", times(*factor), -add),
            [(1, [1]), (1, [2])] => "the sum of the two before".into(),
            [(1, [1]), (1, [2]), (1, [3])] => "the sum of the three before".into(),
            [(1, [1, 1])] => "the square of the one before".into(),
            [(1, [1, 2])] => "the product of the two before".into(),
            _ => return None,
        };
        Some(format!("each term is {what}"))
    }
}

/// One side of the equation without a(n), with the powers of n gathered before each product.
fn side(parts: &[&(i64, Monomial)], sign: i64) -> String {
    let mut sum = Vec::new();
    for group in parts.chunk_by(|a, b| a.1.lags == b.1.lags) {
        let lags = group[0].1.lags.iter().filter(|&&lag| lag > 0);
        let factor = |(times, lag)| notation::power(&format!("a(n-{lag})"), times);
        let terms = notation::product(lags.dedup_with_count().map(factor));
        let powers = (group.iter()).map(|(c, m)| (sign * c, notation::power("n", m.power)));
        if group.len() == 1 || terms.is_empty() {
            sum.extend(powers.map(|(c, n)| (c, notation::product([n, terms.clone()]))));
        } else {
            let lead = sign * group[0].0.signum();
            let factor = notation::sum(powers.map(|(c, n)| (lead * c, n)));
            sum.push((lead, format!("({factor})*{terms}")));
        }
    }
    notation::sum(sum)
}

/// The term at lag `unknown` that satisfies the equation for `n`, if it occurs only linearly.
fn solve_for<'a>(
    parts: &[(i64, Monomial)],
    unknown: usize,
    n: i64,
    term: impl Fn(usize) -> &'a BigInt,
) -> Option<BigInt> {
    let (factor, rest) = sides(parts, unknown, n, term)?;
    equations::root(&factor, &rest)
}

/// The equation for `n` as factor·x + rest = 0, where x is the term at lag `unknown`.
fn sides<'a, T>(
    parts: &[(i64, Monomial)],
    unknown: usize,
    n: i64,
    term: impl Fn(usize) -> &'a T,
) -> Option<(T, T)>
where
    T: 'a + Num + From<BigInt> + std::ops::Mul<&'a T, Output = T>,
{
    let (mut factor, mut rest) = (T::zero(), T::zero());
    for (coefficient, Monomial { power, lags }) in parts {
        let weight = (0..*power).fold(BigInt::from(*coefficient), |weight, _| weight * n);
        let known = lags.iter().filter(|&&lag| lag != unknown);
        let product = known.fold(T::from(weight), |product, &lag| product * term(lag));
        match lags.iter().filter(|&&lag| lag == unknown).count() {
            0 => rest = rest + product,
            1 => factor = factor + product,
            _ => return None,
        }
    }
    Some((factor, rest))
}

/// The monomials that may occur in a recurrence. Those with a(n) come first.
pub(super) struct Shape {
    pub family: Family,
    pub monomials: Vec<Monomial>,
    pub bits: f64,
}

impl Shape {
    /// Offers the recurrences of this shape that fit `terms` best.
    pub fn propose(&self, pool: &mut Pool, terms: &[Option<Residue>]) {
        let order = order(&self.monomials);
        // Besides the seeds, each coefficient but one uses up a term.
        if order + self.monomials.len() > terms.len() {
            return;
        }
        let origin = pool.sample.origins()[0];
        let equation = |position: usize| {
            let n = Residue::from(origin + position as i64);
            let products = self.monomials.iter().map(|Monomial { power, lags }| {
                (n.pow(*power), lags.iter().map(move |lag| position - lag))
            });
            Equation::new(terms, products)
        };
        let equations: Vec<Equation> = (order..terms.len()).filter_map(equation).collect();
        for solution in equations::solve(&equations) {
            if let Some(rule) = self.rule(&solution, pool, origin) {
                pool.offer(rule);
            }
        }
    }

    /// Seeds the recurrence with terms that it agrees with, and runs it backwards from there as far
    /// as it goes, which also mends typos among the first terms.
    fn rule(&self, solution: &Solution, pool: &Pool, origin: i64) -> Option<Rule> {
        let parts = solution.parts(&self.monomials);
        let order = order(parts.iter().map(|(_, monomial)| monomial));
        let number_bits = cost::numbers(&solution.coefficients[1..])
            + cost::count(solution.coefficients[0].unsigned_abs().abs_diff(1) as usize);
        if !parts[0].1.lags.contains(&0) || number_bits > pool.bar() {
            return None;
        }

        let window = (1 << order) - 1;
        let within = |mask: u128| (0..equations::WINDOW).rfind(|at| mask >> at & window == window);
        let mut start = match order {
            0 => 0,
            _ => within(solution.trusted & solution.vouched).or(within(solution.vouched))?,
        };
        let terms = pool.sample.terms;
        let mut seeds = Vec::from_iter(terms[start..][..order].iter().flatten().cloned());
        while start > 0 {
            let n = origin + (start - 1 + order) as i64;
            let leads_on = |earlier: &BigInt| {
                let term = |lag: usize| {
                    let place = (order - 1).checked_sub(lag);
                    place.map_or(earlier, |at| &seeds[at])
                };
                solve_for(&parts, 0, n, term).as_ref() == seeds.last()
            };
            let solved = solve_for(&parts, order, n, |lag| &seeds[order - 1 - lag]);
            let Some(earlier) = solved.or_else(|| terms[start - 1].clone()).filter(leads_on) else {
                break;
            };
            seeds.pop();
            seeds.insert(0, earlier);
            start -= 1;
        }
        let family = if order == 0 {
            Family::Polynomial
        } else {
            self.family
        };
        let formula = Recurrence::new(parts, seeds, origin, origin + start as i64);
        let rule = Rule::new(family, formula, order + self.monomials.len() - 1);
        Some(rule.starting(start, order).paying(self.bits, number_bits))
    }
}

fn order<'a>(monomials: impl IntoIterator<Item = &'a Monomial>) -> usize {
    let lags = monomials.into_iter().flat_map(|monomial| &monomial.lags);
    lags.copied().max().unwrap_or(0)
}
