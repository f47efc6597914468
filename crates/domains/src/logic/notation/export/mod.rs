//! A model as code that predicts as the model does.

mod language;
mod program;
mod python;
mod sql;
#[cfg(test)]
mod tests;

pub use sql::{Dialect, SqlOptions};
