//! A check in progress.

use std::sync::Arc;

use evidence_math::{Probability, Risk, Runs};
use itertools::Itertools;
use learner_schema::{Group, Series};

use super::amounts::{Misses, Waiting};
use super::classes::{Classes, classes_of};
use super::durations::Lives;
use super::error::CheckError;
use super::order::Order;
use super::parts::Parts;
use super::profile::score;
use super::promise::Promise;
use super::sample::{Outcome, Sample};
use super::tracked::Tracked;
use super::tuning::LARGEST_AMOUNT;
use super::units::Keys;
use crate::logic::data::segments::Numbering;
use crate::logic::learn::search::{Labels, Miss};
use crate::logic::trust::segments::{Metric, Segments};
use crate::logic::{Cursor, Field, Hints, Kind, Misfit, Model, Prediction, Table, Target, Values};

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
    /// The accuracy, or the coverage of amounts.
    pub(super) hits: Tracked,
    /// How far each label was from what the model expected.
    pub(super) surprises: Runs,
    pub(super) segments: Option<Segments<Series>>,
    pub(super) parts: Parts,
    pub(super) seen: Seen,
    pub(super) sample: Sample,
    pub(super) orders: Vec<Order>,
}

/// What is kept of the labels so far, which differs with the target.
#[derive(Clone, Debug)]
pub(super) enum Seen {
    Classes(Box<Classes>),
    Amounts(Box<Misses>),
    Durations(Box<Lives>),
}

/// What a row turned out to be.
#[derive(Clone, Copy)]
enum Label {
    Class(usize),
    Amount(f64),
    /// Whether it and another row were put in the right order.
    Pair(bool),
}

impl Seen {
    /// Whether the labels have come in order, so that their order is not that of time.
    pub fn is_sorted(&self) -> bool {
        match self {
            Self::Classes(classes) => classes.is_sorted(),
            Self::Amounts(misses) => misses.order.is_sorted(),
            Self::Durations(_) => false,
        }
    }
}

impl Check {
    /// A check of `model` against its `promise`.
    ///
    /// The units are those that the `hints` give by `group` or `independent`, or else those of the
    /// model's own table, or else those that the `first` rows show. Those rows are not yet counted.
    /// The hints may also ask for figures `by` a column, which each table then needs.
    pub fn new(model: Model, promise: Promise, hints: &Hints, risk: Risk, first: &Table) -> Self {
        let keys = Keys::find(hints, promise.units.as_ref(), &model, first);
        let fields = model.used_fields();
        let least_skill = promise.least_skill().filter(|_| !fields.is_empty());
        let (metric, promised) = match model.output() {
            Target::Classes { .. } => (Metric::Accuracy, least_skill),
            Target::Amounts(_) => (Metric::Coverage, promise.error.map(|it| it.at_most)),
            Target::Durations(_) => (Metric::Concordance, None),
        };
        let shared = (risk, 1 + u64::from(promised.is_some()));
        let track = |metric, promised| Tracked::new(metric, promised, keys.dependence, shared);
        let seen = match model.output() {
            Target::Classes { .. } => {
                Seen::Classes(Classes::of(&model, &promise, track(Metric::Skill, promised)).into())
            }
            Target::Amounts(_) => {
                Seen::Amounts(Misses::new(track(Metric::MeanError, promised)).into())
            }
            Target::Durations(durations) => Seen::Durations(Lives::new(durations).into()),
        };
        Self {
            hits: track(metric, promise.reliability.map(Probability::get)),
            surprises: Runs::default(),
            segments: (hints.by.as_deref()).map(|by| Segments::new(Numbering::new(by), &model)),
            parts: Parts::new(&model, &promise, keys.dependence, risk),
            seen,
            orders: vec![Order::default(); fields.len()],
            model: model.into(),
            promise: promise.into(),
            fields,
            risk,
            keys,
            rows: 0,
            sample: Sample::default(),
        }
    }

    /// The columns in which the rows of one unit agree. Each table needs them, besides the model's.
    pub fn keys(&self) -> &[String] {
        &self.keys.columns
    }

