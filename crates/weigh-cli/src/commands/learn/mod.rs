//! `weigh learn`.

pub(super) mod problem;

use std::path::{Path, PathBuf};

use weigh::logic::check::Promise;
use weigh::logic::learn::LearnError;
use weigh::logic::{Fit, Split, Validation};
use weigh::wording::{Document, Medium};
use weigh_io::Source;
use weigh_io::saved::SavedModel;

use super::{Context, WithInput, report, tell_saved};
use crate::failure::{Failure, in_file};
use crate::terminal::as_option;
use crate::{input, overwrite};
use problem::{Data, Problem};

/// Each fold costs one more fit.
const MAX_FOLDS: usize = 1000;
const SUSPECTS_ON_A_PAGE: usize = 25;

const EXAMPLES: &str = "\
Examples:
  weigh learn loans.csv --target repaid
  weigh learn loans.csv --target repaid --ignore name,phone --out model.json --report loans.html
  weigh learn houses.csv --target price
  weigh learn payments.csv --target fraud --class-weights balanced --max-conditions 10";

/// Learn readable rules from a table
///
/// Prints the shortest description of the labels, each rule's reliability, and the accuracy on rows
/// that were held out. The labels are classes or amounts, and some of them may be wrong.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    results: Results,

    /// Also give the figures of held-out rows for each value of this column, which may be ignored
    #[arg(long, value_name = "COL")]
    by: Option<String>,

    #[command(flatten)]
    data: Data,
}

/// What to make of a model.
#[derive(clap::Args)]
pub struct Results {
    /// Save the model, for `predict` and `show`
    #[arg(long, short, value_name = "MODEL")]
    out: Option<PathBuf>,

    /// Write a report, as one HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// Validate on K folds; 0 skips validation [default: 5, stopping once 10,000 rows are tested]
    #[arg(long, value_name = "K", value_parser = parse_folds)]
    folds: Option<usize>,

    /// Validate on this table, which was held out, in place of folds
    #[arg(long, value_name = "FILE", conflicts_with = "folds")]
    test: Option<PathBuf>,
}

fn parse_folds(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(folds @ (0 | 2..=MAX_FOLDS)) => Ok(folds),
        _ => Err(format!(
            "give a number from 2 to {MAX_FOLDS}, or 0 to skip validation"
        )),
    }
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    if args.by.is_some() && args.results.folds == Some(0) {
        let why = "--by gives the figures of held-out rows, and --folds 0 holds none out";
        return Err(Failure::usage(why));
    }
    args.results.check(&[&args.data.table])?;
    args.results.learn(&args.data.read(args.by)?, cx)
}

fn tell_suspects(problem: &Problem, fit: &Fit<'_>, page: &mut Document) -> Result<(), Failure> {
    let found = match fit.suspects() {
        Err(LearnError::Unsuited(_)) => return Ok(()),
        found => found?,
    };
    let number = |row| problem.read.places.of(row).row;
    let listed = found.doubted().take(SUSPECTS_ON_A_PAGE);
    found.tell(fit.model(), listed, number, page);
    if found.doubted().count() > SUSPECTS_ON_A_PAGE {
        page.line(format!(
            "These are the first {SUSPECTS_ON_A_PAGE}. The command “weigh suspects” lists them all."
        ));
    }
    Ok(())
}

impl Results {
    /// Refuses files that cannot be written, or that are among the `inputs`.
    pub fn check(&self, inputs: &[&Path]) -> Result<(), Failure> {
        let inputs: Vec<&Path> = inputs.iter().copied().chain(self.test.as_deref()).collect();
        overwrite::check(&inputs, &[("--out", &self.out), ("--report", &self.report)])
    }

    fn validate(&self, problem: &Problem, fit: &Fit<'_>) -> Result<Option<Validation>, Failure> {
        let validation = if let Some(path) = &self.test {
            let (source, Problem { options, task, .. }) = (Source::path(path), problem);
            let read = weigh_io::read_test(&source, options, task, fit.model())?;
            fit.test(&read.dataset).map_err(in_file(source.name()))
        } else if self.folds == Some(0) {
            return Ok(None);
        } else {
            let split = self.folds.map_or(Split::Auto, Split::Folds);
            (fit.validate(split)).map_err(in_file(&problem.read.summary.file))
        };
        validation.map(Some)
    }

    /// Learns, validates, saves and prints.
    pub fn learn(&self, problem: &Problem, cx: &mut Context) -> Result<(), Failure> {
        let input = &problem.read.summary;
        let mut document = input::document(input);
        let (result, model) = problem.learn(|fit| {
            let fit = fit.at_risk(cx.risk);
            let findings = fit.findings(self.validate(problem, &fit)?)?;
            findings.tell(fit.model(), as_option, &mut document);
            if self.report.is_some() {
                document.only(Medium::Page, |page| tell_suspects(problem, &fit, page))?;
            }
            Ok((findings, fit.into_model()))
        })?;
        report("learn", &document, &self.report)?;
        if let Some(path) = &self.out {
            let promise = Promise::of(&result).about(&model, problem.read.dataset.table());
            let saved = SavedModel::new(model, problem.options.missing.clone(), input);
            SavedModel { promise, ..saved }.save(path)?;
        }
        cx.print(&WithInput { result, input }, &document)?;
        tell_saved("model", &self.out);
        tell_saved("report", &self.report);
        Ok(())
    }
}
