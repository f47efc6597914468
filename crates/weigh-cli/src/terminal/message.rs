//! Messages on standard error.

use std::fmt::Display;
use std::io::Write;

use anstyle::AnsiColor;
use weigh::remedy::{Message, Value};

use super::{progress, safe};

/// Gives each of the library's `messages` as a note, with its remedies as options.
pub fn notes<'a>(messages: impl IntoIterator<Item = &'a Message>) {
    (messages.into_iter()).for_each(|message| note(message.worded(as_option)));
}

/// The same, as warnings.
pub fn warnings<'a>(messages: impl IntoIterator<Item = &'a Message>) {
    (messages.into_iter()).for_each(|message| warning(message.worded(as_option)));
}

/// Says what was done, such as a file saved.
pub fn note(message: impl Display) {
    tell("note", AnsiColor::Cyan, message);
}

/// Says what the user should check.
pub fn warning(message: impl Display) {
    tell("warning", AnsiColor::Yellow, message);
}

/// Says what could not be done.
pub fn error(message: impl Display) {
    tell("error", AnsiColor::Red, message);
}

/// Later lines are indented, so that a line break in a user's text cannot pass for a new message.
fn tell(label: &str, colour: AnsiColor, message: impl Display) {
    let style = colour.on_default().bold();
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(safe).collect();
    let text = format!("{style}{label}:{style:#} {}\n", lines.join("\n  "));
    // If standard error is closed, there is nobody left to tell.
    progress::suspend(|| _ = anstream::stderr().write_all(text.as_bytes()));
}

/// Tells a program of something as it happens: one line of JSON, on standard error.
pub fn event(event: &impl serde::Serialize) {
    if let Ok(line) = serde_json::to_string(event) {
        // Nobody is left to tell if standard error is closed.
        _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
    }
}

/// A remedy's setting as an option of the program: `--day-first`, or `--keep "late payments"`.
pub fn as_option(setting: &str, value: &Value) -> String {
    let option = format!("--{}", setting.replace('_', "-"));
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-.,=/:".contains(letter);
    match value {
        Value::On | Value::Unknown => option,
        Value::Text(text) | Value::Item(text) if !text.is_empty() && text.chars().all(is_plain) => {
            format!("{option} {text}")
        }
        Value::Text(text) | Value::Item(text) => format!("{option} {text:?}"),
    }
}
