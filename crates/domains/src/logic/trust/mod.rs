//! How far a model, its rules and a table's labels can be trusted.

mod amounts;
mod backtests;
mod bands;
mod cases;
pub mod check;
mod claims;
mod classes;
mod curves;
mod distribution;
mod durations;
mod entries;
mod findings;
pub(super) mod fit;
mod held;
mod learner;
pub mod partitions;
mod ranking;
mod segments;
mod skill;
mod smaller;
mod split;
pub mod stream;
mod suspects;
#[cfg(test)]
mod tests;
mod tuning;
mod validation;

use amounts::Errors;
pub use amounts::{AmountFigures, AmountPerformance, RateBand, SuspectAmount, Totals};
pub use backtests::{Outlook, Withheld};
pub use bands::{Band, Measure};

pub use claims::{Claim, Claims};

pub use classes::{ClassFigures, ClassPerformance, Cost};
pub use curves::Curves;
pub use distribution::Distribution;
pub use durations::{DurationPerformance, RiskBand};
pub use entries::EntryRecord;
pub use findings::{Findings, NearestRule};

pub use learner::{Progress, Watcher};
pub use ranking::Ranking;
pub use segments::{Breakdown, Metric, Segment};
pub use skill::Skill;
pub use split::{Pair, Scheme, Split};
pub use suspects::{Suspect, Suspects};
pub use validation::{Performance, Smaller, Validation};
