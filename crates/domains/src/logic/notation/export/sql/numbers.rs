//! Numbers in SQL, typed or as people write them.

use super::syntax::{Cell, DIGITS, Dialect, literal, literals, number, steps};
use crate::logic::notation::export::language::{MINUSES, ORNAMENTS, SPACERS, marks};
use crate::logic::spelling::{NO_NUMBERS, TRUTHS};

impl Cell<'_> {
    /// Its number, or null. Unless it `is_measure`, the column may be a boolean.
    pub fn number(&self, is_measure: bool) -> String {
        let text = self.text();
        // A number's own text may have lost digits, but PostgreSQL casts a boolean to no float.
        let exact = if is_measure { &self.name } else { &text };
        let float = format!("NULLIF(CAST({exact} AS FLOAT8), 'NaN')");
        // A range such as 60-70 is no number to the program either.
        let unread = self.unread("a number");
        let unread = format!(
            "CASE WHEN NOT (TRIM({text}, '{DIGITS}') = '-' AND TRIM({text}, '-') = {text})\n        \
             THEN {unread} END"
        );
        let value = match self.options.dialect {
            _ if !is_measure || self.is_spelt() => {
                let unpadded = format!(
                    "CASE WHEN CAST({exact} AS TEXT) = {text} THEN {float}\n        \
                     ELSE CAST({text} AS FLOAT8) END"
                );
                let [no, yes] = TRUTHS.map(|words| literals(&words[1..]));
                format!(
                    "CASE WHEN LOWER({text}) IN ({no}) THEN 0\n        \
                     WHEN LOWER({text}) IN ({yes}) THEN 1\n        \
                     WHEN LOWER({text}) IN ('inf', 'infinity') THEN 1e308\n        \
                     WHEN LOWER({text}) IN ('-inf', '-infinity') THEN -1e308\n        \
                     ELSE {} END",
                    self.written(&unpadded, &unread)
                )
            }
            Dialect::Duckdb | Dialect::Postgres => float,
            // SQLite casts any word to 0, but then the word differs from its number.
            _ => format!(
                "CASE WHEN CAST({exact} AS FLOAT8) = {exact} THEN {float}\n        ELSE {unread} END"
            ),
        };
        self.without_sentinels(value)
    }

    /// Its number as a code. A word is a half, which no code is, unless it stands for no number.
    pub fn code(&self) -> String {
        let (text, words, is_empty) = (self.text(), literals(NO_NUMBERS), self.is_empty());
        let word =
            format!("CASE WHEN LOWER({text}) NOT IN ({words}) AND NOT {is_empty} THEN 0.5 END");
        self.without_sentinels(self.written(&format!("CAST({text} AS FLOAT8)"), &word))
    }

    fn without_sentinels(&self, value: String) -> String {
        (self.notation.sentinels())
            .fold(value, |value, x| format!("NULLIF({value}, {})", number(x)))
    }

    /// Whether it may have a unit, signs or separators.
    fn is_spelt(&self) -> bool {
        self.options.dialect == Dialect::Text
            || self.notation.decimal_comma
            || self.notation.units.contains_key(self.column)
            || self.notation.ornate.contains(self.column)
    }

    /// The `float` that a plain number is cast to, the number that is spelt, or else `otherwise`.
    fn written(&self, float: &str, otherwise: &str) -> String {
        let name = &self.name;
        // With decimal commas, a text such as 1.200 is in thousands, and only the type can tell.
        let is_plain = match (self.notation.decimal_comma, self.options.dialect) {
            (false, _) => is_number(&self.text()),
            (true, Dialect::Postgres) => {
                format!("CAST(PG_TYPEOF({name}) AS TEXT) NOT SIMILAR TO 'text|character%'")
            }
            (true, _) => format!("LOWER(TYPEOF({name})) NOT IN ('text', 'varchar')"),
        };
        let otherwise = match self.is_spelt() {
            true => format!("COALESCE({},\n        {otherwise})", self.spelt()),
            false => otherwise.into(),
        };
        format!("CASE WHEN {is_plain}\n        THEN {float}\n        ELSE {otherwise} END")
    }

    /// The number that it spells as people write them, or null.
    fn spelt(&self) -> String {
        let text = match self.notation.units.get(self.column) {
            Some(unit) => format!("REPLACE({}, {}, '')", self.text(), literal(unit)),
            None => self.text(),
        };
        let unsigned = format!("TRIM(s, '{MINUSES}{ORNAMENTS}')");
        let bare = SPACERS.chars().fold(unsigned, |inner, spacer| {
            format!("REPLACE({inner}, {}, '')", literal(&spacer.to_string()))
        });
        let [group, point] = marks(self.notation.decimal_comma);
        let minuses = literals(MINUSES.chars().map(String::from));
        let stages = [
            format!("{text} AS s"),
            format!("s, {bare} AS b"),
            format!(
                "s, REPLACE(CASE WHEN b LIKE '%{group}___' OR b LIKE '%{group}___{point}%'\n          \
                 THEN REPLACE(b, '{group}', '') ELSE b END, ',', '.') AS n"
            ),
        ];
        let signed = format!(
            "CASE WHEN {} THEN CAST(n AS FLOAT8)\n        \
             * CASE WHEN SUBSTR(LTRIM(s, '{ORNAMENTS}'), 1, 1) IN ({minuses}) THEN -1\n        \
             WHEN s LIKE '%.-' OR s LIKE '%,-' THEN 1\n        \
             WHEN RTRIM(s, '{ORNAMENTS}') <> RTRIM(s, '{MINUSES}{ORNAMENTS}') THEN -1 ELSE 1 END END",
            is_number("n")
        );
        steps(&stages, &signed)
    }
}

/// SQLite casts any word to 0, and a range or a date to its start, so the shape is checked first.
fn is_number(text: &str) -> String {
    format!(
        "SUBSTR(LTRIM({text}, '+-.'), 1, 1) BETWEEN '0' AND '9'\n        \
         AND {text} NOT LIKE '%.%.%'\n        \
         AND RTRIM(LTRIM(LTRIM({text}, '+-'), '{DIGITS}.'), '{DIGITS}') \
         IN ('', 'e', 'E', 'e-', 'E-', 'e+', 'E+')"
    )
}
