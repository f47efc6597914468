//! How far a model, its rules and a table's labels can be trusted.

mod claims;
mod copies;
mod findings;
mod folds;
mod suspects;
#[cfg(test)]
mod tests;
mod validation;

pub use claims::{Claim, Claims};
pub use findings::{Findings, NearestRule};
pub use folds::{Folds, Refit};
pub use suspects::{Suspect, suspects};
pub use validation::{ClassFigures, Validation, validate};

use super::learn::{Labels, LearnError};
use super::{Categories, PredictError};

/// Why a model could not be judged on a table.
#[derive(Debug, thiserror::Error)]
pub enum TrustError {
    /// Learning from a part of the rows failed, or the observer stopped it.
    #[error(transparent)]
    Learn(#[from] LearnError),
    /// The table lacks a column of the model.
    #[error(transparent)]
    Predict(#[from] PredictError),
    /// The labels are not those of this table and model.
    #[error("the labels must have the table's rows and the model's classes")]
    Mismatch,
}

/// Whether a row is a trial: it has a label, and no weight of zero.
fn is_trial(labels: &Labels, row: usize) -> bool {
    labels.codes()[row] != Categories::MISSING
        && labels.weights().is_none_or(|weights| weights[row] > 0.0)
}

/// The model matched to the table, once the labels are known to belong to both.
fn bind<'a>(
    model: &'a super::Model,
    table: &'a super::Table,
    labels: &Labels,
) -> Result<super::BoundModel<'a>, TrustError> {
    if labels.classes().len() != model.classes().len() {
        return Err(TrustError::Mismatch);
    }
    bind_earlier(model, table, labels)
}

/// As [`bind`], but the labels may have classes that came after the model.
fn bind_earlier<'a>(
    model: &'a super::Model,
    table: &'a super::Table,
    labels: &Labels,
) -> Result<super::BoundModel<'a>, TrustError> {
    if labels.codes().len() != table.rows() || !labels.classes().starts_with(model.classes()) {
        return Err(TrustError::Mismatch);
    }
    Ok(model.bind(table)?)
}
