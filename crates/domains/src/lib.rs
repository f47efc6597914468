#![doc = include_str!("../README.md")]

pub mod figures;
#[cfg(feature = "logic")]
pub mod logic;
#[cfg(feature = "power")]
pub mod power;
pub mod remedy;
#[cfg(feature = "sequence")]
pub mod sequence;
pub mod wording;
