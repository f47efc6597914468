//! Numbers that a model reads straight from Arrow's buffers.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::mpsc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, RecordBatch};
use arrow_schema::{DataType, SchemaRef};
use weigh::logic::check::{Outside, Promise};
use weigh::logic::{Column, LentColumn, Predictions, Table, Values};
use weigh::remedy::Message;

use super::{SavedModel, outside_note};
use crate::cell::number::meant;
use crate::{Error, Options, Result, Source, read_fields};

/// What messages call the rows.
const NAME: &str = "the table";

impl SavedModel {
    /// Predicts so many rows in Arrow, and gives the notes on how they were read. Plain numbers are
    /// not copied. The probabilities or amounts are left out unless `with_shares`.
    ///
    /// Some of the [plain columns](Self::plain_columns) may come from a matrix instead: batches of
    /// one column with its cells row after row, its width, and each column's name and place.
    pub fn predict_arrow(
        &self,
        (rows, schema, batches): (usize, SchemaRef, Vec<RecordBatch>),
        (cells, width, places): (&[RecordBatch], usize, &[(String, usize)]),
        with_shares: bool,
    ) -> Result<(Predictions, Vec<Message>)> {
        let places: HashMap<_, _> = places.iter().map(|(name, place)| (name, *place)).collect();
        let matrix = || cells.iter().flat_map(RecordBatch::columns);
        let lend = |name: &String| match places.get(name) {
            Some(&place) => Lent::strided(name, matrix(), place, width),
            None => {
                let column = schema.index_of(name).ok()?;
                Lent::strided(name, batches.iter().map(|batch| batch.column(column)), 0, 1)
            }
        };
        let lent: Vec<_> = self.plain_columns().iter().filter_map(lend).collect();
        let names: HashSet<_> = lent.iter().map(|column| &column.name).collect();
        let (model, mut fields, mut notes) = (&self.model, self.model.used_fields(), Vec::new());
        fields.retain(|field| !names.contains(&field.name));
        let mut table = Table::new(rows, Vec::new()).map_err(|error| Error::new(NAME, error))?;
        if !fields.is_empty() {
            let source = Source::arrow(NAME, schema, batches);
            let read = read_fields(&source, &self.options(Options::default()), &fields)?;
            notes = [read.summary.notes.clone(), self.other_units(&read.summary)].concat();
            table = read.table;
        }
        if table.rows() != rows || lent.iter().any(|column| column.rows != rows) {
            let why = "a column does not have one cell for each row";
            return Err(Error::new(NAME, why));
        }
        for columns in [&table].into_iter().chain(&glance(&lent, rows)) {
            notes.extend(self.unlikenesses(columns));
        }

        let width = model.numbers_per_row() * usize::from(with_shares);
        let (mut classes, mut shares) = (vec![0; rows], vec![0.0; rows * width]);
        let ((sender, counts), mut outside) = (mpsc::channel(), Outside::default());
        let look = |stretch: &Table| _ = sender.send(self.promise.outside(stretch));
        let predicted = model.predict_lent(&table, &lent, &mut classes, &mut shares, look);
        predicted.map_err(|error| Error::new(NAME, error))?;
        counts.try_iter().for_each(|count| outside.add(count));
        notes.extend(outside_note(&outside));
        Ok((Predictions::new(model, classes, shares), notes))
    }
}

/// The rows of the `lent` columns in which drift is looked for.
fn glance(lent: &[Lent], rows: usize) -> Option<Table> {
    let glanced = Promise::glanced_rows(rows);
    let column = |lent: &Lent| {
        let mut numbers = Vec::new();
        for &row in &glanced {
            lent.read(row as usize..row as usize + 1, &mut numbers);
        }
        let (name, values) = (lent.name.clone(), Values::Numeric(numbers));
        Column { name, values }
    };
    Table::new(glanced.len(), lent.iter().map(column).collect()).ok()
}

/// A column of floats or integers, whose cells mean what they do in any typed table.
struct Lent {
    name: String,
    rows: usize,
    /// Each with the row that it starts at.
    chunks: Vec<(usize, ArrayRef)>,
    /// The place of the first row's cell in a chunk, and how far apart those of two rows lie.
    first: usize,
    step: usize,
}

impl Lent {
    /// Column `place` of a matrix of this `width`, whose chunks hold row after row, unless their type
    /// needs more than a cast.
    fn strided<'a>(
        name: &str,
        chunks: impl Iterator<Item = &'a ArrayRef>,
        place: usize,
        width: usize,
    ) -> Option<Self> {
        use DataType::{Float32, Float64, Int32, Int64};
        let mut rows = 0;
        let placed = |chunk: ArrayRef| {
            let is_plain = matches!(chunk.data_type(), Float64 | Float32 | Int64 | Int32);
            let start = rows;
            rows += chunk.len().checked_div(width)?;
            (is_plain && place < width).then_some((start, chunk))
        };
        Some(Self {
            name: name.into(),
            chunks: chunks.cloned().map(placed).collect::<Option<_>>()?,
            rows,
            first: place,
            step: width,
        })
    }

    fn append<T: ArrowPrimitiveType>(
        &self,
        chunk: &dyn Array,
        rows: Range<usize>,
        numbers: &mut Vec<f64>,
        number: impl Fn(T::Native) -> f64,
    ) {
        let (array, start) = (chunk.as_primitive::<T>(), numbers.len());
        let cells = &array.values()[rows.start * self.step..rows.end * self.step];
        match self.step {
            1 => numbers.extend(cells.iter().map(|&cell| number(cell))),
            step => numbers.extend(cells.chunks_exact(step).map(|row| number(row[self.first]))),
        }
        if let Some(nulls) = array.nulls() {
            for (number, row) in numbers[start..].iter_mut().zip(rows) {
                let is_null = nulls.is_null(row * self.step + self.first);
                *number = if is_null { f64::NAN } else { *number };
            }
        }
    }
}

impl LentColumn for Lent {
    fn name(&self) -> &str {
        &self.name
    }

    fn read(&self, rows: Range<usize>, numbers: &mut Vec<f64>) {
        let first = numbers.len();
        let passed = self
            .chunks
            .partition_point(|(start, _)| *start <= rows.start);
        let chunks = self.chunks[passed.saturating_sub(1)..].iter();
        for (start, chunk) in chunks.take_while(|(start, _)| *start < rows.end) {
            let own =
                rows.start.saturating_sub(*start)..(rows.end - start).min(chunk.len() / self.step);
            match chunk.data_type() {
                DataType::Float64 => self.append::<Float64Type>(chunk, own, numbers, |x| x),
                DataType::Float32 => self.append::<Float32Type>(chunk, own, numbers, f64::from),
                DataType::Int64 => self.append::<Int64Type>(chunk, own, numbers, |x| x as f64),
                _ => self.append::<Int32Type>(chunk, own, numbers, f64::from),
            }
        }
        // Apart from the gathering, whose loop must be short to keep many loads under way. Few
        // doubles end in as many zero bits as a widened 32-bit float does.
        let added = &mut numbers[first..];
        let may_be_widened = |number: &f64| u32::from((number.to_bits() as u32) << 3 == 0);
        if added.iter().map(may_be_widened).sum::<u32>() > 0 {
            added.iter_mut().for_each(|number| *number = meant(*number));
        }
    }
}
