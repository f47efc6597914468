//! Load profiles in a file. Version 1 has the same fields, less those that have a default.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use weigh::power::{
    Basis, Curve, DayType, Error, Knot, Profile, Profiles, Side, Term, Weekday, document,
};
use weigh::wording::Document;

use super::mirror::{Mirror, mirror};
use crate::saved::envelope::{Kind, save};

/// How the table that profiles were learned from was read, and so how later ones are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Habits {
    /// The column that named the meters, if there was one.
    pub meter_column: Option<String>,
    /// The column of temperatures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temperature_column: Option<String>,
    /// The column that marked holidays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holiday_column: Option<String>,
    /// The zone whose wall clock the times were turned into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
}

/// The content of a [`Kind::Profile`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "File", try_from = "File")]
pub struct SavedProfiles {
    /// The profile of each meter.
    pub profiles: Profiles,
    /// How their table was read.
    pub habits: Habits,
}

impl SavedProfiles {
    /// Their curves, for people.
    pub fn document(&self) -> Document {
        document::profiles(&self.profiles, self.habits.holiday_column.is_some())
    }

    /// Saves them at `path`, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        save(path, Kind::Profile, self)
    }
}

#[derive(Serialize, Deserialize)]
struct File {
    #[serde(flatten)]
    habits: Habits,
    meters: BTreeMap<String, SavedProfile>,
}

impl From<SavedProfiles> for File {
    fn from(SavedProfiles { profiles, habits }: SavedProfiles) -> Self {
        let saved = |(name, profile)| (name, Mirror::of(&profile));
        let meters = profiles.meters.into_iter().map(saved).collect();
        Self { habits, meters }
    }
}

impl TryFrom<File> for SavedProfiles {
    type Error = Error;

    fn try_from(File { habits, meters }: File) -> Result<Self, Error> {
        let mut profiles = Profiles::default();
        for (name, profile) in meters {
            profiles.meters.insert(name, profile.restore()?);
        }
        Ok(Self { profiles, habits })
    }
}

mirror!(struct SavedKnot for Knot { minute: u16, load: f64 });
mirror!(enum SavedSide for Side { Below, Above });
mirror!(struct SavedTerm for Term { side: SavedSide, balance: f32, per_degree: Vec<SavedKnot> });
mirror!(struct SavedDayType for DayType {
    days: Vec<Weekday>,
    curve: Vec<SavedKnot>,
    #[serde(default)]
    weather: Vec<SavedTerm>,
    daily_total: Option<f64>,
});

impl Mirror<Curve> for Vec<SavedKnot> {
    fn of(curve: &Curve) -> Self {
        curve.knots().iter().map(Mirror::of).collect()
    }

    fn restore(self) -> Result<Curve, Error> {
        Curve::new(Mirror::<Vec<Knot>>::restore(self)?)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedProfile {
    tolerance: f64,
    day_types: Vec<SavedDayType>,
    describes: Option<(Date, Date)>,
    holidays_like: Option<Weekday>,
    #[serde(default)]
    usual_temperatures: Vec<f32>,
    temperatures_seen: Option<(f32, f32)>,
}

impl Mirror<Profile> for SavedProfile {
    fn of(profile: &Profile) -> Self {
        let basis = profile.basis();
        Self {
            tolerance: profile.tolerance().get(),
            day_types: profile.day_types().iter().map(Mirror::of).collect(),
            describes: basis.describes,
            holidays_like: basis.holidays_like,
            usual_temperatures: basis.usual_temperatures.clone(),
            temperatures_seen: basis.temperatures_seen,
        }
    }

    fn restore(self) -> Result<Profile, Error> {
        let basis = Basis {
            describes: self.describes,
            holidays_like: self.holidays_like,
            usual_temperatures: self.usual_temperatures,
            temperatures_seen: self.temperatures_seen,
        };
        Profile::new(self.tolerance.restore()?, self.day_types.restore()?, basis)
    }
}
