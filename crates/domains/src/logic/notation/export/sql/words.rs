//! The words of a free text in SQL.

use std::collections::BTreeSet;

use unicode_normalization::{IsNormalized, is_nfc_quick};

use super::syntax::{Cell, DIGITS, Dialect, LETTERS, literal};
use super::texts::folds;
use crate::logic::data::table::words::Role;

/// The gaps that are common, or cannot be seen and so would make poor ends of a range.
const GAPS: &str =
    "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~‘’“”–—…\t\u{a0}\u{200b}\u{200d}\u{202f}\u{3000}\u{fe0f}\r\n";
/// Unicode has too many runs of letters and of gaps to list. A query has those of so many
/// characters, and those that are no further than this from a letter of the rules.
const LONG_RUN: u32 = 48;
const NEAR: u32 = 128;

impl Cell<'_> {
    /// Its words, each between two spaces, and in lower case as far as the `phrases` need.
    ///
    /// Each round of the recursion settles one character that is no plain letter or digit, wherever
    /// it stands in the text. The query fails on one whose role it does not know.
    pub fn words(&self, phrases: &[&str]) -> String {
        let plain = format!("' {DIGITS}{LETTERS}{}'", LETTERS.to_uppercase());
        let is_postgres = self.options.dialect == Dialect::Postgres;
        let collated = if is_postgres { " COLLATE \"C\"" } else { "" };
        let fail = |why: String| {
            let why = format!("{} || c", literal(&why));
            format!("CAST({} AS TEXT)", self.options.dialect.failure(&why))
        };
        let mut cases = vec![format!("LTRIM(c, {}) = '' THEN ' '", literal(GAPS))];
        let folds = folds(phrases.iter().copied()).into_iter();
        let letters = folds.filter(|(from, _)| Role::of(*from) == Role::Letter);
        cases.extend(letters.map(|(from, to)| format!("c = '{from}' THEN {}", literal(to))));
        let refusal = fail("weigh needs the postgres dialect for the character ".into());
        cases.push(format!("SUBSTR(c, 1, 0) || 'é' < 'z' THEN {refusal}"));
        let ranges = ranges(phrases);
        for (role, value) in [
            (Role::Letter, "c"),
            (Role::Gap, "' '"),
            (Role::Word, "' ' || c || ' '"),
        ] {
            let own = ranges.iter().filter(|range| range.0 == role);
            let own = own.map(|(_, low, high)| format!("c BETWEEN '{low}' AND '{high}'"));
            let lines = Vec::from_iter(Vec::from_iter(own).chunks(4).map(|it| it.join(" OR ")));
            cases.push(format!("{} THEN {value}", lines.join("\n            OR ")));
        }
        let (text, column) = (format!("CAST({} AS TEXT)", self.name), self.column);
        let (cases, is_empty) = (cases.join("\n          WHEN "), self.is_empty());
        let unknown = fail(format!(
            "weigh cannot split {column} into words at the character "
        ));
        let start = format!("LTRIM({text}, {plain})");
        let next = format!("LTRIM(REPLACE(rest, c, ''), {plain})");
        format!(
            "CASE WHEN NOT {is_empty}\n        THEN (WITH RECURSIVE rounds(s, rest, c) AS (\n          \
             SELECT {text}{collated}, {start}{collated},\n            SUBSTR({start}, 1, 1){collated}\n          \
             UNION ALL SELECT REPLACE(s, c, CASE\n          WHEN {cases}\n          ELSE {unknown} END),\n            \
             {next},\n            SUBSTR({next}, 1, 1){collated}\n          FROM rounds WHERE rest <> '')\n        \
             SELECT REPLACE(REPLACE(REPLACE(' ' || LOWER(s) || ' ', ' ', '<>'), '><', ''), '<>', ' ')\n        \
             FROM rounds WHERE rest = '') END"
        )
    }
}

/// The ranges of characters that a query knows the role of. An accent that could join the letter
/// before it is in none, since no query can compose the two.
fn ranges(phrases: &[&str]) -> Vec<(Role, char, char)> {
    let letters = phrases.iter().flat_map(|it| it.chars()).map(u32::from);
    // Latin, the signs of typesetting, kana, and the wide signs that stand beside those.
    let letters = BTreeSet::from_iter(letters.chain([0x100, 0x2000, 0x3080, 0xff00]));
    let all = ('\u{80}'..='\u{ffff}').chain('\u{1f100}'..='\u{1faff}');
    let role = |c: char| (is_nfc_quick([c].into_iter()) == IsNormalized::Yes).then(|| Role::of(c));
    let roles = Vec::from_iter(all.map(|c| (c, role(c))));
    let range = |run: &[(char, Option<Role>)]| {
        let is_near = |&letter: &u32| letter.abs_diff(run[0].0.into()) <= NEAR;
        // Only these can be written in a query with no effect on the text around them.
        let is_safe = |c: &char| c.escape_debug().len() == 1 || c.is_alphabetic();
        let mut ends = run.iter().map(|it| it.0).filter(is_safe);
        let is_listed = run.len() as u32 >= LONG_RUN || letters.iter().any(is_near);
        let low = ends.next().filter(|_| is_listed)?;
        Some((run[0].1?, low, ends.next_back().unwrap_or(low)))
    };
    let is_one_run =
        |a: &(char, _), b: &(char, _)| a.1 == b.1 && u32::from(a.0) + 1 == u32::from(b.0);
    roles.chunk_by(is_one_run).filter_map(range).collect()
}
