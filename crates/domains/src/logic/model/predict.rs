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
            let why =
                "only a model that was learned with a duration gives the chance within a time";
            return Err(ModelError(why.into()));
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
            let cell = cells.iter().find(|cell| cell.0 == field.name);
            let &(_, cell) = cell.ok_or_else(|| Misfit::NoColumn(field.name.clone()))?;
            let (kind, mut meaning) = field.source();
            let number = |text: &str| match meaning {
                _ if kind == Kind::Categorical => None,
                Meaning::Plain => text.trim().parse().ok(),
                _ => meaning.reading().parse(text.trim()),
            };
            let values = match cell {
                Cell::Number(number) => Values::Numeric(vec![number]),
                Cell::Text(text) if let Some(it) = number(text) => Values::Numeric(vec![it]),
                Cell::Text(text) if !text.trim().is_empty() => {
                    meaning = Meaning::Plain;
                    Values::Categorical(Categories::from_texts([Some(text)]))
                }
                _ => Values::empty(kind, 1),
            };
            // A column that is read in two ways is there already.
            let name = field.name;
            _ = table.push(Column { name, values }, meaning);
        }
        Ok(self.bind(&table)?.cursor().predict(0).clone())
    }

    /// Predicts a row that has this `cell` in each field. Texts must be spelt as the rules spell
    /// them, and a cell of the wrong kind passes no test.
    pub(in crate::logic) fn predict_cells<'a>(
        &self,
        cell: impl Fn(usize) -> Cell<'a>,
    ) -> Prediction {
        let mut said = Prediction::default();
        match &self.body {
            Body::Formula(list) => {
                let holds = |index: usize| list.rules[index].when.holds_for(&cell);
                said.fired.extend(list.fired(holds));
            }
            Body::Scorecard(card) => {
                said.totals.extend(card.start());
                for (index, term) in card.terms.iter().enumerate() {
                    let mut fired = false;
                    term.add(&cell, |total, points| {
                        said.totals[total] += points;
                        fired |= points != 0.0;
                    });
                    said.fired.extend(fired.then_some(index));
                }
            }
        }
        let holding = (self.widenings().iter()).filter(|it| it.when.holds_for(&cell));
        said.widening = holding.map(|it| it.factor).product();
        let exposure = self.exposure().map(|column| cell(column).number());
        self.conclude(&mut said, exposure_of(exposure));
        said
    }

    /// The class alone, which is quicker than its probability, for the `cell` in each column.
    pub(in crate::logic) fn classify<'a>(&self, cell: impl Fn(usize) -> Cell<'a>) -> usize {
        match &self.body {
            Body::Formula(list) => {
                let rule = list.rules.iter().find(|rule| rule.when.holds_for(&cell));
                rule.map_or(&list.otherwise, |rule| &rule.then).class
            }
            Body::Scorecard(card) => {
                let class = |totals: &mut [f64]| {
                    for term in &card.terms {
                        term.add(&cell, |total, points| totals[total] += points);
                    }
                    card.class(totals)
                };
                match *card.start() {
                    [only] => class(&mut [only]),
                    _ => class(&mut card.start().to_vec()),
                }
            }
        }
    }
}
