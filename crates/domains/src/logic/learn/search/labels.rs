//! The column to be predicted.

use std::cmp::Ordering;

use super::LearnError;
use crate::logic::Categories;

/// A class or an amount for each row, or none, and how much each row counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Labels {
    target: String,
    cells: Cells,
    weights: Option<Vec<f64>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Cells {
    Classes(Categories),
    /// NaN stands for none. The label of a duration is 1 if the event came, and else 0.
    Amounts(Vec<f64>),
}

/// Numbers by value, then texts by their characters.
pub(super) fn class_order(first: &str, second: &str) -> Ordering {
    let value = |text: &str| {
        text.parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
            .unwrap_or(f64::INFINITY)
    };
    value(first)
        .total_cmp(&value(second))
        .then_with(|| first.cmp(second))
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
    pub fn new(target: String, mut cells: Categories) -> Result<Self, LearnError> {
        if !cells.is_valid() {
            return Err(LearnError::Codes);
        }
        let Categories { levels, codes } = &mut cells;
        let mut sorted: Vec<(usize, String)> = levels.drain(..).enumerate().collect();
        sorted.sort_by(|a, b| class_order(&a.1, &b.1));
        let mut renumbered = vec![0; sorted.len()];
        for (old, class) in sorted {
            renumbered[old] = levels.len() as u32;
            levels.push(class);
        }
        for code in codes {
            *code = renumbered
                .get(*code as usize)
                .copied()
                .unwrap_or(Categories::MISSING);
        }
        Self::with_classes(target, cells)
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
            cells: Cells::Classes(cells),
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
        match amounts
            .iter()
            .position(|amount| amount.abs() > Self::GREATEST_AMOUNT)
        {
            Some(row) => Err(LearnError::Amount {
                row,
                amount: amounts[row],
            }),
            None => Ok(Self {
                target,
                cells: Cells::Amounts(amounts),
                weights: None,
            }),
        }
    }

    /// The amount of each row, if the labels are not classes.
    pub fn amounts(&self) -> Option<&[f64]> {
        match &self.cells {
            Cells::Amounts(amounts) => Some(amounts),
            Cells::Classes(_) => None,
        }
    }

    /// The rows of the table, with a label or not.
    pub fn rows(&self) -> usize {
        match &self.cells {
            Cells::Amounts(amounts) => amounts.len(),
            Cells::Classes(classes) => classes.codes.len(),
        }
    }

    /// The same labels with a weight for each row. Only the ratios matter: a heavy row is still one
    /// observation. A row that weighs 0 is left out.
    ///
    /// # Errors
    ///
    /// If there is not one for each row, or one is negative, huge or NaN.
    pub fn weighted(self, weights: Vec<f64>) -> Result<Self, LearnError> {
        let rows = self.rows();
        if weights.len() != rows {
            return Err(LearnError::Length {
                rows,
                given: weights.len(),
                what: "weights",
            });
        }
        match weights
            .iter()
            .position(|weight| !(0.0..=1e100).contains(weight))
        {
            Some(row) => Err(LearnError::RowWeight {
                row,
                weight: weights[row],
            }),
            None => Ok(Self {
                weights: Some(weights),
                ..self
            }),
        }
    }

    /// The labels and weights of these rows, in this order.
    pub(in crate::logic) fn take(&self, rows: &[u32]) -> Self {
        let places = || rows.iter().map(|&row| row as usize);
        let pick = |all: &[f64]| places().map(|row| all[row]).collect();
        Self {
            target: self.target.clone(),
            cells: match &self.cells {
                Cells::Amounts(amounts) => Cells::Amounts(pick(amounts)),
                Cells::Classes(Categories { levels, codes }) => Cells::Classes(Categories {
                    levels: levels.clone(),
                    codes: places().map(|row| codes[row]).collect(),
                }),
            },
            weights: self.weights().map(pick),
        }
    }

    /// The same labels as codes for these `classes`. A row of any other class has no label.
    pub(in crate::logic) fn among(&self, classes: &[String]) -> Self {
        let place = |level| classes.iter().position(|class| class == level);
        let places: Vec<Option<usize>> = self.classes().iter().map(place).collect();
        let code = |&code: &u32| {
            let place = places.get(code as usize).copied().flatten();
            place.map_or(Categories::MISSING, |place| place as u32)
        };
        let mut labels = self.clone();
        if let Cells::Classes(cells) = &mut labels.cells {
            (cells.levels, cells.codes) = (classes.into(), self.codes().iter().map(code).collect());
        }
        labels
    }

    /// The same rows and weights with these `amounts`, one for each row.
    pub(in crate::logic) fn with_amounts(self, amounts: Vec<f64>) -> Self {
        Self {
            cells: Cells::Amounts(amounts),
            ..self
        }
    }

    /// The same labels, where each different amount is a class.
    pub(in crate::logic) fn into_classes(mut self) -> Self {
        if let Cells::Amounts(amounts) = &self.cells {
            self.cells = Cells::Classes(Categories::from_numbers(amounts));
        }
        self
    }

    /// The rows that count: those with a label, and no weight of zero.
    pub fn trials(&self) -> impl Iterator<Item = usize> {
        (0..self.rows()).filter(|&row| self.of(row).is_some())
    }

    pub(in crate::logic) fn check_length(&self, rows: usize) -> Result<(), LearnError> {
        match self.rows() {
            given if given == rows => Ok(()),
            given => Err(LearnError::Length {
                rows,
                given,
                what: "labels",
            }),
        }
    }

    /// The name of the column.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The classes, as they were typed. Amounts have none.
    pub fn classes(&self) -> &[String] {
        match &self.cells {
            Cells::Classes(classes) => &classes.levels,
            Cells::Amounts(_) => &[],
        }
    }

    /// For each row, an index into the classes, or [`Categories::MISSING`].
    pub fn codes(&self) -> &[u32] {
        match &self.cells {
            Cells::Classes(classes) => &classes.codes,
            Cells::Amounts(_) => &[],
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
            Cells::Amounts(amounts) if amounts[row].is_nan() => Categories::MISSING,
            Cells::Amounts(_) => 0,
            Cells::Classes(classes) => classes.codes[row],
        };
        let weight = self.weights().map_or(1.0, |weights| weights[row]);
        (code != Categories::MISSING && weight > 0.0).then_some((code as usize, weight))
    }
}
