//! A comparison in progress.

use std::collections::BTreeSet;

use evidence_math::{Dispersion, Probability, Risk};

use super::findings::Findings;
use super::predictor::{Lookout, Shown};
use super::tallies::Tallies;
use super::{Milestone, MilestoneKind, Terms, Verdict};
use crate::tuning::{LOOKS, LOOKS_AT_GROUPS};
use crate::{Dependence, Error, Estimate, Group};

/// A comparison in progress. Its memory grows only with the logarithm of the number of rows.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(super) tallies: Tallies,
    pub(super) findings: Findings,
    pub(super) lookouts: Vec<Lookout>,
    pub(super) errors: Vec<u64>,
    /// Every predictor's estimate at rows about 3% apart: some 600 moments in a billion rows.
    pub(super) course: Vec<(u64, Vec<Estimate>)>,
    pub(super) skipped: u64,
    /// The usual dispersion at the latest look.
    usual: Dispersion,
    look_at: u64,
    /// The merits on the current row.
    row: Vec<Option<f64>>,
}

impl Comparison {
    /// The most predictors in one comparison.
    pub const MAX_PREDICTORS: usize = 1000;
    /// The most where rows are in groups, since each pair then keeps a sum for each group.
    pub const MAX_PREDICTORS_IN_GROUPS: usize = 100;

    /// Starts a comparison by accuracy. Without `min_accuracy`, nobody is endorsed or ruled out.
    ///
    /// # Errors
    /// As [`on_terms`](Self::on_terms).
    pub fn new(
        names: impl IntoIterator<Item = impl Into<String>>,
        min_accuracy: Option<Probability>,
        risk: Risk,
    ) -> Result<Self, Error> {
        let terms = Terms {
            min_accuracy,
            risk,
            ..Terms::default()
        };
        Self::on_terms(names, terms)
    }

