//! Rules that divide and round down: floor(n³/7), floor(n·√2), and the decimal digits of 1/49.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use itertools::{Itertools, iproduct};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::sequence::cost;
use crate::sequence::fit::tolerated;
use crate::sequence::pool::Pool;
use crate::sequence::rule::{Explicit, Family, Formula, Rule, Values, unfold};
use crate::sequence::tuning::{MAX_DENOMINATOR, QUOTIENT_ORIGINS, QUOTIENT_WINDOW};

/// What is divided, with its values from n = 0.
struct Dividend(&'static str, fn() -> Values);

impl Dividend {
    fn is_root(&self) -> bool {
        self.0.contains("sqrt")
    }

    /// The divisors that are tried on so many terms.
    fn divisors(&self, terms: usize) -> RangeInclusive<i64> {
        let degree = self.0.strip_prefix("n^").and_then(|d| d.parse().ok());
        match degree {
            // Over any divisor, some root would come close to every slope.
            _ if self.is_root() => 1..=2,
            // The terms are too few to fit a whole polynomial and test it twice.
            Some(degree) if terms.saturating_sub(3) < degree => 1..=i64::MAX,
            // Undivided, it belongs to another family.
            _ => 2..=i64::MAX,
        }
    }
}

fn of_n(term: fn(BigInt) -> BigInt) -> Values {
    Box::new((0_u64..).map(move |n| term(n.into())))
}

fn falling(n: BigInt, factors: u32) -> BigInt {
    (0..factors).map(|k| &n - k).product()
}

fn times_root(n: &BigInt, radicand: u32) -> BigInt {
    (n * n * radicand).sqrt()
}

fn fibonacci() -> Values {
    unfold(|earlier| match earlier {
        [.., a, b] => Some(a + b),
        _ => Some(earlier.len().into()),
    })
}

/// Those with a root are rounded down already, which does not change their quotients.
static DIVIDENDS: [Dividend; 15] = [
    Dividend("n^2", || of_n(|n| n.pow(2))),
    Dividend("n^3", || of_n(|n| n.pow(3))),
    Dividend("n^4", || of_n(|n| n.pow(4))),
    Dividend("n*(n-1)", || of_n(|n| falling(n, 2))),
    Dividend("n*(n-1)*(n-2)", || of_n(|n| falling(n, 3))),
    Dividend("n*(n-1)*(n-2)*(n-3)", || of_n(|n| falling(n, 4))),
    Dividend("Fibonacci(n)", fibonacci),
    Dividend("2^n", || unfold(|a| Some(BigInt::from(1) << a.len()))),
    Dividend("n*sqrt(2)", || of_n(|n| times_root(&n, 2))),
    Dividend("n*sqrt(3)", || of_n(|n| times_root(&n, 3))),
    Dividend("n*sqrt(5)", || of_n(|n| times_root(&n, 5))),
    Dividend("n*(2 + sqrt(2))", || of_n(|n| times_root(&n, 2) + n * 2)),
    Dividend("n*(sqrt(5) - 1)", || of_n(|n| times_root(&n, 5) - n)),
    Dividend("n*(1 + sqrt(5))", || of_n(|n| times_root(&n, 5) + n)),
    Dividend("n*(3 + sqrt(5))", || of_n(|n| times_root(&n, 5) + n * 3)),
];

static TABLES: LazyLock<Vec<Vec<i64>>> = LazyLock::new(|| {
    let small = |value: BigInt| value.to_i64().expect("the first values are small");
    let count = QUOTIENT_WINDOW + QUOTIENT_ORIGINS;
    let table = |of: &Dividend| of.1().take(count).map(small).collect();
    DIVIDENDS.iter().map(table).collect()
});

struct Floor {
    dividend: &'static Dividend,
    divisor: i64,
    origin: usize,
}

impl Formula for Floor {
    fn values(self: Arc<Self>) -> Values {
        let dividends = self.dividend.1().skip(self.origin);
        Box::new(dividends.map(move |dividend| dividend / self.divisor))
    }

    fn explicit(&self) -> Option<Explicit> {
        let dividend = self.dividend.0;
        let expression = match self.divisor {
            1 if self.dividend.is_root() => format!("floor({dividend})"),
            1 => dividend.into(),
            divisor => format!("floor({dividend}/{divisor})"),
        };
        Some(Explicit::new(expression, self.origin as i64))
    }
}

/// The digits of 1/q after the point.
struct Digits(u32);

impl Digits {
    fn iter(&self) -> impl Iterator<Item = i64> + use<> {
        let (q, mut remainder) = (self.0, 1);
        std::iter::repeat_with(move || {
            remainder = remainder % q * 10;
            (remainder / q).into()
        })
    }
}

impl Formula for Digits {
    fn values(self: Arc<Self>) -> Values {
        Box::new(self.iter().map(BigInt::from))
    }

    fn text(&self, _: usize) -> String {
        format!("the decimal digits of 1/{}, after the point", self.0)
    }
}

/// Whether `values` are near enough to `terms` to be worth checking in full.
fn resemble(values: impl Iterator<Item = i64>, terms: &[Option<i64>]) -> bool {
    let pairs = values.zip(terms);
    let mut wrong = pairs.filter(|(value, term)| term.is_some_and(|term| term != *value));
    wrong.nth(tolerated(terms.len()).min(3)).is_none()
}

fn rule(formula: impl Formula + 'static, origin_bits: f64, divisor: i64) -> Rule {
    let bits = cost::choice(DIVIDENDS.len() + 1) + origin_bits + cost::nonzero(divisor) - 1.0;
    Rule::new(Family::Quotient, formula, 1).paying(bits, 0.0)
}

pub(super) fn propose(pool: &mut Pool) {
    let terms = pool.sample.small_head(QUOTIENT_WINDOW);
    let tables = DIVIDENDS.iter().zip(&*TABLES);
    for ((dividend, table), origin) in iproduct!(tables, 0..QUOTIENT_ORIGINS) {
        let table = &table[origin..];
        let latest = terms.iter().zip(table).rev().take(3);
        let ratios = latest.filter_map(|(term, value)| value.checked_div((*term)?));
        let allowed = dividend.divisors(terms.len());
        for divisor in ratios.filter(|d| allowed.contains(d)).dedup() {
            // Three terms on a line are that line. With more, a root is a fair rival to it.
            let values = table.iter().map(|value| value / divisor);
            let steps = values.clone().tuple_windows().map(|(a, b)| b - a);
            let is_line = terms.len() <= 3 && steps.take(terms.len() - 1).all_equal();
            if resemble(values, &terms) && !(is_line && dividend.is_root()) {
                let floor = Floor {
                    dividend,
                    divisor,
                    origin,
                };
                pool.offer(rule(floor, cost::count(origin), divisor));
            }
        }
    }
    let is_digit = |term: &&i64| (0..10).contains(*term);
    if 4 * terms.iter().flatten().filter(is_digit).count() >= 3 * terms.len() {
        for q in (3..=MAX_DENOMINATOR).filter(|&q| resemble(Digits(q).iter(), &terms)) {
            pool.offer(rule(Digits(q), 0.0, q.into()));
        }
    }
}
