//! What a user may say about how rows are related.

use itertools::chain;
use serde::{Deserialize, Serialize};

use super::link::Link;
use super::names::Named;
use crate::logic::data::clock::{Clock, Horizon};
use crate::logic::{Observation, Table, Values};

/// How the rows of a table are related. Whatever is not said is found from the table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hints {
    /// The column whose equal cells mark the rows of one unit, such as a patient.
    pub group: Option<String>,
    /// The column that says when each row happened.
    pub time: Option<String>,
    /// How far ahead the bounds of rows in time must hold. By default it is a third of their span.
    #[serde(default)]
    pub horizon: Option<Horizon>,
    /// Every row is a unit by itself.
    pub independent: bool,
    /// Columns that rules may use although they look like keys or identifiers.
    pub keep: Vec<String>,
    /// Columns that rules may not use. They may still show how the rows are related.
    pub ignore: Vec<String>,
    /// The columns that give each row's exposure, duration or number of cases.
    #[serde(default)]
    pub observation: Observation,
    /// The column for whose values the figures of held-out rows are also given apart.
    pub by: Option<String>,
}

impl Hints {
    /// The most values in the column that figures are given `by`.
    pub const MAX_SEGMENTS: usize = 100;

    /// Whether the column with this `name` is said to give the units, or is named like a key.
    pub fn may_make_units(&self, name: &str) -> bool {
        let is_given = chain(&self.group, &self.time).any(|given| given == name);
        is_given || !self.independent && matches!(Named::of(name), Named::Key | Named::Individual)
    }

    /// The link that they state, if they fit the `table`.
    pub(super) fn link(&self, table: &Table) -> Result<Option<Link>, HintError> {
        if self.independent && (self.group.is_some() || self.time.is_some()) {
            return Err(HintError::Contradiction);
        }
        let find = |column: &String, purpose| {
            let position = table.position(column);
            position.ok_or_else(|| HintError::UnknownColumn {
                column: column.clone(),
                purpose,
            })
        };
        for column in &self.keep {
            find(column, "to keep")?;
        }
        if let Some(column) = &self.by {
            find(column, "to give figures by")?;
        }
        if let Some(column) = &self.group {
            find(column, "to group by")?;
        }
        if let Some(column) = &self.time
            && let Values::Categorical(_) = table.columns()[find(column, "of times")?].values
        {
            return Err(HintError::NotTimes(column.clone()));
        }
        let time = self.time.as_ref().map(|time| Clock::named(table, time));
        let link = match (self.group.clone(), time) {
            (Some(key), Some(time)) => Some(Link::KeyInTime { key, time }),
            (Some(key), None) => Some(Link::Key(key)),
            (None, time) => time.map(Link::Time),
        };
        match self.group.as_ref().or(self.time.as_ref()) {
            Some(column) if link.iter().any(|it| it.groups(table).count() == 1) => {
                Err(HintError::OneUnit(column.clone()))
            }
            _ => Ok(link),
        }
    }
}

/// Why [`Hints`] do not fit a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HintError {
    /// They name a column that the table does not have.
    #[error("there is no column {column:?} {purpose}; the target cannot be one")]
    UnknownColumn {
        /// The name that was given.
        column: String,
        /// What it was given for.
        purpose: &'static str,
    },
    /// The column of times holds texts.
    #[error(
        "column {0:?} has texts that are not all dates or numbers, so it gives no order in time"
    )]
    NotTimes(String),
    /// The column of groups or times is the same in every row.
    #[error("column {0:?} has one value, so no rows could be held out by it")]
    OneUnit(String),
    /// The column of segments has too many values.
    #[error("column {0:?} has more than {limit} values, too many for segments; put them into bands", limit = Hints::MAX_SEGMENTS)]
    TooManySegments(String),
    /// Rows are said to be both independent and related.
    #[error("independent rows have no group and no time; give only one of the two")]
    Contradiction,
    /// The horizon does not suit the table.
    #[error(transparent)]
    Horizon(#[from] crate::logic::HorizonError),
    /// Groups are given both as a column of the table and beside it.
    #[error("groups are given twice, as a column and beside the table; give only one of the two")]
    TwoGroupings,
}
