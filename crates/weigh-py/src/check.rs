//! A model, checked against new rows.

use std::path::PathBuf;

use pyo3::prelude::*;
use weigh::wording::Document;
use weigh_io::Options;
use weigh_io::check::{self, Request};
use weigh_io::report::Page;

use crate::frame::Frame;
use crate::model::Model;
use crate::work::{self, as_argument, file_error, json, refused};

/// The arguments of `weigh.check`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Asked {
    target: Option<String>,
    group: Option<String>,
    independent: bool,
    by: Option<String>,
    report: Option<PathBuf>,
    refit: bool,
    delta: f64,
}

/// What the rows show, as JSON and in words, and the refitted model if that was asked for.
#[pyfunction(name = "check")]
pub fn check_model(
    py: Python<'_>,
    model: &Model,
    frame: Frame,
    asked: Asked,
) -> PyResult<(String, String, Option<Model>)> {
    let (saved, refit) = (model.0.clone(), asked.refit);
    let request = Request {
        target: asked.target,
        group: asked.group,
        independent: asked.independent,
        by: asked.by,
        risk: work::risk(asked.delta)?,
    };
    work::run(py, Some(1), move |caller| {
        let checking = check::run(
            &saved,
            &frame.source(),
            &Options::default(),
            &request,
            |_| caller.flow(),
        );
        let check::Checking { check, input } = checking.map_err(file_error)?;
        work::note(input.notes);
        let (checked, mut document) = (check.report(), Document::default());
        checked.tell(as_argument, &mut document);
        let page = Page::new("check", &document);
        (asked.report.iter().try_for_each(|path| page.save(path))).map_err(file_error)?;
        let refitted = refit
            .then(|| saved.refitted(&check))
            .transpose()
            .map_err(refused)?;
        Ok((
            json(&checked)?,
            document.to_string(),
            refitted.map(|saved| Model(saved.into())),
        ))
    })
}
