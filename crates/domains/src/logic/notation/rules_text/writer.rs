//! Writing a model as a text to edit.

use std::collections::HashMap;

use super::columns;
use crate::logic::model::card::{Choice, Link, Points, Scorecard, points_of};
use crate::logic::model::description::{Body, Model};
use crate::logic::model::formula::words;
use crate::logic::model::list::{RuleList, Verdict};
use crate::logic::model::notation::Notation;
use crate::logic::notation::text::entries::{entries, signed};
use crate::logic::notation::text::target::Spelling;
use crate::logic::notation::text::wrap::{self, WIDTH};
use crate::logic::{Decimal, Target, Word};

const INDENT: &str = "    ";

/// A statement, with its further lines indented.
fn statement(text: &str) -> String {
    wrap::formula(text, WIDTH - INDENT.len()).join(&format!("\n{INDENT}"))
}

impl Model {
    /// A text that a person can edit, and that [`Model::from_rules`] reads back as a model that
    /// predicts the same. `notation` is how the model's table wrote its cells.
    pub fn to_rules(&self, notation: &Notation) -> String {
        let mut lines = match &self.output {
            Target::Classes { names, .. } => vec![statement(&format!("classes: {}", words(names)))],
            Target::Amounts(amounts) => amounts.write_settings(),
            Target::Durations(durations) => durations.write_settings(),
        };
        let declared: Vec<_> = self
            .used_fields()
            .iter()
            .filter_map(columns::write)
            .collect();
        if !declared.is_empty() {
            lines.push(statement(&format!("columns: {}", declared.join(", "))));
        }
        if let Some(costs) = self.costs() {
            let costs = costs.iter().copied().enumerate();
            lines.push(statement(&format!(
                "costs: {}",
                self.by_class(costs, plain)
            )));
        }
        if let Some(missing) = &notation.missing {
            let missing = if missing.is_empty() {
                "\"\"".into()
            } else {
                words(missing)
            };
            lines.push(statement(&format!("missing: {missing}")));
        }
        lines.extend(notation.decimal_comma.then(|| "decimal mark: comma".into()));
        lines.extend(
            notation
                .dates
                .map(|order| format!("dates: {}", order.words())),
        );
        let units = notation.units.iter();
        lines.extend(units.map(|(name, unit)| format!("unit of {}: {}", Word(name), Word(unit))));
        lines.extend(self.write_widenings().map(|line| statement(&line)));
        let header = |(name, header): (&String, &String)| {
            format!("header of {}: {}", Word(name), Word(header))
        };
        lines.extend(notation.headers.iter().map(header));
        lines.push(String::new());
        match &self.body {
            Body::Formula(list) => self.write_rules(list, &mut lines),
            Body::Scorecard(card) => self.write_points(card, &mut lines),
        }
        lines.join("\n") + "\n"
    }

    fn by_class(
        &self,
        numbers: impl IntoIterator<Item = (usize, f64)>,
        spelt: fn(f64) -> String,
    ) -> String {
        let one = |(class, number): (usize, f64)| {
            format!("{} {}", Word(&self.classes()[class]), spelt(number))
        };
        numbers.into_iter().map(one).collect::<Vec<_>>().join(", ")
    }

    fn write_rules(&self, list: &RuleList, lines: &mut Vec<String>) {
        let always = if list.rules.is_empty() { " always" } else { "" };
        let mut lead = format!("{} is{always}", Word(&self.target));
        for (index, verdict) in list.verdicts().enumerate() {
            let class = self.output.verdict_text(verdict, Spelling::Plain);
            lines.push(statement(&match index < list.rules.len() {
                true => format!("{lead} {class} if {}", self.rule_text(index)),
                false => format!("{lead} {class}"),
            }));
            let is_certain = || {
                verdict.shares().filter(|&share| share > 0.0).eq([1.0])
                    && verdict.probabilities[verdict.class].get() == 1.0
            };
            if !verdict.probabilities.is_empty() && !is_certain() {
                lines.push(format!("{INDENT}{}", statement(&self.chances(verdict))));
            }
            lead = "else".into();
        }
    }

    /// The verdict's probabilities. One that several other classes share is written once.
    fn chances(&self, verdict: &Verdict) -> String {
        let mut counts = HashMap::<u64, usize>::new();
        verdict
            .shares()
            .for_each(|share| *counts.entry(share.to_bits()).or_default() += 1);
        let commonest = counts
            .into_iter()
            .map(|(share, count)| (count, share))
            .max();
        let shared = commonest
            .filter(|(count, _)| *count > 2)
            .map(|own| f64::from_bits(own.1));
        let own = verdict.shares().enumerate();
        let own = own.filter(|&(class, share)| class == verdict.class || Some(share) != shared);
        let others = shared.map_or(String::new(), |share| {
            format!(", any other {}", Decimal(share))
        });
        format!("(chances: {}{others})", self.by_class(own, plain))
    }

    fn write_points(&self, card: &Scorecard, lines: &mut Vec<String>) {
        let vocabulary = self.vocabulary();
        let spelt = |points: &Points| match card.choice {
            Choice::Cutoff { .. } | Choice::Amount => self
                .output
                .points_text(points_of(points, 0), Spelling::Plain),
            Choice::Most { .. } if points.is_empty() => self.by_class([(0, 0.0)], signed),
            Choice::Most { .. } => self.by_class(points.iter().copied(), signed),
        };
        let dense = |points: &[f64]| spelt(&points.iter().copied().enumerate().collect());
        lines.extend([self.choice_text(&card.choice), String::new()]);
        if let Choice::Most { start } = &card.choice {
            lines.push(statement(&format!("points to start: {}", dense(start))));
        }
        for (index, term) in card.terms.iter().enumerate() {
            let (text, entries) = (self.rule_text(index), entries(&term.shape, vocabulary));
            lines.push(statement(&match term.shape.column() {
                Some(_) => format!("points for {text}"),
                None if term.is_start() && card.start().len() == 1 => {
                    format!("points to start: {}", spelt(&entries[0].1))
                }
                None => format!("points if {text}: {}", spelt(&entries[0].1)),
            }));
            if let Some(column) = term.shape.column() {
                for (label, points) in entries {
                    let label = label.text(vocabulary, column);
                    lines.push(format!(
                        "  {}",
                        statement(&format!("{label}: {}", spelt(&points)))
                    ));
                }
            }
            let average = card
                .averages
                .get(index)
                .map(|points| format!("points on average: {}", spelt(points)));
            lines.extend(average.map(|average| format!("  {}", statement(&average))));
        }
        if card.choice == Choice::Amount {
            return;
        }
        lines.extend([
            String::new(),
            format!("odds double with: {}", Decimal(card.odds.doubling)),
        ]);
        // Without this line the odds are even at the cut-off, and would move when that is edited.
        let has_cut_off = matches!(card.choice, Choice::Cutoff { .. });
        if has_cut_off || card.odds.even.iter().any(|&even| even != 0.0) {
            lines.push(statement(&format!(
                "odds even at: {}",
                dense(&card.odds.even)
            )));
        }
        lines.extend(match card.odds.link {
            Link::EachAgainstRest => Some("odds of each class against the rest".into()),
            Link::Shared { blend } if blend.get() == 0.0 => None,
            Link::Shared { blend } => Some(format!("odds blended by: {}", Decimal(blend.get()))),
        });
    }
}

fn plain(number: f64) -> String {
    Decimal(number).to_string()
}
