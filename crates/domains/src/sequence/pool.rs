//! The shortest fits found so far.

use num_bigint::BigInt;

use super::chance::PROMISED;
use super::fit::Fit;
use super::limits::{MAX_BITS, MAX_FRACTION_BITS};
use super::number::Fraction;
use super::rule::{Family, Fractions, Rule};
use super::sample::Sample;
use super::tuning::{MENTION_BITS, OUTLOOK, POOL_CAPACITY};

/// A family's way to offer rules.
pub(super) type Propose = fn(&mut Pool);

/// The best rules of `families`, shortest first. The families are tried in order until one rule has
/// passed enough tests.
pub(super) fn search_among(families: &[Propose], sample: &Sample) -> Vec<Fit> {
    let mut pool = Pool {
        sample,
        unexplained: sample.bits(),
        fits: Vec::new(),
        is_settled: false,
    };
    for propose in families {
        if !pool.is_settled {
            propose(&mut pool);
        }
    }
    pool.fits.into_iter().map(|(fit, _)| fit).collect()
}

/// The best rule of `families` for `terms`, which are a part or a transform of the input.
pub(super) fn best_among(families: &[Propose], terms: &[Option<BigInt>]) -> Option<Fit> {
    let fits = search_among(families, &Sample::new(terms, None));
    fits.into_iter().next()
}

pub(super) struct Pool<'a> {
    pub sample: &'a Sample<'a>,
    unexplained: f64,
    /// Shortest first, each with the terms that it predicts.
    fits: Vec<(Fit, Vec<Fraction>)>,
    /// Whether the best rule has passed so many tests that no later family is likely to beat it.
    pub is_settled: bool,
}

/// Whether `longer` says the same as `shorter` in a way that people find plainer.
fn reads_better(longer: &Fit, shorter: &Fit) -> bool {
    let extent = |fit: &Fit| (fit.rule.start, fit.opening, fit.typos.len());
    let is_series = |fit: &Fit| matches!(fit.rule.family, Family::Fraction | Family::Euler);
    let adds_polynomial =
        shorter.rule.family == Family::Linear && shorter.rule.formula.origin().is_some();
    let is_plainer = (is_series(shorter) && !is_series(longer))
        || (adds_polynomial && longer.rule.family == Family::Interleaved);
    is_plainer && extent(longer) == extent(shorter) && longer.bits < shorter.bits + MENTION_BITS
}

impl Pool<'_> {
    /// The length from which a rule is of no interest.
    pub fn bar(&self) -> f64 {
        let best = self.fits.first().map_or(f64::INFINITY, |(fit, _)| fit.bits);
        best.min(self.unexplained) + MENTION_BITS
    }

    /// Runs `rule` in exact arithmetic, and keeps it if it is among the best.
    pub fn offer(&mut self, rule: Rule) {
        let Some((mut fit, outlook)) = self.run(rule) else {
            return;
        };
        if let Some(twin) = self.fits.iter().position(|(_, other)| *other == outlook) {
            let earlier = &mut self.fits[twin].0;
            if earlier.bits <= fit.bits {
                if reads_better(&fit, earlier) {
                    earlier.rule.reword(fit.rule);
                }
                return;
            }
            let (earlier, _) = self.fits.remove(twin);
            if reads_better(&earlier, &fit) {
                fit.rule.reword(earlier.rule);
            }
        }
        let place = self.fits.partition_point(|(it, _)| it.bits <= fit.bits);
        if place == 0 {
            self.is_settled = self.settles(&fit);
        }
        self.fits.insert(place, (fit, outlook));
        let bar = self.bar();
        self.fits.retain(|(fit, _)| fit.bits < bar);
        self.fits.truncate(POOL_CAPACITY);
    }

    fn settles(&self, fit: &Fit) -> bool {
        let typos = fit.typos.len();
        let passed = fit.passed(self.sample).count();
        // The exceptions to a well-known sequence may be a rule of their own.
        let is_open = fit.rule.family == Family::Classic && typos + fit.opening > 0;
        !is_open
            && passed >= (fit.rule.fitted + fit.opening).max(10)
            && typos <= 2 + passed / 12
            && fit.bits + 12.0 + 5.0 * (typos as f64) < fit.bits_without_rule(self.sample)
    }

    fn run(&self, rule: Rule) -> Option<(Fit, Vec<Fraction>)> {
        let sample = self.sample;
        if rule.bits() >= self.bar() || rule.start + rule.fitted >= sample.len() {
            return None;
        }
        // A rule for integers that soon gives a fraction is wrong, unless it plainly divides by a
        // constant.
        let divides = rule.family == Family::Linear && rule.fitted <= 2;
        let may_divide = divides || !sample.expects_integers;
        let (mut values, limit): (Fractions, _) = match may_divide {
            true => (rule.fractions(), MAX_FRACTION_BITS),
            false => (Box::new(rule.values().map(Fraction::from)), MAX_BITS),
        };
        let fit = Fit::new(rule, &mut values, sample)?;
        if fit.bits >= self.bar() || fit.passed(sample).next().is_none() {
            return None;
        }
        let mut outlook: Vec<Fraction> = values.take(OUTLOOK).collect();
        // A rule may end sooner only by outgrowing the limit of digits.
        let last = (outlook.last().cloned())
            .or_else(|| (0..sample.len()).rev().find_map(|at| sample.term(at)))?;
        let is_huge = last.numer().bits().max(last.denom().bits()) > limit / 4;
        let goes_on = outlook.len() == OUTLOOK || is_huge;
        outlook.truncate(PROMISED);
        goes_on.then_some((fit, outlook))
    }
}
