//! When two texts are spellings of one value.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The words for false and those for true, in lower case.
pub const TRUTHS: [[&str; 5]; 2] = [
    ["0", "false", "f", "no", "n"],
    ["1", "true", "t", "yes", "y"],
];

/// The words that stand for no number among numbers, in lower case.
pub const NO_NUMBERS: [&str; 11] = [
    "na", "n/a", "n.a.", "nan", "none", "null", "nil", "-", "--", "–", ".",
];

/// What the spellings of one value have in common. They may differ in case, in padding and in how
/// an accent is stored, and a whole number may have leading zeros or end in `.0` or `.00`.
///
/// ```
/// use domains::logic::spelling::key;
///
/// assert_eq!(key(" Rent"), key("RENT"));
/// assert_eq!(key("02134"), key("2134.00"));
/// assert_ne!(key("1.10"), key("1.1"));
/// ```
pub fn key(text: &str) -> Cow<'_, str> {
    match cased_key(text) {
        // Sigma has two small forms, and which one a capital gets depends on its neighbours.
        text if text.contains(['Σ', 'ς']) => text.to_lowercase().replace('ς', "σ").into(),
        text if text.chars().any(char::is_uppercase) => text.to_lowercase().into(),
        text => text,
    }
}

/// As [`key`], but case counts.
pub fn cased_key(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if !text.is_ascii() {
        let spaced = |letter| if letter == '\u{a0}' { ' ' } else { letter };
        return text.nfc().map(spaced).collect();
    }
    whole(text).unwrap_or(text).into()
}

/// The whole number that `text` spells, without leading zeros or a fraction of zeros.
pub fn whole(text: &str) -> Option<&str> {
    let number = text.trim_end_matches('0').strip_suffix('.').unwrap_or(text);
    let digits = number.strip_prefix('-').unwrap_or(number);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let zeros = number.bytes().take_while(|&byte| byte == b'0').count();
    Some(&number[zeros.min(number.len() - 1)..])
}

/// The truth that `text` spells, if it is one of the [`TRUTHS`] in any spelling.
pub fn truth(text: &str) -> Option<bool> {
    let text = text.trim();
    let text = whole(text).unwrap_or(text);
    let spells = |words: &[&str; 5]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    TRUTHS.iter().position(spells).map(|truth| truth == 1)
}
