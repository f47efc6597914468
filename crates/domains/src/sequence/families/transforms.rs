//! Rules that are a transform of another rule: its totals, products or powers, its product with a
//! well-known sequence, or a generating function built from it.
//!
//! Each transform is undone on the terms, and the other families are tried on what is left.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::convolution::Convolution;
use super::equations::exact_quotient;
use super::known::{self, Known};
use super::{classics, divisors, forms, halving, periodic, polynomial, shapes};
use crate::sequence::fit::Fit;
use crate::sequence::pool::{Pool, Propose, search_among};
use crate::sequence::rule::{Explicit, Family, Formula, Rule, Values, unfold};
use crate::sequence::sample::{Sample, differences};
use crate::sequence::tuning::TRANSFORM_WINDOW;
use crate::sequence::{cost, notation};

/// The exponents of the powers that are tried.
const EXPONENTS: [u32; 3] = [2, 3, 4];

#[derive(Clone, Copy)]
enum Transform {
    /// Each term is the one before plus the next inner term.
    Totals,
    /// Each term is the one before times the next inner term.
    Products,
    Power(u32),
    /// The product with a well-known sequence, which begins at this n.
    Times(&'static Known, i64),
    /// The series begins at this position, since a first term often stands apart.
    Series(Convolution, usize),
}

use Transform::{Power, Products, Series, Times, Totals};

impl Transform {
    /// The inner terms. One that cannot be worked out, as at a typo, is unknown.
    fn undo(self, sample: &Sample) -> Option<Vec<Option<BigInt>>> {
        let terms = sample.head(TRANSFORM_WINDOW);
        match self {
            Totals => Some(differences(sample.terms)),
            Products => {
                let ratio = |pair: &[Option<BigInt>]| exact_quotient(&pair[1], pair[0].as_ref());
                mostly_known(terms.windows(2).map(ratio))
            }
            Power(exponent) => mostly_known(terms.iter().map(|term| {
                let has_root = |term: &&BigInt| exponent % 2 == 1 || !term.is_negative();
                let term = term.as_ref().filter(has_root)?;
                Some(term.nth_root(exponent)).filter(|root| root.pow(exponent) == *term)
            })),
            Times(factor, origin) => {
                let pairs = terms.iter().zip(factor.head_from(origin));
                mostly_known(pairs.map(|(term, factor)| exact_quotient(term, Some(factor))))
            }
            Series(convolution, start) => {
                let known: Vec<BigInt> = terms.iter().skip(start).map_while(Clone::clone).collect();
                Some(convolution.undo(&known)?.into_iter().map(Some).collect())
            }
        }
    }

    /// The families that are tried on the inner terms. The rest hold this transform of themselves.
    fn families(self) -> &'static [Propose] {
        match self {
            Totals => &[classics::propose, divisors::propose, halving::propose],
            Power(_) => &[known::propose, classics::propose, shapes::propose_others],
            Series(Convolution::Lists, _) => &[known::propose, classics::propose, halving::propose],
            Products | Times(..) | Series(..) => &[
                periodic::propose,
                known::propose,
                polynomial::propose,
                classics::propose,
            ],
        }
    }

    fn family(self) -> Family {
        match self {
            Totals => Family::Totals,
            Power(_) => Family::Power,
            Products | Times(..) => Family::Product,
            Series(..) => Family::Series,
        }
    }

    /// The length of the choice among the transforms of its family.
    fn bits(self) -> f64 {
        match self {
            Totals => 0.0,
            Products => 1.0,
            Power(exponent) => cost::count(exponent as usize - 2),
            Times(..) => 1.0 + cost::choice(2 * known::factors().count()),
            Series(_, start) => cost::choice(Convolution::ALL.len()) + cost::count(start),
        }
    }
}

/// All of `terms`, unless more of them are unknown than two typos would explain.
fn mostly_known(
    terms: impl ExactSizeIterator<Item = Option<BigInt>>,
) -> Option<Vec<Option<BigInt>>> {
    let mut spare = 1 + terms.len() / 6;
    let counted = |term: Option<BigInt>| {
        spare = spare.checked_sub(usize::from(term.is_none()))?;
        Some(term)
    };
    terms.map(counted).collect()
}

struct Transformed {
    transform: Transform,
    inner: Fit,
    /// The term that totals and products start from.
    first: BigInt,
}

