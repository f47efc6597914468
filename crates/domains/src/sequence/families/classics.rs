//! A multiple of a well-known sequence, such as the primes, plus a polynomial of low degree.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;

use super::divisors::{divisors, is_squarefree, prime_factors};
use super::polynomial::Polynomial;
use crate::sequence::pool::Pool;
use crate::sequence::rule::{Explicit, Family, Formula, Rule, Values, unfold};
use crate::sequence::tuning::CLASSIC_WINDOW;
use crate::sequence::{cost, notation};

/// The n of the first term, the likeliest first.
const ORIGINS: [i64; 5] = [1, 0, 2, 3, -1];

struct Classic {
    name: &'static str,
    meaning: &'static str,
    /// From n = 1.
    values: fn() -> Values,
    /// The value at n = 0, if it has one.
    at_zero: Option<i64>,
}

fn of_n(term: fn(usize) -> usize) -> Values {
    Box::new((1..).map(move |n| term(n).into()))
}

fn those(belongs: fn(&usize) -> bool) -> Values {
    Box::new((1..).filter(belongs).map(BigInt::from))
}

fn is_prime(&n: &usize) -> bool {
    prime_factors(n).next() == Some((n, 1))
}

pub(super) fn primes() -> Values {
    those(is_prime)
}

pub(super) fn composites() -> Values {
    those(|n| *n > 1 && !is_prime(n))
}

/// From n = 0.
pub(super) fn primorials() -> Values {
    let mut primes = primes();
    unfold(move |earlier| match earlier.last() {
        Some(last) => Some(last * primes.next()?),
        None => Some(1.into()),
    })
}

fn from_one(from_zero: Values) -> Values {
    Box::new(from_zero.skip(1))
}

/// From n = 0, by Euler's pentagonal numbers.
pub(super) fn partitions() -> Values {
    unfold(|earlier| {
        let mut sum = BigInt::from(u8::from(earlier.is_empty()));
        let lags = (1..).flat_map(|k| [(k, k * (3 * k - 1) / 2), (k, k * (3 * k + 1) / 2)]);
        for (k, lag) in lags.take_while(|&(_, lag)| lag <= earlier.len()) {
            match k % 2 {
                1 => sum += &earlier[earlier.len() - lag],
                _ => sum -= &earlier[earlier.len() - lag],
            }
        }
        Some(sum)
    })
}

/// From n = 0, by Bell's triangle, in which each row holds the running totals of the one before.
pub(super) fn bell() -> Values {
    let mut row: Vec<BigInt> = Vec::new();
    unfold(move |_| {
        row.insert(0, row.last().cloned().unwrap_or(1.into()));
        (1..row.len()).for_each(|k| row[k] = &row[k] + &row[k - 1]);
        row.first().cloned()
    })
}

/// 1211 is read as one 1, one 2 and two 1s, so 111221 follows it.
fn look_and_say() -> Values {
    unfold(|earlier| {
        let Some(last) = earlier.last() else {
            return Some(1.into());
        };
        let digits = last.magnitude().to_radix_be(10);
        let runs = digits.chunk_by(|a, b| a == b);
        let said: Vec<u8> = runs.flat_map(|run| [run.len() as u8, run[0]]).collect();
        BigInt::from_radix_be(Sign::Plus, &said, 10)
    })
}

const fn classic(name: &'static str, meaning: &'static str, values: fn() -> Values) -> Classic {
    Classic {
        name,
        meaning,
        values,
        at_zero: None,
    }
}

impl Classic {
    const fn at_zero(mut self, value: i64) -> Self {
        self.at_zero = Some(value);
        self
    }

    /// Its values from n = 0, with a zero there if it has none.
    fn all(&self) -> impl Iterator<Item = BigInt> + use<> {
        std::iter::once(self.at_zero.unwrap_or(0).into()).chain((self.values)())
    }

    /// The first n from `origin` on at which it has a value.
    fn first(&self, origin: i64) -> i64 {
        origin.max(self.at_zero.is_none().into())
    }
}

