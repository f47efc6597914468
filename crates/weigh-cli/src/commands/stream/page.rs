//! The page of `stream --report`.

use weigh::logic::Model;
use weigh::logic::stream::{EventKind, History, STRETCH, Standing};

use super::outcome::Outcome;
use crate::figures::{confidence, count, counted, percent, percent_down};
use crate::input;
use crate::report::fit::rules;
use crate::report::{Axis, Chart, Ink, Page, Section};

/// The latest changes that the page spells out.
const CHANGES: usize = 20;
/// The dropped rules, and the added ones, that it shows of each.
const LINES: usize = 20;

pub fn page(
    Outcome { standing, input }: &Outcome,
    model: Option<&Model>,
    history: &History,
) -> Page {
    let lead = format!(
        "{}: {}, {}",
        input.file,
        counted(standing.rows, "row"),
        counted(standing.classes.len(), "class")
    );
    let is_good = standing.endorsed
        || standing.min_accuracy.is_none()
            && standing.conditions > 0
            && !(standing.sorted_by_label || standing.untried);
    let verdict = [standing.verdict()]
        .into_iter()
        .chain(standing.endorsement());
    let sure = format!(
        "of the next {STRETCH} rows, with {} confidence",
        confidence(standing.delta)
    );
    let mut page = Page::new(
        "stream",
        format!("What decides {} now", standing.target),
        lead,
    )
    .verdict(
        if is_good { Ink::Good } else { Ink::Warn },
        verdict.collect::<Vec<_>>().join(" "),
    )
    .figure(
        "Predicted rightly",
        percent(standing.overall_accuracy),
        "over the whole stream",
    )
    .figure("At least", percent_down(standing.promise.reliability), sure)
    .figure(
        "Conditions",
        count(standing.conditions),
        format!("in {}", counted(model.map_or(1, Model::rules), "rule")),
    )
    .figure("Changes", count(standing.change_count), "of concept")
    .section(match model {
        Some(model) => {
            let (claims, rows) = (&standing.claims, standing.claim_rows.max(1));
            rules(model, claims, rows, standing.delta).text(standing.counted_on())
        }
        None => Section::new("Rules").code(&standing.text),
    })
    .section(Section::new("Accuracy").list(standing.details()))
    .section(course(standing, history));
    if !standing.changes.is_empty() {
        page = page.section(changes(standing));
    }
    page.section(Section::new("How the file was read").list(input::describe(input)))
}

fn course(standing: &Standing, history: &History) -> Section {
    let samples = || history.samples.iter();
    let mut chart = Chart::new(
        "Accuracy and its lower bound",
        Axis::count("row").including(0.0),
        Axis::percent("accuracy").range(0.0, 1.0),
    )
    .line(
        "predicted rightly",
        Ink::Series(0),
        samples().map(|at| (at.row as f64, at.accuracy)),
    )
    .line(
        "promised for the rows to come",
        Ink::Series(1),
        samples().map(|at| (at.row as f64, at.reliability)),
    );
    if let Some(minimum) = standing.min_accuracy {
        chart = chart.level("minimum accuracy", Ink::Muted, minimum);
    }
    for (kind, lane, ink) in [
        (EventKind::Admitted, "admitted", Ink::Muted),
        (EventKind::Preferred, "took the lead", Ink::Series(0)),
        (EventKind::Retired, "retired", Ink::Muted),
        (EventKind::Endorsed, "endorsed", Ink::Good),
    ] {
        let events = history.events.iter().filter(|event| event.kind == kind);
        let marks = events.map(|event| {
            (
                event.row as f64,
                format!(
                    "Row {}: description {} {lane}",
                    count(event.row),
                    event.description
                ),
            )
        });
        chart = chart.events(lane, ink, marks);
    }
    let changes = history
        .changes
        .iter()
        .map(|change| (change.row as f64, change.to_string()));
    Section::new("Bounds over time")
        .text("Each description is scored only on rows that come after it. A bound starts again from nothing when the concept changes.")
        .chart(chart.events("changed", Ink::Bad, changes))
}

fn changes(standing: &Standing) -> Section {
    let latest = &standing.changes[standing.changes.len().saturating_sub(CHANGES)..];
    latest.iter().fold(Section::new("Changes"), |section, one| {
        let section = section.text(one.change.to_string());
        match one.difference.lines(LINES).join("\n") {
            lines if lines.is_empty() => section.text("No better rules have been found."),
            lines => section.code(lines),
        }
    })
}
