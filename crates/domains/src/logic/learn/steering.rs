//! What a user asks of the learner, in the terms of the search.

use mdl_select::rules;

use super::error::LearnError;
use super::layout::Plan;
use super::settings::{Form, Settings};

pub(super) fn settings(_plan: &Plan, settings: &Settings) -> Result<rules::Settings, LearnError> {
    Ok(rules::Settings {
        form: match settings.form {
            Form::Auto => rules::Form::Either,
            Form::Formula => rules::Form::List,
            Form::Scorecard | Form::Segen => rules::Form::Scorecard,
        },
        max_conditions: settings.max_conditions,
        directions: rules::Directions::default(),
    })
}
