//! A check in progress.

use std::borrow::Cow;
use std::sync::Arc;

use evidence_math::Risk;
use learner_schema::{Audit, Breach};

use super::classes::Classes;
use super::order::{Order, Stretches};
use super::parts::Parts;
use super::promise::Promise;
use super::sample::Sample;
use super::units::Keys;
use crate::logic::{Categories, Field, Hints, Misfit, Model, ModelError, Table, Values};

/// Why rows cannot be checked, or a model not refitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CheckError {
    /// The table lacks a column, or holds the wrong kind of cells in one.
    #[error(transparent)]
    Misfit(#[from] Misfit),
    /// The labels are too many to be classes.
    #[error("column {0:?} has more than {limit} classes", limit = Model::MAX_CLASSES)]
    TooManyClasses(String),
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
    pub(super) sample: Sample,
    pub(super) orders: Vec<Order>,
    pub(super) stretches: Stretches,
}

/// A label that a scorecard rules out costs as much as one of this probability.
const LEAST_PROBABILITY: f64 = 1e-9;

impl Check {
    /// A check of `model` against its `promise`.
    ///
    /// The units are those that the `hints` give by `group` or `independent`, or else those of the
    /// model's own table, or else those that the `first` rows show. Those rows are not yet counted.
    pub fn new(model: Model, promise: Promise, hints: &Hints, risk: Risk, first: &Table) -> Self {
        let keys = Keys::find(hints, promise.units.as_ref(), model.target(), first);
        let fields = model.used_fields();
        Self {
            audit: Audit::new(
                promise.reliability.unwrap_or_default(),
                keys.dependence,
                risk,
            ),
            parts: Parts::new(&model, &promise, keys.dependence, risk),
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

    /// The rows that break the promise, if those so far do.
    pub fn breach(&self) -> Option<Breach> {
        self.audit.breach()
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
        let labels = match values_of(model.target()) {
            Some(Values::Categorical(texts)) => Cow::Borrowed(texts),
            Some(Values::Numeric(numbers)) => Cow::Owned(Categories::from_numbers(numbers)),
            None => Cow::Owned(Categories::default()),
        };
        let classes = (self.classes.find(&labels))
            .ok_or_else(|| CheckError::TooManyClasses(model.target().into()))?;
        let label = |index: usize| *classes.get(*labels.codes.get(index)? as usize)?;

        let (mut cursor, is_card) = (bound.cursor(), model.rule_list().is_none());
        for (index, class) in (0..table.rows()).filter_map(|index| Some((index, label(index)?))) {
            let (row, said) = (self.rows + index as u64 + 1, cursor.predict(index));
            let group = self.keys.group(&keys, index);
            self.audit.observe(row, said.class == class, group);
            self.parts.observe(row, said, class, group);
            self.stretches.see(class);
            self.classes
                .count(said.fired.first().copied().filter(|_| !is_card), class);
            if is_card {
                let probability = said.probabilities.get(class).unwrap_or(&0.0);
                self.scored_bits -= probability.max(LEAST_PROBABILITY).log2();
            }
        }
        self.sample.add(self.rows, table.rows(), &columns, |index| {
            let class = label(index).filter(|_| is_card)?;
            Some((cursor.predict(index).totals.clone(), class))
        });
        for (order, values) in self.orders.iter_mut().zip(&columns) {
            order.see(values);
        }
        self.rows += table.rows() as u64;
        Ok(())
    }
}
