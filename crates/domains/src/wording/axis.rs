//! What one direction of a chart measures.

use std::fmt::Display;

use super::span::{Span, plain};

/// What one direction of a chart measures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Axis {
    /// Its name.
    pub label: Span,
    /// How its values are spaced and written.
    pub unit: Unit,
    /// What it spans, if it is not to fit its data.
    pub range: Option<(f64, f64)>,
    /// A value that it must reach.
    pub included: Option<f64>,
    /// Values and words to show in place of round numbers.
    pub marks: Vec<(f64, Span)>,
}

/// How the values of an [`Axis`] are spaced and written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// Any quantity.
    Number,
    /// Whole numbers.
    Count,
    /// Whole numbers from 1, on a logarithmic scale.
    LogCount,
    /// Shares, as percentages.
    Share,
    /// Minutes since midnight.
    Minutes,
}

impl Axis {
    /// Any quantity.
    pub fn number(label: impl Display) -> Self {
        Self::new(label, Unit::Number)
    }

    /// Rows, days or conditions: ticks fall on integers.
    pub fn count(label: impl Display) -> Self {
        Self::new(label, Unit::Count)
    }

    /// A count from 1 on a logarithmic scale, for when the early rows matter most.
    pub fn log_count(label: impl Display) -> Self {
        Self::new(label, Unit::LogCount)
    }

    /// A share from 0 to 1, shown as a percentage.
    pub fn percent(label: impl Display) -> Self {
        Self::new(label, Unit::Share)
    }

    /// Minutes since midnight, over a whole day.
    pub fn time_of_day() -> Self {
        Self::new("", Unit::Minutes).range(0.0, 24.0 * 60.0)
    }

    /// Spans exactly this range, and cuts off what lies outside. By default an axis fits its data.
    pub fn range(self, low: f64, high: f64) -> Self {
        let valid = low < high && (high - low).is_finite();
        Self {
            range: valid.then_some((low, high)),
            ..self
        }
    }

    /// Reaches at least to `value`, such as zero.
    pub fn including(self, value: f64) -> Self {
        Self {
            included: Some(value),
            ..self
        }
    }

    /// Of a horizontal axis, puts these values and words in place of the round numbers.
    pub fn marked(self, marks: Vec<(f64, String)>) -> Self {
        let marks = marks
            .into_iter()
            .map(|(at, text)| (at, plain(text)))
            .collect();
        Self { marks, ..self }
    }

    fn new(label: impl Display, unit: Unit) -> Self {
        Self {
            label: plain(label),
            unit,
            range: None,
            included: None,
            marks: Vec::new(),
        }
    }
}
