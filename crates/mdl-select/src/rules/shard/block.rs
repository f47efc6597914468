//! One block of binned rows.

use std::ops::Range;

use super::features::Reader;
use super::sparse::Sparse;
use crate::RowSet;
use crate::rules::card::Card;
use crate::rules::feature::Conjunction;
use crate::rules::kernel;
use crate::rules::loss::{Label, Labels, Likelihood, Loss};
use crate::rules::question::{Coverage, CoverageSums};
use crate::rules::space::Binning;
use crate::rules::table::{Part, Values};

/// Vectors over its rows are padded to whole lanes. Padding, like a row with no label, weighs 0.
#[derive(Debug)]
pub(super) struct Block {
    /// The bins of each row, side by side.
    pub bins: Vec<u8>,
    /// The same, if most are the same in most rows.
    pub sparse: Option<Sparse>,
    pub labels: Box<dyn Labels>,
    pub weights: Vec<f32>,
    /// What the loss makes of the scores under the current card.
    pub predictions: Vec<f32>,
    pub reader: Reader,
}

impl Block {
    pub fn new(
        binnings: &[Binning],
        loss: &dyn Loss,
        part: Part<'_>,
        rows: Range<usize>,
        cache_bytes: usize,
    ) -> Self {
        let padded = kernel::padded(rows.len());
        let mut labels = vec![Label::NONE; padded];
        for row in rows.clone().filter(|&row| part.rows.contains(row)) {
            labels[row - rows.start] = (part.label)(row);
        }
        let weights: Vec<f32> = labels.iter().map(|label| label.weight).collect();
        let bins = bins_by_row(binnings, part.values, rows.clone());
        let labelled = RowSet::from_values(&weights[..rows.len()], |weight| weight > 0.0);
        Self {
            sparse: Sparse::of(&bins, binnings.len()),
            bins,
            labels: loss.labels(&labels, rows.len()),
            weights,
            predictions: Vec::new(),
            reader: Reader::new(rows, labelled, cache_bytes),
        }
    }

    /// A zero for each padded row.
    pub fn scratch(&self) -> Vec<f32> {
        vec![0.0; self.weights.len()]
    }

    /// Works out the predictions of `card`, which gives each row this many `scores`.
    pub fn apply(&mut self, card: &Card, scores: usize, values: &[Values<'_>]) {
        let rows = self.weights.len();
        let readings = self.reader.read_all(&card.features, values);
        self.predictions.clear();
        self.predictions.resize(rows * scores, 0.0);
        for (slot, weight) in card.entries() {
            let score = &mut self.predictions[slot.score * rows..][..rows];
            readings[slot.feature].add_to(weight as f32, score);
        }
        self.labels.predict(&mut self.predictions);
    }

    /// Under `card`, which must be the last that was applied.
    pub fn likelihood(&self, card: &Card) -> Box<dyn Likelihood + '_> {
        self.labels.likelihood(&self.predictions, &card.noise)
    }

    pub fn tally(&mut self, asked: &Coverage, values: &[Values<'_>]) -> CoverageSums {
        let mut rest = self.reader.labelled.clone();
        let take = |when: &Conjunction| {
            let cover = self.reader.cover(when, values);
            let statistics = self.labels.statistics(&cover, &rest);
            rest -= &cover;
            statistics
        };
        let rules = asked.rules.iter().map(take).collect();
        let try_out = |when| {
            self.labels
                .statistics(&self.reader.cover(when, values), &rest)
        };
        let candidates = asked.candidates.iter().map(try_out).collect();
        CoverageSums {
            rules,
            rest: self.labels.statistics(&rest, &rest),
            candidates,
        }
    }
}

/// The bins of each of `rows`, side by side.
pub(in crate::rules) fn bins_by_row(
    binnings: &[Binning],
    values: &[Values<'_>],
    rows: Range<usize>,
) -> Vec<u8> {
    let mut bins = vec![0; rows.len() * binnings.len()];
    for (attribute, (binning, own)) in binnings.iter().zip(values).enumerate() {
        let column = bins.iter_mut().skip(attribute).step_by(binnings.len());
        match (binning, *own) {
            (Binning::Cuts(cuts), Values::Ordered(numbers)) => {
                let found = bin_numbers(cuts, &numbers[rows.clone()]);
                column.zip(found).for_each(|(bin, found)| *bin = found);
            }
            (&Binning::Levels(named), Values::Nominal { codes, levels }) => {
                for (bin, &code) in column.zip(&codes[rows.clone()]) {
                    *bin = levels
                        .get(code as usize)
                        .map_or(0, |&l| 1 + l.min(named as u8));
                }
            }
            _ => panic!("the values of attribute {attribute} are of the wrong kind"),
        }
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
