//! The numbers by which the time of a table is found. `cargo xtask bench corpus` shows their effect.

use std::ops::RangeInclusive;

/// Bounds reach this share of the span that was learned from. A longer reach leaves too little of the
/// past to learn from in a backtest of the same length.
pub(super) const DEFAULT_HORIZON: f64 = 1.0 / 3.0;
/// The same for the rows of a stream.
pub(super) const STREAM_HORIZON: f64 = 0.12;
/// A column with fewer different times is a category, unless the user names it.
pub(super) const FEWEST_MOMENTS: usize = 8;
/// At most this share of the rows may lack a time. With more, it dates an event and not the row.
pub(super) const MOST_UNDATED: f64 = 0.02;
/// Rows follow a time that steps one way this many times as often as the other. The steps back are
/// late rows, or the starts of further series. Shuffled times step both ways alike.
pub(super) const STEPS_PER_TURN: usize = 6;
/// Series by series, they follow a year or a counter only if it has this many moments for each series.
pub(super) const MOMENTS_PER_SERIES: usize = 2;
/// They also follow dates that are this closely correlated with their order, as overlapping polls are.
pub(super) const ROUGH_ORDER: f64 = 0.6;
/// A column that is named for a time repeats the clock from this correlation. The year of dates
/// over two years has 0.87.
pub(super) const NAMED_ECHO: f64 = 0.85;
/// Any other column repeats it from this one, which a counter reaches and a price index does not.
pub(super) const UNNAMED_ECHO: f64 = 0.9999;
/// Numbers within these are taken for years of the calendar.
pub(super) const YEARS: RangeInclusive<f64> = 1500.0..=2200.0;
/// Numbers that lie a twelfth or a quarter apart are decimal years, whatever their name, if they miss
/// that by at most this share. Months written to two decimals miss it by 4%.
pub(super) const STEP_ROUNDING: f64 = 0.05;
/// A time is mistyped, or a code for "never", if it lies this many widths outside the middle nine
/// tenths of them. One such would stretch the span, and with it the horizon.
pub(super) const FENCE_WIDTHS: f64 = 5.0;
