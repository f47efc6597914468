//! Well-known sequences. They give a rule its name, and their fame makes their rules short.

use std::sync::{Arc, LazyLock};

use itertools::iproduct;
use num_bigint::BigInt;

use super::classics;
use super::convolution::Convolution;
use super::polynomial::Polynomial;
use super::recurrence::{Monomial, Recurrence};
use crate::sequence::cost;
use crate::sequence::fit::tolerated;
use crate::sequence::pool::Pool;
use crate::sequence::rule::Family::{Holonomic, Linear};
use crate::sequence::rule::{Explicit, Family, Formula, Rule, Values, unfold};
use crate::sequence::tuning::{FAME_BITS, SHARE_OF_SCHOOL};

/// People begin a sequence at one of its first few terms.
const BEGINNINGS: usize = 4;
/// How often they begin at each. Counting from 0 and from 1 are the usual ways.
const SHARE_OF_BEGINNINGS: [f64; BEGINNINGS] = [0.375, 0.375, 0.125, 0.125];
/// The values of each that are kept at hand.
const HEAD: usize = 40 + BEGINNINGS;
/// A rule has a name if it agrees with the named sequence on this many values.
pub(super) const COMPARED: usize = 30;

enum Definition {
    /// The differences at the first n.
    Polynomial(&'static [i64]),
    /// The first values, and for a(n), a(n−1), … the coefficient as (multiple of n, constant), and
    /// a constant. All add up to zero.
    Recurrence(&'static [i64], &'static [(i64, i64)], i64),
    /// It only lends its name, and the rule is left to the other families.
    Values(fn() -> Values),
}

pub(in crate::sequence) struct Known {
    pub name: &'static str,
    /// The n of its first value.
    first: i64,
    definition: Definition,
    /// Its closed form, unless there is none or it follows from the rule.
    closed_form: Option<&'static str>,
    /// How it is written as a factor of another sequence, if it is tried as one.
    symbol: Option<&'static str>,
    is_from_school: bool,
    head: Vec<BigInt>,
}

impl Known {
    fn new(name: &'static str, first: i64, definition: Definition) -> Self {
        let mut known = Self {
            name,
            first,
            definition,
            closed_form: None,
            symbol: None,
            is_from_school: false,
            head: Vec::new(),
        };
        known.head = known.values_from(first).take(HEAD).collect();
        known
    }

    fn closed(mut self, form: &'static str) -> Self {
        self.closed_form = Some(form);
        self
    }

    fn factor(mut self, symbol: &'static str) -> Self {
        self.symbol = Some(symbol);
        self
    }

    fn school(mut self) -> Self {
        self.is_from_school = true;
        self
    }

    /// The length of its name among all names.
    fn name_bits(&self) -> f64 {
        let is_as_famous = |other: &&Self| other.is_from_school == self.is_from_school;
        let share = match self.is_from_school {
            true => SHARE_OF_SCHOOL,
            false => 1.0 - SHARE_OF_SCHOOL,
        };
        cost::choice(KNOWN.iter().filter(is_as_famous).count()) - share.log2()
    }

    /// Its rule, for an input that begins `skipped` values after its first.
    fn rule(&self, skipped: usize) -> Option<Rule> {
        let origin = self.first + skipped as i64;
        let big = |numbers: &[i64]| numbers.iter().map(|&n| n.into()).collect::<Vec<BigInt>>();
        match self.definition {
            Definition::Polynomial(differences) => {
                let polynomial = Polynomial::new(&big(differences), self.first, origin);
                Some(Rule::new(Family::Polynomial, polynomial, 1))
            }
            Definition::Recurrence(seeds, coefficients, constant) => {
                let part = |c, power, lags| (c, Monomial { power, lags });
                let mut parts = Vec::new();
                for (lag, &(times_n, plain)) in coefficients.iter().enumerate() {
                    parts.extend([part(times_n, 1, vec![lag]), part(plain, 0, vec![lag])]);
                }
                parts.push(part(constant, 0, Vec::new()));
                parts.retain(|(c, _)| *c != 0);
                let seeds = match skipped {
                    0 => big(seeds),
                    _ => self.head[skipped..][..seeds.len()].to_vec(),
                };
                let is_plain = parts.iter().all(|(_, monomial)| monomial.power == 0);
                let family = if is_plain { Linear } else { Holonomic };
                let formula = Recurrence::new(parts, seeds, origin, origin);
                Some(Rule::new(family, formula, 1))
            }
            Definition::Values(_) => None,
        }
    }

