//! Scores of successive periods, and what they say of the next one.
//!
//! The next period differs from the mean of all as much as the past ones did, however many rows
//! each had. And periods that have worsened one after another may go on worsening.

use super::fixed::{Caution, FixedSample, OneLook, Score, variance, widening};
use super::tuning::CHANCE_SPREAD;

/// The mean of some [`Score`]s in periods, and how it varies. With one period, it is a [`FixedSample`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Backtest {
    all: FixedSample,
    periods: f64,
    /// The variance of the mean if periods are independent.
    between_periods: f64,
    trend: Trend,
}

/// Where a straight line through the periods leads in the next one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Trend {
    /// From the mean, less the part that chance explains.
    change: f64,
    /// The variance of that, as a multiple of the mean's.
    variance: f64,
}

impl Trend {
    /// Of centred `scores` in the order of their periods, whose mean has this `variance`.
    fn of(scores: &[Score], variance: f64) -> Self {
        let average =
            |of: &dyn Fn(&Score) -> f64| scores.iter().map(|it| it.weight * of(it)).sum::<f64>();
        let middle = average(&|score| score.period.into());
        let offset = |score: &Score| f64::from(score.period) - middle;
        let spread = average(&|score| offset(score).powi(2));
        let slope = average(&|score| offset(score) * score.value) / spread;
        let real_share = 1.0 - variance / spread / (slope * slope);
        match scores {
            [first, .., last] if first.period < last.period && real_share > 0.0 => {
                let ahead = offset(last) + 1.0;
                Self {
                    change: real_share * slope * ahead,
                    variance: real_share * ahead * ahead / spread,
                }
            }
            _ => Self::default(),
        }
    }
}

impl Backtest {
    /// Of scores from 0 to 1, such as hits.
    pub fn of_shares(scores: impl IntoIterator<Item = Score>) -> Self {
        Self::of(FixedSample::within(scores, 1.0))
    }

    /// Of scores that have no known limit, such as errors.
    pub fn of_amounts(scores: impl IntoIterator<Item = Score>) -> Self {
        Self::of(FixedSample::within(scores, f64::MIN_POSITIVE))
    }

    fn of((all, scores): (FixedSample, Vec<Score>)) -> Self {
        let each = || scores.chunk_by(|a, b| a.period == b.period);
        let periods = each().count() as f64;
        Self {
            all,
            periods,
            between_periods: variance(each()) * periods / (periods - 1.0).max(1.0),
            trend: Trend::of(&scores, all.between_units.max(all.between_rows)),
        }
    }

    /// How many rows it has.
    pub fn rows(&self) -> u64 {
        self.all.rows()
    }

    /// Their mean, or 0 if there are none.
    pub fn mean(&self) -> f64 {
        self.all.mean()
    }

    /// The independent trials of a coin that would say as much about the mean of the next period.
    pub fn trials(&self, caution: Caution) -> f64 {
        let (trials, by_chance) = (self.all.trials(caution), self.all.between_rows);
        let least = f64::from(caution.is_moving) * by_chance;
        let excess = (self.between_periods - CHANCE_SPREAD * by_chance).max(least);
        if self.periods < 2.0 || excess == 0.0 {
            return trials;
        }
        let drift = self.periods * excess * widening(self.periods - 1.0, caution.risk);
        let spread = self.all.share * (1.0 - self.all.share);
        (trials.recip() + (drift / spread).min(1.0)).recip()
    }

    /// The least mean in the next period.
    pub fn at_least(&self, caution: Caution) -> f64 {
        let [level, trend] = self.looks(caution, -1.0);
        (level.at_least(caution.risk)).min(trend.at_least(caution.risk))
    }

    /// The greatest mean in the next period.
    pub fn at_most(&self, caution: Caution) -> f64 {
        let [level, trend] = self.looks(caution, 1.0).map(|it| it.at_most(caution.risk));
        level.max(trend)
    }

    /// The next period if it is like any other, and if a trend towards this `side` goes on.
    fn looks(&self, caution: Caution, side: f64) -> [OneLook; 2] {
        let (level, Trend { change, variance }) =
            (self.all.look(0.0, self.trials(caution)), self.trend);
        let trend = || (self.all).look(change, self.all.trials(caution) / (1.0 + variance));
        [level, if change * side > 0.0 { trend() } else { level }]
    }
}

#[cfg(test)]
mod tests {
    use evidence_math::Risk;

    use super::*;

    #[test]
    fn a_steady_fall_is_taken_to_go_on_and_a_steady_rise_is_not() {
        let bound = |rights: [u32; 5]| {
            let score = |row: u32| Score {
                period: row / 200,
                ..Score::new(row, row % 100 < rights[row as usize / 200])
            };
            Backtest::of_shares((0..1000).map(score)).at_least(Caution::at(Risk::default()))
        };
        // The same periods in other orders. A line through the first leads to 79%.
        assert!(bound([89, 87, 85, 83, 81]) < 0.79);
        assert!(bound([81, 83, 85, 87, 89]) > 0.82);
        assert!(bound([83, 89, 85, 81, 87]) > 0.82);
    }
}
