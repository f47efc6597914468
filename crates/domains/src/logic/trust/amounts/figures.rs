//! How near the predictions of unseen rows came to their amounts.

use evidence_math::Risk;
use serde::{Deserialize, Serialize};

use crate::logic::learn::search::{Miss, Slips};
use crate::logic::trust::held::Held;
use crate::logic::trust::tally::{Caution, Tally};
use crate::logic::{Amounts, Effects, Performance};

/// How held-out rows fared with a model of amounts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AmountPerformance {
    /// The share of them whose amount was between its low and high end.
    #[serde(alias = "accuracy")]
    pub coverage: f64,
    /// How near the predictions came.
    #[serde(rename = "amounts")]
    pub errors: AmountFigures,
}

/// How near the predictions of held-out rows came. Amounts that look mistyped are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AmountFigures {
    /// The share of the amounts' variance that the predictions explain.
    pub r2: f64,
    /// The least R² on new rows.
    pub least_r2: f64,
    /// The mean distance of a prediction from its amount.
    pub mean_error: f64,
    /// The greatest mean error on new rows.
    pub most_mean_error: f64,
    /// The mean amount. For a test table, it is that of the rows that were learned from.
    pub baseline: f64,
    /// The mean error of always guessing it.
    pub baseline_error: f64,
    /// The sum of the predictions over the sum of the amounts, if none of those is negative.
    pub total_ratio: Option<f64>,
    /// The rows that were left out.
    pub mistyped: u64,
    /// The mean error with those rows too.
    pub mean_error_with_mistyped: f64,
}

/// Something measured of each row, as a share of the greatest.
struct Scaled {
    tally: Tally,
    greatest: f64,
}

impl Scaled {
    fn of(rows: &[(&Held, Miss)], measure: impl Fn(Miss) -> f64) -> Self {
        let greatest = rows
            .iter()
            .map(|row| measure(row.1))
            .fold(f64::MIN_POSITIVE, f64::max);
        let scores = rows
            .iter()
            .map(|(held, miss)| held.scored(measure(*miss) / greatest));
        Self {
            tally: Tally::of(scores),
            greatest,
        }
    }

    fn mean(&self) -> f64 {
        self.tally.mean * self.greatest
    }
}

impl AmountPerformance {
    /// The least coverage, and the figures of `held` rows. A row is covered if it is between the ends that these
    /// `amounts` put around its prediction. The bounds allow for one more error as large as any.
    /// Always guessing is done with their own mean, unless they come after a `known_mean`.
    pub(in crate::logic::trust) fn of(
        amounts: &Amounts,
        held: &[Held],
        known_mean: Option<f64>,
        caution: Caution,
    ) -> (f64, Performance) {
        let misses: Vec<Miss> = held.iter().filter_map(|held| held.amount).collect();
        if misses.is_empty() {
            return (0.0, Performance::Amounts(Self::default()));
        }
        let slips = Slips::of(&misses);
        let mut real: Vec<(&Held, Miss)> = held.iter().zip(misses.iter().copied()).collect();
        real.retain(|row| slips.is_real(row.1));
        let sum = |of: fn(&Miss) -> f64| real.iter().map(|row| of(&row.1)).sum::<f64>();
        let mean = sum(|miss| miss.given) / real.len() as f64;
        let baseline = known_mean.unwrap_or(mean);
        let errors = Scaled::of(&real, |miss| miss.error().abs());
        let squares = Scaled::of(&real, |miss| miss.error().powi(2));
        let spread = Scaled::of(&real, |miss| (miss.given - mean).powi(2));
        // R² is a ratio of two means, which share the risk.
        let halved = Caution {
            risk: Risk::new(caution.risk.get() / 2.0).unwrap_or(caution.risk),
            ..caution
        };
        let explained = |squares: f64, spread: f64| {
            if spread > 0.0 {
                (1.0 - squares / spread).max(f64::MIN)
            } else {
                0.0
            }
        };
        // The margins are drawn around this model's mean, so each fold's typical amount is moved to it.
        let lifted = |miss: Miss| match (
            &amounts.levels[..],
            &amounts.typical_levels[..],
            amounts.effects,
        ) {
            ([level], [typical], Effects::Add) => miss.typical + (level - typical),
            ([level], [typical], Effects::Multiply) => miss.typical * (level / typical),
            _ => miss.predicted,
        };
        let covered = Tally::of(real.iter().map(|&(held, miss)| {
            let ends = amounts.around(lifted(miss));
            held.scored((ends.low..=ends.high).contains(&miss.given))
        }));
        let has_total = mean > 0.0 && real.iter().all(|row| row.1.given >= 0.0);
        let r2 = explained(squares.mean(), spread.mean());
        let errors = AmountFigures {
            r2,
            least_r2: r2.min(explained(
                squares.tally.most(halved) * squares.greatest,
                spread.tally.least(halved) * spread.greatest,
            )),
            mean_error: errors.mean(),
            most_mean_error: errors.tally.most(caution) * errors.greatest,
            baseline,
            baseline_error: Scaled::of(&real, |miss| (miss.given - baseline).abs()).mean(),
            total_ratio: has_total.then(|| sum(|miss| miss.predicted) / sum(|miss| miss.given)),
            mistyped: (held.len() - real.len()) as u64,
            mean_error_with_mistyped: Held::loss(held),
        };
        let coverage = covered.mean;
        (
            covered.least(caution),
            Performance::Amounts(Self { coverage, errors }),
        )
    }
}
