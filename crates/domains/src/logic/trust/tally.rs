//! How many independent trials some related rows are worth.
//!
//! The variance of a mean is taken from the spread between units, and the trials are those that
//! independent rows would need for that variance (Kish; Korn and Graubard). They are never fewer
//! than the units, for which a bound holds by Hoeffding's comparison with the binomial.

use evidence_math::{Record, Risk};
use serde::{Deserialize, Serialize};

/// Stretches of time differ if they spread this many times as much as independent rows would. With
/// five stretches, chance does that in one case of twenty.
const CHANCE_SPREAD: f64 = 2.4;

/// What one row scored, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Score {
    pub unit: u32,
    /// The stretch of time that the row was tested in, or 0.
    pub stretch: u32,
    pub value: f64,
}

/// The mean of some [`Score`]s, and how it varies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Tally {
    pub rows: f64,
    pub mean: f64,
    /// The variance of the mean if rows were independent.
    between_rows: f64,
    /// The variance of the mean if units are.
    between_units: f64,
    /// The size of the unit of a row that is picked at random.
    unit_size: f64,
    /// The variance of the mean if stretches of time are independent.
    between_stretches: f64,
    stretches: f64,
    trend: Trend,
}

/// Where a straight line through the stretches of time leads in the next one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Trend {
    /// From the mean, less the part that chance explains.
    change: f64,
    /// The variance of that, as a multiple of the mean's.
    variance: f64,
}

impl Trend {
    /// Of `scores` in the order of their stretches, whose `mean` has this `variance`.
    fn of(scores: &[Score], mean: f64, variance: f64) -> Self {
        let average =
            |of: &dyn Fn(&Score) -> f64| scores.iter().map(of).sum::<f64>() / scores.len() as f64;
        let middle = average(&|score| score.stretch.into());
        let offset = |score: &Score| f64::from(score.stretch) - middle;
        let spread = average(&|score| offset(score).powi(2));
        let slope = average(&|score| offset(score) * (score.value - mean)) / spread;
        let real_share = 1.0 - variance / spread / (slope * slope);
        match scores.last().map(|last| offset(last) + 1.0) {
            Some(ahead) if real_share > 0.0 => Self {
                change: real_share * slope * ahead,
                variance: real_share * ahead * ahead / spread,
            },
            _ => Self::default(),
        }
    }
}

/// How a [`Tally`] becomes a bound.
#[derive(Clone, Copy, Debug)]
pub(super) struct Caution {
    pub risk: Risk,
    /// The correlation within a unit that is assumed of errors too rare to show their own.
    pub correlation: f64,
    /// The trials that an independent row is worth.
    pub trials_per_row: f64,
    /// Whether the concept was seen to move. Stretches then differ, even if their means hide it.
    pub is_moving: bool,
}

impl Tally {
    pub(super) fn of(scores: impl Iterator<Item = Score>) -> Self {
        let mut scores: Vec<Score> = scores.collect();
        if scores.is_empty() {
            return Self::default();
        }
        scores.sort_by_key(|score| (score.stretch, score.unit));
        let rows = scores.len() as f64;
        let mean = scores.iter().map(|score| score.value).sum::<f64>() / rows;
        let excess = |part: &[Score]| part.iter().map(|score| score.value - mean).sum::<f64>();
        let variance = |parts: &mut dyn Iterator<Item = &[Score]>| {
            parts.map(|part| (excess(part) / rows).powi(2)).sum::<f64>()
        };
        let units = || scores.chunk_by(|a, b| a.unit == b.unit);
        let stretches = || scores.chunk_by(|a, b| a.stretch == b.stretch);
        let (between_rows, count) = (variance(&mut scores.chunks(1)), stretches().count() as f64);
        let between_stretches = variance(&mut stretches()) * count / (count - 1.0).max(1.0);
        let between_units = variance(&mut units());
        Self {
            rows,
            mean,
            between_rows,
            between_units,
            trend: Trend::of(&scores, mean, between_units.max(between_rows)),
            unit_size: units().map(|unit| (unit.len() as f64).powi(2)).sum::<f64>() / rows,
            between_stretches,
            stretches: count,
        }
    }

