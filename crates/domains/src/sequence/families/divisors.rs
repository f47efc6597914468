//! Sums over the divisors of n, and Dirichlet products of the usual arithmetic functions.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use num_bigint::BigInt;

use super::decode::{self, Inner, Pattern, Reading, Transform};
use crate::figures::when;
use crate::sequence::pool::Pool;
use crate::sequence::rule::{Family, Formula, Rule, Values, unfold};
use crate::sequence::{cost, notation};

/// The primes at which a kernel is tested first. Steps at 2 and 3 are common, so those are not.
const PRIMES: [usize; 7] = [5, 7, 11, 13, 17, 19, 23];

/// A multiplicative function with the values 0 and ±1.
#[derive(Clone, Copy, PartialEq)]
enum Twist {
    One,
    /// 1 at 1 and 0 elsewhere, which leaves the other factor of a product alone.
    Unit,
    Moebius,
    Squarefree,
    Liouville,
    /// The values at 1, 2, 3, …, which then repeat.
    Character(&'static [i8]),
}

const TWISTS: [Twist; 12] = [
    Twist::One,
    Twist::Moebius,
    Twist::Character(&[1, 0]),
    Twist::Character(&[1, 0, -1, 0]),
    Twist::Character(&[1, -1, 0]),
    Twist::Squarefree,
    Twist::Liouville,
    Twist::Character(&[1, 1, 0]),
    Twist::Character(&[1, -1, -1, 1, 0]),
    Twist::Character(&[1, 0, 1, 0, -1, 0, -1, 0]),
    Twist::Character(&[1, 0, -1, 0, -1, 0, 1, 0]),
    Twist::Character(&[1, 1, -1, 1, -1, -1, 0]),
];

/// A twist times a power of its argument.
#[derive(Clone, Copy, PartialEq)]
struct Factor(Twist, u32);

impl Factor {
    fn at(self, n: usize) -> i128 {
        let sign = match self.0 {
            Twist::One => 1,
            Twist::Unit => i8::from(n == 1),
            Twist::Character(values) => values[(n - 1) % values.len()],
            Twist::Moebius => i8::from(is_squarefree(n)) * liouville(n),
            Twist::Squarefree => i8::from(is_squarefree(n)),
            Twist::Liouville => liouville(n),
        };
        i128::from(sign) * (n as i128).pow(self.1)
    }

    fn bits(self) -> f64 {
        let twist = TWISTS.iter().position(|&twist| twist == self.0);
        twist.map_or(3.7, |index| {
            cost::count(index) + cost::count(self.1 as usize)
        })
    }

