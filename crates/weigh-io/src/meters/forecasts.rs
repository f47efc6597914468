//! A table of times to a forecast for each row.

use std::collections::HashMap;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use weigh::figures::{counted, number};
use weigh::power::{Forecast, Profile, Reading};
use weigh::remedy::Message;

use super::columns::{Columns, FoundColumns};
use super::zone::WallClock;
use crate::error::setting;
use crate::saved::SavedProfiles;
use crate::{Error, Options, Place, Reader, Result, Source, Stamp};

/// What is predicted for one row.
#[derive(Clone, Copy, Debug)]
pub struct Predicted<'a> {
    /// The row's meter, if the table has a column of meters.
    pub meter: Option<&'a str>,
    /// Its time as it was written, with its offset if it had one.
    pub time: Option<Stamp>,
    /// The load and its band, unless the time is missing or the meter is unknown.
    pub forecast: Option<Forecast>,
}

/// A number of rows, and the first of them.
#[derive(Default)]
struct Rows(usize, Option<Place>);

impl Rows {
    fn add(&mut self, row: Place) {
        (self.0, self.1) = (self.0 + 1, self.1.or(Some(row)));
    }
}

/// The forecasts of saved profiles for the rows of a table, one by one.
pub struct Forecasts<'a> {
    saved: &'a SavedProfiles,
    reader: Reader,
    places: FoundColumns,
    clock: WallClock,
    /// Each meter's latest temperature, with its time.
    temperatures: HashMap<&'a str, (DateTime, f32)>,
    unanswered: Rows,
    /// The rows that needed a temperature and had none, and the lowest and highest that were assumed.
    assumed: (Rows, f32, f32),
    /// The rows whose temperature is far beyond those that their profile has seen.
    extrapolated: Rows,
    /// The temperature of the first of them, and the lowest and highest that its profile has seen.
    first_extrapolated: Option<[f32; 3]>,
}

impl<'a> Forecasts<'a> {
    /// Opens a table. A column that is not among the named `columns` is looked for under the name
    /// that it had when the profiles were learned.
    pub fn open(
        saved: &'a SavedProfiles,
        source: &Source,
        options: &Options,
        columns: &Columns,
    ) -> Result<Self> {
        let (habits, mut reader) = (&saved.habits, Reader::open(source, options)?);
        if columns.meter.is_some() && habits.meter_column.is_none() {
            return Err(Error::new(
                "",
                "the profile is of one meter, so there is no column of meters to name",
            )
            .of_settings());
        }
        let or_as_before = |named: &Option<String>, before: &Option<String>| {
            named
                .clone()
                .or(before.clone().filter(|name| reader.column(name).is_ok()))
        };
        let found = Columns {
            meter: or_as_before(&columns.meter, &habits.meter_column),
            temperature: or_as_before(&columns.temperature, &habits.temperature_column),
            holiday: or_as_before(&columns.holiday, &habits.holiday_column),
            ..columns.clone()
        };
        if found.meter.is_none() && saved.profiles.only().is_none() {
            let column = habits.meter_column.as_deref().unwrap_or_default();
            let why =
                format!("the profiles are of several meters, and there is no column {column:?}");
            return Err(
                Error::new(reader.file(), why).with(setting("meter", "to say which is meant"))
            );
        }
        let zone = columns.time_zone.as_deref().or(habits.time_zone.as_deref());
        let clock = WallClock::new(zone);
        Ok(Self {
            saved,
            clock: clock.map_err(|why| Error::new("", why).of_settings())?,
            places: FoundColumns::find(&mut reader, &found)?,
            reader,
            temperatures: HashMap::new(),
            unanswered: Rows::default(),
            assumed: (Rows::default(), f32::INFINITY, f32::NEG_INFINITY),
            extrapolated: Rows::default(),
            first_extrapolated: None,
        })
    }

    /// Whether the rows name their meters.
    pub fn has_meters(&self) -> bool {
        self.places.meter.is_some()
    }

    /// Whether the next row may have to be waited for.
    pub fn would_block(&self) -> bool {
        self.reader.would_block()
    }

