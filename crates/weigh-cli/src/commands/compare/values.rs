//! The figures of a comparison, as the terminal and the report both show them.

use weigh::learner_schema::compare::{Leaderboard, Measure, Span};

use crate::figures::{count, percent, percent_down, percent_up};

/// How the values of one comparison are written. Rounding never flatters a bound.
#[derive(Clone, Copy)]
pub struct Values {
    measure: Measure,
    /// Enough for about four digits of the leader's mean.
    decimals: usize,
}

impl Values {
    pub fn of(board: &Leaderboard) -> Self {
        let mut means = board.predictors.iter().filter_map(|one| one.span.mean);
        let size = means.find(|&mean| mean != 0.0).map_or(0.1, f64::abs);
        Self {
            measure: board.measure,
            decimals: (3.0 - size.log10().floor()).clamp(0.0, 20.0) as usize,
        }
    }

    /// What the mean is called.
    pub fn name(self) -> &'static str {
        match self.measure {
            Measure::Score(_) => "mean score",
            Measure::Loss(_) => "mean loss",
            Measure::Brier => "Brier score",
            Measure::AbsoluteError => "mean error",
            Measure::Cost(_) => "mean cost",
            _ => "accuracy",
        }
    }

    /// Whether predictions are right or wrong, so that errors can be counted.
    pub fn counts_errors(self) -> bool {
        matches!(self.measure, Measure::Accuracy | Measure::Cost(_))
    }

    pub fn mean(self, value: f64) -> String {
        self.write(value, percent, f64::round)
    }

    pub fn at_least(self, bound: f64) -> String {
        self.write(bound, percent_down, |units| (units + 1e-9).floor())
    }

    pub fn at_most(self, bound: f64) -> String {
        self.write(bound, percent_up, |units| (units - 1e-9).ceil())
    }

    /// The bound that a reader relies on: "at least" if more is better, and else "at most".
    pub fn at_worst(self, span: Span) -> (&'static str, String) {
        match self.measure.is_gain() {
            true => ("at least", self.at_least(span.at_least)),
            false => ("at most", self.at_most(span.at_most)),
        }
    }

    /// A difference as `write` gives it, with its sign.
    pub fn signed(self, value: Option<f64>, write: fn(Self, f64) -> String) -> String {
        let sign = if value > Some(0.0) { "+" } else { "" };
        value.map_or(String::new(), |it| sign.to_owned() + &write(self, it))
    }

    fn write(self, value: f64, as_share: fn(f64) -> String, round: fn(f64) -> f64) -> String {
        let (decimals, unit) = (self.decimals, 10_f64.powi(self.decimals as i32));
        match self.measure {
            Measure::Accuracy => as_share(value),
            _ if value.is_infinite() => "unknown".into(),
            _ => count(format!("{:.decimals$}", round(value * unit) / unit + 0.0)),
        }
    }
}
