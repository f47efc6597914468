//! The words that depend on what a model predicts. The printed model and the rules as text share them.

use super::entries::signed;
use crate::figures::percent;
use crate::logic::model::amounts::grouped;
use crate::logic::{Decimal, Target, Verdict, Word};

/// How numbers are spelt.
#[derive(Clone, Copy)]
pub(in crate::logic) enum Spelling {
    /// For a reader, with thousands marked.
    Printed,
    /// For a text that is read back.
    Plain,
}

impl Spelling {
    fn of(self) -> fn(f64) -> String {
        match self {
            Self::Printed => grouped,
            Self::Plain => |number| Decimal(number).to_string(),
        }
    }
}

impl Target {
    /// The class or the amount that a verdict gives.
    pub(in crate::logic) fn verdict_text(&self, verdict: &Verdict, spelling: Spelling) -> String {
        match self {
            Self::Classes { names, .. } => Word(&names[verdict.class]).to_string(),
            Self::Durations(_)
                if matches!(spelling, Spelling::Printed) && self.levels().len() == 1 =>
            {
                "equally likely".into()
            }
            _ => spelling.of()(self.levels()[verdict.class]),
        }
    }

    /// Points with their sign, such as `+24`, `+14,000` or `-12%`.
    pub(in crate::logic) fn points_text(&self, points: f64, spelling: Spelling) -> String {
        match self.amounts() {
            Some(amounts) => amounts.signed(amounts.shown(points), spelling.of()),
            None => signed(points),
        }
    }

    /// How the lines of a scorecard make up the column called `name`, unless they decide a class.
    pub(super) fn heading(&self, name: &str) -> Option<String> {
        match self {
            Self::Classes { .. } => None,
            Self::Amounts(amounts) => Some(amounts.heading(name)),
            Self::Durations(durations) => {
                let event = durations
                    .event
                    .iter()
                    .map(|event| format!(" = {}", Word(event)));
                let event = format!("{}{}", Word(name), String::from_iter(event));
                Some(format!(
                    "The risk of {event} is that of a typical row, changed by the percentage of each line in turn."
                ))
            }
        }
    }

    /// How to read a card, which `has_slopes` or not, unless it has odds to explain.
    pub(super) fn card_notes(&self, has_slopes: bool) -> Option<Vec<String>> {
        let notes = self.amounts()?.card_notes(has_slopes).into_iter();
        Some(notes.chain(self.output_notes()).collect())
    }

    /// What the prediction is, and what comes with it.
    pub(super) fn output_notes(&self) -> Vec<String> {
        match self {
            Self::Classes { .. } => Vec::new(),
            Self::Amounts(amounts) => amounts
                .law_note()
                .into_iter()
                .chain(amounts.margins_note())
                .collect(),
            Self::Durations(durations) => {
                let (hazard, risk) = (&durations.hazard, durations.risk.levels[0]);
                let (times, column) = (hazard.round_times(), Word(&durations.column));
                let [a, b, c] = times.map(|time| percent(hazard.chance(risk, time)));
                let [first, second, third] = times.map(grouped);
                vec![format!(
                    "Of typical rows, {a} have had the event when {column} is {first}, {b} at {second} and {c} at {third}."
                )]
            }
        }
    }
}
