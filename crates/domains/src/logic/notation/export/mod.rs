//! A model as code that predicts as the model does.

mod amounts;
mod language;
mod python;
mod reasons;
mod sql;
#[cfg(test)]
mod tests;

pub use sql::{Dialect, SqlOptions};
