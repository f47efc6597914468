//! Learning a row at a time.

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

use crate::arguments::Arguments;
use crate::failure::{Result, invalid};
use crate::frame::{Frame, Target};
use crate::learn::Options;
use crate::model::Model;
use crate::work::{self, lock};

const UNLABELLED: &str = "no row has been learned from";

#[derive(Clone)]
struct State {
    stream: stream::Stream,
    intake: Intake,
}

impl State {
    fn learn(
        &mut self,
        cells: &[Named],
        label: &str,
        id: Option<&str>,
    ) -> std::result::Result<(), Message> {
        let row = (self.intake.admit(&mut self.stream, cells)).map_err(unsuited)?;
        (self.stream.answer(key(cells, id), &row.cells(), label)).map_err(Message::new)?;
        self.tell_of_columns();
        Ok(())
    }

    fn tell_of_columns(&self) {
        let news = self.stream.column_news().iter();
        work::note(news.filter(|it| it.filled_at.is_none()).map(Message::new));
    }

    fn named<'a>(&self, values: &'a [(String, Value)]) -> Vec<Named<'a, 'a>> {
        let named = |(name, value): &'a (String, Value)| match *value {
            Value::Number(number) => self.intake.named(name, Cell::Number(number)),
            Value::Text(ref text) => self.intake.named(name, Cell::Text(text)),
            Value::Seconds(seconds) => Named::new(name, Cell::Number(seconds), Meaning::Duration),
        };
        values.iter().map(named).collect()
    }

    /// An estimator predicts tables too, so its promises must hold for them.
    fn standing(&self) -> Result<Standing> {
        let standing = self.stream.standing().ok_or_else(|| invalid(UNLABELLED))?;
        Ok(standing.with_model_in_use())
    }
}

fn key(cells: &[Named], id: Option<&str>) -> Key {
    let of_cells = || Key::cells(cells.iter().map(|named| (named.name, named.cell)));
    id.map_or_else(of_cells, Key::id)
}

fn unsuited(Unsuited { column, why }: Unsuited) -> Message {
    why.at(format!("column {column:?}"))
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
    /// Does a short `job` with the state, without the GIL.
    fn with<T: Send>(
        &self,
        py: Python,
        job: impl FnOnce(&mut State) -> Result<T> + Send,
    ) -> Result<T> {
        work::here(py, || job(&mut lock(&self.0)))
    }
}

#[pymethods]
impl Stream {
    #[new]
    fn new(saved: &[u8]) -> Result<Self> {
        let saved = SavedStream::load(&Saved::from_bytes("the pickle", saved)?)?;
        let (stream, mut options) = (saved.stream, weigh_io::Options::default());
        (options.missing, options.keep_case) = (saved.missing, saved.keep_case);
        let mut intake = Intake::new(&options);
        intake.units = saved.units;
        Ok(Self(Mutex::new(State { stream, intake })))
    }

    fn __getnewargs__(&self, py: Python) -> Result<(Vec<u8>,)> {
        self.with(py, |State { stream, intake }| {
            let saved = SavedStream {
                missing: intake.options.missing.clone(),
                keep_case: intake.options.keep_case,
                units: intake.units.clone(),
                ..SavedStream::new(stream.clone())
            };
            Ok((saved.to_bytes()?,))
        })
    }

    #[staticmethod]
    fn start(target: String, asked: Arguments) -> Result<Self> {
        let options = Options::of(&asked)?;
        let settings = Settings {
            form: options.settings.form,
            max_conditions: options.settings.max_conditions,
            risk: options.risk,
            min_accuracy: None,
        };
        let stream = stream::Stream::new(target, [], settings)?;
        let intake = Intake::new(&options.reading);
        Ok(Self(Mutex::new(State { stream, intake })))
    }

