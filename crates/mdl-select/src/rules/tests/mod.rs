//! What the search must get right, whatever its tuning.

mod amounts;
mod cards;
mod curves;
mod directions;
mod models;
mod sums;
mod tables;
