//! The words of a free text.
//!
//! A word is a run of letters and digits, in any case. Unicode's word boundaries (UAX 29) say which
//! letters join into runs; those of scripts that are written without spaces are a word each, so that
//! a phrase can still name a stretch of them. The boundaries are asked of one character at a time.
//! Their further rules, which keep `don't` and `end.Next` whole, would hide words in hasty typing,
//! and no database could follow them.

use std::sync::LazyLock;

use foldhash::HashMap;
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

use super::columns::Categories;

/// What a character is to a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::logic) enum Role {
    /// It stands between words.
    Gap,
    /// It joins the letters beside it.
    Letter,
    /// It is a word by itself.
    Word,
}

impl Role {
    pub fn of(c: char) -> Self {
        match c {
            _ if c.is_ascii_alphanumeric() => Self::Letter,
            // Variation selectors and enclosing marks belong to emoji and other signs.
            '\0'..='\x7f' | '\u{20d0}'..='\u{20ff}' | '\u{fe00}'..='\u{fe0f}' | '\u{40000}'.. => {
                Self::Gap
            }
            _ if !c.is_alphanumeric() && !is_combining_mark(c) => Self::Gap,
            _ => {
                let mut pair = [b'a'; 5];
                let length = 1 + c.encode_utf8(&mut pair[1..]).len();
                let pair = str::from_utf8(&pair[..length]).unwrap_or_default();
                match pair.split_word_bounds().count() {
                    1 => Self::Letter,
                    _ => Self::Word,
                }
            }
        }
    }

    /// The runs of characters that have one role, each by its first, for exported code.
    pub fn runs() -> Vec<(char, Self)> {
        let mut all = Vec::from_iter(('\0'..='\u{40000}').map(|c| (c, Self::of(c))));
        all.dedup_by_key(|run| run.1);
        all
    }
}

/// The words of a text in lower case, with one space between each and the next.
pub(in crate::logic) fn words_of(text: &str) -> String {
    if text.is_ascii() {
        return ascii_words(text);
    }
    let mut words = String::with_capacity(text.len());
    let mut is_open = false;
    for c in text.nfc() {
        let role = Role::of(c);
        let goes_on = std::mem::replace(&mut is_open, role == Role::Letter) && is_open;
        if role != Role::Gap && !goes_on && !words.is_empty() {
            words.push(' ');
        }
        match c {
            _ if role == Role::Gap => {}

            'ς' => words.push('σ'),
            _ => words.extend(c.to_lowercase()),
        }
    }
    words
}

/// As [`words_of`], with no branch that the processor could mispredict.
fn ascii_words(text: &str) -> String {
    static LETTERS: LazyLock<[u8; 256]> = LazyLock::new(|| {
        let is_letter = |byte: &u8| byte.is_ascii() && Role::of((*byte).into()) == Role::Letter;
        std::array::from_fn(|byte| {
            Some(byte as u8)
                .filter(is_letter)
                .unwrap_or(b' ')
                .to_ascii_lowercase()
        })
    });
    let (mut words, mut length, mut last, letters) = (vec![0; text.len()], 0, b' ', &*LETTERS);
    for letter in text.bytes().map(|byte| letters[usize::from(byte)]) {
        words[length] = letter;
        length += usize::from((letter != b' ') | (last != b' '));
        last = letter;
    }
    words.truncate(length.saturating_sub((last == b' ').into()));
    String::from_utf8(words).expect("they are ASCII")
}

/// Each of the `words` that [`words_of`] gave, with all that is left from its start on.
pub(in crate::logic) fn each_word(words: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = words;
    std::iter::from_fn(move || {
        let (from, length) = (rest, rest.bytes().take_while(|&byte| byte != b' ').count());
        rest = rest.get(length + 1..).unwrap_or_default();
        (length > 0).then(|| (&from[..length], from))
    })
}

fn starts_with(words: &str, phrase: &str) -> bool {
    (words.strip_prefix(phrase)).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// Whether a `text` has the words of a `phrase`, one after the other.
pub(in crate::logic) fn has(text: &str, phrase: &str) -> bool {
    each_word(&words_of(text)).any(|(_, rest)| starts_with(rest, phrase))
}

/// For each of the `phrases`, the codes of the `texts` that [have](has) it, in order. A text that
/// no row has is not looked at.
pub(in crate::logic) fn find_all(texts: &Categories, phrases: &[&str]) -> Vec<Vec<u32>> {
    let mut by_first_word = HashMap::<&str, Vec<usize>>::default();
    for (place, phrase) in phrases.iter().enumerate() {
        let first = phrase.split(' ').next().unwrap_or_default();
        by_first_word.entry(first).or_default().push(place);
    }
    let mut is_used = vec![false; texts.levels.len()];
    for &code in texts
        .codes
        .iter()
        .filter(|&&code| code != Categories::MISSING)
    {
        is_used[code as usize] = true;
    }
    let find = |(text, &is_used): (&String, &bool)| {
        let mut found = Vec::new();
        for (word, rest) in each_word(&words_of(if is_used { text } else { "" })) {
            let places = by_first_word.get(word).into_iter().flatten();
            found.extend(places.filter(|&&place| starts_with(rest, phrases[place])));
        }
        found
    };
    let each = texts
        .levels
        .par_iter()
        .zip(&is_used)
        .with_min_len(super::limits::TEXTS_A_TASK);
    let mut codes = vec![Vec::new(); phrases.len()];
    for (code, found) in (0..).zip(each.map(find).collect::<Vec<Vec<usize>>>()) {
        found.into_iter().for_each(|place| codes[place].push(code));
    }
    codes.iter_mut().for_each(Vec::dedup);
    codes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_in_any_case_and_script_between_any_signs() {
        for (text, words) in [
            ("  REFUND,please!!It’s late", "refund please it s late"),
            ("Cafe\u{301} ❤\u{fe0f}ΟΔΟΣ", "café οδοσ"),
            (
                "  REFUND,please!!It's 2 late. ",
                "refund please it s 2 late",
            ),
            ("?!", ""),
            ("要退款ok", "要 退 款 ok"),
            ("हिन्दी भाषा", "हिन्दी भाषा"),
        ] {
            assert_eq!(words_of(text), words);
        }
    }

    #[test]
    fn a_phrase_is_whole_words_in_their_order() {
        let texts = ["No refund. No!", "refunds", "refund no", "no refunds"];
        let found = find_all(
            &Categories::from_texts(texts.map(Some)),
            &["refund", "no refund", "no"],
        );
        assert_eq!(found, [&[0, 2][..], &[0], &[0, 2, 3]]);
        assert_eq!(
            texts.map(|text| has(text, "no refund")),
            [true, false, false, false]
        );
    }
}
