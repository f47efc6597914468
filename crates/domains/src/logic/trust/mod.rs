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
mod findings;
pub(super) mod fit;
mod held;
mod learner;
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

pub use amounts::{AmountFigures, AmountPerformance, RateBand, SuspectAmount, Totals};
pub(super) use amounts::{Errors, Pilot, Stretch};
pub use backtests::{Outlook, Withheld};
pub use bands::{Band, Measure};
pub(super) use cases::leaks;
pub use claims::{Claim, Claims};
pub(super) use claims::{Counts, Spreads};
pub use classes::{ClassFigures, ClassPerformance, Cost};
pub use curves::Curves;
pub use distribution::Distribution;
pub use durations::{DurationPerformance, RiskBand};
pub use findings::{Findings, NearestRule};
pub(super) use learner::Learner;
pub use learner::{Progress, Watcher};
pub use ranking::Ranking;
pub use segments::{Breakdown, Metric, Segment};
pub use skill::Skill;
pub use split::{Pair, Scheme, Split};
pub use suspects::{Suspect, Suspects};
pub use validation::{Performance, Smaller, Validation};
