//! The past of a series, in a few straight pieces.
//!
//! The piece whose split saves most is split, for as long as that pays (binary segmentation). Pieces
//! that nearly meet are joined at a corner, and the others by a step.

use std::ops::Range;

use super::regression::{hat, least_squares};
use super::series::{Series, run_length};
use super::tuning::{PIECE_PRICE, SHORTEST_PIECE, STEP_ERRORS};
use crate::logic::data::statistics::variance;

/// Running sums of 1, t, v, t², tv and v², from which any stretch's line follows at once.
struct Sums(Vec<[f64; 6]>);

impl Sums {
    fn of(times: &[f64], values: &[f64]) -> Self {
        let mut sums = vec![[0.0; 6]];
        for (&t, &v) in times.iter().zip(values) {
            let (last, own) = (sums[sums.len() - 1], [1.0, t, v, t * t, t * v, v * v]);
            sums.push(std::array::from_fn(|at| last[at] + own[at]));
        }
        Self(sums)
    }

    /// The intercept and the slope of a `piece`, and its sum of squared errors.
    fn line(&self, piece: &Range<usize>) -> [f64; 3] {
        let [n, t, v, tt, tv, vv] =
            std::array::from_fn(|at| self.0[piece.end][at] - self.0[piece.start][at]);
        let (spread, together) = ((tt - t * t / n).max(1e-12), tv - t * v / n);
        let slope = together / spread;
        [
            (v - slope * t) / n,
            slope,
            vv - v * v / n - slope * together,
        ]
    }

    fn at(&self, piece: &Range<usize>, time: f64) -> f64 {
        let [intercept, slope, _] = self.line(piece);
        intercept + slope * time
    }
}

/// The corners of at `most` so many pieces that follow a `series`, each a time and a value. The two
/// corners of a step lie at neighbouring floats.
pub(super) fn corners(series: &Series, most: usize) -> Vec<(f64, f64)> {
    let (count, first) = (series.len(), series.values[0]);
    let times = series.shares();
    let values: Vec<f64> = series.values.iter().map(|value| value - first).collect();
    let sums = Sums::of(&times, &values);
    let errors = |pieces: &[Range<usize>]| -> Vec<f64> {
        let places = pieces
            .iter()
            .flat_map(|piece| piece.clone().map(move |at| (piece, at)));
        places
            .map(|(piece, at)| values[at] - sums.at(piece, times[at]))
            .collect()
    };
    let shortest = ((SHORTEST_PIECE * count as f64) as usize).max(6);
    // Rounding errors of an exact line are no reason to split it.
    let least_noise = 1e-9 * variance(&values);
    let mut pieces = Vec::from([0..count; 1]);
    while pieces.len() < most {
        let cuts = pieces.iter().enumerate().flat_map(|(place, piece)| {
            let (sums, whole) = (&sums, sums.line(piece)[2]);
            let saved = move |cut| {
                whole - sums.line(&(piece.start..cut))[2] - sums.line(&(cut..piece.end))[2]
            };
            (piece.start + shortest..=piece.end.saturating_sub(shortest))
                .map(move |cut| (saved(cut), place, cut))
        });
        let Some((saved, place, cut)) = cuts.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        let mut finer = pieces.clone();
        finer.splice(
            place..=place,
            [pieces[place].start..cut, cut..pieces[place].end],
        );
        let left = errors(&finer);
        let noise = (variance(&left) * run_length(&left)).max(least_noise);
        if saved <= PIECE_PRICE * (count as f64).ln() * noise {
            break;
        }
        pieces = finer;
    }
    let (mut knots, deviation) = (vec![series.times[0]], variance(&errors(&pieces)).sqrt());
    for two in pieces.windows(2) {
        let (cut, before) = (two[1].start, series.times[two[1].start - 1]);
        knots.push(before);
        // Lines that cross between the two moments meet at a corner.
        let [early, late] =
            [cut - 1, cut].map(|at| sums.at(&two[1], times[at]) - sums.at(&two[0], times[at]));
        if early * late > 0.0 && early.abs().min(late.abs()) > STEP_ERRORS * deviation {
            knots.push(before.next_up());
        }
    }
    knots.push(series.last_time());
    let rows = series.times.iter().map(|&time| hat(&knots, time).to_vec());
    let heights = least_squares(rows.zip(values), &vec![0.0; knots.len()]);
    knots
        .into_iter()
        .zip(heights)
        .map(|(knot, height)| (knot, first + height))
        .collect()
}
