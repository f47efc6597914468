//! What a derived reading must say of itself.

use crate::logic::data::table::columns::{Categories, Kind, Meaning, Values};

/// A value that is derived from the cell `x` of a column, and perhaps the cell `y` of a second.
///
/// Cells come as their columns' meanings say, so a date is seconds since 1970 in every language.
/// Where one is empty the value is empty too, and no method has to see to that.
pub(in crate::logic) trait Derivation {
    /// The word that rules put before the column's name.
    fn function(&self) -> &'static str;

    /// What rules write after the column's name, between the brackets.
    fn arguments(&self) -> Vec<String> {
        Vec::new()
    }

    /// What the column of `x` holds.
    fn source(&self) -> (Kind, Meaning);

    /// The name of the column of `y` and what its numbers mean, if there is one.
    fn second(&self) -> Option<(&str, Meaning)> {
        None
    }

    /// The value, or NaN if there is none. Without a second column, `y` is NaN.
    fn number(&self, x: f64, y: f64) -> f64;

    /// [`Derivation::number`] as an expression in `x` and `y` that SQLite, DuckDB and PostgreSQL
    /// all run. The cells and the result are FLOAT8, and null stands for NaN.
    fn sql(&self) -> String;

    /// [`Derivation::number`] as a Python expression in `x` and `y`. It may use `math` and
    /// `datetime`.
    fn python(&self) -> String;

    /// If the values are categories, their names. A number is then a place among these.
    fn names(&self) -> Option<&'static [&'static str]> {
        None
    }

    /// Whether the value never falls as `x` grows.
    fn keeps_order(&self) -> bool {
        false
    }

    /// A value as people write it, unless that is as a number.
    fn show(&self, _number: f64) -> Option<String> {
        None
    }

    /// The value that [`Derivation::show`] writes as this text.
    fn parse(&self, _text: &str) -> Option<f64> {
        None
    }

    /// Whether the values are numbers or categories.
    fn kind(&self) -> Kind {
        self.names().map_or(Kind::Numeric, |_| Kind::Categorical)
    }

    /// The values of a whole column.
    fn values(&self, xs: &Values, ys: Option<&Values>) -> Values {
        let number = |row: usize| {
            let (x, y) = (xs.cell(row).number(), ys.map(|ys| ys.cell(row).number()));
            match x.is_nan() || y.is_some_and(f64::is_nan) {
                true => f64::NAN,
                false => self.number(x, y.unwrap_or(f64::NAN)),
            }
        };
        let numbers = (0..xs.rows()).map(number);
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
