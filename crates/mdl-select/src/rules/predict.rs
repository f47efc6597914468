//! What a description says of rows.

use super::description::Description;
use super::feature::{Conjunction, Feature};
use super::loss::Loss;
use super::table::{Column, Values};
use crate::RowSet;

impl Description {
    /// What it says of each row of `columns`, under the `loss` that it was learned with: the
    /// probability of each class, or one amount.
    ///
    /// # Panics
    ///
    /// Unless the columns are equally long, and of the kinds that it was learned from.
    pub fn predict(&self, loss: &dyn Loss, columns: &[Column]) -> Vec<Vec<f64>> {
        let rows = columns.first().map_or(0, Column::rows);
        assert!(
            columns.iter().all(|column| column.rows() == rows),
            "the columns must be equally long"
        );
        let values: Vec<Values<'_>> = columns.iter().map(Column::values).collect();
        let cover = |when: &Conjunction| {
            let covers = when.literals().iter().map(|literal| literal.rows(&values));
            covers.fold(RowSet::full(rows), |all, cover| &all & &cover)
        };
        let Self::Scorecard(card) = self else {
            let mut predictions = vec![Vec::new(); rows];
            for (when, said) in self.verdicts(loss).iter().rev() {
                (cover(when).iter()).for_each(|row| predictions[row].clone_from(said));
            }
            return predictions;
        };
        let mut totals = vec![card.base.clone(); rows];
        for line in &card.lines {
            let always = Conjunction::default();
            for row in cover(line.feature.condition().unwrap_or(&always)).iter() {
                let units = units(&line.feature, &values, row);
                for &(score, points) in &line.points {
                    totals[row][score] += units * points;
                }
            }
        }
        let predict = |totals| prediction(loss, totals, card.blend);
        totals.into_iter().map(predict).collect()
    }

    /// The rules of a list, each with what it predicts. The last one always holds.
    pub(super) fn verdicts(&self, loss: &dyn Loss) -> Vec<(Conjunction, Vec<f64>)> {
        let always = Conjunction::default();
        match self {
            Self::List(list) => (list.rules.iter())
                .map(|rule| (rule.when.clone(), rule.probabilities.clone()))
                .chain([(always, list.otherwise.clone())])
                .collect(),
            Self::Segments(segments) => {
                let rules = segments.rules.iter().cloned().chain([always]);
                let amount = |&level: &f64| prediction(loss, vec![level], 0.0);
                rules.zip(segments.levels.iter().map(amount)).collect()
            }
            Self::Scorecard(_) => Vec::new(),
        }
    }
}

/// How many times a row gets the points of a feature whose condition holds.
fn units(feature: &Feature, values: &[Values<'_>], row: usize) -> f64 {
    let ramp = feature.ramp();
    ramp.map_or(1.0, |ramp| {
        ramp.units(values[ramp.attribute].of(row..row + 1).numbers()[0])
    })
}

fn prediction(loss: &dyn Loss, mut totals: Vec<f64>, blend: f64) -> Vec<f64> {
    (totals.iter_mut()).for_each(|total| *total /= loss.points_per_score());
    loss.to_prediction(&mut totals, blend);
    totals
}
