//! Predictors, weighed by a log of their predictions or scores.

use pyo3::prelude::*;
use weigh::evidence_math::{Interval, Probability};
use weigh::learner_schema::compare::Tolerance;

use weigh_io::compare::{Log, Request};

use crate::arguments::Arguments;
use crate::failure::Result;
use crate::frame::Frame;
use crate::work;

/// The leaderboard, as JSON.
#[pyfunction]
pub fn compare(py: Python, frame: Frame, asked: Arguments) -> Result<String> {
    let within = match asked.get("relative")? {
        true => Tolerance::relative,
        false => Tolerance::absolute,
    };
    let request = Request {
        truth: asked.get("truth")?,
        scores: asked.get("scores")?,
        losses: asked.get("losses")?,
        range: asked.checked("range", |[low, high]: [f64; 2]| Interval::new(low, high))?,
        tolerance: asked.checked("tolerance", within)?,
        event: asked.get("event")?,
        costs: asked.get("costs")?,
        predictors: asked.get("predictors")?,
        ignore: asked.get("ignore")?,
        by: asked.get("by")?,
        value: asked.get("value")?,
        item: asked.get("item")?,
        group: asked.get("group")?,
        independent: asked.get("independent")?,
        min_accuracy: asked.checked("min_accuracy", Probability::new)?,
        stop: asked.get("stop")?,
        once: asked.get("once")?,
        risk: asked.risk()?,
    };
    let options = asked.reading()?;
    work::run(py, Some(1), move |caller| {
        let (mut log, mut reader) = Log::open(&frame.source(), &options, request)?;
        log.take_all(&mut reader, || caller.flow().is_continue())?;
        let compared = log.finish(reader.summary())?;
        work::note(compared.input.notes.clone());
        Ok(serde_json::to_string(&compared)?)
    })
}
