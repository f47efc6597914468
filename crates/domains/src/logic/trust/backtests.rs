//! What backtests say of the next stretch of time.
//!
//! A table holds only a few stretches as long as its horizon, and they overlap, so no count of trials
//! can bound the next one. The bound rests on experience instead: it is the backtests' errors, raised by
//! allowances with which it held on 19 of 20 real series. An error that keeps its sign for a long time
//! is a wrong level, which varies far more from one stretch to the next than noise does.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::held::Held;
use super::split::Deal;
use super::tuning::{BIAS_ALLOWANCE, BIAS_PARTS, ERROR_ALLOWANCE, MOST_GROWTH, RUNAWAY_ERROR};
use crate::logic::learn::search::{Miss, Slips};
use crate::logic::{AmountPerformance, Dataset, Performance, Units, Validation, Values};

/// How far the bounds of rows in time reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    /// The horizon in words, such as `18 months`.
    pub horizon: String,
    /// The time at which it ends, if the table has a column of times.
    pub until: Option<String>,
    /// For amounts, the mean error of saying that each stays as it was at the latest moment.
    pub latest_error: Option<f64>,
    /// Why there is no bound, if there is none.
    pub withheld: Option<Withheld>,
}

/// Why the past supports no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Withheld {
    /// It is too short for backtests of the horizon's length.
    ShortPast,
    /// The latest backtest erred several times as much as any other.
    GrowingErrors,
}

/// The errors of one backtest, as shares of the level at which it was made.
struct Stretch {
    error: f64,
    /// The part of that which kept its sign.
    bias: f64,
}

impl Validation {
    /// The same with its horizon, and with the bounds that hold so far ahead, if the `units` are stretches
    /// of time. Its rows were `held` out by this `deal`.
    pub(super) fn looking_ahead(
        mut self,
        (dataset, units): (&Dataset, &Units),
        deal: &Deal,
        held: &[Held],
    ) -> Self {
        let Some(((clock, times), (now, horizon, is_tested))) = units.timeline().zip(deal.reach)
        else {
            return self;
        };
        let mut misses: Vec<(&Held, Miss)> = held
            .iter()
            .filter_map(|it| Some((it, it.amount?)))
            .collect();
        if !misses.is_empty() {
            let slips = Slips::of(&Vec::from_iter(misses.iter().map(|it| it.1)));
            misses.retain(|it| slips.is_real(it.1));
        }
        misses.sort_by(|a, b| {
            a.0.stretch
                .cmp(&b.0.stretch)
                .then(times[a.0.row].total_cmp(&times[b.0.row]))
        });
        let each: Vec<&[(&Held, Miss)]> =
            misses.chunk_by(|a, b| a.0.stretch == b.0.stretch).collect();
        let stretches = Stretch::all(&each);
        let runs_away = stretches.split_last().is_some_and(|(last, earlier)| {
            !earlier.is_empty()
                && earlier
                    .iter()
                    .all(|it| last.error > RUNAWAY_ERROR * it.error)
        });
        let withheld = match () {
            _ if !is_tested => Some(Withheld::ShortPast),
            _ if runs_away => Some(Withheld::GrowingErrors),
            _ => None,
        };
        // The allowances are for a risk of one in twenty, and the tail beyond is taken to be exponential.
        let caution = self.delta.ln() / 0.05f64.ln();
        let allowed = |it: &Stretch| {
            it.error + caution * (ERROR_ALLOWANCE * it.error + BIAS_ALLOWANCE * it.bias)
        };
        let worst = stretches.iter().map(allowed).reduce(f64::max);
        let bound = worst.map(|worst| worst.midpoint(mean(stretches.iter().map(allowed))));
        let naive = Vec::from_iter(
            each.iter()
                .flat_map(|own| naive_errors(dataset, times, deal, own)),
        );
        let [of_mean, of_latest] = [0, 1].map(|at| mean(naive.iter().map(|it| it[at])));
        self.outlook = Some(Outlook {
            horizon: clock.length_in_words(horizon),
            until: clock.column().map(|_| clock.moment_in_words(now + horizon)),
            latest_error: (!each.is_empty()).then_some(of_latest),
            withheld,
        });
        if let Performance::Amounts(AmountPerformance { errors, .. }) = &mut self.performance {
            let bound = bound.filter(|_| withheld.is_none());
            // The backtests count each row once. Errors by weight may rise in the same proportion.
            let by_weight = errors.mean_error
                / mean(misses.iter().map(|it| it.1.error().abs())).max(f64::MIN_POSITIVE);
            errors.most_mean_error = bound.map(|bound| bound * by_weight);
            errors.most_unweighted_error = errors.most_unweighted_error.and(bound);
            errors.baseline_error = of_mean * by_weight;
            errors.baseline = mean(
                dataset
                    .labels()
                    .amounts()
                    .unwrap_or_default()
                    .iter()
                    .copied()
                    .filter(|it| it.is_finite()),
            );
            // The spread of amounts that drift says nothing of the next stretch's.
            errors.least_r2 = errors.least_r2.min(0.0);
        }
        if withheld.is_some() {
            self.reliability = 0.0;
        }
        self
    }
}

