//! What is learned: a curve for each type of day.

use std::collections::BTreeMap;

use jiff::civil::{Date, DateTime};
use serde::Serialize;

use super::curve::{Curve, rounded};
use super::day::{Day, HOURS};
use super::error::Error;
use super::reading::{Conditions, Reading, minute_of_day};
use super::term::Term;
use super::tolerance::Tolerance;
use super::tuning::EXTRAPOLATION;
use super::weekday::Weekday;

/// Days of the week that share a curve.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DayType {
    /// The days, from Monday.
    pub days: Vec<Weekday>,
    /// Their typical load, before the `weather` is added.
    pub curve: Curve,
    /// What cold and heat add to it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub weather: Vec<Term>,
    /// What the readings of such a day add up to on average, with the spikes that the curve leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub daily_total: Option<f64>,
}

impl DayType {
    /// The days in words: `Mon-Fri`, `Sat, Sun` or `every day`.
    pub fn name(&self) -> String {
        let run = |run: &[Weekday]| match run {
            [first, _, .., last] => vec![format!("{first}-{last}")],
            _ => run.iter().map(Weekday::to_string).collect(),
        };
        if self.days.len() == Weekday::ALL.len() {
            return "every day".into();
        }
        let runs = self.days.chunk_by(|&a, &b| a as u8 + 1 == b as u8);
        runs.flat_map(run).collect::<Vec<_>>().join(", ")
    }
}

/// A predicted load, and the band within which a reading is a hit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Forecast {
    /// The curve's load.
    pub prediction: f64,
    /// The band's lower edge.
    pub low: f64,
    /// The band's upper edge.
    pub high: f64,
}

/// What a profile takes for granted, and what it was made from.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Basis {
    /// The first and the last of the days that the curves describe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub describes: Option<(Date, Date)>,
    /// The day of the week whose curve a holiday has. Without one, a holiday is a day like any other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holidays_like: Option<Weekday>,
    /// The temperature that is assumed for each hour of the day where none is given. It is empty if
    /// the weather plays no part.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub usual_temperatures: Vec<f32>,
    /// The lowest and the highest temperature of those days, if the weather plays a part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temperatures_seen: Option<(f32, f32)>,
}

/// A meter's usual week. Each day of the week has one curve.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Profile {
    pub(super) tolerance: Tolerance,
    pub(super) day_types: Vec<DayType>,
    #[serde(flatten)]
    pub(super) basis: Basis,
}

impl Profile {
    /// A profile from day types that divide the week among them.
    pub fn new(tolerance: Tolerance, day_types: Vec<DayType>, basis: Basis) -> Result<Self, Error> {
        let mut days: Vec<Weekday> = day_types
            .iter()
            .flat_map(|kind| kind.days.clone())
            .collect();
        days.sort_unstable();
        let divided = days == Weekday::ALL && day_types.iter().all(|kind| !kind.days.is_empty());
        Error::unless(
            divided,
            "each day of the week must be in exactly one day type",
        )?;
        let terms = || day_types.iter().flat_map(|kind| &kind.weather);
        let hours = if terms().next().is_some() { HOURS } else { 0 };
        let mut temperatures = terms()
            .map(|term| &term.balance)
            .chain(&basis.usual_temperatures);
        Error::unless(
            basis.usual_temperatures.len() == hours
                && temperatures.all(|degrees| Reading::TEMPERATURES.contains(degrees)),
            "terms for the weather need possible temperatures, and a usual one for each hour",
        )?;
        let is_range = |(lowest, highest): (f32, f32)| {
            let (least, most) = Reading::TEMPERATURES.into_inner();
            [least, lowest, highest, most].is_sorted()
        };
        Error::unless(
            basis.temperatures_seen.is_none_or(is_range),
            "the temperatures that were seen must be possible, and the lowest first",
        )?;
        Ok(Self {
            tolerance,
            day_types,
            basis,
        })
    }

