//! The seasons of a time that is written as a number.

use serde::{Deserialize, Serialize};

use super::derivation::Derivation;
use crate::logic::data::table::columns::{Kind, Meaning};
use crate::logic::data::table::time::MONTHS;

const QUARTERS: [&str; 4] = ["Q1", "Q2", "Q3", "Q4"];
/// A longer cycle is a number, since a curve over it is shorter than a list.
const PLACES: [&str; 24] = [
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15", "16",
    "17", "18", "19", "20", "21", "22", "23",
];

/// The place of a number in something that comes round again, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cycle {
    /// `cycle(day, 7)`: what is left of a counter after whole rounds of this length.
    Every(std::num::NonZeroU16),
    /// `season(year, 12)`: which of this many parts of a whole a decimal falls in.
    Parts(std::num::NonZeroU16),
}

impl Cycle {
    /// The places in one unit of the column, and in one round.
    pub(in crate::logic) fn places(self) -> (u16, u16) {
        match self {
            Self::Every(length) => (1, length.get()),
            Self::Parts(parts) => (parts.get(), parts.get()),
        }
    }
}

// A month is written as its start, rounded either way, or as its middle. A quarter of a place more
// puts all those within it.
impl Derivation for Cycle {
    fn function(&self) -> &'static str {
        match self {
            Self::Every(_) => "cycle",
            Self::Parts(_) => "season",
        }
    }

    fn arguments(&self) -> Vec<String> {
        vec![self.places().1.to_string()]
    }

    fn source(&self) -> (Kind, Meaning) {
        (Kind::Numeric, Meaning::Plain)
    }

    fn number(&self, x: f64) -> f64 {
        let (per_unit, length) = self.places();
        (x * f64::from(per_unit) + 0.25)
            .floor()
            .rem_euclid(length.into())
    }

    fn sql(&self) -> String {
        let (per_unit, length) = self.places();
        let count = format!("FLOOR(x * {per_unit} + 0.25)");
        format!("{count} - {length} * FLOOR({count} / {length}.0)")
    }

    fn python(&self) -> String {
        let (per_unit, length) = self.places();
        format!("(x * {per_unit} + 0.25) // 1 % {length}")
    }

    fn names(&self) -> Option<&'static [&'static str]> {
        match self.places() {
            (12, _) => Some(&MONTHS),
            (4, _) => Some(&QUARTERS),
            (_, length) => PLACES.get(..length.into()),
        }
    }
}
