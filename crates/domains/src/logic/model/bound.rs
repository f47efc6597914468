//! A model matched to the columns of a table, and read 64 rows at a time.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::{Model, Prediction};
use crate::logic::{Categories, Formula, Kind, Table, Test, Values};

/// The rows in one mask.
pub(in crate::logic) const WORD: usize = u64::BITS as usize;
/// The rows in one parallel task.
pub(in crate::logic) const BLOCK: usize = 64 * WORD;

/// Why a model cannot read a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PredictError {
    /// A column that the rules mention is absent.
    #[error("the model needs a column {0:?}, which the table does not have")]
    NoColumn(String),
    /// The model knows the column as numbers.
    #[error("the model reads column {0:?} as numbers, but it holds texts")]
    NotNumbers(String),
    /// The model knows the column as texts.
    #[error("the model reads column {0:?} as texts, but it holds numbers")]
    NotTexts(String),
}

/// What a model says of every row of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions {
    /// For each row, an index into the model's classes.
    pub classes: Vec<u32>,
    /// Row after row, the probability of each class.
    pub probabilities: Vec<f64>,
}

/// A model that has found its columns in a table.
#[derive(Debug)]
pub struct BoundModel<'a> {
    model: &'a Model,
    rows: usize,
    /// For each field, its cells. `None` if they are all empty, or not needed.
    columns: Vec<Option<&'a Values>>,
    /// For each rule or line, its formula. A slope's never holds.
    masks: Vec<Mask<'a>>,
}

impl Model {
    /// Finds by name the columns that the rules mention. Other columns are ignored.
    pub fn bind<'a>(&'a self, table: &'a Table) -> Result<BoundModel<'a>, PredictError> {
        let named = table.columns().iter().rev();
        let named: HashMap<_, _> = named.map(|column| (&column.name, &column.values)).collect();
        let mut columns = vec![None; self.fields.len()];
        for index in self.used_columns() {
            let field = &self.fields[index];
            let name = || field.name.clone();
            let values = *named
                .get(&field.name)
                .ok_or_else(|| PredictError::NoColumn(name()))?;
            // A column with no filled cell is of either kind.
            match (field.kind, values) {
                (Kind::Numeric, Values::Categorical(texts)) => {
                    if texts.codes.iter().any(|&code| code != Categories::MISSING) {
                        return Err(PredictError::NotNumbers(name()));
                    }
                }
                (Kind::Categorical, Values::Numeric(numbers)) => {
                    if !numbers.iter().all(|number| number.is_nan()) {
                        return Err(PredictError::NotTexts(name()));
                    }
                }
                _ => columns[index] = Some(values),
            }
        }
        let mask =
            |formula: Option<_>| formula.map_or(Mask::Always(false), |f| Mask::new(f, &columns));
        let masks = self.formulas().map(mask).collect();
        Ok(BoundModel {
            model: self,
            rows: table.rows(),
            columns,
            masks,
        })
    }

    /// Predicts every row, in parallel. [`Model::bind`] also gives the rules that fired.
    pub fn predict(&self, table: &Table) -> Result<Predictions, PredictError> {
        let bound = self.bind(table)?;
        let width = self.classes.len();
        let mut classes = vec![0; table.rows()];
        let mut probabilities = vec![0.0; table.rows() * width];
        let blocks = classes
            .par_chunks_mut(BLOCK)
            .zip(probabilities.par_chunks_mut(BLOCK * width));
        blocks
            .enumerate()
            .for_each(|(block, (classes, probabilities))| {
                let mut cursor = bound.cursor();
                let rows = classes.iter_mut().zip(probabilities.chunks_mut(width));
                for (offset, (class, probabilities)) in rows.enumerate() {
                    let prediction = cursor.predict(block * BLOCK + offset);
                    *class = prediction.class as u32;
                    probabilities.copy_from_slice(&prediction.probabilities);
                }
            });
        Ok(Predictions {
            classes,
            probabilities,
        })
    }
}

impl BoundModel<'_> {
    /// A reader of predictions. Each thread takes its own.
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor {
            bound: self,
            word: None,
            masks: Vec::new(),
            prediction: Prediction::default(),
        }
    }

    /// For each rule or line, a bit for each row of the `word`-th 64 where its formula holds.
    /// Bits past the last row are arbitrary.
    pub(in crate::logic) fn masks(&self, word: usize) -> impl Iterator<Item = u64> {
        let rows = word * WORD..self.rows.min((word + 1) * WORD);
        self.masks.iter().map(move |mask| mask.of(&rows))
    }

    /// The number in a cell, or NaN.
    fn number(&self, column: usize, row: usize) -> f64 {
        match self.columns[column] {
            Some(Values::Numeric(numbers)) => numbers[row],
            _ => f64::NAN,
        }
    }
}

