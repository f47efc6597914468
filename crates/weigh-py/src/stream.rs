//! Learning a row at a time.

use std::collections::HashMap;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use weigh::logic::stream::{self, Settings, Standing, StreamError};
use weigh::logic::{Cell, Field, Kind, Prediction};
use weigh::wording::Account;
use weigh_io::saved::{Saved, SavedStream};

use crate::frame::{Frame, Target};
use crate::learn::Options;
use crate::model::Model;
use crate::work::{self, file_error, invalid, json, lock};

#[derive(Clone)]
struct State {
    stream: stream::Stream,
    /// The place of each field, by its name. It is filled in as it is needed.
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
        self.stream.take_one(&row, label).map(drop)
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

impl From<stream::Stream> for Stream {
    fn from(stream: stream::Stream) -> Self {
        let places = HashMap::new();
        Self(Mutex::new(State { stream, places }))
    }
}

#[pymethods]
impl Stream {
    #[new]
    fn new(saved: &[u8]) -> PyResult<Self> {
        let state =
            Saved::from_bytes("the pickle", saved).and_then(|saved| SavedStream::load(&saved));
        Ok(state.map_err(file_error)?.stream.into())
    }

    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(Vec<u8>,)> {
        let bytes = py.detach(|| SavedStream::new(lock(&self.0).stream.clone()).to_bytes());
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
        Ok(stream.into())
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
                let search = state.stream.due_search();
                if let Some(found) = search.and_then(|search| search.run(&|| caller.flow())) {
                    state.stream.adopt(found);
                }
            }
            Ok(Self(Mutex::new(state)))
        })
    }

    /// Learns from a row, and says whether a search is due.
    fn take_one(&self, x: &Bound<'_, PyDict>, label: &str) -> PyResult<bool> {
        let values = values(x)?;
        work::here(x.py(), || {
            let mut state = lock(&self.0);
            state.learn(cells(&values), label).map_err(invalid)?;
            Ok(state.stream.is_search_due())
        })
    }

    /// Makes the search that is due. After Ctrl-C it is still due.
    fn search(&self, py: Python<'_>, threads: Option<usize>) -> PyResult<()> {
        let search = py.detach(|| lock(&self.0).stream.due_search());
        let found = work::run(py, threads, move |caller| {
            Ok(search.and_then(|search| search.run(&|| caller.flow())))
        })?;
        work::here(py, || {
            if let Some(found) = found {
                lock(&self.0).stream.adopt(found);
            }
            Ok(())
        })
    }

    /// The class, and the probability of each, both in the order in which the classes came. Unless
    /// the row `is_next` after the latest that was learned from, it is predicted as in a table.
    fn predict_one(&self, x: &Bound<'_, PyDict>, is_next: bool) -> PyResult<(usize, Vec<f64>)> {
        let values = values(x)?;
        work::here(x.py(), || {
            let mut state = lock(&self.0);
            let (row, _) = state.arrange(cells(&values));
            let (stream, mut said) = (&state.stream, Prediction::default());
            stream.check_row(&row).map_err(invalid)?;
            match is_next {
                true => stream.predict_row(&row, &mut said).map(drop),
                false => stream
                    .model()
                    .map(|model| model.predict_row(&row, &mut said)),
            }
            .ok_or_else(unlabelled)?;
            Ok((said.class, said.probabilities))
        })
    }

    fn classes(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| lock(&self.0).stream.classes().to_vec())
    }

    /// The columns that the rules read, whichever of them predict.
    fn used_columns(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| lock(&self.0).stream.used_columns())
    }

    /// The rules that predict a table by themselves.
    fn model(&self, py: Python<'_>) -> PyResult<Model> {
        py.detach(|| {
            lock(&self.0)
                .stream
                .model()
                .map(|model| Model::from((*model).clone()))
                .ok_or_else(unlabelled)
        })
    }

    /// The rules that predict now, and all that is said of them.
    fn account(&self, py: Python<'_>) -> PyResult<String> {
        work::here(py, || {
            let (state, mut account) = (lock(&self.0), Account::default());
            standing(&state.stream)?.tell(state.stream.rules().as_deref(), &mut account);
            Ok(account.to_string())
        })
    }

    fn standing(&self, py: Python<'_>) -> PyResult<String> {
        work::here(py, || json(&standing(&lock(&self.0).stream)?))
    }
}

/// An estimator predicts tables too, so its promises must hold for them.
fn standing(stream: &stream::Stream) -> PyResult<Standing> {
    let standing = stream.standing().ok_or_else(unlabelled)?;
    Ok(standing.with_model_in_use())
}

fn unlabelled() -> PyErr {
    invalid("no row has been learned from")
}
