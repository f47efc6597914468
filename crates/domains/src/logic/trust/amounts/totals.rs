//! Whether expected amounts came true: the figures of counts, where the error of one row says little.

use serde::{Deserialize, Serialize};

use crate::logic::learn::search::Miss;

/// The shares of the exposure at which bands end, from the lowest rates up.
const BAND_ENDS: [f64; 4] = [0.25, 0.5, 0.75, 0.9];

/// How the total of the held-out amounts was spread over the rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// The share of the total that fell on the tenth of the rows, or of the exposure, with the
    /// highest predicted rates. Chance gives a tenth.
    pub top_tenth: f64,
    /// The rows by their predicted rates, the lowest first.
    pub bands: Vec<RateBand>,
}

/// Held-out rows with like predictions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RateBand {
    /// How many there are.
    pub rows: u64,
    /// Their predicted amount, for each row or each unit of exposure.
    pub expected: f64,
    /// Their real amount, likewise.
    pub observed: f64,
}

impl Totals {
    /// `None` if the amounts are all zero. Rows with equal predictions stay together.
    pub(super) fn of(mut misses: Vec<Miss>) -> Option<Self> {
        let rate = |miss: &Miss| (miss.predicted / miss.exposure) as f32;
        let sum = |rows: &[Miss], of: fn(&Miss) -> f64| rows.iter().map(of).sum::<f64>();
        misses.retain(|miss| miss.exposure > 0.0);
        misses.sort_by(|a, b| rate(a).total_cmp(&rate(b)));
        let (total, exposure) = (sum(&misses, |it| it.given), sum(&misses, |it| it.exposure));
        let (mut before, mut top, mut bands) = (0.0, 0.0, vec![Vec::new(); BAND_ENDS.len() + 1]);
        for tied in misses.chunk_by(|a, b| rate(a) == rate(b)) {
            let share = sum(tied, |it| it.exposure) / exposure;
            top += sum(tied, |it| it.given) * ((before + share - 0.9) / share).clamp(0.0, 1.0);
            bands[BAND_ENDS.partition_point(|&end| end < before + share / 2.0)].extend(tied);
            before += share;
        }
        let band = |rows: &Vec<Miss>| RateBand {
            rows: rows.len() as u64,
            expected: sum(rows, |it| it.predicted) / sum(rows, |it| it.exposure),
            observed: sum(rows, |it| it.given) / sum(rows, |it| it.exposure),
        };
        let bands = bands
            .iter()
            .filter(|rows| !rows.is_empty())
            .map(band)
            .collect();
        (total > 0.0).then(|| Self {
            top_tenth: top / total,
            bands,
        })
    }
}
