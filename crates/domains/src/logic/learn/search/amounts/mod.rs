//! What learning amounts adds to learning classes.

mod balance;
mod counts;
mod describe;
mod kind;
mod slips;
pub(in crate::logic) mod tuning;

use std::sync::Arc;

use mdl_select::rules::{self, Effects};
use serde::{Deserialize, Serialize};

pub(in crate::logic) use self::balance::{Sums, balanced};
pub(in crate::logic) use self::counts::Counting;
pub use self::kind::{are_amounts, plainly_amounts};
pub(in crate::logic) use self::slips::{Miss, POWERS, Slips};
use super::layout::Layout;
use super::{Labels, LearnError};
use crate::logic::{Model, Observation, Table};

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
    /// What `model` says of those of these `rows` whose amounts are real.
    pub fn real_misses(
        &self,
        model: &Model,
        data: (&Table, &Labels),
        rows: impl Iterator<Item = usize>,
    ) -> Result<Vec<Miss>, LearnError> {
        let mut misses = Miss::all(model, data, rows)?;
        misses.retain(|&miss| self.slips.as_ref().is_none_or(|slips| slips.is_real(miss)));
        Ok(misses)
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
        let is_alike = (&own.binnings, &own.sources, &own.fields, &own.coding)
            == (
                &layout.binnings,
                &layout.sources,
                &layout.fields,
                &layout.coding,
            );
        is_alike.then(|| self.card.clone().into())
    }
}

/// The value that a `share` of some `sorted` values are below. There must be one at least.
pub(in crate::logic) fn quantile(sorted: &[f64], share: f64) -> f64 {
    sorted[((share * sorted.len() as f64) as usize).min(sorted.len() - 1)]
}

/// The values in rising order.
pub(in crate::logic) fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}
