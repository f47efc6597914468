//! How many of the rows that were learned from each entry of a scorecard has, and how they fared.

use serde::{Deserialize, Serialize};

use super::tuning::{MOST_ENTRIES, QUARTILE_ROWS};
use crate::logic::data::statistics::{quantile, sorted};
use crate::logic::learn::search::LearnError;
use crate::logic::model::{power_below, to_step};
use crate::logic::{Dataset, Formula, Model, Shape, Term, Test};

/// The rows of one entry. A straight line has one for each quarter of its rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryRecord {
    /// The line of the card, from 1.
    pub line: usize,
    /// The rows, as a test.
    pub entry: String,
    /// How many there are.
    pub rows: u64,
    /// The share of them that have the event, or their mean amount.
    pub observed: f64,
    /// Their mean points on this line, as points are printed.
    pub points: f64,
}

impl EntryRecord {
    /// Those of a card of one total. `event` is the class whose share is observed.
    pub(super) fn all(
        model: &Model,
        dataset: &Dataset,
        event: usize,
    ) -> Result<Vec<Self>, LearnError> {
        let Some(card) = model.scorecard().filter(|card| card.start().len() == 1) else {
            return Ok(Vec::new());
        };
        let (table, labels) = (dataset.table(), dataset.labels());
        let (mut lines, mut terms) = (Vec::new(), Vec::new());
        for (line, term) in card
            .terms
            .iter()
            .enumerate()
            .filter(|own| !own.1.is_start())
        {
            for test in tests(term, model, dataset)? {
                let when =
                    Formula::And(term.when.iter().cloned().chain(test).collect()).simplified();
                terms.push(Term {
                    when: Some(when),
                    shape: Shape::Fixed(vec![(0, 1.0)]),
                });
                lines.push(line);
            }
        }
        let mut conditions: usize = card.terms.iter().map(Term::conditions).sum();
        terms.truncate(MOST_ENTRIES);
        terms.retain(|term| {
            conditions += term.conditions();
            conditions <= Model::MAX_CONDITIONS
        });
        // The tests follow the card's own lines, so that the table is read once for both.
        let mut longer = card.clone();
        longer.terms.extend_from_slice(&terms);
        longer.averages.clear();
        let both = model.clone().with_body(longer.into())?;
        let (bound, output) = (both.bind(table)?, model.output());
        let points_of = |line| bound.line_points(line, 0..table.rows()).swap_remove(0);
        let label = |row: usize| {
            let (class, _) = labels.of(row)?;
            Some(
                labels
                    .amounts()
                    .map_or(f64::from(class == event), |amounts| amounts[row]),
            )
        };
        let labels = Vec::from_iter((0..table.rows()).map(label));
        let (mut records, mut points) = (Vec::new(), Vec::new());
        for (index, &line) in lines.iter().enumerate().take(terms.len()) {
            if index == 0 || lines[index - 1] != line {
                points = points_of(line);
            }
            let (test, mut rows, mut sums) = (card.terms.len() + index, 0.0, [0.0; 2]);
            for ((holds, label), points) in points_of(test).iter().zip(&labels).zip(&points) {
                if let Some(label) = label {
                    (rows, sums) = (
                        rows + holds,
                        [sums[0] + holds * label, sums[1] + holds * points],
                    );
                }
            }
            records.extend((rows > 0.0).then(|| Self {
                line: line + 1,
                entry: both.rule_text(test),
                rows: rows as u64,
                observed: sums[0] / rows,
                points: output.shown(output.rounded(sums[1] / rows)),
            }));
        }
        Ok(records)
    }
}

/// The tests that part the rows of a line. One that reads no column has a single part.
fn tests(
    term: &Term,
    model: &Model,
    dataset: &Dataset,
) -> Result<Vec<Option<Formula>>, LearnError> {
    let Some(column) = term.shape.column() else {
        return Ok(vec![None]);
    };
    let is = |test| Formula::is(column, test);
    let mut tests = vec![];
    match &term.shape {
        Shape::Categories { groups, .. } => {
            tests.extend(groups.iter().map(|group| is(Test::In(group.0.clone()))));
            let named = tests.iter().cloned().chain([is(Test::Missing)]);
            tests.push(!Formula::Or(named.collect()));
        }
        Shape::Curves { curves, .. } => {
            let mut cuts = Vec::from_iter(
                curves
                    .iter()
                    .flat_map(|own| own.1.corners())
                    .map(|corner| corner.0),
            );
            cuts.dedup_by(|next, last| *next == last.next_up());
            if cuts.is_empty() {
                cuts = quartiles(model, dataset, column)?;
            }
            for place in 0..=cuts.len() {
                let above = place
                    .checked_sub(1)
                    .map(|before| is(Test::Above(cuts[before])));
                tests.push(Formula::And(
                    above
                        .into_iter()
                        .chain(cuts.get(place).map(|&cut| is(Test::AtMost(cut))))
                        .collect(),
                ));
            }
        }
        Shape::Fixed(_) => {}
    }
    Ok(tests
        .into_iter()
        .chain([is(Test::Missing)])
        .map(Some)
        .collect())
}

/// Round numbers near the quartiles of a column.
fn quartiles(model: &Model, dataset: &Dataset, column: usize) -> Result<Vec<f64>, LearnError> {
    let values = dataset.table().read(&model.fields()[column])?;
    let all = values.numbers().unwrap_or_default();
    let sample = all.iter().step_by(all.len().div_ceil(QUARTILE_ROWS).max(1));
    let numbers = sorted(sample.filter(|number| !number.is_nan()));
    let (Some(least), Some(most)) = (numbers.first(), numbers.last()) else {
        return Ok(Vec::new());
    };
    let [low, middle, high] = [0.25, 0.5, 0.75].map(|share| quantile(&numbers, share));
    let width = if high > low {
        high - low
    } else {
        (most - least).max(1e-9)
    };
    let step = power_below(width / 5.0);
    let mut cuts = Vec::from([low, middle, high].map(|cut| to_step(cut, step)));
    cuts.dedup();
    Ok(cuts)
}
