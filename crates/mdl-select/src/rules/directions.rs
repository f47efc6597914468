//! Directions in which a description must move with an attribute, for every row.

use serde::{Deserialize, Serialize};

use super::feature::{Conjunction, Feature, Test};
use super::question::Signal;

/// The way that a score goes as an attribute's number rises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    /// It never falls.
    Rising,
    /// It never rises.
    Falling,
}

/// What one score must do as ordered attributes rise, whatever else a row holds. For classes it is
/// said of that class's probability. An unknown value has no place in the order, and is free.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directions {
    /// The score, or class.
    pub score: usize,
    /// Attributes, each with its direction. The others are free. One that is given both
    /// directions, or whose levels have no order, cannot be used.
    pub attributes: Vec<(usize, Direction)>,
}

impl Directions {
    /// Whether `feature` may add a `weight` of this sign to `score`. Each feature keeps to the
    /// directions by itself, so any sum of them does.
    pub(super) fn admit(&self, feature: &Feature, score: usize, weight: f64) -> bool {
        let gain = self.gain(score, weight);
        match feature {
            Feature::Ramp(ramp) => self.admit_change(ramp.attribute, gain),
            Feature::When(when) => self.admit_gain(when, gain),
            Feature::RampWithin(ramp, when) => {
                self.admit_change(ramp.attribute, gain) && self.admit_gain(when, gain)
            }
        }
    }

    /// Whether a list keeps to the directions. `probabilities` are those of the classes, for each
    /// of the `rules` and then for the rest. As a number rises, a row enters a rule from a later
    /// one, or leaves it for a later one.
    pub(super) fn admit_list(
        &self,
        rules: &[Conjunction],
        probabilities: impl FnOnce() -> Vec<Vec<f64>>,
    ) -> bool {
        if self.attributes.is_empty() {
            return true;
        }
        let chances: Vec<f64> = probabilities().iter().map(|all| all[self.score]).collect();
        rules.iter().enumerate().all(|(index, when)| {
            (chances[index + 1..].iter()).all(|later| self.admit_gain(when, chances[index] - later))
        })
    }

    /// Whether the rows of `when` may be given what this `signal` exceeds its mean by.
    pub(super) fn admit_excess(&self, when: &Conjunction, signal: Signal, excess: f64) -> bool {
        match signal {
            Signal::Gradient { score, .. } | Signal::Misfit(score) | Signal::Statistic(score) => {
                self.admit_gain(when, self.gain(score, excess))
            }
            Signal::Holding(_) => true,
        }
    }

    /// A class's probability also rises when the score of another falls.
    fn gain(&self, score: usize, weight: f64) -> f64 {
        if score == self.score { weight } else { -weight }
    }

    /// Whether the score may have this `gain` where a conjunction comes to hold.
    fn admit_gain(&self, when: &Conjunction, gain: f64) -> bool {
        when.literals().iter().all(|literal| {
            let admits = |change: f64| self.admit_change(literal.attribute, change);
            match literal.bound() {
                Some((_, from_below)) => admits(if from_below { gain } else { -gain }),
                None => literal.test == Test::In(Test::UNKNOWN) || admits(gain) && admits(-gain),
            }
        })
    }

    /// Whether the score may have this `change` as `attribute` rises.
    fn admit_change(&self, attribute: usize, change: f64) -> bool {
        self.attributes
            .iter()
            .all(|&(own, direction)| match direction {
                _ if own != attribute => true,
                Direction::Rising => change >= 0.0,
                Direction::Falling => change <= 0.0,
            })
    }
}
