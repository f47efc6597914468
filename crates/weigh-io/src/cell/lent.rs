//! Numbers that a model reads straight from Arrow's buffers.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};
use arrow_schema::DataType;
use weigh::logic::LentColumn;

use super::number::meant;

/// A column of floats or integers, whose cells mean what they do in any typed table.
#[derive(Clone, Debug)]
pub struct Lent {
    name: String,
    /// Each with the row that it starts at.
    chunks: Vec<(usize, ArrayRef)>,
    /// The place of the first row's cell in a chunk, and how far apart those of two rows lie.
    first: usize,
    step: usize,
}

impl Lent {
    /// The column with these chunks, unless their type needs more than a cast.
    pub fn new(name: &str, chunks: impl IntoIterator<Item = ArrayRef>) -> Option<Self> {
        Self::strided(name, chunks, 0, 1)
    }

    /// Column `place` of a matrix of this `width`, whose chunks hold row after row.
    pub fn strided(
        name: &str,
        chunks: impl IntoIterator<Item = ArrayRef>,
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
            chunks: chunks.into_iter().map(placed).collect::<Option<_>>()?,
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
        let passed = (self.chunks).partition_point(|(start, _)| *start <= rows.start);
        let chunks = self.chunks[passed.saturating_sub(1)..].iter();
        for (start, chunk) in chunks.take_while(|(start, _)| *start < rows.end) {
            let own = rows.start.saturating_sub(*start)..(rows.end - start).min(chunk.len() / self.step);
            match chunk.data_type() {
                DataType::Float64 => self.append::<Float64Type>(chunk, own, numbers, meant),
                DataType::Float32 => self.append::<Float32Type>(chunk, own, numbers, |x| meant(x.into())),
                DataType::Int64 => self.append::<Int64Type>(chunk, own, numbers, |x| x as f64),
                _ => self.append::<Int32Type>(chunk, own, numbers, f64::from),
            }
        }
    }
}
