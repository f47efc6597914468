//! A division of rows into groups.

use std::hash::Hash;

use foldhash::HashMap;

use crate::logic::{Categories, Values};

/// The group of each row. Groups are numbered from 0 without gaps.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::logic) struct Groups {
    pub of: Vec<u32>,
    pub sizes: Vec<u32>,
}

impl Groups {
    /// The rows with equal `keys`, numbered as they first appear. A row without a key is alone.
    pub fn by<K: Hash + Eq>(keys: impl Iterator<Item = Option<K>>) -> Self {
        let (mut known, mut sizes) = (HashMap::default(), Vec::new());
        let group = |key: Option<K>| {
            let fresh = sizes.len() as u32;
            let group = key.map_or(fresh, |key| *known.entry(key).or_insert(fresh));
            if group == fresh {
                sizes.push(0);
            }
            sizes[group as usize] += 1;
            group
        };
        let of = keys.map(group).collect();
        Self { of, sizes }
    }

    /// The rows with equal `numbers`, numbered in rising order. Those with NaN come first.
    pub fn ranking(numbers: impl Iterator<Item = f64>) -> Self {
        let mut sorted: Vec<(u64, u32)> = numbers.map(sortable).zip(0..).collect();
        sorted.sort_unstable_by_key(|&(number, _)| number);
        let (mut of, mut sizes) = (vec![0; sorted.len()], Vec::new());
        for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
            for &(_, row) in equal {
                of[row as usize] = sizes.len() as u32;
            }
            sizes.push(equal.len() as u32);
        }
        Self { of, sizes }
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    pub fn rows(&self) -> usize {
        self.of.len()
    }

    /// The ordered pairs of different rows that are in one group.
    pub fn pairs(&self) -> f64 {
        let sizes = self.sizes.iter().map(|&size| f64::from(size));
        sizes.map(|size| size * (size - 1.0)).sum()
    }

    /// Whether `other` puts the same rows together.
    pub fn is_same_division(&self, other: &Self) -> bool {
        self.count() == other.count() && self.split_by(other).count() == self.count()
    }

    /// The rows that are together both here and in `other`.
    pub fn split_by(&self, other: &Self) -> Self {
        Self::by(self.of.iter().zip(&other.of).map(Some))
    }

    /// The same groups, except that the rows of one with more than `most` stand alone.
    pub fn at_most(&self, most: usize) -> Self {
        let is_small = |group: &&u32| self.sizes[**group as usize] as usize <= most;
        Self::by(self.of.iter().map(|group| Some(group).filter(is_small)))
    }

    /// Consecutive groups joined into about `count` stretches of equal size, in the same order.
    pub fn stretches(&self, count: usize) -> Self {
        let (mut before, mut last, mut sizes) = (0, None, Vec::new());
        let stretch = |&size: &u32| {
            let place = Some(before * count / self.rows());
            if std::mem::replace(&mut last, place) != place {
                sizes.push(0);
            }
            let stretch = sizes.len() - 1;
            sizes[stretch] += size;
            before += size as usize;
            stretch as u32
        };
        let stretches: Vec<u32> = self.sizes.iter().map(stretch).collect();
        let of = self.of.iter().map(|&group| stretches[group as usize]);
        Self {
            of: of.collect(),
            sizes,
        }
    }

    /// Whether nearly every group's rows follow one another in the table.
    pub fn come_together(&self) -> bool {
        let joins = self.of.windows(2).filter(|two| two[0] == two[1]).count();
        joins * 10 >= (self.rows() - self.count()) * 9
    }

    /// All rows by group, in a fixed random order within each.
    pub fn members(&self) -> Vec<u32> {
        let mut rows: Vec<u32> = (0..self.rows() as u32).collect();
        rows.sort_by_cached_key(|&row| {
            u64::from(self.of[row as usize]) << 32 | scramble(row.into()) >> 32
        });
        rows
    }
}

/// A value that is equal for equal cells of one column, and `None` for an empty cell.
pub(super) fn cell_key(values: &Values, row: usize) -> Option<u64> {
    match values {
        Values::Numeric(numbers) => Some(sortable(numbers[row])).filter(|&key| key != 0),
        Values::Categorical(texts) => {
            Some(texts.codes[row].into()).filter(|&code| code != u64::from(Categories::MISSING))
        }
    }
}

/// An integer that sorts as the number does. NaN is 0, and both zeros are the same.
fn sortable(number: f64) -> u64 {
    let bits = (number + 0.0).to_bits();
    match number {
        _ if number.is_nan() => 0,
        ..0.0 => !bits,
        _ => bits | 1 << 63,
    }
}

/// The output function of SplitMix64: one to one, and the same on every platform.
pub(in crate::logic) fn scramble(seed: u64) -> u64 {
    let z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

/// Whether a `row` is among a fixed random `share` of all rows.
pub(in crate::logic) fn is_within_share(row: impl Into<u64>, share: f64) -> bool {
    scramble(row.into()) as f64 <= share * u64::MAX as f64
}
