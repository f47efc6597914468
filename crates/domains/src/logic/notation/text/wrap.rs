//! Breaking long lines.

/// The columns that a model's text fits, unless a single name or test is longer.
pub(in crate::logic) const WIDTH: usize = 100;

pub(super) fn width(text: &str) -> usize {
    text.chars().count()
}

/// The pieces on as few lines as `room` allows, with the `gap` between those on one line.
pub(in crate::logic) fn fill<'a>(
    pieces: impl IntoIterator<Item = &'a str>,
    gap: &str,
    room: usize,
) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if width(line) + gap.len() + width(piece) <= room => {
                line.push_str(gap);
                line.push_str(piece);
            }
            _ => lines.push(piece.into()),
        }
    }
    lines
}

/// A sentence, broken between words.
pub(super) fn prose(text: &str, room: usize) -> Vec<String> {
    fill(split(text, |_, _| true), " ", room)
}

/// A formula or a list, broken before AND and OR or, in a test that is too long, after commas.
pub(in crate::logic) fn formula(text: &str, room: usize) -> Vec<String> {
    let joints = ["AND ", "OR ", "if "];
    let tests = split(text, |_, after| {
        joints.iter().any(|joint| after.starts_with(joint))
    });
    let pieces = tests.into_iter().flat_map(|test| {
        let is_long = width(test) > room;
        split(test, |before, _| is_long && before.ends_with(','))
    });
    fill(pieces, " ", room)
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
    let leads = [lead].into_iter().chain(std::iter::repeat(indent.as_str()));
    leads
        .zip(lines)
        .map(|(lead, line)| format!("{lead}{line}"))
        .collect()
}
