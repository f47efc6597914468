//! One reading of a meter.

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};

use super::error::Error;
use crate::nines::is_nines;

/// What a load depends on, beside the time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// The outdoor temperature, if it is known. Any unit will do that stays the same.
    pub temperature: Option<f32>,
    /// Whether the day is a holiday.
    pub holiday: bool,
}

impl Conditions {
    /// Takes a code such as -999 for an unknown temperature, and refuses any other impossible one.
    pub fn new(temperature: Option<f64>, holiday: bool) -> Result<Self, Error> {
        let is_air = |degrees: &f64| Reading::TEMPERATURES.contains(&(*degrees as f32));
        if let Some(degrees) = temperature.filter(|it| !is_air(it) && !is_nines(*it)) {
            return Err(Error::Temperature(degrees));
        }
        let temperature = temperature.filter(is_air).map(|it| it as f32);
        Ok(Self {
            temperature,
            holiday,
        })
    }
}

/// A load at a time on the meter's wall clock.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    time: DateTime,
    load: f64,
    /// NaN stands for an unknown one, which keeps a reading within 32 bytes.
    pub(super) temperature: f32,
    pub(super) holiday: bool,
}

impl Reading {
    /// The greatest size of a load, in any unit.
    pub const MAX_LOAD: f64 = 1e18;
    /// The temperatures that outdoor air can have, in degrees Celsius, Fahrenheit or kelvins.
    pub const TEMPERATURES: RangeInclusive<f32> = -90.0..=340.0;
    /// For how long a temperature stands in for those that are missing after it.
    pub const TEMPERATURE_LASTS: SignedDuration = SignedDuration::from_hours(3);

    /// A reading. The load may be zero, or negative for export.
    pub fn new(time: DateTime, load: f64) -> Result<Self, Error> {
        // Adding zero turns -0 into 0.
        let load = load + 0.0;
        let fits = load.abs() <= Self::MAX_LOAD;
        let reading = Self {
            time,
            load,
            temperature: f32::NAN,
            holiday: false,
        };
        fits.then_some(reading).ok_or(Error::Load(load))
    }

    /// The same reading, taken under these conditions. An impossible temperature counts as unknown.
    pub fn under(mut self, conditions: Conditions) -> Self {
        let possible = (conditions.temperature).filter(|it| Self::TEMPERATURES.contains(it));
        (self.temperature, self.holiday) = (possible.unwrap_or(f32::NAN), conditions.holiday);
        self
    }

    /// When it was taken.
    pub fn time(self) -> DateTime {
        self.time
    }

    /// What was measured.
    pub fn load(self) -> f64 {
        self.load
    }
}

/// The minutes since midnight, with their fraction.
pub fn minute_of_day(time: Time) -> f64 {
    let whole = i32::from(time.hour()) * 60 + i32::from(time.minute());
    let nanoseconds = f64::from(time.second()) * 1e9 + f64::from(time.subsec_nanosecond());
    f64::from(whole) + nanoseconds / 60e9
}

/// Whether a load and a temperature, which is NaN if it is unknown, can have been read.
pub(super) fn is_possible(load: f64, temperature: f32) -> bool {
    // A remembered load has been rounded to an `f32`.
    (load.abs() as f32) <= Reading::MAX_LOAD as f32
        && (temperature.is_nan() || Reading::TEMPERATURES.contains(&temperature))
}
