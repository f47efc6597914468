//! The rows of a survey, on their way from the partitions to the one place that examines them.

use std::iter::zip;

use itertools::chain;
use serde::{Deserialize, Serialize};

use crate::logic::learn::search::{Labels, LearnError};
use crate::logic::{Categories, Column, Meaning, Table, Values};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sample {
    /// The labels come first, and then the columns of the table.
    columns: Vec<(Column, Meaning)>,
    weights: Option<Vec<f64>>,
}

/// These `rows` of a column. No text that only other rows have comes with them.
fn excerpt(Column { name, values }: &Column, rows: &[u32]) -> Column {
    let values = match values {
        Values::Numeric(_) => values.take(rows),
        Values::Categorical(Categories { levels, codes }) => {
            let text = |&row: &u32| levels.get(codes[row as usize] as usize);
            Values::Categorical(Categories::from_texts(rows.iter().map(text)))
        }
    };
    let name = name.clone();
    Column { name, values }
}

/// Adds the `later` cells of a column. Each partition has its own codes for texts.
fn append(own: &mut Categories, later: Categories) {
    let both = Categories::from_texts(chain(&own.levels, &later.levels).map(Some));
    let recoded = &both.codes[own.levels.len()..];
    let code = |&code: &u32| recoded.get(code as usize).unwrap_or(&Categories::MISSING);
    own.codes.extend(later.codes.iter().map(code));
    own.levels = both.levels;
}

impl Sample {
    pub fn of(table: &Table, labels: &Labels, rows: &[u32]) -> Self {
        let mut columns = table.each_column(|column, meaning| (excerpt(column, rows), meaning));
        columns.insert(0, (excerpt(&labels.column(), rows), Meaning::Plain));
        let weights = labels.take(rows).weights().map(Vec::from);
        Self { columns, weights }
    }

    pub fn then(mut self, later: Self) -> Result<Self, LearnError> {
        if (self.columns.iter().map(|it| &it.0.name)).ne(later.columns.iter().map(|it| &it.0.name))
        {
            return Err(LearnError::other_columns());
        }
        for ((own, meaning), (later, meant)) in zip(&mut self.columns, later.columns) {
            let (cells, mut more) = (&mut own.values, later.values);
            // A column with no filled cell is of any kind.
            if more.missing() == more.rows() {
                more = Values::empty(cells.kind(), more.rows());
            } else if cells.missing() == cells.rows() {
                (*cells, *meaning) = (Values::empty(more.kind(), cells.rows()), meant);
            }
            match (cells, more) {
                (Values::Numeric(all), Values::Numeric(more)) => all.extend(more),
                (Values::Categorical(all), Values::Categorical(more)) => append(all, more),
                _ => return Err(LearnError::other_columns()),
            }
        }
        if let Some((own, later)) = self.weights.as_mut().zip(later.weights) {
            own.extend(later);
        }
        Ok(self)
    }

    pub fn into_rows(self) -> Result<(Table, Labels), LearnError> {
        let mut columns = self.columns.into_iter();
        let (Column { name, values }, _) = columns.next().ok_or_else(LearnError::mismatch)?;
        let labels = match values {
            Values::Numeric(amounts) => Labels::of_amounts(name, amounts)?,
            Values::Categorical(classes) => Labels::new(name, classes)?,
        };
        let broken = |error| LearnError::Partitions(format!("{error}"));
        let mut table = Table::new(labels.rows(), Vec::new()).map_err(broken)?;
        for (column, meaning) in columns {
            table.push(column, meaning).map_err(broken)?;
        }
        match self.weights {
            Some(weights) => Ok((table, labels.weighted(weights)?)),
            None => Ok((table, labels)),
        }
    }
}
