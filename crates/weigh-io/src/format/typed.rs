//! Tables whose columns have types: Arrow in memory, and Parquet.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field};

use super::{Block, Blocks, Heading, Opened};
use crate::batch::Batch;
use crate::cell::extension::Extension;
use crate::cell::{Declared, arrow};
use crate::source::Batches;
use crate::tuning::BLOCK_CELLS;
use crate::{Error, Format, Result, limits};

/// Stretches of rows, each as an array for each column that was asked for.
pub(crate) type Stretches = Box<dyn Iterator<Item = Result<Vec<ArrayRef>>> + Send>;

/// A table of which any columns can be read, from the first row and by several threads at once.
pub(crate) trait Typed: Send + Sync {
    fn rows(&self) -> usize;

    /// The cells of these `columns`, at most `rows` rows at a time.
    fn read(self: Arc<Self>, columns: Vec<usize>, rows: usize) -> Stretches;
}

/// A typed table with these `fields`, which can also be read as rows of text.
pub(super) fn open(
    file: &str,
    format: Format,
    fields: &[Field],
    table: Arc<dyn Typed>,
) -> Result<Opened> {
    let about = |field: &Field| {
        let about = || match Extension::of(field)? {
            Some(Extension::List) => Ok((Some(Declared::Words), Some(Extension::List))),
            Some(extension) => Ok((Some(Declared::Strings), Some(extension))),
            None if arrow::is_read(field.data_type()) => Ok((arrow::declared(field)?, None)),
            None => Err(format!("it holds {}, not single values", field.data_type())),
        };
        about().map_err(|why| Error::new(file, why).in_column(field.name()))
    };
    let (declared, extensions) = fields.iter().map(about).collect::<Result<_>>()?;
    let table: Arc<dyn Typed> = Arc::new(Spelt { table, extensions });
    let rows = (BLOCK_CELLS / fields.len().max(1)).clamp(100, 1024);
    let rest = Rows {
        file: file.into(),
        stretches: table.clone().read((0..fields.len()).collect(), rows),
    };
    let zone = |field: &Field| match field.data_type() {
        DataType::Timestamp(_, zone) => zone.as_deref().map(String::from),
        _ => None,
    };
    let heading = Heading {
        names: fields.iter().map(|field| field.name().clone()).collect(),
        declared,
        zones: fields.iter().map(zone).collect(),
        ..Heading::default()
    };
    let mut opened = Opened::new(format, heading, rest);
    opened.typed = Some(table);
    Ok(opened)
}

/// A table whose columns of an extension type come as texts.
struct Spelt {
    table: Arc<dyn Typed>,
    extensions: Vec<Option<Extension>>,
}

impl Typed for Spelt {
    fn rows(&self) -> usize {
        self.table.rows()
    }

    fn read(self: Arc<Self>, columns: Vec<usize>, rows: usize) -> Stretches {
        let stretches = self.table.clone().read(columns.clone(), rows);
        Box::new(stretches.map(move |arrays| {
            let spelt = |(array, &column): (ArrayRef, &usize)| match self.extensions[column] {
                Some(extension) => extension.spelt(array),
                None => array,
            };
            Ok(arrays?.into_iter().zip(&columns).map(spelt).collect())
        }))
    }
}

struct Rows {
    file: String,
    stretches: Stretches,
}

impl Blocks for Rows {
    fn next(&mut self) -> Result<Option<Block>> {
        let Some(arrays) = self.stretches.next().transpose()? else {
            return Ok(None);
        };
        // The cells are spelt column by column, as one long row, and then put in rows.
        let (mut columns, most) = (Batch::default(), 4 * limits::ROW_BYTES);
        for array in &arrays {
            arrow::each(array, |value| {
                if columns.bytes() <= most {
                    columns.push_display(value);
                }
            });
        }
        if columns.bytes() > most {
            let why = "its cells are longer than the limit";
            return Err(Error::new(&self.file, why));
        }
        columns.end_row(0);
        let (cells, rows) = (columns.record(0), arrays.first().map_or(0, |a| a.len()));
        let mut batch = Batch::default();
        for row in 0..rows {
            (0..arrays.len()).for_each(|column| batch.push(cells.cell(column * rows + row)));
            batch.end_row(0);
        }
        Ok(Some(Block::Cells(batch)))
    }
}

pub(super) fn open_batches(name: &str, batches: &Arc<Batches>) -> Result<Opened> {
    let fields = batches.schema.fields().iter();
    let fields: Vec<Field> = fields.map(|field| Field::clone(field)).collect();
    open(name, Format::Arrow, &fields, batches.clone())
}

impl Typed for Batches {
    fn rows(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }

    fn read(self: Arc<Self>, columns: Vec<usize>, rows: usize) -> Stretches {
        Box::new((0..self.batches.len()).flat_map(move |index| {
            let (batch, columns) = (self.batches[index].clone(), columns.clone());
            (0..batch.num_rows()).step_by(rows).map(move |start| {
                let length = rows.min(batch.num_rows() - start);
                let slice = |&column: &usize| batch.column(column).slice(start, length);
                Ok(columns.iter().map(slice).collect())
            })
        }))
    }
}
