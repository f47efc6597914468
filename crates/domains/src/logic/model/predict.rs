//! What a model says of one row.

use super::amounts::{Estimate, Law};
use super::card::Scorecard;
use super::description::{Body, Model};
use super::list::Verdict;
use crate::logic::{Categories, Cell, Column, Kind, Meaning, Misfit, PredictError, Table, Values};

/// What a model says of one row. Filling it again allocates nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prediction {
    /// An index into the model's classes, or into the levels of its amounts.
    pub class: usize,
    /// One for each class.
    pub probabilities: Vec<f64>,
    /// From 0: the rule that decided and the others that hold among those joined to it by OR, or
    /// the scorecard's lines that gave points.
    pub fired: Vec<usize>,
    /// A scorecard's total, as it is added up from the printed points. With many classes it is
    /// that of the predicted one, and where effects multiply it is a percentage.
    pub total: Option<f64>,
    /// All of a scorecard's totals.
    pub totals: Vec<f64>,
    /// What a model of amounts says.
    pub amount: Option<Estimate>,
    /// The amount of a typical row like this one, which leaves out the tail that the mean allows for.
    pub(in crate::logic) typical: f64,
    /// What the amount is for: the row's exposure, or 1.
    pub(in crate::logic) exposure: f64,
    /// How the amount was taken to scatter.
    pub(in crate::logic) law: Law,
    /// The product of the factors of the widenings that hold.
    pub(in crate::logic) widening: f64,
}

impl Prediction {
    /// Its level, and its total of points, in a model of amounts.
    pub(in crate::logic) fn level_and_total(&self) -> (usize, f64) {
        (self.class, self.totals.first().copied().unwrap_or(0.0))
    }

    pub(super) fn follow(&mut self, verdict: &Verdict) {
        self.class = verdict.class;
        self.probabilities.clear();
        self.probabilities.extend(verdict.shares());
        self.total = None;
    }

    /// Draws the class and the probabilities from its totals.
    pub(super) fn settle(&mut self, card: &Scorecard, classes: usize) {
        self.class = card.class(&self.totals);
        self.total = Some(card.total(&self.totals, self.class));
        self.probabilities.resize(classes, 0.0);
        card.probabilities(&self.totals, &mut self.probabilities);
    }
}

/// An empty or absent cell is an exposure of 1.
#[inline]
pub(super) fn exposure_of(cell: Option<f64>) -> f64 {
    cell.filter(|cell| !cell.is_nan()).unwrap_or(1.0)
}

impl Model {
    /// Predicts one row from its named cells, as a table with that row would be.
    ///
    /// Cells may come in any order, and those that the rules do not read are ignored. A number or a
    /// time may be a text, such as `2024-03-01 15:30`, and the parts of a date are derived from it.
    ///
    /// ```
    /// use domains::logic::{Cell, Model};
    ///
    /// let (model, _) = Model::from_rules("risk is high if home = rent AND age < 25, else low")?;
    /// let said = model.predict_row(&[("age", Cell::Number(22.0)), ("home", Cell::Text("Rent"))])?;
    /// assert_eq!(model.classes()[said.class], "high");
    /// assert!(model.predict_row(&[("age", Cell::Text("young")), ("home", Cell::Missing)]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a cell that the rules read is absent, or of the wrong kind.
    pub fn predict_row(&self, cells: &[(&str, Cell<'_>)]) -> Result<Prediction, PredictError> {
        let mut table = Table::new(1, Vec::new()).expect("it has no columns");
        for field in self.used_fields() {
            let absent = || Misfit::NoColumn(field.name.clone());
            let (kind, meaning) = field.source();
            let number = |text: &str| match meaning {
                _ if kind == Kind::Categorical => None,
                Meaning::Plain => text.trim().parse().ok(),
                _ => meaning.reading().parse(text.trim()),
            };
            let (values, meaning) = match cells
                .iter()
                .find(|cell| cell.0 == field.name)
                .ok_or_else(absent)?
                .1
            {
                Cell::Number(number) => (Values::Numeric(vec![number]), meaning),
                Cell::Text(text) if let Some(number) = number(text) => {
                    (Values::Numeric(vec![number]), meaning)
                }
                Cell::Text(text) if !text.trim().is_empty() => (
                    Values::Categorical(Categories::from_texts([Some(text)])),
                    Meaning::Plain,
                ),
                _ => (Values::empty(kind, 1), meaning),
            };
            // A column that is read in two ways is there already.
            _ = table.push(
                Column {
                    name: field.name,
                    values,
                },
                meaning,
            );
        }
        Ok(self.bind(&table)?.cursor().predict(0).clone())
    }

    /// Predicts a row, given as one cell for each field. Texts must be spelt as the rules spell
    /// them, and a cell of the wrong kind passes no test.
    pub(in crate::logic) fn predict_cells(&self, row: &[Cell<'_>], into: &mut Prediction) {
        into.fired.clear();
        into.totals.clear();
        match &self.body {
            Body::Formula(list) => {
                let holds = |index: usize| list.rules[index].when.holds(row);
                let verdict = list.decide(holds, &mut into.fired);
                into.follow(verdict);
            }
            Body::Scorecard(card) => {
                let cell = |column: usize| row.get(column).copied().unwrap_or(Cell::Missing);
                into.totals.extend(card.start());
                for (index, term) in card.terms.iter().enumerate() {
                    let mut fired = false;
                    term.add(&cell, |total, points| {
                        into.totals[total] += points;
                        fired |= points != 0.0;
                    });
                    into.fired.extend(fired.then_some(index));
                }
                into.settle(card, self.classes().len());
            }
        }
        let holding = self.widenings().iter().filter(|it| it.when.holds(row));
        into.widening = holding.map(|it| it.factor).product();
        let exposure = self.exposure().and_then(|column| row.get(column));
        self.output
            .settle(into, exposure_of(exposure.map(|cell| cell.number())));
    }

    /// The class alone, which is quicker than its probability, for the `cell` in each column.
    pub(in crate::logic) fn classify<'a>(&self, cell: impl Fn(usize) -> Cell<'a>) -> usize {
        match &self.body {
            Body::Formula(list) => {
                let rule = list.rules.iter().find(|rule| rule.when.holds_for(&cell));
                rule.map_or(&list.otherwise, |rule| &rule.then).class
            }
            Body::Scorecard(card) => {
                let (mut one, mut many);
                let totals: &mut [f64] = if let [only] = *card.start() {
                    one = [only];
                    &mut one
                } else {
                    many = card.start().to_vec();
                    &mut many
                };
                for term in &card.terms {
                    term.add(&cell, |total, points| totals[total] += points);
                }
                card.class(totals)
            }
        }
    }
}
