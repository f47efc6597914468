//! A model as code that predicts as the model does.

mod python;
mod sql;
#[cfg(test)]
mod tests;

use super::{Formula, Model, Test};

/// How the cells that exported code will read are written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Notation<'a> {
    /// The words for an empty cell, besides a blank.
    pub empty: &'a [&'a str],
    /// Whether `1,234` is a little more than one, and `1.234` is over a thousand.
    pub decimal_comma: bool,
}

impl Notation<'_> {
    /// The mark between thousands, and the decimal mark.
    fn marks(self) -> (char, char) {
        if self.decimal_comma {
            ('.', ',')
        } else {
            (',', '.')
        }
    }
}

/// What a cell may be padded with.
const PADDING: &str = " \t\u{a0}";
/// What people write around a number that does not change it.
const ORNAMENTS: &str = "$€£¥₹%) \t\u{a0}";
/// What they write between thousands, besides a point or a comma.
const SPACERS: &str = " '\u{a0}\u{202f}";
/// What they write for a minus.
const MINUSES: &str = "-(−";

/// `texts`, and the other ways in which programs write those that are truths or whole numbers.
fn spellings(texts: &[String]) -> Vec<String> {
    let mut all = texts.to_vec();
    for text in texts {
        let whole = text.strip_suffix(".0").unwrap_or(text);
        let others = match text.to_lowercase().as_str() {
            "true" => ["true", "True", "TRUE", "1"].map(String::from).into(),
            "false" => ["false", "False", "FALSE", "0"].map(String::from).into(),
            _ if whole.parse::<i64>().is_ok() => vec![whole.into(), format!("{whole}.0")],
            _ => Vec::new(),
        };
        all.extend(others.into_iter().filter(|other| !texts.contains(other)));
    }
    all
}

/// How a programming language spells a formula.
trait Language {
    /// What begins a comment that ends with its line.
    const COMMENT: &str;

    /// An expression whose value is the text.
    fn literal(text: &str) -> String;
    fn test(name: &str, test: &Test) -> String;
    fn not(inner: String) -> String;
    /// The parts joined by AND if `all`, else by OR. There may be none.
    fn join(parts: Vec<String>, all: bool) -> String;

    fn formula(model: &Model, formula: &Formula) -> String {
        match formula {
            Formula::Is {
                column,
                test: Test::In(texts),
            } => Self::test(&model.fields()[*column].name, &Test::In(spellings(texts))),
            Formula::Is { column, test } => Self::test(&model.fields()[*column].name, test),
            Formula::Not(part) => Self::not(Self::formula(model, part)),
            Formula::And(parts) | Formula::Or(parts) => {
                let operand = |part| match (part, Self::formula(model, part)) {
                    (&Formula::And(_) | &Formula::Or(_), code) => format!("({code})"),
                    (_, code) => code,
                };
                Self::join(
                    parts.iter().map(operand).collect(),
                    matches!(formula, Formula::And(_)),
                )
            }
        }
    }

    fn literals<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
        texts
            .into_iter()
            .map(Self::literal)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// A blank, and the other `words` for an empty cell.
    fn empty_words(words: &[&str]) -> String {
        let others = words.iter().copied().filter(|word| !word.is_empty());
        Self::literals([""].into_iter().chain(others))
    }

    /// The model's own text. No name or value can end one of its lines.
    fn comment(model: &Model) -> Vec<String> {
        model
            .lines()
            .iter()
            .map(|line| format!("{} {}", Self::COMMENT, line.text))
            .collect()
    }
}
