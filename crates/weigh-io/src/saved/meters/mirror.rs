//! Conversions between the learner's types and the format's, field by field.

use jiff::civil::Date;
use weigh::evidence_math::{Probability, Record, Risk};
use weigh::power::{Error, Tolerance, Weekday};

/// A type of the format that stands for the learner's type `T`.
pub(super) trait Mirror<T> {
    fn of(value: &T) -> Self;

    fn restore(self) -> Result<T, Error>;
}

macro_rules! saved_as_they_are {
    ($($plain:ty),*) => {$(
        impl Mirror<$plain> for $plain {
            fn of(value: &Self) -> Self {
                *value
            }

            fn restore(self) -> Result<Self, Error> {
                Ok(self)
            }
        }
    )*};
}

saved_as_they_are!(bool, u8, u16, u32, u64, f32, f64, [f32; 8]);
saved_as_they_are!(Date, Weekday, Probability, Record, Risk);

impl Mirror<Tolerance> for f64 {
    fn of(tolerance: &Tolerance) -> Self {
        tolerance.get()
    }

    fn restore(self) -> Result<Tolerance, Error> {
        Tolerance::new(self)
    }
}

impl<T, M: Mirror<T>> Mirror<Vec<T>> for Vec<M> {
    fn of(values: &Vec<T>) -> Self {
        values.iter().map(M::of).collect()
    }

    fn restore(self) -> Result<Vec<T>, Error> {
        self.into_iter().map(M::restore).collect()
    }
}

impl<T, M: Mirror<T>> Mirror<Option<T>> for Option<M> {
    fn of(value: &Option<T>) -> Self {
        value.as_ref().map(M::of)
    }

    fn restore(self) -> Result<Option<T>, Error> {
        self.map(M::restore).transpose()
    }
}

/// Declares a struct of the format with the fields of one of the learner's, or an enum with its
/// variants. If the learner's changes, this no longer compiles, so no format changes by accident.
/// A field after `later` is saved elsewhere, and starts from its default.
macro_rules! mirror {
    (struct $saved:ident for $live:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? } $(later $later:ident)?) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(super) struct $saved {
            $($(#[$attribute])* pub(super) $field: $kind),*
        }

        impl Mirror<$live> for $saved {
            fn of(value: &$live) -> Self {
                Self { $($field: Mirror::of(&value.$field)),* }
            }

            fn restore(self) -> std::result::Result<$live, weigh::power::Error> {
                Ok($live { $($field: self.$field.restore()?,)* $($later: Default::default())? })
            }
        }
    };
    (enum $saved:ident for $live:ident { $($variant:ident $(($field:ident: $kind:ty))?),* $(,)? }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(super) enum $saved {
            $($variant $(($kind))?),*
        }

        impl Mirror<$live> for $saved {
            fn of(value: &$live) -> Self {
                match value {
                    $($live::$variant $(($field))? => Self::$variant $((Mirror::of($field)))?),*
                }
            }

            fn restore(self) -> std::result::Result<$live, weigh::power::Error> {
                Ok(match self {
                    $(Self::$variant $(($field))? => $live::$variant $(($field.restore()?))?),*
                })
            }
        }
    };
}

pub(super) use mirror;
