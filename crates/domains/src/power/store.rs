//! Where a fleet keeps its meters.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::error::Error;
use super::meter::Meter;
use super::settings::Settings;

/// Meters by name, with changes that count only once they are accepted.
///
/// A fleet holds only the meters that it is working on, so a store on disk bounds its memory. All
/// its meters have the same settings, which are given with each request for one.
pub trait Store: Sync {
    /// The names of the accepted meters, in order.
    fn names(&self) -> Result<Vec<String>, Error>;

    /// A meter as it was last accepted.
    fn accepted(&self, name: &str, settings: Settings) -> Result<Option<Meter>, Error>;

    /// A meter as it was last [`put`](Self::put). It will be put again before it is accepted.
    fn take(&self, name: &str, settings: Settings) -> Result<Option<Meter>, Error>;

    /// Proposes a meter, or with `None` withdraws what was proposed under that name.
    fn put(&self, name: &str, meter: Option<Meter>) -> Result<(), Error>;

    /// Ends a round of proposals, and accepts all of them or none.
    fn settle(&mut self, accept: bool);
}

/// A [`Store`] in memory.
#[derive(Debug, Default)]
pub struct Memory {
    pub(super) accepted: BTreeMap<String, Meter>,
    proposed: Mutex<BTreeMap<String, Meter>>,
}

impl Memory {
    fn proposed(&self) -> MutexGuard<'_, BTreeMap<String, Meter>> {
        self.proposed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for Memory {
    fn names(&self) -> Result<Vec<String>, Error> {
        Ok(self.accepted.keys().cloned().collect())
    }

    fn accepted(&self, name: &str, _: Settings) -> Result<Option<Meter>, Error> {
        Ok(self.accepted.get(name).cloned())
    }

    fn take(&self, name: &str, _: Settings) -> Result<Option<Meter>, Error> {
        Ok(self.proposed().remove(name))
    }

    fn put(&self, name: &str, meter: Option<Meter>) -> Result<(), Error> {
        match meter {
            Some(meter) => self.proposed().insert(name.into(), meter),
            None => self.proposed().remove(name),
        };
        Ok(())
    }

    fn settle(&mut self, accept: bool) {
        let proposed = std::mem::take(&mut *self.proposed());
        if accept {
            self.accepted.extend(proposed);
        }
    }
}
