//! How models with fewer conditions fare, so that a reader can choose a shorter one.
//!
//! A search under each cap would cost more than all the rest of a run. So the fits of the folds are cut
//! back to the caps, in only as many folds as it takes to tell them from the full model on the same rows.

use learner_schema::Caution;

use super::held::Held;
use super::learner::Tested;
use super::validation::{Smaller, Validation};
use crate::logic::learn::search::LearnError;
use crate::logic::{Dataset, Model};

impl Validation {
    /// Adds the figures under each of the `caps` that the `folds` of a `model` were cut back to.
    pub(super) fn add_smaller(
        &mut self,
        (model, dataset): (&Model, &Dataset),
        (folds, caps): (&[Tested], &[usize]),
        caution: Caution,
    ) -> Result<(), LearnError> {
        let compared = || folds.iter().filter(|fold| !fold.smaller.is_empty());
        let mut full = None;
        let figures = |held: &[Held]| Self::of(model, dataset, held, None, caution);
        for (place, &conditions) in caps.iter().enumerate().rev() {
            let each = compared().map(|fold| fold.smaller[place].as_deref());
            let Some(each) = each.collect::<Option<Vec<_>>>() else {
                continue;
            };
            let same = compared().zip(&each).flat_map(|(fold, own)| {
                let is_shared =
                    |it: &&Held| own.binary_search_by_key(&it.row, |own| own.row).is_ok();
                fold.held.iter().filter(is_shared).copied()
            });
            let same = match &full {
                Some(same) => same,
                None => full.insert(figures(&Vec::from_iter(same))?),
            };
            let own = figures(&each.concat())?;
            let figure =
                |of: fn(&Self) -> Option<f64>| Some((of(&own)? + (of(self)? - of(same)?)).min(1.0));
            let smaller = Smaller {
                conditions,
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
