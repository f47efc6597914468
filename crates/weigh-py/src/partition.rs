//! Learning from partitions. Messages are MessagePack, and Python carries them.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rmp_serde::{from_slice as decode, to_vec_named as encode};
use weigh::logic::partitions::{self, Answer, Request};
use weigh::logic::{Column, DateOrder, Meaning, Table};

use crate::arguments::Arguments;
use crate::failure::{Result, invalid};
use crate::frame::{Frame, Target};
use crate::learn::Options;
use crate::model::Model;
use crate::work::{self, lock};

/// A partition in a form that can be pickled: its number, rows, columns, labels and order of dates.
type Stored = (
    usize,
    usize,
    Vec<(Column, Meaning)>,
    Target,
    Option<DateOrder>,
);

/// Rows that stay on their worker, and the order of day and month that they were read in.
#[pyclass(frozen, module = "weigh._core")]
pub struct Partition(Mutex<partitions::Partition>, Option<DateOrder>);

#[pymethods]
impl Partition {
    #[new]
    fn new(py: Python, saved: &[u8]) -> Result<Self> {
        work::here(py, || {
            let (number, rows, columns, target, dates): Stored = decode(saved)?;
            let mut table = Table::new(rows, Vec::new())?;
            for (column, meaning) in columns {
                table.push(column, meaning)?;
            }
            let partition = partitions::Partition::new(number, table, target.labels()?)?;
            Ok(Self(partition.into(), dates))
        })
    }

    /// A worker that is short of memory, or is retiring, pickles what it holds.
    fn __getnewargs__(&self, py: Python) -> Result<(Vec<u8>,)> {
        py.detach(|| {
            let partition = lock(&self.0);
            let (number, table, labels) = partition.contents();
            let meanings = (0..table.columns().len()).map(|column| table.meaning(column));
            let columns = table.columns().iter().cloned().zip(meanings).collect();
            let stored: Stored = (number, table.rows(), columns, Target::of(labels), self.1);
            Ok((encode(&stored)?,))
        })
    }

    #[staticmethod]
    fn of(py: Python, number: usize, rows: (Frame, Target), asked: Arguments) -> Result<Self> {
        let Options { reading, hints, .. } = Options::of(&asked)?;
        work::here(py, || {
            let (read, labels) = (rows.0.read(&reading, &[])?, rows.1.read(&reading)?);
            let (table, labels) = hints.observation.prepare(read.table, labels)?;
            let partition = partitions::Partition::new(number, table, labels)?;
            Ok(Self(partition.into(), read.summary.dates))
        })
    }

    /// The order of its dates, as JSON.
    fn dates(&self) -> Result<Option<String>> {
        Ok(self.1.as_ref().map(serde_json::to_string).transpose()?)
    }

    /// It uses one thread, since Dask runs a task on each core.
    fn answer(&self, py: Python, question: &[u8]) -> Result<Vec<u8>> {
        work::here(py, || {
            Ok(encode(&lock(&self.0).answer(&decode(question)?)?)?)
        })
    }
}

/// The answers of consecutive partitions as one. With their `question`, they are those of all.
#[pyfunction]
#[pyo3(signature = (answers, question = None))]
pub fn merge(py: Python, answers: Vec<PyBackedBytes>, question: Option<&[u8]>) -> Result<Vec<u8>> {
    work::here(py, || {
        let (first, later) = answers
            .split_first()
            .ok_or(invalid("there are no partitions"))?;
        let mut merged: Answer = decode(first)?;
        for answer in later {
            merged = merged.merge(decode(answer)?)?;
        }
        Ok(match question {
            Some(question) => encode(&merged.digest(&decode(question)?)?)?,
            None => encode(&merged)?,
        })
    })
}

/// The fit. `ask` takes a question and whether it gathers rows, and gives the answer of all partitions.
#[pyfunction]
pub fn learn_partitions(py: Python, ask: Py<PyAny>, asked: Arguments) -> Result<(Model, String)> {
    let options = Options::of(&asked)?;
    work::run(py, Some(1), move |caller| {
        let ask = |request: &Request| -> Result<Answer> {
            caller.check()?;
            let question = (encode(request)?, request.gathers_rows());
            let answer = Python::attach(|py| ask.call1(py, question)?.extract::<Vec<u8>>(py));
            Ok(decode(&answer?)?)
        };
        // The library passes on only a message, and the caller should see the exception itself.
        let mut raised = None;
        let ask =
            &mut |it: &Request| ask(it).map_err(|error| format!("{:?}", raised.insert(error)));
        let (hints, settings) = (&options.hints, &options.settings);
        let learned =
            partitions::learn_validated(ask, hints, settings, options.split, options.risk);
        let (model, findings, promise) = learned.map_err(|error| raised.unwrap_or(error.into()))?;
        options.result(model.into(), promise, &findings)
    })
}
