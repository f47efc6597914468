//! A cell that outlives its table.

use serde::{Deserialize, Serialize};

use crate::logic::Cell;

/// A cell that is owned. JSON has no NaN and no infinities, so a number is kept as its bits.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(in crate::logic) enum Kept {
    Bits(u64),
    Text(String),
}

impl From<Cell<'_>> for Kept {
    fn from(cell: Cell<'_>) -> Self {
        match cell {
            Cell::Text(text) => Self::Text(text.into()),
            _ => Self::Bits(cell.number().to_bits()),
        }
    }
}

impl Kept {
    #[inline]
    pub fn cell(&self) -> Cell<'_> {
        match self {
            Self::Text(text) => Cell::Text(text),
            Self::Bits(bits) if f64::from_bits(*bits).is_nan() => Cell::Missing,
            Self::Bits(bits) => Cell::Number(f64::from_bits(*bits)),
        }
    }
}
