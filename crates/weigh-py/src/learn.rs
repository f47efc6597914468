//! Learning from a table.

use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use weigh::logic::check::Promise;
use weigh::logic::learn::{ClassWeights, Form, Settings};
use weigh::logic::{self, Claims, Dataset, DateOrder, Field, Findings, Hints, Split, Values};
use weigh::wording::Document;
use weigh_io::saved::SavedModel;
use weigh_io::{Loaded, Summary};

use crate::frame::{Frame, Numbers, Target, Texts};
use crate::model::Model;
use crate::work::{self, as_argument, invalid, json, refused};

/// The parameters of an estimator.
#[derive(FromPyObject)]
pub struct Options {
    form: String,
    max_conditions: Option<usize>,
    balanced: bool,
    class_weights: Vec<(String, f64)>,
    costs: Vec<(String, f64)>,
    rising: Vec<String>,
    falling: Vec<String>,
    event: Option<String>,
    additive: bool,
    scale: Option<[f64; 3]>,
    /// A text of rules.
    lines: Option<String>,
    require: Vec<String>,
    exposure: Option<String>,
    duration: Option<String>,
    counts: Option<String>,
    keep: Vec<String>,
    group: Option<String>,
    time: Option<String>,
    horizon: Option<String>,
    by: Option<String>,
    independent: bool,
    missing: Option<Vec<String>>,
    numeric: Vec<String>,
    categorical: Vec<String>,
    text: Vec<String>,
    keep_case: bool,
    /// The order of day and month, where another partition has shown it.
    dates: Option<String>,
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
            costs: self.costs.clone(),
            rising: self.rising.clone(),
            falling: self.falling.clone(),
            event: self.event.clone().filter(|_| self.duration.is_none()),
            additive: self.additive,
            scale: self
                .scale
                .map(logic::Scale::try_from)
                .transpose()
                .map_err(invalid)?,
            from: self
                .lines
                .as_deref()
                .map(logic::Model::from_rules)
                .transpose()
                .map_err(invalid)?
                .map(|(model, _)| model),
            require: self.require.clone(),
            class_weights: match &self.class_weights[..] {
                _ if self.balanced => ClassWeights::Balanced,
                [] => ClassWeights::Equal,
                weights => ClassWeights::ByName(weights.to_vec()),
            },
        })
    }

    pub fn hints(&self) -> PyResult<Hints> {
        Ok(Hints {
            group: self.group.clone(),
            time: self.time.clone(),
            horizon: (self.horizon.as_deref().map(str::parse).transpose()).map_err(invalid)?,
            independent: self.independent,
            keep: self.keep.clone(),
            ignore: Vec::new(),
            by: self.by.clone(),
            observation: self.observation(),
        })
    }

    pub fn observation(&self) -> logic::Observation {
        logic::Observation {
            exposure: self.exposure.clone(),
            duration: self.duration.clone(),
            event: self.event.clone(),
            counts: self.counts.clone(),
        }
    }

    /// How cells are to be read.
    pub fn reading(&self) -> weigh_io::Options {
        weigh_io::Options {
            missing: self.missing.clone(),
            numeric: (self.numeric.iter().chain(self.observation().columns()))
                .cloned()
                .collect(),
            categorical: self.categorical.clone(),
            text: self.text.clone(),
            keep_case: self.keep_case,
            dates: [
                DateOrder::DayFirst,
                DateOrder::MonthFirst,
                DateOrder::YearFirst,
            ]
            .into_iter()
            .find(|order| Some(order.words()) == self.dates.as_deref()),
            ..weigh_io::Options::default()
        }
    }

    /// A `model` that was learned with these options, from the table that `summary` tells of.
    pub fn saved(&self, model: logic::Model, summary: Option<&Summary>) -> Model {
        let mut saved = match summary {
            Some(summary) => SavedModel::new(model, None, summary),
            None => model.into(),
        };
        saved.notation.dates = saved.notation.dates.or(self.reading().dates);
        saved.notation.missing.clone_from(&self.missing);
        Model(saved.into())
    }

    /// The rows, with the columns of a model's `fields` as it knows them.
    fn dataset(
        &self,
        (frame, target, groups): (Frame, Target, Option<Texts>),
        fields: &[Field],
    ) -> PyResult<(Dataset, Summary)> {
        let Loaded { table, summary, .. } = frame.read(&self.reading(), fields)?;
        let (labels, hints) = (target.labels()?, self.hints()?);
        let dataset = match groups {
            Some(keys) => {
                Dataset::with_groups(table, labels, &hints, Values::Categorical(keys.into()))
            }
            None => Dataset::with_hints(table, labels, &hints),
        };
        Ok((dataset.map_err(refused)?, summary))
    }
}

