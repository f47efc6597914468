//! Rules for terms that are fractions, made of rules for integers.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::Zero;

use super::forms;
use crate::sequence::fit::Fit;
use crate::sequence::notation;
use crate::sequence::number::Fraction;
use crate::sequence::pool::{Pool, Propose, best_among, search_among};
use crate::sequence::rule::{
    Explicit, Family, Formula, Fractions, Rule, Values, while_whole, within_limits,
};
use crate::sequence::sample::Sample;

/// A rule for the numerators over a common denominator.
struct Scaled {
    numerators: Fit,
    denominator: BigInt,
}

impl Formula for Scaled {
    fn values(self: Arc<Self>) -> Values {
        while_whole(self.fractions())
    }

    fn fractions(self: Arc<Self>) -> Fractions {
        let numerators = self.numerators.rule.fractions();
        let numerators = numerators.map_while(within_limits);
        Box::new(numerators.map(move |numerator| numerator / &self.denominator))
    }

    fn text(&self, _: usize) -> String {
        format!("{} over {}", self.numerators.quoted(), self.denominator)
    }

    fn characteristic(&self) -> Option<Vec<i128>> {
        self.numerators.rule.formula.characteristic()
    }
}

/// One rule for the numerators and another for the denominators.
struct Quotient {
    parts: [Fit; 2],
    start: usize,
}

impl Formula for Quotient {
    fn values(self: Arc<Self>) -> Values {
        while_whole(self.fractions())
    }

    fn fractions(self: Arc<Self>) -> Fractions {
        let [above, below] =
            (self.parts.each_ref()).map(|fit| fit.rule.values().skip(self.start - fit.rule.start));
        let fraction = |(above, below): (BigInt, BigInt)| {
            let unreduced = (!below.is_zero()).then(|| Fraction::new_raw(above, below));
            Some(within_limits(unreduced?)?.reduced())
        };
        Box::new(above.zip(below).map_while(fraction).fuse())
    }

    fn text(&self, _: usize) -> String {
        let [above, below] = self.parts.each_ref().map(Fit::quoted);
        (self.explicit()).map_or(format!("{above} over {below}"), |form| form.text())
    }

    fn explicit(&self) -> Option<Explicit> {
        let [above, below] = &self.parts;
        let origin = forms::as_part(below, None)?.origin.clamp(0, 1);
        let below = forms::as_part(below, Some(origin))?;
        let above = forms::as_part(above, Some(origin))?;
        let expression = notation::quotient(above.expression, below.expression);
        Some(Explicit::new(expression, below.origin))
    }
}

/// Tries `families` on the numerators over a common denominator, and on both parts of the fractions.
pub(super) fn propose(pool: &mut Pool, families: &[Propose]) {
    propose_scaled(pool, families);
    if !pool.is_settled {
        propose_quotient(pool, families);
    }
}

fn propose_scaled(pool: &mut Pool, families: &[Propose]) -> Option<()> {
    let (scaled, denominator) = pool.sample.scaled()?;
    let mut sample = Sample::new(&scaled, pool.sample.first_index);
    sample.expects_integers = false;
    for numerators in search_among(families, &sample) {
        // The terms without a rule are not charged for their common denominator either.
        let Rule { family, start, .. } = numerators.rule;
        let divided = numerators.rule.formula.divided(&denominator);
        let scaled = Scaled {
            numerators: numerators.clone(),
            denominator: denominator.clone(),
        };
        let mut rule = numerators.within(Rule::new(family, scaled, 0).starting(start, 0));
        rule.formula = divided.unwrap_or(rule.formula);
        pool.offer(rule.paying(-family.bits(), 0.0));
    }
    Some(())
}

fn propose_quotient(pool: &mut Pool, families: &[Propose]) -> Option<()> {
    let denominators = pool.sample.known_denominators();
    let above = best_among(families, pool.sample.terms)?;
    let below = best_among(families, &denominators)?;
    let start = above.rule.start.max(below.rule.start);
    let parts = [above.clone(), below.clone()];
    let rule = Rule::new(Family::Ratio, Quotient { parts, start }, 0).starting(start, 0);
    let mut rule = below.within(above.within(rule));
    // Both parts are fitted on the same terms.
    rule.fitted = above.rule.fitted.max(below.rule.fitted);
    pool.offer(rule);
    Some(())
}
