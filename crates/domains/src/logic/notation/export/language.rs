//! What the exports share: formulas and points as expressions.

use std::f64::consts::LN_2;

use itertools::Itertools;

use crate::logic::model::points_of;
use crate::logic::notation::formula::Threshold;
use crate::logic::{Curve, Field, Formula, Model, Per, Points, Shape, Slope, Term, Test};

/// What people write around a number that does not change it.
pub(super) const ORNAMENTS: &str = "$€£¥₹%) \t\u{a0}";
/// What they write between thousands, besides a point or a comma.
pub(super) const SPACERS: &str = " '\u{a0}\u{202f}";
/// What they write for a minus.
pub(super) const MINUSES: &str = "-(−–";

/// SQLite refuses a chain of 1,000 operators, and Python one of a few thousand.
pub(super) const LONGEST_CHAIN: usize = 100;

/// The mark between thousands, and the decimal mark.
pub(super) fn marks(decimal_comma: bool) -> [&'static str; 2] {
    if decimal_comma {
        [".", ","]
    } else {
        [",", "."]
    }
}

/// The model's own text, with a `mark` before each line. No name or value can end a line.
pub(super) fn comment(model: &Model, mark: &str) -> String {
    let lines = model.lines().into_iter();
    lines.map(|it| format!("{mark} {}\n", it.text)).collect()
}

/// The parts joined by an `operator`, and grouped in brackets if they are many.
pub(super) fn grouped_chain(parts: &[String], operator: &str) -> String {
    if parts.len() <= LONGEST_CHAIN {
        return parts.join(operator);
    }
    let group = |group: &[String]| format!("({})", group.join(operator));
    grouped_chain(
        &parts.chunks(LONGEST_CHAIN).map(group).collect_vec(),
        operator,
    )
}

/// A condition, and the value where it is the first to hold.
pub(super) type Case = (String, String);

/// How a programming language spells a model's expressions, over cells that have been read.
pub(super) trait Language {
    /// The functions for eˣ and its inverse, for a number's size, and for rounding down and up.
    const EXP: &str;
    const LN: &str;
    const ABS: &str;
    const FLOOR: &str;
    const CEIL: &str;
    /// The words for AND and for OR, each with the value of no operands.
    const JOINS: [(&str, &str); 2];
    /// With more classes, their probabilities are left out.
    const MOST_PROBABILITIES: usize;

    fn model(&self) -> &Model;
    /// The cell of a field.
    fn cell(&self, column: usize) -> String;
    /// An expression that has just been made, with whatever it takes to read its cells.
    fn with_cells(&self, expression: String) -> String;
    /// The values that the cell has if it is one of the texts, with commas between them.
    fn keys(&self, column: usize, texts: &[String]) -> String;
    /// Whether a value is one of some `members`, which have commas between them.
    fn is_in(value: &str, members: String) -> String;
    /// Whether the cell has the words of a phrase.
    fn has(&self, column: usize, phrase: &str) -> String;
    fn is_empty(&self, column: usize) -> String;
    fn not(inner: String) -> String;
    /// The value of the first case that holds. There is one at least.
    fn cases(cases: Vec<Case>, otherwise: String) -> String;
    fn number(number: f64) -> String;
    fn literal(text: &str) -> String;
    fn float(number: String) -> String;
    /// Two to the power of `bits`, which are limited so that it cannot overflow or underflow.
    fn power(bits: String) -> String;
    /// The greatest of one or more numbers.
    fn greatest(&self, numbers: &[String]) -> String;

    /// Whether the cell is a number on one side of a cut.
    fn compare(&self, column: usize, cut: Threshold, above: bool) -> String;

    /// A name for a field, which no other field has in any case.
    fn alias(&self, column: usize) -> String {
        /// PostgreSQL cuts a name after 63 bytes.
        const LONGEST: usize = 50;
        let (fields, label) = (self.model().fields(), self.model().fields()[column].label());
        let is_namesake = |other: &Field| other.label().eq_ignore_ascii_case(&label);
        match label.len() > LONGEST || fields[..column].iter().any(is_namesake) {
            true => format!("{} #{column}", &label[..label.floor_char_boundary(LONGEST)]),
            false => label.into(),
        }
    }

    fn class(&self, class: usize) -> String {
        Self::literal(&self.model().classes()[class])
    }

    /// The value of the first case that holds, of which there may be none.
    fn choose(cases: impl IntoIterator<Item = Case>, otherwise: String) -> String {
        match Vec::from_iter(cases) {
            cases if cases.is_empty() => otherwise,
            cases => Self::cases(cases, otherwise),
        }
    }

    fn either(condition: String, then: String, otherwise: String) -> String {
        Self::cases(vec![(condition, then)], otherwise)
    }

