//! Learning from partitions. Messages are MessagePack, and Python carries them.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use weigh::logic::partitions::{self, Answer, Request};
use weigh::logic::{DateOrder, Split, Table};

use crate::frame::{Frame, Stored, Target};
use crate::learn::Options;
use crate::model::Model;
use crate::work::{self, invalid, json, lock, refused};
use weigh::logic::learn::Labels;

fn encode(message: &impl Serialize) -> PyResult<Vec<u8>> {
    rmp_serde::to_vec_named(message).map_err(invalid)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> PyResult<T> {
    rmp_serde::from_slice(bytes).map_err(invalid)
}

/// Rows that stay on their worker, and the order of day and month that they were read in.
#[pyclass(frozen, module = "weigh._core")]
pub struct Partition(Mutex<partitions::Partition>, Option<DateOrder>);

impl Partition {
    fn holding(
        number: usize,
        table: Table,
        labels: Labels,
        dates: Option<DateOrder>,
    ) -> PyResult<Self> {
        let partition = partitions::Partition::new(number, table, labels);
        Ok(Self(Mutex::new(partition.map_err(invalid)?), dates))
    }
}

#[pymethods]
impl Partition {
    #[new]
    fn new(py: Python<'_>, saved: &[u8]) -> PyResult<Self> {
        work::here(py, || {
            let (number, table, target, dates): (_, Stored, Target, _) = decode(saved)?;
            Self::holding(number, table.table()?, target.labels()?, dates)
        })
    }

    /// A worker that is short of memory, or is retiring, pickles what it holds.
    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(Vec<u8>,)> {
        py.detach(|| {
            let partition = lock(&self.0);
            let (number, table, labels) = partition.contents();
            Ok((encode(&(
                number,
                Stored::of(table),
                Target::of(labels),
                self.1,
            ))?,))
        })
    }

    #[staticmethod]
    fn of(
        py: Python<'_>,
        number: usize,
        frame: Frame,
        target: Target,
        options: Options,
    ) -> PyResult<Self> {
        work::here(py, || {
            let read = frame.read(&options.reading(), &[])?;
            let prepared = options.observation().prepare(read.table, target.labels()?);
            let (table, labels) = prepared.map_err(refused)?;
            Self::holding(number, table, labels, read.summary.dates)
        })
    }

    fn dates(&self) -> Option<&str> {
        self.1.map(DateOrder::words)
    }

    /// It uses one thread, since Dask runs a task on each core.
    fn answer(&self, py: Python<'_>, question: &[u8]) -> PyResult<Vec<u8>> {
        work::here(py, || {
            encode(&lock(&self.0).answer(&decode(question)?).map_err(refused)?)
        })
    }
}

/// The answers of consecutive partitions as one. With their `question`, they are those of all.
#[pyfunction]
#[pyo3(signature = (answers, question = None))]
pub fn merge(
    py: Python<'_>,
    answers: Vec<PyBackedBytes>,
    question: Option<&[u8]>,
) -> PyResult<Vec<u8>> {
    work::here(py, || {
        let answers = answers.iter().map(|bytes| decode::<Answer>(bytes));
        let merged = answers.reduce(|first, later| first?.merge(later?).map_err(refused));
        let merged = merged.ok_or_else(|| invalid("there are no partitions"))??;
        match question {
            Some(question) => encode(&merged.digest(&decode(question)?).map_err(refused)?),
            None => encode(&merged),
        }
    })
}

/// The fit. `ask` takes a question and whether it gathers rows, and gives the answer of all partitions.
#[pyfunction]
pub fn learn_partitions(
    py: Python<'_>,
    ask: Py<PyAny>,
    options: Options,
) -> PyResult<(Model, String)> {
    work::run(py, Some(1), move |caller| {
        let (settings, risk) = (options.settings()?, work::risk(options.delta)?);
        let ask = |request: &Request| -> PyResult<Answer> {
            caller.check()?;
            let question = (encode(request)?, request.gathers_rows());
            Python::attach(|py| decode(ask.call1(py, question)?.extract(py)?))
        };
        // The library passes on only a message, and the caller should see the exception itself.
        let mut raised = None;
        let ask =
            &mut |request: &Request| ask(request).map_err(|error| raised.insert(error).to_string());
        let split = (options.folds > 0).then_some(Split::Folds(options.folds));
        let learned = partitions::learn_validated(ask, &options.hints()?, &settings, split, risk);
        let (model, findings, promise) =
            learned.map_err(|error| raised.unwrap_or_else(|| refused(error)))?;
        Ok((
            options.saved(model, None).promising(promise),
            json(&findings)?,
        ))
    })
}
