//! The segments into which the values of one column divide the rows.

use std::collections::HashMap;

use super::units::HintError;
use crate::logic::{Cell, Hints, Values};

/// The values of a column, numbered in the order in which they come.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::logic) struct Numbering {
    pub by: String,
    pub values: Vec<Option<String>>,
    places: HashMap<Option<String>, usize>,
}

impl Numbering {
    pub fn new(by: &str) -> Self {
        Self {
            by: by.into(),
            ..Self::default()
        }
    }

    /// The number of each row's value.
    pub fn places(&mut self, column: &Values) -> Result<Vec<usize>, HintError> {
        let mut known = HashMap::new();
        let place = |row| {
            let cell = column.cell(row);
            let key = match column {
                Values::Categorical(texts) => u64::from(texts.codes[row]),
                Values::Numeric(numbers) => numbers[row].to_bits(),
            };
            match known.get(&key) {
                Some(&place) => Ok(place),
                None => Ok(*known.entry(key).or_insert(self.place(cell)?)),
            }
        };
        (0..column.rows()).map(place).collect()
    }

    fn place(&mut self, cell: Cell) -> Result<usize, HintError> {
        let value = match cell {
            Cell::Missing => None,
            Cell::Number(number) => Some((number + 0.0).to_string()),
            Cell::Text(text) => Some(text.to_owned()),
        };
        // The parts of a file may each spell a value in their own way.
        let key = value.as_deref().map(str::to_lowercase);
        let place = *self.places.entry(key).or_insert(self.values.len());
        if place >= Hints::MAX_SEGMENTS {
            return Err(HintError::TooManySegments(self.by.clone()));
        }
        self.values
            .extend((place == self.values.len()).then_some(value));
        Ok(place)
    }
}
