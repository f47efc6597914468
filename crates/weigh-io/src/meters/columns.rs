//! The columns that say when, where and in what weather.

use weigh::logic::spelling::truth;
use weigh::power::Conditions;
use weigh::remedy::Message;

use crate::error::quoted;
use crate::{Clock, Error, Reader, Result, Row};

/// What a column of holidays may say of an ordinary day, beside "no" in any of its spellings. Any
/// other text is the name of a holiday.
const ORDINARY: [&str; 12] = [
    "-",
    "na",
    "none",
    "no holiday",
    "not holiday",
    "non-holiday",
    "normal",
    "regular",
    "workday",
    "working day",
    "weekday",
    "weekend",
];

/// What the user says of a table of readings or of times. The time and the load are found if they
/// are not named.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// The column of timestamps, or one of dates and one of times.
    pub time: Vec<String>,
    /// The column of loads.
    pub value: Option<String>,
    /// The column that names each row's meter.
    pub meter: Option<String>,
    /// The column of outdoor temperatures.
    pub temperature: Option<String>,
    /// The column that marks holidays.
    pub holiday: Option<String>,
    /// The zone of the meters' wall clock, such as `Europe/Berlin`, for times in UTC or with an offset.
    pub time_zone: Option<String>,
}

/// Those columns in one table.
pub(super) struct FoundColumns {
    pub(super) clock: Clock,
    pub(super) value: Option<usize>,
    pub(super) meter: Option<usize>,
    pub(super) temperature: Option<usize>,
    pub(super) holiday: Option<usize>,
    /// The first code, such as -999, that stood for a temperature.
    code: Option<f64>,
}

impl FoundColumns {
    pub(super) fn find(reader: &mut Reader, columns: &Columns) -> Result<Self> {
        let place =
            |name: &Option<String>| name.as_deref().map(|name| reader.column(name)).transpose();
        let places = Self {
            value: place(&columns.value)?,
            meter: place(&columns.meter)?,
            temperature: place(&columns.temperature)?,
            holiday: place(&columns.holiday)?,
            code: None,
            clock: reader.clock(&columns.time.iter().map(String::as_str).collect::<Vec<_>>())?,
        };
        let mut taken = places.taken();
        taken.sort_unstable();
        match taken.windows(2).find(|pair| pair[0] == pair[1]) {
            None => Ok(places),
            Some(twice) => {
                let name = quoted(&reader.names()[twice[0]]);
                let why = format!(
                    "column {name} can be only one of the time, the value, the meter, the temperature and the holiday"
                );
                Err(Error::new(reader.file(), why).of_settings())
            }
        }
    }

    pub(super) fn taken(&self) -> Vec<usize> {
        let named = [self.value, self.meter, self.temperature, self.holiday];
        self.clock
            .columns()
            .into_iter()
            .chain(named.into_iter().flatten())
            .collect()
    }

    pub(super) fn conditions(&mut self, row: &Row) -> Result<Conditions> {
        let holiday = self
            .holiday
            .and_then(|column| row.text(column))
            .is_some_and(|cell| {
                truth(cell)
                    .unwrap_or_else(|| !ORDINARY.iter().any(|word| word.eq_ignore_ascii_case(cell)))
            });
        let Some(column) = self.temperature else {
            return Ok(Conditions {
                temperature: None,
                holiday,
            });
        };
        let degrees = row.number(column)?;
        let conditions =
            Conditions::new(degrees, holiday).map_err(|error| row.error(column, error))?;
        self.code = self
            .code
            .or(degrees.filter(|_| conditions.temperature.is_none()));
        Ok(conditions)
    }

    /// What the user should know about the rows so far.
    pub(super) fn note(&self) -> Option<Message> {
        Some(Message::new(format!(
            "a temperature of {} counts as missing",
            self.code?
        )))
    }
}
