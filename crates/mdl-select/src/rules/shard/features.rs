//! The value of a feature on each row of a block.

use std::borrow::Cow;
use std::f64::consts::LN_2;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use crate::RowSet;
use crate::rules::feature::{Conjunction, Feature, Ramp, RampKind};
use crate::rules::kernel;
use crate::rules::table::Values;

#[derive(Clone, Debug)]
pub(super) enum FeatureValues {
    Flags(Arc<RowSet>),
    Numbers(Arc<Vec<f32>>),
}

impl FeatureValues {
    pub fn dot(&self, values: &[f32]) -> f64 {
        match self {
            Self::Flags(rows) => kernel::sum_where(rows.words(), values),
            Self::Numbers(numbers) => kernel::dot(numbers, values),
        }
    }

    pub fn add_to(&self, amount: f32, totals: &mut [f32]) {
        match self {
            Self::Flags(rows) => kernel::add_where(rows.words(), amount, totals),
            Self::Numbers(numbers) => kernel::add_scaled(numbers, amount, totals),
        }
    }

    /// Its value on each of so many padded `rows`.
    pub fn dense(&self, rows: usize) -> Cow<'_, [f32]> {
        match self {
            Self::Numbers(numbers) => Cow::Borrowed(numbers),
            Self::Flags(_) => {
                let mut numbers = vec![0.0; rows];
                self.add_to(1.0, &mut numbers);
                numbers.into()
            }
        }
    }
}

/// Reads features, and remembers the latest.
#[derive(Debug)]
pub(super) struct Reader {
    pub rows: Range<usize>,
    pub labelled: RowSet,
    covers: Recent<Conjunction, Arc<RowSet>>,
    ramps: Recent<Feature, Arc<Vec<f32>>>,
}

impl Reader {
    pub fn new(rows: Range<usize>, labelled: RowSet, cache_bytes: usize) -> Self {
        let padded = kernel::padded(rows.len());
        Self {
            rows,
            labelled,
            covers: Recent::new((cache_bytes / (padded / 8)).max(32)),
            ramps: Recent::new(cache_bytes / (padded * 4)),
        }
    }

    pub fn read_all(&mut self, features: &[Feature], values: &[Values<'_>]) -> Vec<FeatureValues> {
        let read = |feature: &Feature| match feature {
            Feature::When(when) => FeatureValues::Flags(self.cover(when, values)),
            Feature::Ramp(ramp) | Feature::RampWithin(ramp, _) => {
                FeatureValues::Numbers(self.ramps.get(feature).unwrap_or_else(|| {
                    let mut numbers = read_ramp(ramp, &self.numbers(ramp.attribute, values));
                    if let Some(when) = feature.condition() {
                        let cover = self.cover(when, values);
                        kernel::keep_where(cover.words(), &numbers.clone(), &mut numbers);
                    }
                    self.ramps.put(feature.clone(), Arc::new(numbers))
                }))
            }
        };
        features.iter().map(read).collect()
    }

    /// The labelled rows for which `when` holds.
    pub fn cover(&mut self, when: &Conjunction, values: &[Values<'_>]) -> Arc<RowSet> {
        if let Some(cover) = self.covers.get(when) {
            return cover;
        }
        let mut cover = self.labelled.clone();
        match when.literals() {
            &[literal] => {
                cover &= &literal.rows_of(values[literal.attribute].of(self.rows.clone()));
            }
            literals => {
                for &literal in literals {
                    cover &= &self.cover(&Conjunction::of(literal), values);
                }
            }
        }
        self.covers.put(when.clone(), Arc::new(cover))
    }

    pub fn numbers<'a>(&self, attribute: usize, values: &[Values<'a>]) -> Cow<'a, [f64]> {
        values[attribute].of(self.rows.clone()).numbers()
    }
}

kernel::dispatched! {
    fn read_ramp(ramp: &Ramp, numbers: &[f64]) -> Vec<f32> {
        let mut readings = vec![0.0; kernel::padded(numbers.len())];
        let (ramp, scale) = (*ramp, 1.0 / ramp.unit);
        let plain = Ramp { kind: RampKind::Part, ..ramp };
        if ramp.kind == RampKind::Doublings {
            let (per_low, scale) = (1.0 / ramp.low, (scale / LN_2) as f32);
            for (reading, &number) in readings.iter_mut().zip(numbers) {
                *reading = kernel::ln((1.0 + plain.units(number) * per_low) as f32) * scale;
            }
        } else {
            for (reading, &number) in readings.iter_mut().zip(numbers) {
                *reading = (plain.units(number) * scale) as f32;
            }
        }
        readings
    }
}

/// A cache that holds what was used among the last `capacity` to twice `capacity` keys.
#[derive(Debug)]
struct Recent<K, V> {
    young: HashMap<K, V>,
    old: HashMap<K, V>,
    capacity: usize,
}

impl<K: Eq + std::hash::Hash, V: Clone> Recent<K, V> {
    fn new(capacity: usize) -> Self {
        Self {
            young: HashMap::default(),
            old: HashMap::default(),
            capacity,
        }
    }

    fn get(&mut self, key: &K) -> Option<V> {
        if let Some(value) = self.young.get(key) {
            return Some(value.clone());
        }
        let (key, value) = self.old.remove_entry(key)?;
        Some(self.put(key, value))
    }

    fn put(&mut self, key: K, value: V) -> V {
        if self.young.len() >= self.capacity {
            self.old = std::mem::take(&mut self.young);
        }
        if self.capacity > 1 {
            self.young.insert(key, value.clone());
        }
        value
    }
}
