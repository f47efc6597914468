//! What `stream` prints, and the sentences that its report shares.

use std::io;

use weigh::logic::Model;
use weigh::logic::stream::{
    Change, Difference, Event, EventKind, Promise, STRETCH, Standing, Stream,
};

use super::outcome::Outcome;
use crate::commands::learn::text::{meaning, rules};
use crate::figures::{confidence, count, counted, number, percent, percent_down};
use crate::input;
use crate::terminal::{self, Output, bold, dim};

/// The latest changes that the terminal shows.
const CHANGES: usize = 5;
/// The dropped rules, and the added ones, that it shows of each.
const LINES: usize = 6;

pub fn print(
    Outcome { standing, input }: &Outcome,
    model: Option<&Model>,
    out: &mut Output,
) -> io::Result<()> {
    for line in input::describe(input) {
        out.line(dim(line))?;
    }
    out.blank()?;
    let shown = &standing.changes[standing.changes.len().saturating_sub(CHANGES)..];
    if standing.change_count > shown.len() as u64 {
        let all = counted(standing.change_count, "time");
        out.line(format!("The concept changed {all}. These are the latest."))?;
    }
    for one in shown {
        out.line(change(&one.change))?;
        for line in differences(&one.difference, LINES) {
            out.line(format!("  {line}"))?;
        }
        out.blank()?;
    }
    match model {
        None => out.line(&standing.text)?,
        Some(model) => {
            if model.rules() == 0 {
                out.line(bold("No rule found yet."))?;
            }
            out.table(&rules(model, &standing.claims))?;
        }
    }
    out.blank()?;
    if standing.claims.otherwise.is_some() {
        out.line(dim(counted_on(standing)))?;
        out.line(dim(meaning(&standing.claims, standing.delta)))?;
        out.blank()?;
    }
    out.line(bold(verdict(standing)))?;
    let more = remarks(standing).into_iter().chain(endorsement(standing));
    more.into_iter().try_for_each(|line| out.line(line))
}

pub fn change(change: &Change) -> String {
    format!(
        "Changed near row {}: by row {}, rules that had been at least {} right got {}.",
        count(change.row),
        count(change.detected_at),
        percent_down(change.reliability_before),
        percent(change.accuracy_since)
    )
}

/// At most `most` dropped rules and as many added ones, marked as in a diff.
pub fn differences(difference: &Difference, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (mark, rules) in [("was", &difference.dropped), ("now", &difference.added)] {
        lines.extend(
            rules
                .iter()
                .take(most)
                .map(|rule| format!("{mark}: {rule}")),
        );
        if rules.len() > most {
            lines.push(format!("{mark}: and {} more", count(rules.len() - most)));
        }
    }
    lines
}

pub fn counted_on(standing: &Standing) -> String {
    format!(
        "Rows and errors are among the latest {}.",
        counted(standing.claim_rows, "labelled row")
    )
}

pub fn verdict(standing: &Standing) -> String {
    promised(&standing.promise, standing)
}

fn promised(promise: &Promise, standing: &Standing) -> String {
    let Some(accuracy) = promise.accuracy else {
        return "These rules have not been tried on an unseen row yet.".into();
    };
    let (rows, accuracy) = (
        counted(promise.unseen_rows, "unseen row"),
        percent(accuracy),
    );
    if standing.sorted_by_label {
        return format!("On {rows}, {accuracy} right. Nothing is promised for the rows to come.");
    }
    format!(
        "On {rows}, {accuracy} right. Of the next {STRETCH}, at least {} with {} confidence.",
        percent_down(promise.reliability),
        confidence(standing.delta)
    )
}

/// What follows the verdict.
pub fn remarks(standing: &Standing) -> Vec<String> {
    let mut lines = Vec::new();
    let [bound, steady] = [
        standing.promise.reliability,
        standing.promise.steady_reliability,
    ]
    .map(percent_down);
    if standing.sorted_by_label {
        lines.push("So far the classes have come one after another, as if sorted by label.".into());
    } else if bound != steady {
        lines.push(format!(
            "Earlier stretches of this stream fell that low. If it stays as it is now, at least {steady}."
        ));
    }
    lines.push(overall(standing));
    if let Some((same, commonest)) = standing
        .baselines
        .no_change
        .zip(standing.baselines.commonest)
    {
        lines.push(format!(
            "Repeating the previous label got {}, and the commonest class {}.",
            percent(same),
            percent(commonest)
        ));
    }
    if let Some(model) = &standing.table_model {
        lines.push(format!(
            "A table has no previous row, so a saved model has other rules, with {}.",
            counted(model.conditions, "condition")
        ));
        lines.push(promised(&model.promise, standing));
    }
    lines
}

fn overall(standing: &Standing) -> String {
    let unlabelled = match standing.rows.saturating_sub(standing.labelled_rows) {
        0 => String::new(),
        rows => format!(
            " Nothing was learned from {} besides.",
            counted(rows, "row")
        ),
    };
    format!(
        "Over all {}, the predictions were {} right.{unlabelled}",
        counted(standing.labelled_rows, "labelled row"),
        percent(standing.overall_accuracy)
    )
}

pub fn endorsement(standing: &Standing) -> Option<String> {
    let minimum = number(100.0 * standing.min_accuracy?);
    Some(match standing.endorsed {
        true => format!("Endorsed: the rules are at least {minimum}% right."),
        false => format!("Not yet endorsed at {minimum}%."),
    })
}

/// Tells of changes as they happen, on a pipe whose end may be far off.
pub struct Announcer {
    /// The rules that were last told of.
    told: Vec<String>,
}

impl Announcer {
    pub fn new(stream: &Stream) -> Self {
        Self {
            told: stream
                .rules()
                .map(|rules| rules.sentences())
                .unwrap_or_default(),
        }
    }

    pub fn tell(&mut self, events: &[Event], stream: &Stream) {
        for event in events {
            let is_guess = || stream.rules().is_some_and(|rules| rules.rules() == 0);
            match (event.kind, stream.history().changes.back()) {
                (EventKind::Changed, Some(latest)) => terminal::note(change(latest)),
                (EventKind::Preferred, _) if !is_guess() => {
                    let before = std::mem::replace(&mut self.told, stream.sentences());
                    for line in differences(&Difference::between(&before, &self.told), LINES) {
                        terminal::note(format!("row {}, {line}", count(event.row)));
                    }
                }
                _ => {}
            }
        }
    }
}
