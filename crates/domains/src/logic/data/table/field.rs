//! The ways in which rules read a column.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::time::{self, DAY, HOUR, MONTHS, WEEKDAYS};
use super::{Categories, Cell, Kind, Meaning, Table, Values, spelling};

/// A column as a model reads it. A model may read one column in several ways.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Field {
    /// The name of the column in the header.
    pub name: String,
    /// What the rules' tests see: numbers or texts.
    pub kind: Kind,
    /// How those come from the column's cells.
    #[serde(default, skip_serializing_if = "Reading::is_plain")]
    pub reading: Reading,
}

/// How the values that rules test come from the cells of a column.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    /// Numbers as they are, or texts in any [spelling](spelling::key).
    #[default]
    Plain,
    /// Texts exactly as typed, since the column holds different values such as `a` and `A`.
    Exact,
    /// Texts in any spelling, where all the words for one [truth](spelling::truth) are one value.
    Truth,
    /// A date or a moment, in seconds since 1970 on the wall clock.
    Time,
    /// A time of day, in seconds since midnight.
    TimeOfDay,
    /// A length of time, in seconds.
    Duration,
    /// The day of the week of a date, as one of the [`WEEKDAYS`].
    Weekday,
    /// The month of a date, as one of the [`MONTHS`].
    Month,
    /// The day of the month of a date, from 1.
    Day,
    /// The hour of a moment, from 0 to 23.
    Hour,
    /// The time of day of a moment, in seconds since midnight.
    Clock,
    /// A whole number as the name of a category.
    Code,
    /// A text of digits, such as `007`, as a number.
    Amount,
    /// The place of a text among these, from 0. Any other text is an empty cell.
    Rank(Vec<String>),
}

/// Why a table does not fit a model's field.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    /// The table has no column of that name.
    #[error("the model needs a column {0:?}, which the table does not have")]
    NoColumn(String),
    /// The column holds something else than it did when the model was learned.
    #[error("the model reads column {column:?} as {wanted}, but it holds {found}")]
    Kind {
        /// The name of the column.
        column: String,
        /// What the model reads, such as "dates".
        wanted: &'static str,
        /// What the table holds.
        found: &'static str,
    },
}

impl Field {
    /// A column of numbers or texts, read plainly.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self {
            name: name.into(),
            kind,
            reading: Reading::Plain,
        }
    }

    /// The same column, read in this way.
    pub fn read_as(&self, reading: Reading) -> Self {
        Self {
            name: self.name.clone(),
            kind: reading.kind().unwrap_or(self.kind),
            reading,
        }
    }

    /// What rules call it: `left`, or `weekday(left)`.
    pub fn label(&self) -> Cow<'_, str> {
        match self.reading.function() {
            Some(function) => format!("{function}({})", self.name).into(),
            None => self.name.as_str().into(),
        }
    }

    /// What the column itself holds.
    pub fn source(&self) -> (Kind, Meaning) {
        use Reading::*;
        match self.reading {
            Plain | Exact | Truth => (self.kind, Meaning::Plain),
            Time | Weekday | Month | Day | Hour | Clock => (Kind::Numeric, Meaning::Time),
            TimeOfDay => (Kind::Numeric, Meaning::TimeOfDay),
            Duration => (Kind::Numeric, Meaning::Duration),
            Code => (Kind::Numeric, Meaning::Plain),
            Amount | Rank(_) => (Kind::Categorical, Meaning::Plain),
        }
    }
}

impl Reading {
    /// The parts of a date or a moment that rules may speak of.
    pub const PARTS: [Self; 5] = [
        Self::Weekday,
        Self::Month,
        Self::Day,
        Self::Hour,
        Self::Clock,
    ];

    /// Whether it is [`Reading::Plain`].
    pub fn is_plain(&self) -> bool {
        *self == Self::Plain
    }

    /// What it gives. A plain reading gives what the column holds.
    pub fn kind(&self) -> Option<Kind> {
        use Reading::*;
        match self {
            Plain => None,
            Exact | Truth | Weekday | Month | Code => Some(Kind::Categorical),
            Time | TimeOfDay | Duration | Day | Hour | Clock | Amount | Rank(_) => {
                Some(Kind::Numeric)
            }
        }
    }

    /// The most lenient reading of a column that keeps all these different `texts` apart.
    pub fn of_texts<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> Self {
        let keeps_apart = |reading: &Self| {
            let mut keys = HashSet::default();
            texts.clone().all(|text| keys.insert(reading.key(text)))
        };
        let truths = texts.clone().all(|text| spelling::truth(text).is_some());
        let lenient = truths.then_some(Self::Truth).into_iter();
        (lenient.chain([Self::Plain]).find(keeps_apart)).unwrap_or(Self::Exact)
    }

