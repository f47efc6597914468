//! The labels of new rows, matched to a model's classes and counted.

use std::borrow::Cow;
use std::collections::HashMap;
use std::iter::zip;

use learner_schema::Group;
use serde::Serialize;

use super::order::Sorting;
use super::promise::Promise;
use super::ranking::Ranks;
use super::tracked::{Standing, Tracked};
use super::tuning::{FEWEST_SORTED, LEAST_PROBABILITY};
use crate::logic::trust::skill::Gain;
use crate::logic::{Categories, Model, Prediction, Reading, Values};

/// What new rows show of a model of classes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassRecord {
    /// The commonest class among the labels, and the accuracy of always guessing it.
    pub baseline: Option<(String, f64)>,
    /// By how much the labels are shorter with the model than with no rule.
    pub bits_saved: Option<f64>,
    /// The model's [skill](crate::logic::Skill), if it promised any.
    pub skill: Option<f64>,
    /// The least skill that it promised.
    pub promised_skill: Option<f64>,
    /// With two classes, the area under the ROC curve.
    pub auc: Option<f64>,
    /// The lower bound on that when the model was learned.
    pub promised_auc: Option<f64>,
    /// The labels that are none of the model's classes. They count as errors.
    pub new_classes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Classes {
    /// The model's, and then those that have come since.
    pub names: Vec<String>,
    reading: Reading,
    by_key: HashMap<String, usize>,
    /// For each rule that decided, and then for the other rows, the rows of each class. A scorecard
    /// has only the other rows.
    counts: Vec<Vec<u64>>,
    /// For a scorecard, the length of the labels by its own probabilities, in bits.
    scored_bits: Option<f64>,
    /// The latest class, and how many runs of one class there have been.
    runs: (Option<usize>, usize),
    ranks: Ranks,
    skill: Tracked,
    /// The shares of the classes that skill is measured against, as multiples of a total.
    shares: (Vec<f64>, f64),
    /// Whether the promise has none, so that they are the mean of the probabilities so far.
    are_shares_guessed: bool,
}

impl Classes {
    pub fn of(model: &Model, promise: &Promise, skill: Tracked) -> Self {
        let names = model.classes().to_vec();
        let reading = Reading::of_texts(names.iter().map(String::as_str));
        let keys = names.iter().map(|name| reading.key(name).into_owned());
        let shares = promise.skill.as_ref().map(|it| (it.shares.clone(), 1.0));
        Self {
            ranks: Ranks::default(),
            skill,
            are_shares_guessed: shares.is_none(),
            shares: shares.unwrap_or_else(|| (vec![0.0; names.len()], 0.0)),
            by_key: keys.zip(0..).collect(),
            counts: vec![Vec::new(); model.rule_list().map_or(0, |list| list.rules.len()) + 1],
            names,
            reading,
            scored_bits: model.scorecard().map(|_| 0.0),
            runs: (None, 0),
        }
    }

    /// The class of each level of `labels`. `NA` is no label, unless the model has such a class.
    /// `None` if that would make more classes than a model can have.
    pub fn find(&mut self, labels: &Categories) -> Option<Vec<Option<usize>>> {
        let class = |level: &String| match self.by_key.get(&*self.reading.key(level)) {
            Some(&class) => Some(Some(class)),
            None if level == "NA" => Some(None),
            None if self.names.len() >= Model::MAX_CLASSES => None,
            None => {
                let class = self.names.len();
                self.by_key.insert(self.reading.key(level).into(), class);
                self.names.push(level.clone());
                Some(Some(class))
            }
        };
        labels.levels.iter().map(class).collect()
    }