    /// The forecast for the next row, if there is one.
    pub fn next_row(&mut self) -> Result<Option<Predicted<'_>>> {
        let Some(row) = self.reader.next_row()? else {
            return Ok(None);
        };
        let (stamp, mut conditions) =
            (self.places.clock.read(&row)?, self.places.conditions(&row)?);
        let (meter, meters) = (
            self.places.meter.map(|column| row.raw(column)),
            &self.saved.profiles.meters,
        );
        let profile = meter.map_or(meters.first_key_value(), |name| meters.get_key_value(name));
        let forecast = profile.zip(stamp).map(|((name, profile), stamp)| {
            let time = self.clock.shows(stamp);
            if profile.uses_weather() {
                self.temperatures.extend(
                    conditions
                        .temperature
                        .map(|degrees| (name.as_str(), (time, degrees))),
                );
                let lasts = |(since, _): &&(DateTime, f32)| {
                    (SignedDuration::ZERO..Reading::TEMPERATURE_LASTS)
                        .contains(&time.duration_since(*since))
                };
                conditions.temperature = self
                    .temperatures
                    .get(name.as_str())
                    .filter(lasts)
                    .map(|latest| latest.1);
                if let Some(degrees) = conditions.temperature {
                    if let Some((lowest, highest)) = profile.range_exceeded_by(degrees) {
                        self.extrapolated.add(row.place());
                        self.first_extrapolated
                            .get_or_insert([degrees, lowest, highest]);
                    }
                } else {
                    let (usual, (rows, lowest, highest)) =
                        (usual_temperature(profile, time), &mut self.assumed);
                    rows.add(row.place());
                    (*lowest, *highest) = (lowest.min(usual), highest.max(usual));
                }
            }
            profile.forecast(time, conditions)
        });
        if forecast.is_none() {
            self.unanswered.add(row.place());
        }
        Ok(Some(Predicted {
            meter,
            time: stamp,
            forecast,
        }))
    }

    /// What was assumed, and which rows got no forecast or a doubtful one.
    pub fn warnings(&self) -> Vec<Message> {
        let mut warnings = Vec::from_iter(self.clock.note_on_bare_times());
        warnings.extend(self.places.note());
        if let Rows(rows, Some(first)) = self.unanswered {
            let rows = counted(rows, "row");
            warnings.push(Message::new(format_args!(
                "no prediction for {rows} without a time or a known meter; the first is {first}"
            )));
        }
        if let (Rows(rows, Some(first)), lowest, highest) = self.assumed {
            let [lowest, highest] = [lowest, highest].map(|degrees| number(degrees.into()));
            let degrees = if lowest == highest {
                lowest
            } else {
                format!("{lowest} to {highest}")
            };
            let assumed = Message::new(format_args!(
                "no temperature for {}, from {first}: assumed {degrees} degrees, as was usual at those hours in the profile's last two weeks",
                counted(rows, "row")
            ));
            let remedy = self
                .places
                .temperature
                .is_none()
                .then(|| setting("temperature", "with the weather"));
            warnings.push(remedy.into_iter().fold(assumed, Message::with));
        }
        if let (&Rows(rows, Some(first)), Some(degrees)) =
            (&self.extrapolated, self.first_extrapolated)
        {
            let [given, lowest, highest] = degrees.map(|degrees| number(degrees.into()));
            warnings.push(Message::new(format_args!(
                "the temperature of {} is far beyond the {lowest} to {highest} degrees that the profile was fitted to, so the band does not hold there; check the unit of {given} in {first}",
                counted(rows, "row")
            )));
        }
        if self.saved.habits.holiday_column.is_some() && self.places.holiday.is_none() {
            warnings.push(
                Message::new("assumed that no day is a holiday")
                    .with(setting("holiday", "to mark them")),
            );
        }
        warnings
    }
}

fn usual_temperature(profile: &Profile, time: DateTime) -> f32 {
    profile.basis().usual_temperatures[time.hour() as usize]
}
