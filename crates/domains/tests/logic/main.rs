//! Rules from tables and streams, on generated rows whose concepts are known.
#![cfg(feature = "logic")]

mod amounts;
mod checks;
mod counts;
mod coverage;
mod design_effects;
mod directions;
mod learning;
mod panels;
mod partitions;
mod rows;
mod shapes;
mod streams;
mod trends;
mod units;
mod words;