impl Formula for Transformed {
    fn values(self: Arc<Self>) -> Values {
        let mut inner = self.inner.rule.values();
        match self.transform {
            Totals | Products => unfold(move |earlier| match (earlier.last(), self.transform) {
                (None, _) => Some(self.first.clone()),
                (Some(last), Totals) => Some(last + inner.next()?),
                (Some(last), _) => Some(last * inner.next()?),
            }),
            Power(exponent) => unfold(move |_| Some(inner.next()?.pow(exponent))),
            Times(factor, origin) => {
                let mut factors = factor.values_from(origin + self.inner.rule.start as i64);
                unfold(move |_| Some(factors.next()? * inner.next()?))
            }
            Series(convolution, _) => convolution.apply(inner),
        }
    }

    fn text(&self, _: usize) -> String {
        if let Some(form) = self.explicit() {
            return form.text();
        }
        let inner = forms::as_part(&self.inner, None)
            .filter(|_| self.inner.rule.family != Family::Periodic)
            .map_or_else(|| self.inner.quoted(), |form| form.quoted());
        match self.transform {
            Totals => format!("each term adds the next of {inner}"),
            Products => format!("each term is the one before times the next of {inner}"),
            Power(exponent) => format!("each of {inner} to the power {exponent}"),
            Times(factor, origin) => {
                let factor = factor.symbol(origin).expect("a factor has a symbol");
                format!("{} times {inner}", factor.quoted())
            }
            Series(convolution, _) => format!(
                "{}, where B has the terms {inner} from x^1 on",
                convolution.text()
            ),
        }
    }

    fn explicit(&self) -> Option<Explicit> {
        match self.transform {
            Power(exponent) => {
                let base = forms::as_part(&self.inner, None)?;
                let power = notation::power(&notation::atom(base.expression), exponent as usize);
                Some(Explicit::new(power, base.origin))
            }
            Times(factor, origin) => {
                let other = forms::as_part(&self.inner, Some(origin))?;
                let factors = [factor.symbol(origin)?, other].map(|form| form.expression);
                let expression = notation::product(factors.map(notation::grouped));
                Some(Explicit { expression, origin })
            }
            Totals | Products | Series(..) => None,
        }
    }

    fn words(&self) -> Option<String> {
        self.explicit().and(self.inner.rule.formula.legend())
    }

    fn order(&self) -> usize {
        usize::from(matches!(self.transform, Totals | Products))
    }
}

pub(super) fn propose(pool: &mut Pool) {
    let times = known::factors().flat_map(|factor| factor.origins().map(move |n| Times(factor, n)));
    let series = (Convolution::ALL.into_iter()).flat_map(|kind| [0, 1].map(|at| Series(kind, at)));
    let all = [Totals, Products].into_iter().chain(EXPONENTS.map(Power));
    for transform in all.chain(times).chain(series) {
        if let Some(rule) = rule(transform, pool.sample) {
            pool.offer(rule);
        }
        if pool.is_settled {
            break;
        }
    }
}

fn rule(transform: Transform, sample: &Sample) -> Option<Rule> {
    let terms = transform.undo(sample)?;
    if terms.iter().flatten().all(BigInt::is_zero) {
        return None;
    }
    let inner_sample = Sample::new(&terms, None);
    // Differences are no shorter than the terms, since the code without a rule follows their trend.
    let outer_bits: f64 = sample.surprises.iter().take(terms.len() + 1).sum();
    if !matches!(transform, Totals) && inner_sample.bits() >= outer_bits {
        return None;
    }
    let fits = search_among(transform.families(), &inner_sample);
    let inner = fits.into_iter().next()?;
    let (start, seeds) = match transform {
        Totals | Products => (inner.rule.start, 1),
        Power(_) | Times(..) => (inner.rule.start, 0),
        Series(_, start) if inner.rule.start == 0 => (start, 1),
        Series(..) => return None,
    };
    let first = (sample.terms[start].clone()).or((seeds == 0).then_some(BigInt::ZERO))?;
    let formula = Transformed {
        transform,
        inner: inner.clone(),
        first,
    };
    let rule = Rule::new(transform.family(), formula, seeds).starting(start, seeds);
    Some(inner.within(rule.paying(transform.bits(), 0.0)))
}