    /// The factor at `argument`. What a name in it means goes to `legend`.
    fn text(self, argument: &str, letter: char, legend: &mut Vec<String>) -> String {
        let twist = match self.0 {
            Twist::One | Twist::Unit => String::new(),
            Twist::Moebius => format!("mu({argument})"),
            Twist::Squarefree => format!("mu({argument})^2"),
            Twist::Liouville => format!("liouville({argument})"),
            Twist::Character(values) => {
                let values = notation::list(values);
                legend.push(format!("{letter}(1), {letter}(2), ... repeat {values}"));
                format!("{letter}({argument})")
            }
        };
        let base = notation::atom(argument.into());
        notation::product([twist, notation::power(&base, self.1 as usize)])
    }
}

/// The primes that divide `n`, in rising order, each with the number of times that it does.
pub(super) fn prime_factors(mut n: usize) -> impl Iterator<Item = (usize, usize)> {
    let mut p = 2;
    std::iter::from_fn(move || {
        while p * p <= n && !n.is_multiple_of(p) {
            p += 1 + p % 2;
        }
        let (prime, mut times) = (if p * p <= n { p } else { n }, 0);
        while n > 1 && n.is_multiple_of(prime) {
            (n, times) = (n / prime, times + 1);
        }
        (times > 0).then_some((prime, times))
    })
}

pub(super) fn is_squarefree(n: usize) -> bool {
    prime_factors(n).all(|(_, times)| times == 1)
}

fn liouville(n: usize) -> i8 {
    let odd = prime_factors(n).filter(|(_, times)| times % 2 == 1);
    odd.fold(1, |sign, _| -sign)
}

pub(super) fn divisors(n: usize) -> impl Iterator<Item = usize> {
    let small = (1..=n.isqrt()).filter(move |&d| n.is_multiple_of(d));
    small.flat_map(move |d| [d, n / d].into_iter().take(if d * d < n { 2 } else { 1 }))
}

/// The Dirichlet product of two factors.
#[derive(Clone, Copy)]
struct Kernel(Factor, Factor);

impl Kernel {
    fn at(self, n: usize) -> BigInt {
        let product = |d| BigInt::from(self.0.at(d)) * self.1.at(n / d);
        divisors(n).map(product).sum()
    }
}

const ALONE: Factor = Factor(Twist::Unit, 0);

/// Every kernel that is tried, with its values at the primes.
static KERNELS: LazyLock<Vec<(Kernel, [i64; PRIMES.len()])>> = LazyLock::new(|| {
    let powers =
        |twist| (0..=if twist == Twist::One { 7 } else { 3 }).map(move |k| Factor(twist, k));
    let factors: Vec<Factor> = TWISTS.into_iter().flat_map(powers).chain([ALONE]).collect();
    let pairs = factors.into_iter().combinations_with_replacement(2);
    let kernels = pairs.filter(|it| it[0] != ALONE).map(|it| (it[0], it[1]));
    let at_primes = |f: Factor, g: Factor| PRIMES.map(|p| (f.at(p) + g.at(p)) as i64);
    (kernels.map(|(f, g)| (Kernel(f, g), at_primes(f, g)))).collect()
});

/// a(n) = Σ c(d)·kernel(n/d) over the divisors d of n.
struct DivisorSum {
    kernel: Kernel,
    weights: Inner,
    /// The position of n = 1.
    start: usize,
}

impl Formula for DivisorSum {
    fn values(self: Arc<Self>) -> Values {
        let (mut source, mut weights) = (self.weights.values(), Vec::new());
        unfold(move |earlier| {
            let n = earlier.len() + 1;
            weights.push(source.next()?);
            let weighted = divisors(n).filter(|d| weights[d - 1] != 0);
            let products = weighted.map(|d| self.kernel.at(n / d) * weights[d - 1]);
            Some(products.sum())
        })
    }

