//! Names and constants in SQL, and the databases that it is written for.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::logic::model::word::exact;
use crate::logic::{Decimal, Notation};

pub(super) const DIGITS: &str = "0123456789";
pub(super) const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
/// What a cell may be padded with.
const PADDING: &str = " \t\u{a0}\u{2009}\u{202f}\u{3000}\r\n";

/// The database that a query is written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    /// One query for SQLite, DuckDB and PostgreSQL.
    #[default]
    Standard,
    /// SQLite.
    Sqlite,
    /// DuckDB, with its own type for durations.
    Duckdb,
    /// PostgreSQL, with its own type for durations.
    #[serde(alias = "postgresql")]
    Postgres,
    /// Any of the three, for a table that holds its numbers as the texts of a file, with currency
    /// signs or thousands separators.
    Text,
}

/// What a query reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SqlOptions {
    /// The table, with its schema before a dot if it has one. A part may be in double quotes.
    pub table: String,
    /// The database.
    pub dialect: Dialect,
    /// Whether the names were quoted when the table was made, so that their case counts.
    pub exact_names: bool,
    /// How many reasons to add after the prediction, each with its points.
    pub reasons: usize,
}

impl SqlOptions {
    /// The standard query of this table.
    pub fn new(table: impl Into<String>) -> Self {
        Self {
            table: table.into(),
            dialect: Dialect::Standard,
            exact_names: false,
            reasons: 0,
        }
    }

    /// A name as the database knows it. PostgreSQL keeps one that was not quoted in lower case,
    /// and to the others case does not matter.
    pub(super) fn name(&self, name: &str) -> String {
        let needs_no_quotes = !name.starts_with(|c: char| c.is_ascii_digit())
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let may_be_postgres = !matches!(self.dialect, Dialect::Sqlite | Dialect::Duckdb);
        match needs_no_quotes && may_be_postgres && !self.exact_names {
            true => quoted(&name.to_ascii_lowercase()),
            false => quoted(name),
        }
    }

    pub(super) fn table(&self) -> String {
        let mut is_quoted = false;
        let parts = self.table.split(|c| {
            is_quoted ^= c == '"';
            c == '.' && !is_quoted
        });
        let part = |part: &str| match part.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
            Some(inside) => quoted(&inside.replace("\"\"", "\"")),
            None => self.name(part),
        };
        parts.map(part).join(".")
    }
}

impl Dialect {
    /// An integer that cannot be worked out, so that the query fails and says `why`, which is a text
    /// in SQL. SQLite casts any text to a number, so what it runs of a standard query overflows.
    pub(super) fn failure(self, why: &str) -> String {
        match self {
            Self::Sqlite => format!("JSON_EXTRACT('0', {why})"),
            _ => format!("ABS(CAST({why} AS BIGINT) - 9223372036854775807 - 1)"),
        }
    }
}

/// The cell of one column in the row that is being scored.
pub(super) struct Cell<'a> {
    /// The column, as the model names it.
    pub column: &'a str,
    /// The cell, as the query names it.
    pub name: String,
    pub options: &'a SqlOptions,
    pub notation: &'a Notation,
}

impl<'a> Cell<'a> {
    pub fn new(column: &'a str, options: &'a SqlOptions, notation: &'a Notation) -> Self {
        let header = notation.headers.get(column).map_or(column, String::as_str);
        Self {
            column,
            // Unqualified, SQLite would take the name of an absent column for a text.
            name: format!("t.{}", options.name(header)),
            options,
            notation,
        }
    }

    /// Its text, without padding.
    pub fn text(&self) -> String {
        format!("TRIM(CAST({} AS TEXT), '{PADDING}')", self.name)
    }

    /// Whether its text is a word for an empty cell.
    pub fn is_empty(&self) -> String {
        let decimals = |code| [".0", ".00"].map(|zeros| format!("{}{zeros}", Decimal(code)));
        let words = self.notation.empty_words().map(String::from);
        let words = words.chain(self.notation.sentinels().flat_map(decimals));
        format!("{} IN ({})", self.text(), literals(words))
    }

    /// The number of a cell that could not be read as `what` it should be: null for a mere word, as
    /// in the program, and otherwise a failure.
    pub fn unread(&self, what: &str) -> String {
        let why = literal(&format!("weigh cannot read {what} in {}: ", self.column));
        let (text, is_empty) = (self.text(), self.is_empty());
        let failure = self.options.dialect.failure(&format!("{why} || {text}"));
        format!(
            "CASE WHEN (TRIM(LOWER({text}), '{LETTERS} -–./?#_') <> ''\n          \
             OR LTRIM(LOWER({text}), '+-') IN ('inf', 'infinity'))\n          \
             AND NOT {is_empty}\n        THEN {failure} END"
        )
    }
}

/// The value `last`, worked out in `stages` that each select from the one before. Nested queries
/// would soon be too deep for SQLite, and merged ones would repeat each stage in the next.
pub(super) fn steps(stages: &[String], last: &str) -> String {
    let stage = |(index, columns): (usize, &String)| match index {
        0 => format!("s1 AS MATERIALIZED (SELECT {columns})"),
        _ => format!(
            "s{} AS MATERIALIZED (SELECT {columns} FROM s{index})",
            index + 1
        ),
    };
    let all = stages.iter().enumerate().map(stage).join(",\n        ");
    format!("(WITH {all}\n        SELECT {last} FROM s{})", stages.len())
}

pub(super) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub(super) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

pub(super) fn literals(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().map(|it| literal(it.as_ref())).join(", ")
}

/// A number. DuckDB would take a long one for a decimal, and round it on the way to a float.
pub(super) fn number(number: f64) -> String {
    let text = exact(number);
    let is_long = text.len() > 15 && !text.contains('e');
    text + if is_long { "e0" } else { "" }
}