impl Stretch {
    /// Of the misses of `each` backtest, from the earliest. Errors grow with amounts that grow, so they
    /// are raised to the level that the next stretch may have.
    fn all(each: &[&[(&Held, Miss)]]) -> Vec<Self> {
        let level = |own: &[(&Held, Miss)]| mean(own.iter().map(|it| it.1.given));
        let are_positive = each.iter().all(|own| own.iter().all(|it| it.1.given > 0.0));
        let next = each.last().filter(|_| are_positive).map(|last| {
            let (early, late) = last.split_at(last.len() / 2);
            let growth = if early.is_empty() {
                1.0
            } else {
                level(late) / level(early)
            };
            level(last) * growth.powi(2).clamp(1.0, MOST_GROWTH)
        });
        let of = |own: &&[(&Held, Miss)]| {
            let raised = next.map_or(1.0, |next| (next / level(own)).max(1.0));
            let parts = own.chunks(own.len().div_ceil(BIAS_PARTS));
            Self {
                error: raised * mean(own.iter().map(|it| it.1.error().abs())),
                bias: raised
                    * mean(parts.map(|part| mean(part.iter().map(|it| it.1.error())).abs())),
            }
        };
        each.iter().map(of).collect()
    }
}

/// The errors on one backtest's `misses` of the mean before it, and of the last amounts before it. In a panel each
/// series has its own last amount, and rows are of one series if they agree in all categories.
fn naive_errors(
    dataset: &Dataset,
    times: &[f64],
    deal: &Deal,
    misses: &[(&Held, Miss)],
) -> Vec<[f64; 2]> {
    let amounts = dataset.labels().amounts().unwrap_or_default();
    let mut rows = deal.pair(misses[0].0.stretch as usize).train;
    let latest = rows
        .iter()
        .map(|&row| times[row as usize])
        .fold(f64::MIN, f64::max);
    let before = mean(rows.iter().map(|&row| amounts[row as usize]));
    rows.retain(|&row| times[row as usize] == latest);
    let series = |row: usize| -> Vec<u32> {
        let columns = dataset.table().columns().iter();
        let code = |values: &Values| match values {
            Values::Categorical(texts) => Some(texts.codes[row]),
            Values::Numeric(_) => None,
        };
        columns.filter_map(|column| code(&column.values)).collect()
    };
    let mut sums: HashMap<Vec<u32>, (f64, f64)> = HashMap::default();
    for &row in &rows {
        let (sum, count) = sums.entry(series(row as usize)).or_default();
        (*sum, *count) = (*sum + amounts[row as usize], *count + 1.0);
    }
    let of_all = mean(rows.iter().map(|&row| amounts[row as usize]));
    let said = |row| {
        sums.get(&series(row))
            .map_or(of_all, |(sum, count)| sum / count)
    };
    misses
        .iter()
        .map(|(held, miss)| [before, said(held.row)].map(|guess| (miss.given - guess).abs()))
        .collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}
