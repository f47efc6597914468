//! How well a model of durations put held-out rows in order, and how they fared by their risks.

use learner_schema::{Backtest, Caution, FixedSample, OneLook, Score};
use mdl_select::rules::shortest_decimal;
use serde::{Deserialize, Serialize};

use super::held::Held;
use crate::logic::data::observation::numbers;
use crate::logic::data::statistics::{quantile, sorted};
use crate::logic::learn::search::LearnError;
use crate::logic::{BoundModel, Dataset, Durations};

/// The shares of rows at which bands of risk begin.
const BAND_STARTS: [f64; 3] = [0.25, 0.5, 0.75];
/// A band has at least this many rows, or its bounds would say little.
const FEWEST_ROWS: usize = 25;
/// The points of a band's curve.
const CURVE_POINTS: u32 = 60;

/// How held-out rows fared with a model of durations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DurationPerformance {
    /// Of two rows of which it is known whose event came first, the chance that this one had the
    /// higher risk, where a tie counts as half (Harrell).
    pub concordance: f64,
    /// The rows whose event came.
    pub events: u64,
    /// The column of the durations.
    pub duration: String,
    /// The times that the bands speak of.
    pub times: [f64; 3],
    /// The rows by their risks, the lowest first.
    pub risk_bands: Vec<RiskBand>,
}

/// The held-out rows from one total up to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RiskBand {
    /// The least total, as a percentage by which the risk changes. The first band has none.
    pub from: Option<f64>,
    /// The least total of the next band.
    pub below: Option<f64>,
    /// Its rows.
    pub rows: u64,
    /// For each time, the share that has had the event by then, and its lower and upper bound.
    /// There is none if no row was watched for so long.
    pub shares: [Option<[f64; 3]>; 3],
    /// That share against time (Kaplan and Meier).
    pub curve: Vec<(f64, f64)>,
}

#[derive(Clone, Copy)]
pub(super) struct Life {
    time: f64,
    has_ended: bool,
    /// The logarithm of its risk, from the mean of the rows that were tested with it.
    score: f64,
    unit: u32,
    period: u32,
}

impl DurationPerformance {
    /// The least concordance, and the figures.
    pub(super) fn of(
        (durations, bound): (&Durations, &BoundModel<'_>),
        dataset: &Dataset,
        held: &[Held],
        caution: Caution,
    ) -> Result<(f64, Self), LearnError> {
        let lives = lives(durations, dataset, held.iter())?;
        let ordered = Backtest::of_shares(orderings(&lives));
        let mut whole = bound.cursor();
        let edges =
            edges(&sorted((0..held.len()).filter_map(|row| {
                Some(whole.predict(row).amount?.prediction)
            })));
        let band = |two: &[(f64, Option<f64>)]| {
            let own = lives
                .iter()
                .filter(|life| (two[0].0..two[1].0).contains(&life.score));
            RiskBand::of(
                (two[0].1, two[1].1),
                &Vec::from_iter(own.copied()),
                durations,
                caution,
            )
        };
        let figures = Self {
            concordance: if ordered.rows() > 0 {
                ordered.mean()
            } else {
                0.5
            },
            events: lives.iter().filter(|life| life.has_ended).count() as u64,
            duration: durations.column.clone(),
            times: durations.hazard.round_times(),
            risk_bands: edges
                .windows(2)
                .map(band)
                .filter(|band| band.rows > 0)
                .collect(),
        };
        Ok((ordered.at_least(of_pairs(caution)), figures))
    }
}

/// The `held` rows, in the order of time.
pub(super) fn lives<'a>(
    durations: &Durations,
    dataset: &Dataset,
    held: impl Iterator<Item = &'a Held>,
) -> Result<Vec<Life>, LearnError> {
    let times = numbers(dataset.table(), &durations.column, "duration")?;
    let life = |held: &Held| {
        let miss = held.amount?;
        Some(Life {
            time: times[held.row],
            has_ended: miss.given > 0.0,
            score: miss.predicted.ln(),
            unit: held.unit,
            period: held.stretch,
        })
    };
    let mut lives: Vec<Life> = held.filter_map(life).collect();
    lives.sort_by(|a, b| {
        a.time
            .total_cmp(&b.time)
            .then(b.has_ended.cmp(&a.has_ended))
    });
    Ok(lives)
}

/// For each of the `lives`, the share of its pairs that were put in the right order.
pub(super) fn orderings(lives: &[Life]) -> Vec<Score> {
    let score = |(life, (right, pairs)): (&Life, (f64, f64))| Score {
        unit: life.unit,
        period: life.period,
        value: right / pairs.max(1.0),
        weight: pairs,
    };
    lives.iter().zip(pairs(lives)).map(score).collect()
}

/// Each pair is counted at both its rows, which doubles the standard error of their mean.
pub(super) fn of_pairs(caution: Caution) -> Caution {
    Caution {
        trials_per_row: caution.trials_per_row / 4.0,
        ..caution
    }
}

