//! Learning from partitions. Messages are MessagePack, and Python carries them.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use weigh::evidence_math::Risk;
use weigh::logic::learn::{self, Answer, Request};
use weigh::logic::{self, Claims, Findings};

use crate::frame::{Frame, Target};
use crate::learn::Options;
use crate::model::Model;
use crate::work::{self, invalid, json, lock};

#[derive(Serialize, Deserialize)]
enum Question {
    Search(Request),
    /// How the rules of the finished model fare.
    Claims(logic::Model, Risk),
}

#[derive(Serialize, Deserialize)]
enum Reply {
    Search(Answer),
    Claims(Claims, Risk),
}

fn encode(message: &impl Serialize) -> PyResult<Vec<u8>> {
    rmp_serde::to_vec(message).map_err(invalid)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> PyResult<T> {
    rmp_serde::from_slice(bytes).map_err(invalid)
}

fn mismatch() -> PyErr {
    invalid("the partitions answered different questions")
}

/// Rows that stay on their worker.
#[pyclass(frozen, module = "weigh._core")]
pub struct Partition(Mutex<learn::Partition>);

#[pymethods]
impl Partition {
    #[new]
    fn new(py: Python<'_>, saved: &[u8]) -> PyResult<Self> {
        let (number, frame, target) = decode(saved)?;
        Self::of(py, number, frame, target)
    }

    /// A worker that is short of memory, or is retiring, pickles what it holds.
    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(Vec<u8>,)> {
        py.detach(|| {
            let partition = lock(&self.0);
            let (number, table, labels) = partition.contents();
            Ok((encode(&(number, Frame::of(table), Target::of(labels)))?,))
        })
    }

    #[staticmethod]
    fn of(py: Python<'_>, number: usize, frame: Frame, target: Target) -> PyResult<Self> {
        let made = work::here(py, || {
            learn::Partition::new(number, frame.table()?, target.labels()?).map_err(invalid)
        });
        Ok(Self(Mutex::new(made?)))
    }

    /// It uses one thread, since Dask runs a task on each core.
    fn answer(&self, py: Python<'_>, question: &[u8]) -> PyResult<Vec<u8>> {
        work::here(py, || {
            let mut partition = lock(&self.0);
            encode(&match decode(question)? {
                Question::Search(request) => Reply::Search(partition.answer(&request)),
                Question::Claims(model, risk) => {
                    let (_, table, labels) = partition.contents();
                    let labels = Target::of(labels).among(model.classes())?;
                    Reply::Claims(model.claims(table, &labels, risk).map_err(invalid)?, risk)
                }
            })
        })
    }
}

/// The answers of consecutive partitions, as one.
#[pyfunction]
pub fn merge(py: Python<'_>, answers: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    let join = |first, later| match (first?, later?) {
        (Reply::Search(first), Reply::Search(later)) => {
            first.merge(later).map(Reply::Search).map_err(invalid)
        }
        (Reply::Claims(first, risk), Reply::Claims(later, _)) => {
            Ok(Reply::Claims(first.merge(later, risk), risk))
        }
        _ => Err(mismatch()),
    };
    py.detach(|| {
        let merged = answers.iter().map(|bytes| decode(bytes)).reduce(join);
        encode(&merged.ok_or_else(|| invalid("there are no partitions"))??)
    })
}

/// The search. `ask` puts a question to every partition, and gives their merged answer.
#[pyfunction]
pub fn learn_partitions(
    py: Python<'_>,
    ask: Py<PyAny>,
    options: Options,
) -> PyResult<(Model, String)> {
    work::run(py, Some(1), move |caller| {
        let (settings, risk) = (options.settings()?, work::risk(options.delta)?);
        let ask = |question: Question| -> PyResult<Reply> {
            caller.check()?;
            let question = encode(&question)?;
            Python::attach(|py| decode(ask.call1(py, (question,))?.extract(py)?))
        };
        // The search passes on only a message, and the caller should see the exception itself.
        let mut raised = None;
        let search = &mut |request: &Request| match ask(Question::Search(request.clone())) {
            Ok(Reply::Search(answer)) => Ok(answer),
            other => {
                raised = Some(other.err().unwrap_or_else(mismatch));
                Err(String::new())
            }
        };
        let learned = learn::learn_partitions(search, &settings, &mut |_| caller.flow());
        let learned = learned.map_err(|error| raised.unwrap_or_else(|| invalid(error)))?;
        let Reply::Claims(claims, _) = ask(Question::Claims(learned.model.clone(), risk))? else {
            return Err(mismatch());
        };
        let findings = json(&Findings::with_claims(&learned, claims, None, risk))?;
        Ok((learned.model.into(), findings))
    })
}
