//! One meter, reading by reading.

use itertools::Itertools;
use jiff::civil::Date;

use super::day::Day;
use super::error::Error;
use super::learner::Learner;
use super::limits::MOST_OPEN_DAYS;
use super::open_day::{OpenDay, Skipped};
use super::reading::Reading;
use super::register::Values;
use super::settings::Settings;
use super::summary::Summary;
use super::tuning::{FAR_DAYS, OPEN_DAYS, OPEN_STRETCH_DAYS, OPEN_WHILE_UNKNOWN};
use super::weekday::days_between;
use crate::nines;

/// All that a [`Meter`] remembers.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// What the values are.
    pub values: Values,
    /// What has been learned from the days that are closed.
    pub learner: Learner,
    /// The last of those days.
    pub closed_through: Option<Date>,
    /// The days after it, in order.
    pub open: Vec<OpenDay>,
}

/// Learns one meter's profile in one pass, in memory that does not grow with the number of days.
#[derive(Clone, Debug)]
pub struct Meter {
    settings: Settings,
    state: State,
}

impl Meter {
    /// A meter without readings.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Self::resume(settings, State::default())
    }

    /// The meter that had this [`state`](Self::state). It goes on exactly as that one would have.
    pub fn resume(settings: Settings, state: State) -> Result<Self, Error> {
        settings.check()?;
        state.learner.check()?;
        let open = state.open.iter().map(|day| day.date);
        let dates = state.closed_through.into_iter().chain(open);
        let ordered = state.learner.window.last().map(|day| day.date) <= state.closed_through
            && dates.is_sorted_by(|a, b| a < b);
        let possible =
            state.open.len() <= MOST_OPEN_DAYS && state.open.iter().all(OpenDay::is_valid);
        Error::unless(ordered && possible, "an open day is impossible")?;
        if let Values::Totals(register) = &state.values {
            Error::unless(register.is_valid(), "a register's record is impossible")?;
        }
        Ok(Self { settings, state })
    }

    /// All that it remembers.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// How it is learned and judged.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The last day that takes no new readings. As a rule, a day closes when three later ones have
    /// begun.
    pub fn closed_through(&self) -> Option<Date> {
        self.state.closed_through
    }

    /// Takes readings, which it first puts in order of date. One replaces any before it that has the
    /// same time, and one whose load is a code such as -9999 is left out.
    pub fn extend(&mut self, readings: &mut [Reading]) -> Skipped {
        let date = |reading: &Reading| reading.time().date();
        if !readings.is_sorted_by_key(date) {
            readings.sort_by_key(date);
        }
        let uncoded = self.without_codes(readings);
        let kept = uncoded.as_deref().unwrap_or(readings);
        let mut skipped = Skipped {
            coded: (readings.len() - kept.len()) as u64,
            ..Skipped::default()
        };
        for readings in kept.chunk_by(|a, b| date(a) == date(b)) {
            let (date, state) = (date(&readings[0]), &mut self.state);
            if Some(date) <= state.closed_through {
                for reading in readings {
                    match state.values {
                        Values::Totals(_) => skipped.late += 1,
                        _ => skipped += state.learner.correct(reading),
                    }
                }
                continue;
            }
            let at = state.open.partition_point(|day| day.date < date);
            if state.open.get(at).is_none_or(|day| day.date != date) {
                let points = Vec::new();
                state.open.insert(at, OpenDay { date, points });
            }
            skipped += state.open[at].add(readings);
            self.close_days();
        }
        skipped
    }

    /// The `readings` whose loads are no codes beside the others and those that the meter
    /// remembers, or `None` if all are plainly loads.
    fn without_codes(&self, readings: &[Reading]) -> Option<Vec<Reading>> {
        // A load that is usually 20 may well be 99 once.
        let may_be_code = |load: f64| (load <= -99.0 || load >= 999.0) && nines::is_nines(load);
        let loads = || readings.iter().map(|reading| reading.load());
        loads().find(|&load| may_be_code(load))?;
        let State { learner, open, .. } = &self.state;
        let open = open.iter().flat_map(|day| &day.points).map(|it| it.load);
        let closed = learner.window.iter().flat_map(Day::points).map(|it| it.1);
        let others = (loads().chain(open).chain(closed)).filter(|&load| !may_be_code(load));
        let range = others.minmax().into_option();
        let is_code = |load: f64| match range {
            Some((low, high)) if low < high => nines::is_code(load, [low, high]),
            // A load that is either off or 999 is no code, so only a negative one is.
            _ => load < 0.0 && range.is_none_or(|(low, _)| low >= 0.0),
        };
        let is_load =
            |reading: &&Reading| !(may_be_code(reading.load()) && is_code(reading.load()));
        Some(readings.iter().filter(is_load).copied().collect())
    }

    fn stretches(&self) -> impl Iterator<Item = &[OpenDay]> {
        let is_near =
            |a: &OpenDay, b: &OpenDay| days_between(a.date, b.date) <= OPEN_STRETCH_DAYS as i64;
        self.state.open.chunk_by(is_near)
    }

    fn close_days(&mut self) {
        loop {
            let all = self.state.open.len();
            let first = self.stretches().next().map_or(0, <[_]>::len);
            let later = self.stretches().skip(1).map(<[_]>::len).max();
            let overtaken = all > MOST_OPEN_DAYS || later > Some(OPEN_STRETCH_DAYS);
            if first <= OPEN_DAYS && !overtaken {
                return;
            }
            // The latest day is left out, since how much of it has come depends on where a file ends.
            self.tell_values(if overtaken { all } else { first } - 1);
            let is_unknown = matches!(self.state.values, Values::Unknown);
            if is_unknown && first <= OPEN_WHILE_UNKNOWN && !overtaken {
                return;
            }
            self.close_oldest();
        }
    }

    /// Looks at so many open days for what the values are, unless that is known.
    fn tell_values(&mut self, days: usize) {
        let state = &mut self.state;
        if matches!(state.values, Values::Unknown) {
            state.values = Values::of(&state.open[..days], self.settings.register);
            if matches!(state.values, Values::Totals(_)) {
                // Whatever was learned until now took totals for loads.
                state.learner = Learner::default();
            }
        }
    }

    fn close_oldest(&mut self) {
        let mut day = self.state.open.remove(0);
        self.state.closed_through = Some(day.date);
        if let Values::Totals(register) = &mut self.state.values {
            register.read(&mut day, self.state.open.first());
        }
        self.state.learner.learn(day, &self.settings);
    }

    /// The number of open days before the first stretch that is too far off, or too thin, to believe.
    fn believed(&self) -> usize {
        let State { learner, open, .. } = &self.state;
        let (mut days, mut readings_before) = (0_usize, learner.readings);
        for stretch in self.stretches() {
            let readings: u64 = stretch.iter().map(|day| day.points.len() as u64).sum();
            if let Some(last) = days.checked_sub(1) {
                let is_far = days_between(open[last].date, stretch[0].date) > FAR_DAYS;
                let is_thin = 2 * readings < readings_before / (learner.days + days as u64);
                if readings < readings_before && (is_far || is_thin) {
                    break;
                }
            }
            (days, readings_before) = (days + stretch.len(), readings_before + readings);
        }
        days
    }

    /// What would be known if no more readings came. Only stray days are left open.
    fn finished(&self) -> State {
        let (mut meter, believed) = (self.clone(), self.believed());
        meter.tell_values(believed);
        (0..believed).for_each(|_| meter.close_oldest());
        meter.state
    }

    /// The profile from all readings so far, if there has been a load.
    pub fn summary(&self) -> Option<Summary> {
        let state = self.finished();
        let mut summary = state.learner.into_summary(&self.settings)?;
        summary.stray_days = state.open.iter().map(|day| day.date).collect();
        if let Values::Totals(register) = state.values {
            summary.register = Some(register.metered);
        }
        Some(summary)
    }

    /// The days that the profile is fitted to: the last six weeks, or those since a change.
    pub fn remembered_days(&self) -> Vec<Day> {
        self.finished().learner.window
    }
}
