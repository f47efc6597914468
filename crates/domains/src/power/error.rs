//! What can go wrong.

/// Why a setting, a reading or a saved value was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tolerance is out of range.
    #[error("the tolerance is {0:?}, but must be from 0.001 to below 1 (0.1 means within 10%)")]
    Tolerance(f64),
    /// The wanted reliability is out of range.
    #[error("the wanted reliability is {0:?}, but must be above 0 and below 1")]
    Wanted(f64),
    /// A load is not a number, or is beyond [`Reading::MAX_LOAD`](super::Reading::MAX_LOAD).
    #[error("the load {0:e} is not a number between -1e18 and 1e18")]
    Load(f64),
    /// A temperature is outside [`Reading::TEMPERATURES`](super::Reading::TEMPERATURES).
    #[error("{0:?} is not a temperature of the air; correct it, or leave the cell empty")]
    Temperature(f64),
    /// A [`Store`](super::Store) could not read or write a meter.
    #[error("{0}")]
    Store(String),
    /// A source names more than [`Fleet::MAX_METERS`](super::Fleet::MAX_METERS).
    #[error("there are more than 200,000 meters; check the column of meters, or split the file")]
    TooManyMeters,
    /// A curve, a profile or a saved state contradicts itself.
    #[error("{0}")]
    Invalid(&'static str),
    /// The race refused a setting.
    #[error(transparent)]
    Race(#[from] learner_schema::Error),
}

impl Error {
    /// `Ok` if an invariant `holds`.
    pub(super) fn unless(holds: bool, otherwise: &'static str) -> Result<(), Self> {
        holds.then_some(()).ok_or(Self::Invalid(otherwise))
    }
}
