//! What is said of a fit, in the words of the person who must act on it.

use super::columns;
use crate::figures::{count, counted, number};
use crate::logic::data::units::listed;
use crate::logic::learn::search::Crowded;
use crate::logic::model::word::clause;
use crate::logic::trust::{Claims, Findings, Scheme};
use crate::logic::{Model, Word};
use crate::remedy::{Message, Remedy, Value, Wording};
use crate::wording::{Axis, Chart, Document, Ink, Medium, dim, warn};

impl Findings {
    /// Adds the `model` that they are about, and all that is said of it, to a `document`.
    pub fn tell(&self, model: &Model, wording: Wording, document: &mut Document) {
        let rows = counted(self.class_rows.iter().sum::<u64>(), "row");
        let title = format!("What decides {}", model.target());
        document.title(title, format_args!("Learned from {rows}."));
        if let Some(warning) = self.warning() {
            document.verdict(warn(warning));
        }
        for note in self.notes() {
            document.line(dim(format_args!("{}.", note.worded(wording))));
        }
        document.gap();
        document.heading("The model");
        if model.rules() == 0 {
            document.verdict(warn("No rule found."));
        }
        document.table(self.claims.table(model));
        document.gap();
        if model.rules() == 0 {
            document.line(self.saving());
        }
        document.lines(self.directions.iter().map(dim));
        if self.claims.otherwise.is_some() {
            document.line(dim(Claims::meaning(self.delta)));
        }
        document.only(Medium::Page, |page| {
            page.lines(&self.imposed);
            columns::add(model, &self.distributions, page);
            self.tell_of_entries(model, page);
        });
        if let Some(validation) = &self.validation {
            document.gap();
            document.heading("Unseen rows");
            let is_other =
                (validation.classes()).is_some_and(|it| it.accuracy != it.baseline_accuracy);
            if model.rules() == 0 && is_other && validation.scheme != Scheme::TestTable {
                document.line(dim(
                    "The figures are of fits on fewer rows, some of which guessed otherwise.",
                ));
            }
            validation.tell(wording, document);
        }
        document.only(Medium::Page, |page| self.tell_of_choices(page));
        if let Some(breakdown) = &self.breakdown {
            breakdown.tell(self.delta, document);
        }
        let conditions = counted(self.conditions, "condition");
        let detail = format!("numbers and categories, in {conditions}");
        document.figure("To read", count(model.size()), detail);
        document.only(Medium::Page, |page| self.tell_of_size(page));
    }

    fn tell_of_size(&self, page: &mut Document) {
        let path = (self.path.iter()).map(|step| (step.conditions as f64, step.bits));
        let Some(chosen) = path.clone().next_back() else {
            return;
        };
        page.heading("Why this size");
        page.line("Q is the bits of the labels, plus the price of the description. The search grew the description while that made Q less.");
        page.line(self.saving());
        let (conditions, bits) = (Axis::count("conditions"), Axis::number("bits"));
        let chart = Chart::new("Q against size", conditions, bits.including(0.0));
        let chart = chart.line("Q", Ink::Series(0), path);
        page.chart(chart.point("chosen", Ink::Series(1), chosen));
    }

    /// What comes before all else: that a column gives the label away, or that the rules are no
    /// better than none.
    pub fn warning(&self) -> Option<String> {
        let (gives, it) = match self.leaks.len() {
            0 => return self.uselessness(),
            1 => ("gives", "it"),
            _ => ("each give", "them"),
        };
        let without = (self.validation.as_ref()).and_then(|tested| tested.without_leaks.as_ref());
        let without = clause(without, |tested| {
            format!(" Without {it}, {}.", tested.in_brief())
        });
        let (leaks, target) = (listed(&self.leaks), Word(&self.target));
        Some(format!(
            "Likely leak: {leaks} {gives} {target} away, and may be known only afterwards.{without}"
        ))
    }

    fn uselessness(&self) -> Option<String> {
        let tested = self.validation.as_ref()?;
        let ([fails, own, guessed], rows) =
            (tested.performance.words().comparison(), tested.scheme);
        (self.conditions > 0 && !tested.is_useful())
            .then(|| format!("These rules {fails}: {own} on {rows}, against {guessed}."))
    }

    /// The columns that the search left out in whole or in part, and how the rows are related.
    pub fn notes(&self) -> Vec<Message> {
        let left_out = self.left_out.iter();
        let note = |(column, why): &(String, String)| {
            Message::new(format_args!("Left out {}: {why}", Word(column)))
        };
        let crowded = self.crowded.iter().map(|Crowded { column, named }| {
            let (column, named) = (Word(column), count(*named));
            Message::new(format_args!(
                "Rules name only the {named} commonest categories of {column}, and the others count as one"
            ))
        });
        let leaks = self.leaks.iter().map(|column| {
            let keep = Remedy::new("keep", Value::Item(column.clone()), "if it is");
            let advice = format!("Leave out {} unless it is known beforehand", Word(column));
            Message::new(advice).with(keep)
        });
        let columns = leaks.chain(left_out.map(note)).chain(crowded);
        columns.chain(self.units.messages()).collect()
    }

    /// What the rules save against no rule or, if there are none, how near one came.
    fn saving(&self) -> String {
        let bits = |bits: f64| match bits.abs() {
            ..10.0 => number((bits * 10.0).round() / 10.0),
            _ => number(bits.round()),
        };
        match (self.conditions, &self.nearest) {
            (0, Some(nearest)) => format!(
                "The nearest candidate, {}, fell {} bits short of paying for its own description.",
                nearest.text,
                bits(nearest.bits_short)
            ),
            (0, None) if self.effects.is_some() => {
                "No column says enough about the amounts to pay for a rule.".into()
            }
            (0, None) => {
                "No column says anything about the labels within the conditions allowed.".into()
            }
            _ => format!(
                "With {}, the labels take {} bits less than the {} of no rule.",
                counted(self.conditions, "condition"),
                bits(self.bits_saved),
                bits(self.no_rule_bits)
            ),
        }
    }
}
