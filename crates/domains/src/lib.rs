#![doc = include_str!("../README.md")]

#[cfg(feature = "logic")]
pub mod logic;
#[cfg(feature = "power")]
pub mod power;
pub mod remedy;
#[cfg(feature = "sequence")]
pub mod sequence;
