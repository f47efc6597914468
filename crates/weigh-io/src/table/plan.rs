//! How each column is to be read, and what has been read of it.

use weigh::logic::{Categories, Values};

use crate::cell::Dictionary;
use crate::{DateOrder, Decimal};

/// How to read a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Plan {
    Skip,
    /// As numbers with this mark, or with none. Any other cell spoils the column.
    Numbers(Option<Decimal>),
    /// As timestamps in this order, which are mostly too many to be kept as texts. Any other cell
    /// spoils the column.
    Moments(Option<DateOrder>),
    Texts,
}

/// The cells of a column so far.
pub(super) enum Gathered {
    /// The column is skipped, or is spoiled and has to be read again as texts.
    Nothing,
    Numbers(Vec<f64>),
    Texts(Dictionary),
}

impl Gathered {
    pub fn new(plan: &Plan) -> Self {
        match plan {
            Plan::Skip => Self::Nothing,
            Plan::Numbers(_) | Plan::Moments(_) => Self::Numbers(Vec::new()),
            Plan::Texts => Self::Texts(Dictionary::default()),
        }
    }

    /// Adds the cells of some more rows. Without any, the column is spoiled.
    pub fn append(&mut self, more: &Option<Values>) {
        match (&mut *self, more) {
            (Self::Numbers(numbers), Some(Values::Numeric(more))) => numbers.extend(more),
            (Self::Texts(texts), Some(Values::Categorical(Categories { levels, codes }))) => {
                let renamed: Vec<u32> = levels.iter().map(|level| texts.code(level)).collect();
                texts
                    .codes
                    .extend(codes.iter().map(|&code| renamed[code as usize]));
            }
            _ => *self = Self::Nothing,
        }
    }

    /// The numbers of its first `rows`, or their texts as typed, of which the empty one is a level too.
    pub fn into_values(self, rows: usize) -> Option<Values> {
        match self {
            Self::Nothing => None,
            Self::Numbers(mut numbers) => {
                numbers.truncate(rows);
                Some(Values::Numeric(numbers))
            }
            Self::Texts(mut texts) => {
                texts.codes.truncate(rows);
                Some(Values::Categorical(texts.into_categories()))
            }
        }
    }
}
