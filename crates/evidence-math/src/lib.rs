#![doc = include_str!("../README.md")]
#![no_std]

mod anytime;
mod beta;
mod bits;
mod bound;
mod error;
mod figures;
mod interval;
mod limits;
mod mean;
mod planning;
mod posterior;
mod probability;
mod real;
mod record;
mod risk;
mod runs;
#[cfg(feature = "serde")]
mod saved;
mod tuning;

pub use bits::Bits;
pub use bound::Bound;
pub use error::Error;
pub use figures::{Figures, Outlook};
pub use interval::Interval;
pub use mean::{BoundedMean, Moments, greatest_proven};
pub use planning::trials_until;
pub use posterior::Posterior;
pub use probability::Probability;
pub use real::Real;
pub use record::Record;
pub use risk::Risk;
pub use runs::{Dispersion, Runs};
