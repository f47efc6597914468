//! Telling amounts that were mistyped from a tail that is really there.
//!
//! A real tail thins out steadily. A slipped decimal point shows as a bump at a power of ten in the
//! ratio of an amount to the typical one of its row, and a code such as 99999 lies beyond a gap.

use std::iter::zip;

use mdl_select::rules;
use serde::{Deserialize, Serialize};

use super::tuning::{
    ABSURD_GAP, CLEAR_BUMP, FENCE_AT_GAP, FENCE_WITHOUT_GAP, JUDGED_MISSES, LARGEST_BUMP,
    MISSED_SLIPS, MOST_STRATA, REACH, REACH_IN_MEDIANS,
};
use crate::logic::data::statistics::{quantile, sorted};
use crate::logic::learn::search::{Labels, LearnError};
use crate::logic::{Law, Model, Prediction, Table};

/// The powers of ten that a decimal point is taken to slip by.
pub(in crate::logic) const POWERS: [i32; 6] = [-3, -2, -1, 1, 2, 3];
const STRATUM_ROWS: usize = 150;

/// An amount, and what a model says of its row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::logic) struct Miss {
    pub given: f64,
    pub predicted: f64,
    pub typical: f64,
    pub exposure: f64,
    pub law: Law,
    /// How many times as wide the margins of its row are as those of others with its prediction.
    pub widening: f64,
}

impl Miss {
    /// For a `given` amount, of which a model has `said` so.
    pub fn of(given: f64, said: &Prediction) -> Self {
        Self {
            given,
            predicted: said.amount.map_or(0.0, |amount| amount.prediction),
            typical: said.typical,
            exposure: said.exposure,
            law: said.law,
            widening: said.widening,
        }
    }

