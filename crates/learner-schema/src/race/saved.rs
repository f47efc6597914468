//! Opening a saved race.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::Race;
use crate::change::Watch;
use crate::share::Budget;
use crate::standing::Gauge;
use crate::{Error, Family, Field, Rules};

/// A race as it was written, not yet checked.
#[derive(Deserialize)]
struct Saved<F, H, V> {
    family: F,
    rules: Rules,
    field: Field<H>,
    past: Vec<V>,
    budget: Budget,
    watch: Watch,
}

impl<'de, F> Deserialize<'de> for Race<F>
where
    F: Family + Deserialize<'de>,
    F::Hypothesis: Deserialize<'de>,
    F::Value: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let saved = Saved::<F, F::Hypothesis, F::Value>::deserialize(source)?;
        let race = Self {
            family: saved.family,
            rules: saved.rules,
            field: saved.field,
            past: saved.past,
            budget: saved.budget,
            watch: saved.watch,
            gauge: Gauge::new(saved.rules.risk),
            scores: Vec::new(),
        };
        race.check().map_err(D::Error::custom)?;
        Ok(race)
    }
}

impl<F: Family> Race<F> {
    fn check(&self) -> Result<(), Error> {
        self.rules.check()?;
        self.field.check()?;
        let agrees = self.field.capacity == self.rules.capacity;
        Error::intact(agrees, "it gives two capacities")?;
        Error::intact(self.budget.is_valid(), "the risk is overspent")?;
        let watches = self.watch.is_valid(self.field.examples);
        Error::intact(watches, "the change detector is out of range")
    }
}