    /// Starts a comparison by any measure.
    ///
    /// # Errors
    /// If there are no names, too many, or two alike; if the measure's range is a single number; or
    /// if the minimum accuracy is not inside the range of a measure of which more is better.
    pub fn on_terms(
        names: impl IntoIterator<Item = impl Into<String>>,
        terms: Terms,
    ) -> Result<Self, Error> {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let count = names.len();
        let (most, allowed) = match terms.dependence {
            Dependence::Groups => (Self::MAX_PREDICTORS_IN_GROUPS, "from 1 to 100 with groups"),
            _ => (Self::MAX_PREDICTORS, "from 1 to 1,000"),
        };
        let fits = (1..=most).contains(&count);
        Error::check(fits, "the number of predictors", count as f64, allowed)?;
        let mut seen = BTreeSet::new();
        if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(Error::SameName(name.clone()));
        }
        if let Some(width) = terms.measure.range().map(|range| range.width()) {
            let fits = 0.0 < width && width <= 1e50;
            let allowed = "above 0 and at most 1e50";
            Error::check(fits, "the width of the range", width, allowed)?;
        }
        if let Some(minimum) = terms.minimum() {
            let shortfall = terms.measure.shortfall(minimum);
            let is_inside =
                terms.measure.is_gain() && shortfall.is_some_and(|it| 0.0 < it && it < 1.0);
            let allowed = "between the worst and the best accuracy or score";
            Error::check(is_inside, "the minimum accuracy", minimum, allowed)?;
        }
        Ok(Self {
            tallies: Tallies::new(count, terms),
            findings: Findings::new(names, terms.risk),
            lookouts: vec![Lookout::default(); count],
            errors: vec![0; count],
            course: Vec::new(),
            skipped: 0,
            usual: Dispersion::NONE,
            look_at: 0,
            row: Vec::new(),
        })
    }

    /// Adds a row: for each predictor, whether it was right, or `None` if it made no prediction.
    /// Returns the milestones that the row brought.
    ///
    /// # Errors
    /// If the row does not have one place for each predictor.
    pub fn observe(&mut self, right: &[Option<bool>]) -> Result<&[Milestone], Error> {
        self.observe_values(right.iter().map(|right| right.map(f64::from)), None)
    }

    /// Adds a row of values, by the comparison's measure. Its `group` counts under
    /// [`Dependence::Groups`].
    ///
    /// # Errors
    /// If the row does not have one place for each predictor, or the measure does not admit a
    /// value. The comparison is then unchanged.
    pub fn observe_values(
        &mut self,
        values: impl IntoIterator<Item = Option<f64>>,
        group: Option<Group>,
    ) -> Result<&[Milestone], Error> {
        let terms = self.tallies.terms;
        self.take_row(values)?;
        self.tallies.observe(&self.row, group);
        let (row, known) = (self.rows(), self.findings.milestones.len());
        for (column, merit) in self.row.iter().enumerate() {
            let Some(merit) = *merit else { continue };
            if self.tallies.merits[column].count() == 1 {
                self.findings.mark(row, column, MilestoneKind::Joined);
            }
            let shortfall = terms.measure.shortfall(merit);
            self.errors[column] += u64::from(shortfall.unwrap_or(-merit) > 0.0);
            let (lookout, risk) = (&mut self.lookouts[column], self.findings.risk_each);
            let is_first = lookout.decline.is_none();
            if let Some(Ok(error)) = shortfall.map(Probability::new)
                && lookout.observe(row, error, (terms.dependence, self.usual), risk)
                && is_first
            {
                self.findings.mark(row, column, MilestoneKind::Declined);
            }
        }
        if self.tallies.rows >= self.look_at {
            self.look();
        }
        Ok(&self.findings.milestones[known..])
    }

    /// Counts a row whose truth is unknown, so that later rows keep their numbers.
    pub fn skip(&mut self) {
        self.skipped += 1;
    }

    /// The rows so far, skipped ones included.
    pub fn rows(&self) -> u64 {
        self.tallies.rows + self.skipped
    }

    /// Whether the question is answered. With a minimum accuracy, that is when one predictor is
    /// endorsed or all are ruled out; without one, when one has been shown to be the best.
    pub fn is_decided(&self) -> bool {
        let shown = || self.findings.shown.iter();
        if self.tallies.terms.min_accuracy.is_none() {
            return shown().any(|one| one.best_at.is_some());
        }
        let verdicts = || (shown().enumerate()).map(|(column, &one)| self.verdict(column, one));
        verdicts().any(|verdict| verdict == Verdict::Endorsed)
            || verdicts().all(|verdict| verdict == Verdict::RuledOut)
    }

    pub(super) fn verdict(&self, column: usize, shown: Shown) -> Verdict {
        let minimum = self.tallies.terms.minimum();
        let mean = self.tallies.merits[column].values().mean();
        let lately = self.since_decline(column).or(mean);
        shown.verdict(mean > minimum, lately > minimum)
    }

    /// A predictor's mean value since its latest decline.
    pub(super) fn since_decline(&self, column: usize) -> Option<f64> {
        let shortfall = self.lookouts[column].decline?.since.error_rate()?;
        Some(self.tallies.terms.measure.value_at(shortfall.get()))
    }

    fn take_row(&mut self, values: impl IntoIterator<Item = Option<f64>>) -> Result<(), Error> {
        let measure = self.tallies.terms.measure;
        self.row.clear();
        self.row.extend(values);
        let (found, expected) = (self.row.len(), self.findings.names.len());
        if found != expected {
            return Err(Error::RowLength { found, expected });
        }
        for (value, name) in self.row.iter_mut().zip(&self.findings.names) {
            let Some(value) = value else { continue };
            if !measure.admits(*value) {
                let (name, value) = (name.clone(), *value);
                return Err(Error::Value { name, value });
            }
            *value = measure.merit(*value);
        }
        Ok(())
    }

    fn look(&mut self) {
        let (row, ranking) = (self.rows(), self.tallies.ranking());
        self.usual = self.tallies.usual();
        if !self.tallies.terms.once {
            (self.findings).look(&self.tallies, row, ranking[0], self.usual);
        }
        self.tallies.follow(&ranking);
        if (self.course.last()).is_none_or(|&(last, _)| row > last + last / 32) {
            let estimate = |column| self.tallies.estimate(column, self.usual);
            let estimates = (0..ranking.len()).map(estimate).collect();
            self.course.push((row, estimates));
        }
        let looks = match self.tallies.terms.dependence {
            Dependence::Groups => LOOKS_AT_GROUPS,
            _ => LOOKS,
        };
        self.look_at = self.tallies.rows + self.tallies.rows / looks;
    }
}
