//! An answer on the terminal.

use std::io;

use weigh::sequence::{Answer, Settings};

use super::Args;
use crate::figures::{count, counted, percent};
use crate::terminal::{Output, bold};

/// `number` is the sequence's place in a file that has several.
pub fn print(
    answer: &Answer,
    number: Option<usize>,
    args: &Args,
    settings: &Settings,
    out: &mut Output,
) -> io::Result<()> {
    if number.is_some_and(|number| number > 1) {
        out.blank()?;
    }
    let numbered = number.map(|number| format!("Sequence {}", count(number)));
    if let Some(title) = answer.name.clone().or(numbered) {
        out.line(bold(title))?;
    }
    out.document(&answer.account(settings, args.evidence))?;
    match args.stop_at {
        Some(_) if answer.stopped_early => {
            out.line(format!("Stopped after {}.", counted(answer.terms, "term")))
        }
        Some(goal) => out.line(format!(
            "The input ended after {}, before a reliability of {} was shown on unseen terms.",
            counted(answer.terms, "term"),
            percent(goal.get())
        )),
        None => Ok(()),
    }
}
