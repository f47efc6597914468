//! Columns that say how a row was observed, and that are therefore no features.

use serde::{Deserialize, Serialize};

use crate::logic::{Table, Values};

/// How the rows were observed. By default each is one case, whose label is complete.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observation {
    /// The column, such as years or miles, for each unit of which the target is so much.
    pub exposure: Option<String>,
    /// The column that says for how long a row was watched. Its label says whether the event came then.
    pub duration: Option<String>,
    /// With a duration, the label of the rows whose event came. By default it is 1, true or yes.
    pub event: Option<String>,
    /// The column that says how many cases a row stands for, as in a pivot table.
    pub counts: Option<String>,
}

/// Why an [`Observation`] does not fit a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ObservationError {
    /// A column is absent, or holds texts.
    #[error("there is no column of numbers {0:?} beside the target, to give the {1}")]
    NoColumn(String, &'static str),
    /// A cell cannot be used.
    #[error("row {}, column {column:?}: {why}", row + 1)]
    Cell {
        /// From 0.
        row: usize,
        /// Its column.
        column: String,
        /// What it must be.
        why: &'static str,
    },
    /// A row has either.
    #[error("give an exposure or a duration, and not both")]
    Both,
    /// An exposure multiplies an amount.
    #[error("an exposure is for counts and amounts, and the target holds classes")]
    Classes,
    /// The labels do not say by themselves which is the event.
    #[error("{0:?} is not 1 or 0, true or false, yes or no, so the event must be named")]
    UnclearEvent(String),
    /// There is nothing to learn from.
    #[error("no row has an event in {0:?}, so there is nothing to learn from")]
    NoEvents(String),
}

/// The numbers of the column with this `name`, which gives the `purpose`.
pub(in crate::logic) fn numbers<'a>(
    table: &'a Table,
    name: &str,
    purpose: &'static str,
) -> Result<&'a [f64], ObservationError> {
    match table.named(name) {
        Some(Values::Numeric(numbers)) => Ok(numbers),
        _ if table.rows() == 0 => Ok(&[]),
        _ => Err(ObservationError::NoColumn(name.into(), purpose)),
    }
}

impl Observation {
    /// The columns that it names.
    pub fn columns(&self) -> impl Iterator<Item = &String> {
        [&self.exposure, &self.duration, &self.counts]
            .into_iter()
            .flatten()
    }
}
