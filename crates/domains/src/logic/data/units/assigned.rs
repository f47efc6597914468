//! The unit of every row of a table.

use super::groups::Groups;
use super::link::Link;
use super::summary::{Relation, UnitSummary};
use super::survey::Survey;
use super::tuning::{CLEAR_Z, ERAS, FEWEST_BLOCKS, largest_unit};
use crate::logic::Table;
use crate::logic::data::clock::Clock;
use crate::logic::data::statistics::correlation;

/// The unit that each row belongs to. One unit is one trial, whose error may be a fraction.
#[derive(Clone, Debug, PartialEq)]
pub struct Units {
    survey: Survey,
    /// Nothing if each row is a unit by itself.
    groups: Option<Groups>,
    /// Where the units are stretches of time, the time of each row. One that has none comes first.
    times: Option<Vec<f64>>,
}

impl Units {
    pub(in crate::logic) fn new(survey: Survey, table: &Table) -> Self {
        let groups = survey.link.as_ref().map(|link| link.groups(table));
        let mut times = None;
        if let Some(Link::Time(clock)) = &survey.link {
            let all = clock.times(table).into_iter();
            times = Some(all.map(|time| time.max(f64::NEG_INFINITY)).collect());
        }
        Self {
            survey,
            groups,
            times,
        }
    }

    /// Where the units are stretches of time, their clock and the time of each row.
    pub(in crate::logic) fn timeline(&self) -> Option<(&Clock, &[f64])> {
        Some((self.survey.link.as_ref()?.clock()?, self.times.as_ref()?))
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
        self.survey.link.as_ref().and_then(Link::clock).is_some()
    }

    pub(in crate::logic) fn survey(&self) -> &Survey {
        &self.survey
    }

    /// The units of these `rows`.
    pub(in crate::logic) fn take(&self, rows: &[u32]) -> Self {
        let ranked = |_| Groups::ranking(rows.iter().map(|&row| self.of(row as usize).into()));
        Self {
            survey: self.survey.clone(),
            groups: self.groups.as_ref().map(ranked),
            times: (self.times.as_ref())
                .map(|all| rows.iter().map(|&row| all[row as usize]).collect()),
        }
    }

    /// Where the table cannot tell which rows are to come, the units of the less likely case: known
    /// keys in place of new ones, single rows in place of runs, or later rows in place of any.
    pub(in crate::logic) fn alternative(&self, table: &Table) -> Option<Self> {
        let (own, mut other) = (&self.survey, Survey::default());
        let is_unclear = own.guidance.last_key.is_some() || matches!(own.link, Some(Link::Runs(_)));
        other.link = own.unclear_time.clone().map(Link::Time);
        (is_unclear || other.link.is_some()).then(|| Self::new(other, table))
    }

    /// The units of a `later` table, whose rows are related as these are. Only where these are
    /// independent, or it lacks their columns, do those that were found in it stand.
    pub(in crate::logic) fn carried_to(&self, (later, found): (&Table, &Self)) -> Self {
        let Some((link, own)) = self.survey.link.as_ref().zip(self.groups.as_ref()) else {
            return found.clone();
        };
        let has = |column: &&str| later.position(column).is_some();
        let link = match link.columns().iter().all(has) {
            true => link,
            false if found.are_rows() => &Link::Runs(FEWEST_BLOCKS),
            false => return found.clone(),
        };
        Self {
            times: None,
            groups: Some(link.groups_within(later, largest_unit(own.rows().max(later.rows())))),
            survey: Survey {
                link: Some(link.clone()),
                ..self.survey.clone()
            },
        }
    }

    /// Whether the units are cut from one sequence of rows, so that neighbours still have errors in common.
    pub(in crate::logic) fn are_stretches(&self) -> bool {
        self.are_in_time() || matches!(self.survey.link, Some(Link::Runs(_)))
    }

    /// The era of each of some rows' `errors`, if those clearly grow along an unsorted table. That is a
    /// sign of time that no column and no label gave.
    pub(in crate::logic) fn eras_of(&self, errors: &[f64]) -> Option<Vec<u32>> {
        let places = Vec::from_iter((0..errors.len()).map(|place| place as f64));
        let z = correlation(errors, &places) * (errors.len() as f64).sqrt();
        let eras = (0..errors.len()).map(|place| (place * ERAS / errors.len()) as u32);
        (self.are_rows() && self.survey.is_unsorted && z > CLEAR_Z).then(|| eras.collect())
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
            Some(Link::Runs(_)) => (Relation::Runs, Vec::new()),
            Some(Link::Time(_)) => (Relation::Time, Vec::new()),
        };
        UnitSummary {
            kind,
            columns,
            time: self.time_column().map(Into::into),
            count,
            unclear: self.guidance.last_key.clone(),
            unclear_time: (self.unclear_time.as_ref())
                .and_then(|time| time.column().map(Into::into)),
            given: self.is_given,
        }
    }
}
