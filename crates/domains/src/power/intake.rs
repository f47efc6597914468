//! Sorting a source's rows out to their meters, a batch at a time.

use std::collections::HashMap;

use rayon::prelude::*;

use super::error::Error;
use super::limits::{BATCH_READINGS, FULL_SHARES, LEAST_SHARE_OF_BATCH, MAX_METERS};
use super::meter::Meter;
use super::open_day::Skipped;
use super::outcome::Outcome;
use super::reading::Reading;
use super::store::Store;
use super::tuning::FEW_CLASHES;
use crate::remedy::{Message, Remedy, Value};

/// How a meter's readings are taken.
#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    /// Batch by batch.
    #[default]
    Streaming,
    /// Not at all, since one came for a day that this pass had already closed.
    Disordered,
    /// All at once, at the end of the second pass.
    Holding,
    /// Not at all: the first pass took them, or the meter has failed.
    Done,
}

/// One meter's share of the source.
#[derive(Default)]
struct Lane {
    mode: Mode,
    waiting: Vec<Reading>,
    /// The readings that the meter has taken. Once there are any, the store has it as proposed.
    taken: u64,
    skipped: Skipped,
    outcome: Outcome,
}

impl Lane {
    fn new(meter: &str, mode: Mode) -> Self {
        Self {
            mode,
            outcome: Outcome::named(meter),
            ..Self::default()
        }
    }

    /// The meter once it has taken the waiting readings, unless they show that the rows are disordered.
    fn advance(&mut self, store: &dyn Store, blank: &Meter) -> Result<Option<Meter>, Error> {
        let (name, mut readings) = (&self.outcome.meter, std::mem::take(&mut self.waiting));
        let meter = match self.taken {
            0 => store.accepted(name, *blank.settings())?,
            _ => store.take(name, *blank.settings())?,
        };
        let mut meter = meter.unwrap_or_else(|| blank.clone());
        if self.taken == 0 {
            self.outcome.closed_through = meter.closed_through();
        }
        let (before, now) = (self.outcome.closed_through, meter.closed_through());
        let mut dates = readings.iter().map(|reading| Some(reading.time().date()));
        if dates.any(|date| before < date && date <= now) {
            self.mode = Mode::Disordered;
            return Ok(None);
        }
        self.taken += readings.len() as u64;
        self.skipped += meter.extend(&mut readings);
        Ok(Some(meter))
    }

    /// Ends a pass. The meter is proposed to the store only if it has a profile.
    fn finish(&mut self, store: &dyn Store, blank: &Meter) -> Result<(), Error> {
        let mut meter = None;
        if matches!(self.mode, Mode::Streaming | Mode::Holding) {
            meter = self.advance(store, blank)?;
        }
        if let Some(meter) = &meter {
            let (outcome, skipped) = (&mut self.outcome, self.skipped);
            let (clashes, taken) = (skipped.clashes, self.taken);
            (outcome.repeated, outcome.late) = (skipped.repeated, skipped.late);
            (outcome.corrected, outcome.coded) = (skipped.corrected + clashes, skipped.coded);
            if clashes > FEW_CLASHES && 4 * clashes > taken {
                let why = format!(
                    "{clashes} of {taken} readings have the time of another but not its load"
                );
                let meters = Remedy::new("meter", Value::Unknown, "with the column of meters");
                let times = Remedy::new("time", Value::Unknown, "with the time of day too");
                outcome.error = Some(Message::new(why).with(meters).with(times));
            } else {
                outcome.summarise(meter);
            }
        }
        let proposed = meter.filter(|_| self.outcome.error.is_none());
        store.put(&self.outcome.meter, proposed)
    }
}

/// Takes the rows of one call to [`Fleet::learn`](super::Fleet::learn). A lone meter has the empty name.
pub struct Intake<'a> {
    store: &'a dyn Store,
    blank: &'a Meter,
    lanes: Vec<Lane>,
    places: HashMap<String, usize>,
    /// The lane of the last row, which is most often that of the next.
    latest: usize,
    waiting: usize,
}

impl<'a> Intake<'a> {
    pub(super) fn new(store: &'a dyn Store, blank: &'a Meter) -> Self {
        Self {
            store,
            blank,
            lanes: Vec::new(),
            places: HashMap::new(),
            latest: 0,
            waiting: 0,
        }
    }

    fn lane(&mut self, name: &str) -> Result<&mut Lane, Error> {
        let latest = self.lanes.get(self.latest);
        if latest.is_none_or(|lane| lane.outcome.meter != name) {
            self.latest = match self.places.get(name) {
                Some(&place) => place,
                None if self.lanes.len() == MAX_METERS => return Err(Error::TooManyMeters),
                None => {
                    self.places.insert(name.into(), self.lanes.len());
                    self.lanes.push(Lane::new(name, Mode::Streaming));
                    self.lanes.len() - 1
                }
            };
        }
        Ok(&mut self.lanes[self.latest])
    }

    /// Takes one row of a meter: `None` if it lacks the time or the load.
    pub fn push(&mut self, meter: &str, reading: Option<Reading>) -> Result<(), Error> {
        let lane = self.lane(meter)?;
        match (lane.mode, reading) {
            (Mode::Disordered | Mode::Done, _) => {}
            (_, None) => lane.outcome.missing += 1,
            (Mode::Holding, Some(reading)) => lane.waiting.push(reading),
            (Mode::Streaming, Some(reading)) => {
                lane.waiting.push(reading);
                self.waiting += 1;
                let lanes = self.lanes.len();
                let shares = BATCH_READINGS * lanes.min(FULL_SHARES);
                if self.waiting >= shares.max(LEAST_SHARE_OF_BATCH * lanes) {
                    self.flush()?;
                }
            }
        }
        Ok(())
    }

    /// Gives up on one meter, for the first `reason` given. The others go on.
    pub fn fail(&mut self, meter: &str, reason: Message) -> Result<(), Error> {
        let lane = self.lane(meter)?;
        lane.outcome.error.get_or_insert(reason);
        (lane.mode, lane.waiting) = (Mode::Done, Vec::new());
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        let (store, blank) = (self.store, self.blank);
        self.waiting = 0;
        let is_busy = |lane: &&mut Lane| !lane.waiting.is_empty();
        let busy = self.lanes.par_iter_mut().filter(is_busy);
        busy.try_for_each(|lane| {
            let meter = lane.advance(store, blank)?;
            store.put(&lane.outcome.meter, meter)
        })
    }

    /// Ends a pass over the source, and says whether another is needed.
    pub(super) fn end_pass(&mut self) -> Result<bool, Error> {
        let (store, blank) = (self.store, self.blank);
        let unfinished =
            |lane: &&mut Lane| lane.outcome.summary.is_none() || lane.outcome.error.is_some();
        let lanes = self.lanes.par_iter_mut().filter(unfinished);
        lanes.try_for_each(|lane| lane.finish(store, blank))?;
        for lane in &mut self.lanes {
            match lane.mode {
                Mode::Disordered => *lane = Lane::new(&lane.outcome.meter, Mode::Holding),
                _ => lane.mode = Mode::Done,
            }
        }
        Ok(self.lanes.iter().any(|lane| lane.mode == Mode::Holding))
    }

    /// What became of each meter, in order of name.
    pub(super) fn into_outcomes(self) -> Vec<Outcome> {
        let mut outcomes: Vec<Outcome> = self.lanes.into_iter().map(|lane| lane.outcome).collect();
        outcomes.sort_unstable_by(|a, b| a.meter.cmp(&b.meter));
        outcomes
    }
}
