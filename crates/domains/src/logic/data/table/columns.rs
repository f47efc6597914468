//! Typed columns.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::far_codes::far_codes;
use super::limits::LONG_TABLE;

/// Text cells, each stored as an index into the distinct texts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Categories {
    /// The distinct texts, in any order.
    pub levels: Vec<String>,
    /// For each row, an index into `levels`, or [`Categories::MISSING`].
    pub codes: Vec<u32>,
}

impl Categories {
    /// The code of an empty cell.
    pub const MISSING: u32 = u32::MAX;

    /// The cells with these texts. `None` is an empty cell.
    pub fn from_texts<T: AsRef<str>>(texts: impl IntoIterator<Item = Option<T>>) -> Self {
        let mut levels = Vec::new();
        let mut known = HashMap::new();
        let mut code = |text: &str| {
            known.get(text).copied().unwrap_or_else(|| {
                known.insert(text.to_owned(), levels.len() as u32);
                levels.push(text.to_owned());
                levels.len() as u32 - 1
            })
        };
        let cells = texts.into_iter();
        let codes = cells
            .map(|text| text.map_or(Self::MISSING, |text| code(text.as_ref())))
            .collect();
        Self { levels, codes }
    }

    /// The numbers as the names of categories. NaN is an empty cell.
    pub fn from_numbers(numbers: &[f64]) -> Self {
        let (mut levels, mut known) = (Vec::new(), HashMap::new());
        // Adding zero turns -0 into 0.
        let code = |number: f64| match number + 0.0 {
            number if number.is_nan() => Self::MISSING,
            number => *known.entry(number.to_bits()).or_insert_with(|| {
                levels.push(number.to_string());
                levels.len() as u32 - 1
            }),
        };
        let codes = numbers.iter().copied().map(code).collect();
        Self { levels, codes }
    }

    /// For each row, the `number` that its text stands for, or NaN.
    pub fn numbers(&self, mut number: impl FnMut(&str) -> Option<f64>) -> Vec<f64> {
        let of_levels = self.levels.iter().map(|level| number(level));
        let of_levels: Vec<f64> = of_levels.map(|it| it.unwrap_or(f64::NAN)).collect();
        let of_row = |&code: &u32| *of_levels.get(code as usize).unwrap_or(&f64::NAN);
        self.codes.iter().map(of_row).collect()
    }

    pub(in crate::logic) fn is_valid(&self) -> bool {
        // Adding one wraps the missing code round to zero.
        let top = self.codes.iter().map(|code| code.wrapping_add(1)).max();
        let mut texts = HashSet::with_capacity(self.levels.len());
        top.unwrap_or(0) as usize <= self.levels.len()
            && self.levels.iter().all(|level| texts.insert(level))
    }
}

/// The cells of one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Values {
    /// Numbers. NaN is an empty cell.
    Numeric(Vec<f64>),
    /// Texts.
    Categorical(Categories),
}

impl Values {
    /// So many empty cells.
    pub fn empty(kind: Kind, rows: usize) -> Self {
        match kind {
            Kind::Numeric => Self::Numeric(vec![f64::NAN; rows]),
            Kind::Categorical => Self::Categorical(Categories {
                levels: Vec::new(),
                codes: vec![Categories::MISSING; rows],
            }),
        }
    }

    /// Whether they are numbers or texts.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Numeric(_) => Kind::Numeric,
            Self::Categorical(_) => Kind::Categorical,
        }
    }

    /// The numbers, unless they are texts.
    pub(in crate::logic) fn numbers(&self) -> Option<&[f64]> {
        match self {
            Self::Numeric(numbers) => Some(numbers),
            Self::Categorical(_) => None,
        }
    }

    /// The number of cells.
    pub fn rows(&self) -> usize {
        match self {
            Self::Numeric(numbers) => numbers.len(),
            Self::Categorical(texts) => texts.codes.len(),
        }
    }

    /// The number of empty cells.
    pub fn missing(&self) -> usize {
        match self {
            Self::Numeric(numbers) => numbers.iter().filter(|number| number.is_nan()).count(),
            Self::Categorical(texts) => {
                let codes = texts.codes.iter();
                codes.filter(|&&code| code == Categories::MISSING).count()
            }
        }
    }

    /// One cell.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    #[inline]
    pub fn cell(&self, row: usize) -> Cell<'_> {
        match self {
            Self::Numeric(numbers) if numbers[row].is_nan() => Cell::Missing,
            Self::Numeric(numbers) => Cell::Number(numbers[row]),
            Self::Categorical(Categories { levels, codes }) => levels
                .get(codes[row] as usize)
                .map_or(Cell::Missing, |text| Cell::Text(text)),
        }
    }

    /// The least and the greatest number, if they are repeated and far from all the others, as a
    /// code such as -999 is.
    pub fn far_codes(&self) -> [Option<f64>; 2] {
        self.numbers().map_or([None; 2], far_codes)
    }

    /// The cells of these rows, in this order.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    pub fn take(&self, rows: &[u32]) -> Self {
        fn pick<T: Copy>(cells: &[T], rows: &[u32]) -> Vec<T> {
            rows.iter().map(|&row| cells[row as usize]).collect()
        }
        match self {
            Self::Numeric(numbers) => Self::Numeric(pick(numbers, rows)),
            Self::Categorical(Categories { levels, codes }) => Self::Categorical(Categories {
                levels: levels.clone(),
                codes: pick(codes, rows),
            }),
        }
    }
}

