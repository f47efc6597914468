//! What the search must get right, whatever its tuning.

mod cards;
mod directions;
mod gaussian;
mod models;
mod sums;
mod tables;