#[pyfunction]
pub fn learn(
    py: Python<'_>,
    frame: Frame,
    target: Target,
    options: Options,
    test: Option<(Frame, Target, Option<Texts>)>,
    groups: Option<Texts>,
) -> PyResult<(Model, String)> {
    if options.by.is_some() && options.folds == 0 && test.is_none() {
        return Err(invalid(
            "by gives the figures of held-out rows; fit with folds=5",
        ));
    }
    work::run(py, options.threads, move |caller| {
        let (settings, risk) = (options.settings()?, work::risk(options.delta)?);
        let ((dataset, summary), watcher) =
            (options.dataset((frame, target, groups), &[])?, |_| {
                caller.flow()
            });
        let fit = logic::learn_watched(&dataset, &settings, &watcher)
            .map_err(refused)?
            .at_risk(risk);
        let validation = match test {
            Some(rows) => Some(fit.test(&options.dataset(rows, &fit.model().used_fields())?.0)),
            None => (options.folds > 0).then(|| fit.validate(Split::Folds(options.folds))),
        };
        let findings = fit
            .findings(validation.transpose().map_err(refused)?)
            .map_err(refused)?;
        let promise = Promise::of(&findings).about(fit.model(), dataset.table());
        Ok((
            options
                .saved(fit.into_model(), Some(&summary))
                .promising(promise),
            json(&findings)?,
        ))
    })
}

/// Whether the `numbers` of a target are amounts, and not the codes of classes.
#[pyfunction]
pub fn are_amounts(
    py: Python<'_>,
    frame: Frame,
    numbers: Numbers,
    options: Options,
) -> PyResult<bool> {
    work::run(py, options.threads, move |_| {
        // The fit that follows reads the table again, and gives the notes on it.
        let read = weigh_io::read_table_for(&frame.source(), &options.reading(), &[]);
        Ok(logic::learn::are_amounts(
            &read.map_err(refused)?.table,
            &numbers.0,
            &[],
        ))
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
        let ((dataset, _), watcher) = (options.dataset((frame, target, None), &[])?, |_| {
            caller.flow()
        });
        let fit =
            logic::learn_watched(&dataset, &options.settings()?, &watcher).map_err(refused)?;
        let mut found = fit.suspects().map_err(refused)?;
        found.rows.retain(|suspect| all || suspect.doubted);
        Ok((fit.into_model().into(), json(&found)?))
    })
}

/// A model in words, with what a fit `said` of it as JSON.
#[pyfunction]
pub fn account(model: &Model, said: Option<&str>) -> PyResult<String> {
    let (model, mut document) = (&model.0.model, Document::default());
    match said.map(serde_json::from_str::<Findings>) {
        None => document.table(Claims::default().table(model)),
        Some(findings) => (findings.map_err(invalid)?).tell(model, as_argument, &mut document),
    }
    Ok(document.to_string().trim_end().into())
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

/// The page of a model, if what was `said` of it as JSON is the findings of a fit.
#[pyfunction]
pub fn report(model: &Model, said: &str) -> Option<String> {
    let findings: Findings = serde_json::from_str(said).ok()?;
    let mut document = Document::default();
    findings.tell(&model.0.model, as_argument, &mut document);
    Some(weigh_io::report::Page::new("learn", &document).to_string())
}