    fn is_among(&self, column: usize, texts: &[String]) -> String {
        Self::is_in(&self.cell(column), self.keys(column, texts))
    }

    fn up_to(&self, column: usize, cut: f64) -> String {
        self.compare(column, Threshold::of(cut), false)
    }

    fn formula(&self, formula: &Formula) -> String {
        match formula {
            &Formula::Is { column, ref test } => match test {
                Test::Above(cut) => self.compare(column, Threshold::of(*cut), true),
                Test::AtMost(cut) => self.up_to(column, *cut),
                Test::In(texts) => self.is_among(column, texts),
                Test::Has(phrase) => self.has(column, phrase),
                Test::Missing => self.is_empty(column),
            },
            Formula::Not(part) => Self::not(self.formula(part)),
            Formula::And(parts) | Formula::Or(parts) => {
                let operand = |part| match (part, self.formula(part)) {
                    (&Formula::And(_) | &Formula::Or(_), code) => format!("({code})"),
                    (_, code) => code,
                };
                match Self::JOINS[usize::from(matches!(formula, Formula::Or(_)))] {
                    (_, none) if parts.is_empty() => none.into(),
                    (word, _) => grouped_chain(&parts.iter().map(operand).collect_vec(), word),
                }
            }
        }
    }

    /// The points that a term gives to one total, unless it never gives any.
    fn points(&self, Term { when, shape }: &Term, total: usize) -> Option<String> {
        let own = |points: &Points| Self::number(points_of(points, total));
        let column = shape.column().unwrap_or_default();
        let (mut cases, last) = match shape.curves().iter().find(|it| it.0 == total) {
            Some((_, curve)) => self.curve(column, curve),
            None if matches!(shape, Shape::Curves { .. }) => (Vec::new(), "0".into()),
            None => (Vec::new(), own(shape.others())),
        };
        let named = shape.groups().iter().filter(|group| own(&group.1) != last);
        cases.extend(named.map(|(texts, points)| (self.is_among(column, texts), own(points))));
        if own(shape.empty()) != last {
            cases.insert(0, (self.is_empty(column), own(shape.empty())));
        }
        let points = Some(Self::choose(cases, last)).filter(|points| points != "0")?;
        Some(match when {
            Some(when) => Self::either(self.formula(when), points, "0".into()),
            None => points,
        })
    }

    /// The cases of a curve, and its points where none of them holds.
    fn curve(&self, column: usize, curve: &Curve) -> (Vec<Case>, String) {
        let Some(slope) = curve.slope().map(|slope| self.slope(column, slope)) else {
            return self.stretches(column, curve);
        };
        if curve.corners().is_empty() {
            return slope;
        }
        let parts = [self.stretches(column, curve), slope];
        let [stretches, slope] = parts.map(|(cases, last)| Self::choose(cases, last));
        (Vec::new(), format!("({stretches} + {slope})"))
    }

    /// A case for the numbers below a slope and for those on it, and the points beyond.
    fn slope(&self, column: usize, slope: Slope) -> (Vec<Case>, String) {
        let (cell, origin) = (self.cell(column), Self::number(slope.origin));
        let steps = match slope.per {
            Per::Units(per) => format!("({cell} - {origin}) / {}", Self::number(per)),
            Per::Doubling => format!("{}({cell} / {origin}) / {}", Self::LN, Self::number(LN_2)),
        };
        let [below, within] = [slope.low, slope.high].map(|end| self.up_to(column, end));
        let [first, last] = [slope.low, slope.high].map(|end| Self::number(slope.at(end)));
        let line = format!("{} * ({steps})", Self::number(slope.points));
        (vec![(below, first), (within, line)], last)
    }

    /// A case for each stretch of a curve, from left to right, and the points beyond the last.
    fn stretches(&self, column: usize, curve: &Curve) -> (Vec<Case>, String) {
        let (mut cases, mut reached, mut level) = (Vec::new(), f64::NEG_INFINITY, curve.first());
        for ramp in curve.ramps() {
            let mut low = ramp.low;
            if low > reached {
                cases.push((self.up_to(column, low), Self::number(level)));
            } else if Threshold::is_rounder(low.next_down(), low) {
                // A ramp that starts just above a step is written from the step's round number.
                low = low.next_down();
            }
            if !ramp.is_step() {
                let [from, rise, low, high] = [level, ramp.rise, low, ramp.high].map(Self::number);
                let cell = self.cell(column);
                let line = format!("{from} + {rise} * ({cell} - {low}) / ({high} - {low})");
                cases.push((self.up_to(column, ramp.high), line));
            }
            (reached, level) = (ramp.high, curve.level_at(ramp.high));
        }
        (cases, Self::number(level))
    }
}
