//! What cold or heat adds to a load.

use serde::Serialize;

use super::curve::Curve;

/// The side of a balance point on which a [`Term`] acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// Heating.
    Below,
    /// Cooling.
    Above,
}

impl Side {
    /// The degrees by which `temperature` is on this side of `balance`: none if it is not, or is NaN.
    pub(super) fn degrees(self, balance: f32, temperature: f32) -> f64 {
        let beyond = match self {
            Self::Below => balance - temperature,
            Self::Above => temperature - balance,
        };
        beyond.max(0.0).into()
    }
}

/// So much load for each degree below or above a balance point, by time of day.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Term {
    /// Whether it is cold or heat that adds to the load.
    pub side: Side,
    /// The temperature from which it does.
    pub balance: f32,
    /// The load that a degree adds.
    pub per_degree: Curve,
}

impl Term {
    /// What it adds at a minute of the day.
    pub fn at(&self, minute: f64, temperature: f32) -> f64 {
        match self.side.degrees(self.balance, temperature) {
            0.0 => 0.0,
            degrees => degrees * self.per_degree.at(minute),
        }
    }
}

/// What all `terms` add at a minute of the day. If the temperature is NaN, the `usual` one of that
/// hour stands in.
pub(super) fn added(terms: &[Term], minute: f64, temperature: f32, usual: &[f32]) -> f64 {
    let degrees = || match temperature.is_nan() {
        true => usual[(minute as usize / 60).min(usual.len() - 1)],
        false => temperature,
    };
    terms.iter().map(|term| term.at(minute, degrees())).sum()
}
