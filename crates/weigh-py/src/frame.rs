//! Columns from Python.

use arrow_pyarrow::{PyArrowType, Table};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use weigh::logic::learn::Labels;
use weigh::logic::{Categories, Field, Predictions};
use weigh_io::cell::Grouping;
use weigh_io::saved::SavedModel;
use weigh_io::{Loaded, Options, Source};

use crate::failure::Result;
use crate::work;

/// Texts, as the distinct ones and a `uint32` array of indices into them.
#[derive(FromPyObject, Serialize, Deserialize)]
pub struct Texts(Vec<String>, #[pyo3(from_py_with = copied)] Vec<u32>);

/// A `float64` array.
#[derive(FromPyObject, Serialize, Deserialize)]
pub struct Numbers(#[pyo3(from_py_with = copied)] pub Vec<f64>);

/// The number of rows, and the columns in Arrow, which are borrowed from Python.
#[derive(FromPyObject)]
pub struct Frame(pub usize, PyArrowType<Table>);

/// An Arrow table whose one column has the cells of a matrix row after row, the matrix's width, and
/// the name and place of each column that is wanted.
#[derive(FromPyObject)]
pub struct Matrix(PyArrowType<Table>, usize, Vec<(String, usize)>);

/// The name of the labels' column, the labels, and the weights of the rows.
#[derive(FromPyObject, Serialize, Deserialize)]
pub struct Target(String, Cells, Option<Numbers>);

#[derive(FromPyObject, Serialize, Deserialize)]
enum Cells {
    Classes(Texts),
    Amounts(Numbers),
}

fn copied<T: pyo3::buffer::Element>(array: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    // An array that came over a network, as Dask's do, can start at any byte.
    let numpy = array.py().import("numpy")?;
    let aligned = numpy.call_method1("require", (array, array.py().None(), "A"))?;
    PyBuffer::get(&aligned)?.to_vec(array.py())
}

impl From<Texts> for Categories {
    fn from(Texts(levels, codes): Texts) -> Self {
        Self { levels, codes }
    }
}

impl Frame {
    /// The columns, to be read as a file's are.
    pub fn source(self) -> Source {
        let (batches, schema) = self.1.0.into_inner();
        Source::arrow("the table", schema, batches)
    }

    /// The table with all its columns, and those of a model's `fields` as the model knows them.
    pub fn read(self, options: &Options, fields: &[Field]) -> Result<Loaded> {
        let loaded = weigh_io::read_table_for(&self.source(), options, fields)?;
        work::note(loaded.summary.notes.clone());
        Ok(loaded)
    }

    /// What a model says of these rows, which have the `matrix`'s columns too.
    pub fn predict(
        self,
        saved: &SavedModel,
        matrix: Option<Matrix>,
        shares: bool,
    ) -> Result<Predictions> {
        let (batches, schema) = self.1.0.into_inner();
        let (cells, width, wanted) = matrix
            .map(|Matrix(cells, width, wanted)| (cells.0.into_inner().0, width, wanted))
            .unwrap_or_default();
        let (rows, matrix) = ((self.0, schema, batches), (&*cells, width, &*wanted));
        let (said, notes) = saved.predict_arrow(rows, matrix, shares)?;
        work::note(notes);
        Ok(said)
    }

    /// The columns that a model needs, read as those of its own table were.
    pub fn table_for(self, saved: &SavedModel) -> Result<weigh::logic::Table> {
        if saved.model.used_fields().is_empty() {
            return Ok(weigh::logic::Table::new(self.0, Vec::new())?);
        }
        let (read, doubts) = saved.read(&self.source(), Options::default(), &[])?;
        work::note(read.summary.notes.into_iter().chain(doubts));
        Ok(read.table)
    }
}

/// For each of these labels, which come with their counts, the place of its commonest spelling.
#[pyfunction]
pub fn spellings(py: Python, labels: Vec<(String, usize)>, keep_case: bool) -> Result<Vec<usize>> {
    work::here(py, || {
        let labels = Vec::from_iter(labels.iter().map(|(text, rows)| (text.as_str(), *rows)));
        let grouping = Grouping::of(&labels, keep_case);
        work::note(grouping.note(&labels, None, keep_case));
        Ok(grouping.commonest(labels.len()))
    })
}

impl Target {
    pub fn of(labels: &Labels) -> Self {
        let cells = match labels.amounts() {
            Some(amounts) => Cells::Amounts(Numbers(amounts.into())),
            None => Cells::Classes(Texts(labels.classes().into(), labels.codes().into())),
        };
        let weights = labels.weights().map(|weights| Numbers(weights.to_vec()));
        Self(labels.target().into(), cells, weights)
    }

    /// The labels that a user gave. Codes for a missing amount are treated as in a file.
    pub fn read(mut self, options: &Options) -> Result<Labels> {
        if let Cells::Amounts(Numbers(amounts)) = &mut self.1 {
            weigh_io::check_amounts(&self.0, amounts, options)?;
        }
        self.labels()
    }

    pub fn labels(self) -> Result<Labels> {
        let labels = match self.1 {
            Cells::Classes(texts) => Labels::new(self.0, texts.into())?,
            Cells::Amounts(Numbers(amounts)) => Labels::of_amounts(self.0, amounts)?,
        };
        Ok(match self.2 {
            Some(Numbers(weights)) => labels.weighted(weights)?,
            None => labels,
        })
    }
}
