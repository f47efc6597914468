//! Formulas that answer for 64 rows at once, with a bit for each.

use std::ops::Range;

use super::cells::{Cells, EMPTY, Named};
use crate::logic::{Field, Formula, Kind, Test};

/// The rows in one mask.
pub(in crate::logic) const WORD: usize = u64::BITS as usize;

/// With more places than this, a table of them for each test could take too much memory.
const MOST_PLACES: usize = 4096;

/// A formula whose texts have become places among those that are named.
#[derive(Debug)]
pub(super) enum Mask {
    Above(usize, f64),
    AtMost(usize, f64),
    NoNumber(usize),
    /// A field, and for each place whether it passes.
    In(usize, Vec<bool>),
    /// A field that has too many places for that, and those that pass, in order.
    Among(usize, Vec<usize>),
    /// A field, and the place of a phrase.
    Has(usize, usize),
    Not(Box<Mask>),
    And(Vec<Mask>),
    Or(Vec<Mask>),
}

impl Mask {
    pub fn new(formula: &Formula, fields: &[Field], named: &[Named<'_>]) -> Self {
        let each = |parts: &[Formula]| parts.iter().map(|p| Self::new(p, fields, named)).collect();
        match *formula {
            Formula::Not(ref part) => Self::Not(Box::new(Self::new(part, fields, named))),
            Formula::And(ref parts) => Self::And(each(parts)),
            Formula::Or(ref parts) => Self::Or(each(parts)),
            Formula::Is { column, ref test } => {
                let named = &named[column];
                let mut places = match test {
                    Test::Above(cut) => return Self::Above(column, *cut),
                    Test::AtMost(cut) => return Self::AtMost(column, *cut),
                    Test::Missing if fields[column].kind == Kind::Numeric => {
                        return Self::NoNumber(column);
                    }
                    Test::Has(phrase) => return Self::Has(column, named.place(phrase)),
                    Test::Missing => vec![EMPTY],
                    Test::In(texts) => texts.iter().map(|text| named.place(text)).collect(),
                };
                if named.places() > MOST_PLACES {
                    places.sort_unstable();
                    return Self::Among(column, places);
                }
                let mut passes = vec![false; named.places()];
                places.into_iter().for_each(|place| passes[place] = true);
                Self::In(column, passes)
            }
        }
    }

    /// A bit for each of at most 64 rows. Those past the last row are arbitrary.
    pub fn of(&self, columns: &[Cells<'_>], rows: &Range<usize>) -> u64 {
        let numbers = |column: usize| &columns[column].numbers[rows.clone()];
        let codes = |column: usize| &columns[column].codes[rows.clone()];
        let places = |column: usize| {
            let cells = &columns[column];
            codes(column).iter().map(|&code| cells.place(code))
        };
        match *self {
            Self::Above(column, cut) => bits(numbers(column), |&number| number > cut),
            Self::AtMost(column, cut) => bits(numbers(column), |&number| number <= cut),
            Self::NoNumber(column) => bits(numbers(column), |number| number.is_nan()),
            Self::In(column, ref passes) => bits(places(column), |place| passes[place]),
            Self::Among(column, ref own) => {
                bits(places(column), |it| own.binary_search(&it).is_ok())
            }
            Self::Has(column, place) => bits(codes(column), |&it| columns[column].has(it, place)),
            Self::Not(ref part) => !part.of(columns, rows),
            Self::And(ref parts) => parts.iter().fold(u64::MAX, |mask, part| match mask {
                0 => 0,
                _ => mask & part.of(columns, rows),
            }),
            Self::Or(ref parts) => parts.iter().fold(0, |mask, it| mask | it.of(columns, rows)),
        }
    }
}

/// A bit for each of at most 64 cells, set where it `passes`.
#[inline]
pub(in crate::logic) fn bits<T>(
    cells: impl IntoIterator<Item = T>,
    passes: impl Fn(T) -> bool,
) -> u64 {
    /// Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    // A byte for each cell lets the comparisons run side by side.
    let mut bytes = [0; WORD];
    for (byte, cell) in bytes.iter_mut().zip(cells) {
        *byte = u8::from(passes(cell));
    }
    let packed = |&eight: &[u8; 8]| u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56;
    (bytes.as_chunks().0.iter()).rfold(0, |mask, eight| mask << 8 | packed(eight))
}

/// The places of the bits that are set.
#[inline]
pub(super) fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(place)
    })
}
