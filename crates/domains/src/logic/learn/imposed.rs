//! Lines and columns that a user imposes on a model.
//!
//! A required column gets its bins from a search of that column alone, as an analyst would draw them.
//! The points of all lines are then fitted together.

use super::search::{Form, Guidance, LearnError, Learned, Scope, Settings};
use crate::logic::data::units::HintError;
use crate::logic::{Model, Scorecard};

/// A search of some rows.
pub(in crate::logic) type Searcher<'a> =
    dyn FnMut((&Settings, &Guidance)) -> Result<Learned, LearnError> + 'a;

/// What `search` finds, with the lines and the columns that the `settings` impose.
pub(in crate::logic) fn search_with_imposed(
    (settings, guidance): (&Settings, &Guidance),
    search: &mut Searcher<'_>,
) -> Result<Learned, LearnError> {
    settings.check_imposed()?;
    let mut open: Vec<&String> = settings.require.iter().collect();
    open.sort_unstable();
    open.dedup();
    let first = match &settings.from {
        Some(model) => without_lines_of(model, &open)?,
        None => {
            let learned = search((settings, guidance))?;
            let used = learned.model.used_fields();
            open.retain(|&column| used.iter().all(|field| field.name != *column));
            if open.is_empty() {
                return Ok(learned);
            }
            learned.model
        }
    };
    let settings = &Settings {
        max_conditions: None,
        additive: true,
        form: Form::Scorecard,
        ..settings.clone()
    };
    let within = |scope| Guidance {
        scope,
        amounts: guidance.amounts.clone(),
        design_effects: guidance.design_effects.clone(),
        effort: guidance.effort,
        is_trial: guidance.is_trial,
        ..Guidance::default()
    };
    let mut given = vec![first];
    for column in open {
        let mut own = search((settings, &within(Scope::Column(column.clone()))))?.model;
        if own.fields().iter().all(|field| field.name != *column) {
            return Err(HintError::UnknownColumn {
                column: column.clone(),
                purpose: "to require",
            }
            .into());
        } else if own.rules() == 0 {
            own = search((settings, &within(Scope::Forced(column.clone()))))?.model;
        }
        given.push(own);
    }
    if given.len() > 1 {
        given.retain(|model| model.scorecard().is_some());
    }
    search((settings, &within(Scope::Given(given))))
}

/// The `model` without the lines that read one of the `columns` and nothing else.
fn without_lines_of(model: &Model, columns: &[&String]) -> Result<Model, LearnError> {
    let Some(card) = model.scorecard() else {
        return Ok(model.clone());
    };
    let mut card = Scorecard {
        averages: Vec::new(),
        ..card.clone()
    };
    let is_open = |column: usize| columns.contains(&&model.fields()[column].name);
    card.terms
        .retain(|term| term.when.is_some() || !term.shape.column().is_some_and(is_open));
    Ok(model.clone().with_body(card.into())?)
}

impl Settings {
    fn check_imposed(&self) -> Result<(), LearnError> {
        let given_rules = self.from.as_ref().and_then(Model::rule_list);
        let is_formula = matches!(self.form, Form::Formula | Form::Segen) || given_rules.is_some();
        if is_formula && self.needs_a_card() {
            Err(LearnError::Unsuited(
                "only a scorecard can be additive, have a scale or have required columns, and this is to be a formula",
            ))
        } else if self.imposes_lines() && (self.has_directions() || self.max_conditions.is_some()) {
            Err(LearnError::Unsuited(
                "given lines and required columns are fitted freely, so they do not go with directions or a cap",
            ))
        } else {
            Ok(())
        }
    }
}
