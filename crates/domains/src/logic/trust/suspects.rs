//! Rows whose labels are probably wrong.

use serde::{Deserialize, Serialize};

use super::amounts::SuspectAmount;
use super::learner::Learner;
use super::split::Deal;
use crate::logic::data::units::scramble;
use crate::logic::learn::search::LearnError;
use crate::logic::trust::tuning::{
    BAND_ROWS, BEYOND_CHANCE, ENOUGH_JUDGED, FLOOR_GROUPS, FLOOR_PRICE, FLOOR_SLOPES, FLOORS,
    JUDGING_FOLDS, LEAST_ALIKE, RECOGNISED_SHARE, UNSURE_CLASS,
};
use crate::logic::{Model, Prediction, Target};

/// A labelled row, and how the evidence bears on its label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    /// The row, from 0.
    pub row: usize,
    /// Its label, as an index into the classes.
    pub label: usize,
    /// The class that the model gives it.
    pub likely: usize,
    /// Where the label is an amount, this takes the place of those two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amount: Option<SuspectAmount>,
    /// The probability of its label: the mean over fits that saw none of its unit. For an amount,
    /// the probability that it is right.
    pub probability: f64,
    /// Whether the label is more likely wrong than right.
    pub doubted: bool,
    /// The model's rules, from 0, that speak for `likely` over the label, the strongest first. For
    /// an amount in doubt, those that moved the prediction most.
    pub rules: Vec<usize>,
}

/// Every labelled row of a dataset, judged by the rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suspects {
    /// The doubted rows and then the others, each with the least probable labels first.
    pub rows: Vec<Suspect>,
    /// The classes that the rules recognise too seldom to doubt a row that has one.
    pub too_weak_for: Vec<String>,
    /// For classes, how many rows the model expects to have another class than it gives them, even
    /// if every label is right.
    #[serde(default)]
    pub expected_surprises: f64,
}

impl Suspects {
    /// The rows whose labels are probably wrong, worst first.
    pub fn doubted(&self) -> impl Iterator<Item = &Suspect> {
        self.rows.iter().filter(|suspect| suspect.doubted)
    }

    /// `model` gives the likely labels and the rules. The order comes from further fits.
    pub(in crate::logic) fn find(learner: &Learner<'_>, model: &Model) -> Result<Self, LearnError> {
        let (table, labels) = (learner.dataset.table(), learner.dataset.labels());
        // A row's own key is known, so where that may be a category, its offset speaks too.
        let (units, mut unseen) = (learner.dataset.units(), vec![0.0; table.rows()]);
        let known = (learner.guidance.last_key.as_ref()).and_then(|_| units.alternative(table));
        let units = known.as_ref().unwrap_or(units);
        let learner = &Learner {
            knows_keys: true,
            ..learner.clone()
        };
        let observation = learner.dataset.observation();
        if observation.duration.is_some() || observation.counts.is_some() {
            return Err(LearnError::Unsuited(
                "labels are not judged where they end a duration, or stand for many cases",
            ));
        }
        if let Target::Amounts(amounts) = model.output() {
            let held =
                learner.hold_out(&Deal::at_random(labels, units, JUDGING_FOLDS, 0), units)?;
            return Self::of_amounts(model, amounts.effects, learner.dataset, &held);
        }
        let deals = (ENOUGH_JUDGED / table.rows().max(1)).clamp(1, 3);
        for seed in 0..deals {
            let deal = Deal::at_random(labels, units, JUDGING_FOLDS, seed as u32);
            for held in learner.hold_out(&deal, units)? {
                unseen[held.row] += held.of_label / deals as f64;
            }
        }
        let (limits, expected_surprises) = limits(learner, model, &unseen)?;
        let bound = model.bind(table)?;
        let mut cursor = bound.cursor();
        let judge = |row: usize| {
            let (label, likely) = (labels.codes()[row] as usize, cursor.predict(row).class);
            Suspect {
                row,
                label,
                likely,
                amount: None,
                probability: unseen[row],
                doubted: likely != label && limits[label].is_some_and(|limit| unseen[row] < limit),
                rules: cursor.witnesses(row, label),
            }
        };
        let mut rows: Vec<Suspect> = labels.trials().map(judge).collect();
        rows.sort_by(|a, b| {
            b.doubted
                .cmp(&a.doubted)
                .then(a.probability.total_cmp(&b.probability))
        });
        let weak = model
            .classes()
            .iter()
            .zip(limits)
            .filter(|(_, limit)| limit.is_none());
        Ok(Self {
            rows,
            too_weak_for: weak.map(|(class, _)| class.clone()).collect(),
            expected_surprises,
        })
    }
}

