//! Rules in order, of which the first that holds decides.

use evidence_math::{Bits, Probability};
use serde::{Deserialize, Serialize};

use crate::logic::Formula;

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
    /// S: the length of `when` in a prefix code fixed before the labels were seen. It is zero for
    /// a rule that was read from text.
    pub bits: Bits,
}

/// A class, and the probability of every class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// An index into the model's classes, or into the levels of its amounts.
    pub class: usize,
    /// One for each class.
    #[serde(with = "super::saved::shares")]
    pub probabilities: Vec<Probability>,
}

impl Verdict {
    /// The first of the most probable classes. Shares are brought within 0 and 1, which a sum of
    /// fractions can miss by a little.
    pub fn of(shares: impl IntoIterator<Item = f64>) -> Self {
        let probability = |share: f64| Probability::new(share.clamp(0.0, 1.0)).unwrap_or_default();
        let probabilities: Vec<_> = shares.into_iter().map(probability).collect();
        Self {
            class: first_greatest(probabilities.iter().map(|share| share.get())),
            probabilities,
        }
    }

    /// In a model of amounts, the verdict that gives one of its levels.
    pub fn level(index: usize) -> Self {
        Self {
            class: index,
            probabilities: Vec::new(),
        }
    }

    /// The probabilities, as plain numbers.
    pub fn shares(&self) -> impl Iterator<Item = f64> {
        self.probabilities.iter().map(|share| share.get())
    }
}

/// The place of the first of the greatest values.
pub(super) fn first_greatest(values: impl Iterator<Item = f64>) -> usize {
    let first = values.enumerate().min_by(|a, b| b.1.total_cmp(&a.1));
    first.map_or(0, |(place, _)| place)
}

impl RuleList {
    /// The verdict of each rule, and then that for the other rows.
    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        let ruled = self.rules.iter().map(|rule| &rule.then);
        ruled.chain([&self.otherwise])
    }

    /// Where the last rules begin that give the same class as no rule does. They mark out risk.
    pub fn first_risk(&self) -> usize {
        let decides = |rule: &Rule| rule.then.class != self.otherwise.class;
        (self.rules.iter().rposition(decides)).map_or(0, |last| last + 1)
    }

    /// The same verdicts as [`verdicts`](Self::verdicts), to be changed.
    pub(in crate::logic) fn verdicts_mut(&mut self) -> impl Iterator<Item = &mut Verdict> {
        let ruled = self.rules.iter_mut().map(|rule| &mut rule.then);
        ruled.chain([&mut self.otherwise])
    }

    /// Of the rules that `fired` for a row, those whose rates count it. Each rule that marks out
    /// risk gives a chance of its own, so only the first of them does.
    pub(in crate::logic) fn counting<'a>(&self, fired: &'a [usize]) -> &'a [usize] {
        match fired {
            [first, _, ..] if *first >= self.first_risk() => &fired[..1],
            _ => fired,
        }
    }

    /// The first rule that `holds`, and the others that hold among those joined to it by OR.
    #[inline]
    pub(super) fn fired(&self, holds: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
        let (count, class) = (self.rules.len(), |rule: usize| self.rules[rule].then.class);
        let first = (0..count).find(|&rule| holds(rule)).unwrap_or(count);
        let joined = (first..count).take_while(move |&rule| class(rule) == class(first));
        joined.filter(move |&rule| rule == first || holds(rule))
    }
}
