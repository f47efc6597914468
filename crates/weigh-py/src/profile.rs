//! Daily load profiles.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::Serialize;
use weigh::evidence_math::Probability;
use weigh::power::{Outcome, Tolerance, document};
use weigh::wording::Document;
use weigh_io::Options;
use weigh_io::meters::{self, Forecasts, Job};
use weigh_io::saved::{self, Kind, Saved, SavedProfiles};

use crate::frame::Frame;
use crate::model::buffer;
use crate::work::{self, as_argument, file_error, invalid, json};

/// The columns that the user named, and the zone.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Columns {
    time: Vec<String>,
    value: Option<String>,
    meter: Option<String>,
    temperature: Option<String>,
    holiday: Option<String>,
    time_zone: Option<String>,
}

impl From<Columns> for meters::Columns {
    fn from(
        Columns {
            time,
            value,
            meter,
            temperature,
            holiday,
            time_zone,
        }: Columns,
    ) -> Self {
        Self {
            time,
            value,
            meter,
            temperature,
            holiday,
            time_zone,
        }
    }
}

/// The other arguments of `weigh.profile`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Asked {
    tolerance: Option<f64>,
    min_reliability: Option<f64>,
    delta: f64,
    halt: bool,
    register: Option<bool>,
    state: Option<PathBuf>,
    all: bool,
    threads: Option<usize>,
}

/// What there is to tell of a run.
#[derive(Serialize)]
struct Told<'a> {
    outcomes: &'a [Outcome],
    /// Why no meter has a profile.
    failure: Option<&'a str>,
    notes: Vec<String>,
    text: String,
    /// The columns of times and of loads.
    time: &'a [String],
    value: Option<&'a str>,
}

/// The profiles, and as JSON what there is to tell of the run.
#[pyfunction]
pub fn profile(
    py: Python<'_>,
    readings: Frame,
    columns: Columns,
    asked: Asked,
) -> PyResult<(Profiles, String)> {
    let job = Job {
        columns: columns.into(),
        options: Options::default(),
        tolerance: asked
            .tolerance
            .map(Tolerance::new)
            .transpose()
            .map_err(invalid)?,
        min_reliability: asked
            .min_reliability
            .map(Probability::new)
            .transpose()
            .map_err(invalid)?,
        risk: work::risk(asked.delta)?,
        halt: asked.halt,
        register: asked.register,
        state: asked.state,
    };
    work::run(py, asked.threads, move |caller| {
        let mut run = meters::learn_watched(&readings.source(), &job, |_| caller.flow())
            .map_err(file_error)?;
        let failure = run
            .check()
            .err()
            .map(|error| weigh_io::message_of(&error).worded(as_argument));
        if asked.all {
            run.include_silent_meters().map_err(file_error)?;
        }
        let mut notes = [run.read.file.notes.clone(), run.warnings()].concat();
        notes.extend(run.silent_meters().map_err(file_error)?);
        let mut text = Document::default();
        run.tell(&mut text, false).map_err(file_error)?;
        let told = json(&Told {
            outcomes: &run.outcomes,
            failure: failure.as_deref(),
            notes: notes.iter().map(|note| note.worded(as_argument)).collect(),
            text: text.to_string(),
            time: &run.read.time_columns,
            value: run.read.value_column.as_deref(),
        })?;
        let profiles = SavedProfiles {
            profiles: weigh::power::Profiles::of(&run.outcomes),
            habits: run.read.habits.clone(),
        };
        if failure.is_none() {
            caller.check()?;
            run.commit().map_err(file_error)?;
        }
        Ok((Profiles(profiles), told))
    })
}

#[pyclass(frozen, module = "weigh._core")]
pub struct Profiles(SavedProfiles);

impl Profiles {
    fn of(saved: weigh_io::Result<Saved>) -> PyResult<Self> {
        saved
            .and_then(|saved| saved.load(Kind::Profile))
            .map(Self)
            .map_err(file_error)
    }
}

#[pymethods]
impl Profiles {
    #[new]
    fn new(saved: &[u8]) -> PyResult<Self> {
        Self::of(Saved::from_bytes("the pickle", saved))
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        Ok((saved::to_bytes(Kind::Profile, &self.0).map_err(file_error)?,))
    }

    fn __str__(&self) -> String {
        document::profiles(&self.0.profiles, self.0.habits.holiday_column.is_some()).to_string()
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| Self::of(Saved::open(path)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path).map_err(file_error))
    }

    /// The meters of all these `parts` of one fleet.
    #[staticmethod]
    fn union(parts: Vec<PyRef<'_, Self>>) -> Self {
        let meters = parts.iter().flat_map(|part| part.0.profiles.meters.clone());
        Self(SavedProfiles {
            profiles: weigh::power::Profiles {
                meters: meters.collect(),
            },
            habits: parts
                .first()
                .map(|part| part.0.habits.clone())
                .unwrap_or_default(),
        })
    }

    /// The curves of each meter, as JSON.
    fn curves(&self) -> PyResult<String> {
        json(&self.0.profiles.meters)
    }

    /// For each row, the load and the edges of its band: NaN without a time or a known meter.
    fn predict<'py>(
        this: &Bound<'py, Self>,
        times: Frame,
        columns: Columns,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let shared = this.clone().unbind();
        let loads = work::run(this.py(), Some(1), move |caller| {
            let forecasts = Forecasts::open(
                &shared.get().0,
                &times.source(),
                &Options::default(),
                &columns.into(),
            );
            let (mut forecasts, mut loads) = (forecasts.map_err(file_error)?, Vec::new());
            while let Some(row) = forecasts.next_row().map_err(file_error)? {
                caller.check()?;
                loads.extend(
                    row.forecast
                        .map_or([f64::NAN; 3], |said| [said.prediction, said.low, said.high]),
                );
            }
            work::note(forecasts.warnings());
            Ok(loads)
        })?;
        buffer(this.py(), &loads, f64::to_ne_bytes)
    }
}
