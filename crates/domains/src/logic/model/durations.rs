//! How a model's points become the chance that an event has come by some time.
//!
//! The model is Cox's. A card's lines multiply the risk of a typical row, which has its own course
//! in time. A row whose risk is r times that has had the event by the time t with the chance
//! 1 − exp(−r · H(t)), where H is the cumulative hazard of the typical row.

use mdl_select::rules::shortest_decimal;
use serde::{Deserialize, Serialize};

use super::amounts::{Amounts, Effects};
use super::error::{ModelError, require};

/// What a model of the time to an event has in place of classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Durations {
    /// The column that said for how long each row was watched.
    pub column: String,
    /// The label of the rows whose event came, unless that is 1, true or yes.
    pub event: Option<String>,
    /// That of a typical row.
    pub hazard: Hazard,
    /// How points multiply the risk.
    pub risk: Amounts,
    /// The time by which the chance of the event is predicted. Without one, the prediction is the
    /// row's risk over that of a typical row. It is not saved.
    #[serde(skip)]
    pub within: Option<f64>,
}

/// A cumulative hazard. It starts at 0, and follows a straight line between its corners.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hazard(
    /// Rising times, each with the hazard up to it. The last is the longest that a row was watched.
    pub Vec<(f64, f64)>,
);

impl Hazard {
    /// The hazard up to a `time`. Beyond the last corner, the last line goes on.
    pub fn at(&self, time: f64) -> f64 {
        let next = self.0[..self.0.len() - 1].partition_point(|corner| corner.0 < time);
        let from = self.0[..next].last().unwrap_or(&(0.0, 0.0));
        let to = self.0[next];
        from.1 + (to.1 - from.1) * (time - from.0) / (to.0 - from.0)
    }

    /// The chance that a row with this `risk` has had the event by a `time`.
    pub fn chance(&self, risk: f64, time: f64) -> f64 {
        -(-risk * self.at(time)).exp_m1()
    }

    /// The longest that a row was watched.
    pub fn end(&self) -> f64 {
        self.0[self.0.len() - 1].0
    }

    /// Three round times, by the last of which most of the events that were seen had come.
    pub fn round_times(&self) -> [f64; 3] {
        let late = self.0[self.0.len().saturating_sub(2)].0;
        let last = shortest_decimal(late / 2.0, late);
        let [first, second] =
            [(0.15, 0.35), (0.4, 0.7)].map(|(low, high)| shortest_decimal(low * last, high * last));
        [first, second, last]
    }
}

impl Durations {
    /// With a `risk` of 1 before the points.
    pub fn new(column: String, event: Option<String>, hazard: Hazard) -> Self {
        let risk = Amounts::new(Effects::Multiply, vec![1.0]);
        Self {
            column,
            event,
            hazard,
            risk,
            within: None,
        }
    }

    pub(super) fn check(&self) -> Result<(), ModelError> {
        let corners = [&[(0.0, 0.0)], &self.hazard.0[..]].concat();
        let rises = corners.is_sorted_by(|a, b| a.0 < b.0 && a.1 <= b.1 && (b.0 + b.1).is_finite());
        require(
            rises && corners.len() > 1,
            "the hazard needs rising times, and must never fall",
        )?;
        let risk = &self.risk;
        let is_a_risk = risk.exposure.is_none() && risk.levels.iter().all(|&level| level >= 0.0);
        require(
            is_a_risk && risk.effects == Effects::Multiply,
            "a risk must not be negative, and its effects must multiply",
        )?;
        risk.check()
    }
}
