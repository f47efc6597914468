//! How near a model's amounts come to those of new rows, and how their total has changed.

use evidence_math::{Dispersion, Interval, Risk, Runs};
use learner_schema::{
    Caution, Dependence, Estimate, Finding, FixedSample, Group, Scale, Score, Series,
};
use serde::Serialize;

use super::history::{History, Period};
use super::order::{Basis, Order};
use super::tracked::{Standing, Tracked};
use super::tuning::{LARGEST_AMOUNT, LEAST_SLIP, SLIP_OVERLAP, SLIP_ROWS, TOTAL_BLOCKS};
use crate::logic::learn::search::{Miss, Slips};
use crate::logic::trust::segments::{Metric, Segments};

/// The errors of a model of amounts on new rows.
///
/// Errors have no limit, so the bound on their mean supposes that none is more than twice the largest
/// so far. The bounds on the total are those of one look, and allow for the model's own error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ErrorRecord {
    /// The mean distance of a prediction from its amount.
    pub mean_error: f64,
    /// The upper bound on that, once the rows show one.
    pub most_mean_error: Option<f64>,
    /// The greatest mean error that was promised.
    pub promised_error: Option<f64>,
    /// Where that promise stands.
    pub error_verdict: Finding,
    /// The sum of the predictions.
    pub predicted_total: f64,
    /// By how much the sum of the amounts is above that.
    pub excess: f64,
    /// The lower and the upper bound on that, once the rows show them.
    pub excess_bounds: Option<(f64, f64)>,
    /// The excess as a share of the predicted total, if no amount is negative.
    pub change: Option<f64>,
    /// The lower and the upper bound on that.
    pub change_bounds: Option<(f64, f64)>,
    /// The root of the mean squared error over the mean amount, if no amount is negative.
    pub cv_rmse: Option<f64>,
    /// The excess as a share of the sum of the amounts, if none of those is negative.
    pub nmbe: Option<f64>,
    /// By how much the sum of the predictions is above that of the amounts: as a share of it if no
    /// amount is negative, and else for each row.
    pub bias: f64,
    /// The lower and the upper bound on that.
    pub bias_bounds: Option<(f64, f64)>,
    /// Whether the bias is a share.
    pub bias_is_share: bool,
    /// The share of amounts between their low and high ends, if the model has margins.
    pub coverage: Option<f64>,
    /// The amounts that look mistyped. They count for the coverage only.
    pub mistyped: u64,
}

/// A labelled row, which waits until there are enough others to tell whether it is mistyped.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waiting {
    pub row: u64,
    pub miss: Miss,
    pub is_covered: bool,
    pub group: Option<Group>,
    pub segment: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Misses {
    pub order: Order,
    waiting: Vec<Waiting>,
    error: Tracked,
    distances: Series,
    /// The amounts less their predictions, where rows are in groups.
    excesses: Series,
    /// The amounts over their predictions.
    totals: History,
    has_negatives: bool,
    mistyped: u64,
}

impl Misses {
    pub fn new(error: Tracked) -> Self {
        Self {
            order: Order::default(),
            waiting: Vec::new(),
            error,
            distances: Series::default(),
            excesses: Series::default(),
            totals: History::default(),
            has_negatives: false,
            mistyped: 0,
        }
    }

    #[inline]
    pub fn observe(&mut self, row: Waiting, segments: &mut Option<Segments<Series>>) {
        self.waiting.push(row);
        if self.waiting.len() == SLIP_ROWS {
            self.count_waiting(SLIP_OVERLAP, segments);
        }
    }

    /// Counts the rows that wait, but for the `last` ones. It sets aside the amounts that `learn`
    /// would, unless they are within their margins.
    pub fn count_waiting(&mut self, last: usize, segments: &mut Option<Segments<Series>>) {
        let is_doubtful = |it: &Waiting| {
            let ratio = it.miss.given / it.miss.typical;
            !it.is_covered && !(LEAST_SLIP.recip()..LEAST_SLIP).contains(&ratio)
        };
        let misses = || Vec::from_iter(self.waiting.iter().map(|it| it.miss));
        let slips = (self.waiting.iter().any(is_doubtful)).then(|| Slips::of(&misses()));
        for it in self.waiting.drain(..self.waiting.len() - last) {
            if (slips.as_ref()).is_some_and(|slips| is_doubtful(&it) && !slips.is_real(it.miss)) {
                self.mistyped += 1;
                continue;
            }
            let excess = it.miss.error().clamp(-LARGEST_AMOUNT, LARGEST_AMOUNT);
            self.error.observe(it.row, excess.abs(), 1.0, it.group);
            self.distances.observe(excess.abs(), it.group);
            if it.group.is_some() {
                self.excesses.observe(excess, it.group);
            }
            self.totals
                .observe(it.row, it.miss.given, it.miss.given - excess);
            self.has_negatives |= it.miss.given < 0.0;
            if let Some((segments, place)) = segments.as_mut().zip(it.segment) {
                (segments.scores(place, Metric::MeanError)).observe(excess.abs(), it.group);
            }
        }
    }

