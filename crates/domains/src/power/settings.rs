//! What is asked of a profile.

use evidence_math::{Probability, Risk};

use super::error::Error;
use super::tolerance::Tolerance;

/// How a meter is learned and judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// What counts as a hit; within 10% by default.
    pub tolerance: Tolerance,
    /// δ: the chance that a stated bound is wrong.
    pub risk: Risk,
    /// The share of hits that makes a profile reliable; three in four by default.
    pub wanted: Probability,
    /// Whether to stop learning once the profile is shown to be reliable.
    pub halt: bool,
    /// Whether the values are a register's running total. By default each meter's first days tell.
    pub register: Option<bool>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tolerance: Tolerance::default(),
            risk: Risk::default(),
            wanted: Probability::new(0.75).expect("0.75 is a probability"),
            halt: false,
            register: None,
        }
    }
}

impl Settings {
    /// Refuses a wanted reliability that any record, or none, would show.
    pub fn check(&self) -> Result<(), Error> {
        let wanted = self.wanted.get();
        let fits = 0.0 < wanted && wanted < 1.0;
        fits.then_some(()).ok_or(Error::Wanted(wanted))
    }
}