/// Where bands begin and end, as scores and as they are printed, for rows with these `sorted` risks
/// under the printed model. The fits that did not see a row have other points, so it is placed by its score.
fn edges(sorted: &[f64]) -> Vec<(f64, Option<f64>)> {
    let centre = sorted.iter().map(|risk| risk.ln()).sum::<f64>() / sorted.len() as f64;
    let (mut edges, mut last) = (vec![(f64::NEG_INFINITY, None)], 0);
    for share in BAND_STARTS.into_iter().filter(|_| !sorted.is_empty()) {
        // Many rows may have one risk, and an edge must lie in a gap between them.
        let (place, middle) = (
            (share * sorted.len() as f64) as usize,
            quantile(sorted, share),
        );
        let gaps = [
            sorted.partition_point(|&risk| risk < middle),
            sorted.partition_point(|&risk| risk <= middle),
        ];
        let gaps = gaps
            .into_iter()
            .filter(|&gap| gap >= last + FEWEST_ROWS && gap + FEWEST_ROWS <= sorted.len());
        if let Some(gap) = gaps.min_by_key(|gap| gap.abs_diff(place)) {
            let (low, high) = (sorted[gap - FEWEST_ROWS / 2], sorted[gap + FEWEST_ROWS / 2]);
            let [from, to] = [0.25, 0.75].map(|part| 100.0 * (low + part * (high - low) - 1.0));
            let printed = shortest_decimal(from, to);
            edges.push(((printed / 100.0).ln_1p() - centre, Some(printed)));
            last = gap;
        }
    }
    edges.push((f64::INFINITY, None));
    edges
}

/// For each of the `lives`, which are in the order of time, its pairs that were put in the right
/// order, and all its pairs whose order is known.
fn pairs(lives: &[Life]) -> Vec<(f64, f64)> {
    let scores = sorted(lives.iter().map(|life| life.score));
    let rank = |row: usize| scores.partition_point(|&score| score < lives[row].score);
    let rows = Vec::from_iter(0..lives.len());
    let moments = || {
        rows.chunk_by(|&a, &b| {
            (lives[a].time, lives[a].has_ended) == (lives[b].time, lives[b].has_ended)
        })
    };
    let mut pairs = vec![(0.0, 0.0); lives.len()];
    let (mut earlier, mut later) = (Ranks::new(lives.len()), Ranks::new(lives.len()));
    for tied in moments() {
        for &row in tied {
            pairs[row] = (earlier.all() - earlier.midrank(rank(row)), earlier.all());
        }
        tied.iter()
            .filter(|&&row| lives[row].has_ended)
            .for_each(|&row| earlier.add(rank(row)));
    }
    for tied in moments().rev() {
        for &row in tied.iter().filter(|&&row| lives[row].has_ended) {
            pairs[row] = (
                pairs[row].0 + later.midrank(rank(row)),
                pairs[row].1 + later.all(),
            );
        }
        tied.iter().for_each(|&row| later.add(rank(row)));
    }
    pairs
}

/// How many rows have each rank, as a Fenwick tree.
struct Ranks(Vec<u32>);

impl Ranks {
    fn new(ranks: usize) -> Self {
        Self(vec![0; ranks])
    }

    fn add(&mut self, mut rank: usize) {
        while let Some(count) = self.0.get_mut(rank) {
            *count += 1;
            rank |= rank + 1;
        }
    }

    fn below(&self, mut rank: usize) -> f64 {
        let mut rows = 0;
        while rank > 0 {
            rows += self.0[rank - 1];
            rank &= rank - 1;
        }
        rows.into()
    }

    /// The rows below a rank, and half of those that have it.
    fn midrank(&self, rank: usize) -> f64 {
        self.below(rank).midpoint(self.below(rank + 1))
    }

    fn all(&self) -> f64 {
        self.below(self.0.len())
    }
}

impl RiskBand {
    /// Of `lives` in the order of time. The trials behind a share are Peto's: the rows that are
    /// still watched, over the share that has not had the event.
    fn of(
        (from, below): (Option<f64>, Option<f64>),
        lives: &[Life],
        durations: &Durations,
        caution: Caution,
    ) -> Self {
        let mut left = 1.0;
        let step = |(place, life): (usize, &Life)| {
            left *= 1.0 - f64::from(life.has_ended) / (lives.len() - place) as f64;
            left
        };
        let left: Vec<f64> = [1.0]
            .into_iter()
            .chain(lives.iter().enumerate().map(step))
            .collect();
        let ended = FixedSample::of_shares(
            lives
                .iter()
                .map(|life| Score::new(life.unit, life.has_ended)),
        );
        let (worth, risk) = (
            (ended.trials(caution) / lives.len() as f64).min(1.0),
            caution.risk.split(2),
        );
        let share = |time: f64| {
            let gone = lives.partition_point(|life| life.time <= time);
            let last = lives.len().checked_sub(1)?.min(gone);
            let look = OneLook::of_share(
                1.0 - left[gone],
                worth * (lives.len() - last) as f64 / left[last],
            );
            (time <= lives[last].time || left[gone] == 0.0)
                .then(|| [1.0 - left[gone], look.at_least(risk), look.at_most(risk)])
        };
        let times = (0..=CURVE_POINTS)
            .map(|point| durations.hazard.end() * f64::from(point) / f64::from(CURVE_POINTS));
        Self {
            from,
            below,
            rows: lives.len() as u64,
            shares: durations.hazard.round_times().map(share),
            curve: times
                .filter_map(|time| Some((time, share(time)?[0])))
                .collect(),
        }
    }
}
