//! Reading term by term until a rule has proved itself.

use evidence_math::Probability;
use learner_schema::{Candidate, Entry, Family, Field, Race, Rules};

use super::fit::{Fit, tolerated};
use super::number::Fraction;
use super::rule::Fractions;
use super::sample::Sample;
use super::tuning::{EAGER_TERMS, FITTED_ON};
use super::{Answer, Error, Number, Settings, Terms, explain, families};

/// A rule on its way through the terms.
struct Runner {
    fit: Fit,
    /// Its value for the next term, and those for the terms after that.
    upcoming: Option<Fraction>,
    later: Fractions,
}

/// Rules as hypotheses of Laird's loop. Each known term is one trial, whatever its size.
struct Runners;

impl Family for Runners {
    type Input = ();
    type Value = Option<Fraction>;
    type Hypothesis = Runner;

    fn predict(&self, runner: &Runner, (): &(), _: &[Self::Value]) -> Option<Self::Value> {
        Some(runner.upcoming.clone())
    }

    fn length(&self, term: &Self::Value) -> f64 {
        f64::from(term.is_some())
    }

    fn update(&self, runner: &mut Runner, (): &(), _: &Self::Value, _: Option<f64>) {
        runner.upcoming = runner.later.next();
    }

    fn retain(&self, entry: &Entry<Runner>, field: &Field<Runner>) -> Option<bool> {
        let Runner { fit, upcoming, .. } = entry.hypothesis();
        let wrong = fit.irregular.len() + fit.typos.len() + entry.record().errors() as usize;
        Some(upcoming.is_some() && wrong <= tolerated(field.examples() as usize))
    }

    fn complexity(&self, runner: &Runner) -> f64 {
        runner.fit.bits
    }
}

/// Laird's loop on terms as they arrive.
///
/// A rule is admitted when it fits the terms so far, and its record holds only those that come
/// after. The test that stops the loop may be read after every term, so stopping early does not
/// inflate the reliability.
///
/// ```
/// use domains::sequence::{Settings, Watch};
/// use evidence_math::Probability;
///
/// let mut watch = Watch::new(Settings::default(), Probability::new(0.8)?)?;
/// let answer = (1..).find_map(|n: i64| watch.push(Some((n * n).into())).transpose()).unwrap()?;
/// assert!(answer.terms < 50);
/// assert_eq!(answer.found.unwrap().rule, "a(n) = n^2 for n = 1, 2, ...");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Watch {
    settings: Settings,
    terms: Terms,
    race: Race<Runners>,
    /// The number of terms from which an endorsed rule is next compared with all others.
    next_review: usize,
}

impl Watch {
    /// A loop that stops once a rule is shown to match more than `reliability` of the terms.
    ///
    /// # Errors
    /// If `reliability` is 0 or 1.
    pub fn new(settings: Settings, reliability: Probability) -> Result<Self, Error> {
        let mut rules = Rules::until(reliability.complement());
        rules.risk = settings.risk;
        let race = Race::new(Runners, rules).map_err(|_| Error::Reliability)?;
        Ok(Self {
            settings,
            terms: Terms::default(),
            race,
            next_review: 0,
        })
    }

    /// Takes the next term, and gives the answer if it is now time to stop.
    ///
    /// # Errors
    /// If the terms pass a limit.
    pub fn push(&mut self, term: Option<Number>) -> Result<Option<Answer>, Error> {
        self.terms.push(term.clone())?;
        let value = term.map(|term| term.value);
        self.race.step(&(), &value).expect("it is right or wrong");
        self.introduce();
        Ok(self.review())
    }

    /// Takes those of `terms` that it has not yet seen, up to the one at which it is time to stop.
    ///
    /// # Errors
    /// As [`push`](Self::push).
    pub fn catch_up(&mut self, terms: &Terms) -> Result<Option<Answer>, Error> {
        (self.terms.first_index, self.terms.name) = (terms.first_index, terms.name.clone());
        (self.terms.count()..terms.count())
            .map(|position| self.push(terms.value(position)))
            .find_map(Result::transpose)
            .transpose()
    }

    /// Seeks a rule if none in the field predicted the last term.
    fn introduce(&mut self) {
        let (count, entries) = (self.terms.count(), self.race.field().entries());
        let due = count <= EAGER_TERMS || (count.is_power_of_two() && count <= FITTED_ON);
        if !due || entries.iter().any(|entry| entry.last_error() != Some(1.0)) {
            return;
        }
        let sample = Sample::of(&self.terms, count);
        let best = families::search(&sample).into_iter().next();
        // Each rule that is admitted leaves less of the risk to the next.
        let Some(fit) = best.filter(|fit| fit.bits < fit.bits_without_rule(&sample)) else {
            return;
        };
        let mut later = fit.rule.fractions_from(count);
        let upcoming = later.next();
        let is_new = |entry: &Entry<Runner>| entry.hypothesis().upcoming != upcoming;
        if entries.iter().all(is_new) {
            self.race.admit(Candidate::new(Runner {
                fit,
                upcoming,
                later,
            }));
        }
    }

    /// The answer, if the endorsed rule is also the shortest account of all terms.
    fn review(&mut self) -> Option<Answer> {
        let count = self.terms.count();
        let entry = self.race.endorsed().filter(|_| count >= self.next_review)?;
        self.next_review = count + count / 4;
        let mut answer = explain(&self.terms, &self.settings);
        let found = answer.found.as_mut()?;
        let endorsed = entry.hypothesis().fit.rule.fractions_from(count);
        let next = found.next.iter().map(|term| term.value.clone());
        if !endorsed.take(found.next.len()).eq(next) {
            return None;
        }
        found.record = entry.record();
        found.reliability = entry.error_bound().complement();
        found.horizon = None;
        answer.stopped_early = true;
        Some(answer)
    }
}
