//! What a stream is asked for, and what it refuses.

use evidence_math::Risk;
use serde::{Deserialize, Serialize};

use crate::logic::Model;
use crate::logic::learn::search::Form;

/// The defaults need no tuning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The form of the description.
    pub form: Form,
    /// A hard cap on its conditions.
    pub max_conditions: Option<usize>,
    /// The accuracy at which a description is endorsed.
    pub min_accuracy: Option<f64>,
    /// The chance that a stated bound is wrong, and that a steady stream is ever said to change.
    pub risk: Risk,
}

/// Why a stream refused something. It is then as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StreamError {
    /// A setting is out of range.
    #[error("{0}")]
    Settings(String),
    /// Two columns have one name.
    #[error("two columns are called {0:?}; rename one")]
    SameName(String),
    /// A row has cells beyond the columns.
    #[error("the row has {cells} cells, but there are {fields} columns")]
    Width {
        /// The cells of the row.
        cells: usize,
        /// The columns of the stream.
        fields: usize,
    },
    /// A column of numbers was given a text.
    #[error("column {0:?} holds numbers, and this row's cell is not one")]
    NotANumber(String),
    /// A column of texts was given a number.
    #[error("column {0:?} holds texts, and this row has a number there")]
    NotAText(String),
    /// The label would be one class too many.
    #[error("column {0:?} has more than {limit} classes; join the rare ones into one", limit = Model::MAX_CLASSES)]
    TooManyClasses(String),
    /// The labels are measurements.
    #[error(
        "column {0:?} holds continuous amounts, and a stream learns only classes; group the \
         numbers into ranges, or learn them from a table"
    )]
    Amounts(String),
}
