//! The rows of a survey, on their way from the partitions to the one place that examines them.

use serde::{Deserialize, Serialize};

use crate::logic::learn::search::{Labels, LearnError};
use crate::logic::{Categories, Column, Meaning, Table, Values};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sample {
    columns: Vec<(String, Meaning, Cells)>,
    target: String,
    labels: Vec<Option<String>>,
    /// Where there are these, no row has a text as its label.
    amounts: Option<Vec<f64>>,
    weights: Option<Vec<f64>>,
}

/// Each partition has its own codes for texts, so the texts themselves travel.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Cells {
    Numbers(Vec<f64>),
    Texts(Vec<Option<String>>),
}

fn texts(levels: &[String], codes: &[u32], rows: &[u32]) -> Vec<Option<String>> {
    let text = |&row: &u32| levels.get(*codes.get(row as usize)? as usize).cloned();
    rows.iter().map(text).collect()
}

impl Cells {
    fn is_blank(&self) -> bool {
        match self {
            Self::Numbers(numbers) => numbers.iter().all(|number| number.is_nan()),
            Self::Texts(texts) => texts.iter().all(Option::is_none),
        }
    }

    /// So many empty cells of its kind.
    fn blank(&self, rows: usize) -> Self {
        match self {
            Self::Numbers(_) => Self::Numbers(vec![f64::NAN; rows]),
            Self::Texts(_) => Self::Texts(vec![None; rows]),
        }
    }
}

impl Sample {
    pub fn of(table: &Table, labels: &Labels, rows: &[u32]) -> Self {
        let pick = |numbers: &[f64]| rows.iter().map(|&row| numbers[row as usize]).collect();
        let column = |(index, Column { name, values }): (usize, &Column)| {
            let cells = match values {
                Values::Numeric(numbers) => Cells::Numbers(pick(numbers)),
                Values::Categorical(all) => Cells::Texts(texts(&all.levels, &all.codes, rows)),
            };
            (name.clone(), table.meaning(index), cells)
        };
        Self {
            columns: table.columns().iter().enumerate().map(column).collect(),
            target: labels.target().into(),
            labels: texts(labels.classes(), labels.codes(), rows),
            amounts: labels.amounts().map(pick),
            weights: labels.weights().map(pick),
        }
    }

    pub fn then(mut self, later: Self) -> Result<Self, LearnError> {
        if self.columns.len() != later.columns.len() {
            return Err(LearnError::other_columns());
        }
        let rows = [self.labels.len(), later.labels.len()];
        for ((name, meaning, cells), (other, meant, mut more)) in
            self.columns.iter_mut().zip(later.columns)
        {
            // A column with no filled cell is of any kind.
            if more.is_blank() {
                more = cells.blank(rows[1]);
            } else if cells.is_blank() {
                (*cells, *meaning) = (more.blank(rows[0]), meant);
            }
            match (cells, more) {
                (Cells::Numbers(all), Cells::Numbers(more)) if *name == other => all.extend(more),
                (Cells::Texts(all), Cells::Texts(more)) if *name == other => all.extend(more),
                _ => return Err(LearnError::other_columns()),
            }
        }
        self.labels.extend(later.labels);
        for (own, later) in [
            (&mut self.weights, later.weights),
            (&mut self.amounts, later.amounts),
        ] {
            if let Some((own, later)) = own.as_mut().zip(later) {
                own.extend(later);
            }
        }
        Ok(self)
    }

    pub fn into_rows(self) -> Result<(Table, Labels), LearnError> {
        let broken = |error| LearnError::Partitions(format!("{error}"));
        let mut table = Table::new(self.labels.len(), Vec::new()).map_err(broken)?;
        for (name, meaning, cells) in self.columns {
            let values = match cells {
                Cells::Numbers(numbers) => Values::Numeric(numbers),
                Cells::Texts(texts) => Values::Categorical(Categories::from_texts(texts)),
            };
            table
                .push(Column { name, values }, meaning)
                .map_err(broken)?;
        }
        let labels = match self.amounts {
            Some(amounts) => Labels::of_amounts(self.target, amounts)?,
            None => Labels::new(self.target, Categories::from_texts(self.labels))?,
        };
        match self.weights {
            Some(weights) => Ok((table, labels.weighted(weights)?)),
            None => Ok((table, labels)),
        }
    }
}
