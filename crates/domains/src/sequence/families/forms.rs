//! Other ways to say a rule: its name, a closed form and a generating function.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::known::{self, Known};
use crate::sequence::fit::Fit;
use crate::sequence::notation;
use crate::sequence::number::{Fraction, over_common_denominator};
use crate::sequence::rule::{Explicit, while_whole};
use crate::sequence::sample::Sample;
use crate::sequence::tuning::{MAX_BASE, MAX_SIZE, MAX_SUMMANDS};

/// The well-known sequence that `fit` is after its opening, and the n there of the input's first term.
pub(in crate::sequence) fn identify(fit: &Fit) -> Option<(&'static Known, i64)> {
    let values = while_whole(fit.regular()).take(known::COMPARED);
    let (known, n) = known::identify(&values.collect_vec())?;
    Some((known, n - fit.opening as i64))
}

/// A formula in n alone. The first term has n = `origin`, or else whichever n reads best.
pub(in crate::sequence) fn closed_form(fit: &Fit, origin: Option<i64>) -> Option<Explicit> {
    let formula = &fit.rule.formula;
    let famous = || identify(fit).and_then(|(known, n)| known.closed_form(n));
    let form = (formula.explicit().or_else(famous)).or_else(|| {
        let forms = (origin.map_or(vec![1, 0], |n| vec![n]).into_iter())
            .filter_map(|origin| sum_of_powers(fit, origin));
        forms.min_by_key(|form| form.expression.len())
    })?;
    let origin = origin.or(formula.origin());
    Some(origin.into_iter().fold(form, Explicit::counted_from))
}

/// As [`closed_form`], for use within another formula, where `Fibonacci(n)` reads better.
pub(super) fn as_part(fit: &Fit, origin: Option<i64>) -> Option<Explicit> {
    match identify(fit).and_then(|(known, n)| known.symbol(n)) {
        Some(form) => Some(origin.into_iter().fold(form, Explicit::counted_from)),
        None => closed_form(fit, origin),
    }
}

/// The power series whose coefficients are the terms, with the first at x⁰.
pub(in crate::sequence) fn generating_function(fit: &Fit, sample: &Sample) -> Option<String> {
    let below = fit.rule.formula.characteristic()?;
    let length = Some(fit.opening + below.len() - 1).filter(|&length| length <= MAX_SIZE)?;
    let opening: Option<Vec<_>> = (0..fit.opening).map(|at| sample.term(at)).collect();
    let terms = simple(opening?.into_iter().chain(fit.regular()), length)?;
    let (terms, common) = over_common_denominator(&terms);
    let coefficient = |k: usize| {
        let pairs = terms[..=k].iter().rev().zip(&below);
        Fraction::new(pairs.map(|(term, &q)| term * q).sum(), common.clone())
    };
    let (above, scale) = over_common_denominator(&(0..length).map(coefficient).collect_vec());
    let factor = |(times, base): (usize, Fraction)| {
        let factor = notation::in_x([base.denom().clone(), -base.numer()]);
        notation::power(&format!("({factor})"), times)
    };
    let factors = match bases(&below).filter(|bases| bases.len() > 1) {
        Some(bases) => bases.into_iter().dedup_with_count().map(factor).collect(),
        None => vec![notation::grouped(notation::in_x(below))],
    };
    let is_one_factor = scale.is_one() && factors.len() == 1;
    let above = notation::grouped(notation::in_x(above));
    let below = notation::sum([(scale, notation::product(factors))]);
    Some(match is_one_factor {
        true => format!("{above}/{below}"),
        false => format!("{above}/({below})"),
    })
}

/// The first `count` of `values`, if there are so many and they are small.
fn simple(values: impl Iterator<Item = Fraction>, count: usize) -> Option<Vec<Fraction>> {
    let is_small =
        |value: &Fraction| value.numer().bits().max(value.denom().bits()) <= MAX_SIZE as u64;
    let values: Vec<Fraction> = values.take(count).take_while(is_small).collect();
    (values.len() == count).then_some(values)
}

