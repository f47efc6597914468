//! `weigh show`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use weigh::logic::{Dialect, Model, SqlOptions};
use weigh_io::saved::ModelFile;

use super::Context;
use crate::failure::Failure;
use crate::overwrite;

const EXAMPLES: &str = "\
Examples:
  weigh show model.json
  weigh show model.json --as rules > rules.txt
  weigh show model.json --as sql --table loans | sqlite3 bank.db
  weigh show model.json --as python > model.py";

/// Print a saved model as text, rules to edit, SQL or Python
///
/// The code gives the same class and probabilities as `weigh predict` for every row, and needs no
/// weigh. Any command that takes a model also takes a file of rules.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A model saved by `learn`, `stream` or `profile`, or a text of rules
    model: PathBuf,

    /// The language
    #[arg(long = "as", value_name = "LANGUAGE", default_value = "text")]
    language: Language,

    /// The table that the SQL query reads, as NAME or SCHEMA.NAME
    #[arg(long, value_name = "NAME", default_value = "data")]
    table: String,

    /// The database that the SQL query is for
    #[arg(long, value_enum, default_value = "standard")]
    dialect: DialectName,

    /// Keep the case of names in the SQL query, for a PostgreSQL table that was made with quoted ones
    #[arg(long)]
    exact_names: bool,

    /// Let the SQL query give up to N reasons for each prediction
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=20))]
    reasons: u8,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Language {
    /// The rules, for people
    Text,
    /// A file to edit, which any command takes as a model
    Rules,
    /// A query that adds the probabilities and `prediction` to a table
    Sql,
    /// A module with the functions `predict(row)` and `probabilities(row)`
    Python,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DialectName {
    /// One query for SQLite, DuckDB and PostgreSQL
    Standard,
    /// SQLite
    Sqlite,
    /// DuckDB, with its own types for times and durations
    Duckdb,
    /// PostgreSQL, with its own types for times and durations
    #[value(alias = "postgresql")]
    Postgres,
    /// For a table that holds its numbers as the texts of a file, such as "$4,950"
    Text,
}

impl Args {
    fn sql(&self) -> SqlOptions {
        SqlOptions {
            table: self.table.clone(),
            exact_names: self.exact_names,
            reasons: self.reasons.into(),
            dialect: match self.dialect {
                DialectName::Standard => Dialect::Standard,
                DialectName::Sqlite => Dialect::Sqlite,
                DialectName::Duckdb => Dialect::Duckdb,
                DialectName::Postgres => Dialect::Postgres,
                DialectName::Text => Dialect::Text,
            },
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    text: &'a str,
    conditions: usize,
    size: usize,
    model: &'a Model,
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    overwrite::check(&[&args.model], &[])?;
    let saved = match ModelFile::open(&args.model)? {
        ModelFile::Table(saved) => saved,
        ModelFile::Profiles(saved) if args.language == Language::Text => {
            return cx.print(&saved, &saved.document());
        }
        ModelFile::Profiles(_) => {
            let why = "this is a load profile, which can be shown only as text";
            return Err(Failure::data(why).at(args.model.display()));
        }
    };
    let model = &saved.model;
    let text = match args.language {
        Language::Text => format!("{model}\n"),
        Language::Rules => saved.to_rules(),
        Language::Sql => saved.to_sql(&args.sql()),
        Language::Python => saved.to_python(),
    };
    if cx.json {
        return Ok(cx.out.json(&Json {
            text: &text,
            conditions: model.conditions(),
            size: model.size(),
            model,
        })?);
    }
    Ok(cx.out.write_all(text.as_bytes())?)
}
