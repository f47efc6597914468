//! A scorecard's points for 64 rows at once.

use std::iter::zip;
use std::ops::Range;

use multiversion::multiversion;

use super::cells::{Cells, EMPTY, Named};
use super::mask::{WORD, bits, ones};
use crate::logic::model::points_of;
use crate::logic::{Curve, Points, Shape};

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
    Curves(usize, &'a Shape),
}

impl<'a> Scoring<'a> {
    pub fn new(shape: &'a Shape, named: &[Named<'_>], totals: usize) -> Self {
        let (column, others) = match shape {
            Shape::Fixed(points) => return Self::Fixed(points),
            Shape::Curves { column, .. } => return Self::Curves(*column, shape),
            Shape::Categories { column, others, .. } => (*column, others),
        };
        let mut places = vec![others; named[column].places()];
        places[EMPTY] = shape.empty();
        for (texts, points) in shape.groups() {
            (texts.iter()).for_each(|text| places[named[column].place(text)] = points);
        }
        match totals {
            1 => Self::Single(column, places.iter().map(|it| points_of(it, 0)).collect()),
            _ => Self::Lookup(column, places),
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
            Self::Curves(column, shape) => {
                let numbers = &columns[column].numbers[rows.clone()];
                let blank = blanks(numbers);
                let mut fired = add_fixed(shape.empty(), gate & blank, totals);
                for (total, curve) in shape.curves() {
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
    // Counting is quicker than gathering bits, and most columns have no empty cell.
    match numbers.iter().filter(|number| number.is_nan()).count() {
        0 => 0,
        _ => bits(numbers, |number| number.is_nan()),
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn points_on(curve: &Curve, numbers: &[f64]) -> Sums {
    let mut points = [curve.first(); WORD];
    for ramp in curve.ramps() {
        let is_step = ramp.is_step();
        for (points, &number) in zip(&mut points, numbers) {
            *points += ramp.gain(is_step, number);
        }
    }
    if let Some(slope) = curve.slope() {
        zip(&mut points, numbers).for_each(|(points, &number)| *points += slope.at(number));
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
    zip(sums, &gains).for_each(|(sum, gain)| *sum += gain);
    if TELL {
        bits(&gains, |&it| it != 0.0)
    } else {
        0
    }
}
