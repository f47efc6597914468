//! A scorecard as cells of text, for a terminal, a page or a notebook to lay out.

use super::entries::{Entry, Label, entries, signed};
use super::target::Spelling;
use crate::logic::model::card::{Choice, Scorecard, Shape, points_of};
use crate::logic::model::description::Model;
use crate::logic::{Decimal, Word};

/// What a grid shows where a class has no corner of its own.
pub(super) const THROUGH: &str = "|";

/// All that is needed to score a row by hand.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Sheet {
    /// How the total decides the class.
    pub heading: String,
    /// The class that each column of points is for. Two classes have one column.
    pub classes: Vec<String>,
    /// The starting points, if there are many classes, and then the lines of the card.
    pub parts: Vec<SheetPart>,
    /// How to read the points.
    pub notes: Vec<String>,
}

/// One line of a scorecard: a column with its entries, or a conjunction.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct SheetPart {
    /// Its place among the card's terms, from 0. The starting points have none.
    pub term: Option<usize>,
    /// Such as `income`, `if age > 30 AND home = rent` or `to start`.
    pub title: String,
    /// The entries. A part with no column has one, without a label.
    pub rows: Vec<SheetRow>,
}

/// Some cells of a column, and their points.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct SheetRow {
    /// Such as `rent, other`, `up to 25`, `at 280` or `empty`.
    pub label: String,
    /// Places among the sheet's classes, in order, each with its points, such as `+24`. A class
    /// that is left out gains nothing, and `|` marks one whose line runs through without a corner.
    pub cells: Vec<(usize, String)>,
}

impl Model {
    /// The table of points, if it is a scorecard.
    pub fn sheet(&self) -> Option<Sheet> {
        self.scorecard().map(|card| self.sheet_of(card))
    }

    pub(super) fn sheet_of(&self, card: &Scorecard) -> Sheet {
        let word = |class: &String| Word(class).to_string();
        let mut heading = self.choice_text(&card.choice);
        let (classes, start) = match &card.choice {
            Choice::Cutoff { event, .. } => {
                let average: f64 = card
                    .averages
                    .iter()
                    .map(|points| points_of(points, 0))
                    .sum();
                heading += &match card.averages.is_empty() {
                    true => ".".into(),
                    false => format!(". The average row has {}.", Decimal(average.round() + 0.0)),
                };
                (vec![word(&self.classes()[*event])], None)
            }
            Choice::Amount => {
                heading = self.output.heading(&self.target).unwrap_or(heading);
                (vec![word(&self.target)], None)
            }
            Choice::Most { start } => {
                heading += ", or in a tie the first.";
                let cells = start
                    .iter()
                    .map(|&points| signed(points))
                    .enumerate()
                    .collect();
                let start = SheetPart {
                    term: None,
                    title: "to start".into(),
                    rows: vec![SheetRow {
                        label: String::new(),
                        cells,
                    }],
                };
                (self.classes().iter().map(word).collect(), Some(start))
            }
        };
        let parts = (0..card.terms.len()).map(|index| self.part(card, index));
        Sheet {
            heading,
            classes,
            parts: start.into_iter().chain(parts).collect(),
            notes: self
                .slope_note()
                .into_iter()
                .chain(self.notes(card))
                .collect(),
        }
    }

    fn part(&self, card: &Scorecard, index: usize) -> SheetPart {
        let (shape, vocabulary) = (&card.terms[index].shape, self.vocabulary());
        let row = |(label, points): Entry<'_>| {
            let mut cells: Vec<_> = match shape {
                _ if card.start().len() == 1 => {
                    let points = points_of(&points, 0);
                    vec![(0, self.output.points_text(points, Spelling::Printed))]
                }
                Shape::Curves { curves, .. } if label.is_corner() => {
                    let cell = |total: usize| {
                        let own = points.iter().find(|own| own.0 == total);
                        (total, own.map_or(THROUGH.into(), |own| signed(own.1)))
                    };
                    let bent = curves.iter().filter(|own| !own.1.corners().is_empty());
                    bent.map(|(total, _)| cell(*total)).collect()
                }
                _ => points
                    .iter()
                    .map(|&(total, points)| (total, signed(points)))
                    .collect(),
            };
            cells.sort();
            let label = label.text(vocabulary, shape.column().unwrap_or(0));
            SheetRow { label, cells }
        };
        let lead = if shape.column().is_some() { "" } else { "if " };
        SheetPart {
            term: Some(index),
            title: match card.terms[index].is_start() {
                true => "to start".into(),
                false => format!("{lead}{}", self.rule_text(index)),
            },
            rows: entries(shape, vocabulary).into_iter().map(row).collect(),
        }
    }

    fn slope_note(&self) -> Option<String> {
        let mut all = self
            .shapes()
            .flat_map(|shape| entries(shape, self.vocabulary()));
        let note = "\"Each\" counts steps and parts of steps, down as well as up, and stops at the ends \
                    in brackets.";
        all.any(|entry| matches!(entry.0, Label::Each(_)))
            .then(|| note.into())
    }

    fn notes(&self, card: &Scorecard) -> Vec<String> {
        let is_sloped = |shape: &Shape| match shape {
            Shape::Curves { curves, .. } => curves.iter().any(|(_, curve)| !curve.is_steps()),
            _ => false,
        };
        if let Some(notes) = self.output.card_notes(self.shapes().any(is_sloped)) {
            return notes;
        }
        let doubling = Decimal(card.odds.doubling);
        let (line, odds) = match card.choice {
            Choice::Cutoff { .. } => (
                "Between two \"at\" entries the points follow a straight line. Beyond the ends they \
                 stay level.",
                format!("{doubling} points more about double the odds."),
            ),
            Choice::Most { .. } | Choice::Amount => (
                "A class's points follow a straight line between the \"at\" entries where it has a \
                 number, through any |, and stay level beyond its first and last. \"Just above\" is a \
                 jump at the entry before it.",
                format!("A lead of {doubling} more about doubles the odds."),
            ),
        };
        let line = self.shapes().any(is_sloped).then(|| line.to_owned());
        line.into_iter()
            .chain([format!("What is not listed has no points. {odds}")])
            .collect()
    }
}
