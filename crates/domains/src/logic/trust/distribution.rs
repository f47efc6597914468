//! How the rows are spread over each column that a scorecard reads.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::logic::data::table::Rarity;
use crate::logic::trust::tuning::{
    HISTOGRAM_BINS, HISTOGRAM_CATEGORIES, HISTOGRAM_ROWS, HISTOGRAM_TAIL, NAMED_ROWS,
};
use crate::logic::{Cell, Model, Table};

/// The shares of rows in one column.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Distribution {
    /// The column, as the model names it.
    pub column: String,
    /// Of numbers, where the first bin begins and the last one ends.
    pub range: Option<(f64, f64)>,
    /// The share of rows in each of those bins, which have one width.
    pub bins: Vec<f64>,
    /// Of texts, the commonest with their shares.
    pub categories: Vec<(String, f64)>,
    /// The share of empty cells.
    pub empty: f64,
}

impl Distribution {
    /// One for each column that has points of its own.
    pub(in crate::logic) fn all(model: &Model, table: &Table) -> Vec<Self> {
        let terms = model.scorecard().into_iter().flat_map(|card| &card.terms);
        let of_column = |column: usize| {
            let field = &model.fields()[column];
            let values = table.read(field).ok()?;
            let rows = (0..table.rows()).step_by(table.rows().div_ceil(HISTOGRAM_ROWS).max(1));
            let cells: Vec<Cell<'_>> = rows.map(|row| values.cell(row)).collect();
            Some(Self::of(field.label().into(), &cells))
        };
        let own = terms.filter(|term| term.when.is_none());
        own.filter_map(|term| of_column(term.shape.column()?))
            .collect()
    }

    fn of(column: String, cells: &[Cell<'_>]) -> Self {
        let (mut numbers, mut texts, mut empty) = (Vec::new(), BTreeMap::new(), 0);
        for &cell in cells {
            match cell {
                Cell::Number(number) => numbers.extend(Some(number).filter(|it| it.is_finite())),
                Cell::Text(text) => *texts.entry(text).or_insert(0) += 1,
                Cell::Missing => empty += 1,
            }
        }
        let share = |count: usize| (1e4 * count as f64 / cells.len() as f64).round() / 1e4;
        numbers.sort_by(f64::total_cmp);
        let tail = (HISTOGRAM_TAIL * numbers.len() as f64) as usize;
        let inner = &numbers[tail..numbers.len() - tail];
        let (range, counts) = bins(inner).unzip();
        let rarity = Rarity::of(
            (cells.len() - empty) as u64,
            texts.values().map(|&rows| rows as u64),
        );
        let mut texts = Vec::from_iter(texts);
        texts.retain(|&(text, rows)| rows >= NAMED_ROWS && rarity.may_name(text, rows as u64));
        texts.sort_by_key(|&(_, count)| usize::MAX - count);
        texts.truncate(HISTOGRAM_CATEGORIES);
        Self {
            column,
            range,
            bins: counts.into_iter().flatten().map(share).collect(),
            categories: texts
                .into_iter()
                .map(|(text, count)| (text.into(), share(count)))
                .collect(),
            empty: share(empty),
        }
    }
}

/// The range of some `sorted` numbers, and how many are in each bin of it.
fn bins(sorted: &[f64]) -> Option<((f64, f64), Vec<usize>)> {
    let (mut low, high) = (*sorted.first()?, *sorted.last()?);
    let mut width = (high - low) / HISTOGRAM_BINS as f64;
    // Bins that held now two and now three whole numbers would look like a comb.
    if sorted.iter().all(|number| number.fract() == 0.0) {
        (low, width) = (low - 0.5, width.ceil().max(1.0));
    }
    if !width.is_normal() {
        return None;
    }
    let mut counts = vec![0; (((high - low) / width).ceil() as usize).clamp(1, HISTOGRAM_BINS + 1)];
    let last = counts.len() - 1;
    for number in sorted {
        counts[(((number - low) / width) as usize).min(last)] += 1;
    }
    Some(((low, low + width * counts.len() as f64), counts))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_whole_numbers_get_a_bin_each() {
        let cells = [0.0, 0.0, 2.0]
            .map(Cell::Number)
            .into_iter()
            .chain([Cell::Missing]);
        let found = Distribution::of("x".into(), &Vec::from_iter(cells));
        assert_eq!(
            (found.range, found.bins, found.empty),
            (Some((-0.5, 2.5)), vec![0.5, 0.0, 0.25], 0.25)
        );
    }
}
