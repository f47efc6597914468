//! A check in progress.

use std::borrow::Cow;
use std::sync::Arc;

use evidence_math::Risk;
use learner_schema::Audit;

use super::amounts::{LARGEST, Misses};
use super::classes::Classes;
use super::order::{Order, Stretches};
use super::parts::Parts;
use super::promise::Promise;
use super::sample::{Outcome, Sample};
use super::units::Keys;
use crate::logic::learn::search::Miss;
use crate::logic::{
    Amounts, Categories, Cursor, Field, Hints, Kind, Misfit, Model, ModelError, Table, Values,
};

/// Why rows cannot be checked, or a model not refitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CheckError {
    /// The table lacks a column, or holds the wrong kind of cells in one.
    #[error(transparent)]
    Misfit(#[from] Misfit),
    /// The labels are too many to be classes.
    #[error("column {0:?} has more than {limit} classes", limit = Model::MAX_CLASSES)]
    TooManyClasses(String),
    /// An amount is infinite, or too large to be weighed.
    #[error("row {row}, column {column:?}: {amount} is no amount from -1e50 to 1e50")]
    Amount {
        /// The row, from 1.
        row: u64,
        /// The model's target.
        column: String,
        /// The cell.
        amount: f64,
    },
    /// There is nothing to refit a model to.
    #[error("no row has a label in column {0:?}, so the model cannot be refitted")]
    NoLabels(String),
    /// The refitted model is not valid.
    #[error(transparent)]
    Model(#[from] ModelError),
}

/// Weighs a model on new rows as they come, in fixed memory. Whatever it says holds however often
/// it is asked.
///
/// ```
/// use domains::logic::check::{Check, Finding, Promise};
/// use domains::logic::{Categories, Column, Hints, Model, Table, Values};
///
/// let (model, _) = Model::from_rules("fare is half if age < 18, else full")?;
/// let ages: Vec<f64> = (0..500).map(|row| f64::from(row * 7 % 60)).collect();
/// let fares = ages.iter().map(|&age| Some(if age < 36.0 { "half" } else { "full" }));
/// let fares = Column { name: "fare".into(), values: Values::Categorical(Categories::from_texts(fares)) };
/// let table = Table::new(500, vec![fares, Column { name: "age".into(), values: Values::Numeric(ages) }])?;
///
/// let hints = Hints { independent: true, ..Hints::default() };
/// let mut check = Check::new(model, Promise::of_accuracy(0.9), &hints, Default::default(), &table);
/// check.observe(&table)?;
/// assert_eq!(check.report().verdict, Finding::Broken);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Check {
    pub(super) model: Arc<Model>,
    pub(super) promise: Arc<Promise>,
    pub(super) fields: Vec<Field>,
    pub(super) risk: Risk,
    pub(super) keys: Keys,
    pub(super) rows: u64,
    pub(super) audit: Audit,
    pub(super) parts: Parts,
    pub(super) classes: Classes,
    /// The length of the labels by a scorecard's own probabilities, in bits.
    pub(super) scored_bits: f64,
    pub(super) misses: Misses,
    pub(super) sample: Sample,
    pub(super) orders: Vec<Order>,
    pub(super) stretches: Stretches,
    pub(super) order_of_amounts: Order,
}

/// A label that a scorecard rules out costs as much as one of this probability.
const LEAST_PROBABILITY: f64 = 1e-9;

impl Check {
    /// A check of `model` against its `promise`.
    ///
    /// The units are those that the `hints` give by `group` or `independent`, or else those of the
    /// model's own table, or else those that the `first` rows show. Those rows are not yet counted.
    pub fn new(model: Model, promise: Promise, hints: &Hints, risk: Risk, first: &Table) -> Self {
        let keys = Keys::find(hints, promise.units.as_ref(), &model, first);
        let fields = model.used_fields();
        // A promise about errors has the other half.
        let risk_of_hits = risk.split(1 + u64::from(promise.error.is_some()));
        Self {
            audit: Audit::new(
                promise.reliability.unwrap_or_default(),
                keys.dependence,
                risk_of_hits,
            ),
            parts: Parts::new(&model, &promise, keys.dependence, risk),
            misses: Misses::new(promise.error),
            order_of_amounts: Order::default(),
            classes: Classes::of(&model),
            orders: vec![Order::default(); fields.len()],
            model: model.into(),
            promise: promise.into(),
            fields,
            risk,
            keys,
            rows: 0,
            scored_bits: 0.0,
            sample: Sample::default(),
            stretches: Stretches::default(),
        }
    }

    /// The columns in which the rows of one unit agree. Each table needs them, besides the model's.
    pub fn keys(&self) -> &[String] {
        &self.keys.columns
    }

