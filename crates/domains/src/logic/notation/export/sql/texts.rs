//! The spellings of a category in SQL.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::syntax::{Cell, DIGITS, literal, steps};
use crate::logic::Reading;
use crate::logic::spelling::{self, TRUTHS};

/// SQLite's parser allows little nesting, so no more calls than this are put inside one another.
const MOST_NESTED: usize = 4;

/// Each character outside ASCII that is another in a [key](spelling::key), with that one.
static FOLDS: LazyLock<Vec<(char, String)>> = LazyLock::new(|| {
    let has_case = |c: char| c.is_lowercase() || c.is_uppercase();
    let may_change = |&c: &char| has_case(c) || c.is_whitespace() || !is_nfc(&c.to_string());
    let fold = |c: char| (c, spelling::key(&format!("|{c}|")).replace('|', ""));
    let all = ('\u{80}'..='\u{ffff}').filter(may_change).map(fold);
    all.filter(|(c, key)| !key.chars().eq([*c])).collect()
});

/// The characters that must be replaced before a text can equal one of these `keys`. `LOWER` does
/// no more than ASCII in SQLite, and each of the others has its own idea of `İ`.
pub(super) fn folds<'a>(keys: impl Iterator<Item = &'a str>) -> Vec<&'static (char, String)> {
    let letters: BTreeSet<char> = keys.flat_map(str::chars).collect();
    let matters = |(_, key): &&(char, String)| key.starts_with(|c| letters.contains(&c));
    FOLDS.iter().filter(matters).collect()
}

/// What [`Cell::key`] gives for the spellings of a text.
pub(super) fn keys(text: &str, reading: &Reading) -> Vec<String> {
    let key = spelling::key(text);
    match spelling::truth(text) {
        _ if *reading == Reading::Exact => vec![text.into()],
        Some(truth) if *reading == Reading::Truth => {
            TRUTHS[usize::from(truth)].map(String::from).into()
        }
        // An accent may be stored apart from its letter.
        _ => vec![key.nfd().collect(), key.into()],
    }
}

impl Cell<'_> {
    /// Its text in the form that [`keys`] gives, as far as that matters for the `named` texts. An
    /// empty cell is null if `tells_empty`, and may otherwise be any text that is not named.
    pub fn key(&self, reading: &Reading, named: &[&str], tells_empty: bool) -> String {
        let all = Vec::from_iter(named.iter().flat_map(|text| keys(text, reading)));
        let mut key = self.text();
        let is_spelt_once = |key: &String| *reading == Reading::Exact || key.contains('.');
        if all
            .iter()
            .any(|it| is_spelt_once(it) && it.parse::<f64>().is_ok())
        {
            // A DECIMAL 1.50 is the number 1.5, but the text 1.50 is another category. Only in a
            // column of numbers does a padded 0 become a number, and lose its padding.
            let zero = format!(
                "CAST(CASE WHEN FALSE THEN {} ELSE ' 0' END AS TEXT)",
                self.name
            );
            key = format!(
                "CASE WHEN {zero} <> ' 0' AND {key} LIKE '%.%0' AND {key} NOT LIKE '%e%'\n        \
                 THEN RTRIM(RTRIM({key}, '0'), '.') ELSE {key} END"
            );
        }
        if *reading != Reading::Exact {
            let mut stages = Vec::new();
            for (index, (from, to)) in folds(all.iter().map(String::as_str)).iter().enumerate() {
                if index > 0 && index % MOST_NESTED == 0 {
                    stages.push(std::mem::replace(&mut key, "s".into()) + " AS s");
                }
                key = format!("REPLACE({key}, '{from}', {})", literal(to));
            }
            key = format!("LOWER({key})");
            if all.iter().any(|key| spelling::whole(key).is_some()) {
                stages.push(key + " AS s");
                stages.push(
                    "s, CASE WHEN s LIKE '%.%' THEN RTRIM(RTRIM(s, '0'), '.') ELSE s END AS n"
                        .into(),
                );
                key = format!(
                    "CASE WHEN LTRIM(n, '-') = '' OR LTRIM(LTRIM(n, '-'), '{DIGITS}') <> '' THEN s\n        \
                     WHEN LTRIM(n, '0') = '' THEN '0' ELSE LTRIM(n, '0') END"
                );
            }
            if !stages.is_empty() {
                key = steps(&stages, &key);
            }
        }
        let is_named = |word| all.iter().any(|key| *key == spelling::key(word));
        match tells_empty || self.notation.empty_words().any(is_named) {
            true => format!("CASE WHEN NOT {}\n        THEN {key} END", self.is_empty()),
            false => key,
        }
    }
}
