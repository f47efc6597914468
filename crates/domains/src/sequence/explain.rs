//! From terms to an answer.

use evidence_math::{Bits, Probability, Risk};

use super::answer::{Answer, Correction, Explanation, Filled};
use super::chance::{PROMISED, Rival};
use super::families::forms;
use super::fit::Miss;
use super::sample::Sample;
use super::tuning::{FITTED_ON, RUNNERS_UP};
use super::verdict::{Finalist, judge};
use super::{Error, MAX_NEXT, Number, Terms, cost, families, trust};

/// What to ask of [`explain`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub(super) risk: Risk,
    pub(super) next: usize,
}

impl Default for Settings {
    /// A risk of 0.05, and five next terms.
    fn default() -> Self {
        let risk = Risk::default();
        Self { risk, next: 5 }
    }
}

impl Settings {
    /// Asks for `next` further terms. A smaller `risk` demands more evidence of a rule.
    ///
    /// # Errors
    /// If `next` is above [`MAX_NEXT`].
    pub fn new(risk: Risk, next: usize) -> Result<Self, Error> {
        if next > MAX_NEXT {
            return Err(Error::TooManyNext);
        }
        Ok(Self { risk, next })
    }
}

/// Finds the rule of `terms`, or says that there is none yet.
pub fn explain(terms: &Terms, settings: &Settings) -> Answer {
    // Unknown terms at the end are simply the first that come next.
    let last_known = terms.numerators.iter().rposition(Option::is_some);
    let sample = Sample::of(terms, last_known.unwrap_or(0) + 1);
    // Terms without a rule are shortened by k bits with a chance of at most 2⁻ᵏ.
    let needed_bits = settings.risk.bits();
    let (ranked, doubt) = judge(finalists(&sample, needed_bits), &sample, needed_bits);
    let explained = |(finalist, chance)| explanation(finalist, chance, terms, &sample, settings);
    let mut explanations = ranked.into_iter().map(explained);
    Answer {
        name: terms.name.clone(),
        found: doubt.is_none().then(|| explanations.next()).flatten(),
        doubt,
        runners_up: explanations.take(RUNNERS_UP).collect(),
        terms: terms.count(),
        first_index: terms.first_index,
        needed_bits,
        stopped_early: false,
    }
}

/// The rules that share the chance of `terms`, each with the next terms that a chance speaks of.
pub fn rivals(terms: &Terms) -> Vec<(Rival, Vec<Number>)> {
    let sample = Sample::of(terms, terms.count());
    let with_next = |Finalist { rival, ahead, .. }| {
        let next = ahead.take(PROMISED).map(|value| terms.written(value));
        (rival, next.collect())
    };
    let finalists = finalists(&sample, Settings::default().risk.bits());
    finalists.into_iter().map(with_next).collect()
}

/// The rules that are found in the first terms, and last through all.
fn finalists(sample: &Sample, needed_bits: Bits) -> Vec<Finalist> {
    let fits = families::search(&sample.prefix(FITTED_ON));
    let finalist = |rule| Finalist::new(rule, sample, needed_bits);
    let rules = fits.into_iter().map(|fit| fit.rule);
    rules.filter_map(finalist).collect()
}

fn explanation(
    mut finalist: Finalist,
    chance: f64,
    terms: &Terms,
    sample: &Sample,
    settings: &Settings,
) -> Explanation {
    let (fit, record, evidence) = (finalist.fit, finalist.record, finalist.evidence);
    let written = |value| terms.written(value);
    let asked = (sample.len()..terms.count()).zip(&mut finalist.ahead);
    let asked = asked.map(|(position, value)| Miss { position, value });
    let filled = fit.filled.iter().cloned().chain(asked).map(|miss| Filled {
        position: miss.position + 1,
        value: written(miss.value),
    });
    let correction = |miss: &Miss| Correction {
        position: miss.position + 1,
        value: written(miss.value.clone()),
        typed: terms.value(miss.position).expect("the term is known"),
    };
    // The search chose a family, a shape, and up to three terms to keep out of the fit.
    let skipped = fit.typos.len().min(3);
    let places = cost::count(skipped) + skipped as f64 * cost::choice(sample.len().min(FITTED_ON));
    let search = Bits::saturating(fit.rule.search_bits() + cost::count(fit.opening) + places);
    let horizon = trust::horizon(sample.len());
    let closed_form = forms::closed_form(&fit, terms.first_index);
    Explanation {
        chance: Probability::new(chance.min(1.0)).expect("a chance is a probability"),
        known_as: forms::identify(&fit).map(|(known, _)| known.name),
        first_n: closed_form.as_ref().map(|form| form.origin),
        closed_form: closed_form.map(|form| form.expression),
        generating_function: forms::generating_function(&fit, sample),
        first_values: fit.first_values().map(written).collect(),
        rule: fit.text(),
        words: fit.rule.formula.words(),
        family: fit.rule.family,
        filled: filled.collect(),
        next: finalist.ahead.take(settings.next).map(written).collect(),
        corrections: fit.typos.iter().map(correction).collect(),
        irregular: fit.irregular.iter().map(correction).collect(),
        opening: fit.opening,
        record,
        reliability: trust::reliability(record, evidence, search, horizon, settings.risk),
        horizon: Some(horizon),
        evidence_bits: evidence,
        rule_bits: Bits::saturating(fit.rule_bits),
    }
}
