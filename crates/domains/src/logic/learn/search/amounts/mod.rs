//! What learning amounts adds to learning classes.

mod balance;
mod counts;
mod describe;
mod kind;
mod slips;
pub(in crate::logic) mod tuning;

use std::iter::zip;
use std::sync::Arc;

use mdl_select::rules::{self, Effects};
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::{Labels, LearnError};
use crate::logic::{Model, Observation, Table};

pub(in crate::logic) use self::balance::{Sums, balanced};
pub(in crate::logic) use self::counts::Counting;
pub use self::kind::{are_amounts, plainly_amounts};
pub(in crate::logic) use self::slips::{Miss, POWERS, Slips};

/// How a search treats amounts. It is settled beforehand, on a sample of the rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Approach {
    /// Where amounts do not allow them to multiply, they add.
    pub effects: Effects,

    /// Which amounts are mistakes. Without it, a model gives typical amounts and not means.
    pub slips: Option<Slips>,
    /// With this, the loss is that of counts.
    #[serde(default)]
    pub counting: Option<Counting>,
    /// How the rows were observed.
    #[serde(default)]
    pub observation: Observation,
    /// A model whose widenings are the conditions under which a trial fit erred differently.
    pub conditions: Option<Model>,
}

impl Approach {
    /// Whether the amount of a `miss` is real, as far as is known.
    pub fn is_real(&self, miss: Miss) -> bool {
        self.slips.as_ref().is_none_or(|slips| slips.is_real(miss))
    }

    /// Those of these `rows` whose amounts are real, and what `model` says of them.
    pub fn real_misses(
        &self,
        model: &Model,
        data: (&Table, &Labels),
        rows: &[u32],
    ) -> Result<(Vec<u32>, Vec<Miss>), LearnError> {
        let all = zip(rows.iter().copied(), Miss::all(model, data, rows)?);
        Ok(all.filter(|&(_, miss)| self.is_real(miss)).unzip())
    }

    /// The loss for amounts like the `sample`, unless they are all the same.
    pub fn loss(&self, sample: Vec<f64>) -> Option<rules::Amounts> {
        let asked = rules::Amounts::new(sample.clone(), self.effects);
        asked.or_else(|| rules::Amounts::new(sample, Effects::Add))
    }
}

/// A card that a trial fit found, which a later search can grow on from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Start {
    card: rules::Scorecard,
    layout: Arc<Layout>,
}

impl Start {
    /// From the `outcome` of a search for amounts with this `layout`, if it has a card.
    pub(super) fn of(outcome: &rules::Outcome, layout: &Arc<Layout>) -> Option<Self> {
        let rules::Description::Scorecard(card) = &outcome.description else {
            return None;
        };
        layout.amounts().map(|_| Self {
            card: card.clone(),
            layout: layout.clone(),
        })
    }

    /// The card, if it means the same in this `layout`.
    pub(super) fn within(&self, layout: &Layout) -> Option<Box<rules::Scorecard>> {
        let own = &self.layout;
        let is_alike = own.binnings == layout.binnings
            && own.sources == layout.sources
            && own.fields == layout.fields
            && own.coding == layout.coding;
        is_alike.then(|| self.card.clone().into())
    }
}
