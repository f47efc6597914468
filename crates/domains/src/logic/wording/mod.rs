//! Results as documents.

mod amounts;
mod check;
mod findings;
mod stream;