    /// The independent trials that would say as much about the mean of new rows.
    pub(super) fn trials(&self, caution: Caution) -> f64 {
        if self.rows == 0.0 {
            return 0.0;
        }
        let (units, spread) = (self.rows / self.unit_size, self.mean * (1.0 - self.mean));
        let mut variance = self.between_rows;
        if self.unit_size > 1.0 {
            let measured = self.between_units * units / (units - 1.0).max(f64::EPSILON);
            variance = variance.max(measured) * widening(units - 1.0, caution.risk);
        }
        // One more clump of errors is imagined, so that a record without any still counts units.
        let clump = (1.0 + (self.unit_size - 1.0) * caution.correlation) / self.rows;
        let trials = ((spread + clump) / (variance + clump * clump)).max(units);
        let trials = trials * caution.trials_per_row;
        let least = f64::from(caution.is_moving) * self.between_rows;
        let excess = (self.between_stretches - CHANCE_SPREAD * self.between_rows).max(least);
        if self.stretches < 2.0 || excess == 0.0 {
            return trials;
        }
        // The next stretch differs from the mean of all as much as the past ones did.
        let drift = self.stretches * excess;
        let drift = drift * widening(self.stretches - 1.0, caution.risk);
        (trials.recip() + (drift / spread).min(1.0)).recip()
    }

    /// The least mean on new rows.
    pub(super) fn least(&self, caution: Caution) -> f64 {
        let level = least(self.mean, self.trials(caution), caution.risk);
        if self.trend.change >= 0.0 {
            return level;
        }
        // Stretches that fall one after another may go on falling.
        let steady = Self {
            stretches: 1.0,
            ..*self
        };
        let trials = steady.trials(caution) / (1.0 + self.trend.variance);
        level.min(least(self.mean + self.trend.change, trials, caution.risk))
    }

    /// The greatest mean on new rows.
    pub(super) fn most(&self, caution: Caution) -> f64 {
        let mut opposite = *self;
        (opposite.mean, opposite.trend.change) = (1.0 - self.mean, -self.trend.change);
        1.0 - opposite.least(caution)
    }
}

/// Clopper and Pearson's lower bound for a `share` of so many `trials`.
pub(super) fn least(share: f64, trials: f64, risk: Risk) -> f64 {
    let record = Record::new(trials, trials * (1.0 - share).clamp(0.0, 1.0));
    record.map_or(0.0, |record| {
        record.clopper_pearson_upper(risk).reliability.get()
    })
}

/// The square of Student's quantile over the normal one, by Wallace's approximation. A variance
/// that was estimated with few `degrees` of freedom must be taken this many times as large.
fn widening(degrees: f64, risk: Risk) -> f64 {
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
        let score = |row: u32| Score {
            unit: row / each,
            stretch: 0,
            value: f64::from(is_right(row / each, row % each)),
        };
        Tally::of((0..units * each).map(score)).trials(Caution {
            risk: Risk::default(),
            correlation: 1.0,
            trials_per_row: 1.0,
            is_moving: false,
        })
    }

    #[test]
    fn a_row_by_itself_is_one_trial_and_so_are_all_its_copies() {
        assert_relative_eq!(
            trials(500, 1, |unit, _| unit % 7 > 0),
            500.0,
            epsilon = 1e-9
        );
        assert_relative_eq!(
            trials(100, 20, |unit, _| unit % 7 > 0),
            100.0,
            epsilon = 1e-9
        );
        assert_relative_eq!(trials(100, 20, |_, _| true), 100.0, epsilon = 1e-9);
    }

    #[test]
    fn errors_that_are_spread_over_the_units_count_nearly_as_rows() {
        assert!(trials(400, 5, |_, row| row > 0) > 1800.0);
    }

    #[test]
    fn a_steady_fall_is_taken_to_go_on_and_a_steady_rise_is_not() {
        let bound = |rights: [u32; 5]| {
            let score = |row: u32| Score {
                unit: row,
                stretch: row / 200,
                value: f64::from(row % 100 < rights[row as usize / 200]),
            };
            Tally::of((0..1000).map(score)).least(Caution {
                risk: Risk::default(),
                correlation: 0.0,
                trials_per_row: 1.0,
                is_moving: false,
            })
        };
        // The same stretches in other orders. A line through the first leads to 79%.
        assert!(bound([89, 87, 85, 83, 81]) < 0.79);
        assert!(bound([81, 83, 85, 87, 89]) > 0.82);
        assert!(bound([83, 89, 85, 81, 87]) > 0.82);
    }

    #[test]
    fn the_widening_is_that_of_tables_of_students_distribution() {
        for (degrees, t) in [(4.0, 2.132), (10.0, 1.812), (100.0, 1.660)] {
            let widened = 1.645 * widening(degrees, Risk::default()).sqrt();
            assert_relative_eq!(widened, t, max_relative = 0.015);
        }
    }
}