    /// The stream after these rows. This one stays as it is, so an error or Ctrl-C loses nothing.
    fn after(&self, py: Python, rows: (Frame, Target), threads: Option<usize>) -> Result<Self> {
        let mut state = py.detach(|| lock(&self.0).clone());
        work::run(py, threads, move |caller| {
            let Loaded { table, summary, .. } = rows.0.read(&state.intake.options, &[])?;
            state.intake.adopt_units(&summary).map_err(unsuited)?;
            let (labels, columns) = (rows.1.labels()?, table.columns());
            for (row, &code) in labels.codes().iter().enumerate() {
                caller.check()?;
                let named = |it: usize| {
                    Named::new(&columns[it].name, table.cell(row, it), table.meaning(it))
                };
                let cells = Vec::from_iter((0..columns.len()).map(named));
                let learned = state.learn(&cells, &labels.classes()[code as usize], None);
                learned.map_err(|why| why.at(format!("at index {row}")))?;
                let search = state.stream.due_search();
                if let Some(found) = search.and_then(|search| search.run(&|| caller.flow())) {
                    state.stream.adopt(found);
                }
            }
            Ok(Self(Mutex::new(state)))
        })
    }

    /// Learns from a row, and says whether a search is due.
    fn take_one(&self, x: &Bound<'_, PyDict>, label: &str, id: Option<&str>) -> Result<bool> {
        let values = values(x)?;
        self.with(x.py(), |state| {
            state.learn(&state.named(&values), label, id)?;
            Ok(state.stream.is_search_due())
        })
    }

    /// Makes the search that is due. After Ctrl-C it is still due.
    fn search(&self, py: Python, threads: Option<usize>) -> Result<()> {
        let search = py.detach(|| lock(&self.0).stream.due_search());
        let found = work::run(py, threads, move |caller| {
            Ok(search.and_then(|search| search.run(&|| caller.flow())))
        })?;
        if let Some(found) = found {
            self.with(py, |state| Ok(state.stream.adopt(found).len()))?;
        }
        Ok(())
    }

    /// The class, and the probability of each, both in the order in which the classes came. The
    /// row then waits for its label.
    fn ask(&self, x: &Bound<'_, PyDict>, id: Option<&str>) -> Result<Option<(usize, Vec<f64>)>> {
        let values = values(x)?;
        self.with(x.py(), |state| {
            let cells = state.named(&values);
            // The label of a row with an id may come alone, so all its columns must be kept now.
            let row = match id {
                Some(_) => state.intake.admit(&mut state.stream, &cells),
                None => state.intake.arrange(&state.stream, &cells),
            };
            let row = row.map_err(unsuited)?;
            let said = state.stream.ask(key(&cells, id), &row.cells())?.cloned();
            state.tell_of_columns();
            let said = said.or_else(|| state.stream.say(&row.cells()));
            Ok(said.map(|said| (said.class, said.probabilities)))
        })
    }

    /// The columns that have had a value.
    fn columns(&self, py: Python) -> Vec<String> {
        py.detach(|| crate::model::names(lock(&self.0).stream.fields()))
    }

    fn classes(&self, py: Python) -> Vec<String> {
        py.detach(|| lock(&self.0).stream.classes().to_vec())
    }

    /// The columns that the rules read, whichever of them predict.
    fn used_columns(&self, py: Python) -> Vec<String> {
        py.detach(|| lock(&self.0).stream.used_columns())
    }

    /// The rules that predict a table by themselves.
    fn model(&self, py: Python) -> Result<Model> {
        self.with(py, |State { stream, intake }| {
            let model = stream.model().ok_or_else(|| invalid(UNLABELLED))?;
            let (used, mut saved) = (model.used_fields(), SavedModel::from((*model).clone()));
            (saved.notation.units, saved.promise) = (intake.units.clone(), stream.model_promise());
            saved
                .notation
                .units
                .retain(|name, _| used.iter().any(|field| field.name == *name));
            Ok(Model(saved.into()))
        })
    }

    /// The rules that predict now, and all that is said of them.
    fn account(&self, py: Python) -> Result<String> {
        self.with(py, |state| {
            let mut document = Document::default();
            (state.standing()?).tell(state.stream.rules().as_deref(), &mut document);
            Ok(document.to_string())
        })
    }

    fn standing(&self, py: Python) -> Result<String> {
        self.with(py, |state| Ok(serde_json::to_string(&state.standing()?)?))
    }
}
