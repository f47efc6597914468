//! The value of one cell: its score, whether it is right, or how far off it is.

use weigh::learner_schema::compare::Measure;
use weigh::logic::{Cell, spelling};

use super::Request;
use crate::cell::Judge;
use crate::error::{quoted, setting};
use crate::{Error, Result, Row};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// The cell is its own value.
    Given,
    /// The cell names a class.
    Classes(Spelt),
    /// The cell is a number, which is right within the tolerance.
    Within,
    /// The cell is the probability of the event.
    Probabilities,
    /// The cell is a number, which errs by its distance from the truth.
    Distance,
}

/// How the true classes are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelt {
    /// They are stated to be labels, even where they spell numbers.
    AsLabels,
    /// They are numbers, among which words such as `None` mean a missing value.
    AsNumbers,
    Anyhow,
}

pub(super) struct Judging {
    pub method: Method,
    pub measure: Measure,
    pub judge: Judge,
    event: Option<String>,
    /// Each class that has a cost, and whether it has been a true value.
    costs: Vec<(String, f64, bool)>,
    /// For probabilities, the cost of missing a row without the event, and one with it.
    outcome_costs: [f64; 2],
    /// Whether `NA` has been a true label, so that to predict it is not to abstain.
    na_is_label: bool,
    is_long: bool,
}

/// A row's true value.
#[derive(Clone, Copy)]
pub(super) struct Truth<'a> {
    pub text: &'a str,
    /// For probabilities, this is 1 if the event came about and 0 if not.
    cell: Cell<'a>,
    cost: f64,
}

/// 1 or 0, if the cell is one of those or a word for true or false.
pub(super) fn outcome(cell: Cell) -> Option<f64> {
    match cell {
        Cell::Number(number @ (0.0 | 1.0)) => Some(number),
        Cell::Text(text) => spelling::truth(text).map(f64::from),
        _ => None,
    }
}

impl Judging {
    pub fn new(method: Method, measure: Measure, judge: Judge, request: &Request) -> Self {
        let unseen = |(class, cost): &(String, f64)| (class.clone(), *cost, false);
        let mut judging = Self {
            method,
            outcome_costs: [1.0; 2],
            measure,
            judge,
            event: request.event.clone(),
            costs: request.costs.iter().map(unseen).collect(),
            na_is_label: false,
            is_long: request.by.is_some(),
        };
        for (class, cost) in (request.costs.iter()).filter(|_| method == Method::Probabilities) {
            if let Some(is_event) = judging.is_event(Cell::Text(class)) {
                judging.outcome_costs[is_event as usize] = *cost;
            }
        }
        judging
    }

    /// The classes that have a cost, but have not been a true value.
    pub fn unseen_classes(&self) -> impl Iterator<Item = &str> {
        let unseen = self.costs.iter().filter(|(.., is_seen)| !is_seen);
        unseen.map(|(class, ..)| class.as_str())
    }

