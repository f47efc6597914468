//! A small summary of one column, which holds no row.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::tuning::{FEWEST_ROWS, MOST_CATEGORIES, QUANTILES};
use crate::logic::data::table::Rarity;
use crate::logic::model::amounts::to_digits;
use crate::logic::{Cell, Field, Meaning, Prediction, Reading};

/// What a column was like. Shares are of its filled cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Profile {
    /// The column, and how the model reads it.
    pub field: Field,
    /// The cells that it is drawn from.
    pub rows: u64,
    /// The share of those that were empty.
    pub empty: f64,
    /// Rounded numbers in rising order, each with the share of cells that were no greater.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<(f64, f64)>,
    /// The mean and the standard deviation of the logarithms of the numbers' sizes, zeros aside.
    pub magnitude: Option<(f64, f64)>,
    /// The commonest categories, each with its share.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<(String, f64)>,
}

/// Whether the field is a date or a part of one. Those move on as time does, which is no drift.
pub(super) fn is_dated(field: &Field) -> bool {
    field.source().1 == Meaning::Time
}

impl Profile {
    pub fn of(field: &Field, cells: &[Cell]) -> Self {
        let filled = cells.iter().filter(|&&cell| cell != Cell::Missing).count();
        let is_unlisted = is_dated(field) || field.reading == Reading::Words;
        let values = if is_unlisted { &[] } else { cells };
        let mut numbers: Vec<f64> = numbers(values).collect();
        numbers.sort_by(f64::total_cmp);
        let at = |share: &f64| numbers.get((share * numbers.len() as f64) as usize);
        let edges = QUANTILES.iter().filter_map(at).map(|&edge| rounded(edge));
        let share = |count: usize| rounded(count as f64 / filled as f64);
        let cut = |edge: f64| (edge, share(numbers.partition_point(|&it| it <= edge)));
        let texts = commonest(values);
        let rarity = Rarity::of(filled as u64, texts.iter().map(|text| text.1 as u64));
        let named = (texts.into_iter())
            .filter(|&(text, count)| count >= FEWEST_ROWS && rarity.may_name(text, count as u64));
        Self {
            field: field.clone(),
            rows: cells.len() as u64,
            empty: rounded(1.0 - filled as f64 / cells.len().max(1) as f64),
            cuts: edges
                .filter(|edge| edge.is_finite())
                .dedup()
                .map(cut)
                .collect(),
            magnitude: magnitude(values).map(|(mean, spread, _)| (rounded(mean), rounded(spread))),
            categories: (named.take(MOST_CATEGORIES))
                .map(|(text, count)| (text.into(), share(count)))
                .collect(),
        }
    }

    /// The share of each bin: the empty cells, the numbers up to each cut, each category, and the rest.
    pub fn shares(&self) -> Vec<f64> {
        let below = chain!([0.0], self.cuts.iter().map(|cut| cut.1));
        let between = below.zip(&self.cuts).map(|(below, cut)| cut.1 - below);
        let named = between.chain(self.categories.iter().map(|category| category.1));
        let rest = 1.0 - named.clone().sum::<f64>();
        let filled = named.chain([rest]).map(|share| share * (1.0 - self.empty));
        Vec::from_iter(chain!([self.empty], filled).map(|it| it.clamp(0.0, 1.0)))
    }

    /// The bin of each of these `cells`.
    pub fn bins(&self, cells: &[Cell]) -> Vec<usize> {
        let key = |text| self.field.reading.key(text);
        let keys = self.categories.iter().map(|(text, _)| key(text));
        let named: HashMap<_, _> = keys.zip(1 + self.cuts.len()..).collect();
        let rest = 1 + self.cuts.len() + self.categories.len();
        let bin = |cell: &Cell| match *cell {
            Cell::Missing => 0,
            Cell::Number(number) => 1 + self.cuts.partition_point(|cut| cut.0 < number),
            Cell::Text(text) => *named.get(&*self.field.reading.key(text)).unwrap_or(&rest),
        };
        cells.iter().map(bin).collect()
    }
}

/// One number for what a model has `said`: the amount, the probability of the last of two classes,
/// or that of the predicted one among more.
pub(super) fn score(said: &Prediction) -> f64 {
    match (said.amount, &said.probabilities[..]) {
        (Some(amount), _) => amount.prediction,
        (_, [_, last]) => *last,
        (_, all) => all[said.class],
    }
}

/// Scores as the cells of a profile. They are rounded as its cuts are, so that the few scores of a
/// formula each fall into a bin of their own.
pub(super) fn score_cells(scores: impl Iterator<Item = f64>) -> Vec<Cell<'static>> {
    scores.map(|score| Cell::Number(rounded(score))).collect()
}

fn numbers<'a>(cells: &'a [Cell]) -> impl Iterator<Item = f64> + 'a {
    cells.iter().map(|it| it.number()).filter(|it| !it.is_nan())
}

/// Each text with its count, the commonest first.
pub(super) fn commonest<'a>(cells: &[Cell<'a>]) -> Vec<(&'a str, usize)> {
    let texts = cells.iter().filter_map(|cell| match *cell {
        Cell::Text(text) => Some(text),
        _ => None,
    });
    let counts = texts.counts().into_iter();
    counts.sorted_by_key(|it| (Reverse(it.1), it.0)).collect()
}

/// The mean and the standard deviation of some `values`, if there are any.
pub(super) fn moments(values: &[f64]) -> Option<(f64, f64)> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / count;
    (count > 0.0).then(|| (mean, variance.sqrt()))
}

/// The mean, the standard deviation and the number of the logarithms of the numbers' sizes.
pub(super) fn magnitude(cells: &[Cell]) -> Option<(f64, f64, f64)> {
    let logs = numbers(cells).map(|number| number.abs().ln());
    let logs: Vec<f64> = logs.filter(|log| log.is_finite()).collect();
    moments(&logs).map(|(mean, spread)| (mean, spread, logs.len() as f64))
}

/// To four significant digits, which keeps a year whole.
fn rounded(number: f64) -> f64 {
    to_digits(number, 4)
}