/// The r = p/q of each factor q − p·x of `polynomial`, in rising order, if it is a product of such.
/// By the rational root theorem, q divides the constant and p the last coefficient.
fn bases(polynomial: &[i128]) -> Option<Vec<Fraction>> {
    let (mut rest, mut bases) = (polynomial.to_vec(), Vec::new());
    while let [constant, _, .., last] = rest[..] {
        let divisors = |of: i128| (1..=of.abs().min(MAX_BASE)).filter(move |d| of % d == 0);
        let numerators: Vec<i128> = divisors(last).flat_map(|p| [p, -p]).collect();
        let mut pairs = divisors(constant).flat_map(|q| numerators.iter().map(move |&p| (p, q)));
        let (p, q, quotient) = pairs.find_map(|(p, q)| Some((p, q, divide(&rest, p, q)?)))?;
        bases.push(Fraction::new(p.into(), q.into()));
        rest = quotient;
    }
    let [constant, last] = rest[..] else {
        return None;
    };
    bases.push(Fraction::new((-last).into(), constant.into()));
    bases.sort();
    Some(bases)
}

/// `polynomial`/(q − p·x), if that leaves no remainder.
fn divide(polynomial: &[i128], p: i128, q: i128) -> Option<Vec<i128>> {
    let mut quotient: Vec<i128> = Vec::new();
    for coefficient in polynomial {
        let carried = quotient.last().unwrap_or(&0).checked_mul(p)?;
        let sum = coefficient.checked_add(carried)?;
        quotient.push((sum % q == 0).then(|| sum / q)?);
    }
    (quotient.pop()? == 0).then_some(quotient)
}

/// A linear recurrence whose bases r are rational is a sum of multiples of nᵏ·rⁿ, with as many k
/// for each r as it has repeats.
fn sum_of_powers(fit: &Fit, origin: i64) -> Option<Explicit> {
    let characteristic = fit.rule.formula.characteristic()?;
    let first = origin + fit.opening as i64;
    if characteristic.len() > MAX_SUMMANDS + 1 || first.unsigned_abs() > MAX_SIZE as u64 {
        return None;
    }
    let mut bases = bases(&characteristic)?;
    bases.sort_by_key(|base| (!base.is_one(), base.abs()));
    let mut summands: Vec<(&Fraction, usize)> = (bases.chunk_by(|a, b| a == b))
        .flat_map(|same| same.iter().zip(0..))
        .collect();
    summands.reverse();
    let equation = |(value, n): (Fraction, i32)| {
        let at = |&(base, k): &(&Fraction, usize)| base.pow(n) * BigInt::from(n).pow(k as u32);
        summands.iter().map(at).chain([value]).collect()
    };
    let values = simple(fit.regular(), summands.len())?;
    let equations = values.into_iter().zip(first as i32..).map(equation);
    let multiples = solve(equations.collect())?;

    let write = |(multiple, (base, k))| {
        let (multiple, power) = power_of(base, multiple);
        let factors = [notation::power("n", k), power];
        (multiple, notation::product(factors))
    };
    let (multiples, names): (Vec<_>, Vec<_>) =
        multiples.into_iter().zip(summands).map(write).unzip();
    let (multiples, common) = over_common_denominator(&multiples);
    let above = notation::sum(multiples.into_iter().zip(names));
    let expression = notation::quotient(above, common.to_string());
    Some(Explicit { expression, origin })
}

/// `multiple`·baseⁿ, with the exponent shifted if that makes the multiple whole or ±1.
fn power_of(base: &Fraction, multiple: Fraction) -> (Fraction, String) {
    if base.is_one() {
        return (multiple, String::new());
    }
    let shifts = [0, -1, 1, -2, 2, -3, 3].into_iter();
    let shifted = shifts.map(|shift| (&multiple / base.pow(shift), shift));
    let (multiple, shift) = shifted
        .min_by_key(|(multiple, _)| (!multiple.is_integer(), !multiple.abs().is_one()))
        .expect("there are shifts");
    let exponent = notation::atom(notation::shifted("n", shift.into()));
    let base = notation::atom(base.to_string());
    (multiple, format!("{base}^{exponent}"))
}

/// Gauss-Jordan elimination. Each row has its right-hand side last.
fn solve(mut rows: Vec<Vec<Fraction>>) -> Option<Vec<Fraction>> {
    for column in 0..rows.len() {
        let found = (column..rows.len()).find(|&row| !rows[row][column].is_zero())?;
        rows.swap(column, found);
        let lead = &rows[column][column];
        let pivot = rows[column].iter().map(|x| x / lead).collect_vec();
        for row in &mut rows {
            let excess = row[column].clone();
            for (entry, unit) in row.iter_mut().zip(&pivot) {
                *entry = &*entry - unit * &excess;
            }
        }
        rows[column] = pivot;
    }
    rows.into_iter().map(|mut row| row.pop()).collect()
}
