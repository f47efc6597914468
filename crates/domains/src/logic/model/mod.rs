//! A learned description of a table's classes.

mod bound;
mod check;
mod predict;
#[cfg(test)]
pub(super) mod tests;
mod text;
mod typical;

use std::collections::HashMap;
use std::fmt;

use evidence_math::Bits;
use serde::{Deserialize, Serialize};

use super::{Field, Formula, Test};

pub(super) use bound::{BLOCK, WORD, bits};
pub use bound::{BoundModel, Cursor, PredictError, Predictions};
pub use check::ModelError;
pub use predict::Prediction;
pub use text::{Line, Subject};
pub use typical::Typical;

/// A description that predicts one column of a table from the others.
///
/// A deserialized model has passed [`Model::check`]. The methods may panic on one that would not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "check::Unchecked")]
pub struct Model {
    /// The name of the predicted column.
    target: String,
    /// The classes, as they were typed. A tie goes to the earlier one.
    classes: Vec<String>,
    /// The columns that it was learned from. It needs only those that its rules mention.
    fields: Vec<Field>,
    /// The rules.
    body: Body,
}

/// The forms that a description takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    /// The first rule that holds decides.
    Formula(RuleList),
    /// Points add up, and the class with the most wins.
    Scorecard(Scorecard),
}

/// Which form a model has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelForm {
    /// The first rule that holds decides.
    Formula,
    /// Points add up.
    Scorecard,
}

impl ModelForm {
    /// `formula` or `scorecard`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Formula => "formula",
            Self::Scorecard => "scorecard",
        }
    }
}

impl fmt::Display for ModelForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Rules in order. With none, it is the "no rule" description.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleList {
    /// The rules.
    pub rules: Vec<Rule>,
    /// What is said of a row for which no rule holds.
    pub otherwise: Verdict,
}

/// A formula, and what it says of the rows that reach it and satisfy it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// The rows that it speaks of.
    pub when: Formula,
    /// What it says of them.
    pub then: Verdict,
    /// S: the length of `when` in a prefix code fixed before the labels were seen.
    pub bits: Bits,
}

/// A class, and the probability of every class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// An index into the model's classes. No class is more probable.
    pub class: usize,
    /// One for each class.
    pub probabilities: Vec<f64>,
}

impl Verdict {
    /// The first of the most probable classes.
    pub(super) fn of(probabilities: Vec<f64>) -> Self {
        // The last of equals wins, so go backwards.
        let classes = (0..probabilities.len()).rev();
        let class = classes.max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b]));
        Self {
            class: class.unwrap_or(0),
            probabilities,
        }
    }
}

/// Points of evidence for each class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scorecard {
    /// The points that each class starts with.
    pub base: Vec<f64>,
    /// The lines of the card, the strongest first.
    pub terms: Vec<Term>,
    /// The lead in points that doubles the odds.
    pub points_per_bit: f64,
    /// How totals become probabilities.
    pub link: Link,
}

/// How a scorecard's totals, in bits, become probabilities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    /// Shares are proportional to 2^total, and the probability is
    /// `(1 - blend) * share + blend / classes`.
    Shared {
        /// The share of labels that the fit treats as drawn at random. It is no estimate of the
        /// true rate of wrong labels, which cannot be told apart from a weak rule.
        blend: f64,
    },
    /// A total is the log odds of its class against the rest (Segen, eq. 7). The resulting
    /// probabilities are scaled to add up to one.
    EachAgainstRest,
}

/// One line of a scorecard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// What is read from the row.
    pub descriptor: Descriptor,
    /// Classes, each with the points that it gains per unit of the descriptor.
    pub points: Vec<(usize, f64)>,
    /// S: the length of the descriptor in a prefix code fixed before the labels were seen.
    pub bits: f64,
}

/// A number read from a row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Descriptor {
    /// One where the formula holds, else zero.
    When(Formula),
    /// How far a number is above `low`, counting no further than `high`.
    Slope {
        /// An index into the model's fields.
        column: usize,
        /// Smaller numbers count as this.
        low: f64,
        /// Greater numbers count as this.
        high: f64,
        /// An empty cell counts as this.
        empty: f64,
    },
}

