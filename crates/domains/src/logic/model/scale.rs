//! A scorecard on a lender's scale, where more points mean less risk.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::amounts::{tidy, to_step};
use super::card::{Choice, Link, Odds, Term};
use super::description::{Body, Model};
use super::error::{ModelError, require};
use super::slope::Slope;
use crate::logic::Decimal;

/// A total of points, its odds to 1 against the event, and the further points that double those. It
/// is written as `600,50,20`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f64; 3]")]
pub struct Scale([f64; 3]);

impl TryFrom<[f64; 3]> for Scale {
    type Error = ModelError;

    fn try_from([score, odds, doubling]: [f64; 3]) -> Result<Self, ModelError> {
        require(
            score.abs() < 1e6 && (1e-6..1e6).contains(&odds) && (1.0..1e6).contains(&doubling),
            "a scale is a score, its odds above 0, and the points from 1 that double them, such as 600,50,20",
        )?;
        Ok(Self([score, odds, doubling]))
    }
}

impl FromStr for Scale {
    type Err = ModelError;

    fn from_str(text: &str) -> Result<Self, ModelError> {
        let number = |part: &str| part.trim().parse().unwrap_or(f64::NAN);
        let numbers = Vec::from_iter(text.split(',').map(number)).try_into();
        Self::try_from(numbers.unwrap_or([f64::NAN; 3]))
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [score, odds, doubling] = self.0.map(Decimal);
        write!(
            f,
            "{score} points are odds of {odds} to 1 against the event, and {doubling} more double them"
        )
    }
}

impl Model {
    /// Whether it is a scorecard on a lender's scale, whose total is what its users act on.
    pub fn has_scale(&self) -> bool {
        (self.scorecard()).is_some_and(|card| card.terms.iter().any(Term::is_start))
    }

    /// The scorecard of two classes on a `scale`. Its points then speak against the event, and its
    /// first line gives those that every row starts with. A card that has such a line stays as it is.
    pub(in crate::logic) fn with_scale(mut self, Scale([score, odds, doubling]): Scale) -> Self {
        let has_scale = self.has_scale();
        if let Body::Scorecard(card) = &mut self.body
            && let Choice::Cutoff {
                event,
                points,
                inclusive,
            } = &mut card.choice
            && !has_scale
        {
            let (factor, was_even) = (doubling / card.odds.doubling, card.odds.even[0]);
            let even = to_step(score - doubling * odds.log2(), 0.01);
            (*event, *inclusive) = (1 - *event, !*inclusive);
            *points = to_step(even - factor * (*points - was_even), 0.01);
            let scaled = |points: f64| (-factor * points).round() + 0.0;
            let sloped = |mut slope: Slope| {
                let flag = slope.as_flag().map(|_| scaled(slope.points));
                slope.points = flag.unwrap_or(tidy(-factor * slope.points));
                slope
            };
            (card.terms.iter_mut()).for_each(|term| term.shape.map_points(scaled, sloped));
            let start = vec![(0, (even + factor * was_even).round())];
            card.terms.insert(0, Term::fixed(None, start));
            card.odds = Odds {
                even: vec![even],
                doubling,
                link: Link::SOFTMAX,
            };
        }
        self
    }
}
