//! How the values that rules test come from the cells of a column.
//!
//! Some readings take a cell as it is: a number, a text, a date. The others derive a value from
//! that, and each of those is a [`Derivation`] in a file of its own, which computes it, names it and
//! writes it in SQL and Python. Prediction, rules as text and both exports know only that trait.
//!
//! To add one, write the file, add a variant to [`Reading`] with its arm in
//! [`Reading::derivation`], and list its name in [`CALLS`].

mod calendar;
mod cycle;
mod derivation;

use std::borrow::Cow;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use self::calendar::Part;
pub use self::cycle::Cycle;
use self::derivation::Derivation;
use super::columns::{Cell, Kind, Meaning};
use super::{spelling, time};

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
    /// The day of the week of a date, as one of the [weekdays](time::WEEKDAYS).
    Weekday,
    /// The month of a date, as one of the [months](time::MONTHS).
    Month,
    /// The day of the month of a date, from 1.
    Day,
    /// The hour of a moment, from 0 to 23.
    Hour,
    /// The time of day of a moment, in seconds since midnight.
    Clock,
    /// The season of a time that is written as a number.
    Cycle(Cycle),
    /// A whole number as the name of a category.
    Code,
    /// A text of digits, such as `007`, as a number.
    Amount,
    /// The place of a text among these, from 0. Any other text is an empty cell.
    Rank(Vec<String>),
    /// A free text, of which rules ask whether it [has](crate::logic::Test::Has) some words.
    Words,
}

/// Makes a reading from what follows the column's name in a call, if that suits it.
type Call = fn(&[String]) -> Option<Reading>;

/// The functions that rules may call, such as `weekday(left)`.
const CALLS: &[(&str, Call)] = &[
    ("weekday", |_| Some(Reading::Weekday)),
    ("month", |_| Some(Reading::Month)),
    ("day", |_| Some(Reading::Day)),
    ("hour", |_| Some(Reading::Hour)),
    ("time", |_| Some(Reading::Clock)),
    ("cycle", |it| {
        Some(Reading::Cycle(Cycle::Every(it.first()?.parse().ok()?)))
    }),
    ("season", |it| {
        Some(Reading::Cycle(Cycle::Parts(it.first()?.parse().ok()?)))
    }),
];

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

    /// How it derives its values, unless it takes the cells as they are.
    pub(in crate::logic) fn derivation(&self) -> Option<&dyn Derivation> {
        use Reading::*;
        Some(match self {
            Plain | Exact | Truth | Time | TimeOfDay | Duration | Code | Amount | Rank(_)
            | Words => {
                return None;
            }
            Weekday => &Part::Weekday,
            Month => &Part::Month,
            Day => &Part::Day,
            Hour => &Part::Hour,
            Clock => &Part::Clock,
            Cycle(cycle) => cycle,
        })
    }

    /// The names of the functions that rules may call.
    pub(in crate::logic) fn functions() -> impl Iterator<Item = &'static str> {
        CALLS.iter().map(|call| call.0)
    }

    /// The reading that rules write as `function(column, arguments…)`, if there is one.
    pub(in crate::logic) fn called(function: &str, arguments: &[String]) -> Option<Self> {
        let (_, make) = CALLS.iter().find(|call| call.0 == function)?;
        make(arguments).filter(|made| made.arguments().len() == arguments.len())
    }

    /// The word that rules put before the column's name, if the reading derives a value.
    pub fn function(&self) -> Option<&'static str> {
        self.derivation().map(Derivation::function)
    }

    /// What rules write after the column's name, between the brackets of its function.
    pub(in crate::logic) fn arguments(&self) -> Vec<String> {
        self.derivation().map_or(Vec::new(), Derivation::arguments)
    }

    /// What it gives. A plain reading gives what the column holds.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            _ if let Some(derived) = self.derivation() => Some(derived.kind()),
            Self::Plain => None,
            Self::Exact | Self::Truth | Self::Code | Self::Words => Some(Kind::Categorical),
            _ => Some(Kind::Numeric),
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

    /// One of its numbers as people write it, unless that is as a number.
    pub fn show(&self, number: f64) -> Option<String> {
        match self {
            Self::Time => time::show_moment(number),
            Self::TimeOfDay => time::show_time_of_day(number),
            Self::Duration => time::show_duration(number),
            Self::Rank(levels) if number >= 0.0 && number.fract() == 0.0 => {
                levels.get(number as usize).cloned()
            }
            _ => self.derivation()?.show(number),
        }
    }

    /// The number that [`Reading::show`] writes as `text`.
    pub fn parse(&self, text: &str) -> Option<f64> {
        match self {
            Self::Time => time::parse_moment(text),
            Self::TimeOfDay => time::parse_time_of_day(text),
            Self::Duration => time::parse_duration(text),
            Self::Rank(levels) => Some(levels.iter().position(|level| level == text)? as f64),
            _ => self.derivation()?.parse(text),
        }
    }

    /// What it derives from one `number` of its column, such as the weekday of so many seconds
    /// after 1970. A reading that derives nothing gives the number.
    pub fn part(&self, number: f64) -> Cell<'static> {
        let derived = self.derivation();
        let number = derived.map_or(number, |derived| derived.number(number));
        match derived.and_then(Derivation::names) {
            _ if number.is_nan() => Cell::Missing,
            Some(names) => Cell::Text(names[number as usize]),
            None => Cell::Number(number),
        }
    }
}

impl Meaning {
    /// The reading that takes such a column as it is.
    pub fn reading(self) -> Reading {
        match self {
            Self::Time => Reading::Time,
            Self::TimeOfDay => Reading::TimeOfDay,
            Self::Duration => Reading::Duration,
            Self::Words => Reading::Words,
            Self::Plain | Self::Undeclared | Self::Ordered | Self::Labels => Reading::Plain,
        }
    }
}

impl mdl_select::rules::Derive for Reading {
    fn derive(&self, number: f64) -> f64 {
        self.derivation()
            .map_or(number, |derived| derived.number(number))
    }
}
