//! Tables, what is read from their columns, and which of their rows belong together.

pub(super) mod clock;

pub(super) mod observation;
pub(super) mod segments;
pub(super) mod statistics;
pub(super) mod table;
pub(super) mod units;
