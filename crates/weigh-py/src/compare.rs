//! Predictors, weighed by a log of their predictions or scores.

use pyo3::prelude::*;
use weigh::evidence_math::{Interval, Probability};
use weigh::learner_schema::compare::Tolerance;
use weigh_io::Options;
use weigh_io::compare::{Log, Request};

use crate::frame::Frame;
use crate::work::{self, file_error, invalid, json};

/// The arguments of `weigh.compare`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Asked {
    truth: Option<String>,
    scores: bool,
    losses: bool,
    range: Option<[f64; 2]>,
    tolerance: Option<f64>,
    relative: bool,
    event: Option<String>,
    costs: Vec<(String, f64)>,
    predictors: Vec<String>,
    ignore: Vec<String>,
    by: Option<String>,
    value: Option<String>,
    item: Vec<String>,
    group: Option<String>,
    independent: bool,
    numeric: Vec<String>,
    categorical: Vec<String>,
    min_accuracy: Option<f64>,
    stop: bool,
    once: bool,
    delta: f64,
}

/// The leaderboard, as JSON.
#[pyfunction]
pub fn compare(py: Python<'_>, frame: Frame, asked: Asked) -> PyResult<String> {
    let within = if asked.relative {
        Tolerance::relative
    } else {
        Tolerance::absolute
    };
    let range = asked.range.map(|[low, high]| Interval::new(low, high));
    let request = Request {
        truth: asked.truth,
        scores: asked.scores,
        losses: asked.losses,
        range: range.transpose().map_err(invalid)?,
        tolerance: asked.tolerance.map(within).transpose().map_err(invalid)?,
        event: asked.event,
        costs: asked.costs,
        predictors: asked.predictors,
        ignore: asked.ignore,
        by: asked.by,
        value: asked.value,
        item: asked.item,
        group: asked.group,
        independent: asked.independent,
        min_accuracy: asked
            .min_accuracy
            .map(Probability::new)
            .transpose()
            .map_err(invalid)?,
        stop: asked.stop,
        once: asked.once,
        risk: work::risk(asked.delta)?,
    };
    let options = Options {
        numeric: asked.numeric,
        categorical: asked.categorical,
        ..Options::default()
    };
    work::run(py, Some(1), move |caller| {
        let opened = Log::open(&frame.source(), &options, request);
        let (mut log, mut reader) = opened.map_err(file_error)?;
        while !log.is_over()
            && let Some(row) = reader.next_row().map_err(file_error)?
        {
            caller.check()?;
            log.take(&row).map_err(file_error)?;
        }
        let compared = log.finish(reader.summary()).map_err(file_error)?;
        work::note(compared.input.notes.clone());
        json(&compared)
    })
}
