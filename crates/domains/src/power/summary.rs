//! What is known of a meter.

use evidence_math::Probability;
use jiff::civil::Date;
use serde::Serialize;

use super::profile::Profile;
use super::register::Metered;
use super::track::{Tested, Verdict};
use super::watch::Flag;
use super::weekday::days_between;

/// A meter's profile, and how far it can be trusted.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The knots of all day types together.
    pub knots: usize,
    /// The share of readings on the [`recent_tests`](Self::recent_tests) that were hits.
    /// There is none until the second day.
    pub hit_rate: Option<Probability>,
    /// The share of hits that the next two weeks reach with confidence 1 − δ, given their weather,
    /// if they follow the present as this meter's past fortnights followed one another.
    pub reliability: Probability,
    /// The number of those past fortnights. A new one begins each week.
    pub fortnights: u32,
    /// Whether that is as much as was wanted.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Whether learning stopped on the [`last_day`](Self::last_day), as the settings asked.
    pub halted: bool,
    /// The curves.
    #[serde(flatten)]
    pub profile: Profile,
    /// The number of days after which a day counts half: the one that leads the race.
    pub half_life: u16,
    /// The first day with a reading.
    pub first_day: Date,
    /// The last day with a reading.
    pub last_day: Date,
    /// The days with a reading.
    pub days: u64,
    /// The days that were predicted before they were seen.
    pub tested_days: u64,
    /// The readings learned from.
    pub readings: u64,
    /// The remembered days that have temperatures.
    pub days_with_weather: usize,
    /// The remembered days that are holidays.
    pub holidays: usize,
    /// How the values were read, if they are a register's running total.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub register: Option<Metered>,
    /// Days far beyond all others. They are held back until more days follow them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stray_days: Vec<Date>,
    /// The latest unusual days, at most 100.
    pub unusual_days: Vec<Flag>,
    /// The latest lasting changes, at most 100. The curves know only the days since the last.
    pub changes: Vec<Flag>,
    /// The last four weeks of tested days.
    pub recent_tests: Vec<Tested>,
}

impl Summary {
    /// The days between the first and the last that have no reading.
    pub fn days_without_readings(&self) -> u64 {
        let between = days_between(self.first_day, self.last_day);
        (between.unsigned_abs() + 1).saturating_sub(self.days)
    }
}