/// A named column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The name in the header.
    pub name: String,
    /// The cells.
    pub values: Values,
}

impl Column {
    fn check(&self, rows: usize) -> Result<(), TableError> {
        match &self.values {
            Values::Categorical(texts) if !texts.is_valid() => {
                Err(TableError::Levels(self.name.clone()))
            }
            values if values.rows() != rows => Err(TableError::Length(self.name.clone())),
            _ => Ok(()),
        }
    }
}

/// Whether a column holds numbers or texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Numbers.
    Numeric,
    /// Texts.
    Categorical,
}

/// What the numbers or texts of a column stand for. It decides how rules may read them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    /// Amounts, or categories in no order.
    #[default]
    Plain,
    /// Nobody has said: whole numbers may be codes, and texts of digits may be amounts.
    Undeclared,
    /// Categories whose levels are in order, from the least.
    Ordered,
    /// Categories that are taken whole, however long they are.
    Labels,
    /// Free text or lists, which are read for their words.
    Words,
    /// Dates or moments, in seconds since 1970 on the wall clock.
    Time,
    /// Times of day, in seconds since midnight.
    TimeOfDay,
    /// Lengths of time, in seconds.
    Duration,
}

impl Meaning {
    /// Whether its numbers are seconds.
    pub fn is_temporal(self) -> bool {
        matches!(self, Self::Time | Self::TimeOfDay | Self::Duration)
    }

    /// What a column of this meaning and `kind` holds, in words for a message.
    pub fn words(self, kind: Kind) -> &'static str {
        match (self, kind) {
            (Self::Time, _) => "dates",
            (Self::TimeOfDay, _) => "times of day",
            (Self::Duration, _) => "durations",
            (_, Kind::Numeric) => "numbers",
            (_, Kind::Categorical) => "texts",
        }
    }
}

/// One cell of a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// An empty cell.
    Missing,
    /// A number.
    Number(f64),
    /// A text.
    Text(&'a str),
}

impl Cell<'_> {
    /// Its number, or NaN.
    #[inline]
    pub(in crate::logic) fn number(self) -> f64 {
        match self {
            Self::Number(number) => number,
            _ => f64::NAN,
        }
    }
}

/// Why columns do not make a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    /// A column is longer or shorter than the table.
    #[error("column {0:?} does not have one cell for each row")]
    Length(String),
    /// Two columns have one name.
    #[error("two columns are called {0:?}; rename one")]
    SameName(String),
    /// A code is neither a level nor missing, or two levels are the same text.
    #[error("the codes of column {0:?} do not each stand for a different text")]
    Levels(String),
}

/// Columns of equal length.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    columns: Vec<Column>,
    meanings: Vec<Meaning>,
    /// Of each name, so that a wide table's columns are found without a search.
    positions: Arc<HashMap<String, usize>>,
    rows: usize,
}

impl Table {
    /// A copy with more `columns` of as many rows, whose names are new.
    pub(in crate::logic) fn with_columns(&self, columns: impl Iterator<Item = Column>) -> Self {
        let mut table = self.clone();
        columns.for_each(|column| table.append(column));
        table
    }

    fn append(&mut self, column: Column) {
        Arc::make_mut(&mut self.positions).insert(column.name.clone(), self.columns.len());
        self.columns.push(column);
        self.meanings.push(Meaning::Plain);
    }

