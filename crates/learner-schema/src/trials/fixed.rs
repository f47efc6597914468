//! A sample whose size was fixed before it was seen.
//!
//! The variance of its mean is taken from the spread between units, and its trials are those that
//! independent rows would need for that variance (Kish; Korn and Graubard). They are never fewer
//! than the units, for which a bound holds by Hoeffding's comparison with the binomial.

use evidence_math::{Record, Risk};
use serde::{Deserialize, Serialize};

/// What one row scored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// Rows of one unit may err together.
    pub unit: u32,
    /// The period in which it was tested. Only a [`Backtest`](crate::Backtest) reads it.
    pub period: u32,
    /// A finite number, such as 1 for a hit and 0 for a miss.
    pub value: f64,
    /// How much it counts towards the mean. A row whose weight is not positive is left out.
    pub weight: f64,
}

impl Score {
    /// The `value` of a row of this `unit`, in period 0 and with a weight of 1.
    pub fn new(unit: u32, value: impl Into<f64>) -> Self {
        Self {
            unit,
            period: 0,
            value: value.into(),
            weight: 1.0,
        }
    }
}

/// What a bound must allow for, beyond what the scores show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Caution {
    /// The chance that the bound is wrong.
    pub risk: Risk,
    /// The correlation within a unit that is assumed of errors too rare to show their own.
    pub correlation: f64,
    /// The trials that an independent row is worth: less than 1 if the scores come from fits that
    /// share their rows, as those of cross-validation do.
    pub trials_per_row: f64,
    /// Whether the source is known to move. Periods then differ, even if their means hide it.
    pub is_moving: bool,
}

impl Caution {
    /// For one predictor that saw none of the rows, where a unit may be wrong throughout.
    pub fn at(risk: Risk) -> Self {
        Self {
            risk,
            correlation: 1.0,
            trials_per_row: 1.0,
            is_moving: false,
        }
    }

    /// For each of so many bounds that must hold together.
    #[must_use]
    pub fn split(self, bounds: u64) -> Self {
        let risk = self.risk.split(bounds);
        Self { risk, ..self }
    }
}

/// A mean, with the trials of a coin that would vary as much. Its bounds are Clopper and Pearson's,
/// and so allow for one more value from the far end of the range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OneLook {
    /// Where the mean lies in the range, from 0 to 1.
    share: f64,
    tosses: f64,
    low: f64,
    width: f64,
}

impl OneLook {
    /// A `share` of so many independent `trials`.
    pub fn of_share(share: f64, trials: f64) -> Self {
        Self {
            share,
            tosses: trials,
            low: 0.0,
            width: 1.0,
        }
    }

    /// The `mean` of so many independent `trials` with this `variance`, from `low` to `high`.
    pub(super) fn of_mean(mean: f64, variance: f64, trials: f64, (low, high): (f64, f64)) -> Self {
        let width = (high - low).max(f64::MIN_POSITIVE);
        let share = (mean - low) / width;
        Self {
            share,
            tosses: tosses(share, variance / width / width / trials, trials.recip()).max(trials),
            low,
            width,
        }
    }

    /// The lower bound.
    pub fn at_least(self, risk: Risk) -> f64 {
        self.low + self.width * least_share(self.share, self.tosses, risk)
    }

    /// The upper bound.
    pub fn at_most(self, risk: Risk) -> f64 {
        self.low + self.width * (1.0 - least_share(1.0 - self.share, self.tosses, risk))
    }
}

fn least_share(share: f64, trials: f64, risk: Risk) -> f64 {
    let record = Record::new(trials, trials * (1.0 - share).clamp(0.0, 1.0));
    record.map_or(0.0, |record| {
        record.clopper_pearson_upper(risk).reliability.get()
    })
}

/// The tosses of a coin whose `share` of heads would have this `variance`. One more `clump` of
/// errors is imagined, as a share of the sample, so that a record without any still counts units.
fn tosses(share: f64, variance: f64, clump: f64) -> f64 {
    (share * (1.0 - share) + clump) / (variance + clump * clump)
}

/// The mean of some [`Score`]s, and how it varies.
///
/// ```
/// use learner_schema::{Caution, FixedSample, Risk, Score};
///
/// // Each of 100 patients has 20 visits, which are all predicted rightly or all wrongly.
/// let visits = (0..2000).map(|visit| Score::new(visit / 20, visit / 20 % 10 > 0));
/// let (right, caution) = (FixedSample::of_shares(visits), Caution::at(Risk::default()));
/// assert_eq!(right.trials(caution).round(), 100.0);
/// assert!((0.83..0.84).contains(&right.at_least(caution)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FixedSample {
    rows: u64,
    /// The values are kept as shares of the range that begins at `low` and has this `width`.
    low: f64,
    width: f64,
    pub(super) share: f64,
    /// The variance of that share if rows were independent, and if units are.
    pub(super) between_rows: f64,
    pub(super) between_units: f64,
    /// The chance that two draws by weight give the same row, and that they give the same unit.
    same_row: f64,
    same_unit: f64,
}

impl FixedSample {
    /// Of scores from 0 to 1, such as hits.
    pub fn of_shares(scores: impl IntoIterator<Item = Score>) -> Self {
        Self::within(scores, 1.0).0
    }

    /// Of scores that have no known limit, such as errors. The bounds allow for one more score as
    /// far from 0 as any.
    pub fn of_amounts(scores: impl IntoIterator<Item = Score>) -> Self {
        Self::within(scores, f64::MIN_POSITIVE).0
    }

