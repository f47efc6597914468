//! What `learn` prints, and the sentences that its report shares.

use std::io;

use weigh::logic::{Claim, Claims, Findings, Model, Subject, Validation, Word};
use weigh_io::Summary;

use crate::figures::{confidence, count, counted, number, percent, percent_down};
use crate::input;
use crate::terminal::{Output, Span, Table, bold, dim, plain};

/// Beside longer rules the figures would not line up, so they go in front.
const WIDEST_RULE: usize = 72;

pub fn print(
    out: &mut Output,
    summary: &Summary,
    model: &Model,
    findings: &Findings,
) -> io::Result<()> {
    for line in reading(summary, findings) {
        out.line(dim(line))?;
    }
    out.blank()?;
    if model.rules() == 0 {
        out.line(bold("No rule found."))?;
    }
    out.table(&rules(model, &findings.claims))?;
    out.blank()?;
    out.line(saving(findings))?;
    if model.rule_list().is_some() {
        out.line(dim(meaning(&findings.claims, findings.delta)))?;
    }
    if let Some(validation) = &findings.validation {
        out.blank()?;
        out.line(bold(verdict(validation, findings.delta)))?;
        out.line(comparison(validation))?;
        out.blank()?;
        out.table(&classes(validation))?;
    }
    Ok(())
}

pub fn rules(model: &Model, claims: &Claims) -> Table {
    let lines = model.lines();
    let stated = lines.iter().map(|line| line.text.chars().count());
    let in_front = stated.max() > Some(WIDEST_RULE);
    let scorecard = claims.otherwise.is_none();
    let mut table = Table::new();
    if scorecard {
        table = table.left("");
        for line in lines {
            table.row([line.text]);
        }
        return table;
    }
    if !in_front {
        table = table.left("");
    }
    table = table.right("rows").right("errors").right("reliability");
    table = table.left("");
    for line in lines {
        let claim = line.subject.and_then(|subject| match subject {
            Subject::Rule(index) => claims.rules.get(index),
            Subject::Otherwise => claims.otherwise.as_ref(),
        });
        let figures = claim.map(|claim| {
            [
                count(claim.rows),
                count(claim.errors),
                percent_down(claim.reliability),
            ]
        });
        let figures = figures.unwrap_or_default().into_iter();
        let mut cells: Vec<Span> = figures.map(plain).collect();
        let text = if matches!(line.subject, Some(Subject::Rule(_))) {
            plain(line.text)
        } else {
            bold(line.text)
        };
        cells.insert(if in_front { cells.len() } else { 0 }, text);
        table.row(cells);
    }
    table
}

fn classes(validation: &Validation) -> Table {
    let mut table = Table::new()
        .left("class")
        .right("rows")
        .right("recall")
        .right("at least")
        .right("precision");
    for class in &validation.classes {
        let [recall, precision] = [class.recall, class.precision].map(share);
        let name = Word(&class.class).to_string();
        table.row([
            name,
            count(class.rows),
            recall,
            percent_down(class.reliability),
            precision,
        ]);
    }
    table
}

/// A share of rows, of which there may be none.
pub fn share(share: Option<f64>) -> String {
    share.map_or("-".into(), percent)
}

pub fn spoken_for(claim: &Claim) -> String {
    format!(
        "{}{}",
        if claim.against { "not " } else { "" },
        Word(&claim.class)
    )
}

/// How the file was read, and which columns the search left out.
pub fn reading(summary: &Summary, findings: &Findings) -> Vec<String> {
    let left_out = findings
        .left_out
        .iter()
        .map(|(column, reason)| format!("Left out {}: {reason}", Word(column)));
    let copies = (findings.copies > 0).then(|| {
        let copies = counted(findings.copies, "row");
        format!("Left out of the counts and bounds: {copies}, each a copy of another")
    });
    input::describe(summary)
        .into_iter()
        .chain(left_out)
        .chain(copies)
        .collect()
}

/// What the rules save against no rule or, if there are none, how near one came.
pub fn saving(findings: &Findings) -> String {
    match (findings.conditions, &findings.nearest) {
        (0, Some(nearest)) => format!(
            "The nearest candidate, {}, fell {} bits short of paying for its own description.",
            nearest.text,
            bits(nearest.bits_short)
        ),
        (0, None) => {
            "No column says anything about the labels within the conditions allowed.".into()
        }
        _ => format!(
            "With {}, the labels take {} bits less than the {} of no rule.",
            counted(findings.conditions, "condition"),
            bits(findings.bits_saved),
            bits(findings.no_rule_bits)
        ),
    }
}

pub fn bits(bits: f64) -> String {
    number(if bits.abs() < 10.0 {
        (bits * 10.0).round() / 10.0
    } else {
        bits.round()
    })
}

/// What a rule's reliability means.
pub fn meaning(claims: &Claims, delta: f64) -> String {
    let claim = match claims.otherwise {
        Some(_) => "a rule is right on at least this share of its new rows",
        None => "a line alone is right on at least this share of its new rows",
    };
    format!(
        "Reliability: {claim}, with {} confidence.",
        confidence(delta)
    )
}

pub fn verdict(validation: &Validation, delta: f64) -> String {
    format!(
        "On unseen rows, {} right: at least {} with {} confidence.",
        percent(validation.accuracy),
        percent_down(validation.reliability),
        confidence(delta)
    )
}

/// The baseline, and which rows were tested.
pub fn comparison(validation: &Validation) -> String {
    let Validation {
        folds,
        folds_tested,
        ..
    } = *validation;
    let some = if folds_tested < folds {
        format!("{folds_tested} of ")
    } else {
        String::new()
    };
    let weighted = validation
        .weighted_accuracy
        .map(|share| format!(" By weight, the rules get {} right.", percent(share)));
    format!(
        "Always guessing {} gets {}. Tested on {} in {some}{folds} folds.{}",
        Word(&validation.baseline_class),
        percent(validation.baseline_accuracy),
        counted(validation.rows, "row"),
        weighted.unwrap_or_default()
    )
}
