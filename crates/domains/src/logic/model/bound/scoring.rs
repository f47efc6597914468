//! A scorecard's points for 64 rows at once.

use std::ops::Range;

use multiversion::multiversion;

use super::cells::{Cells, EMPTY, Named};
use super::mask::{WORD, bits, ones};
use crate::logic::model::card::{Points, Shape, points_of};
use crate::logic::model::curve::Curve;

/// One total, for each of 64 rows.
pub(super) type Sums = [f64; WORD];

/// A [`Shape`] whose texts have become places among those that are named.
#[derive(Debug)]
pub(super) enum Scoring<'a> {
    Fixed(&'a Points),
    /// For each place, its points for the card's only total.
    Single(usize, Vec<f64>),
    /// For each place, its points.
    Lookup(usize, Vec<&'a Points>),
    Curves(usize, &'a [(usize, Curve)], &'a Points),
}

impl<'a> Scoring<'a> {
    pub fn new(shape: &'a Shape, named: &[Named<'_>], totals: usize) -> Self {
        match shape {
            Shape::Fixed(points) => Self::Fixed(points),
            Shape::Curves {
                column,
                curves,
                empty,
            } => Self::Curves(*column, curves, empty),
            Shape::Categories {
                column,
                groups,
                others,
                empty,
            } => {
                let named = &named[*column];
                let mut places = vec![others; named.places()];
                places[EMPTY] = empty;
                for (texts, points) in groups {
                    texts
                        .iter()
                        .for_each(|text| places[named.place(text)] = points);
                }
                if totals > 1 {
                    return Self::Lookup(*column, places);
                }
                Self::Single(*column, places.iter().map(|p| points_of(p, 0)).collect())
            }
        }
    }

    /// Adds its points for those of the `rows` that have a bit in `gate`, which has none past the
    /// last row. If `TELL`, it gives a bit for each row that got any points.
    #[inline]
    pub fn add<const TELL: bool>(
        &self,
        columns: &[Cells<'_>],
        rows: &Range<usize>,
        gate: u64,
        totals: &mut [Sums],
    ) -> u64 {
        match *self {
            Self::Fixed(points) => add_fixed(points, gate, totals),
            Self::Lookup(column, ref places) => {
                let cells = &columns[column];
                let points = |row: usize| places[cells.place(cells.codes[rows.start + row])];
                ones(gate).fold(0, |fired, row| {
                    fired | add_fixed(points(row), 1 << row, totals)
                })
            }
            Self::Single(column, ref places) => {
                let (cells, mut gains) = (&columns[column], [0.0; WORD]);
                for (gain, &code) in gains.iter_mut().zip(&cells.codes[rows.clone()]) {
                    *gain = places[cells.place(code)];
                }
                add_gains::<TELL>(gains, gate, &mut totals[0])
            }
            Self::Curves(column, curves, empty) => {
                let numbers = &columns[column].numbers[rows.clone()];
                let blank = blanks(numbers);
                let mut fired = add_fixed(empty, gate & blank, totals);
                for (total, curve) in curves {
                    let gains = points_on(curve, numbers);
                    fired |= add_gains::<TELL>(gains, gate & !blank, &mut totals[*total]);
                }
                fired
            }
        }
    }
}

/// A bit for each of at most 64 `numbers`, set where it is empty.
#[multiversion(targets("x86_64+avx2"))]
fn blanks(numbers: &[f64]) -> u64 {
    let mut count = 0;
    for number in numbers {
        count += u64::from(number.is_nan());
    }
    if count == 0 {
        0
    } else {
        bits(numbers, |number| number.is_nan())
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn points_on(curve: &Curve, numbers: &[f64]) -> Sums {
    let mut points = [curve.first(); WORD];
    for ramp in curve.ramps() {
        ramp.add_to(&mut points, numbers);
    }
    if let Some(slope) = curve.slope() {
        (points.iter_mut().zip(numbers)).for_each(|(points, &number)| *points += slope.at(number));
    }
    points
}

#[inline]
fn add_fixed(points: &Points, gate: u64, totals: &mut [Sums]) -> u64 {
    let mut fired = 0;
    for &(total, points) in points.iter().filter(|(_, points)| *points != 0.0) {
        ones(gate).for_each(|row| totals[total][row] += points);
        fired = gate;
    }
    fired
}

#[inline]
fn add_gains<const TELL: bool>(mut gains: Sums, gate: u64, sums: &mut Sums) -> u64 {
    ones(!gate).for_each(|row| gains[row] = 0.0);
    sums.iter_mut()
        .zip(&gains)
        .for_each(|(sum, gain)| *sum += gain);
    if TELL {
        bits(&gains, |&gain| gain != 0.0)
    } else {
        0
    }
}
