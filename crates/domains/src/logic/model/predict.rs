//! What a model says of one row.

use super::description::{Body, Model};
use super::error::{ModelError, require};
use super::prediction::Prediction;
use super::target::Target;
use crate::logic::{
    Categories, Cell, Column, Decimal, Kind, Meaning, Misfit, PredictError, Table, Values,
};

/// An empty or absent cell is an exposure of 1.
#[inline]
pub(super) fn exposure_of(cell: Option<f64>) -> f64 {
    cell.filter(|cell| !cell.is_nan()).unwrap_or(1.0)
}

impl Model {
    /// The model of durations that predicts the chance of the event by this `time`.
    ///
    /// # Errors
    ///
    /// If it predicts something else, or no row was watched for so long.
    pub fn within(mut self, time: f64) -> Result<Self, ModelError> {
        let Target::Durations(durations) = &mut self.output else {
            return Err(ModelError(
                "only a model that was learned with a duration gives the chance within a time"
                    .into(),
            ));
        };
        let (column, end) = (&durations.column, durations.hazard.end());
        require(
            (0.0..=end).contains(&time),
            format_args!(
                "the time must be from 0 to {}, which is the greatest {column:?} that was seen",
                Decimal(end)
            ),
        )?;
        durations.within = Some(time);
        Ok(self)
    }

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
