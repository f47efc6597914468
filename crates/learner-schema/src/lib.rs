#![doc = include_str!("../README.md")]

mod audit;
mod change;
pub mod compare;
mod detector;
mod entry;
mod error;
mod event;
mod family;
mod field;
mod race;
mod rules;
mod share;
mod standing;
mod trials;
mod tuning;

pub use audit::{Audit, Finding};
pub use change::Change;
pub use detector::Decline as Breach;
pub use entry::{Candidate, Entry, Id};
pub use error::Error;
pub use event::{Event, Retirement, Stop};
pub use evidence_math::{Dispersion, Interval, Probability, Record, Risk};
pub use family::Family;
pub use field::Field;
pub use race::Race;
pub use rules::{Counting, Preference, Retention, Rules, Stopping};
pub use share::Share;
pub use trials::{
    Backtest, Caution, Dependence, Estimate, FixedSample, Group, Groups, OneLook, Scale, Score,
    Series,
};
