//! Readable rules over tables of numbers, categories and empty cells.

pub mod check;
mod dataset;
mod export;
mod fit;
mod formula;
pub mod learn;
mod model;
pub mod partitions;
mod search;
pub mod stream;
mod table;
mod trust;
mod units;

pub use dataset::Dataset;
pub use export::{Dialect, SqlOptions};
pub use fit::{Fit, learn_watched};
pub use formula::{Decimal, Formula, ParseError, Test, Word};
pub use model::{
    Amounts, Body, BoundModel, Choice, Cursor, Curve, DateOrder, Effects, Estimate, LentColumn,
    Line, Link, Margin, Margins, Model, ModelError, ModelForm, Notation, Odds, Points,
    PredictError, Prediction, Predictions, Ramp, Reason, Rule, RuleList, Scorecard, Shape, Sheet,
    SheetPart, SheetRow, Subject, Term, Typical, Verdict, tidy,
};
use table::far_codes;
pub use table::{
    Categories, Cell, Column, Field, Kind, Meaning, Misfit, Reading, Table, TableError, Values,
    spelling, time,
};
pub use trust::{
    AmountFigures, Band, Claim, Claims, ClassFigures, Cost, Curves, Distribution, Figures,
    Findings, Measure, NearestRule, Pair, Progress, Ranking, Scheme, Smaller, Split, Suspect,
    SuspectAmount, Suspects, Validation, Watcher,
};
pub use units::{Hints, Relation, UnitSummary, Units};
