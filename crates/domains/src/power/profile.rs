//! What is learned: a curve for each type of day.

use std::collections::BTreeMap;

use itertools::Itertools;
use jiff::civil::{Date, DateTime};
use serde::Serialize;

use super::curve::{Curve, Knot, rounded};
use super::day::{Day, HOURS};
use super::error::Error;
use super::reading::{Conditions, Reading, minute_of_day};
use super::term::{Term, added};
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

impl Basis {
    /// The day of the week that a date counts as.
    pub(super) fn weekday(&self, date: Date, holiday: bool) -> Weekday {
        let instead = self.holidays_like.filter(|_| holiday);
        instead.unwrap_or_else(|| Weekday::of(date))
    }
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
        let days = day_types.iter().flat_map(|kind| &kind.days).sorted();
        let divided = days.eq(&Weekday::ALL) && day_types.iter().all(|kind| !kind.days.is_empty());
        let otherwise = "each day of the week must be in exactly one day type";
        Error::unless(divided, otherwise)?;
        let terms = day_types.iter().flat_map(|kind| &kind.weather);
        let (balances, usual) = (terms.map(|term| &term.balance), &basis.usual_temperatures);
        let hours = balances.clone().next().map_or(0, |_| HOURS);
        let is_possible = |degrees| Reading::TEMPERATURES.contains(degrees);
        Error::unless(
            usual.len() == hours && balances.chain(usual).all(is_possible),
            "terms for the weather need possible temperatures, and a usual one for each hour",
        )?;
        let (least, most) = Reading::TEMPERATURES.into_inner();
        Error::unless(
            (basis.temperatures_seen)
                .is_none_or(|(low, high)| [least, low, high, most].is_sorted()),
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
        self.all_knots().count()
    }

    pub(super) fn all_knots(&self) -> impl Iterator<Item = &Knot> {
        self.day_types.iter().flat_map(|kind| kind.curve.knots())
    }

    /// The type of a day of the week.
    pub fn type_of(&self, day: Weekday) -> &DayType {
        let kind = self.day_types.iter().find(|kind| kind.days.contains(&day));
        kind.expect("the day types divide the week")
    }

    /// The type of day that a remembered one counts as.
    pub(super) fn type_on(&self, day: &Day) -> &DayType {
        self.type_of(self.basis.weekday(day.date, day.holiday))
    }

    /// The load on a day of this `kind`, for minutes that never fall, each with its temperature or NaN.
    pub(super) fn sweep(&self, kind: &DayType) -> impl FnMut(f64, f32) -> f64 {
        let (mut curve, usual) = (kind.curve.sweep(), &self.basis.usual_temperatures);
        move |minute, temperature| added(&kind.weather, minute, temperature, usual) + curve(minute)
    }

    /// The [`points`](Day::points) of a day, less what its weather added to them.
    pub(super) fn in_mild_weather(&self, day: &Day) -> impl Iterator<Item = (f64, f64)> {
        let weather = day.weather(&self.type_on(day).weather, &self.basis.usual_temperatures);
        (day.points().zip(weather)).map(|((minute, load), added)| (minute, load - added))
    }

    /// The [`forecast`](Self::forecast) for a day that is no holiday, in the usual weather.
    pub fn predict(&self, time: DateTime) -> Forecast {
        self.forecast(time, Conditions::default())
    }

    /// The load and its band at a time on the meter's wall clock, to seven significant digits.
    pub fn forecast(&self, time: DateTime, conditions: Conditions) -> Forecast {
        let kind = self.type_of(self.basis.weekday(time.date(), conditions.holiday));
        let temperature = conditions.temperature.unwrap_or(f32::NAN);
        let prediction = self.sweep(kind)(minute_of_day(time.time()), temperature);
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
        self.meters.values().exactly_one().ok()
    }
}