    /// The rows so far.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// Adds the next rows. Without a column of the model's target, they only show drift.
    ///
    /// # Errors
    ///
    /// If the table does not fit the model, lacks a key, or has too many classes or segments.
    pub fn observe(&mut self, table: &Table) -> Result<(), CheckError> {
        let model = Arc::clone(&self.model);
        let values_of = |name: &String| match table.position(name) {
            Some(place) => Ok(&table.columns()[place].values),
            None => Err(Misfit::NoColumn(name.clone())),
        };
        let keys: Vec<_> = self.keys.columns.iter().map(values_of).try_collect()?;
        let columns: Vec<_> = self.fields.iter().map(|it| table.read(it)).try_collect()?;
        let bound = model.bind(table)?;
        let places = match &mut self.segments {
            Some(own) => own.numbering.places(values_of(&own.numbering.by)?)?,
            None => Vec::new(),
        };
        let mut cursor = bound.cursor();
        let labels = match values_of(&model.target) {
            Ok(given) => self.labels(table, given, &mut cursor)?,
            Err(_) => Vec::new(),
        };
        for &(index, label) in &labels {
            let (row, group) = (self.rows + index as u64 + 1, self.keys.group(&keys, index));
            let segment = places.get(index).copied();
            self.count(row, cursor.predict(index), label, group, segment);
        }
        self.sample.add(self.rows, table.rows(), &columns, |index| {
            let (said, place) = (
                cursor.predict(index),
                labels.binary_search_by_key(&index, |it| it.0),
            );
            let outcome = match place.map(|place| labels[place].1) {
                Ok(Label::Class(class)) => Some(Outcome::Class(said.totals.clone(), class)),
                Ok(Label::Amount(amount)) => Some(Outcome::Amount(Miss::of(amount, said))),
                _ => None,
            };
            (score(said), outcome)
        });
        for (order, values) in self.orders.iter_mut().zip(&columns) {
            order.see(values);
        }
        self.rows += table.rows() as u64;
        Ok(())
    }

    /// The place and the label of each row of a `table` that has one among those `given`, in order.
    fn labels(
        &mut self,
        table: &Table,
        given: &Values,
        cursor: &mut Cursor<'_>,
    ) -> Result<Vec<(usize, Label)>, CheckError> {
        let (target, rows) = (self.model.target(), 0..table.rows());
        let too_many = || CheckError::TooManyClasses(target.into());
        match &mut self.seen {
            Seen::Classes(classes) => {
                let labels = classes_of(given);
                let of_level = classes.find(&labels).ok_or_else(too_many)?;
                let class = |index: usize| *of_level.get(labels.codes[index] as usize)?;
                Ok(Vec::from_iter(
                    rows.filter_map(|it| Some((it, Label::Class(class(it)?)))),
                ))
            }
            Seen::Durations(lives) => {
                let labels = Labels::new(target.into(), classes_of(given).into_owned());
                let risk = |index| score(cursor.predict(index));
                let trials = lives.trials(table, labels.map_err(|_| too_many())?, risk)?;
                Ok(trials.iter().map(|it| (it.0, Label::Pair(it.1))).collect())
            }
            Seen::Amounts(misses) => {
                let given = table.read(&Field::new(target, Kind::Numeric))?;
                let amounts = rows.map(|index| (index, given.cell(index).number()));
                let amounts = amounts.filter(|(_, amount)| !amount.is_nan());
                if let Some((index, amount)) =
                    amounts.clone().find(|it| it.1.abs() > LARGEST_AMOUNT)
                {
                    return Err(CheckError::Amount {
                        row: self.rows + index as u64 + 1,
                        column: target.into(),
                        amount,
                    });
                }
                misses.order.see(&given);
                Ok(amounts.map(|it| (it.0, Label::Amount(it.1))).collect())
            }
        }
    }

    /// Counts a labelled row as a hit or a miss: for the whole model, its rule or band, and its segment.
    #[inline]
    fn count(
        &mut self,
        row: u64,
        said: &Prediction,
        label: Label,
        group: Option<Group>,
        segment: Option<usize>,
    ) {
        let ends = said.amount.unwrap_or_default();
        let (class, is_hit) = match label {
            Label::Class(class) => (Some(class), said.class == class),
            Label::Amount(amount) => (None, (ends.low..=ends.high).contains(&amount)),
            Label::Pair(is_right) => (None, is_right),
        };
        self.hits.observe(row, is_hit.into(), 1.0, group);
        (self.parts).observe(row, (&self.model, said), (class, is_hit), group);
        if let Some((segments, place)) = self.segments.as_mut().zip(segment) {
            let add = |series: &mut Series, score| series.observe(score, group);
            match class {
                Some(class) => segments.add_class(place, said.class, class, add),
                None => add(segments.scores(place, self.hits.metric), is_hit.into()),
            }
        }
        match (&mut self.seen, label) {
            (Seen::Classes(classes), Label::Class(class)) => {
                classes.count(row, said, class, group);
                (self.surprises).observe(f64::from(class == 0) - said.probabilities[0]);
            }
            (Seen::Amounts(misses), Label::Amount(amount)) => {
                let waiting = Waiting {
                    row,
                    miss: Miss::of(amount, said),
                    is_covered: is_hit,
                    group,
                    segment,
                };
                self.surprises.observe(waiting.miss.error());
                misses.observe(waiting, &mut self.segments);
            }
            _ => {}
        }
    }
}
