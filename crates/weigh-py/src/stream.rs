//! Learning a row at a time.

use std::collections::HashMap;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use serde::{Deserialize, Serialize};
use weigh::logic::stream::{self, Settings, StreamError};
use weigh::logic::{Cell, Field, Kind, Prediction};
use weigh_io::saved::{self, Saved};

use crate::frame::{Frame, Target};
use crate::learn::Options;
use crate::model::Model;
use crate::work::{self, file_error, invalid, json, lock};

#[derive(Clone, Serialize, Deserialize)]
struct State {
    stream: stream::Stream,
    /// The place of each field, by its name. It is filled in as it is needed.
    #[serde(skip)]
    places: HashMap<String, usize>,
}

impl State {
    /// The named `cells` in the order of the fields, and those of columns that are new.
    fn arrange<'a>(
        &mut self,
        cells: impl Iterator<Item = (&'a str, Cell<'a>)>,
    ) -> (Vec<Cell<'a>>, Vec<(&'a str, Cell<'a>)>) {
        let fields = self.stream.fields();
        let unlisted = fields.iter().enumerate().skip(self.places.len());
        self.places
            .extend(unlisted.map(|(place, field)| (field.name.clone(), place)));
        let (mut row, mut new) = (vec![Cell::Missing; fields.len()], Vec::new());
        for (name, cell) in cells.filter(|(_, cell)| *cell != Cell::Missing) {
            match self.places.get(name) {
                Some(&place) => row[place] = cell,
                None => new.push((name, cell)),
            }
        }
        (row, new)
    }

    /// A column joins at its first value, as in `weigh stream`.
    fn learn<'a>(
        &mut self,
        cells: impl Iterator<Item = (&'a str, Cell<'a>)>,
        label: &str,
    ) -> Result<(), StreamError> {
        let (mut row, new) = self.arrange(cells);
        for (name, cell) in new {
            let kind = if matches!(cell, Cell::Text(_)) {
                Kind::Categorical
            } else {
                Kind::Numeric
            };
            self.stream.add_field(Field::new(name, kind))?;
            row.push(cell);
        }
        self.stream.learn_one(&row, label).map(drop)
    }
}

/// A value in a dictionary.
enum Value {
    Number(f64),
    Text(String),
}

fn values(x: &Bound<'_, PyDict>) -> PyResult<Vec<(String, Value)>> {
    let value = |value: Bound<'_, PyAny>| -> PyResult<Value> {
        if let Ok(truth) = value.extract::<bool>() {
            return Ok(Value::Text(if truth { "True" } else { "False" }.into()));
        }
        let number = (!value.is_instance_of::<PyString>()).then(|| value.extract().ok());
        Ok(match number.flatten() {
            Some(number) => Value::Number(number),
            None if value.is_none() => Value::Number(f64::NAN),
            None => Value::Text(value.str()?.to_string()),
        })
    };
    x.iter()
        .map(|(name, given)| Ok((name.str()?.to_string(), value(given)?)))
        .collect()
}

fn cells(values: &[(String, Value)]) -> impl Iterator<Item = (&str, Cell<'_>)> {
    values.iter().map(|(name, value)| {
        let cell = match value {
            Value::Number(number) if !number.is_nan() => Cell::Number(*number),
            Value::Text(text) if !weigh_io::MISSING_TEXTS.contains(&text.trim()) => {
                Cell::Text(text.trim())
            }
            _ => Cell::Missing,
        };
        (name.as_str(), cell)
    })
}

#[pyclass(frozen, module = "weigh._core")]
pub struct Stream(Mutex<State>);

#[pymethods]
impl Stream {
    #[new]
    fn new(saved: &[u8]) -> PyResult<Self> {
        let state = Saved::from_bytes("the pickle", saved)
            .and_then(|saved| saved.load(saved::Kind::StreamState));
        Ok(Self(Mutex::new(state.map_err(file_error)?)))
    }

    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(Vec<u8>,)> {
        let bytes = py.detach(|| saved::to_bytes(saved::Kind::StreamState, &*lock(&self.0)));
        Ok((bytes.map_err(file_error)?,))
    }

    #[staticmethod]
    fn start(target: String, options: Options) -> PyResult<Self> {
        let search = options.settings()?;
        let settings = Settings {
            form: search.form,
            max_conditions: search.max_conditions,
            risk: work::risk(options.delta)?,
            ..Settings::default()
        };
        let stream = stream::Stream::new(target, [], settings).map_err(invalid)?;
        Ok(Self(Mutex::new(State {
            stream,
            places: HashMap::new(),
        })))
    }

    /// The stream after these rows. This one stays as it is, so an error or Ctrl-C loses nothing.
    fn after(
        &self,
        py: Python<'_>,
        frame: Frame,
        target: Target,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let mut state = py.detach(|| lock(&self.0).clone());
        work::run(py, threads, move |caller| {
            let (table, labels) = (frame.table()?, target.labels()?);
            for (row, &code) in labels.codes().iter().enumerate() {
                caller.check()?;
                let columns = table.columns().iter().enumerate();
                let cells =
                    columns.map(|(index, column)| (column.name.as_str(), table.cell(row, index)));
                state
                    .learn(cells, &labels.classes()[code as usize])
                    .map_err(|error| invalid(format!("at index {row}: {error}")))?;
            }
            Ok(Self(Mutex::new(state)))
        })
    }

    fn learn_one(&self, x: &Bound<'_, PyDict>, label: &str) -> PyResult<()> {
        let values = values(x)?;
        work::here(x.py(), || {
            lock(&self.0).learn(cells(&values), label).map_err(invalid)
        })
    }

    /// The class, and the probability of each, both in the order in which the classes came.
    fn predict_one(&self, x: &Bound<'_, PyDict>) -> PyResult<(usize, Vec<f64>)> {
        let values = values(x)?;
        work::here(x.py(), || {
            let mut state = lock(&self.0);
            let (row, _) = state.arrange(cells(&values));
            for (cell, Field { name, kind, .. }) in row.iter().zip(state.stream.fields()) {
                match (kind, cell) {
                    (Kind::Numeric, Cell::Text(_)) => Err(StreamError::NotANumber(name.clone())),
                    (Kind::Categorical, Cell::Number(_)) => {
                        Err(StreamError::NotAText(name.clone()))
                    }
                    _ => Ok(()),
                }
                .map_err(invalid)?;
            }
            let mut said = Prediction::default();
            state
                .stream
                .predict_row(&row, &mut said)
                .ok_or_else(unlabelled)?;
            Ok((said.class, said.probabilities))
        })
    }

    fn classes(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| lock(&self.0).stream.classes().to_vec())
    }

    /// The rules that predict now.
    fn model(&self, py: Python<'_>) -> PyResult<Model> {
        py.detach(|| {
            lock(&self.0)
                .stream
                .model()
                .cloned()
                .map(Model::from)
                .ok_or_else(unlabelled)
        })
    }

    fn standing(&self, py: Python<'_>) -> PyResult<String> {
        work::here(py, || {
            json(&lock(&self.0).stream.standing().ok_or_else(unlabelled)?)
        })
    }
}

fn unlabelled() -> PyErr {
    invalid("no row has been learned from")
}