    /// The true value in `column`, unless it is missing.
    pub fn truth<'a>(&mut self, row: &Row<'a>, column: usize) -> Result<Option<Truth<'a>>> {
        let (text, mut cell) = (row.raw(column), self.cell(row, column)?);
        if cell == Cell::Missing {
            return Ok(None);
        }
        self.na_is_label |= text == "NA";
        let mut cost = 1.0;
        for (class, its_cost, is_seen) in &mut self.costs {
            if self.judge.is_right(cell, Cell::Text(class)) == Some(true) {
                (cost, *is_seen) = (*its_cost, true);
            }
        }
        if self.method == Method::Probabilities {
            let is_event = self.is_event(cell).ok_or_else(|| {
                let why = "is a third class, but the predictions are probabilities";
                row.error(column, format!("{} {why}", quoted(text)))
                    .with(setting("event", "for the class that they are of"))
                    .with(setting("numeric", "if the truth is an amount"))
            })?;
            cell = Cell::Number(is_event);
        }
        Ok(Some(Truth { text, cell, cost }))
    }

    /// The value of the cell in `column`, unless it is missing.
    pub fn value(&mut self, row: &Row, column: usize, truth: Option<Truth>) -> Result<Option<f64>> {
        let value = match (self.method, truth) {
            (Method::Classes(_), Some(truth)) if row.raw(column) == truth.text => {
                Some(self.for_class(true, truth))
            }
            (Method::Classes(_) | Method::Within, Some(truth)) => {
                let said = match self.na_is_label && row.raw(column) == "NA" {
                    true => Cell::Text("NA"),
                    false => self.cell(row, column)?,
                };
                let is_right = self.judge.is_right(truth.cell, said);
                is_right.map(|is_right| self.for_class(is_right, truth))
            }
            (Method::Probabilities, Some(truth)) => {
                let chance = self.probability(row, column)?;
                chance.map(|chance| self.for_probability(chance, truth))
            }
            (_, truth) => number(row, column)?.map(|said| match truth.map(|it| it.cell) {
                Some(Cell::Number(truth)) => (said - truth).abs(),
                _ => said,
            }),
        };
        match value {
            Some(value) if !self.measure.admits(value) => Err(self.outside(row, column)),
            value => Ok(value),
        }
    }

    /// A true value, or a prediction of one.
    fn cell<'a>(&self, row: &Row<'a>, column: usize) -> Result<Cell<'a>> {
        Ok(match self.method {
            Method::Within | Method::Distance => {
                number(row, column)?.map_or(Cell::Missing, Cell::Number)
            }
            Method::Classes(Spelt::AsLabels) => row.label(column).map_or(Cell::Missing, Cell::Text),
            Method::Classes(Spelt::AsNumbers) if row.kind(column).is_none() => Cell::Missing,
            _ => row.value(column)?,
        })
    }

    fn for_class(&self, is_right: bool, truth: Truth) -> f64 {
        match self.measure {
            Measure::Cost(_) => f64::from(!is_right) * truth.cost,
            _ => is_right.into(),
        }
    }

    /// The Brier score or, with costs, what comes of saying the class that is expected to cost less.
    fn for_probability(&self, chance: f64, truth: Truth) -> f64 {
        let happened = truth.cell == Cell::Number(1.0);
        if self.costs.is_empty() {
            return (chance - f64::from(happened)).powi(2);
        }
        let [if_not, if_event] = self.outcome_costs;
        let says_event = chance * if_event > (1.0 - chance) * if_not;
        self.for_class(says_event == happened, truth)
    }

    /// 1 if a class is the event, and 0 if it is not.
    fn is_event(&mut self, class: Cell) -> Option<f64> {
        match &self.event {
            Some(event) => self.judge.is_right(class, Cell::Text(event)).map(f64::from),
            None => outcome(class),
        }
    }

    /// A number from 0 to 1, or the name of a class for certainty.
    fn probability(&mut self, row: &Row, column: usize) -> Result<Option<f64>> {
        let chance = match row.value(column)? {
            Cell::Missing => return Ok(None),
            Cell::Number(number) => Some(number).filter(|number| (0.0..=1.0).contains(number)),
            class => self.is_event(class),
        };
        chance.map(Some).ok_or_else(|| self.outside(row, column))
    }

    fn outside(&self, row: &Row, column: usize) -> Error {
        let refuse = |why: &str| row.error(column, format!("{} {why}", quoted(row.raw(column))));
        let error = match (self.method, self.measure.range()) {
            (Method::Given, Some(range)) => {
                let (low, high) = (range.low(), range.high());
                let remedy = setting("range", "with the least and the greatest possible value");
                refuse(&format!("is outside the range from {low} to {high}")).with(remedy)
            }
            (Method::Probabilities, _) => refuse("is not a probability from 0 to 1"),
            _ => refuse("is too far from the truth to be weighed"),
        };
        match self.is_long {
            true => error,
            false => error.with(setting("ignore", "if the column is no predictor")),
        }
    }
}

/// The cell as a number. A word for true or false is 1 or 0.
fn number(row: &Row, column: usize) -> Result<Option<f64>> {
    row.number(column).or_else(|error| {
        let word = spelling::truth(row.raw(column));
        word.map(|truth| Some(truth.into())).ok_or(error)
    })
}
