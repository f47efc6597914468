//! A typed table, column by column and in parallel.

use std::sync::Arc;

use rayon::prelude::*;

use super::plan::Gathered;
use crate::Result;
use crate::cell::{Declared, arrow};
use crate::format::typed::Typed;
use crate::schema::Schema;
use crate::tuning::{MOST_BUNDLES, PARALLEL_ROWS, STRETCH_ROWS};

/// Adds all the rows of `table` to the `columns` that are not skipped.
pub(super) fn scan(
    table: &Arc<dyn Typed>,
    columns: &mut [Gathered],
    schema: &Schema,
) -> Result<()> {
    let mut wanted: Vec<_> = columns.iter_mut().enumerate().collect();
    wanted.retain(|(_, gathered)| !matches!(gathered, Gathered::Nothing));
    let read = |bundle: &mut [(usize, &mut Gathered)]| {
        let (columns, mut rows) = (bundle.iter().map(|it| it.0).collect(), 0);
        for arrays in table.clone().read(columns, STRETCH_ROWS) {
            let arrays = arrays?;
            for ((column, gathered), array) in bundle.iter_mut().zip(&arrays) {
                let declared = schema.declared[*column].unwrap_or(Declared::Numbers);
                if let Gathered::Texts(texts) = gathered {
                    arrow::push_texts(array, declared == Declared::Ordered, texts);
                } else if let Gathered::Numbers(numbers) = gathered {
                    numbers.reserve_exact(table.rows().saturating_sub(rows));
                    if !arrow::push_numbers(array, declared, numbers) {
                        **gathered = Gathered::Nothing;
                    }
                }
            }
            rows += arrays[0].len();
        }
        let name = &schema.names.all[bundle[0].0];
        let cut_short = || schema.error("it is cut short").in_column(name);
        (rows == table.rows()).then_some(()).ok_or_else(cut_short)
    };
    let size = wanted.len().div_ceil(MOST_BUNDLES).max(1);
    let bundles: Vec<Result<()>> = match table.rows() < PARALLEL_ROWS {
        true => wanted.chunks_mut(size).map(read).collect(),
        false => wanted.par_chunks_mut(size).map(read).collect(),
    };
    bundles.into_iter().collect()
}
