//! A table model.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use weigh::logic;
use weigh_io::saved::{self, Kind, ModelFile, SavedModel};

use crate::frame::Frame;
use crate::work::{self, file_error, invalid};

/// Fewer rows are predicted sooner than a thread for each core is started.
const PARALLEL_ROWS: usize = 20_000;

#[pyclass(frozen, module = "weigh._core")]
pub struct Model(pub Arc<SavedModel>);

impl From<logic::Model> for Model {
    fn from(model: logic::Model) -> Self {
        Self(Arc::new(model.into()))
    }
}

/// The name of each column that these `fields` read, once.
fn names(fields: &[logic::Field]) -> Vec<&str> {
    let mut seen = HashSet::new();
    let names = fields.iter().map(|field| field.name.as_str());
    names.filter(|name| seen.insert(*name)).collect()
}

impl Model {
    fn of(file: weigh_io::Result<ModelFile>) -> PyResult<Self> {
        let model = file.and_then(ModelFile::table);
        Ok(Self(Arc::new(model.map_err(file_error)?)))
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(saved: &[u8]) -> PyResult<Self> {
        Self::of(ModelFile::from_bytes("the pickle", saved))
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        Ok((saved::to_bytes(Kind::TableModel, &*self.0).map_err(file_error)?,))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| Self::of(ModelFile::open(path)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path).map_err(file_error))
    }

    fn classes(&self) -> Vec<String> {
        self.0.model.classes().into()
    }

    fn columns(&self) -> Vec<&str> {
        names(self.0.model.fields())
    }

    fn used_columns(&self) -> Vec<String> {
        let fields = self.0.model.used_fields();
        names(&fields).into_iter().map(String::from).collect()
    }

    fn conditions(&self) -> usize {
        self.0.model.conditions()
    }

    fn rules(&self) -> Vec<String> {
        let model = &self.0.model;
        (0..model.rules())
            .map(|index| model.rule_text(index))
            .collect()
    }

    fn to_sql(&self, table: &str) -> String {
        self.0.to_sql(&logic::SqlOptions::new(table))
    }

    fn to_python(&self) -> String {
        self.0.to_python()
    }

    /// The class of each row as `uint32`, and row after row the probabilities as `float64`.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        frame: Frame,
        threads: Option<usize>,
    ) -> PyResult<[Bound<'py, PyByteArray>; 2]> {
        let saved = Arc::clone(&self.0);
        let threads = if frame.0 < PARALLEL_ROWS {
            Some(1)
        } else {
            threads
        };
        let said = work::run(py, threads, move |_| {
            let table = frame.table_for(&saved)?;
            saved.model.predict(&table).map_err(invalid)
        })?;
        Ok([
            buffer(py, &said.classes, u32::to_ne_bytes)?,
            buffer(py, &said.probabilities, f64::to_ne_bytes)?,
        ])
    }
}

/// Values for `numpy.frombuffer`.
pub fn buffer<'py, T: Copy, const SIZE: usize>(
    py: Python<'py>,
    values: &[T],
    to_bytes: fn(T) -> [u8; SIZE],
) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, values.len() * SIZE, |bytes| {
        for (place, &value) in bytes.as_chunks_mut().0.iter_mut().zip(values) {
            *place = to_bytes(value);
        }
        Ok(())
    })
}
