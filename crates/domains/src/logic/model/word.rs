//! Names, texts and numbers as rules and messages spell them.

use std::fmt::{self, Display, Formatter, Write};

use itertools::Itertools;

use crate::figures::count;
use crate::logic::time::{MONTHS, WEEKDAYS};

const KEYWORDS: [&str; 9] = [
    "AND", "OR", "NOT", "IN", "IS", "EMPTY", "TRUE", "FALSE", "ALWAYS",
];
/// The marks that open a quoted word, each with the one that closes it.
pub(in crate::logic) const QUOTES: [(char, char); 4] =
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// A name or a text as formulas show it: bare where that reads back, else quoted, on one line.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a>(pub &'a str);

/// Whether a character can be part of a word without quotes.
pub(in crate::logic) fn is_bare(c: char) -> bool {
    !(c.is_whitespace() || is_hidden(c) || "\"\\(),<>=!".contains(c))
}

/// Characters that would break the line, reorder it or command a terminal.
fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl Display for Word<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let reserved = KEYWORDS.iter().any(|k| k.eq_ignore_ascii_case(self.0))
            || self.0.starts_with(QUOTES.map(|(open, _)| open))
            || self.0.starts_with('#')
            || self.0.ends_with(':');
        if !self.0.is_empty() && !reserved && self.0.chars().all(is_bare) {
            return f.write_str(self.0);
        }
        f.write_char('"')?;
        for c in self.0.chars() {
            if is_hidden(c) || c == '"' || c == '\\' {
                write!(f, "{}", c.escape_default())?;
            } else {
                f.write_char(c)?;
            }
        }
        f.write_char('"')
    }
}

/// These values as [`Word`]s, in their order, with commas between them. A truth needs quotes only
/// as a name.
pub(in crate::logic) fn words(texts: &[String]) -> String {
    let word = |text: &String| match text.to_ascii_lowercase().parse::<bool>() {
        Ok(_) => text.clone(),
        Err(_) => Word(text).to_string(),
    };
    texts.iter().map(word).join(", ")
}

/// The first few of some classes, as a message lists them.
pub(in crate::logic) fn some_of(classes: &[String]) -> String {
    words(&classes[..classes.len().min(12)])
}

/// As [`words`], for a set: days and months go by the calendar, and whole numbers by size.
pub(in crate::logic) fn members(texts: &[String]) -> String {
    let place = |text: &String| {
        let named = WEEKDAYS.iter().chain(&MONTHS).position(|name| name == text);
        named.map_or(text.parse().ok(), |place| Some(place as i64))
    };
    let mut texts = texts.to_vec();
    if texts.iter().all(|text| place(text).is_some()) {
        texts.sort_by_key(place);
    }
    words(&texts)
}

/// A number as the shortest decimal that reads back as the same number.
#[derive(Clone, Copy, Debug)]
pub struct Decimal(pub f64);

impl Display for Decimal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        let number = self.0 + 0.0;
        if number == 0.0 || (1e-6..1e15).contains(&number.abs()) {
            Display::fmt(&number, f)
        } else {
            fmt::LowerExp::fmt(&number, f)
        }
    }
}

/// A number in full, as a text that reads back.
pub(in crate::logic) fn exact(number: f64) -> String {
    Decimal(number).to_string()
}

/// A number in full, with its thousands marked.
pub(in crate::logic) fn grouped(number: f64) -> String {
    count(Decimal(number))
}

/// A number as it is `spelt`, with a plus before it if it is positive.
pub(in crate::logic) fn signed(number: f64, spelt: fn(f64) -> String) -> String {
    format!("{}{}", if number > 0.0 { "+" } else { "" }, spelt(number))
}

/// The words for a `value` that a sentence may do without.
pub(in crate::logic) fn clause<T>(value: Option<T>, words: impl FnOnce(T) -> String) -> String {
    value.map(words).unwrap_or_default()
}

/// A band by its edges, such as `10 to under 20`.
pub(in crate::logic) fn between(edges: [Option<f64>; 2], spelt: fn(f64) -> String) -> String {
    match edges.map(|edge| edge.map(spelt)) {
        [Some(from), Some(below)] => format!("{from} to under {below}"),
        [Some(from), None] => format!("{from} and more"),
        [None, Some(below)] => format!("under {below}"),
        [None, None] => "any".into(),
    }
}

/// A share as a whole percentage.
pub(in crate::logic) fn whole_percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
