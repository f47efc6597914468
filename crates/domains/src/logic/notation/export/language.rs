//! What the exports share: formulas and points as expressions.

use std::f64::consts::LN_2;

use crate::logic::model::formula::Threshold;
use crate::logic::model::points_of;
use crate::logic::model::slope::{Per, Slope};
use crate::logic::{Curve, Decimal, Formula, Model, Points, Shape, Term, Test};

/// What people write around a number that does not change it.
pub(super) const ORNAMENTS: &str = "$€£¥₹%) \t\u{a0}";
/// What they write between thousands, besides a point or a comma.
pub(super) const SPACERS: &str = " '\u{a0}\u{202f}";
/// What they write for a minus.
pub(super) const MINUSES: &str = "-(−–";

/// The mark between thousands, and the decimal mark.
pub(super) fn marks(decimal_comma: bool) -> (char, char) {
    if decimal_comma {
        ('.', ',')
    } else {
        (',', '.')
    }
}

/// The model's own text, with a `mark` before each line. No name or value can end a line.
pub(super) fn comment(model: &Model, mark: &str) -> Vec<String> {
    let lines = model.lines().into_iter();
    lines.map(|line| format!("{mark} {}", line.text)).collect()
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

    /// The cell of a field.
    fn cell(&self, column: usize) -> String;
    /// Whether the cell is one of the texts.
    fn is_among(&self, column: usize, texts: &[String]) -> String;
    /// Whether the cell has the words of a phrase.
    fn has(&self, column: usize, phrase: &str) -> String;
    fn is_empty(&self, column: usize) -> String;
    fn not(inner: String) -> String;
    /// The parts joined by AND if `all`, else by OR. There may be none.
    fn join(parts: Vec<String>, all: bool) -> String;
    /// The value of the first case that holds. There is one at least.
    fn choose(cases: Vec<Case>, otherwise: String) -> String;

    fn number(number: f64) -> String {
        Decimal(number).to_string()
    }

    /// Whether the cell is a number on one side of a cut.
    fn compare(&self, column: usize, cut: Threshold, above: bool) -> String {
        let value = Self::number(cut.value);
        format!("{} {} {value}", self.cell(column), cut.sign(above))
    }

    fn formula(&self, formula: &Formula) -> String {
        match formula {
            Formula::Is { column, test } => match test {
                Test::Above(cut) => self.compare(*column, Threshold::of(*cut), true),
                Test::AtMost(cut) => self.compare(*column, Threshold::of(*cut), false),
                Test::In(texts) => self.is_among(*column, texts),
                Test::Has(phrase) => self.has(*column, phrase),
                Test::Missing => self.is_empty(*column),
            },
            Formula::Not(part) => Self::not(self.formula(part)),
            Formula::And(parts) | Formula::Or(parts) => {
                let operand = |part| match (part, self.formula(part)) {
                    (&Formula::And(_) | &Formula::Or(_), code) => format!("({code})"),
                    (_, code) => code,
                };
                let all = matches!(formula, Formula::And(_));
                Self::join(parts.iter().map(operand).collect(), all)
            }
        }
    }

    /// The points that a term gives to one total, unless it never gives any.
    fn points(&self, term: &Term, total: usize) -> Option<String> {
        let own = |points: &Points| Self::number(points_of(points, total));
        let (cases, otherwise) = match &term.shape {
            Shape::Fixed(points) => (Vec::new(), own(points)),
            Shape::Categories {
                column,
                groups,
                others,
                empty,
            } => {
                let differs =
                    |points: &Points| points_of(points, total) != points_of(others, total);
                let named = groups.iter().filter(|(_, points)| differs(points));
                let named =
                    named.map(|(texts, points)| (self.is_among(*column, texts), own(points)));
                let empty = differs(empty).then(|| (self.is_empty(*column), own(empty)));
                (empty.into_iter().chain(named).collect(), own(others))
            }
            Shape::Curves {
                column,
                curves,
                empty,
            } => {
                let curve = curves.iter().find(|(gainer, _)| *gainer == total);
                let (mut cases, last) = match curve.map(|(_, curve)| (curve, curve.slope())) {
                    Some((curve, None)) => self.stretches(*column, curve),
                    Some((curve, Some(slope))) if curve.corners().is_empty() => {
                        self.slope(*column, slope)
                    }
                    Some((curve, Some(slope))) => {
                        let parts = [self.stretches(*column, curve), self.slope(*column, slope)];
                        let parts = parts.map(|(cases, last)| match cases.is_empty() {
                            true => last,
                            false => Self::choose(cases, last),
                        });
                        (Vec::new(), format!("({})", parts.join(" + ")))
                    }
                    None => (Vec::new(), Self::number(0.0)),
                };
                if own(empty) != last {
                    cases.insert(0, (self.is_empty(*column), own(empty)));
                }
                (cases, last)
            }
        };
        let points = match cases.is_empty() {
            true if otherwise == Self::number(0.0) => return None,
            true => otherwise,
            false => Self::choose(cases, otherwise),
        };
        Some(match &term.when {
            Some(when) => Self::choose(vec![(self.formula(when), points)], Self::number(0.0)),
            None => points,
        })
    }

    /// A case for the numbers below a slope and for those on it, and the points beyond.
    fn slope(&self, column: usize, slope: Slope) -> (Vec<Case>, String) {
        let (cell, origin) = (self.cell(column), Self::number(slope.origin));
        let steps = match slope.per {
            Per::Units(per) => format!("({cell} - {origin}) / {}", Self::number(per)),
            Per::Doubling => format!("{}({cell} / {origin}) / {}", Self::LN, Self::number(LN_2)),
        };
        let up_to = |end: f64| self.compare(column, Threshold::of(end), false);
        let [first, last] = [slope.low, slope.high].map(|end| Self::number(slope.at(end) + 0.0));
        let line = format!("{} * ({steps})", Self::number(slope.points));
        (
            vec![(up_to(slope.low), first), (up_to(slope.high), line)],
            last,
        )
    }

    /// A case for each stretch of a curve, from left to right, and the points beyond the last.
    fn stretches(&self, column: usize, curve: &Curve) -> (Vec<Case>, String) {
        let up_to = |cut: f64| self.compare(column, Threshold::of(cut), false);
        let (mut cases, mut reached, mut level) = (Vec::new(), f64::NEG_INFINITY, curve.first());
        for ramp in curve.ramps() {
            if ramp.low > reached {
                cases.push((up_to(ramp.low), Self::number(level)));
            }
            if !ramp.is_step() {
                // A ramp that starts just above a step is written from the step's round number.
                let low = if ramp.low == reached {
                    rounder(reached)
                } else {
                    ramp.low
                };
                let [from, rise, low, high] = [level, ramp.rise, low, ramp.high].map(Self::number);
                let cell = self.cell(column);
                let line = format!("{from} + {rise} * ({cell} - {low}) / ({high} - {low})");
                cases.push((up_to(ramp.high), line));
            }
            (reached, level) = (ramp.high, curve.level_at(ramp.high));
        }
        (cases, Self::number(level))
    }
}

/// The shorter to write of a number and the float before it.
fn rounder(number: f64) -> f64 {
    let digits = |number: f64| format!("{number:e}").len();
    let before = number.next_down();
    if before == 0.0 || digits(before) + 2 < digits(number) {
        before
    } else {
        number
    }
}
