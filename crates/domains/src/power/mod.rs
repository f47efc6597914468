//! Daily load profiles: Laird's application, for real meters.
//!
//! A [`Meter`] takes [`Reading`]s in one pass and gives a [`Summary`]: a [`Profile`] with a
//! piecewise-linear [`Curve`] for each type of day, how often it hits, and whether enough days have
//! been seen. A [`Fleet`] does that for many meters at once. [`LairdCurves`] is the method as
//! published.
//!
//! ```
//! use domains::power::{Meter, Reading, Settings, Verdict, Weekday};
//! use jiff::{ToSpan, civil::date};
//!
//! let hours = date(2025, 3, 3).at(0, 0, 0, 0).series(1.hour()).take(6 * 7 * 24);
//! let office = hours.map(|time| {
//!     let open = Weekday::of(time.date()) < Weekday::Sat && (8..18).contains(&time.hour());
//!     Reading::new(time, if open { 90.0 } else { 20.0 })
//! });
//! let mut meter = Meter::new(Settings::default())?;
//! meter.extend(&mut office.collect::<Result<Vec<_>, _>>()?);
//!
//! let summary = meter.summary().expect("there were readings");
//! assert_eq!(summary.profile.day_types()[0].name(), "Mon-Fri");
//! assert_eq!(summary.profile.predict(date(2025, 4, 14).at(12, 0, 0, 0)).prediction, 90.0);
//! assert!(matches!(summary.verdict, Verdict::Reliable { .. }));
//! # Ok::<(), domains::power::Error>(())
//! ```

mod charts;
mod curve;
mod day;
mod day_types;
mod degrees;
pub mod document;
mod drift;
mod error;
mod fit;
mod fleet;
mod fortnights;
mod half_lives;
mod holidays;
mod intake;
mod laird;
mod learner;
mod limits;
mod median;
mod meter;
mod open_day;
mod outcome;
mod plot;
mod profile;
mod reading;
mod register;
mod settings;
mod shifts;
mod sketch;
mod slots;
mod store;
mod summary;
mod term;
mod tolerance;
mod total;
mod track;
mod tuning;
mod watch;
mod weekday;
pub mod words;

pub use charts::Readings;
pub use curve::{Curve, Knot, MINUTES};
pub use day::Day;
pub use error::Error;
pub use fleet::{Fleet, add_silent, learn_in, outcomes_in};
pub use intake::Intake;
pub use laird::{LairdCurves, Weighed};
pub use meter::Meter;
pub use open_day::Skipped;
pub use outcome::Outcome;
pub use profile::{Basis, DayType, Forecast, Profile, Profiles};
pub use reading::{Conditions, Reading, minute_of_day};
pub use register::Metered;
pub use settings::Settings;
pub use shifts::Hours;
pub use store::{Memory, Store};
pub use summary::Summary;
pub use term::{Side, Term};
pub use tolerance::Tolerance;
pub use track::{Tested, Verdict};
pub use watch::{Flag, Oddity};
pub use weekday::Weekday;

/// What a [`Meter`] remembers, as plain data for those who save it. [`Meter::resume`] checks it.
pub mod state {
    pub use super::day::Departure;
    pub use super::fortnights::{Fortnights, Trial};
    pub use super::half_lives::Rival;
    pub use super::holidays::Holidays;
    pub use super::learner::Learner;
    pub use super::meter::State;
    pub use super::open_day::{OpenDay, Point};
    pub use super::register::{Register, Total, Values};
    pub use super::track::Track;
    pub use super::watch::Watch;
}
