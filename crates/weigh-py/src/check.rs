//! A model, checked against new rows.

use std::path::PathBuf;

use pyo3::prelude::*;
use weigh::wording::Document;
use weigh_io::Options;
use weigh_io::check::{self, Request};
use weigh_io::report::Page;

use crate::arguments::Arguments;
use crate::failure::{Result, as_argument};
use crate::frame::Frame;
use crate::model::Model;
use crate::work;

/// What the rows show, as JSON and in words.
#[pyfunction(name = "check")]
pub fn check_model(
    py: Python,
    model: &Model,
    frame: Frame,
    asked: Arguments,
) -> Result<[String; 2]> {
    let request = Request {
        target: asked.get("target")?,
        group: asked.get("group")?,
        independent: asked.get("independent")?,
        by: asked.get("by")?,
        risk: asked.risk()?,
    };
    let [report, out]: [Option<PathBuf>; 2] = [asked.get("report")?, asked.get("out")?];
    let (saved, source, options) = (model.0.clone(), frame.source(), Options::default());
    work::run(py, Some(1), move |caller| {
        let checking = check::run(&saved, &source, &options, &request, |_| caller.flow())?;
        caller.check()?;
        work::note(checking.input.notes);
        let (checked, mut document) = (checking.check.report(), Document::default());
        checked.tell(as_argument, &mut document);
        if let Some(path) = report {
            Page::new("check", &document).save(&path)?;
        }
        if let Some(path) = out {
            saved.refitted(&checking.check)?.save(path)?;
        }
        Ok([serde_json::to_string(&checked)?, document.to_string()])
    })
}
