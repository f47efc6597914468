//! A small summary of one column, which holds no row.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::logic::{Cell, Field, Meaning};

/// The shares of a column's numbers at which it is cut into bins.
const QUANTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];
/// The most categories that are named.
const MOST_CATEGORIES: usize = 200;
/// A category in fewer rows is not named, since it might point to a person.
const FEWEST_ROWS: usize = 3;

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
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
        let values = if is_dated(field) { &[] } else { cells };
        let mut numbers: Vec<f64> = numbers(values).collect();
        numbers.sort_by(f64::total_cmp);
        let at = |share: &f64| {
            Some(rounded(
                *numbers.get((share * numbers.len() as f64) as usize)?,
            ))
        };
        let mut edges: Vec<f64> = QUANTILES
            .iter()
            .filter_map(at)
            .filter(|edge| edge.is_finite())
            .collect();
        edges.dedup();
        let share = |count: usize| rounded(count as f64 / filled as f64);
        let cut = |edge: f64| {
            (
                edge,
                share(numbers.partition_point(|&number| number <= edge)),
            )
        };
        let named = commonest(values)
            .into_iter()
            .take_while(|&(_, count)| count >= FEWEST_ROWS);
        Self {
            field: field.clone(),
            rows: cells.len() as u64,
            empty: rounded(1.0 - filled as f64 / cells.len().max(1) as f64),
            cuts: edges.into_iter().map(cut).collect(),
            magnitude: magnitude(values).map(|(mean, spread, _)| (rounded(mean), rounded(spread))),
            categories: (named.take(MOST_CATEGORIES))
                .map(|(text, count)| (text.into(), share(count)))
                .collect(),
        }
    }
}

pub(super) fn numbers<'a>(cells: &'a [Cell]) -> impl Iterator<Item = f64> + 'a {
    cells.iter().filter_map(|cell| match *cell {
        Cell::Number(number) => Some(number),
        _ => None,
    })
}

/// Each text with its count, the commonest first.
pub(super) fn commonest<'a>(cells: &[Cell<'a>]) -> Vec<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    for cell in cells {
        if let Cell::Text(text) = *cell {
            *counts.entry(text).or_insert(0) += 1;
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

/// The mean, the standard deviation and the number of the logarithms of the numbers' sizes.
pub(super) fn magnitude(cells: &[Cell]) -> Option<(f64, f64, f64)> {
    let logs = numbers(cells).map(|number| number.abs().ln());
    let logs: Vec<f64> = logs.filter(|log| log.is_finite()).collect();
    let count = logs.len() as f64;
    let mean = logs.iter().sum::<f64>() / count;
    let variance = logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / count;
    (count > 0.0).then(|| (mean, variance.sqrt(), count))
}

/// To four significant digits, which keeps a year whole.
fn rounded(number: f64) -> f64 {
    format!("{number:.3e}").parse().unwrap_or(number)
}
