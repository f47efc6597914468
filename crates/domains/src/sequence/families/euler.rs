//! Euler transforms: the coefficients of the product of (1 − xᵏ)^−c(k), for a simple sequence c.
//!
//! They count partitions into given kinds of parts. With c zero from some point on they are finite
//! products, and with c a sum over divisors they are eta quotients.

use std::sync::Arc;

use itertools::{Itertools, chain};
use num_bigint::BigInt;

use super::convolution::convolved;
use super::decode::{self, Inner, Pattern, Reading, Transform};
use super::divisors::divisors;
use crate::sequence::pool::Pool;
use crate::sequence::rule::{Family, Formula, Rule, Values, unfold};
use crate::sequence::tuning::EULER_REACH;
use crate::sequence::{cost, notation};

struct Euler {
    exponents: Inner,
    scale: i64,
    /// The position of the product's constant term; −1 if the input leaves it out.
    shift: isize,
}

impl Formula for Euler {
    /// n·a(n) = Σ s(k)·a(n − k), where s(k) = Σ d·c(d) over the divisors d of k.
    fn values(self: Arc<Self>) -> Values {
        let (mut source, scale) = (self.exponents.values(), self.scale);
        let (mut exponents, mut sums) = (Vec::new(), Vec::<i64>::new());
        let series = unfold(move |earlier| match earlier.len() {
            0 => Some(scale.into()),
            EULER_REACH => None,
            n => {
                exponents.push(source.next()?);
                sums.push(divisors(n).map(|d| d as i64 * exponents[d - 1]).sum());
                let pairs = sums.iter().zip(earlier.iter().rev());
                Some(pairs.map(|(&sum, term)| term * sum).sum::<BigInt>() / n)
            }
        });
        let zeros = std::iter::repeat_n(BigInt::ZERO, self.shift.max(0) as usize);
        Box::new(zeros.chain(series).skip(usize::from(self.shift < 0)))
    }

    fn text(&self, _: usize) -> String {
        let front = notation::sum([(self.scale, notation::power("x", self.shift.max(0) as usize))]);
        let times = |product: String| match (front.as_str(), product.is_empty()) {
            (_, true) => front.clone(),
            ("1", false) => product,
            _ => format!("{front}*{product}"),
        };
        let side = |sign: i64| {
            let signed = self.exponents.taken().map(move |(k, c)| (k, sign * c));
            signed.filter(|(_, c)| *c > 0).map(|(k, c)| (k, c as usize))
        };
        let etas = |sign| {
            let eta = |(k, c)| notation::power(&format!("E({})", notation::power("x", k)), c);
            notation::product(side(sign).map(eta))
        };
        let text = match self.exponents.pattern {
            Pattern::Finite => {
                let [above, below] = [-1, 1].map(|sign| notation::binomials(side(sign)));
                notation::series(times(above), below)
            }
            Pattern::Multiples => {
                let series = notation::series(times(etas(-1)), etas(1));
                format!("{series}, where E(x) = (1 - x)*(1 - x^2)*(1 - x^3)*...")
            }
            _ => {
                let product = times("(product of 1/(1 - x^k)^c(k))".into());
                format!(
                    "the coefficients of {product}, where {}",
                    self.exponents.text()
                )
            }
        };
        match self.shift {
            ..0 => format!("{text}, without the constant"),
            _ => text,
        }
    }

    fn words(&self) -> Option<String> {
        let Inner { pattern, steps } = &self.exponents;
        let all_parts =
            matches!(pattern, Pattern::Multiples | Pattern::Repeating(1)) && *steps == [1];
        (all_parts && self.scale == 1).then(|| "the numbers of partitions".into())
    }
}

struct Product;

impl Transform for Product {
    fn rest(&self, reading: &Reading, n: usize) -> Option<i64> {
        let sum = i64::try_from(convolved(&reading.notes, &reading.terms[..n - 1])).ok();
        let sum = sum.filter(|sum| sum.unsigned_abs() < 1 << 60)?;
        Some((sum + self.note(reading, n)) / n as i64)
    }

    fn note(&self, reading: &Reading, n: usize) -> i64 {
        let weighted = |&d: &usize| d as i64 * reading.inner[d - 1];
        decode::PROPER_DIVISORS[n].iter().map(weighted).sum::<i64>() + weighted(&n)
    }
}

pub(super) fn propose(pool: &mut Pool) {
    let terms = pool.sample.small_head(decode::WINDOW);
    let Some(first) = terms.iter().position(|&term| term != Some(0)) else {
        return;
    };
    let lead = terms[first].unwrap_or(1);
    let multiples = terms.iter().flatten().filter(|&term| term % lead == 0);
    let is_common = 5 * multiples.count() >= 4 * terms.len();
    let scale = if is_common { lead } else { 1 };
    let mut starts = vec![(first as isize, scale)];
    // The constant term may also have been replaced by zero, or left out.
    if first <= 1 {
        starts.push((first as isize - 1, 1));
    }
    for (shift, scale) in starts {
        let exact = |term: &Option<i64>| term.filter(|it| it % scale == 0).map(|it| it / scale);
        let skipped = (shift + 1) as usize;
        let scaled = terms[skipped..].iter().map(exact).collect_vec();
        let mirrored = (5..=scaled.len() * 3 / 4).filter(|_| shift == first as isize);
        let patterns = chain!(
            [Pattern::Multiples, Pattern::Finite],
            (2..=3).map(Pattern::Polynomial),
            (1..=8).map(Pattern::Repeating),
            mirrored.map(Pattern::Mirrored)
        );
        for pattern in patterns {
            for exponents in decode::decode(&Product, pattern, &scaled, pool.bar() - 10.0) {
                let (bits, free) = match pattern {
                    // A step at a divisor of the level that lies past the terms could not be seen.
                    Pattern::Multiples if exponents.level() > scaled.len() => continue,
                    Pattern::Multiples => exponents.by_level(),
                    _ => exponents.by_place(),
                };
                let shift_bits = cost::count(shift.unsigned_abs()) + f64::from(shift.abs() == 1);
                let number_bits = bits + cost::nonzero(scale) - 1.0 + shift_bits;
                let formula = Euler {
                    exponents,
                    scale,
                    shift,
                };
                let rule = Rule::new(Family::Euler, formula, skipped + free);
                pool.offer(rule.paying(pattern.bits(), number_bits));
            }
        }
    }
}