    /// What it takes for granted, and what it was made from.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// Whether the temperature changes any prediction.
    pub fn uses_weather(&self) -> bool {
        !self.basis.usual_temperatures.is_empty()
    }

    /// The lowest and the highest temperature that it has seen, if `degrees` is far beyond them.
    pub fn range_exceeded_by(&self, degrees: f32) -> Option<(f32, f32)> {
        self.basis.temperatures_seen.filter(|(lowest, highest)| {
            (lowest - degrees).max(degrees - highest) > EXTRAPOLATION * (highest - lowest)
        })
    }

    /// The half-width of the band.
    pub fn tolerance(&self) -> Tolerance {
        self.tolerance
    }

    /// The day types.
    pub fn day_types(&self) -> &[DayType] {
        &self.day_types
    }

    /// The knots of all day types together.
    pub fn knots(&self) -> usize {
        self.day_types
            .iter()
            .map(|kind| kind.curve.knots().len())
            .sum()
    }

    /// The type of a day of the week.
    pub fn type_of(&self, day: Weekday) -> &DayType {
        let kind = self.day_types.iter().find(|kind| kind.days.contains(&day));
        kind.expect("the day types divide the week")
    }

    /// The day of the week that a date counts as.
    pub fn weekday(&self, date: Date, holiday: bool) -> Weekday {
        self.basis
            .holidays_like
            .filter(|_| holiday)
            .unwrap_or_else(|| Weekday::of(date))
    }

    /// The load on such a day, for minutes that never fall, each with its temperature or NaN.
    pub(super) fn sweep(&self, day: Weekday) -> impl FnMut(f64, f32) -> f64 {
        let kind = self.type_of(day);
        let mut curve = kind.curve.sweep();
        move |minute, temperature| self.weather(&kind.weather, minute, temperature) + curve(minute)
    }

    /// What these `terms` add at a minute of the day, in its usual weather if the temperature is NaN.
    pub(super) fn weather(&self, terms: &[Term], minute: f64, temperature: f32) -> f64 {
        let usual = || self.basis.usual_temperatures[(minute as usize / 60).min(HOURS - 1)];
        let added = |term: &Term| {
            term.at(
                minute,
                if temperature.is_nan() {
                    usual()
                } else {
                    temperature
                },
            )
        };
        terms.iter().map(added).sum()
    }

    /// The [`points`](Day::points) of a day, less what its weather added to them.
    pub fn in_mild_weather(&self, day: &Day) -> impl Iterator<Item = (f64, f64)> {
        let weekday = self.weekday(day.date, day.holiday);
        let (mut whole, mut curve) = (self.sweep(weekday), self.type_of(weekday).curve.sweep());
        let mild = move |(slot, (minute, load))| {
            (
                minute,
                load - (whole(minute, day.temperature(slot)) - curve(minute)),
            )
        };
        day.points().enumerate().map(mild)
    }

    /// The [`forecast`](Self::forecast) for a day that is no holiday, in the usual weather.
    pub fn predict(&self, time: DateTime) -> Forecast {
        self.forecast(time, Conditions::default())
    }

    /// The load and its band at a time on the meter's wall clock, to seven significant digits.
    pub fn forecast(&self, time: DateTime, conditions: Conditions) -> Forecast {
        let mut load = self.sweep(self.weekday(time.date(), conditions.holiday));
        let prediction = load(
            minute_of_day(time.time()),
            conditions.temperature.unwrap_or(f32::NAN),
        );
        let (low, high) = self.tolerance.band(prediction);
        let [prediction, low, high] = [prediction, low, high].map(|load| rounded(load, 7));
        Forecast {
            prediction,
            low,
            high,
        }
    }
}

/// Profiles by the name of their meter. A lone meter has the empty name.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Profiles {
    /// Each meter's profile.
    pub meters: BTreeMap<String, Profile>,
}

impl Profiles {
    /// The profile, if there is just one.
    pub fn only(&self) -> Option<&Profile> {
        self.meters
            .values()
            .next()
            .filter(|_| self.meters.len() == 1)
    }
}
