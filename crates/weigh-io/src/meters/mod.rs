//! Meter readings from any source to load profiles, and times to forecasts.
//!
//! Which columns are meant, how times become the wall clock and what a state allows are decided
//! here, for the program and for Python alike.
//!
//! ```
//! use weigh_io::{Source, meters};
//!
//! let hours = (0..48).map(|hour| format!("2025-03-0{} {}:00,5\n", 3 + hour / 24, hour % 24));
//! let file = Source::bytes("flat.csv", format!("time,kW\n{}", hours.collect::<String>()));
//! let run = meters::learn(&file, &meters::Job::default())?;
//! assert_eq!(run.profiles()?.profiles.only().map(|profile| profile.knots()), Some(1));
//! # Ok::<(), weigh_io::Error>(())
//! ```

mod columns;
mod forecasts;
mod job;
mod loads;
mod run;
mod zone;

pub use columns::Columns;
pub use forecasts::{Forecasts, Predicted};
pub use job::Job;
pub use run::{Read, Run, learn, learn_watched};
