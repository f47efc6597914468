//! The bins of a wide table in which nearly all rows are alike, as they are in lacking most words.

use crate::rules::feature::MAX_LEVELS;
use crate::rules::tuning::{SPARSE_ATTRIBUTES, SPARSE_SHARE};

/// The cells that are not in the commonest bin of their attribute. A histogram needs only those:
/// the commonest bin has whatever is left.
#[derive(Debug)]
pub(super) struct Sparse {
    /// The commonest bin of each attribute.
    pub usual: Vec<u8>,
    /// Row after row, the attributes that are in another bin, with that bin.
    cells: Vec<(u32, u8)>,
    /// Where each row starts among those, and where the last ends.
    starts: Vec<usize>,
}

impl Sparse {
    /// Of `bins` in rows of this `width`, unless too many are unusual for it to save time.
    pub fn of(bins: &[u8], width: usize) -> Option<Self> {
        if width < SPARSE_ATTRIBUTES {
            return None;
        }
        let mut counts = vec![[0_usize; MAX_LEVELS + 2]; width];
        for row in bins.chunks(width) {
            (counts.iter_mut().zip(row)).for_each(|(counts, &bin)| counts[usize::from(bin)] += 1);
        }
        let commonest = |counts: &[usize; _]| (0..).zip(*counts).max_by_key(|bin| bin.1);
        let (usual, rows): (Vec<u8>, Vec<usize>) = counts.iter().filter_map(commonest).unzip();
        if (bins.len() - rows.iter().sum::<usize>()) as f64 > SPARSE_SHARE * bins.len() as f64 {
            return None;
        }
        let (mut cells, mut starts) = (Vec::new(), vec![0]);
        for row in bins.chunks(width) {
            let all = (0..).zip(row.iter().copied());
            cells.extend(all.filter(|&(attribute, bin)| bin != usual[attribute as usize]));
            starts.push(cells.len());
        }
        Some(Self {
            usual,
            cells,
            starts,
        })
    }

    /// The attributes of a row that are not in their commonest bin, each with its bin.
    pub fn row(&self, row: usize) -> &[(u32, u8)] {
        &self.cells[self.starts[row]..self.starts[row + 1]]
    }
}
