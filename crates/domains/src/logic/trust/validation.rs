//! A model's accuracy, from rows that were held out of its learning.

use evidence_math::Risk;
use serde::{Deserialize, Serialize};

use super::amounts::AmountFigures;
use super::bands::{Band, Bands, Measure};
use super::curves::Curves;
use super::held::Held;
use super::learner::Learner;
use super::ranking::Ranking;
use super::split::{Scheme, Split};
use super::tally::{Caution, Tally};
use crate::logic::data::units::{Units, eras_of};
use crate::logic::learn::search::LearnError;
use crate::logic::{Dataset, Model};

/// The trials that one held-out row is worth. The fits share most of their rows, so their errors
/// go together, and counting each row as a whole trial gives bounds that fail too often.
const TRIALS_PER_ROW: f64 = 0.5;
/// The same for groups of rows, whose count of trials is cautious already.
const TRIALS_PER_GROUPED_ROW: f64 = 0.75;
/// The caps on conditions at which smaller models are tried, if they are at most two thirds as large.
const SMALLER_CAPS: [usize; 3] = [3, 8, 20];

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
    /// The share of them that got their label, or whose amount was between its low and high end.
    pub accuracy: f64,
    /// The least accuracy of the model that was learned from all rows, on new ones.
    pub reliability: f64,
    /// The risk that a bound is wrong.
    pub delta: f64,
    /// If rows have weights, the share of their weight that got its label.
    pub weighted_accuracy: Option<f64>,
    /// The mean of -ln(probability of the label), in nats.
    pub log_loss: f64,
    /// The commonest class.
    pub baseline_class: String,
    /// The accuracy of always guessing it.
    pub baseline_accuracy: f64,
    /// If the model has costs, what its mistakes cost.
    pub cost: Option<Cost>,
    /// The figures of each class.
    pub classes: Vec<ClassFigures>,
    /// For each label, how often each class was predicted.
    pub confusion: Vec<Vec<u64>>,
    /// With two classes, how well rows are ranked.
    pub ranking: Option<Ranking>,
    /// The ROC curve and the calibration.
    pub curves: Curves,
    /// What the `bands` are of.
    pub banded_by: Option<Measure>,
    /// For a scorecard, how rows fared by their totals.
    pub bands: Vec<Band>,
    /// Where a column may be a key, the figures above are for new keys, and these for known ones.
    pub known_keys: Option<Figures>,
    /// How smaller models fared.
    pub smaller: Vec<Smaller>,
    /// For amounts, these take the place of the figures of classes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amounts: Option<AmountFigures>,
}

/// What the mistakes on held-out rows cost, as a mean over all those rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    /// Those of the model.
    pub mean: f64,
    /// The class that is the cheapest to guess always.
    pub baseline_class: String,
    /// Those of always guessing it.
    pub baseline: f64,
}

impl Cost {
    /// From the figures of each class. One that came after the model costs 1.
    fn of(costs: &[f64], classes: &[ClassFigures]) -> Option<Self> {
        let rows = classes.iter().map(|class| class.rows).sum::<u64>() as f64;
        let costs = costs.iter().chain(std::iter::repeat(&1.0));
        let stakes = classes
            .iter()
            .zip(costs)
            .map(|(class, cost)| (class, cost * class.rows as f64 / rows));
        let missed =
            |(class, stake): (&ClassFigures, f64)| stake * (1.0 - class.recall.unwrap_or(1.0));
        let (dearest, spared) = stakes.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self {
            mean: stakes.clone().map(missed).sum(),
            baseline_class: dearest.class.clone(),
            baseline: stakes.map(|(_, stake)| stake).sum::<f64>() - spared,
        })
    }
}

/// An accuracy with its bound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// The share of held-out rows that got their label.
    pub accuracy: f64,
    /// The least share of new rows that will.
    pub reliability: f64,
    /// For amounts, how near the predictions came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amounts: Option<AmountFigures>,
}

