//! One run: a table of readings into a fleet, and what there is to tell and to save after it.

use std::ops::ControlFlow;

use itertools::Itertools;
use serde::Serialize;
use weigh::figures::{count, counted};
use weigh::power::{
    self, Intake, Memory, Outcome, Profiles, Reading, Readings, Settings, Store, words,
};
use weigh::remedy::Message;
use weigh::wording::{Document, Medium};

use super::columns::{Columns, FoundColumns};
use super::job::Job;
use super::loads::{self, Load};
use crate::error::{choice, of_column, quoted, switch};
use crate::limits::{DRAWN_METERS, WARNINGS};
use crate::saved::{FleetState, Habits, Head, SavedProfiles};
use crate::tuning::ROWS_BETWEEN_CALLS;
use crate::{Error, Fault, Reader, Result, Row, Source, Summary, message_of};

/// How a table of readings was read.
#[derive(Clone, Debug, Serialize)]
pub struct Read {
    /// The file, with notes on it.
    #[serde(flatten)]
    pub file: Summary,
    /// The column of timestamps, or those of dates and of times.
    pub time_columns: Vec<String>,
    /// The column of loads, unless each row is a day with a column for each time.
    pub value_column: Option<String>,
    /// The other columns, and the zone.
    #[serde(flatten)]
    pub habits: Habits,
}

impl Read {
    /// The columns that were used, in a sentence.
    pub fn columns(&self) -> String {
        let (habits, mut time) = (&self.habits, self.time_columns.iter().map(|it| quoted(it)));
        let mut text = format!("Time: {}", time.join(" and "));
        text.extend((habits.time_zone.iter()).map(|zone| format!(" on the clock of {zone}")));
        let load = self.value_column.as_deref().map(quoted);
        text += &format!(
            ", load: {}",
            load.unwrap_or("a column for each time of day".into())
        );
        for (role, name) in [
            ("meter", &habits.meter_column),
            ("temperature", &habits.temperature_column),
            ("holiday", &habits.holiday_column),
        ] {
            text.extend(
                name.iter()
                    .map(|name| format!(", {role}: {}", quoted(name))),
            );
        }
        text + "."
    }
}

impl From<power::Error> for Error {
    fn from(error: power::Error) -> Self {
        Self::new("", error)
    }
}

/// Gives a table's rows to their meters.
fn feed(
    mut reader: Reader,
    columns: &Columns,
    intake: &mut Intake,
    observer: &mut dyn FnMut(usize) -> ControlFlow<()>,
) -> Result<Read> {
    let mut places = FoundColumns::find(&mut reader, columns)?;
    let loads = loads::find(&reader, &places)?;
    let mut readings = Vec::with_capacity(loads.len());
    while let Some(row) = reader.next_row()? {
        let name = |column| row.required(column, "the meter has no name");
        let meter = places.meter.map_or(Ok(""), name);
        readings.clear();
        match read_row(&row, &mut places, &loads, &mut readings).and(meter.clone()) {
            Ok(meter) => readings.iter().try_for_each(|&it| intake.push(meter, it))?,
            Err(error) if places.meter.is_none() => return Err(error),
            Err(error) => intake.fail(meter.unwrap_or(""), message_of(&error))?,
        }
        if reader.rows().is_multiple_of(ROWS_BETWEEN_CALLS) && observer(reader.rows()).is_break() {
            return Err(reader.error("the run was stopped"));
        }
    }

    let name = |column: usize| reader.names()[column].clone();
    let mut file = reader.summary();
    file.notes.extend(places.wall.note());
    file.notes.extend(places.note());
    let roles = ["temperature", "holiday"].into_iter();
    for (role, place) in roles.zip([places.temperature, places.holiday]) {
        if let (Ok(unused), None) = (reader.column(role), place)
            && unused != loads[0].0
        {
            let remedy = choice(role, name(unused), "to use it");
            file.notes
                .push(of_column(&name(unused), "is not used").with(remedy));
        }
    }
    Ok(Read {
        file,
        time_columns: places.clock.columns().into_iter().map(name).collect(),
        value_column: (loads.len() == 1).then(|| name(loads[0].0)),
        habits: Habits {
            meter_column: places.meter.map(name),
            temperature_column: places.temperature.map(name),
            holiday_column: places.holiday.map(name),
            time_zone: columns.time_zone.clone(),
        },
    })
}

