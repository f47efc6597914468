//! Numbers as people write them.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

use crate::Decimal;

/// The digits of East Asian keyboards.
const FULL_WIDTH: RangeInclusive<char> = '０'..='９';
pub(super) const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];
pub(super) const MINUSES: [char; 3] = ['-', '−', '–'];
pub(super) const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
pub(super) const POWERS_OF_TEN: [f64; 16] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
];

/// From here on, different whole numbers can have the same `f64`.
const EXACT_BELOW: f64 = (1_u64 << 53) as f64;

impl Decimal {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }

    fn mark(self) -> u8 {
        match self {
            Self::Point => b'.',
            Self::Comma => b',',
        }
    }
}

/// The number, perhaps infinite, that `text` spells with this decimal mark.
#[inline]
pub(crate) fn parse(text: &str, decimal: Decimal) -> Option<f64> {
    short(text.as_bytes(), decimal).or_else(|| any(text, decimal))
}

/// Whether `text` is all digits with a leading zero, as a code is and a quantity is not.
#[inline]
pub(crate) fn is_code(text: impl AsRef<[u8]>) -> bool {
    matches!(text.as_ref(), [b'0', b'0'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit))
}

/// Whether `text`, which spells this `number`, is a whole number that an `f64` may not hold.
#[inline]
pub(crate) fn is_huge(text: &str, number: f64) -> bool {
    let is_digits = || (text.trim_start_matches('-').bytes()).all(|byte| byte.is_ascii_digit());
    number.abs() >= EXACT_BELOW && is_digits()
}

/// The number that was meant by one that has passed through a 32-bit float: 0.3 for
/// 0.30000001192092896. So a value stays on its side of a threshold, whichever width it arrives in.
#[inline(always)]
pub(crate) fn meant(number: f64) -> f64 {
    let single = number as f32;
    // Below 2²⁴ a cast tells whole numbers, and is quicker than `fract`.
    let is_fraction = single.abs() < 16_777_216.0 && single as i32 as f32 != single;
    match f64::from(single) == number && is_fraction {
        true => shortened(single),
        false => number,
    }
}

/// The decimal of at most seven digits that rounds to `single`, or else `single` as it is.
fn shortened(single: f32) -> f64 {
    let number = f64::from(single);
    let digits_before_point = number.abs().log10().floor() as i32 + 1;
    let rounded =
        |digits: i32| match POWERS_OF_TEN.get((digits - digits_before_point).max(0) as usize) {
            Some(scale) => (number * scale).round_ties_even() / scale,
            None => format!("{number:.*e}", digits as usize - 1)
                .parse()
                .unwrap_or(number),
        };
    let mut decimals = [6, 7].into_iter().map(rounded);
    (decimals.find(|&decimal| decimal as f32 == single)).unwrap_or(number)
}

/// Up to 15 digits with an optional minus and mark. Those digits and a power of ten are both exact
/// in an `f64`, so their quotient is correctly rounded (Clinger's fast path).
#[inline(always)]
pub(crate) fn short(text: &[u8], decimal: Decimal) -> Option<f64> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    if digits.len() >= POWERS_OF_TEN.len() || !digits.last()?.is_ascii_digit() {
        return None;
    }
    let (mut whole, mut decimals) = (0, 0);
    for (index, &byte) in digits.iter().enumerate() {
        if byte.is_ascii_digit() {
            whole = whole * 10 + i64::from(byte - b'0');
        } else if byte == decimal.mark() && decimals == 0 {
            decimals = digits.len() - 1 - index;
        } else {
            return None;
        }
    }
    let sign = if digits.len() < text.len() { -1 } else { 1 };
    Some((sign * whole) as f64 / POWERS_OF_TEN[decimals])
}

fn any(text: &str, decimal: Decimal) -> Option<f64> {
    let exact = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    if text.contains(|c| FULL_WIDTH.contains(&c)) {
        return any(&text.nfkc().collect::<String>(), decimal);
    } else if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return infinity(text);
    }
    if decimal == Decimal::Point
        && let Some(number) = exact(text)
    {
        return Some(number);
    }
    let (negative, digits) = unsigned(text);
    let (whole, fraction) = match digits.split_once(char::from(decimal.mark())) {
        Some(parts) => parts,
        None => digits.split_at(digits.find(['e', 'E']).unwrap_or(digits.len())),
    };
    let is_mark = |c: char| c == char::from(decimal.other().mark()) || GROUP_MARKS.contains(&c);
    if !is_grouped(whole.split(is_mark)) {
        return None;
    }
    let size = exact(&format!("{}.{fraction}", whole.replace(is_mark, "")))?;
    Some(if negative { -size } else { size })
}

