//! Rules as hypotheses of Laird's loop.

use learner_schema::{Entry, Family, Field};

use super::fit::{Fit, Miss, tolerated};
use super::number::Fraction;
use super::rule::Fractions;
use super::sample::Sample;

/// A rule on its way through the terms.
pub(super) struct Runner {
    pub fit: Fit,
    /// Everywhere it has disagreed with the input, or the input was unknown.
    pub misses: Vec<Miss>,
    /// Its value for the term at `position`.
    pub upcoming: Option<Fraction>,
    position: usize,
    values: Fractions,
    /// The terms before this were the opening or went into the fit, unless they are typos.
    first_test: usize,
    wrong: usize,
}

impl Runner {
    /// A runner before the first term. `fit` was made on `sample`.
    pub fn new(fit: Fit, sample: &Sample) -> Self {
        let first_test = fit.passed(sample).next();
        let mut values = fit.rule.fractions();
        Self {
            misses: Vec::new(),
            upcoming: if fit.rule.start == 0 {
                values.next()
            } else {
                None
            },
            position: 0,
            values,
            first_test: first_test.unwrap_or(sample.len()),
            wrong: 0,
            fit,
        }
    }

    /// Moves past `term`.
    pub fn pass(&mut self, term: &Option<Fraction>) {
        if let Some(value) = self
            .upcoming
            .take()
            .filter(|value| Some(value) != term.as_ref())
        {
            self.wrong += usize::from(term.is_some());
            self.misses.push(Miss {
                position: self.position,
                value,
            });
        }
        self.position += 1;
        if self.position >= self.fit.rule.start {
            self.upcoming = self.values.next();
        }
    }

    /// Its values from here on.
    pub fn ahead(&mut self) -> impl Iterator<Item = Fraction> {
        self.upcoming.take().into_iter().chain(&mut self.values)
    }
}

/// The family of runners. Each term is one trial, whatever its size.
#[derive(Default)]
pub(super) struct Runners {
    /// The number of terms that the field was fitted on.
    pub fitted_on: usize,
    /// Those that have left the field.
    pub retired: Vec<Entry<Runner>>,
}

impl Family for Runners {
    type Input = ();
    type Value = Option<Fraction>;
    type Hypothesis = Runner;

    fn predict(&self, runner: &Runner, (): &(), _: &[Self::Value]) -> Option<Self::Value> {
        let tested = runner.position >= runner.first_test || runner.fit.is_typo(runner.position);
        tested.then(|| runner.upcoming.clone())
    }

    fn length(&self, term: &Self::Value) -> f64 {
        f64::from(term.is_some())
    }

    fn update(&self, runner: &mut Runner, (): &(), term: &Self::Value, _: Option<f64>) {
        runner.pass(term);
    }

    fn retain(&self, entry: &Entry<Runner>, _: &Field<Runner>) -> Option<bool> {
        let runner = entry.hypothesis();
        let goes_on = runner.upcoming.is_some() || runner.position <= self.fitted_on;
        Some(goes_on && runner.wrong <= tolerated(runner.position.max(self.fitted_on)))
    }

    fn retired(&mut self, entry: Entry<Runner>, reason: learner_schema::Retirement) {
        if reason == learner_schema::Retirement::Dismissed {
            self.retired.push(entry);
        }
    }

    fn complexity(&self, runner: &Runner) -> f64 {
        runner.fit.bits
    }
}
