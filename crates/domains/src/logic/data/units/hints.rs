//! What a user may say about how rows are related.

use serde::{Deserialize, Serialize};

use super::link::Link;
use super::names::Named;
use crate::logic::Observation;
use crate::logic::data::clock::{Clock, Horizon};
use crate::logic::learn::search::HintError;
use crate::logic::{Table, Values};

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
        let is_given = self
            .group
            .iter()
            .chain(&self.time)
            .any(|given| given == name);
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
        let link = match (
            self.group.clone(),
            self.time.as_ref().map(|time| Clock::named(table, time)),
        ) {
            (Some(key), Some(time)) => Some(Link::KeyInTime { key, time }),
            (Some(key), None) => Some(Link::Key(key)),
            (None, time) => time.map(Link::Time),
        };
        match link
            .as_ref()
            .zip(self.group.as_ref().or(self.time.as_ref()))
        {
            Some((link, column)) if link.groups(table).count() == 1 => {
                Err(HintError::OneUnit(column.clone()))
            }
            _ => Ok(link),
        }
    }
}