/// Adds a row's readings: `None` for each whose time or load is missing.
fn read_row(
    row: &Row,
    places: &mut FoundColumns,
    loads: &[Load],

    readings: &mut Vec<Option<Reading>>,
) -> Result<()> {
    let (stamp, conditions) = (places.clock.read(row)?, places.conditions(row)?);
    for &(column, after) in loads {
        let reading = stamp.zip(row.number(column)?).map(|(mut stamp, load)| {
            if !after.is_zero() {
                stamp.wall = stamp.wall.saturating_add(after);
            }
            Reading::new(places.wall.shows(stamp), load).map(|reading| reading.under(conditions))
        });
        readings.push(reading.transpose().map_err(|why| row.error(column, why))?);
    }
    Ok(())
}

/// A table that has been learned from. Its state, if it has one, changes only with [`commit`](Self::commit).
pub struct Run {
    /// What became of each meter that had a row, in order of name.
    pub outcomes: Vec<Outcome>,
    /// How the table was read.
    pub read: Read,
    /// How the meters were learned and judged.
    pub settings: Settings,
    memory: Memory,
    state: Option<FleetState>,
}

/// Learns the profile of each meter in a table.
pub fn learn(source: &Source, job: &Job) -> Result<Run> {
    learn_watched(source, job, |_| ControlFlow::Continue(()))
}

/// [`learn`], with an `observer` that is told the number of rows read, and can stop the run.
pub fn learn_watched(
    source: &Source,
    job: &Job,
    mut observer: impl FnMut(usize) -> ControlFlow<()>,
) -> Result<Run> {
    let mut state = job.state.as_deref().map(FleetState::open).transpose()?;
    let head = state.as_ref().and_then(|state| state.head.as_ref());
    let (settings, columns) = job.after(head).map_err(|conflict| {
        let state = job.state.clone().unwrap_or_default();
        Error::told(&state.display().to_string(), conflict).blaming(Fault::Settings)
    })?;
    let mut memory = Memory::default();
    let store: &mut dyn Store = match &mut state {
        Some(state) => state,
        None => &mut memory,
    };
    let (first, second) = source.twice()?;
    let (mut next, mut read) = (&first, None);
    let outcomes = power::learn_in(store, settings, |intake| {
        let reader = Reader::open(std::mem::replace(&mut next, &second), &job.options)?;
        read = Some(feed(reader, &columns, intake, &mut observer)?);
        Ok::<_, Error>(())
    })?;
    let read = read.expect("a fleet reads its source at least once");
    Ok(Run {
        outcomes,
        read,
        settings,
        memory,
        state,
    })
}

/// Where a run's meters are.
fn store<'a>(state: &'a Option<FleetState>, memory: &'a Memory) -> &'a dyn Store {
    state.as_ref().map_or(memory, |state| state)
}

impl Run {
    /// Refuses a run in which no meter has a profile.
    pub fn check(&self) -> Result<()> {
        if self.outcomes.iter().any(|it| it.summary.is_some()) {
            return Ok(());
        }
        let file = &self.read.file.file;
        Err(match self.warnings().into_iter().next() {
            Some(why) if self.is_fleet() => Error::told("no meter has a profile", why),
            Some(why) => Error::told(file, why),
            None => Error::new(file, "there are no readings"),
        })
    }

    fn is_fleet(&self) -> bool {
        self.read.habits.meter_column.is_some()
    }

