//! Writing a model as a text to edit.

use itertools::Itertools;

use super::settings::Settings;
use crate::logic::model::points_of;
use crate::logic::model::word::{clause, exact, signed};
use crate::logic::notation::text::entries::entries;
use crate::logic::notation::text::wrap::{self, WIDTH};
use crate::logic::{
    Body, Choice, Link, Model, Notation, Points, RuleList, Scorecard, Verdict, Word,
};

/// What stands before the further lines of a statement.
const INDENT: &str = "    ";

impl Model {
    /// A text that a person can edit, and that [`Model::from_rules`] reads back as a model that
    /// predicts the same. `notation` is how the model's table wrote its cells.
    pub fn to_rules(&self, notation: &Notation) -> String {
        let settings = Settings::of(self, notation).0.into_iter();
        let mut statements =
            Vec::from_iter(settings.map(|(name, value)| format!("{name}: {value}")));
        statements.push(String::new());
        match &self.body {
            Body::Formula(list) => self.write_rules(list, &mut statements),
            Body::Scorecard(card) => self.write_points(card, &mut statements),
        }
        let wrapped = |statement: &String| {
            let (indent, text) = statement.split_at(statement.len() - statement.trim_start().len());
            let lines = wrap::formula(text, WIDTH - INDENT.len());
            format!("{indent}{}\n", lines.join(&format!("\n{INDENT}")))
        };
        statements.iter().map(wrapped).collect()
    }

    /// `a 1, b 5`: every class with its number.
    pub(super) fn by_class(&self, numbers: &[f64], spelt: fn(f64) -> String) -> String {
        self.some_by_class(numbers.iter().copied().enumerate(), spelt)
    }

    fn some_by_class(
        &self,
        own: impl Iterator<Item = (usize, f64)>,
        spelt: fn(f64) -> String,
    ) -> String {
        let name = |class: usize| Word(&self.classes()[class]);
        (own.map(|(class, number)| format!("{} {}", name(class), spelt(number)))).join(", ")
    }

    fn write_rules(&self, list: &RuleList, lines: &mut Vec<String>) {
        let always = if list.rules.is_empty() { " always" } else { "" };
        let mut lead = format!("{} is{always}", Word(&self.target));
        for (index, verdict) in list.verdicts().enumerate() {
            let class = self.output.verdict_text(verdict, exact);
            let when = clause(list.rules.get(index), |_| {
                format!(" if {}", self.rule_text(index))
            });
            lines.push(format!("{lead} {class}{when}"));
            let is_certain = |(class, share)| share == f64::from(class == verdict.class);
            if !verdict.shares().enumerate().all(is_certain) {
                lines.push(format!("{INDENT}(chances: {})", self.chances(verdict)));
            }
            lead = "else".into();
        }
    }

    /// The verdict's probabilities. One that several other classes share is written once.
    fn chances(&self, verdict: &Verdict) -> String {
        let counts = verdict.shares().map(f64::to_bits).counts().into_iter();
        let commonest = counts.filter(|it| it.1 > 2).max_by_key(|it| (it.1, it.0));
        let shared = commonest.map(|(share, _)| f64::from_bits(share));
        let own = verdict.shares().enumerate();
        let own = own.filter(|&(class, share)| class == verdict.class || Some(share) != shared);
        let others = clause(shared, |share| format!(", any other {}", exact(share)));
        self.some_by_class(own, exact) + &others
    }

    fn write_points(&self, card: &Scorecard, lines: &mut Vec<String>) {
        let (vocabulary, with_sign) = (self.vocabulary(), |points| signed(points, exact));
        let spelt = |points: &Points| match card.choice {
            Choice::Most { .. } if points.is_empty() => self.by_class(&[0.0], with_sign),
            Choice::Most { .. } => self.some_by_class(points.iter().copied(), with_sign),
            _ => self.output.points_text(points_of(points, 0), exact),
        };
        let dense = |points: &[f64]| spelt(&points.iter().copied().enumerate().collect());
        lines.extend([self.choice_text(&card.choice), String::new()]);
        if let Choice::Most { start } = &card.choice {
            lines.push(format!("points to start: {}", dense(start)));
        }
        for (index, term) in card.terms.iter().enumerate() {
            let (text, fixed) = (self.rule_text(index), spelt(term.shape.empty()));
            if let Some(column) = term.shape.column() {
                lines.push(format!("points for {text}"));
                for (label, points) in entries(&term.shape, vocabulary) {
                    let label = label.text(vocabulary, column);
                    lines.push(format!("  {label}: {}", spelt(&points)));
                }
            } else if term.is_start() && card.start().len() == 1 {
                lines.push(format!("points to start: {fixed}"));
            } else {
                lines.push(format!("points if {text}: {fixed}"));
            }
            let average = card.averages.get(index).map(spelt);
            lines.extend(average.map(|points| format!("  points on average: {points}")));
        }
        if card.choice == Choice::Amount {
            return;
        }
        let odds = &card.odds;
        lines.push(String::new());
        lines.push(format!("odds double with: {}", exact(odds.doubling)));
        // Without this line the odds are even at the cut-off, and would move when that is edited.
        if self.cut_off().is_some() || odds.even.iter().any(|&even| even != 0.0) {
            lines.push(format!("odds even at: {}", dense(&odds.even)));
        }
        if odds.link == Link::EachAgainstRest {
            lines.push("odds of each class against the rest".into());
        } else if odds.link.blend() > 0.0 {
            lines.push(format!("odds blended by: {}", exact(odds.link.blend())));
        }
    }
}
