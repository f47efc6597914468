//! A scorecard as the search holds it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::feature::{Conjunction, Feature};
use super::loss::{Baseline, Noise, Start};

/// Weights that add up to scores. Feature 0 always holds, so its weights are the starting scores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Card {
    pub features: Vec<Feature>,
    /// In the order of their scores, then features.
    pub slots: Vec<Slot>,
    /// One for each slot.
    pub weights: Vec<f64>,
    pub noise: Noise,
}

/// The place of a weight, which says how much one feature adds to one score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Slot {
    pub score: usize,
    pub feature: usize,
}

impl Card {
    /// The card with these weights. Features with none are left out.
    pub fn of(features: &[Feature], mut entries: Vec<(Slot, f64)>, noise: Noise) -> Self {
        let used = entries.iter().map(|(slot, _)| slot.feature);
        let used = used.sorted_unstable().dedup().collect_vec();
        for (slot, _) in &mut entries {
            slot.feature = used.partition_point(|&feature| feature < slot.feature);
        }
        entries.sort_by_key(|&(slot, _)| slot);
        let (slots, weights) = entries.into_iter().unzip();
        let features = used.iter().map(|&feature| features[feature].clone());
        Self {
            features: features.collect(),
            slots,
            weights,
            noise,
        }
    }

    /// The card that has only a first guess at its starting scores.
    pub fn bare(baseline: &Baseline, blend: f64) -> Self {
        let entry = |&Start { score, value, .. }: &Start| (Slot { score, feature: 0 }, value);
        let parameters = baseline.parameters.clone();
        let entries = baseline.starts.iter().map(entry).collect();
        let always = Feature::When(Conjunction::default());
        Self::of(&[always], entries, Noise { blend, parameters })
    }

    /// The same card with only the entries that it is to `keep`.
    pub fn only(&self, keep: impl Fn(Slot, f64) -> bool) -> Self {
        let kept = self.entries().filter(|&(slot, weight)| keep(slot, weight));
        Self::of(&self.features, kept.collect(), self.noise.clone())
    }

    /// Each slot with its weight.
    pub fn entries(&self) -> impl Iterator<Item = (Slot, f64)> {
        self.slots.iter().copied().zip(self.weights.iter().copied())
    }

    pub fn weight(&self, slot: Slot) -> Option<f64> {
        let index = self.slots.binary_search(&slot).ok()?;
        Some(self.weights[index])
    }

    pub fn conditions(&self) -> usize {
        self.features.iter().map(Feature::conditions).sum()
    }

    /// Whether it has only its starting scores.
    pub fn is_bare(&self) -> bool {
        self.features.len() == 1
    }
}
