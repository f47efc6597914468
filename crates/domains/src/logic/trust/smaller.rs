//! How models with fewer conditions fare, so that a reader can choose a shorter one.
//!
//! They would cost more fits than all the rest of a run. So they are tested in only as many folds as
//! it takes to tell them from the full model on the same rows, and a large table lends them only the
//! rows that so few conditions need.

use learner_schema::Caution;

use super::held::Held;
use super::learner::Learner;
use super::split::{Deal, Scheme};
use super::tuning::{COMPARED_UNITS, SMALLER_CAPS, SMALLER_ROWS};
use super::validation::{Smaller, Validation};
use crate::logic::Model;
use crate::logic::learn::search::LearnError;

impl Validation {
    /// Adds those of the `learner` that gave `model`, whose rows were `held` out by this `deal`.
    pub(super) fn add_smaller(
        &mut self,
        learner: &Learner<'_>,
        model: &Model,
        (mut deal, held): (Deal, &[Held]),
        caution: Caution,
    ) -> Result<(), LearnError> {
        if learner.settings.imposes_lines() {
            return Ok(());
        }
        let (dataset, size) = (learner.dataset, model.conditions());
        let (units, rows) = (dataset.units(), || dataset.labels().trials());
        for cap in SMALLER_CAPS.into_iter().filter(|cap| 3 * cap <= 2 * size) {
            if deal.scheme != Scheme::LaterRows {
                let needed = (COMPARED_UNITS * deal.folds).div_ceil(units.count(rows()) as usize);
                deal.tested = deal.tested.min(needed);
            }
            let mut capped = learner.clone();
            capped.settings.max_conditions = Some(cap);
            // Where the k-th condition has about 1/k of the first's effect, rows are needed as k².
            let share = (cap as f64 / size as f64).powi(2);
            let share = share.max(SMALLER_ROWS / rows().count() as f64);
            let own = capped.hold_out_learning(share, &deal, units)?.0;
            let is_shared = |it: &&Held| own.binary_search_by_key(&it.row, |own| own.row).is_ok();
            let same = Vec::from_iter(held.iter().filter(is_shared).copied());
            let [own, same] =
                [own, same].map(|held| Self::of(model, dataset, &held, None, caution));
            let (own, same) = (own?, same?);
            let figure = |of: fn(&Self) -> Option<f64>| {
                Some((of(&own)? + (of(self)? - of(&same)?)).min(1.0))
            };
            let smaller = Smaller {
                conditions: cap,
                accuracy: figure(|it| Some(it.classes()?.accuracy)),
                auc: figure(|it| Some(it.classes()?.ranking?.auc)),
                r2: figure(|it| Some(it.errors()?.r2)),
                concordance: figure(|it| Some(it.durations()?.concordance)),
            };
            self.smaller.push(smaller);
        }
        Ok(())
    }
}
