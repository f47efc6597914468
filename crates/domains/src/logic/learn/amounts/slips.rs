//! Telling amounts that were mistyped from a tail that is really there.
//!
//! A real tail thins out steadily. A slipped decimal point shows as a bump at a power of ten in the
//! ratio of an amount to the typical one of its row, and a code such as 99999 lies beyond a gap.

use mdl_select::rules;
use serde::{Deserialize, Serialize};

use super::{quantile, sorted};
use crate::logic::learn::{Labels, LearnError};
use crate::logic::{Amounts, Model, Prediction, Table};

/// The powers of ten that a decimal point is taken to slip by.
pub(in crate::logic) const POWERS: [i32; 6] = [-3, -2, -1, 1, 2, 3];
/// A bump reaches this many times the median distance of the ratios from 1.
const REACH_IN_MEDIANS: f64 = 5.0;
/// The least and the most that it reaches, in powers of ten. Beyond that, bumps would merge.
const REACH: (f64, f64) = (0.05, 0.33);
/// A bump has at most this share of the rows that are near a ratio of 1.
const LARGEST_BUMP: f64 = 0.25;
/// Beyond a gap, an amount is absurd at this many times the bulk's distance from the median.
const FENCE_AT_GAP: f64 = 2.0;
/// The same where the sample showed no gap. More rows may well have a longer tail.
const FENCE_WITHOUT_GAP: f64 = 25.0;

/// An amount, and what a model says of its row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::logic) struct Miss {
    pub given: f64,
    pub predicted: f64,
    pub typical: f64,
}

impl Miss {
    /// For a `given` amount, of which a model with these `amounts` has `said` so.
    pub fn of(given: f64, amounts: &Amounts, said: &Prediction) -> Self {
        let (level, total) = said.level_and_total();
        Self {
            given,
            predicted: amounts.moved(amounts.levels[level], total),
            typical: amounts.typical(level, total),
        }
    }

    /// Those of these `rows`, which must have amounts.
    pub fn all(
        model: &Model,
        (table, labels): (&Table, &Labels),
        rows: impl Iterator<Item = usize>,
    ) -> Result<Vec<Self>, LearnError> {
        let (Some(amounts), Some(given)) = (model.amounts(), labels.amounts()) else {
            return Err(LearnError::OtherTarget);
        };
        let bound = model.bind(table)?;
        let mut cursor = bound.cursor();
        Ok(rows
            .map(|row| Self::of(given[row], amounts, cursor.predict(row)))
            .collect())
    }

    pub fn error(self) -> f64 {
        self.given - self.predicted
    }

    /// The power of ten between the amount and the typical one, if they have the same sign.
    fn power(self) -> Option<f64> {
        Some((self.given / self.typical).log10()).filter(|power| power.is_finite())
    }
}

/// Which amounts are mistakes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Slips {
    /// Amounts outside are absurd, unless the model comes near them.
    fence: (f64, f64),
    /// How far a bump reaches on either side of its power.
    reach: f64,
    /// For each of [`POWERS`], the share of the amounts near it that are real.
    real: [f64; POWERS.len()],
}

impl Slips {
    /// From the `misses` of some rows. There must be one at least.
    pub fn of(misses: &[Miss]) -> Self {
        let amounts = sorted(misses.iter().map(|miss| miss.given));
        let (bulk, median) = (rules::Amounts::bulk(&amounts), quantile(&amounts, 0.5));
        let width = quantile(bulk, 0.75) - quantile(bulk, 0.25);
        let fence = |share: f64| {
            let edge = quantile(bulk, share);
            let times = if edge == quantile(&amounts, share) {
                FENCE_WITHOUT_GAP
            } else {
                FENCE_AT_GAP
            };
            let distance = (edge - median).abs().max(width);
            let distance = if distance > 0.0 {
                times * distance
            } else {
                f64::MAX / 2.0
            };
            median + distance.copysign(share - 0.5)
        };
        let powers = sorted(misses.iter().filter_map(|miss| miss.power()));
        let sizes = sorted(powers.iter().map(|power| power.abs()));
        let usual = sizes.get(sizes.len() / 2).copied().unwrap_or(0.0);
        let reach = (REACH_IN_MEDIANS * usual).clamp(REACH.0, REACH.1);
        let within = |from: f64, to: f64| {
            let before = |end: f64| powers.partition_point(|&power| power < end) as f64;
            (before(to) - before(from)).abs()
        };
        let flank = (reach / 2.0).max(0.3 - reach);
        let real = |power: i32| {
            let (centre, outward) = (f64::from(power), f64::from(power.signum()));
            let rows = within(centre - reach, centre + reach);
            // The rows that the bump's place would have at the density on either side of it.
            let [inner, outer] = [-outward, outward].map(|side| {
                within(centre + side * reach, centre + side * (reach + flank)) * 2.0 * reach / flank
            });
            let is_bump =
                rows > inner + 2.0 * inner.sqrt() && rows <= LARGEST_BUMP * within(-reach, reach);
            if is_bump {
                ((inner * outer).sqrt() / rows).min(1.0)
            } else {
                1.0
            }
        };
        Self {
            fence: (fence(0.0), fence(1.0)),
            reach,
            real: POWERS.map(real),
        }
    }

    /// Whether amounts have slipped by the power at this place in [`POWERS`].
    pub fn has_bump(&self, place: usize) -> bool {
        self.real[place] < 1.0
    }

    /// The chance that an amount is real.
    pub fn real_share(&self, miss: Miss) -> f64 {
        let beyond = miss.given - miss.given.clamp(self.fence.0, self.fence.1);
        if beyond != 0.0 && (miss.given - miss.typical).abs() > beyond.abs() {
            return 0.0;
        }
        let bump = miss.power().and_then(|own| {
            (POWERS.iter()).position(|&power| (own - f64::from(power)).abs() < self.reach)
        });
        bump.map_or(1.0, |place| self.real[place])
    }

    /// Whether an amount is more likely real than not.
    pub fn is_real(&self, miss: Miss) -> bool {
        self.real_share(miss) >= 0.5
    }
}
