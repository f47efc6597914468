//! What the search must get right, whatever its tuning.

mod gaussian;
mod models;
mod sums;
mod tables;
