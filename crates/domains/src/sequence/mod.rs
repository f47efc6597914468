//! The rule of a sequence of numbers, despite typos.
//!
//! Each family of rules proposes some that fit most of the terms. Segen's criterion picks the one
//! with which the terms are shortest to write down, typos included, and it gets Laird's
//! record on the terms that fitting did not use. Both go into the chance that it goes on rightly.
//!
//! ```
//! use domains::sequence::{Settings, Terms, explain};
//!
//! let terms: Terms = "1 1 2 3 5 8 13 12 34 55 89 144".parse()?;
//! let found = explain(&terms, &Settings::default()).found.expect("there is a rule");
//! assert_eq!(found.rule, "a(n) = a(n-1) + a(n-2)");
//! assert_eq!((found.corrections[0].position, &found.corrections[0].value), (8, &21.into()));
//! assert_eq!(found.next[..2], [233.into(), 377.into()]);
//! # Ok::<(), domains::sequence::Error>(())
//! ```

mod answer;
mod chance;
mod cost;
mod error;
mod explain;
mod families;
mod fit;
mod limits;
mod line;
mod notation;
mod number;
mod pool;
mod reader;
mod rule;
mod sample;
mod surprise;
mod terms;
mod trust;
mod tuning;
mod verdict;
mod watch;
mod wording;

pub use answer::{Answer, Correction, Doubt, Explanation, Filled};
pub use error::{Error, ParseNumberError, Place};
pub use explain::{Settings, explain};
pub use limits::{
    MAX_DIGITS, MAX_FRACTION_DIGITS, MAX_NEXT, MAX_TERMS, MAX_TOTAL_DIGITS, MAX_UNKNOWN,
};
pub use num_bigint::BigInt;
pub use number::Number;
pub use reader::Reader;
pub use rule::Family;
pub use terms::Terms;
pub use watch::Watch;

/// What the example `chance_weights` needs to fit the weights of the chance.
#[doc(hidden)]
pub mod calibration {
    pub use super::chance::{Rival, Weights, chances};
    pub use super::explain::rivals;
    pub use super::tuning::CHANCE_WEIGHTS;
}
