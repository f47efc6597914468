//! A model as an SQL query, which agrees with `predict` or fails.
//!
//! SQLite, DuckDB and PostgreSQL share few functions, so cells are taken apart with `TRIM`,
//! `REPLACE` and `SUBSTR`. A cell that the program might read and the query cannot is never taken
//! for an empty one: it stops the query with an error.

mod cells;
mod numbers;
mod query;
mod syntax;
mod texts;
mod times;
mod words;

pub use syntax::{Dialect, SqlOptions};
