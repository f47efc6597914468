//! Breaking long lines.

use itertools::chain;

/// The columns that a model's text fits, unless a single name or test is longer.
pub(in crate::logic) const WIDTH: usize = 100;

pub(super) fn width(text: &str) -> usize {
    text.chars().count()
}

/// The pieces on as few lines as `room` allows, with a space between those on one line.
fn fill<'a>(pieces: impl IntoIterator<Item = &'a str>, room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if width(line) + width(piece) < room => line.extend([" ", piece]),
            _ => lines.push(piece.into()),
        }
    }
    lines
}

/// A sentence, broken between words.
pub(super) fn prose(text: &str, room: usize) -> Vec<String> {
    fill(split(text, |_, _| true), room)
}

/// A formula or a list, broken before AND and OR or, in a test that is too long, after commas.
pub(in crate::logic) fn formula(text: &str, room: usize) -> Vec<String> {
    let is_joint = |after: &str| {
        ["AND ", "OR ", "if "]
            .iter()
            .any(|it| after.starts_with(it))
    };
    let tests = split(text, |_, after| is_joint(after));
    let pieces = tests.into_iter().flat_map(|test| {
        let is_long = width(test) > room;
        split(test, |before, _| is_long && before.ends_with(','))
    });
    fill(pieces, room)
}

/// The text, split at the spaces outside quotes that `may_break` accepts from what is either side.
fn split(text: &str, may_break: impl Fn(&str, &str) -> bool) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (place, c) in text.char_indices() {
        if c == ' ' && !is_quoted && may_break(&text[..place], &text[place + 1..]) {
            pieces.push(&text[start..place]);
            start = place + 1;
        }
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
    }
    pieces.push(&text[start..]);
    pieces
}

/// The lines, with `lead` before the first and as many spaces before the others.
pub(in crate::logic) fn hang(lead: &str, lines: Vec<String>) -> Vec<String> {
    let indent = " ".repeat(width(lead));
    let leads = chain!([lead], std::iter::repeat(indent.as_str())).zip(lines);
    leads.map(|(lead, line)| format!("{lead}{line}")).collect()
}
