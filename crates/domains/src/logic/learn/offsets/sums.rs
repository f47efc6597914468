//! How far the rows of each key lie from a model's predictions. It adds up over partitions.

use std::collections::BTreeMap;
use std::iter::zip;

use derive_more::AddAssign;
use serde::{Deserialize, Serialize};

use crate::logic::learn::search::{Labels, LearnError, Miss, Slips};
use crate::logic::{Choice, Effects, Model, Table, Values};

/// Sums over the rows of one key, for one total of a scorecard.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, AddAssign)]
pub(super) struct Residuals {
    /// Of the labels less their predictions.
    pub excess: f64,
    /// Of the variances of those, but for a common factor: the dispersion.
    pub variance: f64,
    /// Of the squared excesses over their variances, which shows that factor.
    pub pearson: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct OfKey {
    /// The key as it was first spelt.
    pub text: String,
    pub rows: f64,
    pub weight: f64,
    pub totals: Vec<Residuals>,
}

/// The sums of each key, under the form that all its spellings share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::logic) struct KeySums(pub(super) BTreeMap<String, OfKey>);

impl KeySums {
    /// Over these labelled `rows` or all, for a scorecard whose last line is on the key. Amounts that are
    /// `slips` do not count.
    pub fn of(
        model: &Model,
        slips: Option<&Slips>,
        (table, labels): (&Table, &Labels),
        rows: Option<&[u32]>,
    ) -> Result<Self, LearnError> {
        let card = model.scorecard().ok_or_else(LearnError::mismatch)?;
        let key = card.terms.last().and_then(|term| term.shape.column());
        let field = &model.fields()[key.ok_or_else(LearnError::mismatch)?];
        let (bound, cells) = (model.bind(table)?, table.read(field));
        let Ok(Values::Categorical(keys)) = cells.as_deref() else {
            return Err(LearnError::other_columns());
        };
        let (mut cursor, mut all) = (bound.cursor(), vec![None; keys.levels.len()]);
        for row in rows.map_or_else(|| labels.trial_rows(), <[u32]>::to_vec) {
            let row = row as usize;
            let code = keys.codes[row] as usize;
            let (Some(own), Some((class, mut weight))) = (all.get_mut(code), labels.of(row)) else {
                continue;
            };
            let own: &mut OfKey = own.get_or_insert_with(|| OfKey {
                text: keys.levels[code].clone(),
                rows: 0.0,
                weight: 0.0,
                totals: vec![Residuals::default(); card.start().len()],
            });
            let said = cursor.predict(row);
            if let Some((amounts, given)) = model.amounts().zip(labels.amounts()) {
                let miss = Miss::of(given[row], said);
                weight *= slips.map_or(1.0, |slips| slips.real_share(miss));
                let variance = match amounts.effects {
                    Effects::Add => 1.0,
                    Effects::Multiply => miss.predicted,
                };
                own.totals[0].add_row(miss.error(), variance, weight);
            } else {
                for (total, sums) in own.totals.iter_mut().enumerate() {
                    let counted = match card.choice {
                        Choice::Cutoff { event, .. } => event,
                        _ => total,
                    };
                    let is_it = labels.classes()[class] == model.classes()[counted];
                    let chance = said.probabilities[counted];
                    sums.add_row(f64::from(is_it) - chance, chance * (1.0 - chance), weight);
                }
            }
            (own.rows, own.weight) = (own.rows + 1.0, own.weight + weight);
        }
        let named = |own: OfKey| (field.reading.key(&own.text).into_owned(), own);
        Ok(Self::default().with(all.into_iter().flatten().map(named)))
    }

    pub fn merge(self, later: Self) -> Self {
        self.with(later.0.into_iter())
    }

    fn with(mut self, keys: impl Iterator<Item = (String, OfKey)>) -> Self {
        for (key, more) in keys {
            let Some(own) = self.0.get_mut(&key) else {
                self.0.insert(key, more);
                continue;
            };
            (own.rows, own.weight) = (own.rows + more.rows, own.weight + more.weight);
            zip(&mut own.totals, more.totals).for_each(|(sums, more)| *sums += more);
        }
        self
    }
}

impl Residuals {
    fn add_row(&mut self, excess: f64, variance: f64, weight: f64) {
        let variance = variance.max(f64::EPSILON);
        self.excess += weight * excess;
        self.variance += weight * variance;
        self.pearson += weight * excess * excess / variance;
    }
}