    /// As [`Reading::of_texts`], where only the texts that the rules name are known. Short words
    /// are read exactly, since `a` or `hid` may have had an `A` or a `hId` beside it.
    pub fn of_named<'a>(named: impl IntoIterator<Item = &'a str>) -> Self {
        let named: HashSet<&str> = named.into_iter().collect();
        let is_short =
            |text: &&str| text.len() <= 3 && text.is_ascii() && text.contains(char::is_alphabetic);
        let is_letter = |text: &&str| text.len() == 1 && is_short(text);
        match Self::of_texts(named.iter().copied()) {
            Self::Truth if named.iter().any(is_letter) => Self::Exact,
            Self::Plain if named.iter().any(is_short) => Self::Exact,
            reading => reading,
        }
    }

    /// A cell is the text of a rule if their keys are equal.
    pub fn key<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self {
            Self::Exact => text.into(),
            Self::Truth if let Some(truth) = spelling::truth(text) => {
                spelling::TRUTHS[usize::from(truth)][0].into()
            }
            _ => spelling::key(text),
        }
    }

    /// The word that rules put before the column's name, for a part of a date.
    pub fn function(&self) -> Option<&'static str> {
        Some(match self {
            Self::Weekday => "weekday",
            Self::Month => "month",
            Self::Day => "day",
            Self::Hour => "hour",
            Self::Clock => "time",
            _ => return None,
        })
    }

    /// One of its numbers as people write it, unless that is as a number.
    pub fn show(&self, number: f64) -> Option<String> {
        match self {
            Self::Time => time::show_moment(number),
            Self::TimeOfDay | Self::Clock => time::show_time_of_day(number),
            Self::Duration => time::show_duration(number),
            Self::Rank(levels) if number >= 0.0 && number.fract() == 0.0 => {
                levels.get(number as usize).cloned()
            }
            _ => None,
        }
    }

    /// The number that [`Reading::show`] writes as `text`.
    pub fn parse(&self, text: &str) -> Option<f64> {
        match self {
            Self::Time => time::parse_moment(text),
            Self::TimeOfDay | Self::Clock => time::parse_time_of_day(text),
            Self::Duration => time::parse_duration(text),
            Self::Rank(levels) => Some(levels.iter().position(|level| level == text)? as f64),
            _ => None,
        }
    }

    /// This part of the moment so many `seconds` after 1970. Other readings give the seconds.
    pub fn part(&self, seconds: f64) -> Cell<'static> {
        match (self.part_number(seconds), self.names()) {
            (number, _) if number.is_nan() => Cell::Missing,
            (number, Some(names)) => Cell::Text(names[number as usize]),
            (number, None) => Cell::Number(number),
        }
    }

    fn names(&self) -> Option<&'static [&'static str]> {
        match self {
            Self::Weekday => Some(&WEEKDAYS),
            Self::Month => Some(&MONTHS),
            _ => None,
        }
    }

    /// A weekday or a month is its place among the names.
    fn part_number(&self, seconds: f64) -> f64 {
        let date = |part: fn(jiff::civil::DateTime) -> i8| {
            time::wall(seconds).map_or(f64::NAN, |wall| part(wall).into())
        };
        match self {
            // 1970 began on a Thursday.
            Self::Weekday => ((seconds / DAY).floor() + 3.0).rem_euclid(7.0),
            Self::Month => date(|wall| wall.month() - 1),
            Self::Day => date(|wall| wall.day()),
            Self::Hour => (seconds / HOUR).floor().rem_euclid(24.0),
            Self::Clock => seconds - (seconds / DAY).floor() * DAY,
            _ => seconds,
        }
    }

    fn parts(&self, seconds: &[f64]) -> Values {
        let numbers = seconds.iter().map(|&seconds| self.part_number(seconds));
        let Some(names) = self.names() else {
            return Values::Numeric(numbers.collect());
        };
        let code = |place: f64| match place.is_nan() {
            true => Categories::MISSING,
            false => place as u32,
        };
        Values::Categorical(Categories {
            levels: names.iter().map(|&name| name.into()).collect(),
            codes: numbers.map(code).collect(),
        })
    }
}

