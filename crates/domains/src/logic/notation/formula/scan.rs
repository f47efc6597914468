//! The words and signs of a text that holds rules.

use crate::logic::model::word::{QUOTES, is_bare};

/// Why a text is not a formula, or not a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {problem}")]
pub struct ParseError {
    /// The line on which reading stopped, from 1.
    pub line: usize,
    /// The character of that line, from 1.
    pub column: usize,
    /// What was wrong there.
    pub problem: String,
}

pub(in crate::logic::notation) type Parsed<T> = Result<T, ParseError>;

/// A place in a text. A copy of it can look ahead, or name the place of a mistake.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::logic::notation) struct Scanner<'a> {
    text: &'a str,
    /// What is not read yet. It never starts with white space or a comment.
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut scanner = Self { text, rest: text };
        scanner.skip(0);
        scanner
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// A bare or quoted word. `what` names it in a message.
    pub fn word(&mut self, what: &str) -> Parsed<String> {
        let quoted = |&(open, close): &(char, char)| Some((self.rest.strip_prefix(open)?, close));
        let Some((mut inside, close)) = QUOTES.iter().find_map(quoted) else {
            let word = self.bare();
            if word.is_empty() {
                return self.expected(what);
            }
            self.skip(word.len());
            return Ok(word.to_owned());
        };
        let mut word = String::new();
        while let Some(stop) = inside.find([close, '\\', '\n']) {
            word.push_str(&inside[..stop]);
            if let Some(after) = inside[stop..].strip_prefix(close) {
                self.skip(self.rest.len() - after.len());
                return Ok(word);
            }
            let Some(escape) = inside[stop..].strip_prefix('\\') else {
                break;
            };
            let Some((c, rest)) = unescape(escape) else {
                return self.fail("this text has an unknown escape; write \\\\ for a backslash");
            };
            word.push(c);
            inside = rest;
        }
        self.fail("this quote is never closed")
    }

    /// One or more words, with commas between them.
    pub fn words(&mut self, what: &str) -> Parsed<Vec<String>> {
        self.list(|scan| scan.word(what))
    }

    /// One or more items that `read` reads, with commas between them.
    pub fn list<T>(&mut self, read: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![read(self)?];
        while self.symbol(",") {
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// The word after a `phrase`, if that comes next.
    pub fn word_after(&mut self, phrase: &str, what: &str) -> Parsed<Option<String>> {
        self.keyword(phrase).then(|| self.word(what)).transpose()
    }

    /// The number after a `phrase` that must come next.
    pub fn number_after(&mut self, phrase: &str) -> Parsed<f64> {
        self.expect(phrase)?;
        self.number()
    }

    /// Reads the first of the phrases that comes next, and gives what it stands for.
    pub fn one_of<T>(
        &mut self,
        meanings: impl IntoIterator<Item = (&'static str, T)>,
    ) -> Option<T> {
        Some(meanings.into_iter().find(|own| self.keyword(own.0))?.1)
    }

    /// Whether one of these phrases comes next. It is not read.
    pub fn sees(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| { *self }.keyword(phrase))
    }

    pub fn number(&mut self) -> Parsed<f64> {
        let Some(number) = finite(self.bare()) else {
            return self.expected("a number");
        };
        self.skip(self.bare().len());
        Ok(number)
    }

    /// Reads these bare words, in any case, if they all come next.
    pub fn keyword(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        for word in phrase.split(' ') {
            if ahead.bare().eq_ignore_ascii_case(word) {
                ahead.skip(word.len());
            } else if word.starts_with(char::is_alphabetic) || !ahead.symbol(word) {
                return false;
            }
        }
        *self = ahead;
        true
    }

    pub fn symbol(&mut self, symbol: &str) -> bool {
        let found = self.rest.starts_with(symbol);
        if found {
            self.skip(symbol.len());
        }
        found
    }

    /// Reads a phrase or a sign that must come next.
    pub fn expect(&mut self, phrase: &str) -> Parsed<()> {
        match self.keyword(phrase) {
            true => Ok(()),
            false => self.expected(&format!("`{phrase}`")),
        }
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        let next = self.rest.split_whitespace().next();
        let found = next.map_or("the end".into(), |next| {
            format!("{:?}", String::from_iter(next.chars().take(30)))
        });
        self.fail(format!("expected {what}, but found {found}"))
    }

    pub fn fail<T>(&self, problem: impl Into<String>) -> Parsed<T> {
        let mut read = &self.text[..self.text.len() - self.rest.len()];
        if self.is_at_end() {
            read = read.trim_end();
        }
        let line = read.rsplit('\n').next().unwrap_or_default();
        Err(ParseError {
            line: read.matches('\n').count() + 1,
            column: line.chars().count() + 1,
            problem: problem.into(),
        })
    }

    /// The unquoted word that comes next, if any. A colon at its end is no part of it.
    fn bare(&self) -> &'a str {
        let word = self.rest.split(|c| !is_bare(c)).next().unwrap_or_default();
        word.strip_suffix(':').unwrap_or(word)
    }

    fn skip(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
        while self.rest.starts_with('#') {
            let after = self.rest.split_once('\n').map_or("", |(_, after)| after);
            self.rest = after.trim_start();
        }
    }
}

/// The finite number that `text` spells.
pub(super) fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The character that follows a backslash, and the text after it.
fn unescape(text: &str) -> Option<(char, &str)> {
    if let Some(code) = text.strip_prefix("u{") {
        let (digits, rest) = code.split_once('}')?;
        return Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest));
    }
    let c = match text.chars().next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        c @ ('"' | '\'' | '\\') => c,
        _ => return None,
    };
    Some((c, &text[1..]))
}
