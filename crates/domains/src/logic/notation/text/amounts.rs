//! The words of a model of amounts.

use crate::figures::confidence;
use crate::logic::Word;
use crate::logic::model::amounts::{Amounts, Effects, Law, Margin, grouped};

impl Amounts {
    /// How the lines of a scorecard make up the amount.
    pub(super) fn heading(&self, name: &str) -> String {
        let per = self
            .exposure
            .iter()
            .map(|column| format!(" for each unit of {}", Word(column)));
        let (target, start) = (
            Word(name),
            grouped(self.levels[0]) + &String::from_iter(per),
        );
        match self.effects {
            Effects::Add => format!("{target} is {start}, plus what each line adds."),
            Effects::Multiply => {
                format!("{target} is {start}, changed by the percentage of each line in turn.")
            }
        }
    }

    /// Points as a card prints them, such as `+14,000` or `-12%`.
    pub fn effect(&self, points: f64) -> String {
        self.signed(self.shown(points), grouped)
    }

    /// How to read a card, which `has_slopes` or not.
    pub(super) fn card_notes(&self, has_slopes: bool) -> Vec<String> {
        let between = match self.effects {
            Effects::Add => "the effect follows a straight line",
            Effects::Multiply => "each equal step multiplies by the same factor",
        };
        let slopes =
            format!("Between two \"at\" entries {between}. Beyond the ends it stays level.");
        let mut rest = "What is not listed has no effect.".to_owned();
        if self.range != Self::ANY {
            rest += &format!(
                " Predictions stay between {} and {}.",
                grouped(self.range.0),
                grouped(self.range.1)
            );
        }
        has_slopes
            .then_some(slopes)
            .into_iter()
            .chain([rest])
            .collect()
    }

    /// How amounts were taken to scatter, unless that is in the usual way.
    pub(super) fn law_note(&self) -> Option<String> {
        let what = match self.law {
            Law::Robust => return None,
            Law::Expected => {
                "The prediction is the expected amount, with zeros and the largest amounts counted in full"
            }
            Law::Counts => {
                "The amounts are taken as counts, and the prediction is the expected count"
            }
        };
        Some(match &self.exposure {
            Some(column) => format!(
                "{what}. It is multiplied by the row's {}, or by 1 if that is empty.",
                Word(column)
            ),
            None => format!("{what}."),
        })
    }

    /// What the low and the high end mean, if the model has them.
    pub(super) fn margins_note(&self) -> Option<String> {
        let ends = |band: &Margin| {
            let has_floor = self.effects == Effects::Multiply && self.floor() == 0.0;
            [
                if has_floor {
                    band.below.max(-1.0)
                } else {
                    band.below
                },
                band.above,
            ]
            .map(|side| self.signed(self.shown_margin(side), grouped))
            .join(" to ")
        };
        let widths = match &self.margins.bands[..] {
            [] => return None,
            _ if self.law != Law::Robust => {
                return Some(format!(
                    "Low and high are set to hold {} of new rows.",
                    confidence(self.margins.delta)
                ));
            }
            [only] => format!("{} around the prediction", ends(only)),
            [first, .., last] => format!(
                "{} around the lowest predictions, and {} around the highest",
                ends(first),
                ends(last)
            ),
        };
        Some(format!(
            "Low and high are set to hold {} of new rows: {widths}.",
            confidence(self.margins.delta)
        ))
    }
}