    /// Counts a row of a `class`, of which the model has `said` so.
    #[inline]
    pub fn count(&mut self, row: u64, said: &Prediction, class: usize, group: Option<Group>) {
        let (probabilities, (shares, total)) = (&said.probabilities[..], &mut self.shares);
        let probability = *probabilities.get(class).unwrap_or(&0.0);
        if self.are_shares_guessed {
            zip(shares.iter_mut(), probabilities).for_each(|(sum, more)| *sum += more);
            *total += 1.0;
        }
        if self.skill.promised.is_some() {
            let gain = Gain::of(probability, shares.get(class).unwrap_or(&0.0) / *total);
            self.skill.observe(row, gain.saved, gain.possible, group);
        }
        if let &[first, second] = probabilities {
            self.ranks.count([first, second], class);
        }
        self.runs.1 += usize::from(self.runs.0.replace(class) != Some(class));
        let mut rule = said.fired.first().copied();
        if let Some(bits) = &mut self.scored_bits {
            *bits -= probability.max(LEAST_PROBABILITY).log2();
            rule = None;
        }
        let otherwise = self.counts.len() - 1;
        let counts = &mut self.counts[rule.unwrap_or(otherwise)];
        counts.resize(counts.len().max(class + 1), 0);
        counts[class] += 1;
    }

    /// For each rule and then for the other rows, the rows of every class.
    pub fn by_rule(&self) -> impl Iterator<Item = Vec<u64>> {
        self.counts.iter().map(|counts| {
            let count = |class| counts.get(class).copied().unwrap_or(0);
            (0..self.names.len()).map(count).collect()
        })
    }

    /// Whether each class has come in one run, in any order.
    pub fn is_sorted(&self) -> bool {
        let (totals, runs) = (self.totals(), self.runs.1);
        let present = totals.iter().filter(|&&rows| rows > 0).count();
        totals.iter().sum::<u64>() >= FEWEST_SORTED && present > 1 && runs == present
    }

    /// Where the promised skill stands. Guessed shares follow labels that are sorted, and are then no
    /// fair rival.
    pub fn standing(&self, sorting: Sorting, rows: u64) -> Option<Standing> {
        let is_unfair = self.are_shares_guessed && self.is_sorted();
        (self.skill.promised.is_some() && !is_unfair).then(|| self.skill.standing(sorting, rows))
    }

    /// What the labels so far show, if the model knew the first `known` classes.
    pub fn record(&self, known: usize, skill: Option<&Standing>, promise: &Promise) -> ClassRecord {
        let totals = self.totals();
        let rows: u64 = totals.iter().sum();
        let commonest = zip(&totals, &self.names).rev().max_by_key(|own| own.0);
        let commonest = commonest.filter(|_| rows > 0);
        let by_rule = || self.by_rule().map(|counts| label_bits(&counts)).sum();
        ClassRecord {
            baseline: commonest.map(|(&own, class)| (class.clone(), own as f64 / rows as f64)),
            bits_saved: (rows > 0)
                .then(|| label_bits(&totals) - self.scored_bits.unwrap_or_else(by_rule)),
            skill: skill.and_then(|skill| skill.value),
            promised_skill: self.skill.promised,
            auc: self.ranks.auc(),
            promised_auc: promise.least_auc,
            new_classes: self.names[known..].to_vec(),
        }
    }

    /// The rows of every class.
    pub fn totals(&self) -> Vec<u64> {
        let add = |sums: Vec<u64>, counts| zip(sums, counts).map(|(a, b)| a + b).collect();
        self.by_rule().reduce(add).unwrap_or_default()
    }
}

/// The length of labels with these `counts`: their entropy, and ½ log n for each frequency.
fn label_bits(counts: &[u64]) -> f64 {
    let rows = counts.iter().sum::<u64>() as f64;
    let length = |&count: &u64| count as f64 * (rows / count as f64).log2();
    let entropy: f64 = counts.iter().filter(|&&count| count > 0).map(length).sum();
    entropy + (counts.len() - 1) as f64 * rows.max(1.0).log2() / 2.0
}

/// Labels as classes, whether they were read as texts or as numbers.
pub(super) fn classes_of(labels: &Values) -> Cow<'_, Categories> {
    match labels {
        Values::Categorical(labels) => Cow::Borrowed(labels),
        Values::Numeric(codes) => Cow::Owned(Categories::from_numbers(codes)),
    }
}
