#![doc = include_str!("../README.md")]

pub mod figures;
#[cfg(feature = "logic")]
pub mod logic;
#[cfg(any(feature = "logic", feature = "power"))]
mod nines;
#[cfg(feature = "power")]
pub mod power;
pub mod remedy;
#[cfg(feature = "sequence")]
pub mod sequence;
pub mod wording;
