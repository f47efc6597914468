//! When each row of a table happened.
//!
//! People write the time as a date, as a year with a month or a quarter beside it, as a decimal year
//! or as a counter. A [`Clock`] turns each into one number that rises with time. It is found from the
//! columns alone, and only if the rows follow it: oldest first, newest first, or series by series.

mod find;
mod horizon;
mod tuning;

use serde::{Deserialize, Serialize};

use self::tuning::{DEFAULT_HORIZON, FENCE_WIDTHS, STREAM_HORIZON};
use super::statistics::{finite, sorted};
use super::table::time::{DAY, MONTHS, YEAR};
use super::table::{Field, Kind, Reading, Table, Values};

pub use self::horizon::{Horizon, HorizonError};

/// What the numbers of a clock count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Unit {
    /// Seconds since 1970.
    Seconds,
    /// Years of the calendar.
    Years,
    /// Something that the table does not name.
    Count,
}

/// The time of a table's rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Clock {
    /// With none, the order of the rows is their time.
    column: Option<String>,
    /// Columns that place a row within its year, from 1, each with how many of them a year has.
    parts: Vec<(String, f64)>,
    unit: Unit,
    /// Other columns that only say the same time again.
    echoes: Vec<String>,
    /// The usual distance from one moment to the next.
    step: f64,
    /// How far ahead the user wants bounds to reach.
    asked: Option<f64>,
}

impl Clock {
    /// The clock of rows whose order is their time.
    pub fn of_rows() -> Self {
        Self {
            column: None,
            parts: Vec::new(),
            unit: Unit::Count,
            echoes: Vec::new(),
            step: 1.0,
            asked: None,
        }
    }

    /// The same for so many `rows` of a stream, whose model is soon replaced.
    pub fn of_stream(rows: usize) -> Self {
        Self {
            asked: Some((STREAM_HORIZON * rows as f64).max(1.0)),
            ..Self::of_rows()
        }
    }

    /// The column that holds the time, or its year.
    pub fn column(&self) -> Option<&str> {
        self.column.as_deref()
    }

    /// The columns that it reads.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.column.iter().chain(self.parts()).map(String::as_str)
    }

    /// The columns that never come round again: its own, and those that repeat it.
    pub fn running_columns(&self) -> impl Iterator<Item = &String> {
        self.column.iter().chain(&self.echoes)
    }

    /// Its column, as a model reads it.
    pub fn field(&self) -> Option<Field> {
        let field = Field::new(self.column.clone()?, Kind::Numeric);
        Some(match self.unit {
            Unit::Seconds => field.read_as(Reading::Time),
            Unit::Years | Unit::Count => field,
        })
    }

    /// The time of each row, or NaN where it is empty or absurd.
    pub fn times(&self, table: &Table) -> Vec<f64> {
        let mut times = self.column_times(table);
        for (part, per_year) in &self.parts {
            for (time, place) in times.iter_mut().zip(numbers(table, part)) {
                *time += (place - 1.0) / per_year;
            }
        }
        let known = sorted(finite(&times));
        if let [low, .., high] = known[known.len() / 20..known.len() - known.len() / 20]
            && low < high
        {
            let reach = FENCE_WIDTHS * (high - low);
            let is_absurd = |time: &&mut f64| !(low - reach..=high + reach).contains(*time);
            (times.iter_mut().filter(is_absurd)).for_each(|time| *time = f64::NAN);
        }
        times
    }

    /// As [`Clock::times`], without the parts of the year that other columns hold.
    pub fn column_times(&self, table: &Table) -> Vec<f64> {
        match &self.column {
            Some(column) => numbers(table, column),
            None => (0..table.rows()).map(|row| row as f64).collect(),
        }
    }

    /// What comes round again in it, each with the length of a round. A time that is a plain number
    /// has only the `cycle` that was found in it.
    pub fn seasons(&self, cycle: Option<&Field>) -> Vec<(Field, f64)> {
        let mut seasons = Vec::new();
        if let Some(field) = self.field().filter(|_| self.unit == Unit::Seconds) {
            let parts = [
                (Reading::Month, YEAR),
                (Reading::Weekday, 7.0 * DAY),
                (Reading::Hour, DAY),
            ];
            let finer = parts.into_iter().filter(|part| 2.0 * self.step < part.1);
            seasons.extend(finer.map(|(part, round)| (field.read_as(part), round)));
        }
        if let Some(field) = cycle
            && let Reading::Cycle(cycle) = field.reading
        {
            let (per_unit, length) = cycle.places();
            seasons.push((field.clone(), f64::from(length) / f64::from(per_unit)));
        }
        let part = self.parts().next();
        seasons.extend(part.map(|part| (Field::new(part, Kind::Categorical), 1.0)));
        seasons
    }

    /// A round number of its column that no `time` up to this one exceeds.
    pub fn on_column(&self, time: f64) -> f64 {
        let round = match self.unit {
            _ if !self.parts.is_empty() => return time.floor(),
            Unit::Seconds if self.step >= DAY => DAY,
            Unit::Seconds if self.step >= 60.0 => 60.0,
            _ if self.step >= 1.0 => 1.0,
            _ => return (time * 100.0).ceil() / 100.0,
        };
        (time / round).ceil() * round
    }

    /// How much later than the number in its column a row's time is on average.
    pub fn lag(&self) -> f64 {
        self.parts
            .last()
            .map_or(0.0, |(_, per_year)| 0.5 - 0.5 / per_year)
    }

    /// The columns that place a row within its year.
    pub fn parts(&self) -> impl Iterator<Item = &String> {
        self.parts.iter().map(|(column, _)| column)
    }

    /// The usual distance from one moment to the next.
    pub fn step(&self) -> f64 {
        self.step
    }

    /// The length of a year, if it follows the calendar.
    pub fn year(&self) -> Option<f64> {
        match self.unit {
            Unit::Seconds => Some(YEAR),
            Unit::Years => Some(1.0),
            Unit::Count => None,
        }
    }

    /// How far bounds reach beyond rows that cover this `span` of time.
    pub fn horizon(&self, span: f64) -> f64 {
        let steps = |length: f64| (length / self.step).round().max(1.0) * self.step;
        self.asked
            .unwrap_or_else(|| steps(DEFAULT_HORIZON * (span + self.step)))
    }
}

/// The numbers of a column. The name of a month or a quarter is its place in the year, from 1.
fn numbers(table: &Table, column: &str) -> Vec<f64> {
    let place = |text: &str| {
        let text = text.trim().to_lowercase();
        let is_named = |month: &&str| text.starts_with(&month.to_lowercase());
        let month = MONTHS.iter().position(is_named).map(|at| at as f64 + 1.0);
        month.or_else(|| text.trim_start_matches('q').parse().ok())
    };
    match table.named(column) {
        Some(Values::Numeric(numbers)) => numbers.clone(),
        Some(Values::Categorical(texts)) => texts.numbers(place),
        None => vec![f64::NAN; table.rows()],
    }
}
