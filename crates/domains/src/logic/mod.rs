//! Readable rules over tables of numbers, categories and empty cells.

mod export;
mod formula;
pub mod learn;
mod model;
pub mod stream;
mod table;
mod trust;

pub use export::{Dialect, SqlOptions};
pub use formula::{Decimal, Formula, ParseError, Test, Word};
pub use model::{
    Body, BoundModel, Choice, Cursor, Curve, Line, Link, Model, ModelError, ModelForm, Notation,
    Odds, Points, PredictError, Prediction, Predictions, Ramp, Reason, Rule, RuleList, Scorecard,
    Shape, Sheet, SheetPart, SheetRow, Subject, Term, Typical, Verdict,
};
pub use table::{
    Categories, Cell, Column, Field, Kind, Meaning, Misfit, Reading, Table, TableError, Values,
    spelling, time,
};
pub use trust::*;
