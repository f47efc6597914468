//! The values and labels of rows, borrowed or owned.

use std::borrow::Cow;
use std::fmt::Debug;
use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::feature::{Literal, MAX_LEVELS, Test};
use super::loss::Label;
use super::ordered::Ordered;
use super::space::{Attribute, Space};
use super::thinning::Thinning;
use crate::RowSet;

/// The values of one attribute, for each row.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// Numbers. NaN is unknown.
    Ordered(&'a [f64]),
    /// Numbers that are worked out from others whenever they are needed, and so take no memory.
    Derived(&'a [f64], &'a dyn Derive),
    /// Codes, and the level that each code stands for. A code beyond `levels` is unknown.
    Nominal {
        /// For each row, an index into `levels`.
        codes: &'a [u32],
        /// A level beyond those that the attribute names is "some other".
        levels: &'a [u8],
    },
}

/// How the numbers of an attribute follow from those of a column.
pub trait Derive: Debug + Sync {
    /// The attribute's number for this one of the column. NaN is unknown.
    fn derive(&self, number: f64) -> f64;
}

impl<'a> Values<'a> {
    /// Those of some `rows`.
    pub(super) fn of(self, rows: Range<usize>) -> Self {
        match self {
            Self::Ordered(numbers) => Self::Ordered(&numbers[rows]),
            Self::Derived(numbers, how) => Self::Derived(&numbers[rows], how),
            Self::Nominal { codes, levels } => Self::Nominal {
                codes: &codes[rows],
                levels,
            },
        }
    }

    /// The number of each row of an ordered attribute.
    pub(super) fn numbers(self) -> Cow<'a, [f64]> {
        match self {
            Self::Ordered(numbers) => numbers.into(),
            Self::Derived(numbers, how) => numbers.iter().map(|&x| how.derive(x)).collect(),
            Self::Nominal { .. } => panic!("an ordered attribute was given levels"),
        }
    }
}

/// The rows that are held in one place, borrowed from their owner.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// The values of each attribute.
    pub values: &'a [Values<'a>],
    /// The rows that take part.
    pub rows: &'a RowSet,
    /// The label of each of those.
    pub label: &'a (dyn Fn(usize) -> Label + Sync),
    /// The number of rows that take part in earlier places.
    pub earlier: u64,
}

impl Part<'_> {
    /// A copy of the rows that `thinning` takes.
    pub fn excerpt(&self, thinning: Thinning) -> Table {
        self.copy(thinning.of(self.rows.iter().zip(self.earlier..)))
    }

    /// A copy of these rows, each given with its place among all.
    fn copy(&self, rows: impl Iterator<Item = (usize, u64)>) -> Table {
        let (rows, places): (Vec<usize>, Vec<u64>) = rows.unzip();
        let column = |values: &Values<'_>| match *values {
            Values::Ordered(numbers) => {
                Column::Ordered(rows.iter().map(|&row| numbers[row]).collect())
            }
            Values::Derived(numbers, how) => {
                Column::Ordered(rows.iter().map(|&row| how.derive(numbers[row])).collect())
            }
            Values::Nominal { codes, levels } => {
                let level = |&row: &usize| match levels.get(codes[row] as usize) {
                    Some(&level) => u32::from(level).min(MAX_LEVELS as u32),
                    None => Column::UNKNOWN,
                };
                Column::Nominal(rows.iter().map(level).collect())
            }
        };
        Table {
            columns: self.values.iter().map(column).collect(),
            labels: rows.iter().map(|&row| (self.label)(row)).collect(),
            places,
        }
    }
}

/// The values of one attribute of a [`Table`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Column {
    /// Numbers. NaN is unknown.
    Ordered(Vec<f64>),
    /// Levels below [`MAX_LEVELS`], that number itself for "some other", or [`Column::UNKNOWN`].
    Nominal(Vec<u32>),
}

impl Column {
    /// The level of a row that has none.
    pub const UNKNOWN: u32 = u32::MAX;

    pub(super) fn rows(&self) -> usize {
        match self {
            Self::Ordered(numbers) => numbers.len(),
            Self::Nominal(codes) => codes.len(),
        }
    }

