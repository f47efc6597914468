//! A description as plain text.

use itertools::{Itertools, chain};

use super::description::Description;
use super::feature::{Conjunction, Feature, Literal, RampKind, Test};
use super::loss::Loss;

/// The words that a description is printed in. What has no name is printed by its number.
#[derive(Clone, Copy, Debug, Default)]
pub struct Names<'a> {
    /// Each attribute, with the names of its levels if it is nominal.
    pub attributes: &'a [(&'a str, &'a [&'a str])],
    /// Each score of the loss. For classes, these are the classes.
    pub scores: &'a [&'a str],
}

impl Description {
    /// A line for each rule and what it predicts, or for each line of a card and its points.
    pub fn to_text(&self, loss: &dyn Loss, names: Names<'_>) -> String {
        let Self::Scorecard(card) = self else {
            let rule = |(when, said): (Conjunction, Vec<f64>)| {
                let part = |(score, value)| format!("{} {value:.3}", names.score(score));
                let said = said.into_iter().enumerate().map(part).join(", ");
                match when.literals() {
                    [] => format!("otherwise: {said}\n"),
                    _ => format!("if {}: {said}\n", names.conjunction(&when)),
                }
            };
            return self.verdicts(loss).into_iter().map(rule).collect();
        };
        let part = |(score, points): (usize, f64)| format!("{} {points:+}", names.score(score));
        let start = card.base.iter().copied().enumerate().map(part).join(", ");
        let lines = card.lines.iter().map(|line| {
            let points = line.points.iter().copied().map(part).join(", ");
            format!("{}: {points}\n", names.feature(&line.feature))
        });
        format!("start: {start}\n{}", lines.format(""))
    }
}

impl Names<'_> {
    fn score(&self, score: usize) -> String {
        (self.scores.get(score)).map_or_else(|| format!("score {score}"), |&name| name.into())
    }

    fn attribute(&self, attribute: usize) -> String {
        (self.attributes.get(attribute)).map_or_else(|| format!("x{attribute}"), |own| own.0.into())
    }

    fn feature(&self, feature: &Feature) -> String {
        let ramp = feature.ramp().map(|ramp| {
            let name = self.attribute(ramp.attribute);
            let each = match ramp.kind {
                RampKind::Doublings => "doubling",
                _ => "unit",
            };
            format!("each {each} of {name} from {} to {}", ramp.low, ramp.high)
        });
        let when = (feature.condition()).map(|when| format!("if {}", self.conjunction(when)));
        chain(ramp, when).join(" ")
    }

    fn conjunction(&self, when: &Conjunction) -> String {
        let mut literals = when.literals().iter().map(|&own| self.literal(own));
        literals.join(" and ")
    }

    fn literal(&self, literal: Literal) -> String {
        let test = match literal.test {
            Test::Above(cut) => format!("above {}", cut.value),
            Test::AtMost(cut) => format!("at most {}", cut.value),
            Test::In(set) => {
                let names = self.attributes.get(literal.attribute);
                let level = |level: usize| match names.and_then(|own| own.1.get(level)) {
                    Some(&name) => name.into(),
                    None => level.to_string(),
                };
                let unknown = (set & Test::UNKNOWN != 0).then(|| "unknown".into());
                let word = if literal.negated { " nor " } else { " or " };
                Test::levels(set).map(level).chain(unknown).join(word)
            }
        };
        let not = if literal.negated { "not " } else { "" };
        format!("{} is {not}{test}", self.attribute(literal.attribute))
    }
}