    pub fn values_from(&self, n: i64) -> Values {
        let all = match self.definition {
            Definition::Values(values) => values(),
            _ => self.rule(0).expect("it has a rule").values(),
        };
        Box::new(all.skip((n - self.first) as usize))
    }

    /// The first few of [`values_from`](Self::values_from).
    pub fn head_from(&self, n: i64) -> &[BigInt] {
        &self.head[(n - self.first) as usize..]
    }

    /// The n at which it may begin as a factor.
    pub fn origins(&self) -> impl Iterator<Item = i64> + use<> {
        self.first..self.first + 2
    }

    pub fn symbol(&self, origin: i64) -> Option<Explicit> {
        Some(Explicit::new(self.symbol?, origin))
    }

    pub fn closed_form(&self, origin: i64) -> Option<Explicit> {
        Some(Explicit::new(self.closed_form?, origin))
    }
}

fn repeated(block: &'static [i64]) -> Values {
    Box::new(block.iter().cycle().map(|&value| value.into()))
}

/// The derivative of tan x + sec x is 1/(1 − sin x).
fn zigzag() -> Values {
    let later = Convolution::LabelledLists.apply(repeated(&[1, 0, -1, 0]));
    Box::new(std::iter::once(1.into()).chain(later))
}

/// Moser's circle problem only lends its name. It begins like the powers of 2, so as a rule with a
/// short code it would always be their rival.
fn moser() -> Values {
    Arc::new(Polynomial::new(&[1; 5].map(BigInt::from), 1, 1)).values()
}

/// The Padovan numbers only lend their name. They grow so slowly that, as a rule with a short code,
/// they would be seen in any list of small counts.
fn padovan() -> Values {
    unfold(|earlier| match earlier {
        [.., a, b, _] => Some(a + b),
        _ => Some(1.into()),
    })
}

#[rustfmt::skip]
static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| {
    let polynomial = |name, first, steps| Known::new(name, first, Definition::Polynomial(steps));
    let recurrence = |name, seeds, coefficients, constant| {
        Known::new(name, 0, Definition::Recurrence(seeds, coefficients, constant))
    };
    let listed = |name, first, values| Known::new(name, first, Definition::Values(values));
    vec![
        polynomial("the natural numbers", 0, &[0, 1]).factor("n").school(),
        listed("the alternating signs", 0, || repeated(&[1, -1])).factor("(-1)^n"),
        polynomial("the odd numbers", 1, &[1, 2]).school(),
        polynomial("the even numbers", 0, &[0, 2]).school(),
        polynomial("the squares", 0, &[0, 1, 2]).school(),
        polynomial("the cubes", 0, &[0, 1, 6, 6]).school(),
        polynomial("the triangular numbers", 0, &[0, 1, 1]).school(),
        polynomial("the oblong numbers", 0, &[0, 2, 2]),
        polynomial("the pentagonal numbers", 0, &[0, 1, 3]),
        polynomial("the hexagonal numbers", 0, &[0, 1, 4]),
        polynomial("the tetrahedral numbers", 0, &[0, 1, 2, 1]),
        polynomial("the square pyramidal numbers", 0, &[0, 1, 3, 2]),
        polynomial("the lazy caterer's sequence", 0, &[1, 1, 1]),
        recurrence("the powers of 2", &[1], &[(0, 1), (0, -2)], 0).factor("2^n").school(),
        recurrence("the powers of 3", &[1], &[(0, 1), (0, -3)], 0).factor("3^n").school(),
        recurrence("the powers of 10", &[1], &[(0, 1), (0, -10)], 0).school(),
        recurrence("the Mersenne numbers", &[0], &[(0, 1), (0, -2)], -1),
        recurrence("the repunits", &[0], &[(0, 1), (0, -10)], -1),
        recurrence("the Fibonacci numbers", &[0, 1], &[(0, 1), (0, -1), (0, -1)], 0).school()
            .closed("round(((1 + sqrt(5))/2)^n/sqrt(5))").factor("Fibonacci(n)"),
        recurrence("the Lucas numbers", &[2, 1], &[(0, 1), (0, -1), (0, -1)], 0)
            .closed("((1 + sqrt(5))/2)^n + ((1 - sqrt(5))/2)^n"),
        recurrence("the Pell numbers", &[0, 1], &[(0, 1), (0, -2), (0, -1)], 0)
            .closed("round((1 + sqrt(2))^n/sqrt(8))"),
        recurrence("the Jacobsthal numbers", &[0, 1], &[(0, 1), (0, -1), (0, -2)], 0),
        recurrence("the tribonacci numbers", &[0, 0, 1], &[(0, 1), (0, -1), (0, -1), (0, -1)], 0),
        recurrence("the factorials", &[1], &[(0, 1), (-1, 0)], 0).closed("n!").factor("n!"),
        recurrence("the double factorials of odd numbers", &[1], &[(0, 1), (-2, 1)], 0)
            .closed("(2*n - 1)!!"),
        recurrence("the Catalan numbers", &[1], &[(1, 1), (-4, 2)], 0)
            .closed("binomial(2*n, n)/(n + 1)").factor("Catalan(n)"),
        recurrence("the central binomial coefficients", &[1], &[(1, 0), (-4, 2)], 0)
            .closed("binomial(2*n, n)"),
        recurrence("the derangement numbers", &[1, 0], &[(0, 1), (-1, 1), (-1, 1)], 0),
        recurrence("the involution numbers", &[1, 1], &[(0, 1), (0, -1), (-1, 1)], 0),
        recurrence("the Motzkin numbers", &[1, 1], &[(1, 2), (-2, -1), (-3, 3)], 0),
        recurrence("the large Schroeder numbers", &[1, 2], &[(1, 1), (-6, 3), (1, -2)], 0),
        recurrence("the central Delannoy numbers", &[1, 3], &[(1, 0), (-6, 3), (1, -1)], 0),
        listed("the regions of Moser's circle", 1, moser),
        listed("the Padovan numbers", 0, padovan),
        listed("the primes", 1, classics::primes).factor("prime(n)"),
        listed("the composite numbers", 1, classics::composites),
        listed("the primorials", 0, classics::primorials),
        listed("the partition numbers", 0, classics::partitions),
        listed("the Bell numbers", 0, classics::bell),
        listed("the Fubini numbers", 0, || Convolution::LabelledLists.apply(repeated(&[1])))
            .closed("n!*[x^n](1/(2 - exp(x)))"),
        listed("the zigzag numbers", 0, zigzag).closed("n!*[x^n](tan(x) + sec(x))"),
    ]
});