    /// The meter, if the table is of just one.
    pub fn lone(&self) -> Option<(&Outcome, &power::Summary)> {
        let outcome = self.outcomes.first().filter(|_| !self.is_fleet())?;
        Some((outcome, outcome.summary.as_ref()?))
    }

    /// Adds to the `outcomes` the state's meters that had no row. This takes time for each of them.
    pub fn include_silent_meters(&mut self) -> Result<()> {
        let store = store(&self.state, &self.memory);
        Ok(power::add_silent(store, self.settings, &mut self.outcomes)?)
    }

    /// The profiles of all meters, also those of the state that had no row or failed.
    pub fn profiles(&self) -> Result<SavedProfiles> {
        let (store, habits) = (store(&self.state, &self.memory), self.read.habits.clone());
        let (mut profiles, mut others) = (Profiles::of(&self.outcomes), store.names()?);
        others.retain(|name| !profiles.meters.contains_key(name));
        let others = power::outcomes_in(store, self.settings, others)?;
        profiles.meters.extend(Profiles::of(&others).meters);
        Ok(SavedProfiles { profiles, habits })
    }

    /// What the user should check of the meters: failures, and readings that were not taken as written.
    pub fn warnings(&self) -> Vec<Message> {
        let mut all = self.outcomes.iter().flat_map(|outcome| {
            let notes = outcome.notes().into_iter();
            notes.map(|note| match self.is_fleet() {
                true => note.at(format_args!("meter {}", words::name(outcome))),
                false => note,
            })
        });
        let mut warnings: Vec<Message> = all.by_ref().take(WARNINGS).collect();
        if let more @ 1.. = all.count() {
            warnings.push(Message::new(format!(
                "there are {} more like these",
                count(more)
            )));
        }
        warnings
    }

    /// A note on the state's meters that are not among the `outcomes`, if there are any.
    pub fn silent_meters(&self) -> Result<Option<Message>> {
        let Some(state) = &self.state else {
            return Ok(None);
        };
        let silent = state.meters_without(self.outcomes.iter().map(|it| it.meter.as_str()))?;
        let note = Message::new(counted(silent, "meter") + " of the state had no readings");
        Ok((silent > 0).then(|| note.with(switch("all", "to list every meter"))))
    }

    /// Adds the result to a `document`. If that is to be `drawn`, it gets the readings too, which
    /// must be asked for before [`Run::commit`].
    pub fn tell(&self, document: &mut Document, drawn: bool) -> Result<()> {
        let (settings, holidays) = (&self.settings, self.read.habits.holiday_column.is_some());
        let readings = |outcome: &Outcome| -> Result<Readings> {
            let name = self.read.value_column.as_deref().unwrap_or("load");
            let meter = store(&self.state, &self.memory).accepted(&outcome.meter, *settings)?;
            let days = meter.map_or(Vec::new(), |meter| meter.remembered_days());
            Ok(Readings { name, days })
        };
        if let Some(lone) = self.lone() {
            let readings = drawn.then(|| readings(lone.0)).transpose()?;
            power::document::meter(document, lone, settings, holidays, readings.as_ref());
            return Ok(());
        }
        power::document::fleet(document, &self.outcomes, settings);
        let profiled = (self.outcomes.iter()).filter_map(|one| Some((one, one.summary.as_ref()?)));
        for meter in profiled.take(if drawn { DRAWN_METERS } else { 0 }) {
            let readings = readings(meter.0)?;
            document.only(Medium::Page, |page| {
                power::document::meter_of_fleet(page, meter, settings, holidays, &readings);
            });
        }
        Ok(())
    }

    /// Saves what was learned to the job's state, if it has one, and lets other runs have that.
    /// Whatever needs the state's meters must be asked before.
    pub fn commit(&mut self) -> Result<()> {
        let (settings, habits) = (self.settings, self.read.habits.clone());
        let head = Head { settings, habits };
        self.state.take().map_or(Ok(()), |state| state.commit(head))
    }
}
