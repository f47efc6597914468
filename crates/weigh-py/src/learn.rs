//! Learning from a table.

use pyo3::prelude::*;
use weigh::evidence_math::Risk;
use weigh::logic::check::Promise;
use weigh::logic::learn::{ClassWeights, Settings};
use weigh::logic::{self, Claims, Dataset, Field, Findings, Hints, Observation, Split, Values};
use weigh::wording::Document;
use weigh_io::saved::SavedModel;
use weigh_io::{Loaded, Summary};

use crate::arguments::{Arguments, variant};
use crate::failure::{Result, as_argument, invalid};
use crate::frame::{Frame, Numbers, Target, Texts};
use crate::model::Model;
use crate::work;

/// A table, its labels, and the key of each row if those are given apart.
type Rows = (Frame, Target, Option<Texts>);

/// The parameters of an estimator.
pub struct Options {
    pub settings: Settings,
    pub hints: Hints,
    pub reading: weigh_io::Options,
    pub split: Option<Split>,
    pub risk: Risk,
    threads: Option<usize>,
}

impl Options {
    pub fn of(asked: &Arguments) -> Result<Self> {
        let observation = Observation {
            exposure: asked.get("exposure")?,
            duration: asked.get("duration")?,
            event: asked.get("event")?,
            counts: asked.get("counts")?,
        };
        let mut reading = asked.reading()?;
        reading.numeric.extend(observation.columns().cloned());
        let lines = asked.checked("from_", |text: String| logic::Model::from_rules(&text))?;
        let settings = Settings {
            form: variant(asked.get("form")?)?,
            max_conditions: asked.get("max_conditions")?,
            costs: asked.get("costs")?,
            rising: asked.get("rising")?,
            falling: asked.get("falling")?,
            event: (observation.event.clone()).filter(|_| observation.duration.is_none()),
            additive: asked.get("additive")?,
            scale: asked.checked("scale", |it: [f64; 3]| it.try_into().map_err(invalid))?,
            from: lines.map(|(model, _)| model),
            require: asked.get("require")?,
            class_weights: match asked.get::<Vec<_>>("class_weight")? {
                _ if asked.get("balanced")? => ClassWeights::Balanced,
                weights if weights.is_empty() => ClassWeights::Equal,
                weights => ClassWeights::ByName(weights),
            },
        };
        let hints = Hints {
            group: asked.get("group")?,
            time: asked.get("time")?,
            horizon: asked.checked("horizon", |text: String| text.parse().map_err(invalid))?,
            independent: asked.get("independent")?,
            keep: asked.get("keep")?,
            ignore: Vec::new(),
            by: asked.get("by")?,
            observation,
        };
        let folds = asked.get("folds")?;
        Ok(Self {
            settings,
            hints,
            reading,
            split: (folds > 0).then_some(Split::Folds(folds)),
            risk: asked.risk()?,
            threads: asked.get("threads")?,
        })
    }

    /// A model that was learned with these options, and its `findings` as JSON.
    pub fn result(
        &self,
        mut saved: SavedModel,
        promise: Promise,
        findings: &Findings,
    ) -> Result<(Model, String)> {
        saved.notation.dates = saved.notation.dates.or(self.reading.dates);
        (saved.notation.missing, saved.promise) = (self.reading.missing.clone(), promise);
        Ok((Model(saved.into()), serde_json::to_string(findings)?))
    }

    /// The rows, with the columns of a model's `fields` as it knows them.
    fn dataset(&self, (frame, target, keys): Rows, fields: &[Field]) -> Result<(Dataset, Summary)> {
        let Loaded { table, summary, .. } = frame.read(&self.reading, fields)?;
        let (labels, hints) = (target.read(&self.reading)?, &self.hints);
        let dataset = match keys.map(|keys| Values::Categorical(keys.into())) {
            Some(keys) => Dataset::with_groups(table, labels, hints, keys),
            None => Dataset::with_hints(table, labels, hints),
        };
        Ok((dataset?, summary))
    }
}

#[pyfunction]
pub fn learn(
    py: Python,
    rows: Rows,
    test: Option<Rows>,
    asked: Arguments,
) -> Result<(Model, String)> {
    let options = Options::of(&asked)?;
    if options.hints.by.is_some() && options.split.is_none() && test.is_none() {
        let why = "by gives the figures of held-out rows; fit with folds=5";
        return Err(invalid(why));
    }
    work::run(py, options.threads, move |caller| {
        let ((dataset, summary), watcher) = (options.dataset(rows, &[])?, |_| caller.flow());
        let fit =
            logic::learn_watched(&dataset, &options.settings, &watcher)?.at_risk(options.risk);
        let validation = match test {
            Some(rows) => Some(fit.test(&options.dataset(rows, &fit.model().used_fields())?.0)),
            None => options.split.map(|split| fit.validate(split)),
        };
        let findings = fit.findings(validation.transpose()?)?;
        let promise = Promise::of(&findings).about(fit.model(), dataset.table());
        let saved = SavedModel::new(fit.into_model(), None, &summary);
        options.result(saved, promise, &findings)
    })
}

/// Whether the `numbers` of a target are amounts, and not the codes of classes.
#[pyfunction]
pub fn are_amounts(py: Python, frame: Frame, numbers: Numbers, asked: Arguments) -> Result<bool> {
    let options = Options::of(&asked)?;
    work::run(py, options.threads, move |_| {
        // The fit that follows reads the table again, and gives the notes on it.
        let read = weigh_io::read_table_for(&frame.source(), &options.reading, &[])?;
        Ok(logic::learn::are_amounts(&read.table, &numbers.0, &[]))
    })
}

#[pyfunction]
pub fn suspects(py: Python, rows: Rows, asked: Arguments, all: bool) -> Result<(Model, String)> {
    let options = Options::of(&asked)?;
    work::run(py, options.threads, move |caller| {
        let ((dataset, _), watcher) = (options.dataset(rows, &[])?, |_| caller.flow());
        let fit = logic::learn_watched(&dataset, &options.settings, &watcher)?;
        let mut found = fit.suspects()?;
        found.rows.retain(|suspect| all || suspect.doubted);
        let saved = SavedModel::from(fit.into_model());
        Ok((Model(saved.into()), serde_json::to_string(&found)?))
    })
}

/// A model in words, or `as_page`, with the `findings` of its fit if it has those, as JSON.
#[pyfunction]
pub fn account(model: &Model, findings: Option<&str>, as_page: bool) -> Result<String> {
    let (model, mut document) = (&model.0.model, Document::default());
    match findings.map(serde_json::from_str::<Findings>) {
        None => document.table(Claims::default().table(model)),
        Some(findings) => findings?.tell(model, as_argument, &mut document),
    }
    Ok(match as_page {
        true => weigh_io::report::Page::new("learn", &document).to_string(),
        false => document.to_string().trim_end().into(),
    })
}

/// What the program would note and warn of, given the `findings` of a fit as JSON.
#[pyfunction]
pub fn notes(findings: &str) -> Result<Vec<String>> {
    let findings: Findings = serde_json::from_str(findings)?;
    let notes = (findings.notes().into_iter()).map(|note| note.worded(as_argument));
    Ok(findings.warning().into_iter().chain(notes).collect())
}
