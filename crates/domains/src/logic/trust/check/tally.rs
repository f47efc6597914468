//! A check in progress.

use std::borrow::Cow;
use std::sync::Arc;

use evidence_math::{Probability, Risk, Runs};
use learner_schema::Series;

use super::amounts::{Misses, Waiting};
use super::classes::Classes;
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
use crate::logic::{
    Categories, Field, Hints, Kind, Misfit, Model, Prediction, Table, Target, Values,
};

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
        let (first, (second, promised)) = match model.output() {
            Target::Classes { .. } => (Metric::Accuracy, (Metric::Skill, least_skill)),
            Target::Durations(_) => (Metric::Concordance, (Metric::Concordance, None)),
            Target::Amounts(_) => (
                Metric::Coverage,
                (Metric::MeanError, promise.error.map(|it| it.at_most)),
            ),
        };
        let shared = (risk, 1 + u64::from(promised.is_some()));
        let track = |metric, promised| Tracked::new(metric, promised, keys.dependence, shared);
        Self {
            hits: track(first, promise.reliability.map(Probability::get)),
            surprises: Runs::default(),
            segments: (hints.by.as_deref()).map(|by| Segments::new(Numbering::new(by), &model)),
            parts: Parts::new(&model, &promise, keys.dependence, risk),
            seen: match (model.output(), track(second, promised)) {
                (Target::Classes { .. }, skill) => {
                    Seen::Classes(Classes::of(&model, &promise, skill).into())
                }
                (Target::Amounts(_), error) => Seen::Amounts(Misses::new(error).into()),
                (Target::Durations(durations), _) => Seen::Durations(Lives::new(durations).into()),
            },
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
        let by = self
            .segments
            .as_mut()
            .map(|segments| &mut segments.numbering);
        let places = by
            .map(|by| Ok::<_, CheckError>(by.places(key(&by.by)?)?))
            .transpose()?;
        let segment = |index: usize| Some(places.as_ref()?[index]);
        let mut cursor = bound.cursor();
        let (earlier, rows) = (self.rows, table.rows());
        // Each labelled row is a hit or a miss for the whole model, and for its rule or band.
        let mut count = |index: usize, said: &Prediction, class: Option<usize>, is_hit: bool| {
            let (row, group) = (earlier + index as u64 + 1, self.keys.group(&keys, index));
            self.hits.observe(row, is_hit.into(), 1.0, group);
            self.parts
                .observe(row, (&model, said), (class, is_hit), group);
            (row, group)
        };
        match (&mut self.seen, values_of(model.target())) {
            (_, None) => self.sample.add(earlier, rows, &columns, |index| {
                (score(&model, cursor.predict(index)), None)
            }),
            (Seen::Classes(classes), Some(given)) => {
                let labels = classes_of(given);
                let of_level = (classes.find(&labels))
                    .ok_or_else(|| CheckError::TooManyClasses(model.target().into()))?;
                let label = |index: usize| *of_level.get(labels.codes[index] as usize)?;
                for (index, class) in (0..rows).filter_map(|index| Some((index, label(index)?))) {
                    let said = cursor.predict(index);
                    let (row, group) = count(index, said, Some(class), said.class == class);
                    classes.count(row, said, class, group);
                    let expected = said.probabilities[0];
                    (self.surprises).observe(f64::from(class == 0) - expected);
                    if let Some((segments, place)) = self.segments.as_mut().zip(segment(index)) {
                        segments.add_class(place, said.class, class, |series, score| {
                            series.observe(score, group)
                        });
                    }
                }
                self.sample.add(earlier, rows, &columns, |index| {
                    let said = cursor.predict(index);
                    let class = label(index).filter(|_| model.scorecard().is_some());
                    (
                        score(&model, said),
                        class.map(|class| Outcome::Class(said.totals.clone(), class)),
                    )
                });
            }
            (Seen::Durations(lives), Some(given)) => {
                let labels = Labels::new(model.target().into(), classes_of(given).into_owned())
                    .map_err(|_| CheckError::TooManyClasses(model.target().into()))?;
                let risk = |index| score(&model, cursor.predict(index));
                for (index, is_right) in lives.trials(table, labels, risk)? {
                    let (_, group) = count(index, cursor.predict(index), None, is_right);
                    if let Some((segments, place)) = self.segments.as_mut().zip(segment(index)) {
                        segments
                            .scores(place, Metric::Concordance)
                            .observe(is_right.into(), group);
                    }
                }
                self.sample.add(earlier, rows, &columns, |index| {
                    (score(&model, cursor.predict(index)), None)
                });
            }
            (Seen::Amounts(misses), Some(_)) => {
                let given = table.read(&Field::new(model.target(), Kind::Numeric))?;
                let amount =
                    |index: usize| Some(given.cell(index).number()).filter(|it| !it.is_nan());
                let labelled = || (0..rows).filter_map(|index| Some((index, amount(index)?)));
                if let Some((index, amount)) = labelled().find(|own| own.1.abs() > LARGEST_AMOUNT) {
                    let (row, column) = (earlier + index as u64 + 1, model.target().into());
                    return Err(CheckError::Amount {
                        row,
                        column,
                        amount,
                    });
                }
                for (index, amount) in labelled() {
                    let said = cursor.predict(index);
                    let ends = said.amount.unwrap_or_default();
                    let is_covered = (ends.low..=ends.high).contains(&amount);
                    let (row, group) = count(index, said, None, is_covered);
                    let (miss, segment) = (Miss::of(amount, said), segment(index));
                    self.surprises.observe(miss.error());
                    if let Some((segments, place)) = self.segments.as_mut().zip(segment) {
                        (segments.scores(place, Metric::Coverage))
                            .observe(is_covered.into(), group);
                    }
                    misses.observe(
                        Waiting {
                            row,
                            miss,
                            is_covered,
                            group,
                            segment,
                        },
                        &mut self.segments,
                    );
                }
                misses.order.see(&given);
                self.sample.add(earlier, rows, &columns, |index| {
                    let said = cursor.predict(index);
                    let miss = amount(index).map(|amount| Miss::of(amount, said));
                    (score(&model, said), miss.map(Outcome::Amount))
                });
            }
        }
        for (order, values) in self.orders.iter_mut().zip(&columns) {
            order.see(values);
        }
        self.rows += table.rows() as u64;
        Ok(())
    }
}

fn classes_of(labels: &Values) -> Cow<'_, Categories> {
    match labels {
        Values::Categorical(labels) => Cow::Borrowed(labels),
        Values::Numeric(codes) => Cow::Owned(Categories::from_numbers(codes)),
    }
}
