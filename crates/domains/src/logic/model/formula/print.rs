//! Formulas as text, in the table's own words.

use std::fmt::{self, Display, Formatter, Write};

use super::{Formula, Test};
use crate::logic::Field;
use crate::logic::time::{MONTHS, WEEKDAYS};

const KEYWORDS: [&str; 9] = [
    "AND", "OR", "NOT", "IN", "IS", "EMPTY", "TRUE", "FALSE", "ALWAYS",
];
/// The marks that open a quoted word, each with the one that closes it.
pub(super) const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// A name or a text as formulas show it: bare where that reads back, else quoted, on one line.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a>(pub &'a str);

/// Whether a character can be part of a word without quotes.
pub(super) fn is_bare(c: char) -> bool {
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
    texts.iter().map(word).collect::<Vec<_>>().join(", ")
}

/// As [`words`], for a set: days and months go by the calendar, and whole numbers by size.
pub(in crate::logic) fn members(texts: &[String]) -> String {
    let place = |text: &String| {
        let named = WEEKDAYS.iter().chain(&MONTHS).position(|name| name == text);
        named
            .map(|place| place as i64)
            .or_else(|| text.parse().ok())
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

/// A cut as people write it. `x >= 3` is kept as "above the last number before 3".
#[derive(Clone, Copy, Debug)]
pub(in crate::logic) struct Threshold {
    pub value: f64,
    /// Whether the value itself lies above the cut.
    pub is_above: bool,
}

impl Threshold {
    pub fn of(cut: f64) -> Self {
        let digits = |number: f64| format!("{number:e}").len();
        let next = cut.next_up();
        let is_above = next == 0.0 || next.is_finite() && digits(next) + 2 < digits(cut);
        let value = if is_above { next } else { cut };
        Self { value, is_above }
    }

    /// The sign that holds for numbers `above` the cut, or for the others.
    pub fn sign(self, above: bool) -> &'static str {
        match (above, self.is_above) {
            (true, false) => ">",
            (true, true) => ">=",
            (false, false) => "<=",
            (false, true) => "<",
        }
    }
}

/// The words in which a model speaks of its columns.
#[derive(Clone, Copy, Debug)]
pub(in crate::logic) struct Vocabulary<'a> {
    pub fields: &'a [Field],
    /// The fields that had empty cells, in order. A `!=` on one says that it holds for those.
    pub with_empty: &'a [usize],
}

/// A formula's text, and how many times it says "(or empty)".
#[derive(Default)]
struct Printed {
    text: String,
    empties: usize,
}

impl Printed {
    fn push(&mut self, test: String, or_empty: bool) {
        self.text += &test;
        if or_empty {
            self.text += " (or empty)";
            self.empties += 1;
        }
    }
}

/// A test that holds on one side of a cut.
#[derive(Clone, Copy)]
struct Side {
    column: usize,
    cut: Threshold,
    above: bool,
    or_empty: bool,
}

impl Side {
    fn of(formula: &Formula) -> Option<Self> {
        let (column, test, negated) = formula.as_test()?;
        let (&cut, above) = match test {
            Test::Above(cut) => (cut, !negated),
            Test::AtMost(cut) => (cut, negated),
            _ => return None,
        };
        Some(Self {
            column,
            cut: Threshold::of(cut),
            above,
            or_empty: negated,
        })
    }

    /// The lower and the upper bound, if the first two parts are those of one interval.
    fn interval(parts: &[Formula]) -> Option<[Self; 2]> {
        let (a, b) = (Self::of(parts.first()?)?, Self::of(parts.get(1)?)?);
        let fit = a.column == b.column && a.or_empty == b.or_empty && a.above != b.above;
        fit.then_some(if a.above { [a, b] } else { [b, a] })
    }
}

