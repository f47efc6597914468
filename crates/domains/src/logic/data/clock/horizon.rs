//! How far ahead a promise reaches, as people write it.

use std::str::FromStr;

use jiff::{Span, SpanRelativeTo};
use serde::{Deserialize, Serialize};

use super::tuning::YEARS;
use super::{Clock, Unit};
use crate::figures::counted;
use crate::logic::data::table::time::{PERIODS, YEAR, seconds};
use crate::logic::data::table::{Field, Reading};
use crate::logic::data::units::names::Named;

/// How far beyond the latest row the bounds of a table in time must hold.
///
/// ```
/// use domains::logic::Horizon;
///
/// assert_eq!("12".parse(), Ok(Horizon::Steps(12)));
/// assert_eq!("2 days".parse(), Ok(Horizon::Seconds(172_800)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Horizon {
    /// So many of the table's own steps: months in a monthly table, and rows in one with no time.
    Steps(u64),
    /// A length of time, for a table that has dates or years.
    Seconds(u64),
}

/// Why a horizon cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HorizonError {
    /// The text is no horizon.
    #[error(
        "the horizon {0:?} must be a length of time such as 90d, 6 months or 2y, or a whole number of the table's steps"
    )]
    Unreadable(String),
    /// The table's time has no calendar.
    #[error(
        "the table has no dates or years, so the horizon must be a number of its steps, such as 12"
    )]
    NoCalendar,
    /// The rows are not validated on later ones.
    #[error(
        "a horizon is for rows that are tested on later ones, and these are not; name their time, and no group"
    )]
    NoTime,
}

impl FromStr for Horizon {
    type Err = HorizonError;

    fn from_str(text: &str) -> Result<Self, HorizonError> {
        let length = || {
            let span: Span = text.trim().parse().ok()?;
            let months = 12.0 * f64::from(span.get_years()) + f64::from(span.get_months());
            let rest = span
                .years(0)
                .months(0)
                .to_duration(SpanRelativeTo::days_are_24_hours());
            Some(Self::Seconds(
                (months * YEAR / 12.0 + seconds(rest.ok()?)) as u64,
            ))
        };
        let horizon = text.trim().parse().ok().map(Self::Steps).or_else(length);
        let ahead = horizon.filter(|it| !matches!(it, Self::Steps(0) | Self::Seconds(0)));
        ahead.ok_or_else(|| HorizonError::Unreadable(text.into()))
    }
}

impl Clock {
    /// The same clock, whose bounds reach as far as was asked, and at least one step.
    pub fn reaching(self, horizon: Option<Horizon>) -> Result<Self, HorizonError> {
        let asked = match horizon {
            None => return Ok(self),
            Some(Horizon::Steps(steps)) => steps as f64 * self.step,
            Some(Horizon::Seconds(seconds)) => {
                seconds as f64 * self.year().ok_or(HorizonError::NoCalendar)? / YEAR
            }
        };
        Ok(Self {
            asked: Some(asked.max(self.step)),
            ..self
        })
    }

    /// The longest unit of the calendar that a `length` of time has two of, with its own length.
    /// Without a calendar it is the table's step.
    fn unit_for(&self, length: f64) -> (&'static str, f64) {
        let Some(year) = self.year() else {
            return (self.column.as_ref().map_or("row", |_| "step"), self.step);
        };
        let mut units = PERIODS
            .into_iter()
            .map(|(name, own)| (name, own * year / YEAR));
        let fitting = units.find(|&(_, own)| length >= 1.99 * own || self.step >= 0.99 * own);
        fitting.unwrap_or(("second", year / YEAR))
    }

    /// The round length for which a trend over this `span` is stated.
    pub fn period(&self, span: f64) -> f64 {
        match self.unit {
            Unit::Seconds => self.unit_for(span).1,
            Unit::Years => 1.0,
            Unit::Count => 10f64.powi((span / 10.0).log10().floor() as i32),
        }
    }

    /// A `length` of time in words, such as `18 months` or `5.3 years`.
    pub fn length_in_words(&self, length: f64) -> String {
        let (unit, own) = self.unit_for(length);
        match (10.0 * length / own).round() / 10.0 {
            count if count >= 20.0 || count.fract() == 0.0 => counted(count.round() as u64, unit),
            count => format!("{count} {unit}s"),
        }
    }

    /// A `time` as people write it.
    pub fn moment_in_words(&self, time: f64) -> String {
        match self.unit {
            Unit::Seconds => Reading::Time.show(self.on_column(time)).unwrap_or_default(),
            Unit::Years | Unit::Count => ((100.0 * time).round() / 100.0).to_string(),
        }
    }
}

impl Field {
    /// What people call a `length` of this column near a `number` of it, if it is a time.
    pub(in crate::logic) fn period_name(&self, length: f64, number: f64) -> Option<&'static str> {
        let seconds = match self.reading {
            Reading::Time => length,
            Reading::Plain if Named::of(&self.name) == Named::Time && YEARS.contains(&number) => {
                length * YEAR
            }
            _ => return None,
        };
        PERIODS
            .into_iter()
            .find(|period| period.1 == seconds)
            .map(|period| period.0)
    }
}