/// Predicts rows of a table, fastest in increasing order.
#[derive(Debug)]
pub struct Cursor<'a> {
    bound: &'a BoundModel<'a>,
    word: Option<usize>,
    masks: Vec<u64>,
    prediction: Prediction,
}

impl Cursor<'_> {
    /// What the model says of a row, from 0.
    ///
    /// # Panics
    /// If the table has no such row.
    pub fn predict(&mut self, row: usize) -> &Prediction {
        assert!(row < self.bound.rows, "the table has no row {row}");
        if self.word.replace(row / WORD) != self.word {
            self.masks.clear();
            self.masks.extend(self.bound.masks(row / WORD));
        }
        self.bound.model.decide(
            |index, _| self.masks[index] >> (row % WORD) & 1 == 1,
            |column| self.bound.number(column, row),
            &mut self.prediction,
        );
        &self.prediction
    }

    /// The rules, from 0, that speak for the predicted class of a row over its `label`.
    pub fn witnesses(&mut self, row: usize, label: usize) -> Vec<usize> {
        let body = &self.bound.model.body;
        let said = self.predict(row);
        let favours = |&index: &usize| match body {
            super::Body::Formula(_) => said.class != label,
            super::Body::Scorecard(card) => {
                card.terms[index].points_for(said.class) > card.terms[index].points_for(label)
            }
        };
        said.fired.iter().copied().filter(favours).collect()
    }
}

/// A formula whose tests point at cells, with texts turned into codes.
#[derive(Debug)]
enum Mask<'a> {
    Always(bool),
    Above(&'a [f64], f64),
    AtMost(&'a [f64], f64),
    NoNumber(&'a [f64]),
    In(&'a [u32], Vec<u32>),
    Not(Box<Mask<'a>>),
    And(Vec<Mask<'a>>),
    Or(Vec<Mask<'a>>),
}

impl<'a> Mask<'a> {
    fn new(formula: &Formula, columns: &[Option<&'a Values>]) -> Self {
        let each = |parts: &[Formula]| parts.iter().map(|part| Self::new(part, columns)).collect();
        match formula {
            Formula::Not(part) => Self::Not(Box::new(Self::new(part, columns))),
            Formula::And(parts) => Self::And(each(parts)),
            Formula::Or(parts) => Self::Or(each(parts)),
            Formula::Is { column, test } => match (columns[*column], test) {
                (Some(Values::Numeric(numbers)), Test::Above(cut)) => Self::Above(numbers, *cut),
                (Some(Values::Numeric(numbers)), Test::AtMost(cut)) => Self::AtMost(numbers, *cut),
                (Some(Values::Numeric(numbers)), Test::Missing) => Self::NoNumber(numbers),
                (Some(Values::Categorical(texts)), Test::In(members)) => {
                    let members: HashSet<_> = members.iter().collect();
                    let codes = (0..)
                        .zip(&texts.levels)
                        .filter(|(_, text)| members.contains(text));
                    Self::In(&texts.codes, codes.map(|(code, _)| code).collect())
                }
                (Some(Values::Categorical(texts)), Test::Missing) => {
                    Self::In(&texts.codes, vec![Categories::MISSING])
                }
                _ => Self::Always(*test == Test::Missing),
            },
        }
    }

    fn of(&self, rows: &std::ops::Range<usize>) -> u64 {
        match self {
            Self::Always(holds) => {
                if *holds {
                    u64::MAX
                } else {
                    0
                }
            }
            Self::Above(numbers, cut) => {
                bits(numbers[rows.clone()].iter(), |&number| number > *cut)
            }
            Self::AtMost(numbers, cut) => {
                bits(numbers[rows.clone()].iter(), |&number| number <= *cut)
            }
            Self::NoNumber(numbers) => bits(numbers[rows.clone()].iter(), |number| number.is_nan()),
            Self::In(codes, members) => match members[..] {
                [only] => bits(codes[rows.clone()].iter(), |&code| code == only),
                _ => bits(codes[rows.clone()].iter(), |&code| {
                    members.binary_search(&code).is_ok()
                }),
            },
            Self::Not(part) => !part.of(rows),
            Self::And(parts) => parts
                .iter()
                .fold(u64::MAX, |mask, part| mask & part.of(rows)),
            Self::Or(parts) => parts.iter().fold(0, |mask, part| mask | part.of(rows)),
        }
    }
}

/// A bit for each of at most 64 cells, set where it `passes`.
pub(in crate::logic) fn bits<T>(
    cells: impl DoubleEndedIterator<Item = T>,
    passes: impl Fn(T) -> bool,
) -> u64 {
    cells.rfold(0, |mask, cell| mask << 1 | u64::from(passes(cell)))
}
