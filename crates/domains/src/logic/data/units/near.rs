//! Copies of a row that differ a little, as a join, oversampling or added noise makes them.
//!
//! A row has copies if a few other rows are much nearer to it than all the rest are.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::groups::{Groups, cell_key, scramble};
use super::ranked::Ranked;
use super::tuning::{
    COPIED_PROBES, MOST_COPIES, NEAR_COLUMNS, PROBES, RECENT_ORIGINALS, largest_unit,
};
use crate::logic::data::statistics::finite;
use crate::logic::{Table, Values};

/// The rows that are within `radius` of one another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Nearness {
    /// Columns, each with the difference that counts as much as two different texts. It is 0 where
    /// any difference does. The column with the most different values is the first.
    scales: Vec<(String, f64)>,
    radius: f32,
}

impl Nearness {
    pub fn find(table: &Table, columns: &[Ranked<'_>]) -> Option<Self> {
        let varies = |column: &&Ranked<'_>| column.values.count() > 1 && !column.labels_the_rows();
        let mut varying: Vec<&Ranked<'_>> = columns.iter().filter(varies).collect();
        varying.sort_by_key(|it| (it.numbers().is_none(), Reverse(it.values.count())));
        varying.truncate(NEAR_COLUMNS);
        if varying.len() < 2 {
            return None;
        }
        let scales = varying.iter().map(|it| (it.name(), spread(it))).collect();
        let mut nearness = Self {
            scales,
            radius: 0.0,
        };
        let coordinates = nearness.coordinates(table);
        // By chance, the next row is this many times as far as the last in one case of 256.
        let gap = 256f32.powf(1.0 / varying.len().min(4) as f32);
        let (mut neighbourhoods, mut radii) = (Vec::new(), Vec::new());
        for probe in 0..PROBES {
            // Most tables have no copies, and the first probes show it.
            if probe == PROBES / 4 && radii.is_empty() {
                return None;
            }
            let nearest = nearest(&coordinates, scramble(probe as u64) as usize % table.rows());
            radii.extend(radius_of_copies(&nearest, gap));
            neighbourhoods.push(nearest);
        }
        radii.sort_by(f32::total_cmp);
        let radius = *radii.get(radii.len() / 2)?;
        // A gap around a few unusual rows is no sign, if the usual ones have others at any distance.
        let is_parted = |nearest: &&Vec<f32>| {
            let next = nearest.iter().find(|&&distance| distance > radius);
            next.is_some_and(|&next| next > radius * gap.sqrt().sqrt())
        };
        let parted = neighbourhoods.iter().filter(is_parted).count();
        nearness.radius = radius;
        (radii.len() >= COPIED_PROBES && parted * 6 >= PROBES * 5).then_some(nearness)
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.scales.iter().map(|(name, _)| name.as_str())
    }

    /// Each row joins the first row that is near it, among the recent ones in the first column.
    pub fn groups(&self, table: &Table) -> Groups {
        let coordinates = self.coordinates(table);
        let mut rows: Vec<usize> = (0..table.rows()).collect();
        rows.sort_by(|&a, &b| {
            let mut orders = coordinates.iter().map(|all| all[a].total_cmp(&all[b]));
            orders.find(|order| order.is_ne()).unwrap_or(a.cmp(&b))
        });
        let (mut originals, mut of) = (Vec::<usize>::new(), vec![0; rows.len()]);
        for row in rows {
            let apart = |all: &Vec<f32>, other: usize| difference(all[row], all[other]);
            let is_near = |&other: &usize| {
                let mut left = self.radius;
                coordinates.iter().all(|all| {
                    left -= apart(all, other);
                    left >= 0.0
                })
            };
            let recent = originals.iter().rev().take(RECENT_ORIGINALS).copied();
            let mut recent =
                recent.take_while(|&other| apart(&coordinates[0], other) <= self.radius);
            of[row] = recent.find(is_near).unwrap_or_else(|| {
                originals.push(row);
                row
            });
        }
        Groups::by(of.into_iter().map(Some))
    }

    fn coordinates(&self, table: &Table) -> Vec<Vec<f32>> {
        let column = |(name, scale): &(String, f64)| {
            let values = table.named(name)?;
            Some(match values {
                Values::Numeric(numbers) if *scale > 0.0 => {
                    let origin = finite(numbers).next().unwrap_or(0.0);
                    let scaled = numbers.iter().map(|it| ((it - origin) / scale) as f32);
                    Vec::from_iter(scaled.map(|it| if it.is_finite() { it } else { f32::MIN }))
                }
                _ => {
                    let cells =
                        Groups::by((0..table.rows()).map(|row| Some(cell_key(values, row))));
                    cells.of.into_iter().map(|value| value as f32).collect()
                }
            })
        };
        self.scales.iter().filter_map(column).collect()
    }
}

fn difference(a: f32, b: f32) -> f32 {
    (a - b).abs().min(1.0)
}

/// The distance between the quartiles of a column's different numbers.
fn spread(column: &Ranked<'_>) -> f64 {
    let Some(numbers) = column.numbers() else {
        return 0.0;
    };
    let quartile = |quarters: usize| {
        let rank = (column.values.count() * quarters / 4) as u32;
        let row = column.values.of.iter().position(|&value| value == rank);
        row.map_or(0.0, |row| numbers[row])
    };
    Some(quartile(3) - quartile(1))
        .filter(|spread| spread.is_finite())
        .unwrap_or(0.0)
}

/// The distances from `row` to as many rows as may be its copies and to one more, the least first.
fn nearest(coordinates: &[Vec<f32>], row: usize) -> Vec<f32> {
    let mut distances = vec![0.0; coordinates[0].len()];
    for all in coordinates {
        let own = all[row];
        for (distance, &other) in distances.iter_mut().zip(all) {
            *distance += difference(own, other);
        }
    }
    distances.swap_remove(row);
    let most = MOST_COPIES.min(largest_unit(distances.len()));
    distances.select_nth_unstable_by(most, f32::total_cmp);
    distances[..most].sort_by(f32::total_cmp);
    distances[..=most].to_vec()
}

/// A distance that a row's copies are within and other rows are beyond, if it has copies.
fn radius_of_copies(nearest: &[f32], gap: f32) -> Option<f32> {
    // Where values are few, independent rows are equal too, and others differ in a cell or two.
    let is_gap = |two: &&[f32]| two[1] > if two[0] == 0.0 { 2.0 } else { gap * two[0] };
    let [inner, outer] = *nearest.windows(2).rfind(is_gap)?.first_chunk()?;
    Some((inner * outer).sqrt().max(outer / gap / 2.0))
}
