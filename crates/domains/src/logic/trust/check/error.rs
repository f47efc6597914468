//! Why a check is refused.

use crate::logic::learn::search::HintError;
use crate::logic::{Misfit, Model, ModelError, ObservationError};

/// Why rows cannot be checked, or a model not refitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CheckError {
    /// The table lacks a column, or holds the wrong kind of cells in one.
    #[error(transparent)]
    Misfit(#[from] Misfit),
    /// The labels are too many to be classes.
    #[error("column {0:?} has more than {limit} classes", limit = Model::MAX_CLASSES)]
    TooManyClasses(String),
    /// An amount is infinite, or too large to be weighed.
    #[error("row {row}, column {column:?}: {amount:?} is no amount from -1e50 to 1e50")]
    Amount {
        /// The row, from 1.
        row: u64,
        /// The model's target.
        column: String,
        /// The cell.
        amount: f64,
    },
    /// The column of segments has too many values.
    #[error(transparent)]
    Segments(#[from] HintError),
    /// A duration or its label cannot be used.
    #[error(transparent)]
    Observation(#[from] ObservationError),
    /// Rows that come in the order of their durations cannot be paired at random.
    #[error("the rows are sorted by {0:?}, so pairs of them would be too alike; shuffle them")]
    SortedDurations(String),
    /// There is nothing to refit a model to.
    #[error("no row has a label in column {0:?}, so the model cannot be refitted")]
    NoLabels(String),
    /// The refitted model is not valid.
    #[error(transparent)]
    Model(#[from] ModelError),
}