    /// A table of `rows` rows, with [plain](Meaning::Plain) columns. It may have none.
    pub fn new(rows: usize, columns: Vec<Column>) -> Result<Self, TableError> {
        let mut table = Self {
            columns: Vec::with_capacity(columns.len()),
            meanings: Vec::with_capacity(columns.len()),
            positions: Arc::new(HashMap::with_capacity(columns.len())),
            rows,
        };
        for column in columns {
            table.push(column, Meaning::Plain)?;
        }
        Ok(table)
    }

    /// The same table, with the `meaning` of one column stated.
    ///
    /// # Panics
    ///
    /// If the table has no such column, or it holds texts for times, or numbers for ordered
    /// categories.
    pub fn with_meaning(mut self, column: usize, meaning: Meaning) -> Self {
        self.set_meaning(column, meaning);
        self
    }

    fn set_meaning(&mut self, column: usize, meaning: Meaning) {
        let kind = self.columns[column].values.kind();
        let fits = match kind {
            Kind::Numeric => {
                !matches!(meaning, Meaning::Ordered | Meaning::Labels | Meaning::Words)
            }
            Kind::Categorical => !meaning.is_temporal(),
        };
        assert!(
            fits,
            "a column of the kind {kind:?} cannot mean {meaning:?}"
        );
        self.meanings[column] = meaning;
    }

    /// Adds a column at the end.
    ///
    /// # Panics
    ///
    /// As [`Table::with_meaning`].
    pub fn push(&mut self, column: Column, meaning: Meaning) -> Result<(), TableError> {
        column.check(self.rows)?;
        if self.position(&column.name).is_some() {
            return Err(TableError::SameName(column.name));
        }
        self.append(column);
        self.set_meaning(self.columns.len() - 1, meaning);
        Ok(())
    }

    /// Takes a column out. Those after it move up.
    ///
    /// # Panics
    ///
    /// If the table has no such column.
    pub fn remove(&mut self, column: usize) -> Column {
        let positions = Arc::make_mut(&mut self.positions);
        positions.remove(&self.columns[column].name);
        for position in positions.values_mut() {
            *position -= usize::from(*position > column);
        }
        self.meanings.remove(column);
        self.columns.remove(column)
    }

    /// The position of the column with exactly this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The cells of the column with exactly this name.
    pub(in crate::logic) fn named(&self, name: &str) -> Option<&Values> {
        Some(&self.columns[self.position(name)?].values)
    }

    /// What a column's numbers or texts stand for.
    ///
    /// # Panics
    ///
    /// If the table has no such column.
    pub fn meaning(&self, column: usize) -> Meaning {
        self.meanings[column]
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// One cell.
    ///
    /// # Panics
    ///
    /// If the table has no such row or column.
    pub fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        self.columns[column].values.cell(row)
    }

    /// A table of these rows, in this order.
    ///
    /// # Panics
    ///
    /// If the table has no such row.
    pub fn take(&self, rows: &[u32]) -> Self {
        let column = |Column { name, values }: &Column, _| Column {
            name: name.clone(),
            values: values.take(rows),
        };
        Self {
            columns: self.each_column(column),
            meanings: self.meanings.clone(),
            positions: Arc::clone(&self.positions),
            rows: rows.len(),
        }
    }

    /// `work` on each column and its meaning, on several threads if the table is long.
    pub(in crate::logic) fn each_column<T: Send>(
        &self,
        work: impl Fn(&Column, Meaning) -> T + Sync,
    ) -> Vec<T> {
        let work = |(column, &meaning)| work(column, meaning);
        if self.rows >= LONG_TABLE {
            (self.columns.par_iter().zip(&self.meanings).map(work)).collect()
        } else {
            self.columns.iter().zip(&self.meanings).map(work).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_found_by_name_after_others_have_come_and_gone() {
        let column = |name: &str| Column {
            name: name.into(),
            values: Values::Numeric(vec![1.0]),
        };
        let mut table = Table::new(1, ["a", "b", "c"].map(column).into()).unwrap();
        let before = table.take(&[0]);
        table.remove(1);
        assert_eq!(table.position("b"), None);
        table.push(column("b"), Meaning::Plain).unwrap();
        let positions = |table: &Table| ["a", "b", "c"].map(|name| table.position(name).unwrap());
        assert_eq!(positions(&table), [0, 2, 1]);
        assert_eq!(positions(&before), [0, 1, 2]);
        assert!(table.push(column("c"), Meaning::Plain).is_err());
    }
}
