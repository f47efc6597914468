//! A log of predictions or scores, weighed by [`Comparison`](weigh::learner_schema::compare::Comparison).
//!
//! This is the one place that decides which columns are predictors and how they are judged.
//!
//! ```
//! use weigh_io::compare::{Log, Request};
//! use weigh_io::{Options, Source};
//!
//! let rows = "1,0.9,0.5\n0,0.2,0.5\n".repeat(50);
//! let source = Source::bytes("forecasts", format!("rain,sharp,vague\n{rows}"));
//! let request = Request { truth: Some("rain".into()), ..Request::default() };
//! let (mut log, mut reader) = Log::open(&source, &Options::default(), request)?;
//! while let Some(row) = reader.next_row()? {
//!     log.take(&row)?;
//! }
//! let board = log.finish(reader.summary())?.board;
//! assert_eq!((board.measure.name(), board.best.as_deref()), ("brier", Some("sharp")));
//! # Ok::<(), weigh_io::Error>(())
//! ```

mod choice;
mod columns;
mod commonest;
mod judging;
mod log;
mod long;
mod request;
mod tuning;

pub use commonest::Commonest;
pub use log::{Compared, Log};
pub use request::Request;
