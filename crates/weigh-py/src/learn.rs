//! Learning from a table.

use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use weigh::logic::learn::{ClassWeights, Form, Settings};
use weigh::logic::{self, Findings, Folds};

use crate::frame::{Frame, Target};
use crate::model::Model;
use crate::work::{self, invalid, json};

/// The parameters of a `RuleClassifier`.
#[derive(FromPyObject)]
pub struct Options {
    form: String,
    max_conditions: Option<usize>,
    balanced: bool,
    class_weights: Vec<(String, f64)>,
    keep: Vec<String>,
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
            keep: self.keep.clone(),
            ..Settings::default()
        })
    }
}

#[pyfunction]
pub fn learn(
    py: Python<'_>,
    frame: Frame,
    target: Target,
    options: Options,
) -> PyResult<(Model, String)> {
    work::run(py, options.threads, move |caller| {
        let (settings, risk) = (options.settings()?, work::risk(options.delta)?);
        let (table, labels) = (frame.table()?, target.labels()?);
        let learned = logic::learn::learn(&table, &labels, &settings, &mut |_| caller.flow());
        let learned = learned.map_err(invalid)?;
        let folds = (options.folds > 0).then_some(Folds::Exactly(options.folds));
        let findings = Findings::new(
            &learned,
            (&table, &labels, &settings),
            folds,
            risk,
            &mut |_| caller.flow(),
        );
        Ok((learned.model.into(), json(&findings.map_err(invalid)?)?))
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
        let (table, labels, settings) = (frame.table()?, target.labels()?, options.settings()?);
        let learned = logic::learn::learn(&table, &labels, &settings, &mut |_| caller.flow());
        let model = learned.map_err(invalid)?.model;
        let found = logic::suspects(&model, &table, &labels, &settings, all, &mut |_| {
            caller.flow()
        });
        Ok((model.into(), json(&found.map_err(invalid)?)?))
    })
}
