//! A scorecard on a lender's scale, where more points mean less risk.

use std::fmt;
use std::str::FromStr;

use evidence_math::Probability;
use serde::{Deserialize, Serialize};

use super::amounts::{tidy, to_step};
use super::card::{Choice, Link, Odds, Shape, Term};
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
        let numbers = Vec::from_iter(
            text.split(',')
                .map(|part| part.trim().parse().unwrap_or(f64::NAN)),
        );
        <[f64; 3]>::try_from(numbers)
            .unwrap_or([f64::NAN; 3])
            .try_into()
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
        let Body::Scorecard(card) = &mut self.body else {
            return self;
        };
        let (
            Choice::Cutoff {
                event,
                points,
                inclusive,
            },
            false,
        ) = (card.choice.clone(), card.terms.iter().any(Term::is_start))
        else {
            return self;
        };
        let factor = doubling / card.odds.doubling;
        let even = to_step(score - doubling * odds.log2(), 0.01);
        let scaled = |points: f64| (-factor * points).round() + 0.0;
        let sloped = |slope: Slope| Slope {
            points: slope
                .as_flag()
                .map_or(tidy(-factor * slope.points), |_| scaled(slope.points)),
            ..slope
        };
        card.terms
            .iter_mut()
            .for_each(|term| term.shape.map_points(scaled, sloped));
        let start = Shape::Fixed(vec![(0, (even + factor * card.odds.even[0]).round())]);
        card.terms.insert(
            0,
            Term {
                when: None,
                shape: start,
            },
        );
        card.choice = Choice::Cutoff {
            event: 1 - event,
            points: to_step(even - factor * (points - card.odds.even[0]), 0.01),
            inclusive: !inclusive,
        };
        card.odds = Odds {
            even: vec![even],
            doubling,
            link: Link::Shared {
                blend: Probability::ZERO,
            },
        };
        self
    }
}
