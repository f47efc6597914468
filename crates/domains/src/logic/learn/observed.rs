//! The rows that an [`Observation`] makes of a table and its labels.

use itertools::Itertools;

use super::search::{Labels, LearnError};
use crate::logic::data::observation::numbers;
use crate::logic::data::statistics::steps;
use crate::logic::data::units::scramble;
use crate::logic::{Observation, ObservationError, Table, spelling};

/// The greatest exposure, duration or number of cases. The search holds them in single precision.
const GREATEST: f64 = 1e30;

/// Of more cases than this, a sample is learned from. More takes memory, and hardly moves a bound.
const MOST_CASES: usize = 1_000_000;

/// Fails at the first labelled row whose cell in `column` `is_bad`.
fn refuse(
    labels: &Labels,
    column: &str,
    why: &'static str,
    is_bad: impl Fn(usize) -> bool,
) -> Result<(), ObservationError> {
    let (first, column) = (labels.trials().find(|&row| is_bad(row)), column.into());
    first.map_or(Ok(()), |row| {
        Err(ObservationError::Cell { row, column, why })
    })
}

impl Observation {
    /// The rows as they are learned from: each as often as it has cases, and with a duration
    /// labelled 1 or 0. A [`Dataset`](crate::logic::Dataset) does this by itself, and each
    /// [`Partition`](crate::logic::partitions::Partition) must be made from what it gives.
    ///
    /// # Errors
    ///
    /// If a column is absent, or a labelled row has a cell there that is empty or negative.
    pub fn prepare(&self, table: Table, labels: Labels) -> Result<(Table, Labels), LearnError> {
        labels.check_length(table.rows())?;
        let labels = self.checked(&table, labels)?;
        let shuffled = |rows: &mut dyn Iterator<Item = u32>| {
            let mut rows: Vec<(u64, u32)> = (0..).map(scramble).zip(rows).collect();
            rows.sort_unstable();
            let rows = Vec::from_iter(rows.into_iter().map(|(_, row)| row));
            (table.take(&rows), labels.take(&rows))
        };
        let Some(name) = &self.counts else {
            // An order that comes from the outcome must not be taken for that of time.
            if let Some(name) = &self.duration
                && let (onward, turns) = steps(numbers(&table, name, "duration")?)
                && onward > 3 * turns
            {
                return Ok(shuffled(&mut (0..table.rows() as u32)));
            }
            return Ok((table, labels));
        };
        let counts = numbers(&table, name, "cases")?;
        let is_count = |count: f64| (0.0..=GREATEST).contains(&count) && count.fract() == 0.0;
        let why = "a number of cases must be whole, and 0 or more";
        refuse(&labels, name, why, |row| !is_count(counts[row]))?;
        let cases: f64 = labels.trials().map(|row| counts[row]).sum();
        let share = (MOST_CASES.max(table.rows()) as f64 / cases).min(1.0);
        let copies = |row: usize| {
            // A random offset rounds without bias, so that rows of few cases keep their share.
            let offset = (scramble(row as u64) >> 44) as f64 / f64::from(1 << 20);
            std::iter::repeat_n(row as u32, (share * counts[row] + offset) as usize)
        };
        // The cases of a pivot table have no order.
        Ok(shuffled(&mut labels.trials().flat_map(copies)))
    }

    /// The `labels` as amounts, once each has an exposure or a duration that fits it.
    pub(in crate::logic) fn checked(
        &self,
        table: &Table,
        labels: Labels,
    ) -> Result<Labels, ObservationError> {
        let (name, purpose, labels) = match (&self.exposure, &self.duration) {
            (None, None) => return Ok(labels),
            (Some(_), Some(_)) => return Err(ObservationError::Both),
            (Some(name), None) => (name, "exposure", labels),
            (None, Some(name)) => (name, "duration", self.events(labels)?),
        };
        let spans = numbers(table, name, purpose)?;
        let amounts = labels.amounts().ok_or(ObservationError::Classes)?;
        let why = "an exposure or a duration must be a number from 0 to 1e30";
        refuse(&labels, name, why, |row| {
            !(0.0..=GREATEST).contains(&spans[row])
        })?;
        let why = "an amount with an exposure must not be negative";
        refuse(&labels, labels.target(), why, |row| amounts[row] < 0.0)?;
        if self.exposure.is_some() {
            let why = "the target is above 0, so the exposure must be too";
            refuse(&labels, name, why, |row| {
                amounts[row] > 0.0 && spans[row] == 0.0
            })?;
        }
        Ok(labels)
    }

    /// 1 for each row whose event came, and 0 for the others.
    fn events(&self, labels: Labels) -> Result<Labels, ObservationError> {
        let labels = labels.into_classes();
        let is_event = |class: &String| match &self.event {
            Some(event) => Ok(spelling::key(class) == spelling::key(event)
                || spelling::truth(class).is_some_and(|own| spelling::truth(event) == Some(own))),
            None => {
                spelling::truth(class).ok_or_else(|| ObservationError::UnclearEvent(class.clone()))
            }
        };
        let events: Vec<bool> = labels.classes().iter().map(is_event).try_collect()?;
        let event = |&code: &u32| events.get(code as usize).map_or(f64::NAN, |&it| it.into());
        let events = labels.codes().iter().map(event).collect();
        Ok(labels.with_amounts(events))
    }
}
