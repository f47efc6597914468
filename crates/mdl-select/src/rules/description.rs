//! What a search gives back.

use serde::{Deserialize, Serialize};

use super::feature::{Conjunction, Feature};

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The chosen description.
    pub description: Description,
    /// Its Q, with the description at the prices that the search charges.
    pub length: Length,
    /// The Q of the labels alone, with no attribute.
    pub no_rule_bits: f64,
    /// The steps from "no rule" to the description, which has the least Q of them.
    pub path: Vec<Step>,
    /// Set where nothing was informative, if there was any candidate.
    pub nearest: Option<Nearest>,
}

/// A description of the labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Description {
    /// The first rule that holds decides. With no rules, nothing was informative.
    List(RuleList),
    /// Points add up.
    Scorecard(Scorecard),
    /// The first rule that holds gives an amount.
    Segments(Segments),
}

/// Rules in order, each with the level of an amount. The first that holds decides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Segments {
    /// The rows that each speaks of.
    pub rules: Vec<Conjunction>,
    /// The total of points that each gives, and last that of the other rows.
    pub levels: Vec<f64>,
}

/// Rules in order. The first that holds decides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleList {
    /// The rules.
    pub rules: Vec<Rule>,
    /// The probability of each class where no rule holds.
    pub otherwise: Vec<f64>,
}

/// A conjunction, and what it says of the rows that it takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// The rows that it speaks of.
    pub when: Conjunction,
    /// The probability of each class.
    pub probabilities: Vec<f64>,
}

/// Points that add up to a total for each score of the [`Loss`](super::Loss), which says what the
/// totals mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scorecard {
    /// The points that each score starts with.
    pub base: Vec<f64>,
    /// The strongest first.
    pub lines: Vec<Line>,
    /// The share of labels that the fit takes to be drawn at random.
    pub blend: f64,
    /// The loss's own parameters, as fitted.
    pub parameters: Vec<f64>,
}

/// A feature and its points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// What is read from the row.
    pub feature: Feature,
    /// Scores, each with its points: if the conjunction holds, or for each of the ramp's
    /// [units](super::Ramp::units).
    pub points: Vec<(usize, f64)>,
}

/// The two parts of Q (Segen, eq. 1), in bits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Length {
    /// The description: its structure and its numbers.
    pub description: f64,
    /// The labels, given the description.
    pub labels: f64,
    /// What the search minimises: Q with the structure at a discount, and a price for reading.
    pub(super) objective: f64,
}

impl Length {
    /// Q.
    pub fn total(self) -> f64 {
        self.description + self.labels
    }
}

/// A description that the search passed through.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Its size.
    pub conditions: usize,
    /// Its Q, at the prices that the search charges.
    pub bits: f64,
}

/// The best single rule, where none was informative.
#[derive(Clone, Debug, PartialEq)]
pub struct Nearest {
    /// The rows that it speaks of.
    pub when: Conjunction,
    /// By how much its Q, with no discount, exceeds that of "no rule".
    pub bits_short: f64,
}

/// The result for one form.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Grown {
    pub description: Description,
    pub length: Length,
    pub path: Vec<Step>,
}

impl Grown {
    /// As the result of a search. The Q that it states is the one that was minimised.
    pub fn into_outcome(self, no_rule_bits: f64, nearest: Option<Nearest>) -> Outcome {
        let (mut length, mut path) = (self.length, self.path);
        length.description = length.objective - length.labels;
        // A step can be shorter only if it could not be the result, such as a card before rounding.
        path.retain(|step| step.bits >= length.objective);
        Outcome {
            description: self.description,
            length,
            no_rule_bits,
            path,
            nearest,
        }
    }

    /// The conditions of its rules, if it is a list.
    pub fn rules(&self) -> Vec<Conjunction> {
        match &self.description {
            Description::List(list) => list.rules.iter().map(|rule| rule.when.clone()).collect(),
            Description::Segments(segments) => segments.rules.clone(),
            Description::Scorecard(_) => Vec::new(),
        }
    }

    pub fn conditions(&self) -> usize {
        self.path.last().map_or(0, |step| step.conditions)
    }
}
