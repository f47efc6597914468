//! Readable rules over tables of numbers, categories and empty cells.

mod data;
pub mod learn;
mod model;
mod notation;
mod trust;
mod wording;

pub use data::clock::{Horizon, HorizonError};

pub use data::observation::{Observation, ObservationError};
use data::table::far_codes;
pub use data::table::{
    Categories, Cell, Column, Cycle, Field, Kind, Meaning, Misfit, Reading, Table, TableError,
    Values, spelling, time,
};
pub use data::units::{Hints, Relation, UnitSummary, Units};
pub use learn::dataset::Dataset;
pub use model::formula::{Formula, Test};
pub use model::word::{Decimal, Word};
pub use model::{
    Amounts, Body, BoundModel, BoundReasons, Choice, Cursor, Curve, DateOrder, Durations, Effects,
    Estimate, Hazard, Law, LentColumn, Link, Margin, Margins, Model, ModelError, ModelForm,
    Notation, Odds, Per, Points, PredictError, Prediction, Predictions, Ramp, Reason, Reasons,
    Rule, RuleList, Scale, Scorecard, Shape, Slope, Target, Term, Typical, Verdict, Widening, tidy,
};
pub use notation::export::{Dialect, SqlOptions};
pub use notation::formula::ParseError;
pub use notation::text::{Line, Sheet, SheetPart, SheetRow, Subject};
pub use trust::fit::{Fit, learn_watched};
pub use trust::partitions;
pub use trust::{
    AmountFigures, AmountPerformance, Band, Claim, Claims, ClassFigures, ClassPerformance, Cost,
    Curves, Distribution, DurationPerformance, EntryRecord, Findings, Measure, NearestRule, Pair,
    Performance, Progress, Ranking, RateBand, RiskBand, Scheme, Smaller, Split, Suspect,
    SuspectAmount, Suspects, Totals, Validation, Watcher,
};
pub use trust::{Breakdown, Metric, Segment, Skill, check, stream};
pub use trust::{Outlook, Withheld};