/// How the best model within a cap on its conditions fared on the same rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Smaller {
    /// The cap.
    pub conditions: usize,
    /// The share of held-out rows that got their label.
    pub accuracy: f64,
    /// With two classes, the area under the ROC curve.
    pub auc: Option<f64>,
    /// For amounts, the share of their variance that is explained.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub r2: Option<f64>,
}

/// How the held-out rows of one class fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassFigures {
    /// The class.
    pub class: String,
    /// The rows that have it as their label.
    pub rows: u64,
    /// The share of those that were found, if there are any.
    pub recall: Option<f64>,
    /// The least recall on new rows. It holds by itself, not together with the other bounds.
    pub reliability: f64,
    /// Of the rows predicted to be of the class, if there are any, the share that are.
    pub precision: Option<f64>,
}

impl Validation {
    /// Cross-validates the `learner` that gave `model`.
    pub(in crate::logic) fn by_folds(
        learner: &Learner<'_>,
        model: &Model,
        split: Split,
        risk: Risk,
    ) -> Result<Self, LearnError> {
        let dataset = learner.dataset;
        let by_key = dataset.units().by_unclear_key(dataset.table());
        let units = by_key.as_ref().unwrap_or(dataset.units());
        let mut validation = Self::by_units(learner, model, units, split, risk)?;
        if by_key.is_some() {
            let Self {
                accuracy,
                reliability,
                amounts,
                ..
            } = Self::by_units(learner, model, dataset.units(), split, risk)?;
            validation.known_keys = Some(Figures {
                accuracy,
                reliability,
                amounts,
            });
        }
        let deal = split.deal(dataset.labels(), units);
        for cap in SMALLER_CAPS
            .into_iter()
            .filter(|cap| 3 * cap <= 2 * model.conditions())
        {
            let mut capped = learner.clone();
            capped.settings.max_conditions = Some(cap);
            let held = capped.hold_out(&deal, units)?;
            let ranking = validation
                .ranking
                .and(Ranking::of(&held, caution(units, risk)));
            let near = model
                .amounts()
                .map(|it| Self::of_amounts(it, &held, None, caution(units, risk)));
            let right = || Tally::of(held.iter().map(|it| it.scored(it.is_right()))).mean;
            validation.smaller.push(Smaller {
                conditions: cap,
                accuracy: near.as_ref().map_or_else(right, |near| near.accuracy),
                r2: near.and_then(|near| Some(near.amounts?.r2)),
                auc: ranking.map(|ranking| ranking.auc),
            });
        }
        Ok(validation)
    }

    fn by_units(
        learner: &Learner<'_>,
        model: &Model,
        units: &Units,
        split: Split,
        risk: Risk,
    ) -> Result<Self, LearnError> {
        let deal = split.deal(learner.dataset.labels(), units);
        let mut held = learner.hold_out(&deal, units)?;
        // Errors that change along a table are a sign of time that no column and no label gave.
        if units.are_rows() && units.survey().is_unsorted {
            let error = |held: &Held| {
                held.amount
                    .map_or(f64::from(!held.is_right()), |miss| miss.error().abs())
            };
            let eras = eras_of(&Vec::from_iter(held.iter().map(error)));
            for (held, era) in held.iter_mut().zip(eras.into_iter().flatten()) {
                held.stretch = era;
            }
        }
        Ok(Self {
            scheme: deal.scheme,
            folds: deal.folds,
            folds_tested: deal.tested,
            ..Self::of(
                model,
                learner.dataset,
                model.classes(),
                &held,
                caution(units, risk),
            )?
        })
    }

