//! How near the predictions of unseen rows came to their amounts.

use learner_schema::{Backtest, Caution, Score};
use serde::{Deserialize, Serialize};

use super::totals::Totals;
use crate::logic::learn::search::{Miss, Slips};
use crate::logic::trust::held::Held;
use crate::logic::trust::tuning::TRIALS_FOR_R2;
use crate::logic::{Amounts, BoundModel, Dataset, Effects, Law};

/// How held-out rows fared with a model of amounts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AmountPerformance {
    /// The share of them whose amount was between its low and high end.
    #[serde(alias = "accuracy")]
    pub coverage: f64,
    /// How near the predictions came.
    #[serde(rename = "amounts")]
    pub errors: AmountFigures,
    /// For counts and amounts with many zeros, whether the expected amounts came true.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub totals: Option<Totals>,
}

/// How near the predictions of held-out rows came. Amounts that look mistyped are left out, and
/// the others count by their weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AmountFigures {
    /// The share of the amounts' variance that the predictions explain.
    pub r2: f64,
    /// The least R² on new rows.
    pub least_r2: f64,
    /// The mean distance of a prediction from its amount.
    pub mean_error: f64,
    /// The greatest mean error on new rows, unless the past of rows in time supports no bound.
    pub most_mean_error: Option<f64>,
    /// The mean amount, for each unit of exposure. For a test table, it is that of the rows that were learned from.
    pub baseline: f64,
    /// The mean error of always guessing it.
    pub baseline_error: f64,
    /// The sum of the predictions over the sum of the amounts, if none of those is negative.
    pub total_ratio: Option<f64>,
    /// The rows that were left out.
    pub mistyped: u64,
    /// The mean error with those rows too.
    pub mean_error_with_mistyped: f64,
    /// If rows have weights, the greatest mean error on new rows that each count once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most_unweighted_error: Option<f64>,
}

impl AmountFigures {
    /// The greatest mean error on new rows that each count once, as they do in a check.
    pub fn promised_error(&self) -> Option<f64> {
        self.most_unweighted_error
            .or(self.most_mean_error)
            .filter(|&most| most > 0.0)
    }
}

/// Held-out rows, each with its miss and its weight.
struct Weighted<'a>(Vec<(&'a Held, Miss, f64)>);

impl Weighted<'_> {
    fn of(&self, measure: impl Fn(Miss) -> f64) -> Backtest {
        Backtest::of_amounts(self.0.iter().map(|&(held, miss, weight)| Score {
            weight,
            ..held.scored(measure(miss))
        }))
    }

    fn mean(&self, measure: impl Fn(Miss) -> f64) -> f64 {
        let sum: f64 = self
            .0
            .iter()
            .map(|&(_, miss, weight)| weight * measure(miss))
            .sum();
        sum / self
            .0
            .iter()
            .map(|row| row.2)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE)
    }

    /// R² about this `mean`, and its lower bound.
    ///
    /// 1 − R² is a ratio of two means of squares, which rise and fall together. The error of its
    /// logarithm is about the mean of one difference for each row, and that mean is what is bounded.
    fn r2(&self, mean: f64, caution: Caution) -> (f64, f64) {
        let left = |miss: Miss| miss.error().powi(2);
        let all = |miss: Miss| (miss.given - mean).powi(2);
        let (unexplained, variance) = (self.mean(left), self.mean(all));
        if variance <= 0.0 || unexplained <= 0.0 {
            let r2 = f64::from(variance > 0.0);
            return (r2, r2);
        }
        let caution = Caution {
            trials_per_row: caution.trials_per_row * TRIALS_FOR_R2,
            ..caution
        };
        let differences = self.of(|miss| left(miss) / unexplained - all(miss) / variance);
        let r2 = |excess: f64| (1.0 - unexplained / variance * excess.exp()).max(f64::MIN);
        (r2(0.0), r2(differences.at_most(caution).max(0.0)))
    }
}

impl AmountPerformance {
    /// The least coverage, and the figures of `held` rows. A row is covered if it is between the ends
    /// that the `bound` model, which has these `amounts`, puts around its prediction. Always guessing is done
    /// with the rows' own mean, unless they come after a `known_mean`.
    pub(in crate::logic::trust) fn of(
        (amounts, bound): (&Amounts, &BoundModel<'_>),
        dataset: &Dataset,
        held: &[Held],
        known_mean: Option<f64>,
        caution: Caution,
    ) -> (f64, Self) {
        let misses: Vec<Miss> = held.iter().filter_map(|held| held.amount).collect();
        if misses.is_empty() {
            return (0.0, Self::default());
        }
        let (slips, weights) = (Slips::of(&misses), dataset.labels().weights());
        let weight = |held: &Held| weights.map_or(1.0, |weights| weights[held.row]);
        let mut whole = bound.cursor();
        let widened = |(row, miss): (usize, Miss)| Miss {
            widening: miss.widening * whole.predict(row).widening,
            ..miss
        };
        let rows = held.iter().zip(misses.into_iter().enumerate().map(widened));
        let mut real = Weighted(
            rows.map(|(held, miss)| (held, miss, weight(held)))
                .collect(),
        );
        let size = |miss: Miss| miss.error().abs();
        let mean_error_with_mistyped = real.mean(size);
        real.0.retain(|row| slips.is_real(row.1));
        // The margins are drawn around this model's mean, so each fold's typical amount is moved to it.
        let lifted = |miss: Miss| match (
            &amounts.levels[..],
            &amounts.typical_levels[..],
            amounts.effects,
        ) {
            ([level], [typical], Effects::Add) => miss.typical + (level - typical),
            ([level], [typical], Effects::Multiply) if amounts.law == Law::Robust => {
                miss.typical * (level / typical)
            }
            _ => miss.predicted,
        };

        let covered = Backtest::of_shares(real.0.iter().map(|&(held, miss, _)| {
            let ends = amounts.widened(lifted(miss), miss.widening);
            held.scored((ends.low..=ends.high).contains(&miss.given))
        }));
        let (mean, sizes) = (real.mean(|miss| miss.given), real.of(size));
        let rate = mean / real.mean(|miss| miss.exposure).max(f64::MIN_POSITIVE);
        let (baseline, (r2, least_r2)) = (known_mean.unwrap_or(rate), real.r2(mean, caution));
        let has_total = mean > 0.0 && real.0.iter().all(|row| row.1.given >= 0.0);
        let unweighted = real.0.iter().map(|row| row.0.scored(size(row.1)));
        let errors = AmountFigures {
            r2,
            least_r2,
            mean_error: sizes.mean(),
            most_mean_error: Some(sizes.at_most(caution)),
            baseline,
            baseline_error: real.mean(|miss| (miss.given - baseline * miss.exposure).abs()),
            total_ratio: has_total.then(|| real.mean(|miss| miss.predicted) / mean),
            mistyped: (held.len() - real.0.len()) as u64,
            mean_error_with_mistyped,
            most_unweighted_error: weights
                .map(|_| Backtest::of_amounts(unweighted).at_most(caution)),
        };
        let totals = (amounts.law != Law::Robust)
            .then(|| Totals::of(real.0.iter().map(|row| row.1).collect()))
            .flatten();
        let coverage = covered.mean();
        let figures = Self {
            coverage,
            errors,
            totals,
        };
        (covered.at_least(caution), figures)
    }
}
