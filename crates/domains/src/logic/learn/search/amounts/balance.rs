//! From typical amounts to means, so that the predictions add up to the real total.
//!
//! The search lets wild amounts pull on nothing, and so leaves out a real tail with the mistakes.
//! Each level is then moved until its rows' predictions and real amounts have the same sum.

use std::iter::zip;

use derive_more::AddAssign;
use mdl_select::rules::Effects;
use serde::{Deserialize, Serialize};

use super::slips::{Miss, Slips};
use super::tuning::{PASSES, ROUNDING};
use crate::logic::data::statistics::widest;
use crate::logic::learn::search::{Labels, LearnError};
use crate::logic::model::{margin_unit, power_below, to_step};
use crate::logic::{Amounts, Model, Table};

/// Sums over the real amounts of each level of a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::logic) struct Sums {
    levels: Vec<LevelSums>,
    /// The least and the greatest of those amounts.
    range: (f64, f64),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, AddAssign)]
struct LevelSums {
    /// Of the amounts less their predictions.
    excess: f64,
    /// Of the sizes of those errors.
    errors: f64,
    /// Of the sizes of the amounts.
    sizes: f64,
    /// Of the derivatives of the predictions in the level.
    slope: f64,
    /// Of the predictions that are held at an end of the range.
    held: f64,
    weight: f64,
}

impl Sums {
    /// Over these `rows`, which must have amounts.
    pub fn of(
        model: &Model,
        slips: &Slips,
        (table, labels): (&Table, &Labels),
        rows: impl Iterator<Item = usize>,
    ) -> Result<Self, LearnError> {
        let (Some(amounts), Some(given)) = (model.amounts(), labels.amounts()) else {
            return Err(LearnError::OtherTarget);
        };
        let mut levels = vec![LevelSums::default(); amounts.levels.len()];
        let (mut range, bound) = ((f64::MAX, f64::MIN), model.bind(table)?);
        let mut cursor = bound.cursor();
        for row in rows {
            let said = cursor.predict(row);
            let (miss, level) = (Miss::of(given[row], said), said.class);
            let predicted = miss.predicted;
            let (real, sums) = (slips.real_share(miss), &mut levels[level]);
            let weight = real * labels.of(row).map_or(0.0, |(_, weight)| weight);
            sums.excess += weight * miss.error();
            sums.errors += weight * miss.error().abs();
            sums.sizes += weight * miss.given.abs();
            sums.slope += weight * margin_unit(amounts.effects, predicted / amounts.levels[level]);
            sums.held +=
                weight * f64::from(predicted == amounts.range.0 || predicted == amounts.range.1);
            sums.weight += weight;
            if real >= 0.5 {
                range = widest(range, (miss.given, miss.given));
            }
        }
        Ok(Self { levels, range })
    }

    pub fn merge(mut self, later: Self) -> Self {
        zip(&mut self.levels, later.levels).for_each(|(own, later)| *own += later);
        self.range = widest(self.range, later.range);
        self
    }
}

impl LevelSums {
    /// The round level at which the excess would be about nothing.
    fn balancing(self, level: f64, effects: Effects) -> f64 {
        let free = (1.0 - self.held / self.weight).max(0.5);
        let exact = level + self.excess / (self.slope * free);
        let blur = (ROUNDING.0 * self.errors)
            .min(ROUNDING.1 * self.sizes)
            .max(1e-5 * self.sizes);
        let rounded = to_step(exact, power_below(blur / self.slope));
        let is_usable = rounded.is_finite() && (effects == Effects::Add || rounded > 0.0);
        if is_usable { rounded } else { level }
    }
}

/// A range with round ends, which are at most a little within its own.
fn inward((least, most): (f64, f64)) -> (f64, f64) {
    let round = |end: f64, side: f64| {
        let step = power_below((most - least).min(end.abs()) / 200.0);
        let ends = [to_step(end, step), to_step(end + side * step / 2.0, step)];
        (ends.into_iter().find(|own| (least..=most).contains(own))).unwrap_or(end)
    };
    (round(least, 1.0), round(most, -1.0))
}

/// The `model` of typical amounts as one of means, which stay within the range of the real amounts.
/// `sums` gives the [`Sums`] of a model over the rows that it was learned from.
pub(in crate::logic) fn balanced(
    mut model: Model,
    mut sums: impl FnMut(&Model) -> Result<Sums, LearnError>,
) -> Result<Model, LearnError> {
    for _ in 0..PASSES {
        let (Sums { levels, range }, Some(before)) = (sums(&model)?, model.amounts()) else {
            break;
        };
        let moved = levels.iter().zip(&before.levels);
        let after = Amounts {
            levels: moved
                .map(|(sums, &level)| sums.balancing(level, before.effects))
                .collect(),
            // A card that goes on in time has its range already.
            range: if range.0 <= range.1
                && before.exposure.is_none()
                && before.range == Amounts::ANY
            {
                inward(range)
            } else {
                before.range
            },
            ..before.clone()
        };
        let is_near = |sums: &LevelSums| sums.excess.abs() <= 0.1 * ROUNDING.1 * sums.sizes;
        let is_settled =
            after == *before || after.range == before.range && levels.iter().all(is_near);
        model = model.with_amounts(after)?;
        if is_settled {
            break;
        }
    }
    Ok(model)
}
