//! Points that change steadily with a number, or with its logarithm.

use std::f64::consts::LN_2;

use serde::{Deserialize, Serialize};

/// So many points for each step from a number, as far as the data went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slope {
    /// What one step is.
    pub per: Per,
    /// The number that has no points.
    pub origin: f64,
    /// Smaller numbers count as this.
    pub low: f64,
    /// Greater numbers count as this.
    pub high: f64,
    /// What each step up adds, and each step down takes away.
    pub points: f64,
}

/// The step of a [`Slope`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Per {
    /// The number grows by this much.
    Units(f64),
    /// The number doubles.
    Doubling,
}

impl Slope {
    /// The slope of a column of 0 and 1, which gives these `points` where the cell is `yes`.
    pub fn flag(yes: bool, points: f64) -> Self {
        Self {
            per: Per::Units(1.0),
            origin: f64::from(!yes),
            low: 0.0,
            high: 1.0,
            points: if yes { points } else { -points },
        }
    }

    /// The cell that has points, and those points, if it is the slope of a [flag](Self::flag).
    pub fn as_flag(self) -> Option<(bool, f64)> {
        let yes = self.origin == 0.0;
        let points = if yes { self.points } else { -self.points };
        (self == Self::flag(yes, points)).then_some((yes, points))
    }

    /// The steps from its origin to a number.
    #[inline]
    pub fn steps(self, number: f64) -> f64 {
        let held = number.max(self.low).min(self.high);
        match self.per {
            Per::Units(per) => (held - self.origin) / per,
            Per::Doubling => (held / self.origin).ln() / LN_2,
        }
    }

    /// The points of a number.
    #[inline]
    pub fn at(self, number: f64) -> f64 {
        self.points * self.steps(number)
    }

    /// The most steps that any number lies from its origin.
    pub(in crate::logic) fn reach(self) -> f64 {
        self.steps(self.high).max(-self.steps(self.low))
    }

    pub(super) fn is_valid(self) -> bool {
        let is_positive = match self.per {
            Per::Units(per) => per > 0.0 && per.is_finite(),
            Per::Doubling => self.low > 0.0,
        };
        is_positive
            && self.low < self.high
            && (self.low..=self.high).contains(&self.origin)
            && (self.points * self.reach()).is_finite()
    }
}
