//! Learning a row at a time.

use std::collections::BTreeMap;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use weigh::logic::stream::{self, Key, Settings, Standing};
use weigh::logic::{Cell, Meaning};
use weigh::remedy::Message;
use weigh::wording::Document;
use weigh_io::Loaded;
use weigh_io::cell::{Intake, Named, Unsuited};
use weigh_io::saved::{Saved, SavedModel, SavedStream};

use crate::frame::{Frame, Target};
use crate::learn::Options;
use crate::model::Model;
use crate::work::{self, as_argument, file_error, invalid, json, lock};

#[derive(Clone)]
struct State {
    stream: stream::Stream,
    intake: Intake,
}

impl State {
    fn learn(&mut self, cells: &[Named], label: &str, id: Option<&str>) -> Result<(), String> {
        let row = self
            .intake
            .admit(&mut self.stream, cells)
            .map_err(unsuited)?;
        let taken = self.stream.answer(key(cells, id), &row.cells(), label);
        taken.map_err(|error| error.to_string())?;
        self.tell_of_columns();
        Ok(())
    }

    fn tell_of_columns(&self) {
        let emptied =
            (self.stream.column_news().iter()).filter(|column| column.filled_at.is_none());
        work::note(emptied.map(Message::new).collect::<Vec<_>>());
    }

    fn named<'a>(&self, values: &'a [(String, Value)]) -> Vec<Named<'a, 'a>> {
        let named = |(name, value): &'a (String, Value)| match *value {
            Value::Number(number) => self.intake.named(name, Cell::Number(number)),
            Value::Text(ref text) => self.intake.named(name, Cell::Text(text)),
            Value::Seconds(seconds) => Named {
                name,
                cell: Cell::Number(seconds),
                meaning: Meaning::Duration,
            },
        };
        values.iter().map(named).collect()
    }
}

fn key(cells: &[Named], id: Option<&str>) -> Key {
    id.map_or_else(
        || Key::cells(cells.iter().map(|named| (named.name, named.cell))),
        Key::id,
    )
}

fn unsuited(Unsuited { column, why }: Unsuited) -> String {
    why.at(format!("column {column:?}")).worded(as_argument)
}

/// A value in a dictionary.
enum Value {
    Number(f64),
    Seconds(f64),
    Text(String),
}

impl Value {
    fn of(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(if let Ok(text) = value.cast::<PyString>() {
            Self::Text(text.to_string())
        } else if let Ok(truth) = value.extract::<bool>() {
            Self::Text(truth.to_string())
        } else if let Ok(number) = value.extract::<f64>() {
            // Only as texts do whole numbers beyond 2⁵³ stay apart.
            match number.abs() >= 2_f64.powi(53) && value.hasattr("__index__")? {
                true => Self::Text(value.str()?.to_string()),
                false => Self::Number(number),
            }
        } else if value.is_none() || value.get_type().name()? == "NaTType" {
            Self::Number(f64::NAN)
        } else if let Ok(seconds) = value.call_method0("total_seconds") {
            Self::Seconds(seconds.extract()?)
        } else {
            Self::Text(value.str()?.to_string())
        })
    }
}

fn values(x: &Bound<'_, PyDict>) -> PyResult<Vec<(String, Value)>> {
    x.iter()
        .map(|(name, given)| Ok((name.str()?.to_string().trim().into(), Value::of(&given)?)))
        .collect()
}

#[pyclass(frozen, module = "weigh._core")]
pub struct Stream(Mutex<State>);

impl Stream {
    fn of(
        stream: stream::Stream,
        options: &weigh_io::Options,
        units: BTreeMap<String, String>,
    ) -> Self {
        let mut intake = Intake::new(options);
        intake.units = units;
        Self(Mutex::new(State { stream, intake }))
    }
}

#[pymethods]
impl Stream {
    #[new]
    fn new(saved: &[u8]) -> PyResult<Self> {
        let state =
            Saved::from_bytes("the pickle", saved).and_then(|saved| SavedStream::load(&saved));
        let state = state.map_err(file_error)?;
        let options = weigh_io::Options {
            missing: state.missing,
            keep_case: state.keep_case,
            ..weigh_io::Options::default()
        };
        Ok(Self::of(state.stream, &options, state.units))
    }

    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(Vec<u8>,)> {
        let bytes = py.detach(|| {
            let State { stream, intake } = &*lock(&self.0);
            let saved = SavedStream {
                missing: intake.options().missing.clone(),
                keep_case: intake.options().keep_case,
                units: intake.units.clone(),
                ..SavedStream::new(stream.clone())
            };
            saved.to_bytes()
        });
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
        Ok(Self::of(stream, &options.reading(), BTreeMap::new()))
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
            let Loaded { table, summary, .. } = frame.read(state.intake.options(), &[])?;
            state
                .intake
                .adopt_units(&summary)
                .map_err(|why| invalid(unsuited(why)))?;
            let labels = target.labels()?;
            for (row, &code) in labels.codes().iter().enumerate() {
                caller.check()?;
                let columns = table.columns().iter().enumerate();
                let cells = columns.map(|(index, column)| Named {
                    name: &column.name,
                    cell: table.cell(row, index),
                    meaning: table.meaning(index),
                });
                state
                    .learn(
                        &cells.collect::<Vec<_>>(),
                        &labels.classes()[code as usize],
                        None,
                    )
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
    fn take_one(&self, x: &Bound<'_, PyDict>, label: &str, id: Option<&str>) -> PyResult<bool> {
        let values = values(x)?;
        work::here(x.py(), || {
            let mut state = lock(&self.0);
            let cells = state.named(&values);
            state.learn(&cells, label, id).map_err(invalid)?;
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

    /// The class, and the probability of each, both in the order in which the classes came. The
    /// row then waits for its label.
    fn ask(&self, x: &Bound<'_, PyDict>, id: Option<&str>) -> PyResult<Option<(usize, Vec<f64>)>> {
        let values = values(x)?;
        work::here(x.py(), || {
            let state = &mut *lock(&self.0);
            let cells = state.named(&values);
            // The label of a row with an id may come alone, so all its columns must be kept now.
            let row = match id {
                Some(_) => state.intake.admit(&mut state.stream, &cells),
                None => state.intake.arrange(&state.stream, &cells),
            };
            let row = row.map_err(|why| invalid(unsuited(why)))?;
            let said = state
                .stream
                .ask(key(&cells, id), &row.cells())
                .map_err(invalid)?
                .cloned();
            state.tell_of_columns();
            let said = said.or_else(|| state.stream.say(&row.cells()));
            Ok(said.map(|said| (said.class, said.probabilities)))
        })
    }

    /// The columns that have had a value.
    fn columns(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| {
            lock(&self.0)
                .stream
                .fields()
                .iter()
                .map(|field| field.name.clone())
                .collect()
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
        work::here(py, || {
            let State { stream, intake } = &*lock(&self.0);
            let mut saved = SavedModel::from((*stream.model().ok_or_else(unlabelled)?).clone());
            let (used, mut units) = (saved.model.used_fields(), intake.units.clone());
            units.retain(|name, _| used.iter().any(|field| field.name == *name));
            saved.notation.units = units;
            Ok(Model(saved.into()).promising(stream.model_promise()))
        })
    }

    /// The rules that predict now, and all that is said of them.
    fn account(&self, py: Python<'_>) -> PyResult<String> {
        work::here(py, || {
            let (state, mut document) = (lock(&self.0), Document::default());
            standing(&state.stream)?.tell(state.stream.rules().as_deref(), &mut document);
            Ok(document.to_string())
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
