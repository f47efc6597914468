//! What backtests say of the next stretch of time.
//!
//! A table holds only a few stretches as long as its horizon, and they overlap, so no count of trials
//! can bound the next one. The bound rests on experience instead: it is their geometric mean error, raised by
//! allowances with which it held on 19 of 20 real series. An error that keeps its sign for a long time
//! is a wrong level, which varies far more from one stretch to the next than noise does.

use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::held::Held;
use super::split::Deal;
use super::tuning::{
    BIAS_ALLOWANCE, BIAS_PARTS, ERROR_ALLOWANCE, LEAST_ALLOWANCE, MOST_GROWTH, RUNAWAY_ERROR,
};
use crate::logic::data::statistics::mean;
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

/// The misses of one backtest, from the earliest.
type Misses = [(Held, Miss)];

impl Validation {
    /// The same with its horizon, and with the bounds that hold so far ahead, if the `units` are stretches
    /// of time. Its rows were `held` out by this `deal`.
    pub(super) fn looking_ahead(
        mut self,
        (dataset, units): (&Dataset, &Units),
        deal: &Deal,
        held: &[Held],
    ) -> Self {
        let timeline = units.timeline().zip(deal.reach);
        let Some(((clock, times), (now, horizon, is_tested))) = timeline else {
            return self;
        };
        let mut sorted = Vec::from_iter(held);
        sorted.sort_by(|a, b| {
            (a.stretch.cmp(&b.stretch)).then(times[a.row].total_cmp(&times[b.row]))
        });
        let each = Vec::from_iter(sorted.chunk_by(|a, b| a.stretch == b.stretch));
        let (mut withheld, mut latest_error) = ((!is_tested).then_some(Withheld::ShortPast), None);
        if let Performance::Amounts(AmountPerformance { errors, .. }) = &mut self.performance
            && !held.is_empty()
        {
            let slips = Slips::of(&Vec::from_iter(held.iter().filter_map(|it| it.amount)));
            let real = |own: &&[&Held]| {
                let misses = own
                    .iter()
                    .filter_map(|it| it.amount.map(|miss| (**it, miss)));
                misses.filter(|it| slips.is_real(it.1)).collect_vec()
            };
            let each = Vec::from_iter(each.iter().map(real).filter(|own| !own.is_empty()));
            let bound = greatest_error(&each, self.delta);
            withheld = withheld.or(bound.is_none().then_some(Withheld::GrowingErrors));
            let bound = bound.filter(|_| is_tested);
            // The backtests count each row once. Errors by weight may rise in the same proportion.
            let unweighted = mean(each.iter().flatten().map(|it| it.1.error().abs()));
            let by_weight = if unweighted > 0.0 {
                errors.mean_error / unweighted
            } else {
                1.0
            };
            let naive = Vec::from_iter(
                each.iter()
                    .flat_map(|own| naive_errors(dataset, times, deal, own)),
            );
            let [of_mean, of_latest] =
                [0, 1].map(|at| by_weight * mean(naive.iter().map(|it| it[at])));
            errors.most_mean_error = bound.map(|bound| bound * by_weight);
            errors.most_unweighted_error = errors.most_unweighted_error.and(bound);
            (errors.baseline_error, latest_error) = (of_mean, Some(of_latest));
            // The spread of amounts that drift says nothing of the next stretch's.
            errors.least_r2 = errors.least_r2.min(0.0);
        }
        if withheld.is_some() {
            self.reliability = 0.0;
        }
        self.outlook = Some(Outlook {
            horizon: clock.length_in_words(horizon),
            until: clock.column().map(|_| clock.moment_in_words(now + horizon)),
            latest_error,
            withheld,
        });
        self
    }
}

/// The greatest mean error of the next stretch, unless the errors of `each` backtest are running away.
fn greatest_error(each: &[Vec<(Held, Miss)>], delta: f64) -> Option<f64> {
    let level = |own: &Misses| mean(own.iter().map(|it| it.1.given));
    let size = |own: &Misses| mean(own.iter().map(|it| it.1.error().abs()));
    let (last, earlier) = each.split_last()?;
    let (early, late) = last.split_at(last.len() / 2);
    let growth = if early.is_empty() {
        1.0
    } else {
        level(late) / level(early)
    };
    let are_positive = each.iter().flatten().all(|it| it.1.given > 0.0);
    let next = are_positive.then(|| level(last) * growth.powi(2).clamp(1.0, MOST_GROWTH));
    // Errors grow with amounts that grow, about as their root does.
    let raised = |own: &Misses| next.map_or(1.0, |next| (next / level(own)).max(1.0).sqrt());
    let is_dwarfed =
        |own: &Vec<_>| raised(last) * size(last) > RUNAWAY_ERROR * raised(own) * size(own);
    // The allowances are for a risk of one in twenty, and the tail beyond is taken to be exponential.
    let caution = delta.ln() / 0.05f64.ln();
    let allowed = |own: &Misses| {
        let parts = own.chunks(own.len().div_ceil(BIAS_PARTS));
        let bias = mean(parts.map(|part| mean(part.iter().map(|it| it.1.error())).abs()));
        raised(own) * (size(own) + caution * (ERROR_ALLOWANCE * size(own) + BIAS_ALLOWANCE * bias))
    };
    let least = LEAST_ALLOWANCE * mean(each.iter().map(|own| size(own))).max(size(last));
    let bound = mean(each.iter().map(|own| allowed(own).ln()))
        .exp()
        .max(least);
    (earlier.is_empty() || !earlier.iter().all(is_dwarfed)).then_some(bound)
}

/// The errors on one backtest's `misses` of the mean before it, and of the last amounts before it. In a panel each
/// series has its own last amount, and rows are of one series if they agree in all categories.
fn naive_errors(dataset: &Dataset, times: &[f64], deal: &Deal, misses: &Misses) -> Vec<[f64; 2]> {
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