    /// Those of these `rows`, which must have amounts.
    pub fn all(
        model: &Model,
        (table, labels): (&Table, &Labels),
        rows: &[u32],
    ) -> Result<Vec<Self>, LearnError> {
        let given = labels.amounts().ok_or(LearnError::OtherTarget)?;
        let bound = model.bind(table)?;
        let mut cursor = bound.cursor();
        let miss = |&row: &u32| Self::of(given[row as usize], cursor.predict(row as usize));
        Ok(rows.iter().map(miss).collect())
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
    /// In rising order of their typical amounts. A bump may show in only some.
    strata: Vec<Stratum>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stratum {
    /// The greatest size of its typical amounts.
    up_to: f64,
    /// How far a bump reaches on either side of its power.
    reach: f64,
    /// For each of [`POWERS`], the share of the amounts near it that are real.
    real: [f64; POWERS.len()],
}

/// The rows of a stratum near one power of ten.
#[derive(Clone, Copy)]
struct Window {
    rows: f64,
    /// The rows that it would have at the density on its side nearer to a ratio of 1.
    inner: f64,
    /// The same for its other side.
    outer: f64,
    /// The rows near a ratio of 1.
    usual: f64,
}

impl Window {
    /// How far a bump reaches among some `misses`, and their rows near each of [`POWERS`].
    fn all(misses: &[Miss]) -> (f64, [Self; POWERS.len()]) {
        let powers = sorted(misses.iter().filter_map(|miss| miss.power()));
        let sizes = sorted(powers.iter().map(|power| power.abs()));
        let median = sizes.get(sizes.len() / 2).copied().unwrap_or(0.0);
        let reach = (REACH_IN_MEDIANS * median).clamp(REACH.0, REACH.1);
        let within = |from: f64, to: f64| {
            let before = |end: f64| powers.partition_point(|&power| power < end) as f64;
            (before(to) - before(from)).abs()
        };
        let flank = (reach / 2.0).max(REACH.1 - reach);
        let window = |power: i32| {
            let (centre, outward) = (f64::from(power), f64::from(power.signum()));
            let [inner, outer] = [-outward, outward].map(|side| {
                within(centre + side * reach, centre + side * (reach + flank)) * 2.0 * reach / flank
            });
            Self {
                rows: within(centre - reach, centre + reach),
                inner,
                outer,
                usual: within(-reach, reach),
            }
        };
        (reach, POWERS.map(window))
    }

    /// The rows that have slipped, if there are more than a tail that thins out could have.
    fn bump(self) -> Option<f64> {
        let is_bump = self.rows > self.inner + 2.0 * self.inner.sqrt()
            && self.rows <= LARGEST_BUMP * self.usual;
        is_bump.then(|| (self.rows - (self.inner * self.outer).sqrt()).max(0.0))
    }
}

impl Slips {
    /// From the `misses` of some rows. There must be one at least.
    pub fn of(misses: &[Miss]) -> Self {
        if misses[0].law == Law::Robust {
            let some = misses
                .iter()
                .copied()
                .step_by((misses.len() / JUDGED_MISSES) | 1);
            return Self::of_bumps(&Vec::from_iter(some));
        }
        // Counts span a factor of ten anyway, and their tail carries the total.
        let positive = sorted(misses.iter().map(|it| it.given).filter(|&it| it > 0.0));
        let most = if misses.iter().any(|miss| miss.exposure != 1.0) {
            f64::MAX
        } else {
            absurd_above(&positive)
        };
        let stratum = Stratum {
            up_to: f64::MAX,
            reach: 0.0,
            real: [1.0; POWERS.len()],
        };
        Self {
            fence: (f64::MIN, most),
            strata: vec![stratum],
        }
    }

    fn of_bumps(misses: &[Miss]) -> Self {
        let mut ordered = misses.to_vec();
        ordered.sort_by(|a, b| a.typical.abs().total_cmp(&b.typical.abs()));
        let count = (misses.len() / STRATUM_ROWS).clamp(1, MOST_STRATA);
        let parts: Vec<&[Miss]> = ordered.chunks(misses.len().div_ceil(count)).collect();
        let windows: Vec<_> = parts.iter().map(|part| Window::all(part)).collect();
        // Slips are as common in a stratum where a real tail hides them.
        let rate = |place: usize| {
            let own = windows.iter().map(|(_, windows)| windows[place]);
            let clear = own
                .filter_map(|it| Some((it.bump().filter(|&rows| rows >= CLEAR_BUMP)?, it.usual)));
            let (rows, usual) = clear.fold((0.0, 0.0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
            rows / f64::max(usual, 1.0)
        };
        let (rates, (_, whole)): ([f64; POWERS.len()], _) =
            (std::array::from_fn(rate), Window::all(misses));
        let stratum = |(part, (reach, windows)): (&&[Miss], (f64, [Window; POWERS.len()]))| {
            let real = |place: usize| {
                // A row or two beyond a thin tail must stand out among all rows.
                let is_shown = rates[place] > 0.0 || whole[place].bump().is_some();
                let (window, bump) = (windows[place], windows[place].bump().filter(|_| is_shown));
                (1.0 - bump.unwrap_or(rates[place] * window.usual) / window.rows.max(1.0)).max(0.0)
            };
            Stratum {
                up_to: part[part.len() - 1].typical.abs(),
                reach,
                real: std::array::from_fn(real),
            }
        };
        let strata = parts.iter().zip(windows).map(stratum).collect();
        let mut slips = Self {
            fence: (f64::MIN, f64::MAX),
            strata,
        };
        let real = misses.iter().filter(|&&miss| slips.is_real(miss));
        let real = sorted(real.map(|miss| miss.given));
        if !real.is_empty() {
            let too_large = zip(POWERS, rates).filter(|own| own.0 > 0).map(|own| own.1);
            slips.fence = fence(&real, too_large.sum());
        }
        slips
    }

    /// Whether amounts have slipped by the power at this place in [`POWERS`].
    pub fn has_bump(&self, place: usize) -> bool {
        self.strata.iter().any(|stratum| stratum.real[place] < 1.0)
    }

    /// The chance that an amount is real.
    pub fn real_share(&self, miss: Miss) -> f64 {
        let beyond = miss.given - miss.given.clamp(self.fence.0, self.fence.1);
        if beyond != 0.0 && (miss.given - miss.typical).abs() > beyond.abs() {
            return 0.0;
        }
        let place = self
            .strata
            .partition_point(|stratum| stratum.up_to < miss.typical.abs());
        let Stratum { reach, real, .. } = &self.strata[place.min(self.strata.len() - 1)];
        let near = |own: f64| (POWERS.iter()).position(|&it| (own - f64::from(it)).abs() < *reach);
        miss.power().and_then(near).map_or(1.0, |place| real[place])
    }

    /// Whether an amount is more likely real than not.
    pub fn is_real(&self, miss: Miss) -> bool {
        self.real_share(miss) >= 0.5
    }
}

/// The ends beyond which an amount is absurd, from the `sorted` ones that lie in no bump. Amounts
/// have slipped upwards at this `rate`.
fn fence(sorted: &[f64], rate: f64) -> (f64, f64) {
    let (bulk, median) = (rules::Amounts::bulk(sorted), quantile(sorted, 0.5));
    let width = quantile(bulk, 0.75) - quantile(bulk, 0.25);
    let end = |side: f64| {
        // A row of the real tail can slip too, and then lies beyond every bump.
        let share = (0.5 + side * (0.5 - MISSED_SLIPS * rate)).clamp(0.0, 1.0);
        let (edge, last) = (quantile(bulk, share), quantile(sorted, 0.5 + side / 2.0));
        let times = if edge == last {
            FENCE_WITHOUT_GAP
        } else {
            FENCE_AT_GAP
        };
        match (edge - median).abs().max(width) {
            0.0 => side * f64::MAX,
            distance => median + side * times * distance,
        }
    };
    (end(-1.0), end(1.0))
}

/// The count above which a wide gap parts the greatest few of these `sorted` positive ones.
pub(super) fn absurd_above(sorted: &[f64]) -> f64 {
    let mut greatest = sorted[sorted.len() - sorted.len() / 10..].windows(2);
    let gap = greatest.find(|two| two[1] > ABSURD_GAP * two[0]);
    gap.map_or(f64::MAX, |two| (two[0] * two[1]).sqrt())
}
