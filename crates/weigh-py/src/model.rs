//! A table model.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use weigh::logic::{self, Dialect, SqlOptions};
use weigh_io::saved::{self, Kind, ModelFile, SavedModel};

use crate::frame::{Frame, Matrix};
use crate::work::{self, file_error, invalid};

/// Fewer rows are predicted sooner than a thread for each core is started.
const PARALLEL_ROWS: usize = 20_000;

/// The rows whose reasons are worked out at a time.
const BLOCK: usize = 1024;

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
    /// The same model, with what it promises.
    pub fn promising(mut self, promise: logic::check::Promise) -> Self {
        Arc::make_mut(&mut self.0).promise = promise;
        self
    }

    /// Does a `job` with the model and some rows, on one thread if the rows are few.
    fn work_on<T: Send + 'static>(
        &self,
        py: Python<'_>,
        frame: Frame,
        threads: Option<usize>,
        job: impl FnOnce(&SavedModel, Frame) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let saved = Arc::clone(&self.0);
        let threads = if frame.0 < PARALLEL_ROWS {
            Some(1)
        } else {
            threads
        };
        work::run(py, threads, move |_| job(&saved, frame))
    }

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

    #[staticmethod]
    fn from_rules(text: &str) -> PyResult<Self> {
        let saved = SavedModel::from_rules("the rules", text);
        Ok(Self(Arc::new(saved.map_err(file_error)?)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path).map_err(file_error))
    }

    fn target(&self) -> &str {
        self.0.model.target()
    }

    /// How the effects make up an amount, unless it predicts classes.
    fn effects(&self) -> Option<&str> {
        self.0.model.amounts().map(|amounts| amounts.effects.name())
    }

    /// The same model of durations, predicting the chance of the event by this `time`.
    fn within(&self, time: f64) -> PyResult<Self> {
        let mut saved = SavedModel::clone(&self.0);
        saved.model = saved.model.within(time).map_err(invalid)?;
        Ok(Self(saved.into()))
    }

    /// The names of the numbers that it gives for a row, unless it predicts classes.
    fn estimate_names(&self) -> Vec<&str> {
        self.0.model.output().estimate_names().into()
    }

    fn classes(&self) -> Vec<String> {
        self.0.model.classes().into()
    }

    fn columns(&self) -> Vec<&str> {
        names(self.0.model.fields())
    }

    /// Whether its `columns` are in the order of a text of rules, and not of a table.
    fn is_written(&self) -> bool {
        self.0.is_written
    }

    fn used_columns(&self) -> Vec<String> {
        let fields = self.0.model.used_fields();
        names(&fields).into_iter().map(String::from).collect()
    }

    fn conditions(&self) -> usize {
        self.0.model.conditions()
    }

    fn size(&self) -> usize {
        self.0.model.size()
    }

    fn rules(&self) -> Vec<String> {
        let model = &self.0.model;
        (0..model.rules())
            .map(|index| model.rule_text(index))
            .collect()
    }

    /// The columns that can be lent to it as they are.
    fn plain_columns(&self) -> Vec<String> {
        self.0.plain_columns()
    }

    /// Each number of a scorecard: its line from 1, the column, the entry, the class, the points.
    /// For amounts, the target stands for the class.
    fn points(&self) -> Vec<(Option<usize>, String, String, String, f64)> {
        let (model, mut entries) = (&self.0.model, Vec::new());
        for part in model.sheet().into_iter().flat_map(|sheet| sheet.parts) {
            for row in part.rows {
                entries.extend(row.cells.iter().filter_map(|(total, points)| {
                    let class = model.classes().get(model.event().unwrap_or(*total));
                    let class = class.map_or(model.target(), String::as_str).to_owned();
                    let line = part.term.map(|term| term + 1);
                    Some((
                        line,
                        part.title.clone(),
                        row.label.clone(),
                        class,
                        points.replace([',', '%'], "").parse().ok()?,
                    ))
                }));
            }
        }
        entries
    }

    fn to_rules(&self) -> String {
        self.0.to_rules()
    }

    fn to_sql(
        &self,
        table: String,
        dialect: &str,
        exact_names: bool,
        reasons: usize,
    ) -> PyResult<String> {
        let dialect = Dialect::deserialize(dialect.into_deserializer());
        let dialect = dialect.map_err(|error: serde::de::value::Error| invalid(error))?;
        Ok(self.0.to_sql(&SqlOptions {
            table,
            dialect,
            exact_names,
            reasons,
        }))
    }

    fn to_python(&self) -> String {
        self.0.to_python()
    }

    /// The class of each row as `uint32` and, `with_shares`, row after row the probabilities,
    /// or the amount with its two ends.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        frame: Frame,
        matrix: Option<Matrix>,
        with_shares: bool,
        threads: Option<usize>,
    ) -> PyResult<[Bound<'py, PyByteArray>; 2]> {
        let mut said = self.work_on(py, frame, threads, move |saved, frame| {
            frame.predict(saved, matrix, with_shares)
        })?;
        (said.probabilities).extend(said.amounts.iter().flat_map(|amount| amount.to_array()));
        Ok([
            buffer(py, &said.classes, u32::to_ne_bytes)?,
            buffer(py, &said.probabilities, f64::to_ne_bytes)?,
        ])
    }

    /// Row after row, the class, the probabilities and the total, which is NaN where there is none.
    /// Then for each of `count` reasons, its name, points and value in each row.
    fn explain<'py>(
        &self,
        py: Python<'py>,
        frame: Frame,
        count: usize,
        threads: Option<usize>,
    ) -> PyResult<([Bound<'py, PyByteArray>; 3], Vec<ReasonColumns>)> {
        let (classes, shares, totals, reasons) =
            self.work_on(py, frame, threads, move |saved, frame| {
                let (model, table) = (&saved.model, frame.table_for(saved)?);
                let (bound, reasons) = (model.bind(&table).map_err(invalid)?, model.reasons());
                let (mut cursor, reasons) =
                    (bound.cursor(), reasons.bind(&table).map_err(invalid)?);
                let (mut classes, mut shares, mut totals) = (Vec::new(), Vec::new(), Vec::new());
                let mut columns = vec![ReasonColumns::default(); count];
                for row in 0..table.rows() {
                    let said = cursor.predict(row);
                    classes.push(said.class as u32);
                    shares.extend(&said.probabilities);
                    shares.extend(said.amount.iter().flat_map(|amount| amount.to_array()));
                    totals.push(said.total.unwrap_or(f64::NAN));
                }
                let blocks = (0..table.rows())
                    .step_by(BLOCK)
                    .map(|start| start..table.rows().min(start + BLOCK));
                for own in blocks.flat_map(|rows| reasons.of(rows, count)) {
                    let mut own = own.into_iter();
                    for columns in &mut columns {
                        columns.extend([own.next().map_or((None, None, None), |it| {
                            (Some(it.reason), it.points, it.value)
                        })]);
                    }
                }
                Ok((classes, shares, totals, columns))
            })?;
        let [shares, totals] =
            [shares, totals].map(|numbers| buffer(py, &numbers, f64::to_ne_bytes));
        Ok((
            [buffer(py, &classes, u32::to_ne_bytes)?, shares?, totals?],
            reasons,
        ))
    }
}

/// The name, the points and the value of one reason, for each row.
type ReasonColumns = (Vec<Option<String>>, Vec<Option<f64>>, Vec<Option<String>>);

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
