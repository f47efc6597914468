//! Tables of meter readings, and the states of fleets.

mod exports;
mod states;
mod tables;
