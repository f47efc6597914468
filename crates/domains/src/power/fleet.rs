//! Many meters from one source, in parallel.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::error::Error;
use super::intake::Intake;
use super::meter::Meter;
use super::outcome::Outcome;
use super::settings::Settings;
use super::store::{Memory, Store};

/// Meters by name, in memory, with one set of [`Settings`].
#[derive(Debug)]
pub struct Fleet {
    settings: Settings,
    store: Memory,
}

impl Fleet {
    /// The most meters in one source.
    pub const MAX_METERS: usize = super::limits::MAX_METERS;

    /// A fleet without meters.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        let store = Memory::default();
        Ok(Self { settings, store })
    }

    /// How its meters are learned and judged.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The meters, by name.
    pub fn meters(&self) -> &BTreeMap<String, Meter> {
        &self.store.accepted
    }

    /// Learns from the rows that `feed` gives to the [`Intake`], as [`learn_in`] does, and tells what
    /// is then known of every meter, in order of name.
    pub fn learn<E: From<Error>>(
        &mut self,
        feed: impl FnMut(&mut Intake) -> Result<(), E>,
    ) -> Result<Vec<Outcome>, E> {
        let mut outcomes = learn_in(&mut self.store, self.settings, feed)?;
        add_silent(&self.store, self.settings, &mut outcomes)?;
        Ok(outcomes)
    }
}

/// Lets the meters in a store learn from the rows that `feed` gives to the [`Intake`], in any order,
/// and tells what is then known of each meter that had a row, in order of name.
///
/// Readings that are roughly in order of time within each meter pass through in bounded memory. If
/// some meter's are not, `feed` is called once more and must give the same rows; that meter's
/// readings are then held and sorted. If `feed` fails, the store is unchanged.
pub fn learn_in<E: From<Error>>(
    store: &mut dyn Store,
    settings: Settings,
    mut feed: impl FnMut(&mut Intake) -> Result<(), E>,
) -> Result<Vec<Outcome>, E> {
    let blank = Meter::new(settings)?;
    let mut intake = Intake::new(store, &blank);
    let mut passes = || loop {
        feed(&mut intake)?;
        if !intake.end_pass()? {
            return Ok::<(), E>(());
        }
    };
    let outcomes = passes().map(|()| intake.into_outcomes());
    store.settle(outcomes.is_ok());
    outcomes
}

/// What is known of these meters of a store.
pub fn outcomes_in(
    store: &dyn Store,
    settings: Settings,
    meters: Vec<String>,
) -> Result<Vec<Outcome>, Error> {
    let outcome = |meter: &String| {
        let (mut outcome, stored) = (Outcome::named(meter), store.accepted(meter, settings)?);
        Ok(stored.map(|stored| {
            outcome.summarise(&stored);
            outcome
        }))
    };
    let outcomes = meters.par_iter().map(outcome);
    outcomes.filter_map(Result::transpose).collect()
}

/// Adds the store's other meters to `outcomes`, which are in order of name and stay so.
pub fn add_silent(
    store: &dyn Store,
    settings: Settings,
    outcomes: &mut Vec<Outcome>,
) -> Result<(), Error> {
    let mut silent = store.names()?;
    let place = |name: &String| outcomes.binary_search_by(|it| it.meter.cmp(name));
    silent.retain(|name| place(name).is_err());
    outcomes.extend(outcomes_in(store, settings, silent)?);
    outcomes.sort_by(|a, b| a.meter.cmp(&b.meter));
    Ok(())
}
