//! The unit of every row of a table.

use super::groups::Groups;
use super::link::Link;
use super::summary::{Relation, UnitSummary};
use super::survey::Survey;
use crate::logic::Table;

/// The unit that each row belongs to. One unit is one trial, whose error may be a fraction.
#[derive(Clone, Debug, PartialEq)]
pub struct Units {
    survey: Survey,
    /// Nothing if each row is a unit by itself.
    groups: Option<Groups>,
}

impl Units {
    pub(in crate::logic) fn new(survey: Survey, table: &Table) -> Self {
        let groups = survey.link.as_ref().map(|link| link.groups(table));
        Self { survey, groups }
    }

    /// The number of a row's unit. Units that are in time are numbered in that order.
    ///
    /// # Panics
    ///
    /// If the table has no such row.
    pub fn of(&self, row: usize) -> u32 {
        self.groups
            .as_ref()
            .map_or(row as u32, |groups| groups.of[row])
    }

    /// Whether each row is a unit by itself.
    pub fn are_rows(&self) -> bool {
        self.groups.is_none()
    }

    /// Whether the units follow one another in time.
    pub fn are_in_time(&self) -> bool {
        matches!(
            self.survey.link,
            Some(Link::Time(_) | Link::KeyInTime { .. })
        )
    }

    pub(in crate::logic) fn survey(&self) -> &Survey {
        &self.survey
    }

    /// The units that there would be if the unclear column were a key.
    pub(in crate::logic) fn by_unclear_key(&self, table: &Table) -> Option<Self> {
        let survey = Survey {
            link: Some(Link::Key(self.survey.unclear.clone()?)),
            assumed_correlation: 1.0,
            ..Survey::default()
        };
        Some(Self::new(survey, table))
    }

    /// How many units have some of these `rows`.
    pub(in crate::logic) fn count(&self, rows: impl Iterator<Item = usize>) -> u64 {
        match self.groups {
            Some(_) => Groups::by(rows.map(|row| Some(self.of(row)))).count() as u64,
            None => rows.count() as u64,
        }
    }
}

impl Survey {
    pub fn summary(&self, count: Option<u64>) -> UnitSummary {
        let (kind, columns) = match &self.link {
            None => (Relation::Independent, Vec::new()),
            Some(Link::Key(key) | Link::KeyInTime { key, .. }) => {
                (Relation::Key, vec![key.clone()])
            }
            Some(Link::Agreeing(columns)) => (Relation::FixedColumns, columns.clone()),
            Some(Link::Copies(_) | Link::Near(_)) => (Relation::Copies, Vec::new()),
            Some(Link::Runs) => (Relation::Runs, Vec::new()),
            Some(Link::Time(_)) => (Relation::Time, Vec::new()),
        };
        UnitSummary {
            kind,
            columns,
            time: self.time_column().map(Into::into),
            count,
            unclear: self.unclear.clone(),
            given: self.is_given,
        }
    }
}
