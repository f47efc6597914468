//! A currency or a unit that the numbers of a column share.

use std::borrow::Cow;
use std::fmt;

use foldhash::HashSet;

use super::number::{CURRENCIES, GROUP_MARKS, MINUSES, Reading, before_minus};
use crate::tuning::{LEAST_JOINED_NUMBERS, LEAST_NUMBERS};

/// Currencies that are written before the number and have no sign of their own.
const CURRENCY_WORDS: [&str; 12] = [
    "chf", "eur", "gbp", "usd", "fr", "fr.", "kr", "kr.", "rm", "rp", "rs", "rs.",
];
/// After these, a bare number in the same column would be on another scale.
const MULTIPLES: [&str; 6] = ["k", "m", "b", "bn", "mn", "million"];

/// What stands before and after each number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Affix {
    prefix: String,
    suffix: String,
}

/// A cell, cut around its number.
struct Parts<'a> {
    prefix: &'a str,
    negative: bool,
    digits: &'a str,
    suffix: &'a str,
    /// Whether a letter follows the last digit at once.
    joined: bool,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let (head, rest) = text.split_at(text.find(is_digit)?);
        let point = (head.strip_suffix('.')).filter(|head| !head.ends_with(char::is_alphabetic));
        let head = point.unwrap_or(head);
        let ends_number = |&(at, letter): &(usize, char)| {
            let is_mark = matches!(letter, '.' | ',') || GROUP_MARKS.contains(&letter);
            !(is_digit(letter) || is_mark && rest[at + letter.len_utf8()..].starts_with(is_digit))
        };
        let end = rest.char_indices().find(ends_number);
        let tail = &rest[end.map_or(rest.len(), |(at, _)| at)..];
        // A minus may follow the number or its unit, but the hyphen of `5-year` is none.
        let after_minus =
            (tail.strip_prefix(MINUSES)).filter(|it| it.starts_with(char::is_whitespace));
        let unsigned = after_minus.or_else(|| before_minus(tail));
        let is_sign = |letter: char| letter == '+' || MINUSES.contains(&letter);
        let parts = Self {
            prefix: head.trim_matches(|letter: char| letter.is_whitespace() || is_sign(letter)),
            negative: head.contains(MINUSES) || unsigned.is_some(),
            digits: &text[head.len()..text.len() - tail.len()],
            suffix: unsigned.unwrap_or(tail).trim(),
            joined: tail.starts_with(|letter: char| letter.is_ascii_alphabetic()),
        };
        let is_affixed = !(parts.prefix.is_empty() && parts.suffix.is_empty());
        (is_affixed && is_currency(parts.prefix, head.ends_with(' ')) && is_unit(parts.suffix))
            .then_some(parts)
    }

    fn has(&self, prefix: &str, suffix: &str) -> bool {
        self.prefix == prefix && is_same_unit(self.suffix, suffix)
    }
}

/// Whether two units differ at most in case and by a plural. `ms` is no plural of `m`.
pub(crate) fn is_same_unit(one: &str, other: &str) -> bool {
    let singular = |unit: &str| {
        let stem = unit.strip_suffix('s').filter(|stem| stem.len() > 1);
        stem.unwrap_or(unit).to_lowercase()
    };
    one == other || singular(one) == singular(other)
}

/// Whether `text` is so plainly a number with a unit that no other cells are needed to show it:
/// `76 kg` is, and `4G` and `3 bedrooms` are not.
pub(super) fn is_measure(text: &str) -> bool {
    let is_symbol = |unit: &str| unit.chars().count() <= 3 && !unit.starts_with(MINUSES);
    Parts::of(text).is_some_and(|parts| !parts.joined && is_symbol(parts.suffix))
}

/// Letters before a number mostly make it a name, such as `P12` or `store 7`. A few characters
/// beyond ASCII are a sign, whichever encoding they were decoded with.
fn is_currency(prefix: &str, spaced: bool) -> bool {
    let is_sign = |letter: char| !letter.is_ascii() && !"≤≥±‐‑‒—－△▲".contains(letter);
    let is_code = prefix.len() == 3 && prefix.bytes().all(|byte| byte.is_ascii_uppercase());
    prefix.chars().count() <= 3 && (prefix.chars().all(is_sign) || prefix.ends_with(CURRENCIES))
        || spaced && is_code
        || (CURRENCY_WORDS.iter()).any(|word| word.eq_ignore_ascii_case(prefix))
}

fn is_unit(suffix: &str) -> bool {
    let base = (suffix.strip_suffix(['2', '3'])).filter(|base| base.ends_with(char::is_alphabetic));
    let is_foreign = |letter: char| letter.is_ascii_digit() || "+<>".contains(letter);
    // Credit and debit are an accountant's signs.
    let is_sign = matches!(suffix, "CR" | "DR");
    suffix.len() <= 20 && !is_sign && !base.unwrap_or(suffix).contains(is_foreign)
}

impl Affix {
    /// The affix of most of these cells, each given with its count. Where the column is known to
    /// hold numbers, one cell is `enough`.
    pub fn shared<'a>(
        cells: impl Iterator<Item = (&'a str, usize)> + Clone,
        enough: bool,
    ) -> Option<Self> {
        // A majority, if there is one, is what is left when unlike cells cancel out (Boyer–Moore).
        let (mut leader, mut lead, mut all) = (None::<Parts>, 0, 0);
        for (text, count) in cells.clone() {
            all += count;
            let Some(parts) = Parts::of(text) else {
                continue;
            };
            match &leader {
                Some(first) if parts.has(first.prefix, first.suffix) => lead += count,
                Some(_) if lead >= count => lead -= count,
                _ => (leader, lead) = (Some(parts), count - lead),
            }
        }
        let leader = leader?;
        let (mut numbers, mut sharing) = (HashSet::default(), 0);
        for (text, count) in cells {
            let parts = Parts::of(text).filter(|parts| parts.has(leader.prefix, leader.suffix));
            if let Some(parts) = parts.filter(|_| Reading::of(text) == Reading::Word) {
                sharing += count;
                if numbers.len() < LEAST_JOINED_NUMBERS {
                    numbers.insert(parts.digits);
                }
            }
        }
        let least = match leader.joined {
            _ if enough => 1,
            true => LEAST_JOINED_NUMBERS,
            false => LEAST_NUMBERS,
        };
        (2 * sharing >= all && numbers.len() >= least).then(|| Self {
            prefix: leader.prefix.into(),
            suffix: leader.suffix.into(),
        })
    }

    /// The cell without this affix. One that is no number in this unit stays no number.
    pub fn strip<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match Parts::of(text).filter(|parts| parts.has(&self.prefix, &self.suffix)) {
            Some(parts) if parts.negative => format!("-{}", parts.digits).into(),
            Some(parts) => parts.digits.into(),
            None if text != "0" && self.is_multiple() => "".into(),
            None => text.into(),
        }
    }

    fn is_multiple(&self) -> bool {
        (MULTIPLES.iter()).any(|multiple| multiple.eq_ignore_ascii_case(&self.suffix))
    }
}

impl fmt::Display for Affix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.prefix, self.suffix).trim())
    }
}
