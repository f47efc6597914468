//! The page of a fit, for a file or a notebook.

mod columns;
mod rules;
mod suspects;
mod unseen;

use weigh::figures::{confidence, count, counted, number, percent, percent_down};
use weigh::logic::{AmountFigures, Findings, Model, Performance, Validation, Word};
use weigh::remedy::Wording;

pub use self::rules::rules;
pub use self::suspects::suspects;
use super::{Axis, Chart, Ink, Page, Section};

/// All that is said of `model`. `source` names the table that it was learned from.
pub fn page(model: &Model, findings: &Findings, source: Option<&str>, wording: Wording) -> Page {
    let rows = findings.class_rows.iter().sum();
    let kind = match model.classes().len() {
        0 => "amounts".into(),
        classes => counted(classes, "class"),
    };
    let size = format!("{} with a label, {}", counted(rows, "row"), kind);
    let lead = source.map_or(size.clone(), |source| format!("{source}: {size}"));
    let mut page = Page::new("learn", format!("What decides {}", model.target()), lead);
    page = match (&findings.validation, findings.warning()) {
        _ if model.rules() == 0 => page.verdict(Ink::Warn, "No rule found."),
        (_, Some(warning)) => page.verdict(Ink::Bad, warning),
        (Some(validation), None) => page.verdict(Ink::Good, validation.verdict()),
        (None, None) => page.verdict(Ink::Muted, "The accuracy on unseen rows was not measured."),
    };
    if let Some(validation) = &findings.validation {
        page = with_figures(page, validation);
    }
    let conditions = format!(
        "numbers and categories, in {}",
        counted(findings.conditions, "condition")
    );
    page = page.figure("To read", count(model.size()), conditions);
    let notes: Vec<String> = findings
        .notes()
        .iter()
        .map(|note| note.worded(wording) + ".")
        .collect();
    let sections = [
        Some(rules(model, &findings.claims, rows, findings.delta)),
        columns::section(model, &findings.distributions),
        (!notes.is_empty()).then(|| Section::new("Columns and units").list(notes)),
        (findings.validation.as_ref()).map(|validation| unseen::section(validation, wording)),
        (!findings.path.is_empty()).then(|| length(findings)),
    ];
    sections.into_iter().flatten().fold(page, Page::section)
}

fn with_figures(mut page: Page, validation: &Validation) -> Page {
    let sure = confidence(validation.delta);
    let classes = match &validation.performance {
        Performance::Classes(classes) => classes,
        Performance::Amounts(amounts) => {
            let near = &amounts.errors;
            let most = format!(
                "at most {}, with {sure} confidence",
                number(near.most_mean_error)
            );
            return page
                .figure(
                    format!("Mean error on {}", validation.scheme),
                    number(near.mean_error),
                    most,
                )
                .figure(
                    "Always guessing",
                    number(near.baseline_error),
                    "is the mean error of no rule",
                )
                .figure(
                    "R²",
                    AmountFigures::share_explained(near.r2),
                    "of the variance is explained",
                );
        }
    };
    let least = format!(
        "at least {}, with {sure} confidence",
        percent_down(validation.reliability)
    );
    page = page
        .figure(
            format!("Right on {}", validation.scheme),
            percent(classes.accuracy),
            least,
        )
        .figure(
            "Always guessing",
            percent(classes.baseline_accuracy),
            Word(&classes.baseline_class),
        );
    match classes.ranking {
        Some(ranking) => {
            let (auc, least) = ranking.figures();
            page.figure("AUC", auc, format!("at least {least}; chance gives 0.50"))
        }
        None => page,
    }
}

fn length(findings: &Findings) -> Section {
    let path = || {
        findings
            .path
            .iter()
            .map(|step| (step.conditions as f64, step.bits))
    };
    let mut chart = Chart::new(
        "Q against size",
        Axis::count("conditions"),
        Axis::number("bits").including(0.0),
    )
    .line("Q", Ink::Series(0), path());
    if let Some(chosen) = path().next_back() {
        chart = chart.point("chosen", Ink::Series(1), chosen);
    }
    Section::new("Why this size")
        .text("Q is the bits of the labels, plus the price of the description. The search grew the description while that made Q less.")
        .text(findings.saving())
        .chart(chart)
}
