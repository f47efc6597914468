//! A model as a Python module.

use super::{Language, MINUSES, Notation, ORNAMENTS, SPACERS};
use crate::logic::{Body, Decimal, Descriptor, Kind, Model, Scorecard, Test};

const HEAD: &str = r#""""A model learned by weigh. predict(row) gives the class of a row."""

import math
import re
from collections.abc import Mapping
"#;

const READERS: &str = r#"

def _text(value: object) -> "str | None":
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).strip()
    if value is None or text in _EMPTY or isinstance(value, float) and math.isnan(value):
        return None
    return text


def _number(value: object) -> float:
    """An empty cell, or a word such as NA, is NaN, which passes no comparison."""
    text = _text(value) or ""
    if isinstance(value, str):
        text = "".join("-" if c in _MINUSES else c for c in text if c not in _ORNAMENTS)
        if re.search(f"[{_GROUP}]...($|[{_POINT}])", text):
            text = text.replace(_GROUP, "")
        text = text.replace(",", ".")
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text) else math.nan


def _slope(number: float, low: float, high: float, empty: float) -> float:
    return min(max(empty if math.isnan(number) else number, low), high) - low


def predict(row: Mapping[str, object]) -> str:
    """The class of a row, given by column name as numbers or as the texts in a file.""""#;

struct Python;

impl Language for Python {
    const COMMENT: &str = "#";

    fn literal(text: &str) -> String {
        let escape = |c: char| match c {
            '"' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
            ' '..='~' => c.to_string(),
            _ if c.is_alphanumeric() => c.to_string(),
            _ => format!("\\U{:08x}", u32::from(c)),
        };
        format!("\"{}\"", text.chars().map(escape).collect::<String>())
    }

    fn test(name: &str, test: &Test) -> String {
        let cell = cell(name);
        match test {
            Test::Above(cut) => format!("{cell} > {}", float(*cut)),
            Test::AtMost(cut) => format!("{cell} <= {}", float(*cut)),
            Test::In(texts) => format!(
                "{cell} in [{}]",
                Self::literals(texts.iter().map(String::as_str))
            ),
            // A list looks for the very object first, so it finds the NaN that `_number` gives.
            Test::Missing => format!("{cell} in [None, math.nan]"),
        }
    }

    fn not(inner: String) -> String {
        format!("not ({inner})")
    }

    fn join(parts: Vec<String>, all: bool) -> String {
        let (word, none) = if all {
            (" and ", "True")
        } else {
            (" or ", "False")
        };
        if parts.is_empty() {
            none.into()
        } else {
            parts.join(word)
        }
    }
}

fn cell(name: &str) -> String {
    format!("cell[{}]", Python::literal(name))
}

fn float(number: f64) -> String {
    Decimal(number).to_string()
}

impl Model {
    /// A Python module, with no dependency, whose `predict(row)` gives the class of a row.
    pub fn to_python(&self, notation: Notation<'_>) -> String {
        let (group, point) = notation.marks();
        let mut lines = vec![HEAD.to_owned()];
        lines.extend(Python::comment(self));
        lines.extend([
            format!("\n_EMPTY = [{}]", Python::empty_words(notation.empty)),
            format!("_GROUP, _POINT = \"{group}\", \"{point}\""),
            format!(
                "_ORNAMENTS, _MINUSES = {}",
                Python::literals([&[ORNAMENTS, SPACERS].concat(), MINUSES])
            ),
            READERS.to_owned(),
        ]);
        let mut body = vec!["cell: dict = {}".to_owned()];
        for field in self.used_fields() {
            let read = if field.kind == Kind::Numeric {
                "_number"
            } else {
                "_text"
            };
            body.push(format!(
                "{} = {read}(row[{}])",
                cell(&field.name),
                Python::literal(&field.name)
            ));
        }
        match self.body() {
            Body::Formula(list) => {
                let answer =
                    |class: usize| format!("return {}", Python::literal(&self.classes()[class]));
                for rule in &list.rules {
                    body.push(format!("if {}:", Python::formula(self, &rule.when)));
                    body.push(format!("    {}", answer(rule.then.class)));
                }
                body.push(answer(list.otherwise.class));
            }
            Body::Scorecard(card) => self.python_scorecard(card, &mut body),
        }
        lines.extend(body.iter().map(|line| format!("    {line}")));
        lines.join("\n") + "\n"
    }

    fn python_scorecard(&self, card: &Scorecard, body: &mut Vec<String>) {
        let class = |class: usize| Python::literal(&self.classes()[class]);
        body.push("points: dict[str, float] = {}".into());
        for (index, base) in card.base.iter().enumerate() {
            body.push(format!("points[{}] = {}", class(index), float(*base)));
        }
        for term in &card.terms {
            let (indent, units) = match term.descriptor {
                Descriptor::When(ref formula) => {
                    body.push(format!("if {}:", Python::formula(self, formula)));
                    ("    ", "")
                }
                Descriptor::Slope {
                    column,
                    low,
                    high,
                    empty,
                } => {
                    let limits = [low, high, empty].map(float).join(", ");
                    body.push(format!(
                        "units = _slope({}, {limits})",
                        cell(&self.fields()[column].name)
                    ));
                    ("", " * units")
                }
            };
            for &(index, points) in &term.points {
                body.push(format!(
                    "{indent}points[{}] += {}{units}",
                    class(index),
                    float(points)
                ));
            }
        }
        body.push(format!(
            "enough = max(points.values()) - {}",
            float(Scorecard::TIE)
        ));
        body.push("return next(name for name, total in points.items() if total >= enough)".into());
    }
}
