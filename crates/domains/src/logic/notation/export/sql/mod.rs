//! A model as an SQL query.

mod cells;
mod query;
mod syntax;
mod times;

pub use syntax::{Dialect, SqlOptions};