impl Model {
    /// The model with no rules, which gives every row these `probabilities`.
    pub(super) fn constant(
        target: &str,
        classes: &[String],
        fields: &[Field],
        probabilities: Vec<f64>,
    ) -> Self {
        Self {
            target: target.into(),
            classes: classes.into(),
            fields: fields.into(),
            body: Body::Formula(RuleList {
                rules: Vec::new(),
                otherwise: Verdict::of(probabilities),
            }),
        }
    }

    /// The comparisons and slopes that a reader must read.
    pub fn conditions(&self) -> usize {
        let tests: usize = self.formulas().flatten().map(Formula::conditions).sum();
        tests + self.formulas().filter(Option::is_none).count()
    }

    pub(super) fn learned(target: &str, classes: &[String], fields: &[Field], body: Body) -> Self {
        Self {
            target: target.into(),
            classes: classes.into(),
            fields: fields.into(),
            body,
        }
    }

    /// The name of the predicted column.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The classes, as they were typed.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The columns that it was learned from.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The rules or the points.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The rules, if it is a formula.
    pub fn rule_list(&self) -> Option<&RuleList> {
        match &self.body {
            Body::Formula(list) => Some(list),
            Body::Scorecard(_) => None,
        }
    }

    /// Whether it is a formula or a scorecard.
    pub fn form(&self) -> ModelForm {
        match self.body {
            Body::Formula(_) => ModelForm::Formula,
            Body::Scorecard(_) => ModelForm::Scorecard,
        }
    }

    /// The thresholds, categories and non-zero points that are printed.
    pub fn size(&self) -> usize {
        let Body::Scorecard(card) = &self.body else {
            return self.conditions();
        };
        let size = |term: &Term| match &term.descriptor {
            Descriptor::When(when) => when.conditions() + term.points.len(),
            Descriptor::Slope { .. } => 3 + term.points.len(),
        };
        card.terms.iter().map(size).sum()
    }

    /// Whether the two are written to give the same class to every row.
    pub fn decides_as(&self, other: &Self) -> bool {
        match (&self.body, &other.body) {
            (Body::Formula(first), Body::Formula(second)) => {
                first.otherwise.class == second.otherwise.class
                    && first.rules.len() == second.rules.len()
                    && (first.rules.iter().zip(&second.rules))
                        .all(|(a, b)| a.when == b.when && a.then.class == b.then.class)
            }
            (first, second) => first == second,
        }
    }

    /// The categories that the rules name, by the name of their column.
    pub fn named_texts(&self) -> HashMap<&str, Vec<&str>> {
        let mut named = HashMap::<_, Vec<_>>::new();
        for formula in self.formulas().flatten() {
            formula.for_each_test(&mut |column, test| {
                if let Test::In(texts) = test {
                    let column = named.entry(self.fields[column].name.as_str());
                    column.or_default().extend(texts.iter().map(String::as_str));
                }
            });
        }
        named
    }

    /// The number of rules, or of lines on the scorecard. With none, nothing was informative.
    pub fn rules(&self) -> usize {
        match &self.body {
            Body::Formula(list) => list.rules.len(),
            Body::Scorecard(card) => card.terms.len(),
        }
    }

    /// The indices of the fields that the rules mention, in order.
    pub fn used_columns(&self) -> Vec<usize> {
        let mut columns = Vec::new();
        for formula in self.formulas().flatten() {
            formula.for_each_test(&mut |column, _| columns.push(column));
        }
        if let Body::Scorecard(card) = &self.body {
            for term in &card.terms {
                if let Descriptor::Slope { column, .. } = term.descriptor {
                    columns.push(column);
                }
            }
        }
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// The fields that the rules mention: all that a table needs to be predicted.
    pub fn used_fields(&self) -> Vec<Field> {
        let columns = self.used_columns().into_iter();
        columns.map(|column| self.fields[column].clone()).collect()
    }

    /// The formula of each rule or line, and `None` for a slope.
    pub fn formulas(&self) -> impl Iterator<Item = Option<&Formula>> {
        (0..self.rules()).map(|index| match &self.body {
            Body::Formula(list) => Some(&list.rules[index].when),
            Body::Scorecard(card) => match &card.terms[index].descriptor {
                Descriptor::When(formula) => Some(formula),
                Descriptor::Slope { .. } => None,
            },
        })
    }
}
