//! What can be wrong with the input.

use std::fmt;

use super::limits::{
    MAX_DIGITS, MAX_FRACTION_DIGITS, MAX_NEXT, MAX_TERMS, MAX_TOTAL_DIGITS, MAX_UNKNOWN,
};

/// Where a token stands in a text. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line.
    pub line: usize,
    /// The item within the line.
    pub item: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, item {}", self.line, self.item)
    }
}

/// A text that is not a [`Number`](super::Number). It is held shortened, if it is long.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseNumberError {
    /// It is written in some other way.
    #[error("`{0}` is not an integer, a fraction or a decimal; write ? for an unknown term")]
    Malformed(String),
    /// It is a fraction over zero.
    #[error("`{0}` divides by zero")]
    OverZero(String),
    /// It is an integer of more than [`MAX_DIGITS`] digits.
    #[error("`{0}` has more than {MAX_DIGITS} digits, which is the limit")]
    LongInteger(String),
    /// It is a fraction or a decimal that is past [`MAX_FRACTION_DIGITS`].
    #[error(
        "`{0}` has more than {MAX_FRACTION_DIGITS} digits, which is the limit for a fraction or a decimal"
    )]
    LongFraction(String),
}

/// Terms or settings that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A token, shortened if it is long, is no term.
    #[error("{0}: {1}")]
    Term(Place, ParseNumberError),
    /// A comma may stand for a decimal point.
    #[error(
        "{0}: `{1}` may be one number or two; write decimals with a point, or put the same separator between all terms"
    )]
    DecimalComma(Place, String),
    /// There is nothing between two commas.
    #[error("{0} is empty; write ? for an unknown term")]
    Empty(Place),
    /// A comma or space may group the digits of one number.
    #[error(
        "{0}: `{1}` may be one number or two; write numbers without thousands separators or leading zeros"
    )]
    Grouped(Place, String),
    /// Terms follow a "…".
    #[error("{0}: a term follows \"...\"; write ? for each term that is left out")]
    AfterEllipsis(Place),
    /// A line does not have the layout of the first two.
    #[error("line {line}: expected {expected}, as on the lines before")]
    Layout {
        /// The line, from 1.
        line: usize,
        /// What it should hold.
        expected: String,
    },
    /// A term has more than [`MAX_DIGITS`] digits.
    #[error("term {0} has more than {MAX_DIGITS} digits, which is the limit")]
    TooManyDigits(usize),
    /// A sequence is past [`MAX_TERMS`] or [`MAX_TOTAL_DIGITS`].
    #[error(
        "a sequence may have {MAX_TERMS} terms and {MAX_TOTAL_DIGITS} digits in all; give its first terms only"
    )]
    TooLong,
    /// More than [`MAX_UNKNOWN`] terms are unknown.
    #[error("a sequence may have at most {MAX_UNKNOWN} unknown terms")]
    TooManyUnknown,
    /// The input holds no term.
    #[error("there are no terms")]
    NoTerms,
    /// More than [`MAX_NEXT`] further terms were asked for.
    #[error("at most {MAX_NEXT} next terms can be given")]
    TooManyNext,
    /// The reliability to stop at is 0 or 1.
    #[error("the reliability to stop at must be above 0 and below 1")]
    Reliability,
}
