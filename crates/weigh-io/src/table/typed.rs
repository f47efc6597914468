//! A typed table, column by column and in parallel.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::plan::{Gathered, Plan};
use crate::Result;
use crate::cell::{Declared, arrow};
use crate::format::typed::Typed;
use crate::schema::Schema;
use crate::tuning::{MOST_BUNDLES, STRETCH_ROWS};

/// The cells of each column, as planned.
pub(super) fn scan(
    table: &Arc<dyn Typed>,
    plans: &[Plan],
    schema: &Schema,
) -> Result<Vec<Gathered>> {
    let wanted: Vec<usize> = (0..plans.len())
        .filter(|&column| plans[column] != Plan::Skip)
        .collect();
    let size = wanted.len().div_ceil(MOST_BUNDLES).max(1);
    let read = |columns: &[usize]| bundle(table, columns, plans, schema);
    let bundles: Vec<Result<_>> = match table.rows() < crate::tuning::PARALLEL_ROWS {
        true => wanted.chunks(size).map(read).collect(),
        false => wanted.par_chunks(size).map(read).collect(),
    };
    let mut all: Vec<Gathered> = plans.iter().map(|_| Gathered::Skipped).collect();
    for (columns, bundle) in wanted.chunks(size).zip(bundles) {
        for (&column, gathered) in columns.iter().zip(bundle?) {
            all[column] = gathered;
        }
    }
    Ok(all)
}

fn bundle(
    table: &Arc<dyn Typed>,
    columns: &[usize],
    plans: &[Plan],
    schema: &Schema,
) -> Result<Vec<Gathered>> {
    let start = |&column: &usize| match plans[column] {
        Plan::Numbers(_) => Gathered::Numbers(Vec::with_capacity(table.rows())),
        _ => Gathered::Texts(HashMap::default(), Vec::with_capacity(table.rows())),
    };
    let mut bundle: Vec<Gathered> = columns.iter().map(start).collect();
    let mut rows = 0;
    for arrays in table.clone().read(columns.to_vec(), STRETCH_ROWS) {
        let arrays = arrays?;
        rows += arrays[0].len();
        for ((gathered, array), &column) in bundle.iter_mut().zip(&arrays).zip(columns) {
            let declared = schema.declared[column].unwrap_or(Declared::Numbers);
            match gathered {
                Gathered::Numbers(numbers) => {
                    if !arrow::push_numbers(array, declared, numbers) {
                        *gathered = Gathered::Spoiled;
                    }
                }
                Gathered::Texts(known, codes) => {
                    arrow::push_texts(array, declared == Declared::Ordered, (known, codes));
                }
                Gathered::Skipped | Gathered::Spoiled => {}
            }
        }
    }
    if rows != table.rows() {
        let name = &schema.names.all()[columns[0]];
        return Err(schema.error("it is cut short").in_column(name));
    }
    Ok(bundle)
}
