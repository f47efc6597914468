//! Names and constants in SQL, and the databases that it is written for.

use serde::{Deserialize, Serialize};

use crate::logic::Decimal;

/// SQLite refuses a chain of 1,000 operators, so longer ones are grouped in brackets.
const LONGEST_CHAIN: usize = 100;

/// The database that a query is written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    /// One query for SQLite, DuckDB and PostgreSQL.
    #[default]
    Standard,
    /// SQLite.
    Sqlite,
    /// DuckDB, with its own types for times and durations.
    Duckdb,
    /// PostgreSQL, with its own types for times and durations.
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
}

impl SqlOptions {
    /// The standard query of this table.
    pub fn new(table: impl Into<String>) -> Self {
        Self {
            table: table.into(),
            dialect: Dialect::Standard,
            exact_names: false,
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
        let part = |part: &str| match part
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
        {
            Some(inside) => quoted(&inside.replace("\"\"", "\"")),
            None => self.name(part),
        };
        parts.map(part).collect::<Vec<_>>().join(".")
    }
}

pub(super) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub(super) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

pub(super) fn literals(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let texts = texts.into_iter().map(|text| literal(text.as_ref()));
    texts.collect::<Vec<_>>().join(", ")
}

/// A number. DuckDB would take a long one for a decimal, and round it on the way to a float.
pub(super) fn number(number: f64) -> String {
    let text = Decimal(number).to_string();
    if text.len() > 15 && !text.contains('e') {
        text + "e0"
    } else {
        text
    }
}

pub(super) fn chain(parts: &[String], operator: &str) -> String {
    if parts.len() <= LONGEST_CHAIN {
        return parts.join(operator);
    }
    let groups = parts
        .chunks(LONGEST_CHAIN)
        .map(|group| format!("({})", group.join(operator)));
    chain(&groups.collect::<Vec<_>>(), operator)
}
