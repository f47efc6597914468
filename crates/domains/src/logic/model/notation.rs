//! How the table that a model was learned from wrote its cells.

use std::collections::{BTreeMap, BTreeSet};

use itertools::chain;
use serde::{Deserialize, Serialize};

/// How to read a date such as `01/02/2024`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    /// The first of February.
    DayFirst,
    /// The second of January.
    MonthFirst,
    /// `01/02/24` is the 24th of February 2001.
    YearFirst,
}

impl DateOrder {
    pub(in crate::logic) const ALL: [Self; 3] = [Self::DayFirst, Self::MonthFirst, Self::YearFirst];

    /// `day first`, `month first` or `year first`.
    pub fn words(self) -> &'static str {
        match self {
            Self::DayFirst => "day first",
            Self::MonthFirst => "month first",
            Self::YearFirst => "year first",
        }
    }
}

/// How the table that a model was learned from wrote its cells. New rows are read in the same way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notation {
    /// The words for an empty cell besides a blank, if they were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<Vec<String>>,
    /// Whether `1,234` is a little more than one, and `1.234` is over a thousand.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub decimal_comma: bool,
    /// By the name of their column, the units or currency signs that stood beside numbers.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub units: BTreeMap<String, String>,
    /// The columns that had numbers such as `$5` or `1,200`, which a query must take apart.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub ornate: BTreeSet<String>,
    /// By the name of their column, the headers that had padding, which a database keeps.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// How it wrote dates such as `01/02/2024`, if it had any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dates: Option<DateOrder>,
}

impl Notation {
    /// A blank, and the other words for an empty cell.
    pub(in crate::logic) fn empty_words(&self) -> impl Iterator<Item = &str> {
        let others = self.missing.iter().flatten().map(String::as_str);
        chain!([""], others.filter(|word| !word.is_empty()))
    }

    /// The numbers, such as -999, that stand for an empty cell.
    pub(in crate::logic) fn sentinels(&self) -> impl Iterator<Item = f64> {
        let numbers = self.empty_words().filter_map(|word| word.parse().ok());
        numbers.filter(|number: &f64| number.is_finite())
    }
}