/// The best known first.
static CLASSICS: [Classic; 26] = [
    classic("prime(n)", "the n-th prime", primes),
    classic("p(n)", "the number of partitions of n", || {
        from_one(partitions())
    })
    .at_zero(1),
    classic("tau(n)", "the number of divisors of n", || {
        of_n(|n| divisors(n).count())
    }),
    classic("sigma(n)", "the sum of the divisors of n", || {
        of_n(|n| divisors(n).sum())
    }),
    classic("phi(n)", "the count of 1..n that are coprime to n", || {
        of_n(|n| prime_factors(n).fold(n, |phi, (p, _)| phi / p * (p - 1)))
    }),
    classic("ones(n)", "the number of ones in the binary n", || {
        of_n(|n| n.count_ones() as usize)
    })
    .at_zero(0),
    classic("twos(n)", "the number of times that 2 divides n", || {
        of_n(|n| n.trailing_zeros() as usize)
    }),
    classic("floor(log2(n))", "", || of_n(|n| n.ilog2() as usize)),
    classic("floor(sqrt(n))", "", || of_n(usize::isqrt)).at_zero(0),
    classic("omega(n)", "the number of primes that divide n", || {
        of_n(|n| prime_factors(n).count())
    }),
    classic("Omega(n)", "the number of n's prime factors", || {
        of_n(|n| prime_factors(n).map(|(_, times)| times).sum())
    }),
    classic("pi(n)", "the number of primes up to n", || {
        Box::new((1..).scan(0_usize, |count, n| {
            *count += usize::from(is_prime(&n));
            Some((*count).into())
        }))
    })
    .at_zero(0),
    classic("composite(n)", "the n-th composite number", composites),
    classic("squarefree(n)", "the n-th squarefree number", || {
        those(|&n| is_squarefree(n))
    }),
    classic("gpf(n)", "the greatest prime factor of n", || {
        of_n(|n| prime_factors(n).last().map_or(1, |(p, _)| p))
    }),
    classic("lpf(n)", "the least prime factor of n", || {
        of_n(|n| prime_factors(n).next().map_or(1, |(p, _)| p))
    }),
    classic("rad(n)", "the product of the primes that divide n", || {
        of_n(|n| prime_factors(n).map(|(p, _)| p).product())
    }),
    classic("n^n", "", || {
        unfold(|earlier| Some(BigInt::from(earlier.len() + 1).pow(earlier.len() as u32 + 1)))
    })
    .at_zero(1),
    classic("Bell(n)", "the number of ways to group n things", || {
        from_one(bell())
    })
    .at_zero(1),
    classic("primorial(n)", "the product of the first n primes", || {
        from_one(primorials())
    })
    .at_zero(1),
    classic("floor(log3(n))", "", || of_n(|n| n.ilog(3) as usize)),
    classic("n!", "", || {
        unfold(|a| Some(a.last().map_or(1.into(), |last| last * (a.len() + 1))))
    })
    .at_zero(1),
    classic("isprime(n)", "1 if n is prime, and otherwise 0", || {
        of_n(|n| is_prime(&n).into())
    })
    .at_zero(0),
    classic("gap(n)", "the step from the n-th prime to the next", || {
        Box::new(primes().tuple_windows().map(|(p, next)| next - p))
    }),
    classic("round(sqrt(2*n))", "", || {
        of_n(|n| (8 * n).isqrt().div_ceil(2))
    }),
    classic(
        "say(n)",
        "the look-and-say sequence: each term reads the one before aloud",
        look_and_say,
    ),
];

/// The first values of each, from n = 0, while their multiples fit a word.
static TABLES: LazyLock<Vec<Vec<i64>>> = LazyLock::new(|| {
    let small = |value: BigInt| value.to_i64().filter(|&value| value < 1 << 40);
    let table = |classic: &Classic| {
        let values = classic.all().take(CLASSIC_WINDOW + 3);
        values.map_while(small).collect()
    };
    CLASSICS.iter().map(table).collect()
});

struct Combination {
    classic: &'static Classic,
    factor: i64,
    added: Polynomial,
}

impl Formula for Combination {
    fn values(self: Arc<Self>) -> Values {
        let first = self.classic.first(self.added.origin);
        let applied = self.classic.all().zip(0..).skip(first as usize);
        Box::new(applied.map(move |(value, n)| value * self.factor + self.added.at(n)))
    }

    fn explicit(&self) -> Option<Explicit> {
        let multiple = (self.factor.into(), self.classic.name.into());
        let sum = notation::sum([multiple].into_iter().chain(self.added.summands()));
        Some(Explicit::new(sum, self.added.origin))
    }

    fn legend(&self) -> Option<String> {
        let Classic { name, meaning, .. } = self.classic;
        (!meaning.is_empty()).then(|| format!("{name} is {meaning}"))
    }
}

fn third_difference(terms: &[i64]) -> i64 {
    terms[3] - 3 * (terms[2] - terms[1]) - terms[0]
}

/// Third differences take out the polynomial, and leave the terms proportional to the classic.
pub(super) fn propose(pool: &mut Pool) {
    let head = pool.sample.small_head(CLASSIC_WINDOW);
    let head: Vec<i64> = head.iter().map(|term| term.unwrap_or(0)).collect();
    for (choice, origin) in ORIGINS.into_iter().enumerate() {
        for (index, (classic, table)) in CLASSICS.iter().zip(&*TABLES).enumerate() {
            let first = classic.first(origin);
            let start = (first - origin) as usize;
            let terms = head.get(start..).unwrap_or_default();
            let table = &table[first as usize..];
            let Some((factor, at)) = proportion(terms, table) else {
                continue;
            };
            let [a, b, c] = [0, 1, 2].map(|i| terms[at + i] - factor * table[at + i]);
            let differences = [a, b - a, c - 2 * b + a].map(BigInt::from);
            let differences = cost::trimmed(&differences);
            let added = Polynomial::new(differences, first + at as i64, origin);
            let count = differences.len();
            let shape_bits = cost::count(index) + cost::count(choice) + cost::count(count);
            let number_bits = cost::count(factor.unsigned_abs() as usize - 1)
                + if factor > 0 { 0.2 } else { 3.0 }
                + if count == 0 { 0.0 } else { added.bits() };
            let formula = Combination {
                classic,
                factor,
                added,
            };
            let rule = Rule::new(Family::Classic, formula, 1 + count);
            pool.offer(rule.starting(start, 0).paying(shape_bits, number_bits));
        }
    }
}

/// The commonest ratio of the third differences, if it is common, and a place where it holds.
fn proportion(terms: &[i64], table: &[i64]) -> Option<(i64, usize)> {
    let pairs = terms.windows(4).zip(table.windows(4)).enumerate();
    let pairs = pairs.map(|(at, (a, f))| (at, third_difference(a), third_difference(f)));
    let telling = pairs.filter(|&(_, _, f)| f != 0);
    let whole = telling.clone().filter(|&(_, a, f)| a != 0 && a % f == 0);
    let mut ratios: Vec<(i64, usize)> = whole.map(|(at, a, f)| (a / f, at)).collect();
    ratios.retain(|(ratio, _)| ratio.abs() < 1 << 20);
    ratios.sort_unstable();
    let same = ratios.chunk_by(|a, b| a.0 == b.0);
    let same = same.max_by_key(|same| same.len())?;
    (3 * same.len() >= telling.count()).then(|| same[same.len() / 2])
}
