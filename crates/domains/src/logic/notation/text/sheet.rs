//! A scorecard as cells of text, for a terminal, a page or a notebook to lay out.

use std::collections::BTreeMap;

use itertools::chain;

use super::entries::{Entry, Label, entries};
use crate::logic::model::points_of;
use crate::logic::model::word::{clause, exact, grouped, signed};
use crate::logic::{Choice, Decimal, Model, Ramp, Scorecard, Word};

/// What a grid shows where a class has no corner of its own.
pub(super) const THROUGH: &str = "|";

/// All that is needed to score a row by hand.
#[derive(Clone, Debug, PartialEq, Eq)]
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SheetPart {
    /// Its place among the card's terms, from 0. The starting points have none.
    pub term: Option<usize>,
    /// Such as `income`, `if age > 30 AND home = rent` or `to start`.
    pub title: String,
    /// The entries. A part with no column has one, without a label.
    pub rows: Vec<SheetRow>,
}

/// Some cells of a column, and their points.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        let mut heading = self.choice_text(&card.choice);
        let mut parts = Vec::from_iter((0..card.terms.len()).map(|index| self.part(card, index)));
        let classes = match &card.choice {
            Choice::Cutoff { event, .. } => {
                let averages = card.averages.iter().map(|points| points_of(points, 0));
                let average = averages.reduce(|a, b| a + b).map(|it| exact(it.round()));
                heading += &clause(average, |it| format!(". The average row has {it}"));
                heading += ".";
                &self.classes()[*event..=*event]
            }
            Choice::Amount => {
                heading = self.output.heading(&self.target).unwrap_or(heading);
                std::slice::from_ref(&self.target)
            }
            Choice::Most { start } => {
                heading += ", or in a tie the first.";
                let cells = (0..)
                    .zip(start.iter().map(|&it| signed(it, exact)))
                    .collect();
                let (term, title, label) = (None, "to start".into(), String::new());
                let rows = vec![SheetRow { label, cells }];
                parts.insert(0, SheetPart { term, title, rows });
                self.classes()
            }
        };
        Sheet {
            heading,
            classes: classes.iter().map(|it| Word(it).to_string()).collect(),
            parts,
            notes: self.notes(card),
        }
    }

    fn part(&self, card: &Scorecard, index: usize) -> SheetPart {
        let (shape, vocabulary) = (&card.terms[index].shape, self.vocabulary());
        let row = |(label, mut points): Entry<'_>| {
            let mut cells = BTreeMap::new();
            if card.start().len() == 1 {
                points = vec![(0, points_of(&points, 0))];
            } else if matches!(label, Label::At(_) | Label::JustAbove) {
                let bent = shape
                    .curves()
                    .iter()
                    .filter(|it| !it.1.corners().is_empty());
                cells.extend(bent.map(|(total, _)| (*total, THROUGH.into())));
            }
            // Only amounts are large enough to have their thousands marked.
            let spelt = if self.classes().is_empty() {
                grouped
            } else {
                exact
            };
            let text = |points| self.output.points_text(points, spelt);
            cells.extend(points.into_iter().map(|(total, it)| (total, text(it))));
            SheetRow {
                label: label.text(vocabulary, shape.column().unwrap_or(0)),
                cells: cells.into_iter().collect(),
            }
        };
        SheetPart {
            term: Some(index),
            title: match shape.column() {
                Some(_) => self.rule_text(index),
                None if card.terms[index].is_start() => "to start".into(),
                None => format!("if {}", self.rule_text(index)),
            },
            rows: entries(shape, vocabulary).into_iter().map(row).collect(),
        }
    }

    fn notes(&self, card: &Scorecard) -> Vec<String> {
        let mut slopes = (self.shapes().flat_map(|it| it.curves())).filter_map(|it| it.1.slope());
        let each = "\"Each\" counts steps and parts of steps, down as well as up, and stops at the ends \
                    in brackets.";
        let each = slopes.any(|it| it.as_flag().is_none()).then(|| each.into());
        let (doubling, rest) = (
            Decimal(card.odds.doubling),
            "What is not listed has no points.",
        );
        let [between, rest] = match (self.amounts(), &card.choice) {
            (Some(amounts), _) => amounts.card_notes(),
            (_, Choice::Cutoff { .. }) => [
                "Between two \"at\" entries the points follow a straight line. Beyond the ends they \
                 stay level.".into(),
                format!("{rest} {doubling} points more about double the odds."),
            ],
            _ => [
                "A class's points follow a straight line between the \"at\" entries where it has a \
                 number, through any |, and stay level beyond its first and last. \"Just above\" is a \
                 jump at the entry before it.".into(),
                format!("{rest} A lead of {doubling} more about doubles the odds."),
            ],
        };
        let are_steps = self.shapes().flat_map(|it| it.ramps()).all(Ramp::is_step);
        let between = (!are_steps).then_some(between);
        chain!(each, between, [rest], self.output.output_notes()).collect()
    }
}
