//! A column with the way in which rules read it.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::columns::{Categories, Column, Kind, Meaning, Table, Values};
use super::reading::Reading;
use super::spelling;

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

/// Why a table does not fit a model's field.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    /// The table has no column of that name.
    #[error("the model needs a column {0:?}, which the table does not have")]
    NoColumn(String),
    /// The column of the exposure has this negative cell.
    #[error("column {0:?} has {1}, and an exposure must not be negative")]
    Exposure(String, String),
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
            Some(_) => self.spelt(str::to_owned).into(),
            None => self.name.as_str().into(),
        }
    }

    /// As [`Field::label`], with each name written by `word`.
    pub(in crate::logic) fn spelt(&self, word: impl Fn(&str) -> String) -> String {
        let mut words = vec![word(&self.name)];
        words.extend(self.reading.arguments().iter().map(|text| word(text)));
        match self.reading.function() {
            Some(function) => format!("{function}({})", words.join(", ")),
            None => words.concat(),
        }
    }

    /// What the column itself holds.
    pub fn source(&self) -> (Kind, Meaning) {
        match self.reading {
            _ if let Some(derived) = self.reading.derivation() => derived.source(),
            Reading::Time => (Kind::Numeric, Meaning::Time),
            Reading::TimeOfDay => (Kind::Numeric, Meaning::TimeOfDay),
            Reading::Duration => (Kind::Numeric, Meaning::Duration),
            Reading::Code => (Kind::Numeric, Meaning::Plain),
            Reading::Amount | Reading::Rank(_) => (Kind::Categorical, Meaning::Plain),
            _ => (self.kind, Meaning::Plain),
        }
    }

    /// Its own column, read as it is: what a derived reading starts from.
    pub(in crate::logic) fn first(&self) -> Self {
        let (kind, meaning) = self.source();
        Self::new(&self.name, kind).read_as(meaning.reading())
    }

    /// Whether its number never falls as its column grows.
    pub(in crate::logic) fn keeps_order(&self) -> bool {
        let derived = self.reading.derivation();
        self.kind == Kind::Numeric && derived.is_none_or(|derived| derived.keeps_order())
    }
}

impl Table {
    /// Each column, read as it is.
    pub fn fields(&self) -> Vec<Field> {
        let field = |(place, column): (usize, &Column)| {
            Field::new(&column.name, column.values.kind()).read_as(self.meaning(place).reading())
        };
        self.columns().iter().enumerate().map(field).collect()
    }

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
        if let Some(derived) = field.reading.derivation() {
            let xs = self.read_column(column, &field.first())?;
            return Ok(Cow::Owned(derived.values(&xs)));
        }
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
    use crate::logic::Cell;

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
