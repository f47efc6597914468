//! Predicting rows whose numbers stay in someone else's buffers.

use std::ops::Range;

use rayon::prelude::*;

use super::binding::PredictError;
use crate::logic::model::description::Model;
use crate::logic::{Column, Meaning, Table, Values};

/// The fewest rows in a stretch. Its numbers fit the processor's cache.
const LEAST_ROWS: usize = 2048;
/// A stretch has this many rows for each condition or category, so that binding it costs little.
const ROWS_PER_NAME: usize = 64;

/// A column of plain numbers that is kept outside any [`Table`].
pub trait LentColumn: Sync {
    /// The name in the header.
    fn name(&self) -> &str;
    /// Appends the numbers of these rows, with NaN for an empty cell.
    fn read(&self, rows: Range<usize>, numbers: &mut Vec<f64>);
}

impl Model {
    /// Writes the class of each row of `table`, with the `lent` columns beside it. Those are read a
    /// stretch at a time, and never copied whole. The [numbers](Self::numbers_per_row) go into
    /// `shares`, row after row, unless that is empty. `look` is shown each stretch, on any thread.
    ///
    /// # Panics
    ///
    /// If `classes`, `shares` or a lent column does not fit the table's rows, or a name comes twice.
    pub fn predict_lent(
        &self,
        table: &Table,
        lent: &[impl LentColumn],
        classes: &mut [u32],
        shares: &mut [f64],
        look: impl Fn(&Table) + Sync,
    ) -> Result<(), PredictError> {
        let levels = table.columns().iter().map(|column| match &column.values {
            Values::Numeric(_) => 0,
            Values::Categorical(texts) => texts.levels.len(),
        });
        let length = LEAST_ROWS.max(ROWS_PER_NAME * (self.conditions() + levels.sum::<usize>()));
        let mut shares = shares.chunks_mut(length * self.numbers_per_row());
        let outputs =
            (classes.chunks_mut(length)).map(|it| (it, shares.next().unwrap_or_default()));
        let predict = |buffers: &mut Vec<Vec<f64>>, (stretch, output): (usize, (&mut [u32], _))| {
            let (classes, shares) = output;
            let rows = stretch * length..stretch * length + classes.len();
            let mut part = match table.columns() {
                [] => Table::new(rows.len(), Vec::new()).expect("it has no columns"),
                _ => table.take(&Vec::from_iter(rows.start as u32..rows.end as u32)),
            };
            for column in lent {
                let mut numbers = buffers.pop().unwrap_or_default();
                numbers.clear();
                column.read(rows.clone(), &mut numbers);
                let (name, values) = (column.name().into(), Values::Numeric(numbers));
                let pushed = part.push(Column { name, values }, Meaning::Plain);
                pushed.expect("a lent column has a name of its own, and the table's rows");
            }
            look(&part);
            self.bind(&part)?.fill(0, classes, shares);
            // Fresh memory for each stretch would cost more than predicting it does.
            for place in (table.columns().len()..part.columns().len()).rev() {
                if let Values::Numeric(numbers) = part.remove(place).values {
                    buffers.push(numbers);
                }
            }
            Ok(())
        };
        let stretches = Vec::from_iter(outputs).into_par_iter().enumerate();
        stretches.try_for_each_init(Vec::new, predict)
    }
}