/// Those that are tried as a factor of the terms.
pub(super) fn factors() -> impl Iterator<Item = &'static Known> {
    KNOWN.iter().filter(|known| known.symbol.is_some())
}

/// The sequence that begins with these [`COMPARED`] values, and the n of the first.
pub(super) fn identify(values: &[BigInt]) -> Option<(&'static Known, i64)> {
    KNOWN.iter().find_map(|known| {
        let mut beginnings = known.head.windows(COMPARED).take(BEGINNINGS);
        let skipped = beginnings.position(|head| head == values)?;
        Some((known, known.first + skipped as i64))
    })
}

pub(super) fn propose(pool: &mut Pool) {
    let terms = pool.sample.head(HEAD - BEGINNINGS);
    for (known, skipped) in iproduct!(KNOWN.iter(), 0..BEGINNINGS) {
        let pairs = terms.iter().zip(&known.head[skipped..]);
        let mut wrong = pairs.filter(|(term, value)| term.as_ref().is_some_and(|t| t != *value));
        if wrong.nth(tolerated(terms.len())).is_some() {
            continue;
        }
        let Some(rule) = known.rule(skipped) else {
            continue;
        };
        let counts = (rule.formula.origin(), pool.sample.first_index);
        if matches!(counts, (Some(own), Some(given)) if own != given) {
            continue;
        }
        let bits = FAME_BITS + known.name_bits() - SHARE_OF_BEGINNINGS[skipped].log2();
        let beyond_family = bits - rule.family.bits();
        pool.offer(rule.paying(beyond_family, 0.0));
    }
}
