//! Formulas as text, in the table's own words.

use std::fmt::Display;

use crate::logic::model::word::{exact, members, words};
use crate::logic::{Field, Formula, Model, Test, Word};

/// What follows a test that holds for an empty cell too.
const OR_EMPTY: &str = " (or empty)";

/// A cut as people write it. `x >= 3` is kept as "above the last number before 3".
#[derive(Clone, Copy, Debug)]
pub(in crate::logic::notation) struct Threshold {
    pub value: f64,
    /// Whether the value itself lies above the cut.
    pub is_above: bool,
}

impl Threshold {
    pub fn of(cut: f64) -> Self {
        let is_above = Self::is_rounder(cut.next_up(), cut);
        let value = if is_above { cut.next_up() } else { cut };
        Self { value, is_above }
    }

    /// Whether a `number` is clearly shorter to write than a float that is its `neighbour`.
    pub fn is_rounder(number: f64, neighbour: f64) -> bool {
        let digits = |number: f64| format!("{number:e}").len();
        number == 0.0 || number.is_finite() && digits(number) + 2 < digits(neighbour)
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
pub(in crate::logic::notation) struct Vocabulary<'a> {
    pub fields: &'a [Field],
    /// The fields that had empty cells, in order. A `!=` on one says that it holds for those.
    pub with_empty: &'a [usize],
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
        let (column, test @ (Test::Above(cut) | Test::AtMost(cut)), or_empty) =
            formula.as_test()?
        else {
            return None;
        };
        Some(Self {
            column,
            cut: Threshold::of(*cut),
            above: matches!(test, Test::Above(_)) != or_empty,
            or_empty,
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
            _ => exact(number),
        }
    }

    pub fn has_empty(self, column: usize) -> bool {
        self.with_empty.binary_search(&column).is_ok()
    }

    /// The formula, with no NOT that could hide what becomes of an empty cell.
    pub fn formula(self, formula: &Formula) -> String {
        self.print(&formula.with_nots_inside(false), &[], &mut 0)
    }

    /// The thresholds and categories in the formula's text, "empty" among them.
    pub fn size(self, formula: &Formula) -> usize {
        let mut empties = 0;
        self.print(&formula.with_nots_inside(false), &[], &mut empties);
        formula.conditions() + empties
    }

    /// A formula that is joined by AND to those `beside` it. Each "(or empty)" adds to `empties`.
    fn print(self, formula: &Formula, beside: &[Formula], empties: &mut usize) -> String {
        let mut texts = Vec::new();
        match formula {
            Formula::And(parts) if parts.is_empty() => "TRUE".into(),
            Formula::Or(parts) if parts.is_empty() => "FALSE".into(),
            Formula::Or(parts) => {
                texts.extend(parts.iter().map(|part| self.print(part, &[], empties)));
                match beside {
                    [] => texts.join(" OR "),
                    _ => format!("({})", texts.join(" OR ")),
                }
            }
            Formula::And(all) => {
                let mut parts = &all[..];
                while let Some(first) = parts.first() {
                    let interval = Side::interval(parts);
                    texts.push(match interval {
                        Some([low, high]) => marked(self.interval(low, high), empties),
                        None => self.print(first, all, empties),
                    });
                    parts = &parts[interval.map_or(1, |sides| sides.len())..];
                }
                texts.join(" AND ")
            }
            test => marked(self.test(test, beside), empties),
        }
    }

    /// `1 < x <= 2`, and whether it must say that it holds for an empty cell.
    fn interval(self, low: Side, high: Side) -> (String, bool) {
        let [from, to] = [low, high].map(|side| self.value(side.column, side.cut.value));
        let after = if low.cut.is_above { "<=" } else { "<" };
        let (name, before) = (self.name(low.column), high.cut.sign(false));
        (format!("{from} {after} {name} {before} {to}"), low.or_empty)
    }

    /// The same for one test.
    fn test(self, formula: &Formula, beside: &[Formula]) -> (String, bool) {
        let (column, test, negated) = formula.as_test().expect("only tests are negated");
        let (not, equals, verb) = match negated {
            true => ("NOT ", "!=", "lacks"),
            false => ("", "=", "has"),
        };
        let is_filled = |other: &Formula| other.as_test() == Some((column, &Test::Missing, true));
        let may_be_empty = self.has_empty(column) && !beside.iter().any(is_filled);
        let (text, tells_empty) = match test {
            Test::Above(cut) | Test::AtMost(cut) => {
                let cut = Threshold::of(*cut);
                let sign = cut.sign(matches!(test, Test::Above(_)) != negated);
                (format!("{sign} {}", self.value(column, cut.value)), true)
            }
            Test::Has(phrase) => (format!("{verb} \"{phrase}\""), false),
            Test::Missing => (format!("IS {not}EMPTY"), false),
            Test::In(one) if one.len() == 1 => (format!("{equals} {}", words(one)), may_be_empty),
            Test::In(texts) => (format!("{not}IN ({})", members(texts)), may_be_empty),
        };
        (self.name(column) + " " + &text, negated && tells_empty)
    }
}

fn marked((test, or_empty): (String, bool), empties: &mut usize) -> String {
    *empties += usize::from(or_empty);
    test + if or_empty { OR_EMPTY } else { "" }
}

impl Model {
    pub(in crate::logic::notation) fn vocabulary(&self) -> Vocabulary<'_> {
        let (fields, with_empty) = (&self.fields, &self.with_empty);
        Vocabulary { fields, with_empty }
    }
}

impl Formula {
    /// The formula as text that [`Formula::parse`] reads back.
    pub fn display<'a>(&'a self, fields: &'a [Field]) -> impl Display + 'a {
        let with_empty = &[];
        Vocabulary { fields, with_empty }.formula(self)
    }
}
