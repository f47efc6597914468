//! Daily load profiles.

use std::path::PathBuf;

use pyo3::prelude::*;
use weigh::evidence_math::Probability;
use weigh::power::Tolerance;
use weigh::wording::Document;
use weigh_io::Options;
use weigh_io::meters::{self, Columns, Forecasts, Job};
use weigh_io::saved::{self, Kind, Saved, SavedProfiles};

use crate::arguments::Arguments;
use crate::failure::{Result, as_argument};
use crate::frame::Frame;
use crate::work::{self, Buffer, buffer};

/// The columns that the user named, and the zone.
fn columns(asked: &Arguments) -> Result<Columns> {
    Ok(Columns {
        time: asked.get("time")?,
        value: asked.get("value")?,
        meter: asked.get("meter")?,
        temperature: asked.get("temperature")?,
        holiday: asked.get("holiday")?,
        time_zone: asked.get("time_zone")?,
    })
}

/// What there is to tell of a run.
#[derive(serde::Serialize)]
struct Told<'a> {
    outcomes: &'a [weigh::power::Outcome],
    /// Why no meter has a profile.
    failure: Option<&'a str>,
    notes: Vec<String>,
    text: String,
    read: &'a meters::Read,
}

/// The profiles, and as JSON what there is to tell of the run.
#[pyfunction]
pub fn profile(py: Python, readings: Frame, asked: Arguments) -> Result<(Profiles, String)> {
    let job = Job {
        columns: columns(&asked)?,
        options: Options::default(),
        tolerance: asked.checked("tolerance", Tolerance::new)?,
        min_reliability: asked.checked("min_reliability", Probability::new)?,
        risk: asked.risk()?,
        halt: asked.get("halt")?,
        register: asked.get("register")?,
        state: asked.get("state")?,
    };
    let lists_all = asked.get("all")?;
    work::run(py, asked.get("threads")?, move |caller| {
        let mut run = meters::learn_watched(&readings.source(), &job, |_| caller.flow())?;
        let failure = (run.check().err()).map(|it| weigh_io::message_of(&it).worded(as_argument));
        if lists_all {
            run.include_silent_meters()?;
        }
        let mut notes = [run.read.file.notes.clone(), run.warnings()].concat();
        notes.extend(run.silent_meters()?);
        let mut text = Document::default();
        run.tell(&mut text, false)?;
        let told = serde_json::to_string(&Told {
            outcomes: &run.outcomes,
            failure: failure.as_deref(),
            notes: notes.iter().map(|note| note.worded(as_argument)).collect(),
            text: text.to_string(),
            read: &run.read,
        })?;
        if failure.is_none() {
            caller.check()?;
            run.commit()?;
        }
        let (profiles, habits) = (weigh::power::Profiles::of(&run.outcomes), run.read.habits);
        Ok((Profiles(SavedProfiles { profiles, habits }), told))
    })
}

#[pyclass(frozen, module = "weigh._core")]
pub struct Profiles(SavedProfiles);

#[pymethods]
impl Profiles {
    #[new]
    fn new(saved: &[u8]) -> Result<Self> {
        Ok(Self(
            Saved::from_bytes("the pickle", saved)?.load(Kind::Profile)?,
        ))
    }

    fn __getnewargs__(&self) -> Result<(Vec<u8>,)> {
        Ok((saved::to_bytes(Kind::Profile, &self.0)?,))
    }

    fn __str__(&self) -> String {
        self.0.document().to_string()
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Result<Self> {
        Ok(Self(py.detach(|| Saved::open(path)?.load(Kind::Profile))?))
    }

    fn save(&self, py: Python, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.0.save(path))?)
    }

    /// These meters together with those of the `other` parts of their fleet.
    fn union(&self, others: Vec<PyRef<'_, Self>>) -> Self {
        let mut all = self.0.clone();
        all.profiles
            .meters
            .extend(others.iter().flat_map(|it| it.0.profiles.meters.clone()));
        Self(all)
    }

    /// The curves of each meter, as JSON.
    fn curves(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.0.profiles.meters)?)
    }

    /// For each row, the load and the edges of its band: NaN without a time or a known meter.
    fn predict(this: Py<Self>, py: Python, times: Frame, asked: Arguments) -> Result<Buffer> {
        let (source, options, columns) = (times.source(), Options::default(), columns(&asked)?);
        let loads = work::run(py, Some(1), move |caller| {
            let mut forecasts = Forecasts::open(&this.get().0, &source, &options, &columns)?;
            let mut loads = Vec::new();
            while let Some(row) = forecasts.next_row()? {
                caller.check()?;
                loads.extend(row.loads());
            }
            work::note(forecasts.warnings());
            Ok(loads)
        })?;
        buffer(py, &loads, f64::to_ne_bytes)
    }
}
