//! Load profiles, on generated meters whose true curves are known.
#![cfg(feature = "power")]

mod curves;
mod fleets;
mod meters;
mod registers;
mod resuming;
mod totals;
mod trust;
mod watching;
mod weather;