    /// Whether the rows so far break the promise, if they are in the order of time.
    pub fn is_broken(&self) -> bool {
        self.audit.breach().is_some() || self.misses.is_broken(self.keys.dependence, self.risk)
    }

    /// The rows so far.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// Adds the next rows. Without a column of the model's target, they only show drift.
    ///
    /// # Errors
    ///
    /// If the table does not fit the model, lacks a key, or has too many classes.
    pub fn observe(&mut self, table: &Table) -> Result<(), CheckError> {
        let model = Arc::clone(&self.model);
        let values_of = |name: &str| Some(&table.columns()[table.position(name)?].values);
        let key = |name: &String| values_of(name).ok_or_else(|| Misfit::NoColumn(name.clone()));
        let keys = self
            .keys
            .columns
            .iter()
            .map(key)
            .collect::<Result<Vec<_>, _>>()?;
        let columns = self.fields.iter().map(|field| table.read(field));
        let (columns, bound) = (columns.collect::<Result<Vec<_>, _>>()?, model.bind(table)?);
        let mut cursor = bound.cursor();
        match (model.amounts(), values_of(model.target())) {
            (_, None) => self.sample.add(self.rows, table.rows(), &columns, |_| None),
            (Some(amounts), Some(_)) => {
                let given = table.read(&Field::new(model.target(), Kind::Numeric))?;
                self.observe_amounts(amounts, &given, &mut cursor, &keys, &columns)?;
            }
            (None, Some(Values::Categorical(labels))) => {
                self.observe_classes(labels, &mut cursor, &keys, &columns)?
            }
            (None, Some(Values::Numeric(codes))) => {
                self.observe_classes(
                    &Categories::from_numbers(codes),
                    &mut cursor,
                    &keys,
                    &columns,
                )?;
            }
        }
        for (order, values) in self.orders.iter_mut().zip(&columns) {
            order.see(values);
        }
        self.rows += table.rows() as u64;
        Ok(())
    }

    fn observe_classes(
        &mut self,
        labels: &Categories,
        cursor: &mut Cursor,
        keys: &[&Values],
        columns: &[Cow<Values>],
    ) -> Result<(), CheckError> {
        let classes = (self.classes.find(labels))
            .ok_or_else(|| CheckError::TooManyClasses(self.model.target().into()))?;
        let label = |index: usize| *classes.get(labels.codes[index] as usize)?;
        let (count, is_card) = (labels.codes.len(), self.model.rule_list().is_none());
        for (index, class) in (0..count).filter_map(|index| Some((index, label(index)?))) {
            let (row, said) = (self.rows + index as u64 + 1, cursor.predict(index));
            let (is_right, group) = (said.class == class, self.keys.group(keys, index));
            self.audit.observe(row, is_right, group);
            self.parts
                .observe(row, said, (Some(class), is_right), group);
            self.stretches.see(class);
            self.classes
                .count(said.fired.first().copied().filter(|_| !is_card), class);
            if is_card {
                let probability = said.probabilities.get(class).unwrap_or(&0.0);
                self.scored_bits -= probability.max(LEAST_PROBABILITY).log2();
            }
        }
        self.sample.add(self.rows, count, columns, |index| {
            let class = label(index).filter(|_| is_card)?;
            Some(Outcome::Class(cursor.predict(index).totals.clone(), class))
        });
        Ok(())
    }

    fn observe_amounts(
        &mut self,
        amounts: &Amounts,
        given: &Values,
        cursor: &mut Cursor,
        keys: &[&Values],
        columns: &[Cow<Values>],
    ) -> Result<(), CheckError> {
        let amount =
            |index: usize| Some(given.cell(index).number()).filter(|amount| !amount.is_nan());
        let labelled = || (0..given.rows()).filter_map(|index| Some((index, amount(index)?)));
        if let Some((index, amount)) = labelled().find(|(_, amount)| amount.abs() > LARGEST) {
            let (row, column) = (self.rows + index as u64 + 1, self.model.target().into());
            return Err(CheckError::Amount {
                row,
                column,
                amount,
            });
        }
        for (index, amount) in labelled() {
            let (row, said) = (self.rows + index as u64 + 1, cursor.predict(index));
            let (ends, group) = (
                said.amount.unwrap_or_default(),
                self.keys.group(keys, index),
            );
            let is_covered = (ends.low..=ends.high).contains(&amount);
            self.audit.observe(row, is_covered, group);
            self.parts.observe(row, said, (None, is_covered), group);
            self.misses
                .observe(amount, ends.prediction, is_covered, group);
        }
        self.order_of_amounts.see(given);
        self.sample.add(self.rows, given.rows(), columns, |index| {
            Some(Outcome::Amount(Miss::of(
                amount(index)?,
                amounts,
                cursor.predict(index),
            )))
        });
        Ok(())
    }
}
