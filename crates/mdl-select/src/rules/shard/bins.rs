//! The bin that each row of a block has in each attribute.

use std::ops::Range;

use crate::RowSet;
use crate::rules::kernel;
use crate::rules::space::Binning;
use crate::rules::table::Values;
use crate::rules::tuning::{SPARSE_ATTRIBUTES, SPARSE_SHARE};

#[derive(Debug)]
pub(super) enum Bins {
    /// The bins of each row, side by side.
    Dense(Vec<u8>),
    /// Where nearly all rows are alike, as they are in lacking most words.
    Sparse(Sparse),
}

/// The cells that are not in the usual bin of their attribute. A histogram needs only those, since the
/// usual bin has whatever is left.
#[derive(Debug)]
pub(super) struct Sparse {
    /// The usual bin of each attribute.
    pub usual: Vec<u8>,
    /// For each row, the attributes that are in another bin, with that bin.
    pub rows: Vec<Vec<(u32, u8)>>,
}

impl Bins {
    pub fn new(binnings: &[Binning], values: &[Values<'_>], rows: Range<usize>) -> Self {
        let columns = columns(binnings, values, rows);
        Sparse::of(&columns).map_or_else(|| Self::Dense(by_row(&columns)), Self::Sparse)
    }
}

impl Sparse {
    /// Of these `columns` of bins, unless too many are unusual for it to save time.
    fn of(columns: &[Vec<u8>]) -> Option<Self> {
        let count = columns.get(SPARSE_ATTRIBUTES)?.len();
        let mut room = (SPARSE_SHARE * (count * columns.len()) as f64) as usize;
        let (mut usual, mut rows) = (Vec::new(), vec![Vec::new(); count]);
        for (attribute, bins) in (0..).zip(columns) {
            // A bin that most rows have is the median of a few.
            let mut some = Vec::from_iter(bins.iter().step_by(count / 32 + 1));
            some.sort_unstable();
            let own = **some.get(some.len() / 2)?;
            let others = RowSet::from_values(bins, |bin| bin != own);
            room = room.checked_sub(others.count())?;
            others
                .iter()
                .for_each(|row| rows[row].push((attribute, bins[row])));
            usual.push(own);
        }
        Some(Self { usual, rows })
    }
}

/// For each attribute, the bin of each of the `rows`.
pub(in crate::rules) fn columns(
    binnings: &[Binning],
    values: &[Values<'_>],
    rows: Range<usize>,
) -> Vec<Vec<u8>> {
    let column = |(binning, own): (&Binning, &Values<'_>)| match (binning, own.of(rows.clone())) {
        (Binning::Cuts(cuts), own) => bin_numbers(cuts, &own.numbers()),
        (&Binning::Levels(named), Values::Nominal { codes, levels }) => {
            let bin = |&code: &u32| {
                levels
                    .get(code as usize)
                    .map_or(0, |&level| 1 + level.min(named as u8))
            };
            codes.iter().map(bin).collect()
        }
        _ => panic!("a nominal attribute was given numbers"),
    };
    binnings.iter().zip(values).map(column).collect()
}

/// The bins of each row of some `columns`, side by side.
pub(in crate::rules) fn by_row(columns: &[Vec<u8>]) -> Vec<u8> {
    let mut bins = vec![0; columns.iter().map(Vec::len).sum()];
    for (row, bins) in bins.chunks_mut(columns.len().max(1)).enumerate() {
        bins.iter_mut()
            .zip(columns)
            .for_each(|(bin, column)| *bin = column[row]);
    }
    bins
}

kernel::dispatched! {
    /// Counting the cuts below each number has no branch to mispredict. Single precision is twice as
    /// quick, and can only miss a cut that is very near, so each count is checked afterwards.
    fn bin_numbers(cuts: &[f64], numbers: &[f64]) -> Vec<u8> {
        let origin = cuts.first().copied().unwrap_or(0.0);
        let (mut rough, mut exact) = (Vec::with_capacity(cuts.len()), [f64::INFINITY; 256]);
        for (&cut, exact) in cuts.iter().zip(&mut exact[1..]) {
            rough.push((cut - origin) as f32);
            *exact = cut;
        }
        let mut bins = vec![0; numbers.len()];
        for (chunk, bins) in numbers.chunks(32).zip(bins.chunks_mut(32)) {
            let (mut lanes, mut counts) = ([0.0; 32], [0u32; 32]);
            for ((lane, count), number) in lanes.iter_mut().zip(&mut counts).zip(chunk) {
                *lane = (number - origin) as f32;
                *count = u32::from(!number.is_nan());
            }
            for &cut in &rough {
                for lane in 0..32 {
                    counts[lane] += u32::from(lanes[lane] > cut);
                }
            }
            for ((bin, count), &number) in bins.iter_mut().zip(counts).zip(chunk) {
                *bin = count as u8;
                while number > exact[usize::from(*bin)] {
                    *bin += 1;
                }
            }
        }
        bins
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_binned_exactly_however_near_a_cut_it_lies() {
        let cuts = [-1e300, -0.1, 0.0, 0.3, 1e9, 1e9 + 1.0, 1e300];
        for cuts in [&cuts[..], &cuts[1..6], &[]] {
            let near = cuts
                .iter()
                .flat_map(|&cut: &f64| [cut.next_down(), cut, cut.next_up()]);
            let numbers = Vec::from_iter(near.chain([f64::NEG_INFINITY, f64::INFINITY]));
            let bin = |&number: &f64| 1 + cuts.iter().filter(|&&cut| cut < number).count() as u8;
            assert_eq!(
                bin_numbers(cuts, &numbers),
                Vec::from_iter(numbers.iter().map(bin))
            );
            assert_eq!(bin_numbers(cuts, &[f64::NAN]), [0]);
        }
    }
}
