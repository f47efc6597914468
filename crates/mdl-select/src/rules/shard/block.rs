//! One block of binned rows.

use std::ops::Range;

use super::bins::Bins;
use super::features::Reader;
use crate::RowSet;
use crate::rules::card::Card;
use crate::rules::feature::Conjunction;
use crate::rules::kernel;
use crate::rules::loss::{Label, Labels, Likelihood, Loss};
use crate::rules::question::{Coverage, CoverageSums};

use crate::rules::table::{Part, Values};

/// Vectors over its rows are padded to whole lanes. Padding, like a row with no label, weighs 0.
#[derive(Debug)]
pub(super) struct Block {
    /// They are found when a histogram first needs them. A card that is only refitted needs none.
    pub bins: Option<Bins>,
    pub labels: Box<dyn Labels>,
    pub weights: Vec<f32>,
    /// What the loss makes of the scores under the current card.
    pub predictions: Vec<f32>,
    pub reader: Reader,
}

impl Block {
    pub fn new(loss: &dyn Loss, part: Part<'_>, rows: Range<usize>, cache_bytes: usize) -> Self {
        let padded = kernel::padded(rows.len());
        let mut labels = vec![Label::NONE; padded];
        for row in rows.clone().filter(|&row| part.rows.contains(row)) {
            labels[row - rows.start] = (part.label)(row);
        }
        let weights: Vec<f32> = labels.iter().map(|label| label.weight).collect();

        let labelled = RowSet::from_values(&weights[..rows.len()], |weight| weight > 0.0);
        Self {
            bins: None,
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
        let mut parts = Vec::from_iter(asked.rules.iter().map(take));
        parts.push(self.labels.statistics(&rest, &rest));
        let covers = (asked.candidates.iter()).map(|when| self.reader.cover(when, values));
        let candidates = Vec::from_iter(covers.map(|cover| self.labels.statistics(&cover, &rest)));
        CoverageSums { parts, candidates }
    }
}
