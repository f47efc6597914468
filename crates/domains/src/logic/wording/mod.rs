//! Results as documents.

mod amounts;
mod check;
mod claims;
mod classes;
mod columns;
mod committee;
mod curves;
mod durations;
mod findings;
mod segments;
mod stream;
mod stream_charts;
mod suspects;
mod tuning;
mod validation;
