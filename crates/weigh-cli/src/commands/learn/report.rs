//! The page of `learn --report`.

use weigh::logic::learn::Learned;
use weigh::logic::{
    AmountFigures, Claim, Claims, Findings, Fit, Model, Suspects, Validation, Word,
};

use super::problem::Problem;
use crate::commands::suspects;
use crate::failure::{Failure, as_option};
use crate::figures::{confidence, count, counted, number, percent, percent_down};
use crate::input;
use crate::report::{Axis, Cell, Chart, Ink, Page, Section, Table};

const MOST_SUSPECTS: usize = 25;

pub fn page(problem: &Problem, fit: &Fit<'_>, findings: &Findings) -> Result<Page, Failure> {
    let model = fit.model();
    let rows = findings.class_rows.iter().sum();
    let lead = format!(
        "{}: {} with a label, {}",
        problem.read.summary.file,
        counted(rows, "row"),
        model.amounts().map_or_else(
            || counted(model.classes().len(), "class"),
            |_| "amounts".into()
        )
    );
    let mut page = Page::new("learn", format!("What decides {}", model.target()), lead);
    page = match &findings.validation {
        _ if model.rules() == 0 => page.verdict(Ink::Warn, "No rule found."),
        Some(validation) => {
            let useful = validation.amounts.map_or(
                validation.reliability > validation.baseline_accuracy,
                |near| near.least_r2 > 0.0,
            );
            page.verdict(
                if useful { Ink::Good } else { Ink::Warn },
                validation.verdict(),
            )
        }
        None => page.verdict(Ink::Muted, "The accuracy on unseen rows was not measured."),
    };
    if let Some(near) = findings
        .validation
        .as_ref()
        .and_then(|validation| validation.amounts)
    {
        let baseline = format!("always guessing: {}", number(near.baseline_error));
        page = page
            .figure(
                "Mean error on unseen rows",
                number(near.mean_error),
                baseline,
            )
            .figure(
                "R²",
                AmountFigures::share_explained(near.r2),
                "on unseen rows",
            );
    } else if let Some(validation) = &findings.validation {
        let baseline = format!(
            "always guessing {}: {}",
            Word(&validation.baseline_class),
            percent(validation.baseline_accuracy)
        );
        let sure = format!("with {} confidence", confidence(findings.delta));
        page = page
            .figure(
                "Accuracy on unseen rows",
                percent(validation.accuracy),
                baseline,
            )
            .figure("At least", percent_down(validation.reliability), sure);
    }
    page = page
        .figure(
            "Conditions",
            count(findings.conditions),
            format!("in {}", counted(model.rules(), "rule")),
        )
        .figure(
            "Bits saved",
            count(findings.bits_saved.round()),
            format!("of {} with no rule", count(findings.no_rule_bits.round())),
        )
        .section(rules(model, &findings.claims, rows, findings.delta));
    if let Some(validation) = &findings.validation {
        page = page.section(unseen(model, validation));
    }
    Ok(page
        .section(length(fit.learned(), findings))
        .section(doubted(problem, model, &fit.suspects()?))
        .section(
            Section::new("How the file was read").list(
                input::describe(&problem.read.summary)
                    .into_iter()
                    .chain(findings.notes().iter().map(|note| note.worded(as_option))),
            ),
        ))
}

pub fn rules(model: &Model, claims: &Claims, rows: u64, delta: f64) -> Section {
    if model.amounts().is_some() {
        return Section::new("Rules").code(model);
    }
    let mut table = Table::new()
        .right("")
        .left("Rule")
        .left("Speaks\u{a0}for")
        .left("Rows")
        .right("Errors")
        .left("Reliability");
    for (index, claim) in claims.rules.iter().chain(&claims.otherwise).enumerate() {
        let Claim {
            text,
            class,
            reliability,
            ..
        } = claim;
        let ink = Ink::Series(
            model
                .classes()
                .iter()
                .position(|name| name == class)
                .unwrap_or(0),
        );
        table.row([
            Cell::text(if index < model.rules() {
                count(index + 1)
            } else {
                String::new()
            }),
            Cell::code(text),
            Cell::tag(class, ink),
            Cell::bar(claim.rows as f64 / rows as f64, count(claim.rows), ink),
            Cell::text(count(claim.errors)),
            Cell::bar(*reliability, percent_down(*reliability), Ink::Good),
        ]);
    }
    let section = match claims.otherwise {
        Some(_) => Section::new("Rules").text("The first rule that holds gives the class."),
        None => Section::new("Scorecard").code(model),
    };
    section.table(table).text(Claims::meaning(delta))
}

fn unseen(model: &Model, validation: &Validation) -> Section {
    let section = Section::new("Unseen rows").text(validation.details(as_option).join(" "));
    if model.amounts().is_some() {
        return section;
    }
    let mut table = Table::new()
        .left("Class")
        .right("Rows")
        .left("Recall")
        .right("At\u{a0}least")
        .left("Precision");
    for (index, class) in validation.classes.iter().enumerate() {
        let ink = Ink::Series(index);
        let bar = |share: Option<f64>| {
            Cell::bar(share.unwrap_or(0.0), share.map_or("-".into(), percent), ink)
        };
        table.row([
            Cell::tag(&class.class, ink),
            Cell::text(count(class.rows)),
            bar(class.recall),
            Cell::text(percent_down(class.reliability)),
            bar(class.precision),
        ]);
    }
    section
        .table(table)
        .confusion(model.classes(), |label, said| {
            validation.confusion[label][said]
        })
}

fn length(learned: &Learned, findings: &Findings) -> Section {
    let path = learned
        .path
        .iter()
        .map(|step| (step.conditions as f64, step.bits));
    let chosen = (
        findings.conditions as f64,
        findings.description_bits + findings.label_bits,
    );
    let chart = Chart::new(
        "Q against size",
        Axis::count("conditions"),
        Axis::number("bits").including(0.0),
    )
    .level("no rule", Ink::Muted, findings.no_rule_bits)
    .line("Q", Ink::Series(0), path)
    .point("chosen", Ink::Series(1), chosen);
    Section::new("Why this size")
        .text("Q is the bits of the description, plus the bits of the labels given it. The least Q wins.")
        .text(findings.saving())
        .chart(chart)
}

fn doubted(problem: &Problem, model: &Model, found: &Suspects) -> Section {
    let section = Section::new("Suspect rows").text(found.verdict(model).join(" "));
    let found: Vec<_> = found.doubted().collect();
    if found.is_empty() {
        return section;
    }
    let mut table = Table::new()
        .right("Row")
        .left("Label")
        .right("Its\u{a0}probability")
        .left("Likely")
        .left("Rules");
    let class = |class: usize| Cell::tag(&model.classes()[class], Ink::Series(class));
    for suspect in found.iter().take(MOST_SUSPECTS) {
        let [label, likely] = match suspect.amount {
            Some(_) => suspect.words(model).map(Cell::text),
            None => [suspect.label, suspect.likely].map(class),
        };
        table.row([
            Cell::text(problem.read.places.of(suspect.row).row),
            label,
            Cell::text(percent(suspect.probability)),
            likely,
            Cell::text(suspects::reasons(suspect)),
        ]);
    }
    let section = section.table(table);
    if found.len() > MOST_SUSPECTS {
        return section.text(format!(
            "These are the first {MOST_SUSPECTS}. The command “weigh suspects” lists them all."
        ));
    }
    section
}
