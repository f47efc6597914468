//! The words that depend on what a model predicts. The printed model and the rules as text share them.

use itertools::chain;

use crate::figures::{confidence, percent};
use crate::logic::model::word::{clause, grouped, signed};
use crate::logic::model::{margin_unit, tidy};
use crate::logic::{Amounts, Effects, Law, Margin, Target, Verdict, Word};

/// How numbers are spelt: [`grouped`] for a reader, and [`exact`] for a text that is read back.
type Spelling = fn(f64) -> String;

impl Target {
    /// The class or the amount that a verdict gives.
    pub(in crate::logic) fn verdict_text(&self, verdict: &Verdict, spelt: Spelling) -> String {
        match self.classes().get(verdict.class) {
            Some(class) => Word(class).to_string(),
            None => spelt(self.levels()[verdict.class]),
        }
    }

    /// Points with their sign, such as `+24`, `+14,000` or `-12%`.
    pub(in crate::logic) fn points_text(&self, points: f64, spelt: Spelling) -> String {
        match self.amounts() {
            Some(amounts) => amounts.change_text(self.shown(points), spelt),
            None => signed(points, spelt),
        }
    }

    /// How the lines of a scorecard make up the column called `name`, unless they decide a class.
    pub(super) fn heading(&self, name: &str) -> Option<String> {
        let (name, in_turn) = (Word(name), "changed by the percentage of each line in turn");
        let amounts = self.amounts()?;
        if let Self::Durations(durations) = self {
            let event = clause(durations.event.as_ref(), |it| format!(" = {}", Word(it)));
            return Some(format!(
                "The risk of {name}{event} is that of a typical row, {in_turn}."
            ));
        }
        let unit = amounts.exposure.as_deref().map(Word);
        let per = clause(unit, |unit| format!(" for each unit of {unit}"));
        let how = match amounts.effects {
            Effects::Add => "plus what each line adds",
            Effects::Multiply => in_turn,
        };
        Some(format!(
            "{name} is {}{per}, {how}.",
            grouped(amounts.levels[0])
        ))
    }

    /// What the prediction is, and what comes with it.
    pub(super) fn output_notes(&self) -> Vec<String> {
        match self {
            Self::Classes { .. } => Vec::new(),
            Self::Amounts(amounts) => chain!(amounts.law_note(), amounts.margins_note()).collect(),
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

impl Amounts {
    /// A change in the amount's unit or in percent, with its sign, such as `+14000` or `-12%`.
    fn change_text(&self, change: f64, spelt: Spelling) -> String {
        let is_percent = self.effects == Effects::Multiply && change != 0.0;
        signed(change, spelt) + if is_percent { "%" } else { "" }
    }

    /// `-15% to +20%`.
    pub(in crate::logic) fn margin_text(&self, band: Margin, spelt: Spelling) -> String {
        let text = |side| self.change_text(tidy(side * margin_unit(self.effects, 100.0)), spelt);
        format!("{} to {}", text(band.below), text(band.above))
    }

    /// How to read a card: what lies between its corners, and then all else.
    pub(super) fn card_notes(&self) -> [String; 2] {
        let between = match self.effects {
            Effects::Add => "the effect follows a straight line",
            Effects::Multiply => "each equal step multiplies by the same factor",
        };
        let [least, most] = [self.range.0, self.range.1].map(grouped);
        let range = format!(" Predictions stay between {least} and {most}.");
        let range = if self.range == Self::ANY { "" } else { &range };
        [
            format!("Between two \"at\" entries {between}. Beyond the ends it stays level."),
            format!("What is not listed has no effect.{range}"),
        ]
    }

    /// How amounts were taken to scatter, unless that is in the usual way.
    fn law_note(&self) -> Option<String> {
        let what = match self.law {
            Law::Robust => return None,
            Law::Expected => {
                "The prediction is the expected amount, with zeros and the largest amounts counted in full."
            }
            Law::Counts => {
                "The amounts are taken as counts, and the prediction is the expected count."
            }
        };
        let exposure = clause(self.exposure.as_deref().map(Word), |column| {
            format!(" It is multiplied by the row's {column}, or by 1 if that is empty.")
        });
        Some(format!("{what}{exposure}"))
    }

    /// What the low and the high end mean, if the model has them.
    fn margins_note(&self) -> Option<String> {
        let ends = |mut band: Margin| {
            if self.effects == Effects::Multiply && self.floor() == 0.0 {
                band.below = band.below.max(-1.0);
            }
            self.margin_text(band, grouped)
        };
        let widths = match self.margins.bands[..] {
            [] => return None,
            _ if self.law != Law::Robust => String::new(),
            [only] => format!(": {} around the prediction", ends(only)),
            [first, .., last] => {
                let (first, last) = (ends(first), ends(last));
                format!(": {first} around the lowest predictions, and {last} around the highest")
            }
        };
        let share = confidence(self.margins.delta);
        Some(format!(
            "Low and high are set to hold {share} of new rows{widths}."
        ))
    }
}
