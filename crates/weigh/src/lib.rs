#![doc = include_str!("../README.md")]

#[cfg(feature = "logic")]
pub use domains::logic;
#[cfg(feature = "power")]
pub use domains::power;
#[cfg(feature = "sequence")]
pub use domains::sequence;
pub use domains::{figures, remedy, wording};
pub use {evidence_math, learner_schema, mdl_select};

/// The names that most programs need. Each domain has its own `Settings`, so those are left out.
pub mod prelude {
    #[cfg(feature = "logic")]
    pub use domains::logic::{
        Categories, Cell, Column, Dataset, Fit, Model, Split, Table, Values,
        learn::{Labels, learn},
        stream::Stream,
    };
    #[cfg(feature = "power")]
    pub use domains::power::{Fleet, Meter, Profile, Reading};
    #[cfg(feature = "sequence")]
    pub use domains::sequence::{Terms, explain};
    pub use evidence_math::{Bits, Probability, Record, Risk};
    pub use learner_schema::{Family, Race, Rules};
}