    pub(super) fn values(&self) -> Values<'_> {
        static LEVELS: LazyLock<Vec<u8>> = LazyLock::new(|| (0..=MAX_LEVELS as u8).collect());
        match self {
            Self::Ordered(numbers) => Values::Ordered(numbers),
            Self::Nominal(codes) => Values::Nominal {
                codes,
                levels: &LEVELS,
            },
        }
    }

    fn attribute(&self) -> Attribute {
        match self {
            Self::Ordered(numbers) => {
                let has_unknown = numbers.iter().any(|number| number.is_nan());
                let ordered = Ordered::new(numbers.clone(), has_unknown);
                Attribute::Ordered(ordered.unwrap_or_default())
            }
            Self::Nominal(codes) => {
                let named = codes.iter().filter(|&&code| code < MAX_LEVELS as u32);
                Attribute::Nominal {
                    levels: named.max().map_or(1, |&last| last as usize + 1),
                    has_other: codes.contains(&(MAX_LEVELS as u32)),
                    has_unknown: codes.contains(&Self::UNKNOWN),
                }
            }
        }
    }
}

/// Labelled rows, with a column for each attribute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    columns: Vec<Column>,
    labels: Vec<Label>,
    /// The place of each row among all rows, of which these may be an excerpt.
    places: Vec<u64>,
}

impl Table {
    /// A table of these columns.
    ///
    /// # Panics
    ///
    /// Unless each has one value for each label, and only the levels that a [`Column`] may have.
    pub fn new(columns: Vec<Column>, labels: Vec<Label>) -> Self {
        let is_level = |&code: &u32| code <= MAX_LEVELS as u32 || code == Column::UNKNOWN;
        for (index, column) in columns.iter().enumerate() {
            let has_levels = !matches!(column, Column::Nominal(own) if !own.iter().all(is_level));
            assert!(has_levels, "column {index} has too many levels");
            let is_whole = column.rows() == labels.len();
            assert!(is_whole, "column {index} needs one value for each label");
        }
        Self {
            columns,
            places: (0..labels.len() as u64).collect(),
            labels,
        }
    }

    /// The space whose attributes are its columns.
    pub fn space(&self) -> Space {
        Space::new(self.columns.iter().map(Column::attribute).collect())
    }

    /// Its columns.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The values of each attribute.
    pub fn values(&self) -> Vec<Values<'_>> {
        self.columns.iter().map(Column::values).collect()
    }

    /// The label of each row.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// These rows, and then the `later` ones. `None` if their columns differ.
    pub fn followed_by(mut self, later: Self) -> Option<Self> {
        (self.columns.len() == later.columns.len()).then_some(())?;
        for columns in self.columns.iter_mut().zip(later.columns) {
            match columns {
                (Column::Ordered(own), Column::Ordered(later)) => own.extend(later),
                (Column::Nominal(own), Column::Nominal(later)) => own.extend(later),
                _ => return None,
            }
        }
        self.labels.extend(later.labels);
        self.places.extend(later.places);
        Some(self)
    }

    /// A copy of the rows that `thinning` takes.
    pub(super) fn excerpt(&self, thinning: Thinning) -> Self {
        self.as_part(|part| part.copy(thinning.of(self.places.iter().copied().enumerate())))
    }

    /// Calls `work` with all its rows as one part.
    pub(super) fn as_part<T>(&self, work: impl FnOnce(Part<'_>) -> T) -> T {
        work(Part {
            values: &self.values(),
            rows: &RowSet::full(self.labels.len()),
            label: &|row| self.labels[row],
            earlier: 0,
        })
    }
}

impl Literal {
    /// The rows for which it holds, given the values of each attribute.
    pub fn rows(self, values: &[Values<'_>]) -> RowSet {
        self.rows_of(values[self.attribute])
    }

    pub(super) fn rows_of(self, values: Values<'_>) -> RowSet {
        let passing = match (self.test, values) {
            (Test::In(set), Values::Nominal { codes, levels }) => {
                RowSet::from_values(codes, |code| {
                    let level = levels.get(code as usize);
                    let bit = level.map_or(0, |&level| 1 + level.min(MAX_LEVELS as u8));
                    set >> bit & 1 == 1
                })
            }
            (_, Values::Nominal { codes, .. }) => RowSet::empty(codes.len()),
            (Test::Above(cut), _) => RowSet::from_values(&values.numbers(), |x| x > cut.value),
            (Test::AtMost(cut), _) => RowSet::from_values(&values.numbers(), |x| x <= cut.value),
            (Test::In(_), _) => RowSet::from_values(&values.numbers(), f64::is_nan),
        };
        if self.negated { !&passing } else { passing }
    }
}