impl Vocabulary<'_> {
    /// What rules call a field: `left`, or `weekday(left)`.
    pub fn name(self, column: usize) -> String {
        self.fields[column].spelt(|name| Word(name).to_string())
    }

    /// One of a field's numbers, such as `3.5` or `15:30`.
    pub fn value(self, column: usize, number: f64) -> String {
        let reading = &self.fields[column].reading;
        match reading.show(number) {
            Some(text) if reading.parse(&text) == Some(number) => Word(&text).to_string(),
            _ => Decimal(number).to_string(),
        }
    }

    pub fn has_empty(self, column: usize) -> bool {
        self.with_empty.binary_search(&column).is_ok()
    }

    /// The formula, with no NOT that could hide what becomes of an empty cell.
    pub fn formula(self, formula: &Formula) -> String {
        self.print(formula).text
    }

    /// The thresholds and categories in the formula's text, "empty" among them.
    pub fn size(self, formula: &Formula) -> usize {
        formula.conditions() + self.print(formula).empties
    }

    fn print(self, formula: &Formula) -> Printed {
        let mut printed = Printed::default();
        self.write(&mut printed, &formula.with_nots_inside(false), &[]);
        printed
    }

    /// Writes a formula, which is joined by AND to those `beside` it.
    fn write(self, out: &mut Printed, formula: &Formula, beside: &[Formula]) {
        if let Some((column, test, negated)) = formula.as_test() {
            return self.write_test(out, (column, test, negated), beside);
        }
        match formula {
            Formula::And(parts) if !parts.is_empty() => self.write_conjunction(out, parts),
            Formula::Or(parts) if !parts.is_empty() => {
                let (open, close) = if beside.is_empty() {
                    ("", "")
                } else {
                    ("(", ")")
                };
                for (index, part) in parts.iter().enumerate() {
                    out.text += if index == 0 { open } else { " OR " };
                    self.write(out, part, &[]);
                }
                out.text += close;
            }
            Formula::And(_) => out.text += "TRUE",
            _ => out.text += "FALSE",
        }
    }

    fn write_conjunction(self, out: &mut Printed, all: &[Formula]) {
        let mut parts = all;
        while let Some(first) = parts.first() {
            if let Some([low, high]) = Side::interval(parts) {
                let [from, to] = [low, high].map(|side| self.value(side.column, side.cut.value));
                let after = if low.cut.is_above { "<=" } else { "<" };
                let (name, before) = (self.name(low.column), high.cut.sign(false));
                out.push(format!("{from} {after} {name} {before} {to}"), low.or_empty);
                parts = &parts[2..];
            } else {
                self.write(out, first, all);
                parts = &parts[1..];
            }
            out.text += if parts.is_empty() { "" } else { " AND " };
        }
    }

    fn write_test(
        self,
        out: &mut Printed,
        (column, test, negated): (usize, &Test, bool),
        beside: &[Formula],
    ) {
        let name = self.name(column);
        let (not, equals) = if negated { ("NOT ", "!=") } else { ("", "=") };
        match test {
            Test::Above(cut) | Test::AtMost(cut) => {
                let cut = Threshold::of(*cut);
                let sign = cut.sign(matches!(test, Test::Above(_)) != negated);
                let value = self.value(column, cut.value);
                out.push(format!("{name} {sign} {value}"), negated);
            }
            Test::Has(phrase) => {
                let verb = if negated { "lacks" } else { "has" };
                out.push(format!("{name} {verb} \"{phrase}\""), false);
            }
            Test::Missing => out.push(format!("{name} IS {not}EMPTY"), false),
            Test::In(texts) => {
                let text = match texts.len() {
                    1 => format!("{name} {equals} {}", words(texts)),
                    _ => format!("{name} {not}IN ({})", members(texts)),
                };
                let is_filled =
                    |other: &Formula| other.as_test() == Some((column, &Test::Missing, true));
                let or_empty = negated && self.has_empty(column) && !beside.iter().any(is_filled);
                out.push(text, or_empty);
            }
        }
    }
}

impl Formula {
    /// The formula as text that [`Formula::parse`] reads back.
    pub fn display<'a>(&'a self, fields: &'a [Field]) -> impl Display + 'a {
        let with_empty = &[];
        Vocabulary { fields, with_empty }.formula(self)
    }
}
