//! What a cell means, whether it comes from a file, from Arrow or from a stream of named cells.

pub(crate) mod affix;
#[cfg(feature = "arrow")]
pub(crate) mod arrow;
pub(crate) mod census;
#[cfg(feature = "arrow")]
pub(crate) mod extension;
pub(crate) mod fit;
mod intake;
mod judge;
pub(crate) mod missing;
pub(crate) mod number;
pub(crate) mod order;
pub(crate) mod spellings;
pub(crate) mod stamp;
pub(crate) mod times;

use foldhash::HashMap;
use weigh::logic::{Categories, Kind, Meaning};

pub use intake::{Arranged, Intake, Named, Unsuited};
pub use judge::Judge;
pub use spellings::Grouping;

/// A column of texts that is being read: each different text with its code, and the code of each row.
#[derive(Default)]
pub(crate) struct Dictionary {
    known: HashMap<String, u32>,
    pub codes: Vec<u32>,
}

impl Dictionary {
    /// The code of `text`. A new text gets the next one.
    pub fn code(&mut self, text: &str) -> u32 {
        self.known.get(text).copied().unwrap_or_else(|| {
            self.known.insert(text.into(), self.known.len() as u32);
            self.known.len() as u32 - 1
        })
    }

    pub fn into_categories(self) -> Categories {
        let (mut levels, codes) = (vec![String::new(); self.known.len()], self.codes);
        for (level, code) in self.known {
            levels[code as usize] = level;
        }
        Categories { levels, codes }
    }
}

/// What the caller, a model or the file itself says that a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Declared {
    /// Numbers that are quantities.
    Amounts,
    /// Numbers by their type, which may stand for codes or for dates.
    Numbers,
    /// Numbers by their type, which a model matches to its categories by value.
    Codes,
    /// Texts by their type. They are never bare numbers, but may be dates or carry a unit.
    Strings,
    /// Categories, which people may have spelt in several ways.
    Categories,
    /// Categories whose spellings are left for a model to match.
    AsTyped,
    /// Categories that were numbers when a model learned them, however a file spells those.
    Numbered,
    /// Free text or lists, which are read for their words.
    Words,
    /// Categories from a list, in which `a`, `A` and `null` are three values.
    Nominal,
    /// Categories from a list that is in order.
    #[cfg_attr(not(feature = "arrow"), expect(dead_code))]
    Ordered,
    /// Dates, times of day or durations.
    Times(Meaning),
}

impl Declared {
    /// Whether its cells, as a row shows them, are numbers or texts.
    pub fn kind(self) -> Kind {
        match self {
            Self::Amounts | Self::Numbers | Self::Codes => Kind::Numeric,
            _ => Kind::Categorical,
        }
    }
}