    fn text(&self, _: usize) -> String {
        let (Kernel(f, g), mut legend) = (self.kernel, Vec::new());
        let (f, g) = if f.1 >= g.1 { (f, g) } else { (g, f) };
        let product =
            |factors: &[String]| notation::sum([(1, notation::product(factors.to_vec()))]);
        let sum_of = |summand| format!("sum of {summand} over the divisors d of n");
        let Inner { pattern, steps } = &self.weights;
        let mut formula = if *pattern != Pattern::Finite {
            legend.push(self.weights.text().replace("c(k)", "c(d)"));
            sum_of(product(&["c(d)".into(), f.text("n/d", 'u', &mut legend)]))
        } else if g == ALONE {
            product(&[f.text("n", 'u', &mut legend)])
        } else {
            let first = f.text("d", 'u', &mut legend);
            sum_of(product(&[first, g.text("n/d", 'v', &mut legend)]))
        };
        if *pattern == Pattern::Finite && *steps != [1] {
            let note = when(steps.len() > 1, " (0 at a fraction)");
            legend.insert(0, format!("s(n) = {formula}{note}"));
            let at = |d: usize| format!("s({})", notation::quotient("n".into(), d.to_string()));
            formula = notation::sum(self.weights.taken().map(|(d, c)| (c, at(d))));
        }
        if !legend.is_empty() {
            formula = format!("{formula}, where {}", legend.join(" and "));
        }
        let counting = notation::counted_from(1 - self.start as i64);
        format!("a(n) = {formula}, counting {counting}")
    }
}

/// A kernel's values from n = 1.
struct Convolution(Vec<i64>);

impl Transform for Convolution {
    fn rest(&self, reading: &Reading, n: usize) -> Option<i64> {
        let mut proper = decode::PROPER_DIVISORS[n].iter().copied();
        let add = |sum: i64, d: usize| {
            sum.checked_add(reading.inner[d - 1].checked_mul(self.0[n / d - 1])?)
        };
        let sum = proper.try_fold(0, add);
        sum.filter(|sum| sum.unsigned_abs() < 1 << 60)
    }
}

pub(super) fn propose(pool: &mut Pool) {
    let head = pool.sample.small_head(decode::WINDOW);
    // The first term is for n = 1, or it is for n = 0 and irregular.
    for start in 0..2.min(head.len()) {
        let terms = &head[start..];
        let at_primes = PRIMES
            .iter()
            .map_while(|p| terms.get(p - 1).copied())
            .collect_vec();
        let is_most = |count: usize| 3 * count >= (2 * at_primes.len()).max(1);
        let scales = [terms[0].filter(|&first| first != 0).unwrap_or(1), 1];
        let agrees = |values: &[i64], scale: i64| {
            let pairs = values.iter().zip(&at_primes);
            is_most(pairs.filter(|(a, b)| a.checked_mul(scale) == **b).count())
        };
        for (kernel, values) in KERNELS.iter() {
            if scales.iter().any(|&scale| agrees(values, scale)) {
                offer(pool, *kernel, &[Pattern::Finite], terms, start);
            }
        }
        // Such a sum at a prime p is c(p) + c(1)·pᵏ.
        for power in 0..=2 {
            let rest = |(&p, term): (&usize, &Option<i64>)| {
                Some((*term)? - scales[0] * (p as i64).pow(power))
            };
            let rests = PRIMES.iter().zip(&at_primes).filter_map(rest);
            let small = is_most(rests.filter(|it| it.abs() <= 4 * scales[0].abs()).count());
            let repeating = (2..=8).filter(|_| small).map(Pattern::Repeating);
            let polynomial = (2..=3).filter(|_| power < 2).map(Pattern::Polynomial);
            let patterns = repeating.chain(polynomial).collect_vec();
            let kernel = Kernel(Factor(Twist::One, power), ALONE);
            offer(pool, kernel, &patterns, terms, start);
        }
    }
}

fn offer(
    pool: &mut Pool,
    kernel: Kernel,
    patterns: &[Pattern],
    terms: &[Option<i64>],
    start: usize,
) {
    let kernel_bits = kernel.0.bits() + kernel.1.bits();
    if patterns.is_empty() || kernel_bits + 10.0 > pool.bar() {
        return;
    }
    let product = |d: usize, n: usize| (kernel.0.at(d) * kernel.1.at(n / d)) as i64;
    let value = |n| divisors(n).map(|d| product(d, n)).sum();
    let convolution = Convolution((1..=terms.len()).map(value).collect());
    for &pattern in patterns {
        let budget = pool.bar() - 10.0 - kernel_bits;
        for weights in decode::decode(&convolution, pattern, terms, budget) {
            let (number_bits, fitted) = match pattern {
                // A step is borne out only by a multiple of its place.
                Pattern::Finite if 2 * weights.level() > terms.len() => continue,
                Pattern::Finite => weights.by_level(),
                _ => weights.by_place(),
            };
            let shape_bits = kernel_bits + pattern.bits() - f64::from(pattern == Pattern::Finite);
            let formula = DivisorSum {
                kernel,
                weights,
                start,
            };
            let rule = Rule::new(Family::DivisorSum, formula, fitted);
            pool.offer(rule.starting(start, 0).paying(shape_bits, number_bits));
        }
    }
}
