//! Results as documents.

mod amounts;
mod check;
mod classes;
mod findings;
mod stream;
