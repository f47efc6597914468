//! The page of `learn --report`.

use weigh::logic::{Findings, Fit};
use weigh_io::LoadedDataset;
use weigh_io::report::{Page, Section, fit};

use crate::failure::{Failure, as_option};
use crate::input;

pub fn page(read: &LoadedDataset, fit: &Fit<'_>, findings: &Findings) -> Result<Page, Failure> {
    let model = fit.model();
    Ok(
        fit::page(model, findings, Some(&read.summary.file), as_option)
            .section(fit::suspects(model, &fit.suspects()?, &read.places))
            .section(Section::new("How the file was read").list(input::describe(&read.summary))),
    )
}
