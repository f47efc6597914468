//! The figures beside the leading one: for the other rows that may come where the table cannot tell
//! which will, and for a model without the columns that give the label away.

use evidence_math::Risk;

use super::learner::Learner;
use super::split::Split;
use super::validation::Validation;
use crate::logic::Model;
use crate::logic::data::units::Survey;
use crate::logic::learn::search::LearnError;

impl Validation {
    /// Adds those figures, for the `learner` that gave `model`.
    pub(super) fn add_cases(
        &mut self,
        learner: &Learner<'_>,
        model: &Model,
        split: Split,
        risk: Risk,
    ) -> Result<(), LearnError> {
        let units = learner.dataset.units();
        if let Some(other) = units.alternative(learner.dataset.table()) {
            let learner = Learner {
                knows_keys: true,
                ..learner.clone()
            };
            let deal = split.deal(learner.dataset.labels(), &other);
            let tested = Some(Self::by_deal(&learner, model, (&other, &deal), &[], risk)?.into());
            match units.survey().guidance.last_key {
                Some(_) => self.known_keys = tested,
                None => self.alternative = tested,
            }
        }
        let leaks = leaks(units.survey(), model);
        if !leaks.is_empty() && !learner.settings.imposes_lines() {
            let mut without = Learner::new(learner.dataset, &learner.settings);
            without.watcher = learner.watcher;
            without.guidance.ignored.extend(leaks);
            let (without, learned) = without.settle()?;
            let deal = split.deal(learner.dataset.labels(), units);
            let tested = Self::by_deal(&without, &learned.model, (units, &deal), &[], risk)?;
            self.without_leaks = Some(tested.into());
        }
        Ok(())
    }
}

/// The columns that give the label away, if `model` uses any of them.
pub(in crate::logic) fn leaks(survey: &Survey, model: &Model) -> Vec<String> {
    let is_used = (model.used_fields().iter()).any(|field| survey.leaks.contains(&field.name));
    if is_used {
        survey.leaks.clone()
    } else {
        Vec::new()
    }
}