fn infinity(text: &str) -> Option<f64> {
    let size = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let spells = |word: &&str| word.eq_ignore_ascii_case(size);
    let is_negative = text.starts_with(['-', '−']);
    let sign = if is_negative { -1.0 } else { 1.0 };
    (["inf", "infinity", "∞"].iter().any(spells)).then_some(sign * f64::INFINITY)
}

/// Takes off a sign, an accountant's brackets, and a sign for a currency or for percent.
fn unsigned(text: &str) -> (bool, &str) {
    fn bare(text: &str) -> &str {
        let text = text.trim_end_matches('%');
        text.trim_matches(|c: char| CURRENCIES.contains(&c) || c.is_whitespace())
    }
    let is_digit = |c: char| c.is_ascii_digit();
    if text.starts_with(is_digit) && text.ends_with(is_digit) {
        return (false, text);
    }
    let text = bare(text);
    let bracketed = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let leading = text.strip_prefix(MINUSES);
    match leading.or(bracketed).or_else(|| before_minus(text)) {
        Some(rest) => (true, bare(rest)),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// What stands before a trailing minus, as in `637.00-`. The dash of the price `12.-` is no minus.
pub(super) fn before_minus(text: &str) -> Option<&str> {
    (text.strip_suffix(MINUSES))
        .filter(|rest| !rest.ends_with(['.', ',']) && !rest.ends_with(MINUSES))
}

/// The sign for a currency or for percent that a number is written with.
#[inline]
pub(crate) fn symbol(text: &str) -> Option<char> {
    if let [b'0'..=b'9', .., b'0'..=b'9'] | [b'-', b'0'..=b'9', .., b'0'..=b'9'] = text.as_bytes() {
        return None;
    }
    (text.chars()).find(|&letter| letter == '%' || CURRENCIES.contains(&letter))
}

/// Whether the groups are one run of digits, or thousands (with lakhs and crores before the last).
fn is_grouped<'a>(mut groups: impl DoubleEndedIterator<Item = &'a str>) -> bool {
    let digits = |group: &str, lengths: RangeInclusive<usize>| {
        lengths.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    let first = groups.next().unwrap_or_default();
    let Some(last) = groups.next_back() else {
        return digits(first, 0..=usize::MAX);
    };
    digits(first, 1..=3)
        && !first.starts_with('0')
        && digits(last, 3..=3)
        && groups.all(|group| digits(group, 2..=3))
}

/// What a cell says when the decimal mark is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    /// No number.
    Word,
    /// The same number with either mark, as `12` is.
    Plain(f64),
    /// A number with this mark only, as `0.5` is.
    Only(Decimal, f64),
    /// Two different numbers, as `1,234` is. The mark is the one that it contains.
    Either(Decimal),
}

impl Reading {
    pub fn of(text: &str) -> Self {
        // Most cells are short, and need not be parsed again.
        if let Some(number) = short(text.as_bytes(), Decimal::Point) {
            let digits = text.trim_start_matches('-').as_bytes();
            return match digits.iter().position(|&byte| byte == b'.') {
                None => Self::Plain(number),
                Some(at @ 1..=3) if digits.len() == at + 4 && digits[0] != b'0' => {
                    Self::Either(Decimal::Point)
                }
                Some(_) => Self::Only(Decimal::Point, number),
            };
        }
        Self::by_both_marks(text)
    }

    fn by_both_marks(text: &str) -> Self {
        match (parse(text, Decimal::Point), parse(text, Decimal::Comma)) {
            (None, None) => Self::Word,
            (Some(number), None) => Self::Only(Decimal::Point, number),
            (None, Some(number)) => Self::Only(Decimal::Comma, number),
            (Some(point), Some(comma)) if point == comma => Self::Plain(point),
            _ if text.contains('.') => Self::Either(Decimal::Point),
            _ => Self::Either(Decimal::Comma),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_number_is_read_as_it_would_be_with_both_marks() {
        let wholes = ["", "0", "7", "00", "12", "012", "123", "1234"];
        let fractions = ["", ".0", ".25", ".000", ".125", ".1250"];
        for (sign, whole) in ["", "-"].iter().flat_map(|s| wholes.map(|w| (s, w))) {
            for text in fractions.map(|fraction| format!("{sign}{whole}{fraction}")) {
                assert_eq!(Reading::of(&text), Reading::by_both_marks(&text), "{text}");
            }
        }
    }
}