    /// Tests `model` on the labelled rows of another dataset, whose classes it may not all know.
    pub(in crate::logic) fn by_test(
        model: &Model,
        test: &Dataset,
        known_mean: Option<f64>,
        risk: Risk,
    ) -> Result<Self, LearnError> {
        let (labels, mut classes) = (test.labels(), model.classes().to_vec());
        let mut place = |class: &String| {
            classes
                .iter()
                .position(|known| known == class)
                .unwrap_or_else(|| {
                    classes.push(class.clone());
                    classes.len() - 1
                })
        };
        let places: Vec<usize> = labels.classes().iter().map(&mut place).collect();
        let row = |row| {
            (
                row,
                test.units().of(row),
                places.get(labels.class(row)).copied().unwrap_or(0),
            )
        };
        let held = Held::all(model, (test.table(), labels), 0, labels.trials().map(row))?;
        if held.is_empty() {
            return Err(LearnError::NoRows);
        }
        let caution = Caution {
            trials_per_row: 1.0,
            ..caution(test.units(), risk)
        };
        let figures = match model.amounts() {
            Some(amounts) => Self::of_amounts(amounts, &held, known_mean, caution),
            None => Self::of(model, test, &classes, &held, caution)?,
        };
        Ok(Self {
            scheme: Scheme::TestTable,
            ..figures
        })
    }

    /// A bound counts a row as right only if both the fit without it and `model` itself get its
    /// label, so that it also covers a `model` that came out worse than the other fits.
    fn of(
        model: &Model,
        dataset: &Dataset,
        classes: &[String],
        held: &[Held],
        caution: Caution,
    ) -> Result<Self, LearnError> {
        if let Some(amounts) = model.amounts() {
            return Ok(Self::of_amounts(amounts, held, None, caution));
        }
        let bound = model.bind(dataset.table())?;
        let mut whole = bound.cursor();
        let mut confusion = vec![vec![0; classes.len()]; classes.len()];
        let mut both_right = vec![Vec::new(); classes.len()];
        for held in held {
            confusion[held.label][held.said] += 1;
            let both = held.is_right() && whole.predict(held.row).class == held.label;
            both_right[held.label].push(held.scored(both));
        }
        let share = |part: u64, whole: u64| (whole > 0).then(|| part as f64 / whole as f64);
        let figures = |(class, name): (usize, &String)| {
            let (rows, found) = (confusion[class].iter().sum(), confusion[class][class]);
            ClassFigures {
                class: name.clone(),
                rows,
                recall: share(found, rows),
                reliability: Tally::of(both_right[class].iter().copied()).least(caution),
                precision: share(found, confusion.iter().map(|said| said[class]).sum()),
            }
        };
        let figures: Vec<_> = classes.iter().enumerate().map(figures).collect();
        let (rows, right) = (held.len() as u64, || held.iter().filter(|it| it.is_right()));
        let commonest = figures.iter().rev().max_by_key(|class| class.rows);
        let by_weight = |weights: &[f64]| {
            let weight = |held: &Held| weights[held.row];
            right().map(weight).sum::<f64>() / held.iter().map(weight).sum::<f64>()
        };
        let bands = Bands::of(model, dataset.table(), held, caution)?;
        let (banded_by, bands) = bands
            .map(|it| (Some(it.measure), it.bands))
            .unwrap_or_default();
        Ok(Self {
            rows,
            accuracy: share(right().count() as u64, rows).unwrap_or(0.0),
            reliability: Tally::of(both_right.iter().flatten().copied()).least(caution),
            delta: caution.risk.get(),
            weighted_accuracy: dataset.labels().weights().map(by_weight),
            log_loss: Held::loss(held),
            baseline_class: commonest.map(|it| it.class.clone()).unwrap_or_default(),
            baseline_accuracy: commonest.and_then(|it| share(it.rows, rows)).unwrap_or(0.0),
            ranking: Ranking::of(held, caution).filter(|_| model.classes().len() == 2),
            curves: Curves::of(held, model.classes()),
            banded_by,
            bands,
            cost: model.costs().and_then(|costs| Cost::of(costs, &figures)),
            classes: figures,
            confusion,
            ..Self::default()
        })
    }
}

fn caution(units: &Units, risk: Risk) -> Caution {
    Caution {
        risk,
        correlation: units.survey().assumed_correlation,
        is_moving: units.survey().is_moving,
        trials_per_row: match units.are_rows() || units.are_in_time() {
            true => TRIALS_PER_ROW,
            false => TRIALS_PER_GROUPED_ROW,
        },
    }
}
