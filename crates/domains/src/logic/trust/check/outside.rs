//! Rows whose numbers lie outside those that a model was learned from.
//!
//! No held-out row says how the model does there. So `predict` counts such rows, and an amount's
//! range allows for the column's effect to go on as it began.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::tuning::{LEAST_OUTSIDE_FACTOR, MOST_OUTSIDE_FACTOR, OUTSIDE_EFFECT, OUTSIDE_LEEWAY};
use crate::figures::{count, counted};
use crate::logic::model::{power_below, to_step};
use crate::logic::{
    Field, Formula, Model, Reading, Shape, Table, Target, Test, Values, Widening, Word,
};

/// For each column of numbers that a model reads, the ends of what it saw, with a little leeway.
/// They are rounded, so that they are no row's own numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::logic::trust) struct Reaches(BTreeMap<String, (f64, f64)>);

/// How many rows of a table lie outside what a model has seen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outside {
    /// The rows that do so in any column.
    pub rows: usize,
    /// Those of each column that has any.
    pub columns: BTreeMap<String, usize>,
}

/// Whether a field has its column's own amounts. Later dates are all outside, and that is no news.
fn is_measure(field: &Field) -> bool {
    field.reading.kind().is_none() || field.reading == Reading::Duration
}

fn numbers<'a>(table: &'a Table, name: &str) -> Option<&'a [f64]> {
    match &table.columns()[table.position(name)?].values {
        Values::Numeric(numbers) => Some(numbers),
        Values::Categorical(_) => None,
    }
}

impl Reaches {
    pub fn of(model: &Model, table: &Table) -> Self {
        let reach = |field: Field| {
            let finite = numbers(table, &field.name)?
                .iter()
                .filter(|it| it.is_finite());
            let (low, high) = finite.minmax().into_option()?;
            let leeway = Some(OUTSIDE_LEEWAY * (high - low)).filter(|it| it.is_normal())?;
            let [low, high] =
                [low - leeway, high + leeway].map(|it| to_step(it, power_below(leeway)));
            Some((field.name, (low, high))).filter(|_| (high - low).is_finite())
        };
        let measures = model.used_fields().into_iter().filter(is_measure);
        Self(measures.filter_map(reach).collect())
    }

    pub fn outside(&self, table: &Table) -> Outside {
        let (mut columns, mut rows) = (BTreeMap::new(), Vec::new());
        for (name, &(low, high)) in &self.0 {
            let numbers = numbers(table, name).unwrap_or_default();
            // An infinity is beyond every cut and slope already, as it was in learning.
            let is_outside = |number: f64| (number < low || number > high) && number.is_finite();
            let own = numbers.iter().filter(|&&number| is_outside(number)).count();
            if own > 0 {
                columns.insert(name.clone(), own);
                rows.resize(numbers.len(), false);
                (rows.iter_mut().zip(numbers))
                    .for_each(|(row, &number)| *row |= is_outside(number));
            }
        }
        let rows = rows.into_iter().filter(|&row| row).count();
        Outside { rows, columns }
    }

    /// Widens the margins of a `model` of amounts outside each column but the rows' `time`, whose
    /// future is bounded by backtests.
    pub fn widen(&self, model: &mut Model, time: Option<&str>) {
        let Target::Amounts(amounts) = model.output() else {
            return;
        };
        let middle = amounts.margins.bands.get(amounts.margins.bands.len() / 2);
        let margin = middle.map_or(0.0, |band| (band.above - band.below) / 2.0);
        let widening = |column: usize| {
            let field = &model.fields()[column];
            let reach = self.0.get(&field.name);
            let &(low, high) = reach.filter(|_| is_measure(field) && Some(&*field.name) != time)?;
            let own = model.shapes().filter(|it| it.column() == Some(column));
            let effects =
                (own.flat_map(Shape::curves)).map(|(_, it)| (it.at(high) - it.at(low)).abs());
            let further = OUTSIDE_EFFECT * effects.sum::<f64>();
            let factor = Some(1.0 + further / margin)
                .filter(|it| it.is_finite())?
                .round();
            let sides = [Test::AtMost(low.next_down()), Test::Above(high)];
            Some(Widening {
                when: Formula::Or(sides.map(|test| Formula::is(column, test)).into()),
                factor: factor.clamp(LEAST_OUTSIDE_FACTOR, MOST_OUTSIDE_FACTOR),
                is_outside: true,
            })
        };
        let widenings = Vec::from_iter(model.used_columns().into_iter().filter_map(widening));
        if let Target::Amounts(amounts) = &mut model.output {
            amounts.widenings.retain(|it| !it.is_outside);
            amounts.widenings.extend(widenings);
        }
    }
}

impl Outside {
    /// Adds the counts of other rows.
    pub fn add(&mut self, other: Self) {
        self.rows += other.rows;
        for (name, rows) in other.columns {
            *self.columns.entry(name).or_default() += rows;
        }
    }
}

impl fmt::Display for Outside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = |(name, rows): (&String, _)| format!("{} in {}", count(rows), Word(name));
        let columns = self.columns.iter().map(column).join(", ");
        let rows = counted(self.rows, "row") + if self.rows == 1 { " lies" } else { " lie" };
        write!(
            f,
            "{rows} outside the numbers that the model was learned from, where no bound holds: {columns}"
        )
    }
}
