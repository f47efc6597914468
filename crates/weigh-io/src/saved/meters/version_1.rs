//! A fleet's state as version 1 wrote it, in one JSON file, and its migration.

use std::collections::BTreeMap;

use itertools::Itertools;
use jiff::civil::Date;
use serde::Deserialize;
use weigh::evidence_math::Record;
use weigh::power::state::{Learner, OpenDay, Point, Rival, State, Track};
use weigh::power::{Day, Error, Meter, Settings};

use super::mirror::Mirror;
use super::profiles::SavedProfile;
use super::record::{SavedDeparture, SavedTested, SavedWatch};

#[derive(Deserialize)]
pub(super) struct OldFleet<S> {
    pub(super) settings: S,
    pub(super) meters: BTreeMap<String, OldMeter>,
}

#[derive(Deserialize)]
pub(super) struct OldMeter {
    closed: OldLearner,
    open: Vec<OldOpenDay>,
}

#[derive(Deserialize)]
struct OldOpenDay {
    date: Date,
    /// Minute and load.
    readings: Vec<(f64, f64)>,
}

#[derive(Deserialize)]
struct OldLearner {
    window: Vec<OldDay>,
    race: OldRace,
    days_since_fit: u8,
    track: OldTrack,
    watch: SavedWatch,
    first_day: Option<Date>,
    days: u64,
    readings: u64,
}

#[derive(Deserialize)]
struct OldDay {
    date: Date,
    minutes: Vec<u16>,
    loads: Vec<f32>,
    departure: Option<SavedDeparture>,
    unusual: bool,
}

#[derive(Deserialize)]
struct OldTrack {
    record: Record,
    recent: Vec<SavedTested>,
    reliable_since: Option<Date>,
}

/// The profiles and the entries are in the same order.
#[derive(Deserialize)]
struct OldRace {
    family: OldFamily,
    field: OldField,
}

#[derive(Deserialize)]
struct OldFamily {
    profiles: Vec<SavedProfile>,
}

#[derive(Deserialize)]
struct OldField {
    entries: Vec<OldEntry>,
}

#[derive(Deserialize)]
struct OldEntry {
    hypothesis: u16,
    recent: Record,
}

impl OldMeter {
    /// The meter of today. It has no past fortnights, so its bound is modest until it has had some.
    pub(super) fn migrate(self, settings: Settings) -> Result<Meter, Error> {
        let Self { closed, open } = self;
        let track = Track {
            record: closed.track.record,
            recent: closed.track.recent.restore()?,
            reliable_since: closed.track.reliable_since,
            ..Track::default()
        };
        // Only the latest days have their number of readings on record. The others get the mean.
        let usual = (closed.readings as f64 / closed.days as f64).round() as u32;
        let day = |old: OldDay| {
            let mut day = Day::new(old.date, old.minutes, old.loads, Vec::new());
            let tested = track.recent.iter().find(|tested| tested.date == old.date);
            day.readings = tested.map_or(usual, |tested| tested.readings);
            // Loads that are five minutes apart may each be the median of several readings.
            if day.step == 5.0 {
                day.step /= (day.readings as f32 / day.columns().1.len() as f32).max(1.0);
            }
            (day.departure, day.unusual) = (old.departure.restore()?, old.unusual);
            Ok::<_, Error>(day)
        };
        let rival = |(entry, profile): (OldEntry, SavedProfile)| {
            Ok(Rival {
                half_life: entry.hypothesis,
                profile: profile.restore()?,
                misses: entry.recent.errors(),
            })
        };
        let OldRace { family, field } = closed.race;
        let rivals = field.entries.into_iter().zip(family.profiles);
        let learner = Learner {
            window: closed.window.into_iter().map(day).try_collect()?,
            rivals: rivals.map(rival).collect::<Result<_, Error>>()?,
            days_since_fit: closed.days_since_fit,
            track,
            watch: closed.watch.restore()?,
            first_day: closed.first_day,
            days: closed.days,
            readings: closed.readings,
            ..Learner::default()
        };
        let point = |(minute, load)| Point {
            minute,
            load,
            temperature: f32::NAN,
            holiday: false,
        };
        let open = open.into_iter().map(|day| OpenDay {
            date: day.date,
            points: day.readings.into_iter().map(point).collect(),
        });
        let state = State {
            closed_through: learner.window.last().map(|day| day.date),
            learner,
            open: open.collect(),
            ..State::default()
        };
        Meter::resume(settings, state)
    }
}