/// For each class, the probability below which a label of it is more likely wrong than right. A
/// class that the rules do not recognise has none. Then, the surprises that `model` expects.
///
/// Wrong labels fall on rows of every kind, while a class's real members are rare among the rows
/// that are least like it. So the share of those rows that have the class, beyond the share that the
/// model expects, is about the rate of wrong labels. Where the class is less than twice as probable
/// as that, most labels of it are wrong.
fn limits(
    learner: &Learner<'_>,
    model: &Model,
    unseen: &[f64],
) -> Result<(Vec<Option<f64>>, f64), LearnError> {
    let (table, labels) = (learner.dataset.table(), learner.dataset.labels());
    let mut rows: Vec<usize> = labels.trials().collect();
    let every = (rows.len() * model.classes().len()).div_ceil(50 * ENOUGH_JUDGED);
    rows.retain(|&row| scramble(row as u64).is_multiple_of(every as u64));
    let bound = model.bind(table)?;
    let mut cursor = bound.cursor();
    let said: Vec<_> = rows
        .iter()
        .map(|&row| cursor.predict(row).clone())
        .collect();
    let blend = model.scorecard().map_or(0.0, |card| card.odds.link.blend());
    // The errors of a law are all wrong labels.
    let is_law = match model.rule_list() {
        Some(_) => !states_chances(&said),
        None => {
            model.classes().len() == 2
                && has_floor(&said, rows.iter().map(|&row| labels.class(row)))
        }
    };
    // The chance of a class if no label were wrong.
    let expected = |said: &Prediction, class: usize| match is_law {
        true => f64::from(said.class == class),
        false => {
            (said.probabilities[class] - blend / said.probabilities.len() as f64) / (1.0 - blend)
        }
    };
    let limit = |class: usize| {
        let has_class = |row: usize| labels.codes()[row] as usize == class;
        let members = || rows.iter().filter(|&&row| has_class(row));
        let (recognised, all) = (
            members().filter(|&&row| unseen[row] > 0.5),
            members().count(),
        );
        if model.rules() == 0 || (recognised.count() as f64) < RECOGNISED_SHARE * all as f64 {
            return None;
        }
        let unlike = rows
            .iter()
            .zip(&said)
            .filter(|(_, said)| said.class != class);
        let mut unlike: Vec<_> = unlike
            .map(|(&row, it)| (it.probabilities[class], row, expected(it, class)))
            .collect();
        let shuffled = |row: usize| scramble(!(row as u64));
        unlike.sort_by(|a, b| a.0.total_cmp(&b.0).then(shuffled(a.1).cmp(&shuffled(b.1))));
        unlike.truncate((LEAST_ALIKE * unlike.len() as f64).ceil() as usize);
        let found = unlike.iter().filter(|it| has_class(it.1)).count() as f64;
        let real = unlike.iter().map(|it| it.2).sum::<f64>().max(0.0);
        let wrong = Some(found - real).filter(|&excess| excess > BEYOND_CHANCE * real.sqrt());
        let rate = (wrong.unwrap_or(0.0) + 1.0) / (unlike.len() + 2) as f64;
        Some((2.0 * rate).min(all as f64 / rows.len() as f64))
    };
    let surprises: f64 = said.iter().map(|it| 1.0 - expected(it, it.class)).sum();
    Ok((
        (0..model.classes().len()).map(limit).collect(),
        surprises * labels.trials().count() as f64 / rows.len().max(1) as f64,
    ))
}

/// Whether a formula that has `said` this of the rows is unsure of a class. Wrong labels would spoil
/// all its classes alike, so its errors are then the ordinary ones of a risk.
fn states_chances(said: &[Prediction]) -> bool {
    let classes = said.first().map_or(0, |it| it.probabilities.len());
    let mut sums = vec![(0.0, 0.0); classes];
    for it in said {
        let (errors, rows) = &mut sums[it.class];
        (*errors, *rows) = (*errors + 1.0 - it.probabilities[it.class], *rows + 1.0);
    }
    let usual = sums.iter().map(|sum| sum.0).sum::<f64>() / said.len() as f64;
    let unsure = UNSURE_CLASS.0.max(UNSURE_CLASS.1 * usual);
    let judged = sums.iter().filter(|sum| sum.1 >= BAND_ROWS as f64);
    let is_one_class = sums.iter().filter(|sum| sum.1 > 0.0).count() < 2;
    is_one_class || { judged }.any(|(errors, rows)| errors / rows > unsure)
}

/// Whether the second of two classes keeps a floor and a ceiling, however the points of a row stand.
/// Wrong labels give it those, and a scorecard may have taken them in by shrinking its points. So the
/// card's log odds are steepened and shifted, with a floor and without, to see which fits the `labels`.
fn has_floor(said: &[Prediction], labels: impl Iterator<Item = usize>) -> bool {
    let log_odds = |it: &Prediction| (it.probabilities[1] / it.probabilities[0]).ln();
    let mut rows = Vec::from_iter(
        said.iter()
            .map(|it| log_odds(it).clamp(-15.0, 15.0))
            .zip(labels),
    );
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let group = |rows: &[(f64, usize)]| {
        let (all, seconds) = (
            rows.len() as f64,
            rows.iter().filter(|it| it.1 == 1).count(),
        );
        (
            rows.iter().map(|it| it.0).sum::<f64>() / all,
            all,
            seconds as f64,
        )
    };
    let groups = Vec::from_iter(
        rows.chunks(rows.len().div_ceil(FLOOR_GROUPS).max(1))
            .map(group),
    );
    let likelihood = |floor: f64, slope: f64, shift: f64| {
        let of_group = |&(odds, all, seconds): &(f64, f64, f64)| {
            let chance = floor + (1.0 - 2.0 * floor) / (1.0 + (slope * (shift - odds)).exp());
            let chance = chance.clamp(1e-9, 1.0 - 1e-9);
            seconds * chance.ln() + (all - seconds) * (1.0 - chance).ln()
        };
        groups.iter().map(of_group).sum::<f64>()
    };
    let best = |floor: f64| {
        let shifted = |slope| (-8..=8).map(move |eighths| (slope, f64::from(eighths) / 8.0));
        let fits = FLOOR_SLOPES.into_iter().flat_map(shifted);
        fits.map(|(slope, shift)| likelihood(floor, slope, shift))
            .fold(f64::MIN, f64::max)
    };
    let without = best(0.0);
    FLOORS
        .into_iter()
        .any(|floor| best(floor) > without + FLOOR_PRICE)
}