    /// Where the promised mean error stands. The audit cuts off large errors, so it can break the
    /// promise, but only the whole errors can show that it holds.
    pub fn standing(&self, basis: Basis) -> Standing {
        let (mut standing, risk) = (self.error.standing(basis.sorting, basis.rows), basis.risk);
        let distance = self.distance(basis);
        if let Some(most) = standing
            .promised
            .filter(|&it| !distance.proves_below(it, risk))
        {
            if standing.verdict == Finding::Holds {
                standing.verdict = Finding::Undecided;
            }
            let needed = distance.rows_until_below(most, risk, basis.rows);
            standing.rows_needed = standing.rows_needed.max(needed);
        }
        standing
    }

    /// The record, if any amount has been counted, for a model that was learned from so many rows.
    pub fn record(
        &self,
        standing: &Standing,
        coverage: Option<f64>,
        learned_rows: Option<u64>,
        basis: Basis,
    ) -> Option<ErrorRecord> {
        let (distance, risk) = (self.distance(basis), basis.risk);
        let all = Period::of(&self.totals.periods);
        let (mean_error, rows) = (self.distances.values().mean()?, all.rows as f64);
        let (excess, is_share) = (all.sum - all.base, !self.has_negatives && all.base > 0.0);
        // The model's level is a mean of the errors that it was learned from, which varied as these do.
        let own_error = learned_rows.map_or(0.0, |learned| rows / learned.max(1) as f64);
        let margin = self.margin(all, is_share, basis.dependence, risk.split(2));
        let margin = margin.map(|margin| margin * (1.0 + own_error).sqrt());
        let least = if is_share { -all.base } else { f64::MIN };
        let excess_bounds = margin.map(|margin| ((excess - margin).max(least), excess + margin));
        let bias_is_share = is_share && all.sum > 0.0;
        let unit = |excess: f64| {
            if bias_is_share {
                all.base + excess
            } else {
                rows
            }
        };
        let bias = |excess: f64| 0.0 - excess / unit(excess);
        let squares = self.distances.values().variance()? + mean_error.powi(2);
        Some(ErrorRecord {
            mean_error,
            most_mean_error: Some(distance.at_most(risk))
                .filter(|&most| most < distance.range().high()),
            promised_error: standing.promised,
            error_verdict: standing.verdict,
            predicted_total: all.base,
            excess,
            excess_bounds,
            change: is_share.then(|| excess / all.base),
            change_bounds: (excess_bounds.filter(|_| is_share))
                .map(|(low, high)| (low / all.base, high / all.base)),
            cv_rmse: bias_is_share.then(|| squares.sqrt() * rows / all.sum),
            nmbe: bias_is_share.then(|| excess / all.sum),
            bias: bias(excess),
            bias_bounds: (excess_bounds.map(|(low, high)| (bias(high), bias(low))))
                .filter(|bounds| bounds.1.is_finite()),
            bias_is_share,
            coverage,
            mistyped: self.mistyped,
        })
    }

    /// How far chance may have moved the total, by the method of batch means. The change itself is
    /// taken out first, or a saving of a tenth would look like runs of errors wherever the load has
    /// seasons. Blocks that are like their neighbours count as fewer.
    fn margin(
        &self,
        all: Period,
        is_share: bool,
        dependence: Dependence,
        risk: Risk,
    ) -> Option<f64> {
        let periods = Some(&self.totals.periods).filter(|periods| periods.len() > 2)?;
        let rest = |it: &Period| match is_share {
            true => it.sum - it.base * all.sum / all.base,
            false => it.sum - it.base - (all.sum - all.base) * it.rows as f64 / all.rows as f64,
        };
        let (mut runs, mut length) = (Runs::default(), 1);
        if dependence != Dependence::Independent {
            length = periods.len().div_ceil(TOTAL_BLOCKS);
            (periods.chunks(length)).for_each(|block| runs.observe(block.iter().map(rest).sum()));
        }
        let score = |(place, it)| Score::new((place / length) as u32, rest(it));
        let rests = FixedSample::of_amounts(periods.iter().enumerate().map(score));
        let caution = Caution {
            correlation: 0.0,
            ..Caution::at(risk)
        };
        let widening = (!runs.is_empty()).then(|| runs.short_dispersion().get().sqrt());
        let by_blocks = (rests.at_most(caution) - rests.at_least(caution)) * periods.len() as f64;
        let range = Scale::Within(self.excesses.values().seen());
        let grouped = (self.excesses.estimate(range, dependence, Dispersion::NONE)).once();
        let by_groups = (grouped.at_most(risk) - grouped.at_least(risk)) * all.rows as f64;
        Some((by_blocks * widening.unwrap_or(1.0)).max(by_groups) / 2.0)
    }

    /// A few small errors say nothing of how large one can be, so the range reaches past the promise.
    fn distance(&self, basis: Basis) -> Estimate {
        let dependence = basis.sorting.dependence(basis.dependence);
        let promised = (self.error.promised).and_then(|most| Interval::new(0.0, most).ok());
        let range = (self.distances.values().seen()).hull(promised.unwrap_or(Interval::ZERO));
        (self.distances).estimate(Scale::Within(range.doubled()), dependence, Dispersion::NONE)
    }
}
