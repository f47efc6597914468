//! A model's accuracy, from rows that were held out of its learning.

use std::collections::BTreeSet;

use evidence_math::Risk;
use learner_schema::Caution;
use serde::{Deserialize, Serialize};

use super::amounts::{AmountFigures, AmountPerformance};
use super::backtests::Outlook;
use super::classes::{ClassPerformance, classes_of_both};
use super::durations::DurationPerformance;
use super::held::Held;
use super::learner::{Learner, Tested};
use super::segments::Breakdown;
use super::split::{Deal, Scheme, Split};
use super::tuning::{SMALLER_CAPS, STEADY_ROWS, TRIALS_PER_ROW};
use crate::logic::data::units::Units;
use crate::logic::learn::search::LearnError;
use crate::logic::{Dataset, Model, Target};

/// How rows fared that were predicted by a model learned without their units.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Validation {
    /// What the tested rows were to the fits that predicted them.
    pub scheme: Scheme,
    /// The parts that the rows were dealt into.
    pub folds: usize,
    /// How many of the parts were held out, one at a time.
    pub folds_tested: usize,
    /// The rows that were held out. Each counts once, whatever its weight.
    pub rows: u64,
    /// A lower bound for the model that was learned from all rows, on new ones. For classes it is of
    /// the accuracy, for amounts of the share between their low and high ends, and for durations of
    /// the concordance.
    pub reliability: f64,
    /// The risk that a bound is wrong.
    pub delta: f64,
    /// The figures that suit the target.
    #[serde(flatten)]
    pub performance: Performance,
    /// Where a column may be a key, the figures above are for new keys, and these for known ones.
    pub known_keys: Option<Box<Validation>>,
    /// Where the order of the rows may or may not matter, the figures for the less likely case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternative: Option<Box<Validation>>,
    /// Where columns give the label away, the figures of a model without them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_leaks: Option<Box<Validation>>,
    /// For rows in time, how far the bounds reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outlook: Option<Outlook>,
    /// The figures for each value of a column, if they were asked for. They are serialized among the
    /// [`Findings`](crate::logic::Findings).
    #[serde(skip)]
    pub breakdown: Option<Breakdown>,
    /// Each column of the model, with the number of fits in the folds that used it too.
    pub recurrence: Vec<(String, usize)>,
    /// How smaller models fared.
    pub smaller: Vec<Smaller>,
}

/// The figures of held-out rows, which differ with the target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Performance {
    /// How well the times to an event were put in order.
    Durations(DurationPerformance),
    /// How near the predicted amounts came.
    Amounts(AmountPerformance),
    /// How often the classes were right.
    Classes(Box<ClassPerformance>),
}

impl Default for Performance {
    fn default() -> Self {
        Self::Classes(Box::default())
    }
}

/// How the best model within a cap on its conditions fares. Each figure is that of the full model,
/// less what the cap cost on some of the held-out rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Smaller {
    /// The cap.
    pub conditions: usize,
    /// For classes, the share of held-out rows that get their label.
    pub accuracy: Option<f64>,
    /// With two classes, the area under the ROC curve.
    pub auc: Option<f64>,
    /// For amounts, the share of their variance that is explained.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub r2: Option<f64>,
    /// For durations, the concordance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub concordance: Option<f64>,
}

impl Validation {
    /// The figures of classes, if those are the target.
    pub fn classes(&self) -> Option<&ClassPerformance> {
        match &self.performance {
            Performance::Classes(classes) => Some(classes),
            _ => None,
        }
    }

    /// The figures of durations, if those are the target.
    pub fn durations(&self) -> Option<&DurationPerformance> {
        match &self.performance {
            Performance::Durations(durations) => Some(durations),
            _ => None,
        }
    }

    /// The errors of amounts, if those are the target.
    pub fn errors(&self) -> Option<&AmountFigures> {
        match &self.performance {
            Performance::Amounts(amounts) => Some(&amounts.errors),
            _ => None,
        }
    }

    /// Cross-validates the `learner` that gave `model`.
    pub(in crate::logic) fn by_folds(
        learner: &Learner<'_>,
        model: &Model,
        split: Split,
        risk: Risk,
    ) -> Result<Self, LearnError> {
        let dataset = learner.dataset;
        let units = dataset.units();
        let deal = split.deal(dataset.labels(), units);
        // Smaller models are tried under the caps that are well below its conditions.
        let mut caps = SMALLER_CAPS.to_vec();
        caps.retain(|cap| 3 * cap <= 2 * model.conditions() && !learner.settings.imposes_lines());
        let mut validation = Self::by_deal(learner, model, (units, &deal), &caps, risk)?;
        validation.add_cases(learner, model, split, risk)?;
        Ok(validation)
    }

