//! What a derived reading must say of itself.

use crate::logic::data::table::columns::{Categories, Kind, Meaning, Values};

/// A value that is derived from the cell `x` of a column.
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

    /// The value, or NaN if there is none.
    fn number(&self, x: f64) -> f64;

    /// [`Derivation::number`] as an expression in `x` that SQLite, DuckDB and PostgreSQL
    /// all run. The cell and the result are FLOAT8, and null stands for NaN.
    fn sql(&self) -> String;

    /// [`Derivation::number`] as a Python expression in `x`. It may use `math` and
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
    fn values(&self, xs: &Values) -> Values {
        let cells = (0..xs.rows()).map(|row| xs.cell(row).number());
        let numbers = cells.map(|x| if x.is_nan() { x } else { self.number(x) });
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
