//! A table of times to a forecast for each row.

use std::collections::HashMap;

use itertools::Itertools;
use jiff::SignedDuration;
use jiff::civil::DateTime;
use weigh::figures::{counted, number};
use weigh::power::{Forecast, Profile, Reading};
use weigh::remedy::Message;

use super::columns::{Columns, FoundColumns};

use crate::error::setting;
use crate::saved::SavedProfiles;
use crate::{Error, Fault, Options, Place, Reader, Result, Source, Stamp};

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

impl Predicted<'_> {
    /// The load, and the low and the high end of its band. They are NaN if there is no forecast.
    pub fn loads(&self) -> [f64; 3] {
        self.forecast
            .map_or([f64::NAN; 3], |it| [it.prediction, it.low, it.high])
    }
}

/// A number of rows, and the first of them with what was noted of it.
struct Rows<T>(usize, Place, T);

impl<T> Rows<T> {
    /// Counts a `row`, and gives what is noted of the first.
    fn add(rows: &mut Option<Self>, row: Place, noted: T) -> &mut T {
        let rows = rows.get_or_insert(Self(0, row, noted));
        rows.0 += 1;
        &mut rows.2
    }
}

/// What the temperatures of the rows have been.
#[derive(Default)]
struct Weather<'a> {
    /// Each meter's latest temperature, with its time.
    latest: HashMap<&'a str, (DateTime, f32)>,
    /// The rows that needed a temperature and had none, and the lowest and highest that were assumed.
    assumed: Option<Rows<[f32; 2]>>,
    /// The rows whose temperature is far beyond those that their profile has seen, with that of the
    /// first, and the lowest and highest that were seen.
    extrapolated: Option<Rows<[f32; 3]>>,
}

impl<'a> Weather<'a> {
    /// The temperature for a `row` at this `time`: the one `given`, or else a recent one of its meter.
    fn at(
        &mut self,
        (name, profile): (&'a str, &Profile),
        row: Place,
        time: DateTime,
        given: Option<f32>,
    ) -> Option<f32> {
        self.latest
            .extend(given.map(|degrees| (name, (time, degrees))));
        let lasting = SignedDuration::ZERO..Reading::TEMPERATURE_LASTS;
        let latest = self.latest.get(name);
        let Some(&(_, degrees)) = latest.filter(|it| lasting.contains(&time.duration_since(it.0)))
        else {
            let usual = profile.basis().usual_temperatures[time.hour() as usize];
            let range = Rows::add(&mut self.assumed, row, [usual; 2]);
            *range = [range[0].min(usual), range[1].max(usual)];
            return None;
        };
        if let Some((lowest, highest)) = profile.range_exceeded_by(degrees) {
            Rows::add(&mut self.extrapolated, row, [degrees, lowest, highest]);
        }
        Some(degrees)
    }
}

/// The forecasts of saved profiles for the rows of a table, one by one.
pub struct Forecasts<'a> {
    saved: &'a SavedProfiles,
    reader: Reader,
    places: FoundColumns,
    weather: Weather<'a>,
    unanswered: Option<Rows<()>>,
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
            let why = "the profile is of one meter, so there is no column of meters to name";
            return Err(Error::new("", why).blaming(Fault::Settings));
        }
        let mut found = columns.clone();
        let as_before = |name: &Option<String>| name.clone().filter(|it| reader.column(it).is_ok());
        found.meter = found.meter.or(as_before(&habits.meter_column));
        found.temperature = found.temperature.or(as_before(&habits.temperature_column));
        found.holiday = found.holiday.or(as_before(&habits.holiday_column));
        found.time_zone = found.time_zone.or(habits.time_zone.clone());
        if found.meter.is_none() && saved.profiles.only().is_none() {
            let name = habits.meter_column.as_deref().unwrap_or_default();
            let why =
                format!("the profiles are of several meters, and there is no column {name:?}");
            return Err((reader.error(why)).with(setting("meter", "to say which is meant")));
        }
        Ok(Self {
            saved,
            places: FoundColumns::find(&mut reader, &found)?,
            reader,
            weather: Weather::default(),
            unanswered: None,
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
        let (places, meters) = (&mut self.places, &self.saved.profiles.meters);
        let (time, mut conditions) = (places.clock.read(&row)?, places.conditions(&row)?);
        let meter = places.meter.map(|column| row.raw(column));
        let profile = meter.map_or(meters.first_key_value(), |name| meters.get_key_value(name));
        let forecast = profile.zip(time).map(|((name, profile), time)| {
            let (time, given) = (places.wall.shows(time), conditions.temperature);
            if profile.uses_weather() {
                conditions.temperature = self.weather.at((name, profile), row.place(), time, given);
            }
            profile.forecast(time, conditions)
        });
        if forecast.is_none() {
            Rows::add(&mut self.unanswered, row.place(), ());
        }
        Ok(Some(Predicted {
            meter,
            time,
            forecast,
        }))
    }

    /// What was assumed, and which rows got no forecast or a doubtful one.
    pub fn warnings(&self) -> Vec<Message> {
        let mut warnings = Vec::from_iter(self.places.wall.note_on_bare_times());
        warnings.extend(self.places.note());
        if let Some(Rows(rows, first, ())) = self.unanswered {
            let rows = counted(rows, "row");
            warnings.push(Message::new(format_args!(
                "no prediction for {rows} without a time or a known meter; the first is {first}"
            )));
        }
        if let Some(Rows(rows, first, range)) = self.weather.assumed {
            let degrees = range
                .iter()
                .map(|&it| number(it.into()))
                .dedup()
                .join(" to ");
            let mut assumed = Message::new(format_args!(
                "no temperature for {}, from {first}: assumed {degrees} degrees, as was usual at those hours in the profile's last two weeks",
                counted(rows, "row")
            ));
            if self.places.temperature.is_none() {
                assumed = assumed.with(setting("temperature", "with the weather"));
            }
            warnings.push(assumed);
        }
        if let Some(Rows(rows, first, degrees)) = self.weather.extrapolated {
            let [given, lowest, highest] = degrees.map(|degrees| number(degrees.into()));
            warnings.push(Message::new(format_args!(
                "the temperature of {} is far beyond the {lowest} to {highest} degrees that the profile was fitted to, so the band does not hold there; check the unit of {given} in {first}",
                counted(rows, "row")
            )));
        }
        if self.saved.habits.holiday_column.is_some() && self.places.holiday.is_none() {
            let assumed = Message::new("assumed that no day is a holiday");
            warnings.push(assumed.with(setting("holiday", "to mark them")));
        }
        warnings
    }
}
