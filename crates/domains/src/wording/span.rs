//! A piece of text with a tone, and the escaping that keeps users' text from driving a terminal.

use std::borrow::Cow;
use std::fmt::{Display, Write};

/// How a piece of text is to be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// Ordinary text.
    Plain,
    /// A heading, or the answer itself.
    Bold,
    /// A detail.
    Dim,
    /// Something that can be trusted.
    Good,
    /// Something in doubt.
    Warn,
    /// Something wrong or ruled out.
    Bad,
}

/// A colour, by its meaning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    /// The colour of the n-th of several things, from 0. After [`Ink::SERIES`] they repeat.
    Series(usize),
    /// Something that can be trusted.
    Good,
    /// Something in doubt.
    Warn,
    /// Something wrong or ruled out.
    Bad,
    /// A background, such as a baseline.
    Muted,
}

impl Ink {
    /// So many things can be told apart by their colours.
    pub const SERIES: usize = 8;
}

impl From<Tone> for Ink {
    fn from(tone: Tone) -> Self {
        match tone {
            Tone::Plain | Tone::Dim => Self::Muted,
            Tone::Bold | Tone::Good => Self::Good,
            Tone::Warn => Self::Warn,
            Tone::Bad => Self::Bad,
        }
    }
}

/// How a page sets a piece of text. As plain text, all look alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    /// Words, or a number.
    Words,
    /// In a fixed-width face, with its spaces kept.
    Code,
    /// A class or a status, as a coloured label.
    Tag(Ink),
    /// A figure beside a bar that is this share full.
    Bar(Ink, f64),
}

/// Text in one tone. It holds no character that a terminal acts on.
#[derive(Clone, Debug)]
pub struct Span {
    pub(super) text: String,
    tone: Tone,
    look: Look,
}

impl Span {
    fn new(text: impl Display, tone: Tone) -> Self {
        let text = safe(&text.to_string()).into_owned();
        let look = Look::Words;
        Self { text, tone, look }
    }

    /// The same, set as code.
    pub fn code(self) -> Self {
        self.set(Look::Code)
    }

    /// The same, set as a label in the colour of its tone.
    pub fn status(self) -> Self {
        let ink = self.tone.into();
        self.tag(ink)
    }

    /// The same, set as a coloured label.
    pub fn tag(self, ink: Ink) -> Self {
        self.set(Look::Tag(ink))
    }

    /// The same, beside a bar that is `share` full.
    pub fn bar(self, share: f64, ink: Ink) -> Self {
        self.set(Look::Bar(
            ink,
            if share > 0.0 { share.min(1.0) } else { 0.0 },
        ))
    }

    fn set(self, look: Look) -> Self {
        Self { look, ..self }
    }

    /// How a page sets it.
    pub fn look(&self) -> Look {
        self.look
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How it is to be taken.
    pub fn tone(&self) -> Tone {
        self.tone
    }
}

impl<T: Display> From<T> for Span {
    fn from(text: T) -> Self {
        plain(text)
    }
}

/// Ordinary text.
pub fn plain(text: impl Display) -> Span {
    Span::new(text, Tone::Plain)
}

/// A heading, or the answer itself.
pub fn bold(text: impl Display) -> Span {
    Span::new(text, Tone::Bold)
}

/// A detail.
pub fn dim(text: impl Display) -> Span {
    Span::new(text, Tone::Dim)
}

/// Something that can be trusted.
pub fn good(text: impl Display) -> Span {
    Span::new(text, Tone::Good)
}

/// Something in doubt.
pub fn warn(text: impl Display) -> Span {
    Span::new(text, Tone::Warn)
}

/// Something wrong or ruled out.
pub fn bad(text: impl Display) -> Span {
    Span::new(text, Tone::Bad)
}

/// Spells out control characters, and those that reorder or break a line, as JSON would.
pub fn safe(text: &str) -> Cow<'_, str> {
    if !text.contains(acts) {
        return text.into();
    }
    let mut spelled = String::new();
    for c in text.chars() {
        match c {
            '\n' => spelled.push_str("\\n"),
            '\r' => spelled.push_str("\\r"),
            '\t' => spelled.push_str("\\t"),
            c if acts(c) => _ = write!(spelled, "\\u{:04x}", u32::from(c)),
            c => spelled.push(c),
        }
    }
    spelled.into()
}

/// Unicode's controls (Cc), its `Bidi_Control` characters, and its line and paragraph separators.
fn acts(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::safe;

    #[test]
    fn escape_sequences_and_reordering_are_spelled_out() {
        assert_eq!(
            safe("a\x1b[2J\u{9b}\n\u{202e}b"),
            r"a\u001b[2J\u009b\n\u202eb"
        );
    }

    #[test]
    fn the_worlds_writing_is_left_alone() {
        let text = "größe ≥ 5, 体重, שלום, می\u{200c}خواهم";
        assert_eq!(safe(text), text);
    }
}