    /// The figures of the rows that a `deal` holds out, with those of smaller models under the `caps`.
    pub(super) fn by_deal(
        learner: &Learner<'_>,
        model: &Model,
        (units, deal): (&Units, &Deal),
        caps: &[usize],
        risk: Risk,
    ) -> Result<Self, LearnError> {
        let (dataset, folds) = (learner.dataset, learner.test(deal, units, caps)?);
        let held = Tested::join(&folds, units);
        let caution = caution(units, &held, risk);
        let columns = |model: &Model| {
            BTreeSet::from_iter(model.used_fields().into_iter().map(|field| field.name))
        };
        let chosen = Vec::from_iter(folds.iter().map(|fold| columns(&fold.model)));
        let with_count = |name: String| {
            let count = chosen.iter().filter(|own| own.contains(&name)).count();
            (name, count)
        };
        let searched = columns(model)
            .into_iter()
            .filter(|_| learner.settings.from.is_none());
        let mut validation = Self {
            recurrence: searched.map(with_count).collect(),
            scheme: deal.scheme,
            folds: deal.folds,
            folds_tested: deal.tested,
            ..Self::of(model, dataset, &held, None, caution)?
        };
        validation.add_smaller((model, dataset), (&folds, caps), caution)?;
        Ok(validation.looking_ahead((dataset, units), deal, &held))
    }

    /// Tests `model` on the labelled rows of another dataset, whose classes it may not all know.
    pub(in crate::logic) fn by_test(
        model: &Model,
        (test, units): (&Dataset, &Units),
        known_mean: Option<f64>,
        risk: Risk,
    ) -> Result<Self, LearnError> {
        let labels = test.labels();
        let labels = labels.among(&classes_of_both(model, labels));
        let about = |row| (units.of(row), labels.class(row));
        let held = Held::all(model, test.data(), 0, &labels.trial_rows(), about)?;
        if held.is_empty() {
            return Err(LearnError::NoRows);
        }
        let caution = Caution {
            trials_per_row: 1.0,
            ..caution(units, &held, risk)
        };
        Ok(Self {
            scheme: Scheme::TestTable,
            ..Self::of(model, test, &held, known_mean, caution)?
        })
    }

    /// The figures of the `held` rows of a dataset. Always guessing an amount is done with the
    /// `known_mean`, or else with their own.
    pub(super) fn of(
        model: &Model,
        dataset: &Dataset,
        held: &[Held],
        known_mean: Option<f64>,
        caution: Caution,
    ) -> Result<Self, LearnError> {
        // What the model itself says of these rows, in their order.
        let table = dataset
            .table()
            .take(&Vec::from_iter(held.iter().map(|it| it.row as u32)));
        let whole = model.bind(&table)?;
        let (reliability, performance) = match model.output() {
            Target::Classes { .. } => {
                let (least, own) = ClassPerformance::of((model, &whole), dataset, held, caution);
                (least, Performance::Classes(own.into()))
            }
            Target::Durations(durations) => {
                let (least, own) =
                    DurationPerformance::of((durations, &whole), dataset, held, caution)?;
                (least, Performance::Durations(own))
            }
            Target::Amounts(amounts) => {
                let (least, own) =
                    AmountPerformance::of((amounts, &whole), dataset, held, known_mean, caution);
                (least, Performance::Amounts(own))
            }
        };
        Ok(Self {
            rows: held.len() as u64,
            delta: caution.risk.get(),
            reliability,
            performance,
            breakdown: Breakdown::of(model, dataset, held, caution),
            ..Self::default()
        })
    }
}

fn caution(units: &Units, held: &[Held], risk: Risk) -> Caution {
    let (least, most) = TRIALS_PER_ROW;
    let unsteady = (STEADY_ROWS / held.len() as f64).powi(2);
    Caution {
        risk,
        correlation: units.survey().assumed_correlation,
        is_moving: units.survey().is_moving,
        trials_per_row: match (units.are_stretches(), units.are_rows()) {
            // Backtests overlap, and a row that two of them tested is no second trial.
            (true, _) => {
                least * held.chunk_by(|a, b| a.row == b.row).count() as f64
                    / held.len().max(1) as f64
            }
            (false, true) => least + (most - least) / (1.0 + unsteady),
            // The trials of groups are counted cautiously already.
            (false, false) => most,
        },
    }
}
