//! A column of the surveyed rows, reduced to which cells are equal and which are near.

use super::groups::{Groups, cell_key};
use super::names::Named;
use super::signal::Signal;
use super::tuning::{MISSED_TIES, SURVEYED_COLUMNS};
use crate::logic::{Column, Meaning, Table, Values};

pub(super) struct Ranked<'a> {
    pub column: &'a Column,
    pub named: Named,
    /// Whether it holds dates or timestamps.
    pub is_time: bool,
    /// The rows with equal cells, the empty ones included. Numbers are in rising order.
    pub values: Groups,
}

impl<'a> Ranked<'a> {
    pub fn new(column: &'a Column, meaning: Meaning) -> Self {
        let values = match &column.values {
            Values::Numeric(numbers) => Groups::ranking(numbers.iter().copied()),
            Values::Categorical(texts) => Groups::by(texts.codes.iter().map(Some)),
        };
        Self {
            column,
            named: Named::of(&column.name),
            is_time: meaning == Meaning::Time,
            values,
        }
    }

    /// The columns of `table` that a survey looks at.
    pub fn examined(table: &'a Table) -> Vec<Self> {
        let is_examined = |&(index, column): &(usize, &Column)| {
            index < SURVEYED_COLUMNS
                || table.meaning(index) == Meaning::Time
                || matches!(Named::of(&column.name), Named::Key | Named::Individual)
        };
        let columns = table.columns().iter().enumerate().filter(is_examined);
        let ranked = columns.map(|(index, column)| Self::new(column, table.meaning(index)));
        ranked.take(2 * SURVEYED_COLUMNS).collect()
    }

    pub fn name(&self) -> String {
        self.column.name.clone()
    }

    pub fn numbers(&self) -> Option<&'a [f64]> {
        self.column.values.numbers()
    }

    /// The rows with equal cells, where a row with an empty one is alone.
    pub fn as_key(&self) -> Groups {
        Groups::by((0..self.values.rows()).map(|row| cell_key(&self.column.values, row)))
    }

    /// Whether its cells could be labels for things: texts, or whole numbers.
    pub fn could_be_a_code(&self) -> bool {
        let is_whole = |number: &f64| number.is_nan() || number.fract() == 0.0;
        !self.is_time && self.numbers().is_none_or(|all| all.iter().all(is_whole))
    }

    /// Whether its numbers rise through the table, or fall, but for a few rows that came late.
    pub fn is_sorted(&self) -> bool {
        let (most, fewest) = self.steps(|_| true);
        self.numbers().is_some() && fewest * 50 < most
    }

    /// Of the rows that `count`, how many step from the row before in the commoner direction, and
    /// how many in the other.
    pub fn steps(&self, count: impl Fn(usize) -> bool) -> (usize, usize) {
        let ranks = &self.values.of;
        let rows = || (1..ranks.len()).filter(|&row| count(row));
        let rises = rows().filter(|&row| ranks[row] > ranks[row - 1]).count();
        let falls = rows().filter(|&row| ranks[row] < ranks[row - 1]).count();
        (rises.max(falls), rises.min(falls))
    }

    /// Whether the table is sorted by whole numbers that never repeat, although they lie so close
    /// that measurements often would.
    pub fn is_a_serial(&self) -> bool {
        let rows = self.values.rows();
        let ties = |all: &[f64]| (rows * rows) as f64 / (2.0 * (all[rows - 1] - all[0]).abs());
        self.values.count() == rows
            && self.named != Named::Time
            && self.could_be_a_code()
            && self.is_sorted()
            && self.numbers().is_some_and(|all| ties(all) >= MISSED_TIES)
    }

    /// Whether it only tells the rows apart, as a row number or a reference does.
    pub fn labels_the_rows(&self) -> bool {
        let is_named = matches!(self.named, Named::Key | Named::Code);
        self.values.count() * 10 > self.values.rows() * 9
            && self.could_be_a_code()
            && (is_named || self.numbers().is_none() || self.is_sorted())
    }

    /// For each row, the share of rows with a smaller number, counting half of the equal ones.
    pub fn quantiles(&self) -> Vec<f32> {
        let (rows, mut below) = (self.values.rows() as f32, 0);
        let middle = |&size: &u32| {
            below += size;
            (below as f32 - size as f32 / 2.0) / rows
        };
        let middles: Vec<f32> = self.values.sizes.iter().map(middle).collect();
        let of_row = |&value: &u32| middles[value as usize];
        self.values.of.iter().map(of_row).collect()
    }

    pub fn signal(&self) -> Signal {
        let Groups { of, sizes } = &self.values;
        match self.numbers() {
            Some(_) => Signal::new(vec![self.quantiles()]),
            None => Signal::of_categories(sizes.len(), of),
        }
    }
}
