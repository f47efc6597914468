//! How often the classes of held-out rows were right.

use learner_schema::{Backtest, Caution, Score};
use serde::{Deserialize, Serialize};

use super::bands::{self, Band, Measure};
use super::claims::least_rates;
use super::curves::Curves;
use super::held::Held;
use super::ranking::Ranking;
use super::skill::Skill;
use crate::logic::learn::search::Labels;
use crate::logic::{BoundModel, Dataset, Model};

/// How held-out rows fared with a model of classes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClassPerformance {
    /// The share of them that got their label.
    pub accuracy: f64,
    /// If rows have weights, the share of their weight that got its label.
    pub weighted_accuracy: Option<f64>,
    /// The mean of -ln(probability of the label), in nats.
    pub log_loss: f64,
    /// How much of the loss of always giving the shares of the classes is saved.
    pub skill: Option<Skill>,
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
    /// For a formula, what these rows alone show of each rule's least rate, and then of the other rows'.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub least_rates: Vec<f64>,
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

/// The model's classes, and then those that only the `labels` have.
pub(super) fn classes_of_both(model: &Model, labels: &Labels) -> Vec<String> {
    let known = model.classes();
    let new = labels
        .classes()
        .iter()
        .filter(|class| !known.contains(class));
    known.iter().chain(new).cloned().collect()
}

impl ClassPerformance {
    /// The least accuracy, and the figures.
    ///
    /// A bound is the lower of two: from the fits that had not seen the rows, and from `model` itself,
    /// in case that came out worse than they did.
    pub(super) fn of(
        (model, bound): (&Model, &BoundModel<'_>),
        dataset: &Dataset,
        held: &[Held],
        caution: Caution,
    ) -> (f64, Self) {
        let classes = classes_of_both(model, dataset.labels());

        let mut whole = bound.cursor();
        let mut confusion = vec![vec![0; classes.len()]; classes.len()];
        let mut scores = vec![Vec::new(); classes.len()];
        for (place, held) in held.iter().enumerate() {
            confusion[held.label][held.said] += 1;
            let both = [held.said, whole.predict(place).class];
            scores[held.label].push(both.map(|said| held.scored(said == held.label)));
        }
        let least = |classes: &[Vec<[Score; 2]>]| {
            let rows = || classes.iter().flatten();
            let of =
                |fit: usize| Backtest::of_shares(rows().map(|both| both[fit])).at_least(caution);
            of(0).min(of(1))
        };
        let share = |part: u64, whole: u64| (whole > 0).then(|| part as f64 / whole as f64);
        let figures = |(class, name): (usize, &String)| {
            let (rows, found) = (confusion[class].iter().sum(), confusion[class][class]);
            ClassFigures {
                class: name.clone(),
                rows,
                recall: share(found, rows),
                reliability: least(&scores[class..=class]),
                precision: share(found, confusion.iter().map(|said| said[class]).sum()),
            }
        };
        let figures: Vec<_> = classes.iter().enumerate().map(figures).collect();
        let (rows, right) = (held.len() as u64, || held.iter().filter(|it| it.is_right()));
        let loss = |held: &Held| -held.of_label.max(f64::EPSILON).ln();
        let commonest = figures.iter().rev().max_by_key(|class| class.rows);
        let by_weight = |weights: &[f64]| {
            let weight = |held: &Held| weights[held.row];
            right().map(weight).sum::<f64>() / held.iter().map(weight).sum::<f64>()
        };
        let (banded_by, bands) = bands::bands((model, bound), held, caution).unzip();
        let figures = Self {
            accuracy: share(right().count() as u64, rows).unwrap_or(0.0),
            weighted_accuracy: dataset.labels().weights().map(by_weight),
            log_loss: held.iter().map(loss).sum::<f64>() / rows.max(1) as f64,
            skill: Skill::of(held, model.classes().len(), caution),
            baseline_class: commonest.map(|it| it.class.clone()).unwrap_or_default(),
            baseline_accuracy: commonest.and_then(|it| share(it.rows, rows)).unwrap_or(0.0),
            ranking: Ranking::of(held, caution).filter(|_| model.classes().len() == 2),
            curves: Curves::of(held, model.classes()),
            banded_by,
            bands: bands.unwrap_or_default(),
            least_rates: least_rates((model, bound), held, caution),
            cost: model.costs().and_then(|costs| Cost::of(costs, &figures)),
            classes: figures,
            confusion,
        };
        (least(&scores), figures)
    }
}
