//! Columns that say how a row was observed, and that are therefore no features.

use serde::{Deserialize, Serialize};

use super::table::spelling;
use super::units::scramble;
use crate::logic::learn::search::{Labels, LearnError};
use crate::logic::{Table, Values};

/// The greatest exposure, duration or number of cases. The search holds them in single precision.
const GREATEST: f64 = 1e30;
/// Of more cases than this, a sample is learned from. More takes memory, and hardly moves a bound.
const MOST_CASES: usize = 1_000_000;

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
    match table
        .position(name)
        .map(|column| &table.columns()[column].values)
    {
        Some(Values::Numeric(numbers)) => Ok(numbers),
        _ if table.rows() == 0 => Ok(&[]),
        _ => Err(ObservationError::NoColumn(name.into(), purpose)),
    }
}

/// Whether nearly all steps from one number to the next go the same way, as within sorted groups.
fn are_sorted(numbers: &[f64]) -> bool {
    let rises = numbers.windows(2).filter(|two| two[0] < two[1]).count();
    let falls = numbers.windows(2).filter(|two| two[0] > two[1]).count();
    rises.max(falls) > 3 * rises.min(falls)
}

fn refuse(row: Option<usize>, column: &str, why: &'static str) -> Result<(), ObservationError> {
    row.map_or(Ok(()), |row| {
        Err(ObservationError::Cell {
            row,
            column: column.into(),
            why,
        })
    })
}

impl Observation {
    /// The columns that it names.
    pub fn columns(&self) -> impl Iterator<Item = &String> {
        [&self.exposure, &self.duration, &self.counts]
            .into_iter()
            .flatten()
    }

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
            let times = self
                .duration
                .as_ref()
                .map(|name| numbers(&table, name, "duration"))
                .transpose()?;
            return Ok(match times.is_some_and(are_sorted) {
                true => shuffled(&mut (0..table.rows() as u32)),
                false => (table, labels),
            });
        };
        let counts = numbers(&table, name, "cases")?;
        let is_count = |count: f64| (0.0..=GREATEST).contains(&count) && count.fract() == 0.0;
        refuse(
            labels.trials().find(|&row| !is_count(counts[row])),
            name,
            "a number of cases must be whole, and 0 or more",
        )?;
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
        let (spans, amounts) = (
            numbers(table, name, purpose)?,
            labels.amounts().ok_or(ObservationError::Classes)?,
        );
        let first = |is_bad: &dyn Fn(usize) -> bool| labels.trials().find(|&row| is_bad(row));
        refuse(
            first(&|row| !(0.0..=GREATEST).contains(&spans[row])),
            name,
            "an exposure or a duration must be a number from 0 to 1e30",
        )?;
        refuse(
            first(&|row| amounts[row] < 0.0),
            labels.target(),
            "an amount with an exposure must not be negative",
        )?;
        if self.exposure.is_some() {
            refuse(
                first(&|row| amounts[row] > 0.0 && spans[row] == 0.0),
                name,
                "the target is above 0, so the exposure must be too",
            )?;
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
        let events: Vec<bool> = labels
            .classes()
            .iter()
            .map(is_event)
            .collect::<Result<_, _>>()?;
        let event = |&code: &u32| {
            events
                .get(code as usize)
                .map_or(f64::NAN, |&event| event.into())
        };
        let events = labels.codes().iter().map(event).collect();
        Ok(labels.with_amounts(events))
    }
}
