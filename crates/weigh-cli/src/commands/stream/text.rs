//! What `stream` prints, and the sentences that its report shares.

use std::io;

use weigh::logic::Model;
use weigh::logic::stream::{Change, Difference, Event, EventKind, Standing, Stream};

use super::Outcome;
use crate::figures::{confidence, count, counted, number, percent, percent_down};
use crate::input;
use crate::terminal::{self, Output, bold, dim};

/// The latest changes that the terminal shows.
const CHANGES: usize = 5;
/// The dropped rules, and the added ones, that it shows of each.
const LINES: usize = 6;

pub fn print(
    Outcome { standing, input }: &Outcome,
    model: &Model,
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
    if model.rules() == 0 {
        out.line(bold("No rule found yet."))?;
    }
    out.table(&standing.claims.table(model))?;
    out.blank()?;
    out.line(dim(counted_on(standing)))?;
    out.line(dim(weigh::logic::Claims::meaning(standing.delta)))?;
    out.blank()?;
    out.line(bold(verdict(standing)))?;
    out.line(overall(standing))?;
    endorsement(standing).map_or(Ok(()), |line| out.line(line))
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
    match standing.accuracy {
        None => "These rules have not been tried on an unseen row yet.".into(),
        Some(accuracy) => format!(
            "On {}, {} right: at least {} with {} confidence.",
            counted(standing.unseen_rows, "unseen row"),
            percent(accuracy),
            percent_down(standing.reliability),
            confidence(standing.delta)
        ),
    }
}

pub fn overall(standing: &Standing) -> String {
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
            told: stream.model().map(Model::sentences).unwrap_or_default(),
        }
    }

    pub fn tell(&mut self, events: &[Event], stream: &Stream) {
        for event in events {
            match (event.kind, stream.model(), stream.history().changes.back()) {
                (EventKind::Changed, _, Some(latest)) => terminal::note(change(latest)),
                (EventKind::Preferred, Some(model), _) if model.rules() > 0 => {
                    let before = std::mem::replace(&mut self.told, model.sentences());
                    for line in differences(&Difference::between(&before, &self.told), LINES) {
                        terminal::note(format!("row {}, {line}", count(event.row)));
                    }
                }
                _ => {}
            }
        }
    }
}
