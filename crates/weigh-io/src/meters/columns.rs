//! The columns that say when, where and in what weather.

use itertools::Itertools;
use weigh::logic::spelling::truth;
use weigh::power::Conditions;
use weigh::remedy::Message;

use super::zone::WallClock;
use crate::error::quoted;
use crate::{Clock, Fault, Reader, Result, Row};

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
    pub(super) wall: WallClock,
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
        let places = Self {
            wall: WallClock::new(columns.time_zone.as_deref())?,
            value: reader.column_if(&columns.value)?,
            meter: reader.column_if(&columns.meter)?,
            temperature: reader.column_if(&columns.temperature)?,
            holiday: reader.column_if(&columns.holiday)?,
            code: None,
            clock: reader.clock(&columns.time.iter().map(String::as_str).collect_vec())?,
        };
        let Some(twice) = places.taken().into_iter().duplicates().min() else {
            return Ok(places);
        };
        let parts = "the time, the value, the meter, the temperature and the holiday";
        let why = format!(
            "column {} can be only one of {parts}",
            quoted(&reader.names()[twice])
        );
        Err(reader.error(why).blaming(Fault::Settings))
    }

    pub(super) fn taken(&self) -> Vec<usize> {
        let named = [self.value, self.meter, self.temperature, self.holiday];
        (named.into_iter().flatten().chain(self.clock.columns())).collect()
    }

    pub(super) fn conditions(&mut self, row: &Row) -> Result<Conditions> {
        let is_named = |cell: &str| !ORDINARY.iter().any(|word| word.eq_ignore_ascii_case(cell));
        let holiday = self.holiday.and_then(|column| row.text(column));
        let holiday = holiday.is_some_and(|cell| truth(cell).unwrap_or_else(|| is_named(cell)));
        let column = self.temperature;
        let degrees = column.map_or(Ok(None), |column| row.number(column))?;
        let conditions = Conditions::new(degrees, holiday)
            .map_err(|error| row.error(column.unwrap_or_default(), error))?;
        self.code = self
            .code
            .or(degrees.filter(|_| conditions.temperature.is_none()));
        Ok(conditions)
    }

    /// What the user should know about the temperatures so far.
    pub(super) fn note(&self) -> Option<Message> {
        let note = format!("a temperature of {} counts as missing", self.code?);
        Some(Message::new(note))
    }
}
