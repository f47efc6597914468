//! From terms to an answer.

use evidence_math::{Bits, Probability, Risk};
use learner_schema::{Candidate, Race, Rules};

use super::answer::{Answer, Correction, Explanation, Filled};
use super::chance::{PROMISED, Rival};
use super::families::forms;
use super::fit::{Fit, Miss};
use super::runner::{Runner, Runners};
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
        Self {
            risk: Risk::default(),
            next: 5,
        }
    }
}

impl Settings {
    /// Asks for `next` further terms. A smaller `risk` demands more evidence of a rule.
    ///
    /// # Errors
    /// If `next` is above [`MAX_NEXT`], or `risk` above ½.
    pub fn new(risk: Risk, next: usize) -> Result<Self, Error> {
        if next > MAX_NEXT {
            return Err(Error::TooManyNext);
        }
        if risk.get() > 0.5 {
            Err(Error::Risk)
        } else {
            Ok(Self { risk, next })
        }
    }

    pub(super) fn rules(&self) -> Rules {
        Rules {
            risk: self.risk,
            ..Rules::default()
        }
    }

    /// Terms without a rule are shortened by k bits with a chance of at most 2⁻ᵏ.
    fn needed_bits(&self) -> f64 {
        self.risk.bits().get()
    }
}

/// Finds the rule of `terms`, or says that there is none yet.
pub fn explain(terms: &Terms, settings: &Settings) -> Answer {
    // Unknown terms at the end are simply the first that come next.
    let last_known = terms.numerators.iter().rposition(Option::is_some);
    let sample = Sample::of(terms, last_known.unwrap_or(0) + 1);
    let (ranked, doubt) = judge(
        finalists(&sample, settings),
        &sample,
        settings.needed_bits(),
    );
    let mut explanations = ranked
        .into_iter()
        .map(|(finalist, chance)| finalist.explanation(chance, terms, &sample, settings));
    Answer {
        name: terms.name().map(String::from),
        found: if doubt.is_none() {
            explanations.next()
        } else {
            None
        },
        doubt,
        runners_up: explanations.take(RUNNERS_UP).collect(),
        terms: terms.count(),
        first_index: terms.first_index(),
        needed_bits: Bits::saturating(settings.needed_bits()),
        stopped_early: false,
    }
}

/// The rules that share the chance of `terms`, each with the next terms that a chance speaks of.
pub fn rivals(terms: &Terms) -> Vec<(Rival, Vec<Number>)> {
    let (sample, settings) = (Sample::of(terms, terms.count()), Settings::default());
    let mut finalists = finalists(&sample, &settings);
    finalists.retain(|finalist| finalist.supports_its_typos(&sample, settings.needed_bits()));
    let with_next = |mut finalist: Finalist| {
        let rival = finalist.rival(&sample);
        let next = finalist.runner.ahead().take(PROMISED);
        (rival, next.map(|value| terms.written(value)).collect())
    };
    finalists.into_iter().map(with_next).collect()
}

/// The rules that last through all terms.
fn finalists(sample: &Sample, settings: &Settings) -> Vec<Finalist> {
    let head = sample.prefix(FITTED_ON);
    let family = Runners {
        fitted_on: head.len(),
        retired: Vec::new(),
    };
    let mut race = Race::new(family, settings.rules()).expect("the settings were checked");
    let admit = |fit| race.admit(Candidate::new(Runner::new(fit, &head)));
    let ids: Vec<_> = families::search(&head).into_fits().map(admit).collect();
    for position in 0..sample.len() {
        race.step(&(), &sample.term(position))
            .expect("a term is right or wrong");
    }
    for id in ids {
        race.retire(id);
    }
    let entries = std::mem::take(&mut race.family_mut().retired);
    let finalist = |entry: learner_schema::Entry<Runner>| {
        let (record, mut runner) = (entry.record(), entry.into_hypothesis());
        runner.fit = Fit::new(
            runner.fit.rule.clone(),
            std::mem::take(&mut runner.misses),
            sample,
        );
        let evidence = runner.fit.bits_without_rule(sample) - runner.fit.bits;
        Finalist {
            runner,
            record,
            evidence,
        }
    };
    entries.into_iter().map(finalist).collect()
}

impl Finalist {
    fn explanation(
        mut self,
        chance: f64,
        terms: &Terms,
        sample: &Sample,
        settings: &Settings,
    ) -> Explanation {
        let mut ahead = self.runner.ahead();
        let asked = (sample.len()..terms.count()).zip(&mut ahead);
        let asked: Vec<Miss> = asked
            .map(|(position, value)| Miss { position, value })
            .collect();
        let next = ahead
            .take(settings.next)
            .map(|value| terms.written(value))
            .collect();
        let fit = self.runner.fit;
        // The search chose a family, a shape, and up to three terms to keep out of the fit.
        let skipped = fit.typos.len().min(3);
        let places =
            cost::count(skipped) + skipped as f64 * cost::choice(sample.len().min(FITTED_ON));
        let search = fit.rule.search_bits() + cost::count(fit.opening) + places;
        let (search, evidence) = (Bits::saturating(search), Bits::saturating(self.evidence));
        let horizon = trust::horizon(sample.len());
        let correction = |miss: &Miss| Correction {
            position: miss.position + 1,
            value: terms.written(miss.value.clone()),
            typed: terms.value(miss.position).expect("the term is known"),
        };
        let filled = fit.filled.iter().chain(&asked).map(|miss| Filled {
            position: miss.position + 1,
            value: terms.written(miss.value.clone()),
        });
        let (closed_form, first_n) = forms::closed_form(&fit, terms.first_index)
            .map(|form| (form.expression, form.origin))
            .unzip();
        let opening: Option<Vec<_>> = (0..fit.opening).map(|at| sample.term(at)).collect();
        Explanation {
            chance: Probability::new(chance.min(1.0)).expect("a chance is a probability"),
            known_as: forms::name(&fit),
            closed_form,
            first_n,
            generating_function: opening.and_then(|terms| forms::generating_function(&fit, &terms)),
            first_values: (fit.first_values().into_iter())
                .map(|value| terms.written(value))
                .collect(),
            rule: fit.text(),
            words: fit.rule.formula.words(),
            family: fit.rule.family,
            next,
            corrections: fit.typos.iter().map(correction).collect(),
            irregular: fit.irregular.iter().map(correction).collect(),
            filled: filled.collect(),
            opening: fit.opening,
            record: self.record,
            reliability: trust::reliability(self.record, evidence, search, horizon, settings.risk),
            horizon: Some(horizon),
            evidence_bits: evidence,
            rule_bits: Bits::saturating(fit.rule_bits),
        }
    }
}
