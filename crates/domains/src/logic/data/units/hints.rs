//! What a user may say about how rows are related.

use serde::{Deserialize, Serialize};

use super::names::Named;
use crate::logic::learn::search::HintError;
use crate::logic::{Table, Values};

/// How the rows of a table are related. Whatever is not said is found from the table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hints {
    /// The column whose equal cells mark the rows of one unit, such as a patient.
    pub group: Option<String>,
    /// The column that says when each row happened.
    pub time: Option<String>,
    /// Every row is a unit by itself.
    pub independent: bool,
    /// Columns that rules may use although they look like keys or identifiers.
    pub keep: Vec<String>,
    /// Columns that rules may not use. They may still show how the rows are related.
    pub ignore: Vec<String>,
}

impl Hints {
    /// Whether the column with this `name` is said to give the units, or is named like a key.
    pub fn may_make_units(&self, name: &str) -> bool {
        let is_given = self
            .group
            .iter()
            .chain(&self.time)
            .any(|given| given == name);
        is_given || !self.independent && matches!(Named::of(name), Named::Key | Named::Individual)
    }

    pub(super) fn check(&self, table: &Table) -> Result<(), HintError> {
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
        if let Some(column) = &self.group {
            find(column, "to group by")?;
        }
        match &self.time {
            Some(column) => match table.columns()[find(column, "of times")?].values {
                Values::Numeric(_) => Ok(()),
                Values::Categorical(_) => Err(HintError::NotTimes(column.clone())),
            },
            None => Ok(()),
        }
    }
}
