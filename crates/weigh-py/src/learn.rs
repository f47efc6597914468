//! Learning from a table.

use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use weigh::logic::learn::{ClassWeights, Form, Settings};
use weigh::logic::{self, Claims, Dataset, Findings, Hints, Split};
use weigh::wording::Account;

use crate::frame::{Frame, Target};
use crate::model::Model;
use crate::work::{self, as_argument, invalid, json, refused};

/// The parameters of a `RuleClassifier`.
#[derive(FromPyObject)]
pub struct Options {
    form: String,
    max_conditions: Option<usize>,
    balanced: bool,
    class_weights: Vec<(String, f64)>,
    keep: Vec<String>,
    group: Option<String>,
    time: Option<String>,
    independent: bool,
    pub folds: usize,
    pub delta: f64,
    pub threads: Option<usize>,
}

impl Options {
    pub fn settings(&self) -> PyResult<Settings> {
        let form = Form::deserialize(self.form.as_str().into_deserializer());
        Ok(Settings {
            form: form.map_err(|error: serde::de::value::Error| invalid(error))?,
            max_conditions: self.max_conditions,
            class_weights: match &self.class_weights[..] {
                _ if self.balanced => ClassWeights::Balanced,
                [] => ClassWeights::Equal,
                weights => ClassWeights::ByName(weights.to_vec()),
            },
        })
    }

    pub fn hints(&self) -> Hints {
        Hints {
            group: self.group.clone(),
            time: self.time.clone(),
            independent: self.independent,
            keep: self.keep.clone(),
            ignore: Vec::new(),
        }
    }

    fn dataset(&self, frame: Frame, target: Target) -> PyResult<Dataset> {
        Dataset::with_hints(frame.table()?, target.labels()?, &self.hints()).map_err(refused)
    }
}

#[pyfunction]
pub fn learn(
    py: Python<'_>,
    frame: Frame,
    target: Target,
    options: Options,
    test: Option<(Frame, Target)>,
) -> PyResult<(Model, String)> {
    work::run(py, options.threads, move |caller| {
        let (settings, risk) = (options.settings()?, work::risk(options.delta)?);
        let (dataset, watcher) = (options.dataset(frame, target)?, |_| caller.flow());
        let fit = logic::learn_watched(&dataset, &settings, &watcher)
            .map_err(refused)?
            .at_risk(risk);
        let validation = match test {
            Some((frame, target)) => Some(fit.test(&options.dataset(frame, target)?)),
            None => (options.folds > 0).then(|| fit.validate(Split::Folds(options.folds))),
        };
        let findings = fit.findings(validation.transpose().map_err(refused)?);
        Ok((fit.into_model().into(), json(&findings.map_err(refused)?)?))
    })
}

#[pyfunction]
pub fn suspects(
    py: Python<'_>,
    frame: Frame,
    target: Target,
    options: Options,
    all: bool,
) -> PyResult<(Model, String)> {
    work::run(py, options.threads, move |caller| {
        let (dataset, watcher) = (options.dataset(frame, target)?, |_| caller.flow());
        let fit =
            logic::learn_watched(&dataset, &options.settings()?, &watcher).map_err(refused)?;
        let mut found = fit.suspects().map_err(refused)?;
        found.rows.retain(|suspect| all || suspect.doubted);
        Ok((fit.into_model().into(), json(&found)?))
    })
}

/// A model in words, with what a fit or a stream `said` of it as JSON.
#[pyfunction]
pub fn account(model: &Model, said: Option<&str>) -> PyResult<String> {
    let (model, mut account) = (&model.0.model, Account::default());
    match said.map(|said| (serde_json::from_str::<Findings>(said), said)) {
        None => account.table(Claims::default().table(model)),
        Some((Ok(findings), _)) => findings.tell(model, as_argument, &mut account),
        Some((Err(_), said)) => {
            account.table(
                serde_json::from_str::<Claims>(said)
                    .map_err(invalid)?
                    .table(model),
            );
        }
    }
    Ok(account.to_string().trim_end().into())
}

/// What the program would note and warn of, given the `findings` of a fit as JSON.
#[pyfunction]
pub fn notes(findings: &str) -> PyResult<Vec<String>> {
    let findings: Findings = serde_json::from_str(findings).map_err(invalid)?;
    let notes = findings
        .notes()
        .into_iter()
        .map(|note| note.worded(as_argument));
    Ok(findings.warning().into_iter().chain(notes).collect())
}
