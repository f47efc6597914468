//! What can go wrong.

use crate::Id;

/// Why a race or a comparison refused its input. It is left as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("{name} is {value}, but must be {range}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// What it was.
        value: f64,
        /// What it may be.
        range: &'static str,
    },
    /// An example's length is negative, too large or not a number.
    #[error("an example has length {0}, but a length must be from 0 to 1e12")]
    Length(f64),
    /// A divergence broke 0 ≤ xΔy ≤ |x|.
    #[error("hypothesis {id} diverges by {divergence} from an example of length {length}")]
    Divergence {
        /// The hypothesis.
        id: Id,
        /// xΔy.
        divergence: f64,
        /// |x|.
        length: f64,
    },
    /// Two predictors in a comparison have one name.
    #[error("two predictors are both called {0:?}")]
    SameName(String),
    /// A row does not have one place for each predictor.
    #[error("a row has {found} predictions, but there are {expected} predictors")]
    RowLength {
        /// The places in the row.
        found: usize,
        /// The number of predictors.
        expected: usize,
    },
    /// A value is not one that the comparison's measure can have.
    #[error("{name:?} has the value {value}, which is outside the range of its measure")]
    Value {
        /// The predictor.
        name: String,
        /// The value.
        value: f64,
    },
    /// A saved state contradicts itself.
    #[error("the saved state is damaged: {0}")]
    Damaged(&'static str),
}

impl Error {
    /// `Ok` if the setting `holds`.
    pub(crate) fn check(
        holds: bool,
        name: &'static str,
        value: f64,
        range: &'static str,
    ) -> Result<(), Self> {
        let error = Self::Setting { name, value, range };
        holds.then_some(()).ok_or(error)
    }

    /// `Ok` if a saved state's invariant `holds`.
    pub(crate) fn intact(holds: bool, otherwise: &'static str) -> Result<(), Self> {
        holds.then_some(()).ok_or(Self::Damaged(otherwise))
    }
}