impl Table {
    /// The values that the rules on `field` test, from the column of its name.
    pub fn read(&self, field: &Field) -> Result<Cow<'_, Values>, Misfit> {
        let column = self.position(&field.name);
        self.read_column(column.ok_or(Misfit::NoColumn(field.name.clone()))?, field)
    }

    /// As [`Table::read`], from the column at this position.
    ///
    /// # Panics
    ///
    /// If the table has no such column.
    pub fn read_column(&self, column: usize, field: &Field) -> Result<Cow<'_, Values>, Misfit> {
        let values = &self.columns()[column].values;
        let (found, wanted) = ((values.kind(), self.meaning(column)), field.source());
        let fits = match (found.1, wanted.1) {
            (Meaning::Time | Meaning::TimeOfDay, _) | (_, Meaning::Time | Meaning::TimeOfDay) => {
                found == wanted
            }
            // Programs turn codes into numbers, so those will do for texts.
            _ => found.0 == Kind::Numeric || wanted.0 == found.0 || field.reading == Reading::Code,
        };
        if !fits {
            // A column with no filled cell is of any kind.
            let empty =
                (values.missing() == self.rows()).then(|| Values::empty(field.kind, self.rows()));
            return empty.map(Cow::Owned).ok_or_else(|| Misfit::Kind {
                column: field.name.clone(),
                wanted: wanted.1.words(wanted.0),
                found: found.1.words(found.0),
            });
        }
        Ok(match (values, &field.reading) {
            (Values::Numeric(seconds), part) if part.function().is_some() => {
                Cow::Owned(part.parts(seconds))
            }
            (Values::Numeric(numbers), Reading::Rank(levels)) => {
                Cow::Owned(ranks(&Categories::from_numbers(numbers), levels))
            }
            (Values::Numeric(numbers), _) if field.kind == Kind::Categorical => {
                Cow::Owned(Values::Categorical(Categories::from_numbers(numbers)))
            }
            (Values::Categorical(texts), Reading::Rank(levels)) => Cow::Owned(ranks(texts, levels)),
            (Values::Categorical(texts), Reading::Amount) => {
                let amount = |text: &str| spelling::whole(text)?.parse().ok();
                Cow::Owned(Values::Numeric(texts.numbers(amount)))
            }
            _ => Cow::Borrowed(values),
        })
    }
}

fn ranks(texts: &Categories, levels: &[String]) -> Values {
    let reading = Reading::of_texts(levels.iter().map(String::as_str));
    let keys = levels.iter().map(|level| reading.key(level));
    let places: HashMap<_, u32> = keys.zip(0..).collect();
    Values::Numeric(texts.numbers(|text| Some(f64::from(*places.get(&*reading.key(text))?))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::Column;

    fn table(values: Values, meaning: Meaning) -> Table {
        let (rows, name) = (values.rows(), "x".into());
        let table = Table::new(rows, vec![Column { name, values }]).unwrap();
        table.with_meaning(0, meaning)
    }

    fn field(reading: Reading) -> Field {
        Field::new("x", Kind::Numeric).read_as(reading)
    }

    #[test]
    fn the_parts_of_a_moment_are_those_of_the_calendar() {
        // The moon landing, on a Sunday before 1970.
        let landing = Reading::Time.parse("1969-07-20 20:17").unwrap();
        let moments = table(Values::Numeric(vec![landing, f64::NAN]), Meaning::Time);
        let expected = [
            Cell::Text("Sun"),
            Cell::Text("Jul"),
            Cell::Number(20.0),
            Cell::Number(20.0),
            Cell::Number(73_020.0),
        ];
        for (part, expected) in Reading::PARTS.into_iter().zip(expected) {
            assert_eq!(part.part(landing), expected);
            let values = moments.read(&field(part)).unwrap();
            assert_eq!([values.cell(0), values.cell(1)], [expected, Cell::Missing]);
        }
    }

    #[test]
    fn numbers_are_shown_as_people_write_them_and_read_back() {
        let grades = Reading::Rank(vec!["A".into(), "B".into()]);
        for (reading, number, text) in [
            (Reading::Time, 1_709_251_200.0, "2024-03-01"),
            (Reading::Time, 1_709_307_000.0, "2024-03-01 15:30"),
            (Reading::Clock, 55_820.5, "15:30:20.5"),
            (Reading::TimeOfDay, 93_600.0, "26:00"),
            (Reading::Duration, 5_400.0, "1h30m"),
            (Reading::Duration, -259_200.0, "-3d"),
            (Reading::Duration, 0.0, "0s"),
            (grades, 1.0, "B"),
        ] {
            assert_eq!(reading.show(number).unwrap(), text);
            assert_eq!(reading.parse(text), Some(number));
        }
    }

    #[test]
    fn a_reading_never_joins_two_texts_of_its_column() {
        for (texts, reading) in [
            (&["rent", "own"][..], Reading::Plain),
            (&["t", "f"], Reading::Truth),
            (&["Y", "T", "N"], Reading::Plain),
            (&["hid", "hId"], Reading::Exact),
            (&["01", "001"], Reading::Exact),
        ] {
            assert_eq!(Reading::of_texts(texts.iter().copied()), reading);
        }
    }

    #[test]
    fn plain_numbers_are_no_dates_but_will_do_for_codes() {
        let numbers = table(Values::Numeric(vec![2134.0]), Meaning::Plain);
        let misfit = numbers.read(&field(Reading::Weekday)).unwrap_err();
        assert!(
            misfit
                .to_string()
                .ends_with("as dates, but it holds numbers")
        );
        let codes = numbers.read(&Field::new("x", Kind::Categorical)).unwrap();
        assert_eq!(codes.cell(0), Cell::Text("2134"));
    }
}
