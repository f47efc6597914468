//! The words and the codes for a missing value.

use super::number;
use crate::Decimal;

/// The cells that are missing in any column, spelt exactly so.
pub const MISSING_TEXTS: [&str; 9] = ["", "?", "null", "NULL", "NaN", "nan", "#N/A", "<NA>", "\\N"];
/// The cells that are also missing among numbers, in any case.
pub const MISSING_NUMBERS: [&str; 11] = weigh::logic::spelling::NO_NUMBERS;

/// What stands for a missing value: the user's words, or else the usual ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Missing {
    words: Option<Vec<String>>,
    /// The numbers that the user's words spell. They match by value, so `-999` is `-999.0`.
    codes: Vec<f64>,
}

impl Missing {
    pub fn new(words: Option<&[String]>) -> Self {
        let codes = words.into_iter().flatten();
        Self {
            words: words.map(<[String]>::to_vec),
            codes: (codes.filter_map(|word| number::parse(word, Decimal::Point))).collect(),
        }
    }

    /// Among categories, only what nobody would call a category.
    #[inline]
    pub fn text(&self, cell: &str) -> bool {
        match &self.words {
            Some(_) => cell.is_empty() || self.is_listed(cell),
            None => MISSING_TEXTS.contains(&cell),
        }
    }

    /// Among categories that a file lists, only its own mark and the user's words.
    pub fn nominal(&self, cell: &str) -> bool {
        matches!(cell, "" | "?") || self.is_listed(cell)
    }

    /// Among numbers, also what could be a category elsewhere.
    pub fn number(&self, cell: &str) -> bool {
        let spells = |word: &&str| word.eq_ignore_ascii_case(cell);
        self.text(cell) || self.words.is_none() && MISSING_NUMBERS.iter().any(spells)
    }

    /// Whether `cell` is the `NA` that may be a missing value or a name.
    pub fn is_na(&self, cell: &str) -> bool {
        self.words.is_none() && matches!(cell, "NA" | "N/A" | "n/a")
    }

    /// Whether the user has made `number` a code for a missing value.
    #[inline]
    pub fn is_code(&self, number: f64) -> bool {
        self.codes.contains(&number)
    }

    /// Empties the cells that hold one of the user's codes.
    pub fn clear_codes(&self, numbers: &mut [f64]) {
        for &code in &self.codes {
            let coded = numbers.iter_mut().filter(|number| **number == code);
            coded.for_each(|number| *number = f64::NAN);
        }
    }

    fn is_listed(&self, cell: &str) -> bool {
        self.words.iter().flatten().any(|word| word == cell)
            || !self.codes.is_empty() && cell.parse().is_ok_and(|number| self.is_code(number))
    }
}

/// Whether `label` is an abbreviation such as `EU`, among which `NA` would be one more.
pub fn is_abbreviation(label: &str) -> bool {
    label.len() >= 2
        && label.bytes().all(|byte| byte.is_ascii_uppercase())
        && !matches!(label, "YES" | "TRUE" | "FALSE")
}