    /// The sample whose range reaches from 0 to `high` at least. Its scores come back in the order
    /// of their periods, with values that are distances from its share and weights that add up to 1.
    pub(super) fn within(scores: impl IntoIterator<Item = Score>, high: f64) -> (Self, Vec<Score>) {
        let mut scores = Vec::from_iter(scores.into_iter().filter(|score| score.weight > 0.0));
        scores.sort_by_key(|score| (score.period, score.unit));
        let values = || scores.iter().map(|score| score.value);
        let low = values().fold(0.0, f64::min);
        let width = values().fold(high, f64::max) - low;
        let total = weight(&scores);
        let weighted = |score: &Score| score.weight * ((score.value - low) / width);
        let share = scores.iter().map(weighted).sum::<f64>() / total.max(f64::MIN_POSITIVE) + 0.0;
        for score in &mut scores {
            (score.value, score.weight) =
                ((score.value - low) / width - share, score.weight / total);
        }
        let units = || scores.chunk_by(|a, b| a.unit == b.unit);
        let sample = Self {
            rows: scores.len() as u64,
            low,
            width,
            share,
            between_rows: variance(scores.chunks(1)),
            between_units: variance(units()),
            same_row: scores.iter().map(|score| score.weight.powi(2)).sum(),
            same_unit: units().map(|unit| weight(unit).powi(2)).sum(),
        };
        (sample, scores)
    }

    /// How many rows it has.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// Their mean, or 0 if there are none.
    pub fn mean(&self) -> f64 {
        self.low + self.width * self.share
    }

    /// The independent trials of a coin that would say as much about the mean of new rows.
    pub fn trials(&self, caution: Caution) -> f64 {
        if self.rows == 0 {
            return 0.0;
        }
        let (units, mut variance) = (self.same_unit.recip(), self.between_rows);
        if self.same_unit > self.same_row {
            let measured = self.between_units * units / (units - 1.0).max(f64::EPSILON);
            variance = variance.max(measured) * widening(units - 1.0, caution.risk);
        }
        let clump = self.same_row + (self.same_unit - self.same_row) * caution.correlation;
        tosses(self.share, variance, clump).max(units) * caution.trials_per_row
    }

    /// The least mean on new rows.
    pub fn at_least(&self, caution: Caution) -> f64 {
        self.look(0.0, self.trials(caution)).at_least(caution.risk)
    }

    /// The greatest mean on new rows.
    pub fn at_most(&self, caution: Caution) -> f64 {
        self.look(0.0, self.trials(caution)).at_most(caution.risk)
    }

    /// Its share, after a `change`, on so many `trials`.
    pub(super) fn look(&self, change: f64, trials: f64) -> OneLook {
        OneLook {
            share: self.share + change,
            tosses: trials,
            low: self.low,
            width: self.width,
        }
    }
}

fn weight(scores: &[Score]) -> f64 {
    scores.iter().map(|score| score.weight).sum()
}

/// The variance of a mean, from independent `parts` of scores as [`FixedSample::within`] leaves them.
pub(super) fn variance<'a>(parts: impl Iterator<Item = &'a [Score]>) -> f64 {
    let excess = |part: &[Score]| part.iter().map(|it| it.weight * it.value).sum::<f64>();
    parts.map(|part| excess(part).powi(2)).sum()
}

/// The square of Student's quantile over the normal one, by Wallace's approximation. A variance
/// that was estimated with few `degrees` of freedom must be taken this many times as large.
pub(super) fn widening(degrees: f64, risk: Risk) -> f64 {
    let twice = -2.0 * risk.ln();
    let z_squared = (twice - twice.ln() - 1.5).max(0.5);
    let exponent = (z_squared / (degrees - 0.5).max(0.01)).min(100.0);
    exponent.exp_m1() * degrees.max(0.51) / z_squared
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    fn trials(units: u32, each: u32, is_right: impl Fn(u32, u32) -> bool) -> f64 {
        let score = |row: u32| Score::new(row / each, is_right(row / each, row % each));
        FixedSample::of_shares((0..units * each).map(score)).trials(Caution::at(Risk::default()))
    }

    #[test]
    fn a_row_by_itself_is_one_trial_and_so_are_all_its_copies() {
        let sometimes = |unit, _| unit % 7 > 0;
        assert_relative_eq!(trials(500, 1, sometimes), 500.0, epsilon = 1e-9);
        assert_relative_eq!(trials(100, 20, sometimes), 100.0, epsilon = 1e-9);
        assert_relative_eq!(trials(100, 20, |_, _| true), 100.0, epsilon = 1e-9);
    }

    #[test]
    fn errors_that_are_spread_over_the_units_count_nearly_as_rows() {
        assert!(trials(400, 5, |_, row| row > 0) > 1800.0);
    }

    #[test]
    fn unequal_weights_leave_kishs_number_of_trials() {
        let score = |row: u32| Score {
            weight: f64::from(1 + 2 * (row % 2)),
            ..Score::new(row, !row.is_multiple_of(8))
        };
        let sample = FixedSample::of_shares((0..800).map(score));
        assert_relative_eq!(sample.mean(), 1.0 - 100.0 / 1600.0, epsilon = 1e-12);
        let faultless = (0..800).map(|row| Score {
            value: 1.0,
            ..score(row)
        });
        let trials = FixedSample::of_shares(faultless).trials(Caution::at(Risk::default()));
        assert_relative_eq!(trials, 1600.0 * 1600.0 / 4000.0, epsilon = 1e-6);
    }

    #[test]
    fn the_widening_is_that_of_tables_of_students_distribution() {
        for (degrees, t) in [(4.0, 2.132), (10.0, 1.812), (100.0, 1.660)] {
            let widened = 1.645 * widening(degrees, Risk::default()).sqrt();
            assert_relative_eq!(widened, t, max_relative = 0.015);
        }
    }
}
