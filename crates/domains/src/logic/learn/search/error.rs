//! Why nothing could be learned.

use mdl_select::rules::Interrupted;

use crate::logic::data::units::HintError;
use crate::logic::{ModelError, ObservationError, PredictError};

/// Why nothing could be learned. Finding no rule is not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LearnError {
    /// No row has a label and a positive weight.
    #[error("no row has a label and a weight above zero, so there is nothing to learn from")]
    NoRows,
    /// All labels are the same.
    #[error("{target:?} has only one class, {class:?}, so there is nothing to tell apart")]
    OneClass {
        /// The labels' column.
        target: String,
        /// Its only value.
        class: String,
    },
    /// All amounts are the same.
    #[error(
        "{target:?} is {} in every row, so there is nothing to explain",
        format!("{amount:?}").trim_end_matches(".0")
    )]
    OneAmount {
        /// The amounts' column.
        target: String,
        /// Its only value.
        amount: f64,
    },
    /// An amount cannot be used.
    #[error("row {} has the amount {amount:e}; an amount must be a number within ±1e100", row + 1)]
    Amount {
        /// From 0.
        row: usize,
        /// Its amount.
        amount: f64,
    },
    /// A setting that only classes have was given for amounts.
    #[error("{0} for classes, and the target holds amounts")]
    NeedsClasses(&'static str),
    /// A model of classes is judged on amounts, or the other way round.
    #[error("the labels must be amounts where the model predicts amounts, and classes otherwise")]
    OtherTarget,
    /// The labels have more classes than a model may.
    #[error("{target:?} has {classes} classes, and the limit is {limit}; is it the right column?")]
    TooManyClasses {
        /// The labels' column.
        target: String,
        /// How many it has.
        classes: usize,
        /// The most allowed.
        limit: usize,
    },
    /// There is not one label, or one weight, for each row.
    #[error("there are {rows} rows but {given} {what}")]
    Length {
        /// The rows of the table.
        rows: usize,
        /// How many were given.
        given: usize,
        /// "labels" or "weights".
        what: &'static str,
    },
    /// A label's code is no class, or two classes are the same text.
    #[error("the labels' codes do not each stand for a different class")]
    Codes,
    /// A row's weight cannot be used.
    #[error("row {} has the weight {weight:?}; a weight must be a number from 0 to 1e100", row + 1)]
    RowWeight {
        /// From 0.
        row: usize,
        /// Its weight.
        weight: f64,
    },
    /// A class's weight cannot be used.
    #[error("class {class:?} has the weight {weight:?}; a weight must be from 1e-9 to 1e9")]
    ClassWeight {
        /// The class.
        class: String,
        /// Its weight.
        weight: f64,
    },
    /// A weight was given for a class that does not exist.
    #[error("there is no class {class:?} to weight; the classes are {classes:?}")]
    UnknownClass {
        /// The name given.
        class: String,
        /// The first few that exist.
        classes: Vec<String>,
    },
    /// A cost is for no class, or is not positive.
    #[error(transparent)]
    Cost(#[from] ModelError),
    /// The directions do not fit the table.
    #[error(transparent)]
    Direction(#[from] DirectionError),
    /// What was said about the columns does not fit the table.
    #[error(transparent)]
    Hint(#[from] HintError),
    /// The exposure, the duration or the cases do not fit the table.
    #[error(transparent)]
    Observation(#[from] ObservationError),
    /// A setting or a job does not go with durations, or with rows that stand for many cases.
    #[error("{0}")]
    Unsuited(&'static str),
    /// A table lacks a column of the model that is judged on it.
    #[error(transparent)]
    Predict(#[from] PredictError),
    /// The labels lack a class of the model that is judged on them.
    #[error("the labels must have the model's classes, in its order")]
    OtherClasses,
    /// Most rows of a test table are rows that the model was learned from.
    #[error(
        "most of its rows were learned from, so they cannot test the rules; give rows that were held out"
    )]
    NotHeldOut,
    /// The published method has no weights, and reads rows directly.
    #[error(
        "Segen's method as published takes neither weights nor partitions; choose another form"
    )]
    SegenNeedsPlainTable,
    /// The partitions failed, or do not belong together.
    #[error("{0}")]
    Partitions(String),
    /// The observer stopped the search.
    #[error("the search was stopped")]
    Stopped,
}

/// Why the columns that must be rising or falling, or their event, do not fit a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DirectionError {
    /// The table has no such column.
    #[error("there is no column {0:?} to be rising or falling, besides the target")]
    UnknownColumn(String),
    /// The column holds categories.
    #[error("column {0:?} holds categories with no order, so it cannot be rising or falling")]
    Unordered(String),
    /// The column is in both lists.
    #[error("column {0:?} cannot be both rising and falling")]
    BothWays(String),
    /// There are this many classes, and none is named.
    #[error("of {0} classes, name the event: the class whose chance is rising or falling")]
    NoEvent(usize),
    /// The event is no class.
    #[error("there is no class {event:?} to be the event; the classes are {classes:?}")]
    UnknownEvent {
        /// The name given.
        event: String,
        /// The first few that exist.
        classes: Vec<String>,
    },
    /// The published method knows no directions.
    #[error(
        "Segen's method as published cannot keep a column rising or falling; choose another form"
    )]
    Segen,
}

impl LearnError {
    pub(in crate::logic) fn other_columns() -> Self {
        let problem = "the partitions differ in the names, order or kinds of their columns";
        Self::Partitions(problem.into())
    }

    pub(in crate::logic) fn mismatch() -> Self {
        Self::Partitions("the partitions answered different requests".into())
    }
}

impl From<Interrupted> for LearnError {
    fn from(interrupted: Interrupted) -> Self {
        match interrupted {
            Interrupted::Stopped => Self::Stopped,
            Interrupted::Unanswered(message) => Self::Partitions(message),
        }
    }
}
