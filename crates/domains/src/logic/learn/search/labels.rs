//! The column to be predicted.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::iter::zip;

use itertools::Itertools;

use super::LearnError;
use crate::logic::{Categories, Column, Values};

/// A class or an amount for each row, or none, and how much each row counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Labels {
    target: String,
    /// Amounts are numbers, with NaN for none. The label of a duration is 1 if the event came, and else 0.
    cells: Values,
    weights: Option<Vec<f64>>,
}

/// Numbers by value, then texts by their characters.
pub(super) fn class_order(first: &str, second: &str) -> Ordering {
    let value = |text: &str| match text.parse::<f64>() {
        Ok(number) if number.is_finite() => number,
        _ => f64::INFINITY,
    };
    (value(first).total_cmp(&value(second))).then_with(|| first.cmp(second))
}

impl Labels {
    /// The greatest size of an amount, whose square must stay finite.
    pub const GREATEST_AMOUNT: f64 = 1e100;

    /// The labels in the column called `target`. Its classes are put in order, so that the result
    /// does not depend on which came first.
    ///
    /// # Errors
    ///
    /// If a code stands for no class.
    pub fn new(target: String, cells: Categories) -> Result<Self, LearnError> {
        let mut classes = cells.levels.clone();
        classes.sort_by(|a, b| class_order(a, b));
        Ok(Self::with_classes(target, cells)?.among(&classes))
    }

    /// As [`Labels::new`], with the classes in the order of the levels.
    ///
    /// # Errors
    ///
    /// If a code stands for no class.
    pub fn with_classes(target: String, cells: Categories) -> Result<Self, LearnError> {
        if !cells.is_valid() {
            return Err(LearnError::Codes);
        }
        Ok(Self {
            target,
            cells: Values::Categorical(cells),
            weights: None,
        })
    }

    /// The `amounts` in the column called `target`, with NaN for a row that has none.
    /// [`are_amounts`](super::are_amounts) tells them from the codes of classes.
    ///
    /// # Errors
    ///
    /// If one is infinite, or beyond 1e100.
    pub fn of_amounts(target: String, amounts: Vec<f64>) -> Result<Self, LearnError> {
        if let Some((row, &amount)) = amounts
            .iter()
            .find_position(|it| it.abs() > Self::GREATEST_AMOUNT)
        {
            return Err(LearnError::Amount { row, amount });
        }
        Ok(Self {
            target,
            cells: Values::Numeric(amounts),
            weights: None,
        })
    }

    /// The amount of each row, if the labels are not classes.
    pub fn amounts(&self) -> Option<&[f64]> {
        self.cells.numbers()
    }

    /// The rows of the table, with a label or not.
    pub fn rows(&self) -> usize {
        self.cells.rows()
    }

    /// The same labels with a weight for each row. Only the ratios matter: a heavy row is still one
    /// observation. A row that weighs 0 is left out.
    ///
    /// # Errors
    ///
    /// If there is not one for each row, or one is negative, huge or NaN.
    pub fn weighted(self, weights: Vec<f64>) -> Result<Self, LearnError> {
        let (rows, given, what) = (self.rows(), weights.len(), "weights");
        if given != rows {
            return Err(LearnError::Length { rows, given, what });
        }
        if let Some((row, &weight)) = weights
            .iter()
            .find_position(|it| !(0.0..=1e100).contains(*it))
        {
            return Err(LearnError::RowWeight { row, weight });
        }
        let weights = Some(weights);
        Ok(Self { weights, ..self })
    }

    /// The labels and weights of these rows, in this order.
    pub(in crate::logic) fn take(&self, rows: &[u32]) -> Self {
        let pick = |all: &[f64]| rows.iter().map(|&row| all[row as usize]).collect();
        Self {
            target: self.target.clone(),
            cells: self.cells.take(rows),
            weights: self.weights().map(pick),
        }
    }

    /// The same labels as codes for these `classes`. A row of any other class has no label.
    pub(in crate::logic) fn among(&self, classes: &[String]) -> Self {
        let known: HashMap<&String, u32> = zip(classes, 0..).collect();
        let places = Vec::from_iter(self.classes().iter().map(|own| known.get(own).copied()));
        let code = |&code: &u32| {
            let place = places.get(code as usize).copied().flatten();
            place.unwrap_or(Categories::MISSING)
        };
        let mut labels = self.clone();
        if let Values::Categorical(cells) = &mut labels.cells {
            (cells.levels, cells.codes) = (classes.into(), self.codes().iter().map(code).collect());
        }
        labels
    }

    /// The same rows and weights with these `amounts`, one for each row.
    pub(in crate::logic) fn with_amounts(self, amounts: Vec<f64>) -> Self {
        Self {
            cells: Values::Numeric(amounts),
            ..self
        }
    }

    /// The same labels, where each different amount is a class.
    pub(in crate::logic) fn into_classes(mut self) -> Self {
        if let Values::Numeric(amounts) = &self.cells {
            self.cells = Values::Categorical(Categories::from_numbers(amounts));
        }
        self
    }

    /// The rows that count: those with a label, and no weight of zero.
    pub fn trials(&self) -> impl Iterator<Item = usize> {
        (0..self.rows()).filter(|&row| self.of(row).is_some())
    }

    /// The same rows, as a list.
    pub(in crate::logic) fn trial_rows(&self) -> Vec<u32> {
        self.trials().map(|row| row as u32).collect()
    }

    /// The labels as a column of a table.
    pub(in crate::logic) fn column(&self) -> Column {
        let (name, values) = (self.target.clone(), self.cells.clone());
        Column { name, values }
    }

    pub(in crate::logic) fn check_length(&self, rows: usize) -> Result<(), LearnError> {
        let (given, what) = (self.rows(), "labels");
        if given != rows {
            return Err(LearnError::Length { rows, given, what });
        }
        Ok(())
    }

    /// The name of the column.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The classes, as they were typed. Amounts have none.
    pub fn classes(&self) -> &[String] {
        match &self.cells {
            Values::Categorical(classes) => &classes.levels,
            Values::Numeric(_) => &[],
        }
    }

    /// For each row, an index into the classes, or [`Categories::MISSING`].
    pub fn codes(&self) -> &[u32] {
        match &self.cells {
            Values::Categorical(classes) => &classes.codes,
            Values::Numeric(_) => &[],
        }
    }

    /// The weight of each row, if they were given.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// The class of a row that has a label. Amounts count as one class.
    pub(in crate::logic) fn class(&self, row: usize) -> usize {
        self.codes().get(row).map_or(0, |&code| code as usize)
    }

    /// A row's class and weight, unless it has no label or weighs nothing. Amounts count as one class.
    pub(in crate::logic) fn of(&self, row: usize) -> Option<(usize, f64)> {
        let code = match &self.cells {
            Values::Numeric(amounts) if amounts[row].is_nan() => Categories::MISSING,
            Values::Numeric(_) => 0,
            Values::Categorical(classes) => classes.codes[row],
        };
        let weight = self.weights().map_or(1.0, |weights| weights[row]);
        (code != Categories::MISSING && weight > 0.0).then_some((code as usize, weight))
    }
}
