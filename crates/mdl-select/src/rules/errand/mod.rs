//! Searches that are made on rows gathered in one place.
//!
//! They look at all classes at once, thousands of times, which would take too many rounds of sums.
//! An errand only proposes lists. The search then prices each by sums over all its rows.

mod gathered;
mod literals;
mod proposal;
mod ranked;
mod small;
mod tree;

use serde::{Deserialize, Serialize};

use super::directions::Directions;
use super::feature::Conjunction;
use super::interrupted::{Interrupted, Pulse};
use super::prices::{Prices, Tariff};
use super::space::Space;
use super::table::Table;
use super::thinning::Thinning;

pub(super) use self::gathered::leaf_nats;
pub(super) use self::proposal::Outline;
pub use self::proposal::Proposal;

/// A search to be made where some rows have been gathered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Errand {
    /// The rows that it needs.
    pub thinning: Thinning,
    pub(super) goal: Goal,
    pub(super) classes: usize,
    /// For each attribute, among those rows.
    pub(super) design_effects: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Goal {
    /// The most accurate list of each size up to `cap`.
    Small {
        cap: usize,
        directions: Directions,
        /// A list to improve on, besides the empty one.
        start: Vec<Conjunction>,
    },
    /// A tree that tells many classes apart.
    Tree,
}

impl Errand {
    /// Runs it on the `excerpt` that its thinning takes.
    ///
    /// # Errors
    ///
    /// If the `pulse` stops it.
    pub fn run(
        &self,
        space: &Space,
        excerpt: &Table,
        pulse: &mut Pulse<'_>,
    ) -> Result<Vec<Proposal>, Interrupted> {
        let prices = Prices::new(space, &self.design_effects, Tariff::LIST, &[], 0.0);
        match &self.goal {
            Goal::Small {
                cap,
                directions,
                start,
            } => {
                let rows = gathered::Gathered::new(excerpt, self.classes, prices, directions);
                small::best_lists(&rows, *cap, start, pulse)
            }
            Goal::Tree => {
                let rows = ranked::Ranked::new(excerpt, self.classes, prices);
                Ok(vec![tree::grow(&rows, pulse)?])
            }
        }
    }
}
